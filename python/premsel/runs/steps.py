"""A step is a recipe for an attempt: a selector, a number of premises, a prover, an encoding and a time."""

import random
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from premsel._core import Problem
from premsel.provers.encodings import Encoding
from premsel.provers.prover import Attempt, Prover, Reply

# A disturbed slice comes from this many times as many premises. The first few count as nearly equal.
_DRAWN_FROM = 6
_STEADY_RANKS = 4
_START_SECONDS = 0.015
_PREMISE_SECONDS = 3e-5


@dataclass(frozen=True)
class Step:
    """`selector` is `None` for the run's own. `premises` is `None` for all of them.

    A `draw` above 0 numbers a random disturbance of the ranking.
    """

    selector: str | None
    premises: int | None
    prover: Prover
    seconds: float
    draw: int = 0
    encoding: frozenset[Encoding] = frozenset()
    # Whether the symbols of the goal and the premises bring their definitions.
    has_definitions: bool = False
    # In a problem with no goal: the premises that stand in for one.
    seeds: tuple[int, ...] = ()
    reply: Reply = "core"

    @classmethod
    def parse(cls, text: str, provers: Mapping[str, Prover], seconds: float) -> Step:
        """Reads `[SELECTOR/]PREMISES[~DRAW][+definitions]/PROVER[:STRATEGY][+ENCODING]...`."""
        *selector, cut, attack = text.split("/")
        (size, _, definitions), (prover, *encoding) = cut.partition("+"), attack.split("+")
        (premises, _, draw), (name, _, strategy) = size.partition("~"), prover.partition(":")
        return cls(
            selector[0] if selector else None,
            None if premises == "all" else int(premises),
            provers[name].using(strategy or "default"),
            seconds,
            int(draw or 0),
            frozenset(map(Encoding, encoding)),
            bool(definitions),
        )

    @staticmethod
    def prover_name(text: str) -> str:
        return re.split("[:+]", text.rpartition("/")[2])[0]

    def __str__(self) -> str:
        size = f"{self.premises or 'all'}{f'~{self.draw}' if self.draw else ''}"
        cut = f"{size}+definitions" if self.has_definitions else size
        return "/".join(
            filter(None, [self.selector, cut, "+".join([str(self.prover), *sorted(self.encoding)])])
        )

    def ranking(self, ranked: Callable[[str | None, int], Sequence[int]], count: int) -> Sequence[int]:
        """The first `count` premises of its selector, disturbed if it has a draw."""
        if not self.draw:
            return ranked(self.selector, count)
        draws, ranking = (
            random.Random(f"{self.draw} {self.seconds}"),
            ranked(self.selector, _DRAWN_FROM * count),
        )
        places = {
            fact: (rank + _STEADY_RANKS) * draws.lognormvariate(0, 1) for rank, fact in enumerate(ranking)
        }
        return sorted(places, key=places.__getitem__)[:count]

    @property
    def _is_ranked(self) -> bool:
        return self.premises is not None and len(self.seeds) <= 1

    def target(self) -> str:
        return self.prover.target(self._is_ranked, self.encoding, self.reply)

    def attempt(self, problem: Problem, seconds: float, megabytes: int) -> Attempt:
        return self.prover.attempt(
            problem, seconds, megabytes, is_ranked=self._is_ranked, encoding=self.encoding, reply=self.reply
        )

    def overhead(self, premises: int) -> float:
        """About the seconds that writing this many premises and starting the prover take."""
        return _START_SECONDS + _PREMISE_SECONDS * premises
