"""The problems that the schedule is learned on, by field. All are from `train` lists or `problems/`."""

import functools
import statistics
import tarfile
from collections.abc import Callable, Iterable
from pathlib import Path

import premsel
from harness import CORPORA, SCRATCH, unseen_by_provers_weights
from premsel import lessons, training
from premsel.rankers import History
from premsel.runs.reproving import theorems_of
from premsel.search.chronological import ChronologicalRanker, CorpusGoals
from premsel.search.provider import PremiseProvider
from premsel.sources import open_task

Problems = dict[str, PremiseProvider]

# The selectors that attempts on a corpus may name.
SELECTORS = (None, "boost:preset=provers", "knn", "sine")


@functools.cache
def lone_problems(archive: str) -> list[Path]:
    with tarfile.open(CORPORA.parent / "problems" / f"{archive}.tar.xz") as packed:
        packed.extractall(SCRATCH / archive, filter="data")
    return sorted(path for path in (SCRATCH / archive).rglob("*") if path.suffix in (".p", ".tptp"))


def _lone(archive: str, *prefixes: str) -> Problems:
    paths = (path for path in lone_problems(archive) if path.name.startswith(prefixes or ""))
    return {path.name: PremiseProvider.from_task(open_task(path, None, None, None)) for path in paths}


def _library(
    name: str, history: History, count: int, part: slice, longest_proof: int, is_rest: bool = False
) -> Problems:
    """Theorems with long proofs are hopeless, and would only take time.

    With `is_rest`, it is the theorems that the sample of `count` leaves.
    """
    corpus = premsel.Corpus.load(CORPORA / name)
    train, proofs = theorems_of(corpus, CORPORA / name / "train"), dict(corpus.proofs())
    fitted = set(lessons.even_sample(train, training.THEOREMS))
    theorems = [it for it in unseen_by_provers_weights(train)[part] if len(proofs[it]) <= longest_proof]
    unseen = [it for it in theorems if it not in fitted]
    # The shipped weights were fitted on all of HOL4's list, but in another encoding.
    sample = lessons.even_sample(unseen or theorems, count)
    theorems = [it for it in unseen if it not in sample] if is_rest else sample
    walk = ChronologicalRanker(None, history=history).make_providers(
        CorpusGoals(corpus), theorems, dict.fromkeys(SELECTORS, 0), corpus
    )
    return dict(zip(theorems, walk, strict=True))


FIELDS: dict[str, Callable[[], Problems]] = {
    "mizar": lambda: _library("mizar40", "proofs", 330, slice(1400), 16),
    "mizar_rest": lambda: _library("mizar40", "proofs", 330, slice(1400), 16, is_rest=True),
    "metamath": lambda: _library("metamath", "proofs", 140, slice(1200, None), 36),
    "hol4": lambda: _library("hol4-th1", "nothing", 130, slice(200, None), 60),
    "isabelle": lambda: _lone("isabelle") | _lone("other", "GEO", "NUM"),
    "knowledge_bases": lambda: _lone("ontologies", "CSR") | _lone("other", "AGT"),
    "owl": lambda: _lone("ontologies", "SWB"),
}


def mean_traits(problems: Iterable[PremiseProvider]) -> dict[str, float]:
    traits = [dict(provider.measure_profile().traits) for provider in problems]
    return {name: round(statistics.fmean(it[name] for it in traits), 2) for name in traits[0]}
