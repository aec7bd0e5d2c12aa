"""Fits the weights of `boost:preset=provers` to provers' own minimised proofs, on `train` lists.

`python benches/fit_for_provers.py FOLDER` keeps the proofs in FOLDER, and goes on from those that are there.
It takes about half an hour of CPU time.
"""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import premsel
from harness import CORPORA, unseen_by_provers_weights
from premsel import _core, selectors, training
from premsel.lessons import Lesson, even_sample, with_few_proofs
from premsel.provers.catalogue import resolve
from premsel.provers.prover import DEFAULT_MEGABYTES, Verdict
from premsel.rankers import History
from premsel.runs.minimiser import Minimiser
from premsel.runs.reproving import theorems_of
from premsel.runs.runner import Job, Runner
from premsel.runs.search import try_step
from premsel.runs.steps import Step
from premsel.search.chronological import ChronologicalRanker, CorpusGoals
from premsel.search.provider import PrecomputedRankings, PremiseProvider

# By library: the theorems to try. Mizar's proofs are provers' already.
TRIED = {"hol4-th1": 3600, "metamath": 3200}
# A prover gets the premises of the person's proof, and then this many of the best ranked.
RANKED = 24
# A proof that Z3 finds at all, it mostly finds at once.
STEP = Step.parse("256/z3:fair+light", {"z3": resolve("z3")[0]}, 0.07)
DROPPING_SECONDS = 0.03
# A corpus, the library whose proofs it is to predict, and the number of theorems with each history.
LESSONS: list[tuple[str, str, dict[History, int]]] = [
    ("mizar40", "mizar40", {"proofs": 4000, "order": 1600, "nothing": 500}),
    ("hol4-th1", "hol4-th1", {"proofs": 2000, "order": 2000, "nothing": 2000}),
    ("hol4-grunge", "hol4-th1", {"proofs": 500, "order": 1000, "nothing": 700}),
    ("metamath", "metamath", {"proofs": 3000, "order": 1000, "nothing": 400}),
]

Proofs = list[tuple[str, list[str]]]


def prove(theorem: str, provider: PremiseProvider, cited: Sequence[int]) -> Job[Proofs]:
    ranking = list(dict.fromkeys([*cited, *provider.rank(None, RANKED)]))
    given = replace(provider, rankings=PrecomputedRankings({None: ranking})).make_slice(STEP, len(ranking))
    trial = yield from try_step(STEP, provider.make_problem(given), DEFAULT_MEGABYTES)
    if trial.outcome.verdict != Verdict.PROVED:
        return []
    minimiser = Minimiser(trial, DEFAULT_MEGABYTES, DROPPING_SECONDS)
    yield from minimiser.work()
    # The definitions that a slice brings by itself need not be ranked.
    offered = provider.make_problem(ranking).premise_names()
    used = [name for name in minimiser.best.used() if name in offered]
    return [(theorem, used)] if used else []


def teachable(name: str, corpus: premsel.Corpus) -> list[str]:
    train = theorems_of(corpus, CORPORA / name / "train")
    unseen = set(unseen_by_provers_weights(train))
    return [theorem for theorem in train if theorem not in unseen]


def find_proofs(name: str, output: Path) -> None:
    corpus = premsel.Corpus.load(CORPORA / name)
    cited, theorems = dict(corpus.proofs()), even_sample(teachable(name, corpus), TRIED[name])
    walk = zip(
        theorems,
        ChronologicalRanker(None).make_providers(CorpusGoals(corpus), theorems, {None: RANKED}, corpus),
        strict=True,
    )
    jobs = (prove(it, premises, list(map(corpus._core.position, cited[it]))) for it, premises in walk)
    with Runner() as runner:
        proofs = sorted(proof for found in runner.run(jobs) for proof in found)
    print(f"{name}: {len(proofs)} proofs of {len(theorems)}", flush=True)
    output.write_bytes(corpus._core.lines(proofs))


def lessons(folder: Path) -> Iterator[Lesson]:
    for name, library, counts in LESSONS:
        corpus = teacher = premsel.Corpus.load(CORPORA / name)
        if library in TRIED:
            # HOL4's two encodings differ in a few axioms.
            found, names = premsel.Corpus.load(CORPORA / library, deps=folder / library), set(corpus.names)
            teacher = corpus.with_proofs(
                (it, filter(names.__contains__, used)) for it, used in found.proofs()
            )
        proved, features = (
            dict(teacher.proofs()),
            _core.Features(corpus._core, selectors.knn().method(), False),
        )
        theorems = [theorem for theorem in teachable(name, corpus) if theorem in proved]
        for history, count in counts.items():
            # A goal in a lone problem often has no telling name.
            for half, is_named in enumerate([True, history == "proofs"]):
                sample = even_sample(theorems, count)[half::2]
                yield Lesson(features, sample, history, is_named, teacher._core)
        # As in a batch, which knows only the provers' own proofs.
        features = _core.Features(with_few_proofs(teacher)._core, selectors.knn().method(), False)
        yield Lesson(features, even_sample(theorems, counts["order"]), "proofs", False, teacher._core)


def list_fitted_theorems() -> Iterator[tuple[_core.Corpus, list[str]]]:
    """Which theorems Z3 proves varies from run to run, so all that it is given count as fitted."""
    for name, library, counts in LESSONS:
        corpus = premsel.Corpus.load(CORPORA / name)
        if library in TRIED:
            tried = even_sample(teachable(library, premsel.Corpus.load(CORPORA / library)), TRIED[library])
            yield corpus._core, sorted(set(tried) & set(corpus.names))
        else:
            theorems = teachable(name, corpus)
            yield (
                corpus._core,
                [theorem for count in counts.values() for theorem in even_sample(theorems, count)],
            )


def main() -> None:
    folder = Path(sys.argv[1])
    for name in TRIED:
        if not (folder / name).is_file():
            find_proofs(name, folder / name)
    stages = training.fit_from_scratch(list(lessons(folder)), [], print)
    selectors.PROVERS_WEIGHTS.write_bytes(
        training.weights_of(stages).to_bytes(list(list_fitted_theorems()), None)
    )


if __name__ == "__main__":
    main()
