"""What each attempt proved in each field, and the order of attempts that follows from that.

One table serves every set of provers and every kind of problem. The attempts that can be made are put in
order by greedy cover, in which a field's problems count for more the more it is like the problem at hand.
"""

import functools
import heapq
import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from premsel import tables

TABLE = Path(__file__).parent.parent / "data" / "attempts.toml"
# The CPU seconds that an attempt can get. In the table, a digit is a place in this list.
LIMITS = (0.05, 0.1, 0.2, 0.4, 0.8)
# A field's weight falls to a third where its traits are this far from the problem's, but never to nothing.
_LIKENESS_SCALE = 0.3
_LEAST_LIKENESS = 0.02
# A field has less say if its first attempt leaves fewer problems than this to tell the others apart.
_ENOUGH_PROBLEMS = 30
# A problem that is proved still counts for this share. The next one like it may need another attempt.
# It is the best of four values in a cross-validation on the table.
_LEFT_AFTER_PROOF = 0.5

Traits = Mapping[str, float]


@dataclass(frozen=True)
class Field:
    traits: Traits
    # By attempt, a character for each problem: the least of `LIMITS` in which it is proved, or a dot.
    attempts: Mapping[str, str]

    def weights(self, traits: Traits) -> list[float]:
        """One for each of its problems."""
        distance = math.dist(self.traits.values(), [traits.get(name, 0) for name in self.traits])
        likeness = _LEAST_LIKENESS + math.exp(-((distance / _LIKENESS_SCALE) ** 2))
        opener = next(iter(self.attempts.values()))
        count = max(map(len, self.attempts.values()))
        return [likeness / max(opener.count("."), _ENOUGH_PROBLEMS)] * count


@functools.cache
def fields() -> dict[str, Field]:
    return {name: Field(**table) for name, table in tables.load(TABLE).items()}


def order(
    known: Mapping[str, Field], traits: Traits, overhead: Callable[[str], float]
) -> Iterator[tuple[str, float]]:
    """Attempts with their limits. Each proves the most for its time, after those before it.

    `overhead` is the seconds that an attempt takes beyond its limit, and endless if it cannot be made.
    """
    weights: list[float] = []
    proofs: dict[str, list[tuple[int, int]]] = {}
    for field in known.values():
        for attempt, row in field.attempts.items():
            found = ((int(mark), problem) for problem, mark in enumerate(row, len(weights)) if mark != ".")
            proofs.setdefault(attempt, []).extend(found)
        weights += field.weights(traits)
    overheads, given = {attempt: overhead(attempt) for attempt in proofs}, dict.fromkeys(proofs, -1)

    def gained(attempt: str, limit: int) -> list[int]:
        return [problem for needed, problem in proofs[attempt] if given[attempt] < needed <= limit]

    def entry(attempt: str, limit: int) -> tuple[float, str, int]:
        gain = sum(map(weights.__getitem__, gained(attempt, limit)))
        return -gain / (LIMITS[limit] + overheads[attempt]), attempt, limit

    # Gains only fall, so an entry is the best if it is still on top once it has been brought up to date.
    heap = sorted(
        {entry(attempt, limit) for attempt in proofs for limit in {it for it, _ in proofs[attempt]}}
    )
    while heap and heap[0][0] < 0:
        _, attempt, limit = stale = heapq.heappop(heap)
        if (current := entry(attempt, limit)) != stale:
            heapq.heappush(heap, current)
            continue
        for problem in gained(attempt, limit):
            weights[problem] *= _LEFT_AFTER_PROOF
        given[attempt] = limit
        yield attempt, LIMITS[limit]
