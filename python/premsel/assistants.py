"""Tools for AI assistants, by the Model Context Protocol: `search`, `explain` and `prove`."""

import functools
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from premsel import _core
from premsel.extras import require
from premsel.lean.asking import LeanProject
from premsel.library import Library

_ABOUT_TPTP = (
    "A library of formal facts. A goal is a TPTP formula, such as `![X]: (man(X) => mortal(X))`, or "
    "annotated formulas with one conjecture or question."
)
_ABOUT_LEAN = (
    "A Lean 4 project. A goal is a Lean statement with its variables bound, such as `∀ n : Nat, n ≤ n * n`."
)


class _Facts:
    """The tools on a library. An assistant is shown their docstrings."""

    def __init__(self, library: Library) -> None:
        self._library = library

    def search(self, goal: str, n: int = 16) -> list[dict[str, Any]]:
        """The `n` facts most likely to help prove a goal, each with its name, statement and score."""
        names, scores = self._library.rank(goal, n)
        return [
            {"name": name, "statement": self._library.statement(name), "score": score}
            for name, score in zip(names, scores.tolist(), strict=True)
        ]

    def explain(self, goal: str, premise: str) -> dict[str, Any]:
        """A fact's statement, the theorems like the goal that used it, and what it shares with the goal."""
        explanation = asdict(self._library.explain(goal, premise))
        return {"name": premise, "statement": self._library.statement(premise), **explanation}

    def prove(self, goal: str, time_limit: float = 10, check: bool = False) -> dict[str, Any]:
        """Tries to prove a goal. Gives an SZS status, the facts used, and a TSTP proof or hints.

        With `check`, a second prover confirms the proof.
        """
        result = self._library.prove(goal, time_limit=time_limit, proof=True, check=check)
        return {
            "status": result.status,
            "premises": [{"name": used.name, "statement": used.formula} for used in result.core],
            "answers": result.answers,
            "uses": list(map(str, result.proof.uses)) if result.proof else [],
            "proof": result.proof and result.proof.text,
            "check": result.check,
            "hints": result.hints,
            "errors": result.errors,
        }


def serve_mcp(source: Library | LeanProject) -> None:
    """Answers an assistant on standard input and output, until its input ends."""
    sdk, failures = require("mcp.server.mcpserver", "mcp"), require("mcp.server.mcpserver.exceptions", "mcp")
    tools, about = (_Facts(source), _ABOUT_TPTP) if isinstance(source, Library) else (source, _ABOUT_LEAN)
    server = sdk.MCPServer("premsel", instructions=about, version=_core.VERSION, log_level="WARNING")

    def offer(tool: Callable[..., object]) -> None:
        @functools.wraps(tool)
        def explaining(**arguments: Any) -> object:
            # The SDK tells an assistant the cause of this kind of error only.
            try:
                return tool(**arguments)
            except _core.InputError as error:
                raise failures.ToolError(str(error)) from None

        server.tool()(explaining)

    for tool in tools.search, tools.explain, tools.prove:
        offer(tool)
    server.run("stdio")
