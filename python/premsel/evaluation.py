"""Chronological evaluation: each theorem is predicted before it is learned."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from premsel import _core, arguments, outputs, rankers, selectors
from premsel.arguments import PathLike, Progress
from premsel.corpus import Corpus, as_corpus
from premsel.rankers import History, steps
from premsel.selectors import Chosen, Families, Selector

MEASURES = tuple(_core.Walk.measures())
# What each is the mean of, over the theorems.
LEGEND = {
    **{f"cover{n}": f"share of a proof's premises among the first {n}" for n in (16, 32, 64, 100, 256)},
    "all_in_64": "whether all of them are among the first 64",
    "prec": "number of them among the first 100",
    "recall": "rank of the last of them; lower is better",
    "auc": "chance that one of them is ranked above another fact",
    "rank": "their mean rank; lower is better",
}


class Scored(NamedTuple):
    """A theorem, its place in the corpus, its `MEASURES`, and the ranks of those of its `needed`
    premises that were found."""

    name: str
    position: int
    measures: list[float]
    ranks: list[int]
    needed: int


@dataclass(frozen=True)
class Evaluation:
    """How well a selector predicted each theorem's premises."""

    predicted: int
    theorems: list[Scored]
    # Those that were predicted and not scored, because the selector's weights were fitted on them.
    fitted: int = 0

    def values(self, measure: str) -> list[float]:
        """One measure, for each theorem that has a proof."""
        if (cut := re.fullmatch(r"cover(\d+)", measure)) and measure not in MEASURES:
            return [sum(rank <= int(cut[1]) for rank in it.ranks) / it.needed for it in self.theorems]
        if measure not in MEASURES:
            raise _core.InputError(
                f"there is no measure `{measure}`; choose from coverN, {', '.join(MEASURES[5:])}"
            )
        column = MEASURES.index(measure)
        return [theorem.measures[column] for theorem in self.theorems]

    def cover(self, n: int) -> float:
        """The mean share of a proof's premises that are among the first `n`."""
        if not self.theorems:
            raise _core.InputError("no theorem was scored")
        return math.fsum(self.values(f"cover{max(n, 0)}")) / len(self.theorems)

    def rows(self) -> list[dict[str, object]]:
        """A row for each theorem, as `pandas.DataFrame` takes them."""
        return [
            {
                "theorem": it.name,
                "position": it.position,
                "needed": it.needed,
                **dict(zip(MEASURES, it.measures, strict=True)),
            }
            for it in self.theorems
        ]

    def __repr__(self) -> str:
        scores = "".join(f", cover{n} {self.cover(n):.3f}" for n in (32, 100) if self.theorems)
        return f"<Evaluation of {len(self.theorems)} theorems{scores}>"

    def summary(self) -> dict[str, float]:
        """The mean of each measure."""
        count = len(self.theorems)
        counts: dict[str, float] = {"theorems": count} | ({"fitted": self.fitted} if self.fitted else {})
        return counts | {it: math.fsum(self.values(it)) / count for it in MEASURES if count}


def evaluate(
    corpus: Corpus | PathLike,
    *,
    selector: Chosen = None,
    features: Families | None = None,
    only: PathLike | Iterable[str] | None = None,
    n: int = 1024,
    predictions: PathLike | None = None,
    history: History = "proofs",
    whole_corpus: bool = False,
    progress: Progress | None = None,
) -> Evaluation:
    """Ranks `n` premises for each theorem in `only`, by default each that has a proof.

    A theorem with several proofs is scored against the last. One that the weights of `boost` were
    fitted on, the shipped ones or the user's, is not scored. `predictions` is a file to write
    `theorem:premise premise ...` lines to.
    """
    selector, n = selectors.parse(selector), arguments.count(n)
    if selector.is_built_in:
        # A mistake in it is found before a large corpus is read.
        selector.method(features)
    corpus = as_corpus(corpus)
    theorems = corpus.select(only)
    if theorems == [] or (theorems is None and not corpus._core.proof_counts()[0]):
        cause = "the corpus has no proofs" if theorems is None else "the list of theorems is empty"
        raise _core.InputError(f"there is nothing to evaluate: {cause}")
    scorer = Scorer(
        corpus, selector, features, history, lambda it: _core.Features(corpus._core, it, whole_corpus)
    )
    if predictions is None:
        return scorer.score(theorems, n, progress)
    with outputs.writing(predictions, [*corpus.inputs, only, *selector.inputs()]) as write:
        return scorer.score(theorems, n, progress, write)


def find_fitted(corpus: Corpus, selector: Selector, theorems: list[str] | None) -> set[int]:
    """The positions of those `theorems`, by default of all, that the weights of `selector` were fitted on."""
    boosts = (member for member in selector.members or [selector] if member.name == "boost")
    return {position for member in boosts for position in member.method().fitted(corpus._core, theorems)}


@dataclass(frozen=True)
class Scorer:
    """`table` extracts the features that a method needs."""

    corpus: Corpus
    selector: Selector
    features: Families | None
    history: History
    table: Callable[[_core.Method], _core.Features]

    def _own_predictions(
        self, theorems: list[str] | None, n: int, progress: Progress | None
    ) -> list[_core._Prediction]:
        core = self.corpus._core
        listed = sorted(set(theorems or (theorem for theorem, _ in core.proofs())), key=core.position)
        rankings: list[tuple[int, Sequence[int]]] = []
        walk = rankers.walk(self.selector, self.corpus, listed, n, self.history, self.features, self.table)
        for theorem, ranking in zip(listed, walk, strict=True):
            rankings.append((core.position(theorem), ranking))
            if progress:
                progress(len(rankings), len(listed))
        return core.score(rankings)

    def score(
        self,
        theorems: list[str] | None,
        n: int,
        progress: Progress | None,
        write: Callable[[bytes], None] | None = None,
    ) -> Evaluation:
        """Without `theorems`, it scores all that have a proof."""
        corpus, fitted = self.corpus, find_fitted(self.corpus, self.selector, theorems)
        if self.selector.is_built_in:
            method = self.selector.method(self.features)
            walk = _core.Walk(self.table(method), method, theorems, self.history)
            predictions: Iterable[_core._Prediction] = steps(
                walk, lambda: walk.predict(n, bool(write)), progress
            )
        else:
            predictions = self._own_predictions(theorems, n, progress)
        predicted, scored, skipped = 0, [], 0
        for position, placement, line in predictions:
            predicted += 1
            if write:
                write(line)
            if position in fitted:
                skipped += 1
            elif placement:
                scored.append(Scored(corpus.names[position], position, *placement))
        return Evaluation(predicted, scored, skipped)
