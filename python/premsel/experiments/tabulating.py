"""The tables of an experiment. Each is a list of rows, and the same in HTML, CSV and JSON."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

Record = dict[str, Any]

_RESAMPLES = 2000
_COMPARED = ("cover100", "auc")


def paired_interval(
    values: Sequence[float], baseline: Sequence[float], seed: int = 0
) -> tuple[float, float, float]:
    """The mean difference over the same theorems, and its 95% bootstrap interval."""
    differences, random = np.subtract(values, baseline), np.random.default_rng(seed)
    means = [random.choice(differences, len(differences)).mean() for _ in range(_RESAMPLES)]
    low, high = np.percentile(means, [2.5, 97.5])
    return float(differences.mean()), float(low), float(high)


def _samples(run: Record) -> dict[str, dict[str, float]]:
    """By measure: each theorem's value."""
    samples = {}
    if ranking := run["ranking"]:
        samples = {it: dict(zip(ranking["theorems"], ranking["values"][it], strict=True)) for it in _COMPARED}
    if proving := run["proving"]:
        samples["proved"] = {it: float(it in proving["proofs"]) for it in proving["theorems"]}
    return samples


def _comparisons(runs: list[Record], seed: int) -> Iterator[Record]:
    baselines: dict[tuple[str, str], tuple[str, dict[str, float]]] = {}
    for run in runs:
        for measure, values in _samples(run).items():
            name, baseline = baselines.setdefault((run["corpus"], measure), (run["method"], values))
            if name != run["method"] and (both := [it for it in values if it in baseline]):
                difference, low, high = paired_interval(
                    [values[it] for it in both], [baseline[it] for it in both], seed
                )
                verdict = "better" if low > 0 else "worse" if high < 0 else "within noise"
                yield _label(run) | {
                    "measure": measure,
                    "against": name,
                    "difference": difference,
                    "low": low,
                    "high": high,
                    "verdict": verdict,
                }


def _label(run: Record) -> Record:
    return {"corpus": run["corpus"], "method": run["method"]}


def _alone(run: Record, provings: list[Record]) -> list[str]:
    others = [it["proving"]["proofs"] for it in provings if it is not run and it["corpus"] == run["corpus"]]
    return [
        theorem for theorem in run["proving"]["proofs"] if not any(theorem in proofs for proofs in others)
    ]


def tabulate(results: Record) -> dict[str, list[Record]]:
    rankings = [(_label(run), run["ranking"]) for run in results["runs"] if run["ranking"]]
    provings = [run for run in results["runs"] if run["proving"]]
    counts = ("total", "proved", "contradictory", "errors", "cpu_seconds")
    return {
        "ranking": [label | it["summary"] | {"seconds": it["seconds"]} for label, it in rankings],
        "features": [
            label | {key: it["features"][key] for key in ("total", "unique", "seconds")}
            for label, it in rankings
        ],
        "proofs": [
            _label(run)
            | {key: run["proving"]["summary"][key] for key in counts}
            | {"time_limit": run["proving"]["time_limit"], "alone": len(_alone(run, provings))}
            for run in provings
        ],
        "comparisons": list(_comparisons(results["runs"], results["seed"])),
        "proved_alone": [
            _label(run) | {"theorem": theorem} for run in provings for theorem in _alone(run, provings)
        ],
        "coverage": [
            label | {"premises": cut, "cover": cover}
            for label, it in rankings
            for cut, cover in it["coverage"]
        ],
        "slices": [
            _label(run) | {"premises": size, "proved": count}
            for run in provings
            for size, count in run["proving"]["by_size"]
        ],
        "histogram": [
            label | {"facts": facts, "features": count}
            for label, it in rankings
            for facts, count in it["features"]["histogram"]
        ],
        "growth": [label | row for label, it in rankings for row in _growth(it)],
        "theorems": [
            label
            | {"theorem": theorem}
            | {measure: values[number] for measure, values in it["values"].items()}
            for label, it in rankings
            for number, theorem in enumerate(it["theorems"])
        ],
    }


def _growth(ranking: Record) -> Iterator[Record]:
    """The mean over all theorems so far, as in Figure 5 of the forest paper."""
    values = ranking["values"]["cover100"]
    means = np.cumsum(values) / np.arange(1, len(values) + 1)
    for number in np.unique(np.linspace(0, len(values) - 1, min(len(values), 100), dtype=int)):
        yield {"facts": ranking["positions"][number], "cover100": float(means[number])}
