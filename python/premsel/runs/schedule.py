"""A schedule is a series of steps. Many short, varied attempts beat a few long ones.

The first round follows from the evidence of what proves problems like this one. Later rounds repeat it
with more time and other sizes.
"""

import functools
import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from premsel._core import InputError
from premsel.provers.catalogue import built_in
from premsel.provers.encodings import CONCERNS, Encoding
from premsel.provers.prover import Prover
from premsel.runs import evidence
from premsel.runs.steps import Step
from premsel.search.provider import ProblemProfile

_ROUND_SECONDS = 6.0
# With this few premises there is little to select, and a long attempt on them all is worth its time.
_FEW_PREMISES = 128
_SHORT_STEPS_FIRST = 6
_LONG_SECONDS = 1.5
# For a prover that nothing was learned for.
_PLAIN_SIZES = (32, 128, 16, 64, 256, 512)
_PLAIN_SECONDS = 0.5
_TIME_GROWTH = 3
_SIZE_CHANGES = (1, 1.5, 0.75, 2.5)


def check_limits(seconds: float, megabytes: int) -> None:
    if not (0 < seconds <= 1e7 and megabytes > 0):
        raise InputError(f"limits must be above 0, and at most 1e7 s; not {seconds} s and {megabytes} MB")


def grid(slices: Iterable[int | None], provers: Sequence[Prover], seconds: float) -> list[Step]:
    """Each slice with each prover, sharing `seconds` equally."""
    pairs = list(itertools.product(dict.fromkeys(slices), provers))
    if not pairs or any(size is not None and size < 1 for size, _ in pairs):
        raise InputError("give at least one slice, each of at least one premise")
    return [
        Step(None, size, prover, max(0.001, math.floor(seconds / len(pairs) * 1000) / 1000))
        for size, prover in pairs
    ]


def _suited(step: Step, logic: frozenset[str]) -> Step | None:
    """The step without the encodings that make no difference to this logic, if its prover can take it."""
    encoding = frozenset(it for it in step.encoding if it not in CONCERNS or CONCERNS[it] in logic)
    if Encoding.NATIVE in encoding and "higher_order" not in step.prover.reads:
        return None
    return replace(step, encoding=encoding)


def _learned(provers: Mapping[str, Prover], kind: ProblemProfile) -> list[Step]:
    @functools.cache
    def step_of(attempt: str) -> Step | None:
        is_installed = Step.prover_name(attempt) in provers
        return _suited(Step.parse(attempt, provers, 0), kind.logic) if is_installed else None

    def overhead(attempt: str) -> float:
        step = step_of(attempt)
        return step.overhead(min(step.premises or kind.size, kind.size)) if step else math.inf

    # An attempt that comes again with more time is made once, in its first place.
    limits: dict[str, float] = {}
    for attempt, seconds in evidence.order(evidence.fields(), dict(kind.traits), overhead):
        if sum(limits.values()) >= _ROUND_SECONDS:
            break
        limits[attempt] = seconds
    return [
        replace(step, seconds=seconds) for attempt, seconds in limits.items() if (step := step_of(attempt))
    ]


def first_round(provers: Sequence[Prover], kind: ProblemProfile, *, varies_selector: bool) -> Sequence[Step]:
    """The default schedule for some provers and a kind of problem."""
    # The problems of a batch differ by a few premises, and can share a schedule.
    size = 2 ** math.ceil(math.log2(max(kind.size, 1)))
    return _first_round(tuple(provers), replace(kind, size=size), varies_selector)


@functools.lru_cache(maxsize=64)
def _first_round(
    provers: tuple[Prover, ...], kind: ProblemProfile, varies_selector: bool
) -> tuple[Step, ...]:
    tried = {Step.prover_name(attempt) for field in evidence.fields().values() for attempt in field.attempts}
    # A user's own prover may have a built-in name, and lack the strategies.
    tunable = {
        it.name: it
        for it in provers
        if it.name in tried
        and it.strategy == "default"
        and it.strategies.keys() >= built_in()[it.name]["strategies"].keys()
    }
    steps = [it if varies_selector else replace(it, selector=None) for it in _learned(tunable, kind)]
    if kind.size <= _FEW_PREMISES:
        saturating = [Step(None, None, it, _LONG_SECONDS) for it in tunable.values() if it.input == "tptp"]
        steps[_SHORT_STEPS_FIRST:_SHORT_STEPS_FIRST] = saturating[-1:]
    others = [it for it in provers if it is not tunable.get(it.name)]
    plain = (Step(None, size, prover, _PLAIN_SECONDS) for size in _PLAIN_SIZES for prover in others)
    return tuple(dict.fromkeys([*steps, *plain]))


def rounds(first: Sequence[Step], logic: frozenset[str] = frozenset()) -> Iterator[list[Step]]:
    """Rounds without end. Each ends with the whole problem for each prover.

    That attempt has guards, so that it finds the proofs whose instances the others missed.
    """
    guards = frozenset([Encoding.GUARDS] if "polymorphism" in logic else [])
    provers = {step.prover.name: step.prover for step in reversed(first)}.values()
    for number in itertools.count():
        time, size = _TIME_GROWTH ** min(number, 12), _SIZE_CHANGES[number % len(_SIZE_CHANGES)]
        steps = [
            replace(it, premises=it.premises and math.ceil(it.premises * size), seconds=it.seconds * time)
            for it in first
        ]
        seconds = 2 * _PLAIN_SECONDS * time
        yield steps + [Step(None, None, prover, seconds, encoding=guards) for prover in reversed(provers)]


def greedy_cover(proved: dict[str, set[str]], costs: dict[str, float] | None = None) -> list[tuple[str, int]]:
    """Orders methods so that each adds the most theorems for its cost, with the total after it."""
    covered: set[str] = set()
    order: list[tuple[str, int]] = []
    while proved:
        best = max(proved, key=lambda method: len(proved[method] - covered) / (costs[method] if costs else 1))
        if proved[best] <= covered:
            break
        covered |= proved[best]
        order.append((best, len(covered)))
    return order
