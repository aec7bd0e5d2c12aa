"""What `train` learns from: a corpus's theorems, in the several ways that selectors are used."""

import random
import statistics
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from premsel import _core, selectors
from premsel.arguments import PathLike
from premsel.corpus import Corpus
from premsel.fitting import Table
from premsel.rankers import History, steps
from premsel.selectors import Families

# A row's weight falls with this power of its proof's length. Short proofs are those that provers find.
_LENGTH_POWER = 0.8
# Only proofs this short on average are also learned from in unfolded form.
_SHORT_PROOF = 12
# A batch, or a young library, knows the proofs of only one in so many theorems.
_THEOREMS_PER_KNOWN_PROOF = 10


class Setting(NamedTuple):
    """A way that selectors are used, and its share of the training theorems."""

    history: History
    form: Literal["plain", "ready-made features", "unfolded proofs", "few proofs"]
    share: float
    # Whether the goal has a name. One that is asked about in an editor often has none.
    is_named: bool = True


SETTINGS = (
    Setting("proofs", "plain", 0.8),
    Setting("proofs", "plain", 0.3, is_named=False),
    Setting("proofs", "ready-made features", 0.15),
    Setting("proofs", "unfolded proofs", 0.25),
    Setting("proofs", "few proofs", 0.15),
    Setting("order", "plain", 0.1, is_named=False),
    Setting("nothing", "plain", 0.1),
)


@dataclass(frozen=True)
class Lesson:
    features: _core.Features
    theorems: list[str]
    history: History
    is_named: bool = True
    # The same facts with other proofs, which are to be predicted. The selector still learns from its own.
    teacher: _core.Corpus | None = None


def even_sample(theorems: Sequence[str], count: int) -> list[str]:
    return [
        theorems[place] for place in np.unique(np.linspace(0, len(theorems) - 1, max(count, 1), dtype=int))
    ]


def _unfolded(corpus: Corpus) -> Corpus:
    """Half of a proof's premises bring their own, and so on once more. That is like a person's proof."""
    proofs, draws = dict(corpus.proofs()), random.Random(0)

    def unfold(premises: list[str]) -> list[str]:
        return [it for premise in premises if draws.random() < 0.5 for it in proofs.get(premise, ())]

    below = {theorem: unfold(used) for theorem, used in proofs.items()}
    return corpus.with_proofs((it, [*proofs[it], *below[it], *unfold(below[it])]) for it in proofs)


def with_few_proofs(corpus: Corpus) -> Corpus:
    return corpus.with_proofs(corpus.proofs()[::_THEOREMS_PER_KNOWN_PROOF])


class Course:
    """One corpus, and those of its theorems that may be learned from, oldest first."""

    def __init__(
        self,
        source: Corpus | PathLike,
        only: PathLike | Iterable[str] | None,
        deps: PathLike | None,
        features: Families | None,
    ) -> None:
        folder = None if isinstance(source, Corpus) else Path(source)
        self.corpus = source if isinstance(source, Corpus) else Corpus.load(source, deps=deps)
        if only is None and folder and (folder / "train").is_file():
            only = folder / "train"
        self.inputs = [*self.corpus.inputs, only]
        proved = {theorem: len(used) for theorem, used in self.corpus.proofs()}
        listed = self.corpus.select(only)
        chosen = proved if listed is None else proved.keys() & listed
        self.theorems = sorted(chosen, key=self.corpus._core.position)
        if not self.theorems:
            raise _core.InputError(f"{folder or 'the corpus'}: there are no proved theorems to train on")
        forms = {"plain": self.corpus, "few proofs": with_few_proofs(self.corpus)}
        files = [folder / it for it in ("features", "features.gz") if folder and (folder / it).is_file()]
        if folder and files and self.corpus._core.has_statements():
            forms["ready-made features"] = Corpus.load(folder, deps=deps, feature_file=files[0])
        if statistics.fmean(map(proved.__getitem__, self.theorems)) < _SHORT_PROOF:
            forms["unfolded proofs"] = _unfolded(self.corpus)
        method = selectors.knn().method(features)
        self._tables = {form: _core.Features(it._core, method, False) for form, it in forms.items()}

    def plain_lesson(self, theorems: Sequence[str]) -> Lesson:
        return Lesson(self._tables["plain"], list(theorems), "proofs")

    def lessons(self, theorems: Sequence[str], limit: int) -> Iterator[Lesson]:
        for setting in SETTINGS:
            if setting.form in self._tables:
                sample = even_sample(theorems, round(setting.share * min(limit, len(theorems))))
                teacher = self.corpus._core if setting.form == "few proofs" else None
                yield Lesson(self._tables[setting.form], sample, setting.history, setting.is_named, teacher)


def _rows(lesson: Lesson, weights: _core.Weights, stage: int) -> Iterator[Table]:
    walk = _core.Walk(lesson.features, selectors.knn().method(), lesson.theorems, lesson.history)
    rows = steps(walk, lambda: walk.training_rows(weights, stage, lesson.is_named, lesson.teacher))
    for codes, is_used, shares, priors, needed in rows:
        if len(is_used):
            shares /= needed**_LENGTH_POWER
            yield Table(codes.reshape(len(is_used), -1), is_used, shares, priors, np.array([len(is_used)]))


def table(lessons: Iterable[Lesson], weights: _core.Weights, stage: int) -> Table:
    """The premises that reach a stage, with their signals and the scores that `weights` give them."""
    parts = [rows for lesson in lessons for rows in _rows(lesson, weights, stage)]
    if not any(it.is_used.any() for it in parts) or all(it.is_used.all() for it in parts):
        raise _core.InputError("there are too few proofs and facts to train on")
    return Table(*map(np.concatenate, zip(*parts, strict=True)))
