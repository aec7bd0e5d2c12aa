"""A prover, an attempt with it, and the outcome."""

import hashlib
import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Literal

from premsel import _core
from premsel.provers import encodings

DEFAULT_MEGABYTES = 4096

# The files that make up a prover (a script, or one that an argument names), each with a hash of its content.
Files = tuple[tuple[str, str], ...]

# What a prover is asked for beside its verdict.
Reply = Literal["core", "proof", "model"]


class Verdict(StrEnum):
    PROVED = "proved"
    # Refuted without the goal.
    CONTRADICTORY = "contradictory"
    # These premises are not enough.
    SATURATED = "saturated"
    GAVE_UP = "gave_up"
    TIMEOUT = "timeout"
    MEMORY_OUT = "memory_out"
    # The prover crashed, was missing or refused its input.
    ERROR = "error"


@dataclass(frozen=True)
class Outcome:
    verdict: Verdict
    cpu_seconds: float = 0.0
    # For a refutation: the places of the premises used, among those given.
    used: tuple[int, ...] = ()
    # For an error: the prover's own words.
    message: str = ""
    # The prover's proof, core or model, under the names of the attempt's text.
    proof: str = field(default="", repr=False)
    # Whether a rerun would end the same way. It may not if the machine was paused or overloaded.
    is_repeatable: bool = True
    # Whether an earlier run found it.
    was_stored: bool = field(default=False, compare=False)


@dataclass(frozen=True)
class Attempt:
    """All that a worker needs, on this machine or another."""

    prover: str
    version: str
    command: tuple[str, ...]
    output: str
    text: str = field(repr=False)
    premises: int
    has_goal: bool
    # Whether this prover's model of the text is a model of the problem.
    trusts_model: bool
    seconds: float
    megabytes: int
    # For each formula that lowering added: the places of the premises that it rests on.
    helpers: Sequence[Sequence[int]] = field(default=(), repr=False, compare=False)
    files: Files = ()
    reply: Reply = "core"
    # The indices of the premises that are not in the text, since they could not be lowered.
    left_out: Sequence[int] = field(default=(), repr=False, compare=False)

    def key(self) -> str:
        """A hash of the problem, the prover's version, arguments and files, and the limits.

        Where the prover is installed plays no part, so stores from other machines can be merged.
        """
        command = self.command
        for path, digest in self.files:
            command = tuple(argument.replace(path, digest) for argument in command)
        is_script = command[0] != self.command[0]
        settings = [
            self.prover,
            self.version,
            command if is_script else command[1:],
            self.trusts_model,
            self.seconds,
            self.megabytes,
            *([] if self.reply == "core" else [self.reply]),
        ]
        return hashlib.sha256(json.dumps(settings).encode() + self.text.encode()).hexdigest()


@dataclass(frozen=True)
class Prover:
    """`docs/provers.md` describes the fields, which are the keys of a prover's TOML table."""

    name: str
    command: tuple[str, ...]
    version: str = ""
    input: str = "tptp"
    output: str = "szs"
    reads: frozenset[str] = frozenset()
    strategies: dict[str, list[str]] = field(default_factory=dict, hash=False)
    formula_strategies: frozenset[str] = frozenset()
    strategy: str = "default"
    files: Files = ()
    # Where the program is Python: what makes it the prover. These come before a strategy's arguments.
    script: tuple[str, ...] = ()

    def __str__(self) -> str:
        return self.name if self.strategy == "default" else f"{self.name}:{self.strategy}"

    def using(self, strategy: str) -> Prover:
        if strategy != "default" and strategy not in self.strategies:
            known = ", ".join({"default": None, **self.strategies})
            raise _core.InputError(
                f"the prover `{self.name}` has no strategy `{strategy}`; choose from {known}"
            )
        return replace(self, strategy=strategy)

    def with_arguments(self, arguments: list[str]) -> Prover:
        """`arguments` replace those of the current strategy."""
        return replace(self, strategies=self.strategies | {self.strategy: arguments})

    @property
    def language(self) -> str:
        return self.input.removesuffix("-clauses" if self.strategy in self.formula_strategies else "")

    def target(self, is_ranked: bool, encoding: frozenset[encodings.Encoding], reply: Reply) -> str:
        """How the core is to write a problem, as JSON."""
        own = {"language": self.language, "is_ranked": is_ranked, "reply": reply}
        return json.dumps(own | encodings.target(self.reads, encoding))

    def attempt(
        self,
        problem: _core.Problem,
        seconds: float,
        megabytes: int,
        *,
        is_ranked: bool = False,
        encoding: frozenset[encodings.Encoding] = frozenset(),
        reply: Reply = "core",
    ) -> Attempt:
        """`is_ranked` says that the premises come best first.

        Raises `InputError` if the problem is ill-typed, or its goal cannot be written for this prover.
        """
        text, helpers, left_out, trusts_model, _ = problem.encode(self.target(is_ranked, encoding, reply))
        program, *arguments = self.command
        limits = {
            "{seconds}": math.ceil(seconds),
            "{deciseconds}": math.ceil(seconds * 10),
            "{milliseconds}": math.ceil(seconds * 1000),
            "{megabytes}": megabytes,
        }
        arguments = [*self.strategies.get(self.strategy, []), *arguments]
        for placeholder, value in limits.items():
            arguments = [argument.replace(placeholder, str(value)) for argument in arguments]
        has_goal = any(problem.goal_names()[1:])
        command = (program, *self.script, *arguments)
        return Attempt(
            self.name,
            self.version,
            command,
            self.output,
            text,
            len(problem),
            has_goal,
            trusts_model,
            seconds,
            megabytes,
            helpers,
            self.files,
            reply,
            left_out,
        )
