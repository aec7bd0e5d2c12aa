"""Theorems of the prove-samples of three libraries, proved in 4 CPU seconds each.

`python benches/proofs.py [WORD...]` runs the rows whose name holds a WORD. The default schedule has all
the provers on the PATH. Attempts go to the usual store.
"""

import functools
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import premsel
from harness import CORPORA, MPTP, SCRATCH, peer_rankings, row, theorems

SHARDS = 8
# The constants of the peer's k-NN.
PEERS_CONSTANTS = "knn:idf_power=6,sharpness=1,premise_weight=2.7,length_power=1,caution=0"

# A row's settings. One that is a function is called only if the row is run.
type Settings = dict[str, Any]


def with_hindsight(corpus: premsel.Corpus, only: Path) -> dict[str, list[str]]:
    """boost's rankings, with the premises of the person's proof moved to the front."""
    premsel.evaluate(corpus, only=only, predictions=SCRATCH / "boost")
    cited = dict(premsel.Corpus.load(MPTP).proofs())
    rankings = {
        it: names.split()
        for it, _, names in (line.partition(":") for line in (SCRATCH / "boost").read_text().splitlines())
    }
    return {
        it: sorted(dict.fromkeys([*ranking, *cited[it]]), key=lambda name: name not in cited[it])
        for it, ranking in rankings.items()
    }


def on_peers_features(selector: str) -> Callable[[], str]:
    @functools.cache
    def rankings() -> str:
        path = SCRATCH / f"rankings{hash(selector)}"
        corpus = premsel.Corpus.load(MPTP, deps=MPTP / "deps-atp", feature_file=MPTP / "features")
        premsel.evaluate(corpus, selector=selector, only=theorems(MPTP), predictions=path)
        return f"rankings:file={path}"

    return rankings


def made(settings: Settings) -> Settings:
    return {key: value() if callable(value) else value for key, value in settings.items()}


def compare(rows: dict[str, Settings]) -> None:
    """The rows take turns on each share of the theorems, so a drift in the machine's speed hits all alike."""
    totals = {name: Counter[str]() for name in rows}
    for shard in range(1, SHARDS + 1):
        for name, settings in rows.items():
            result = premsel.reprove(**settings, shard=(shard, SHARDS)).summary()
            totals[name].update({key: result[key] for key in ("proved", "total", "errors", "cpu_seconds")})
            totals[name]["first"] += next(iter(result["by_slice"].values()))
    row("run", "proved", "of", "by the first step", "errors", "CPU seconds")
    for name, total in totals.items():
        row(name, *(round(total[key]) for key in ("proved", "total", "first", "errors", "cpu_seconds")))


def main() -> None:
    sample = MPTP / "prove-sample"
    corpus = premsel.Corpus.load(MPTP, deps=MPTP / "deps-atp")
    quick = {"provers": "e", "slices": [32, 64, 16, 128], "first_proof": True}
    peer = {"selector": functools.cache(lambda: peer_rankings(MPTP, "knn", deps="deps-atp"))}
    own_knn = {"selector": on_peers_features("knn")}
    imitation = {"selector": on_peers_features(PEERS_CONSTANTS)}
    rows: dict[str, Settings] = {
        "mptp2078, default schedule": {},
        "mptp2078, Z3 and cvc5 alone": {"provers": "z3,cvc5"},
        "mptp2078, default schedule, the peer's k-NN": peer,
        "mptp2078, default schedule, the person's premises first": {
            "selector": lambda: with_hindsight(corpus, sample)
        },
        "quick protocol, boost": quick,
        "quick protocol, the peer's k-NN": quick | peer,
        "quick protocol, knn": quick | {"selector": "knn"},
        "quick protocol, knn on the peer's features": quick | own_knn,
        "quick protocol, knn on the peer's features and constants": quick | imitation,
    }
    # Eight times the theorems show whether a difference between the two is more than chance.
    brief = quick | {"only": theorems(MPTP), "time_limit": 0.2}
    rows["all theorems briefly, knn"] = brief | {"selector": "knn"}
    rows["all theorems briefly, knn on the peer's features"] = brief | own_knn
    rows["all theorems briefly, the peer's k-NN"] = brief | peer
    table3 = brief | {
        "corpus": lambda: premsel.Corpus.load(MPTP),
        "features": "trma",
        "slices": [128],
        "time_limit": 0.1,
    }
    rows |= {f"the forest paper's protocol, {it}": table3 | {"selector": it} for it in ("knn", "forest")}
    for name, history in ("hol4-th1", "proofs"), ("hol4-th1", "nothing"), ("metamath", "proofs"):
        load = functools.partial(premsel.Corpus.load, CORPORA / name)
        own = {"corpus": load, "only": CORPORA / name / "prove-sample", "history": history}
        rows[f"{name}, default schedule, learning from {history}"] = own
    chosen = {name: it for name, it in rows.items() if any(word in name for word in sys.argv[1:] or [""])}
    compare({name: {"corpus": corpus, "only": sample, **made(it)} for name, it in chosen.items()})


if __name__ == "__main__":
    main()
