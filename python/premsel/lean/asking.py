"""Questions to a Lake project from outside an editor. Each is answered by a Lean process of its own."""

import json
import os
import re
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from premsel import arguments
from premsel._core import InputError
from premsel.arguments import PathLike
from premsel.lean.project import run_lake, toolchain_of

_ASK = Path(__file__).parent / "Ask.lean"
_MODULE = re.compile(r"[^\W\d][\w']*(\.[^\W\d][\w']*)*")
# Beyond the tactic's own limit: for Lean to start, and on first use to export the imports.
_PATIENCE_SECONDS = 300
# `explain` looks for a premise among this many.
_RANKED = 256


class LeanProject:
    """A Lake project that `lean_init` has set up. Goals are Lean statements, such as `∀ n : Nat, n ≤ n * n`.

    `modules` are built and imported: by default, the `.lean` files at the top of the project.
    """

    def __init__(self, project: PathLike = ".", modules: Sequence[str] = ()) -> None:
        self._folder, self._toolchain = Path(project), toolchain_of(Path(project))
        tops = (
            path.stem for path in sorted(self._folder.glob("*.lean")) if path.stem not in ("lakefile", "Main")
        )
        self._modules = arguments.names(modules) or list(filter(_MODULE.fullmatch, tops))
        if wrong := [module for module in self._modules if not _MODULE.fullmatch(module)]:
            raise InputError(f"`{wrong[0]}` is not the name of a Lean module")
        folders = [Path(folder) for folder in self._toolchain.search_path[-1:]]
        own = [
            it
            for it in self._modules
            if not any((lib / f"{it.replace('.', '/')}.olean").is_file() for lib in folders)
        ]
        run_lake(self._folder, "build", "Premsel", *(f"+{module}" for module in own))

    def _ask(self, command: str, seconds: float = 0, **question: str) -> dict[str, list[str]]:
        """Lean's messages, by their severity."""
        imports = "".join(f"import {module}\n" for module in [*self._modules, "Premsel", "Lean"])
        settings = {f"PREMSEL_{key.upper()}": value for key, value in question.items()}
        try:
            done = subprocess.run(
                [self._toolchain.lean, "--json", "--stdin"],
                input=f"{imports}{_ASK.read_text('utf-8')}\n{command}\n",
                env=os.environ | settings | {"LEAN_PATH": os.pathsep.join(self._toolchain.search_path)},
                capture_output=True,
                encoding="utf-8",
                timeout=seconds + _PATIENCE_SECONDS,
            )
        except (subprocess.TimeoutExpired, ValueError) as error:
            raise InputError(f"Lean could not be asked: {error}") from None
        messages: dict[str, list[str]] = {"information": [], "warning": [], "error": []}
        for message in map(json.loads, filter(None, done.stdout.split("\n"))):
            messages[message["severity"]].append(message["data"])
        if not (messages["information"] or messages["error"]):
            raise InputError(f"Lean gave no answer: {done.stderr.strip()}")
        return messages

    def _data(self, command: str, **question: str) -> Any:
        messages = self._ask(command, 0, **question)
        if messages["error"]:
            raise InputError(messages["error"][0])
        return json.loads(messages["information"][0])

    def search(self, goal: str, n: int = 16) -> list[dict[str, Any]]:
        """The best `n` premises, each with its `name`, `statement` and `score`."""
        return list(
            self._data(
                "example : asked% := by intros; list_premises", goal=goal, count=str(arguments.count(n))
            )
        )

    def explain(self, goal: str, premise: str) -> dict[str, Any]:
        """A premise's `statement` and `documentation`; if it is among the best, its `rank` and `score`."""
        ranked = enumerate(self.search(goal, _RANKED), 1)
        found = next(
            ({"rank": rank, "score": it["score"]} for rank, it in ranked if it["name"] == premise), {}
        )
        return {"rank": None, "score": None, **self._data("describe_premise", premise=premise), **found}

    def prove(self, goal: str, time_limit: float = 10) -> dict[str, Any]:
        """The `status` is `Theorem`, with a tactic `script` in plain Lean, or `Timeout`, with a `message`."""
        if not 0 < time_limit <= 1e5:
            raise InputError(f"the time limit must be above 0, and at most 1e5 s; not {time_limit}")
        option = f"set_option premsel.timeout {round(1000 * time_limit)} in"
        messages = self._ask(f"{option} example : asked% := by premsel", time_limit, goal=goal)
        if not messages["error"]:
            script = re.sub(r"^Try this:\s*(\[apply\]\s*)?", "", messages["information"][0])
            return {"status": "Theorem", "script": script.strip()}
        if not messages["error"][0].startswith("premsel found no proof"):
            raise InputError(messages["error"][0])
        return {"status": "Timeout", "message": messages["error"][0]}
