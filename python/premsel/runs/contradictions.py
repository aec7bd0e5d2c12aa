"""The schedule for a problem with no goal, which asks whether its axioms contradict each other.

A contradiction mostly lies among a few axioms that have symbols in common. So the axioms take turns as the
goal, and a prover gets them with their neighbours: the likeliest suspects alone, then all in groups.
"""

import itertools
from collections.abc import Iterator, Sequence

from premsel.provers.prover import Prover
from premsel.runs.steps import Step
from premsel.search.provider import PremiseProvider

# Up to this many axioms, the whole problem comes first.
_FEW = 1000
_LONE_SUSPECTS = 6
_LONE_NEIGHBOURS = 128
# In the first round. Each later one has groups a quarter as large, with half as many neighbours.
_GROUP = 256
_GROUP_NEIGHBOURS = 2048
_SECONDS = 0.2
_WHOLE_SECONDS = 1.0
_TIME_GROWTH = 3


def sweeps(provider: PremiseProvider, provers: Sequence[Prover]) -> Iterator[list[Step]]:
    """Rounds without end. Each also tries the whole problem, since only that can show a model."""
    everything = provider.all_premises
    suspects = [
        everything[index] for index in provider.make_problem(everything).suspects() if index < len(everything)
    ]
    # An SMT solver is quick on ground facts, and a saturating prover needs no ground term to start from.
    kinds = {it.input == "tptp": it for it in sorted(provers, key=lambda it: it.name in ("z3", "e"))}
    quick = [prover for _, prover in sorted(kinds.items())]
    for number in itertools.count():
        time = _TIME_GROWTH ** min(number, 12)
        whole = [
            Step(None, None, prover, _WHOLE_SECONDS * time) for prover in dict.fromkeys([*quick, *provers])
        ]
        size, neighbours = max(1, _GROUP >> 2 * number), max(_LONE_NEIGHBOURS, _GROUP_NEIGHBOURS >> number)
        lone = [
            Step(None, _LONE_NEIGHBOURS, prover, _SECONDS * time, seeds=(suspect,))
            for suspect in suspects[:_LONE_SUSPECTS]
            for prover in quick
        ]
        groups = [
            Step(
                "sine",
                neighbours,
                prover,
                _SECONDS * (number + 1),
                seeds=tuple(suspects[start : start + size]),
            )
            for prover in quick
            for start in range(0, len(suspects), size)
        ]
        yield [*whole, *lone, *groups] if len(everything) <= _FEW else [*lone, *groups, *whole]
