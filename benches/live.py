"""A live library of mizar40: queries, additions and loading, against one query of the peer."""

import itertools
import json
import statistics
import subprocess
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from subprocess import DEVNULL, PIPE

import premsel
from harness import MIZAR, MPTP, PREMSEL, SCRATCH, features, peer, row

QUERIES_PER_TURN = 100

# Ranks premises for the theorem with this name.
type Ask = Callable[[str], object]


def timed[Item](work: Callable[[Item], object], items: Iterable[Item]) -> list[float]:
    """Milliseconds for each item."""
    times = []
    for item in items:
        started = time.perf_counter()
        work(item)
        times.append(1000 * (time.perf_counter() - started))
    return times


def in_turns(contenders: dict[str, Ask], theorems: list[str]) -> dict[str, list[float]]:
    """Each is asked about a share of the theorems in turn, so a drift in the machine's speed hits all."""
    times: dict[str, list[float]] = {name: [] for name in contenders}
    for share in itertools.batched(theorems, QUERIES_PER_TURN, strict=False):
        for name, ask in contenders.items():
            times[name] += timed(ask, share)
    return times


@contextmanager
def over_a_pipe(command: list[object], line_for: Callable[[str], str], first: str) -> Iterator[Ask]:
    """It has started, and has answered about the theorem `first`."""
    with subprocess.Popen(
        list(map(str, command)), stdin=PIPE, stdout=PIPE, stderr=DEVNULL, text=True
    ) as process:

        def ask(theorem: str) -> None:
            assert process.stdin and process.stdout
            print(line_for(theorem), file=process.stdin, flush=True)
            assert len(process.stdout.readline()) > 500

        ask(first)
        yield ask


def main() -> None:
    corpus = premsel.Corpus.load(MIZAR)
    statements = dict(zip(corpus.names, (MIZAR / "statements.p").read_text().splitlines(), strict=True))
    given = {
        name: rest
        for name, _, rest in (line.partition(":") for line in features(MIZAR).read_text().splitlines())
    }
    names = (MIZAR / "test-sample").read_text().split()[::2]
    goals = [statements[name] for name in names]
    equal = premsel.Library(premsel.Corpus.load(MIZAR, feature_file=features(MIZAR)), selector="knn")
    listed = {name: json.loads(f"[{given[name]}]") for name in names}
    knn, library = premsel.Library(corpus, selector="knn"), premsel.Library(corpus)
    library.save(saved := SCRATCH / "saved")
    requests = {name: json.dumps({"op": "rank", "goal": statements[name], "n": 128}) for name in names}
    with (
        over_a_pipe(
            [peer(), features(MIZAR), MIZAR / "deps", MIZAR / "seq", "-n", 128], given.__getitem__, names[0]
        ) as ask_peer,
        over_a_pipe([PREMSEL, "serve", "--corpus", saved], requests.__getitem__, names[0]) as ask_server,
    ):
        contenders: dict[str, Ask] = {
            "the peer's k-NN query": ask_peer,
            "k-NN query, the peer's features": lambda name: equal.rank(listed[name], 128),
            "k-NN query, from TPTP": lambda name: knn.rank(statements[name], 128),
            "default query, from TPTP": lambda name: library.rank(statements[name], 128),
            "default query through `serve`": ask_server,
        }
        queries = in_turns(contenders, names)
    theirs = queries["the peer's k-NN query"]

    def report(name: str, times: list[float]) -> None:
        middle = statistics.median(times)
        row(
            name,
            middle,
            statistics.quantiles(times, n=100)[-1],
            statistics.fmean(times),
            f"{statistics.median(theirs) / middle:.1f}x",
        )

    row("work", "median ms", "99th percentile", "mean", "faster than the peer's query")
    for name, times in queries.items():
        report(name, times)

    growing, proofs = premsel.Library(), dict(corpus.proofs())
    additions = timed(
        lambda name: growing.add(name, statements[name], premises=proofs.get(name, ())), corpus.names
    )
    report("adding a fact, the first 10,000", additions[:10_000])
    report("adding a fact, the last 10,000", additions[-10_000:])
    every = premsel.Library(
        corpus, selector="knn", features="sym,trm0,trma,pat,mat,matr,matl,mat1,mat2,matu,abs,uni"
    )
    report("a goal's features, all twelve families", timed(lambda goal: every.rank(goal, 0), goals))

    built = statistics.median(timed(lambda path: premsel.Library(path).rank(goals[0]), [MIZAR] * 3))
    loaded = statistics.median(timed(lambda path: premsel.Library.load(path).rank(goals[0]), [saved] * 5))
    print(f"to the first answer: built {built:.0f} ms, loaded {loaded:.0f} ms ({built / loaded:.1f}x)")
    print(f"the saved file has {saved.stat().st_size >> 20} MB")


def overhead() -> None:
    """premsel's own cost for an attempt, from the ranking to the store, with a prover that does nothing."""
    (SCRATCH / "idle.toml").write_text('[idle]\ncommand = ["echo", "% SZS status GaveUp"]')
    started = time.perf_counter()
    result = premsel.reprove(
        MPTP,
        only=MPTP / "prove-sample",
        provers=SCRATCH / "idle.toml",
        slices=[32, 128],
        jobs=1,
        store=SCRATCH / "store",
    )
    print(f"an attempt costs {1000 * (time.perf_counter() - started) / result.executed:.1f} ms")


if __name__ == "__main__":
    main()
    overhead()
