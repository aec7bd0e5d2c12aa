"""Premise providers for the theorems of a corpus, each ranked from the older facts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from premsel import _core, rankers, selectors
from premsel.corpus import Corpus
from premsel.rankers import History
from premsel.search.provider import (
    BULK_RANKING_LENGTH,
    LISTED,
    PrecomputedRankings,
    PremiseProvider,
    ProblemProfile,
    view_premises,
)
from premsel.selectors import Chosen, Families

# In place of a selector: every older fact; the premises of the theorem's known proof.
BASELINES = ("all", "human")


class CorpusGoals:
    """The facts of `corpus` as goals. Raises `InputError` if the corpus is ill-typed."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus, self.logic = corpus, frozenset(corpus._core.check())
        # The shelf never ranks, so its method plays no part.
        self.shelf = _core.Shelf(corpus._core, None, selectors.knn().method())

    def measure_profile(self) -> ProblemProfile:
        # The first fact stands in for a goal.
        return ProblemProfile.measure(self.shelf.list_premises(), self.logic, self.shelf.make_sample_problem)


@dataclass(frozen=True)
class ChronologicalRanker:
    selector: Chosen
    features: Families | None = None
    history: History = "proofs"
    whole_corpus: bool = False

    def make_providers(
        self,
        goals: CorpusGoals,
        theorems: Sequence[str],
        max_slices: Mapping[str | None, int],
        training_corpus: Corpus,
    ) -> Iterator[PremiseProvider]:
        """One for each of `theorems`, which are in the corpus's order. Each is ranked when it is reached.

        `max_slices` has the largest slice for each selector. Selectors learn from the proofs of
        `training_corpus`, which has the same facts.
        """
        feature_tables: dict[str, _core.Features] = {}

        def get_features(method: _core.Method) -> _core.Features:
            if (families := ",".join(method.settings()[1])) not in feature_tables:
                feature_tables[families] = _core.Features(training_corpus._core, method, self.whole_corpus)
            return feature_tables[families]

        names = [name for name in max_slices if name != LISTED]
        streams = [
            rankers.walk(
                selectors.parse(name or self.selector),
                training_corpus,
                theorems,
                max(BULK_RANKING_LENGTH, max_slices[name]),
                self.history,
                self.features,
                get_features,
            )
            for name in names
        ]
        known_proofs = dict(training_corpus.proofs()) if self.selector == "human" else None
        get_position = goals.corpus._core.position
        for theorem, *rankings in zip(theorems, *streams, strict=True):
            task = goals.shelf.open_fact(get_position(theorem))
            premises = view_premises(task)
            if known_proofs is not None:
                premises = task.filter_premises(list(map(get_position, known_proofs.get(theorem, []))))
            by_selector = dict(zip(names, map(task.filter_premises, rankings), strict=True))
            yield PremiseProvider(task, premises, PrecomputedRankings(by_selector), goals.logic)
