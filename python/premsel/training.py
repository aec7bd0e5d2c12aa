"""Fits the weights of `boost` with LightGBM. Ranking with them needs no LightGBM.

The three stages are fitted in turn, each on the premises that the stages before it let through. Trees
are added to the shipped ones, and kept only if they do better on the latest theorems, which are held out.
"""

import functools
import json
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from premsel import _core, lessons, outputs
from premsel.arguments import PathLike
from premsel.corpus import Corpus
from premsel.evaluation import MEASURES
from premsel.extras import require
from premsel.fitting import Stage, Table, convert, fit
from premsel.lessons import Course, Lesson, even_sample
from premsel.rankers import steps
from premsel.selectors import Families
from premsel.tables import suggestion

SIGNALS, WIDTHS = _core.signals()
THEOREMS = 8000

# Sized so that a query on mizar40 takes under 2 ms.
STAGES = (Stage(40, 31, 0.25), Stage(80, 31, 0.15), Stage(600, 63, 0.1, has_random_thresholds=True))
# The most that is added to the shipped trees.
_CORRECTIONS = (Stage(20, 31, 0.2), Stage(40, 31, 0.15), Stage(250, 63, 0.1, has_random_thresholds=True))
_HELD_OUT_SHARE = 0.2
_MOST_HELD_OUT = 800
_JUDGED_BY = ("cover16", "cover32", "cover100")

Trees = list[list[dict[str, Any]]]
Report = Callable[[str], None]


@dataclass(frozen=True)
class Training:
    """The mean of each measure on the `held_out` latest theorems, with the shipped weights and the new."""

    held_out: int
    shipped: dict[str, float]
    trained: dict[str, float]


def weights_of(stages: Trees) -> _core.Weights:
    return _core.Weights(json.dumps(stages))


def _new_trees(
    table: Table, stage: int, plan: Stage, ignored: Sequence[int] = (), held_out: Table | None = None
) -> list[dict[str, Any]]:
    booster = fit(table, plan, ignored, held_out)
    trees = [convert(tree) for tree in booster.dump_model()["tree_info"]]
    sample = np.ascontiguousarray(table.codes[:: 1 + len(table.codes) // 10_000])
    scores = weights_of([*[[]] * stage, trees]).evaluate(stage, sample)
    if not np.allclose(scores, booster.predict(sample, raw_score=True), atol=1e-3):
        raise _core.InputError("the converted trees do not give LightGBM's own scores")
    return trees


def fit_from_scratch(taught: Sequence[Lesson], ignored: Sequence[int], report: Report) -> Trees:
    stages: Trees = []
    for stage, plan in enumerate(STAGES):
        table = lessons.table(taught, weights_of(stages), stage)
        report(
            f"stage {stage + 1} of {len(STAGES)}: fitting {plan.trees} trees to {len(table.codes):,} pairs"
        )
        stages.append(_new_trees(table, stage, plan, ignored))
    return stages


def _scores(stages: Trees, held_out: Sequence[Lesson]) -> NDArray[np.float64]:
    """A row for each theorem, and a column for each measure that weights are judged by."""
    method, rows = _core.Method('{"boost": {}}', None, weights_of(stages)), []
    for lesson in held_out:
        walk = _core.Walk(lesson.features, method, lesson.theorems, lesson.history)
        predictions = steps(walk, functools.partial(walk.predict, 100, False))
        rows += [placement[0] for _, placement, _ in predictions if placement]
    return np.array(rows).reshape(-1, len(MEASURES))[:, [MEASURES.index(name) for name in _JUDGED_BY]]


def _is_better(new: NDArray[np.float64], old: NDArray[np.float64]) -> bool:
    """No measure may fall, and together they must rise by more than their standard error."""
    gains = (new - old).sum(axis=1)
    return bool(
        all(new.mean(axis=0) >= old.mean(axis=0)) and gains.mean() > gains.std() / math.sqrt(len(gains))
    )


def _corrected(
    taught: Sequence[Lesson], held_out: Sequence[Lesson], report: Report
) -> tuple[Trees, Training]:
    stages: Trees = json.loads(_core.Weights.shipped().stages())
    shipped = best = _scores(stages, held_out)
    for stage, plan in enumerate(_CORRECTIONS):
        table, validation = (lessons.table(it, weights_of(stages), stage) for it in (taught, held_out))
        trees = _new_trees(table, stage, plan, held_out=validation)
        candidate = [*stages[:stage], stages[stage] + trees, *stages[stage + 1 :]]
        scores = _scores(candidate, held_out)
        is_kept = _is_better(scores, best)
        if is_kept:
            stages, best = candidate, scores
        report(f"stage {stage + 1} of {len(STAGES)}: {f'{len(trees)} more trees' if is_kept else 'no gain'}")
    means = (dict(zip(_JUDGED_BY, it.mean(axis=0).tolist(), strict=True)) for it in (shipped, best))
    return stages, Training(len(best), *means)


def train(
    corpora: Corpus | PathLike | Sequence[Corpus | PathLike],
    output: PathLike,
    *,
    only: PathLike | Iterable[str] | None = None,
    deps: PathLike | None = None,
    features: Families | None = None,
    theorems: int = THEOREMS,
    from_scratch: bool = False,
    without: Iterable[str] = (),
    report: Report = lambda message: None,
) -> Training | None:
    """Fits weights for `selectors.boost(weights=output)` on up to `theorems` of each corpus.

    They come from `only`, or else a corpus folder's `train` list, or else all that have a proof. The
    latest fifth is held out, and the weights are no worse there than the shipped ones.

    `from_scratch` fits all new trees on all theorems, judges nothing, and returns `None`. So does
    `without`, which names `SIGNALS` that the trees may not read.
    """
    require("lightgbm", "train")
    if unknown := set(without := list(without)).difference(SIGNALS):
        raise _core.InputError(f"there is no signal `{min(unknown)}`; {suggestion(min(unknown), SIGNALS)}")
    sources = corpora if isinstance(corpora, Sequence) and not isinstance(corpora, str) else [corpora]
    courses = [Course(source, only, deps, features) for source in sources]
    is_judged = not (from_scratch or without)
    taught, held_out, fitted = [], [], []
    for course in courses:
        count = len(course.theorems) - is_judged * math.ceil(_HELD_OUT_SHARE * len(course.theorems))
        if not count:
            raise _core.InputError("there are too few proofs and facts to train on")
        own = list(course.lessons(course.theorems[:count], theorems))
        taught += own
        fitted.append((course.corpus._core, [theorem for lesson in own for theorem in lesson.theorems]))
        if latest := course.theorems[count:]:
            held_out.append(course.plain_lesson(even_sample(latest, min(theorems, _MOST_HELD_OUT))))
    with outputs.writing(output, [path for course in courses for path in course.inputs]) as write:
        if is_judged:
            stages, training = _corrected(taught, held_out, report)
        else:
            stages, training = (
                fit_from_scratch(taught, [SIGNALS.index(name) for name in without], report),
                None,
            )
        is_unchanged = training is not None and training.shipped == training.trained
        base = _core.Weights.shipped() if is_judged else None
        write(weights_of(stages).to_bytes([] if is_unchanged else fitted, base))
    return training
