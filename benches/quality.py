"""cover100 of each selector beside the peer's k-NN. `unseen` fits weights without each library in turn."""

import statistics
import sys
from pathlib import Path

import premsel
from harness import LIBRARIES, MPTP, SCRATCH, features, peer_rankings, row, theorems
from premsel.rankers import History


def peer_cover(corpus: Path, deps: str) -> float:
    rankings, only = peer_rankings(corpus, "knn", deps=deps), set(theorems(corpus).read_text().split())
    proofs = premsel.Corpus.load(corpus, deps=corpus / deps).proofs()
    return statistics.fmean(
        len(set(used) & set(rankings[it][:100])) / len(used) for it, used in proofs if it in only
    )


def cover(
    corpus: Path,
    selector: str | premsel.Selector,
    deps: str = "deps",
    *,
    is_equal: bool = False,
    history: History = "proofs",
) -> float:
    loaded = premsel.Corpus.load(
        corpus, deps=corpus / deps, feature_file=features(corpus) if is_equal else None
    )
    only = (loaded.select(theorems(corpus)) or [])[:: 4 if history == "nothing" else 1]
    return premsel.evaluate(loaded, selector=selector, only=only, history=history).cover(100)


def main() -> None:
    if sys.argv[1:] == ["unseen"]:
        row("library", "boost, fitted on the other two")
        for corpus in LIBRARIES:
            premsel.train(
                [it for it in LIBRARIES if it != corpus],
                SCRATCH / "weights",
                theorems=2000,
                from_scratch=True,
            )
            row(corpus.name, cover(corpus, premsel.selectors.boost(weights=SCRATCH / "weights")))
        return
    row(
        "corpus",
        "peer",
        "knn, equal features",
        "bayes, equal",
        "boost, equal",
        "knn",
        "boost",
        "shuffled: sine",
        "mepo",
        "boost",
    )
    for corpus, deps in (MPTP, "deps"), (MPTP, "deps-atp"), *((it, "deps") for it in LIBRARIES):
        row(
            f"{corpus.name} {deps}",
            peer_cover(corpus, deps),
            *(cover(corpus, it, deps, is_equal=True) for it in ("knn", "bayes", "boost")),
            *(cover(corpus, it, deps) for it in ("knn", "boost")),
            *(cover(corpus, it, deps, history="nothing") for it in ("sine", "mepo", "boost")),
        )


if __name__ == "__main__":
    main()
