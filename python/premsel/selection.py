"""Choosing the premises of one problem."""

from dataclasses import dataclass

from premsel import arguments, rankers, selectors
from premsel.arguments import PathLike
from premsel.problem import Problem
from premsel.selectors import Chosen, Families, Selector
from premsel.sources import CorpusLike, open_task

# Starts the comment that `prune` prints for each premise that it cannot.
LEFT_OUT_PREFIX = "% left out: "


@dataclass(frozen=True)
class Explanation:
    """The theorems most like the goal that used a premise, with their cosine similarity; and the
    rarest features that the premise shares with the goal."""

    used_by: list[tuple[str, float]]
    shared_features: list[str]


@dataclass(frozen=True)
class Premise:
    """A ranked premise. It has an explanation and its TPTP formula only if they were asked for."""

    name: str
    score: float
    explanation: Explanation | None = None
    statement: str | None = None


def own_ranker(selector: Chosen) -> Selector | None:
    """The selector, if a ranker of the user's is a part of it."""
    parsed = selectors.parse(selector)
    return None if parsed.is_built_in else parsed


def rank(
    problem: Problem | PathLike,
    corpus: CorpusLike = None,
    *,
    selector: Chosen = None,
    features: Families | None = None,
    n: int = 64,
    explain: bool = False,
    statements: bool = False,
) -> list[Premise]:
    """At most `n` premises for the problem's goal, best first.

    They are the problem's axioms, and the corpus teaches how to rank them. If the problem has no
    axioms, they are the corpus's facts.
    """
    task = open_task(problem, corpus, selector, features)
    return [
        Premise(
            task.name(fact),
            score,
            Explanation(*task.explain(fact)) if explain else None,
            task.statement(fact) if statements or explain else None,
        )
        for fact, score in rankers.for_task(own_ranker(selector), task, arguments.count(n))
    ]


def prune(
    problem: Problem | PathLike,
    corpus: CorpusLike = None,
    *,
    selector: Chosen = None,
    features: Families | None = None,
    n: int = 128,
) -> str:
    """A TPTP problem that stands alone: the types it needs, at most `n` premises, and the goal.

    It starts with a comment for each chosen premise that cannot be written so that provers read it rightly.
    """
    task = open_task(problem, corpus, selector, features)
    ranking = rankers.for_task(own_ranker(selector), task, arguments.count(n))
    text, errors = task.problem([fact for fact, _ in ranking]).standalone()
    return "".join(f"{LEFT_OUT_PREFIX}{' '.join(error.splitlines())}\n" for error in errors) + text
