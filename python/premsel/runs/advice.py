"""What `prove` tells a user when it fails."""

from collections import Counter
from collections.abc import Sequence

from premsel.provers.prover import Prover, Verdict
from premsel.runs.search import Trial
from premsel.search.provider import PremiseProvider

_NAMES_SHOWN = 3


def tried(trials: Sequence[Trial], provider: PremiseProvider) -> str:
    if not trials:
        return "the time ran out before the first attempt ended"
    provers = Counter(trial.step.prover.name for trial in trials)
    sizes = [len(trial.problem) for trial in trials]
    counts = ", ".join(f"{count} with {name}" for name, count in provers.most_common())
    span = f"{min(sizes):,}" if min(sizes) == max(sizes) else f"{min(sizes):,} to {max(sizes):,}"
    return f"attempts: {counts}, on {span} of {len(provider.all_premises):,} premises"


def hints(
    trials: Sequence[Trial],
    provider: PremiseProvider,
    lonely: Sequence[str],
    provers: Sequence[Prover],
    has_corpus: bool,
) -> list[str]:
    """What might help, the likeliest first. `lonely` are the symbols that only the goal has."""
    found, names = [], {prover.name for prover in provers}
    if lonely:
        listed = ", ".join(f"`{name}`" for name in lonely[:_NAMES_SHOWN])
        found.append(f"only the goal mentions {listed}: check the spelling, or add axioms")
    if any(it.outcome.verdict == Verdict.SATURATED and len(it.problem) > 100 for it in trials):
        found.append("the likeliest premises do not imply the goal: it may be false, or lack an axiom")
    if any(it.outcome.verdict == Verdict.MEMORY_OUT for it in trials):
        found.append("raise --memory-limit")
    if not trials or any(it.outcome.verdict == Verdict.TIMEOUT for it in trials):
        found.append("raise --time-limit")
    if not has_corpus and len(provider.all_premises) > 1000:
        found.append("give earlier proofs with --corpus")
    if "higher_order" in provider.logic and not any("higher_order" in prover.reads for prover in provers):
        found.append("use Vampire 5.1 or E's higher-order build too")
    elif missing := [title for title in ("E", "Vampire") if title.lower() not in names]:
        found.append(f"use {' or '.join(missing)} too")
    return found
