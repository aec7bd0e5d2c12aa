"""Runs an experiment. Finished rankings are kept as files and attempts in a store, so it resumes."""

import hashlib
import json
import platform
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from premsel import _core, selectors
from premsel.arguments import PathLike
from premsel.corpus import Corpus
from premsel.evaluation import MEASURES, Scorer, find_fitted
from premsel.experiments import config as configs
from premsel.experiments.config import Config, CorpusEntry, Method
from premsel.extras import require
from premsel.features import Features
from premsel.runs.reproving import run_protocol, theorems_of
from premsel.runs.runner import Runner
from premsel.selectors import Selector

FORMAT_VERSION = 1
_CUTS = (1, 2, 4, 8, 16, 32, 64, 100, 128, 256, 512, 1024)

# Called with what is being done, the work done so far, and the work in all.
Status = Callable[[str, int, int], None]
Record = dict[str, Any]


@dataclass(frozen=True)
class _Loaded:
    entry: CorpusEntry
    corpus: Corpus
    theorems: list[str]
    hashes: dict[str, str]
    # The theorems that no method is scored on, because the weights of one were fitted on them.
    fitted_count: int


def _hash(paths: Iterable[Path]) -> dict[str, str]:
    hashes = {}
    for path in paths:
        with path.open("rb") as file:
            hashes[path.name] = hashlib.file_digest(file, "sha256").hexdigest()
    return hashes


def _list_selectors(methods: Iterable[Method]) -> Iterator[Selector]:
    for method in methods:
        if method.selector:
            yield method.selector
        if method.proving and method.proving.protocol.ranker.selector is None:
            # The default schedule ranks with both sets of shipped weights.
            yield from (selectors.boost(), selectors.boost(preset="provers"))


def _load(entry: CorpusEntry, methods: Sequence[Method]) -> _Loaded:
    corpus = Corpus.load(entry.path, deps=entry.deps, feature_file=entry.feature_file)
    needs_statements = any(method.proving for method in methods)
    listed = theorems_of(corpus, entry.only, needs_statements)[:: entry.every][: entry.first]
    fitted = {
        position
        for selector in _list_selectors(methods)
        for position in find_fitted(corpus, selector, listed)
    }
    if not (theorems := [theorem for theorem in listed if corpus._core.position(theorem) not in fitted]):
        raise _core.InputError(
            f"{entry.path}: the weights of a method were fitted on all {len(listed)} theorems; "
            "list others with `only`"
        )
    files = (
        [it for it in sorted(entry.path.iterdir()) if it.is_file()] if entry.path.is_dir() else [entry.path]
    )
    # The statements' own hash covers what their includes bring in.
    hashes = _hash([*files, *filter(None, [entry.deps, entry.only, entry.feature_file])]) | {
        "(as loaded)": corpus._core.fingerprint()
    }
    return _Loaded(entry, corpus, theorems, hashes, len(fitted))


def _settings(method: Method) -> Record:
    assert method.selector
    members, is_built_in = method.selector.members or [method.selector], method.selector.is_built_in
    # A ranker of the user's may read no features. The tables then count the default ones.
    selector, families = (
        (method.selector if is_built_in else selectors.knn()).method(method.features).settings()
    )
    files = (it.file() or (selectors.SHIPPED_WEIGHTS if it.name == "boost" else None) for it in members)
    weights = _hash(Path(file) for file in files if file)
    return {
        "selector": json.loads(selector) if is_built_in else str(method.selector),
        "features": families,
        "weights": weights,
        "history": method.history,
        "whole_corpus": method.whole_corpus,
    }


def _rank(
    loaded: _Loaded, method: Method, families: list[str], n: int, progress: Callable[[int, int], None]
) -> Record:
    assert method.selector
    started = time.perf_counter()
    features = Features(loaded.corpus, families, whole_corpus=method.whole_corpus)
    frequencies, extracted = features.frequencies(), time.perf_counter()
    scorer = Scorer(loaded.corpus, method.selector, families, method.history, lambda _: features._core)
    evaluation = scorer.score(loaded.theorems, n, progress)
    return {
        "summary": evaluation.summary(),
        "seconds": time.perf_counter() - extracted,
        "features": {
            "total": sum(frequencies),
            "unique": len(frequencies),
            "seconds": extracted - started,
            "histogram": sorted(Counter(frequencies).items()),
        },
        "coverage": [[cut, evaluation.cover(cut)] for cut in _CUTS if cut <= n and evaluation.theorems],
        "theorems": [it.name for it in evaluation.theorems],
        "positions": [it.position for it in evaluation.theorems],
        "values": {measure: evaluation.values(measure) for measure in MEASURES},
    }


def _count_fitted(loaded: _Loaded) -> Record:
    return {"fitted": loaded.fitted_count} if loaded.fitted_count else {}


def _resumed_ranking(
    loaded: _Loaded, method: Method, n: int, folder: Path, progress: Callable[[int, int], None]
) -> Record:
    settings = _settings(method)
    inputs = [FORMAT_VERSION, _core.VERSION, loaded.hashes["(as loaded)"], loaded.theorems, settings, n]
    path = folder / f"{hashlib.sha256(json.dumps(inputs).encode()).hexdigest()[:32]}.json"
    try:
        record: Record = json.loads(path.read_bytes())
    except FileNotFoundError, ValueError:
        record = _rank(loaded, method, settings["features"], n, progress) | {"settings": settings}
        _core.write_atomically(path, json.dumps(record).encode())
    return record | {"summary": record["summary"] | _count_fitted(loaded)}


def _prove(loaded: _Loaded, method: Method, runner: Runner, progress: Callable[[int, int], None]) -> Record:
    assert method.proving
    protocol, theorems = method.proving.protocol, loaded.theorems[:: method.proving.every]
    result = run_protocol(loaded.corpus, theorems, protocol, runner, method.proving.first_proof, progress)
    by_size: dict[int, set[str]] = {}
    for step in protocol.steps if protocol.budget is None and not method.proving.first_proof else ():
        by_size.setdefault(step.premises or 0, set()).update(result.by_step[str(step)])
    return {
        "summary": result.summary() | _count_fitted(loaded),
        "time_limit": method.proving.time_limit,
        "provers": {prover.name: prover.version for prover in protocol.provers},
        "theorems": theorems,
        "proofs": dict(sorted(result.proofs.items())),
        "by_size": sorted([size, len(proved)] for size, proved in by_size.items() if size),
        "error_messages": dict(result.errors),
    }


def _estimate(config: Config, corpora: list[_Loaded]) -> Record:
    provings = [
        (len(it.theorems[:: method.proving.every]), method.proving.time_limit)
        for it in corpora
        for method in config.methods
        if method.proving
    ]
    return {
        "corpora": len(corpora),
        "methods": len(config.methods),
        "rankings": sum(len(it.theorems) for it in corpora for method in config.methods if method.selector),
        "problems": sum(count for count, _ in provings),
        "cpu_hours": round(sum(count * seconds for count, seconds in provings) / 3600, 3),
    }


def run_experiment(
    path: PathLike,
    output: PathLike | None = None,
    *,
    data: PathLike | None = None,
    dry_run: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    status: Status = lambda doing, done, total: None,
) -> Record:
    """Runs a config file, or a shipped config by name, and returns the results.

    They are also written to `output`, by default `NAME-results`, as JSON, CSV and an HTML report.
    A dry run returns the amount of work; its `cpu_hours` is the most that the provers can take.
    """
    config = configs.load(path, data)
    corpora = [_load(entry, config.methods) for entry in config.corpora]
    if dry_run:
        return _estimate(config, corpora)
    require("matplotlib", "report")
    require("jinja2", "report")
    from premsel.experiments import report

    folder = Path(output or f"{config.path.stem}-results")
    (folder / "rankings").mkdir(parents=True, exist_ok=True)
    runs: list[Record] = []
    with Runner(jobs, folder / "attempts.sqlite", scheduler) as runner:
        for loaded in corpora:
            for method in config.methods:
                run: Record = {
                    "corpus": loaded.entry.name,
                    "method": method.name,
                    "ranking": None,
                    "proving": None,
                }
                place = f"{len(runs) + 1}/{len(corpora) * len(config.methods)}"
                doing = f"{place} {method.name} on {loaded.entry.name}"

                def progress(done: int, total: int, doing: str = doing) -> None:
                    status(doing, done, total)

                if method.selector:
                    run["ranking"] = _resumed_ranking(loaded, method, config.n, folder / "rankings", progress)
                if method.proving:
                    run["proving"] = _prove(loaded, method, runner, progress)
                runs.append(run)
    results = {
        "format": FORMAT_VERSION,
        "title": config.title,
        "n": config.n,
        "seed": config.seed,
        "versions": {
            "premsel": _core.VERSION,
            "python": platform.python_version(),
            "platform": platform.platform(),
        },
        "data": {it.entry.name: it.hashes for it in corpora},
        "config": _core.read_text(config.path),
        "runs": runs,
    }
    return report.write(results, folder)
