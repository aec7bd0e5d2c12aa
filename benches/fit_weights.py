"""Fits the shipped trees for libraries with descriptive names. Build premsel again afterwards.

`python benches/fit_weights.py STD`, where STD is the folder that `premsel lean export Std` wrote. The
shipped weights must hold only the general trees, as `premsel train --from-scratch` makes them.
"""

import json
import sys
from pathlib import Path
from typing import Any

import premsel
from harness import CORPORA, SCRATCH
from premsel import _core, selectors
from premsel.fitting import FIRST_SPLIT
from premsel.training import SIGNALS

# From each corpus.
THEOREMS = 5400


def only_with_descriptive_names(tree: dict[str, Any]) -> dict[str, Any]:
    """The tree under a new root, whose other side adds nothing."""

    def moved(child: int) -> int:
        return child + (child >= FIRST_SPLIT)

    signal, nothing = SIGNALS.index("descriptive_names"), len(tree["leaves"])
    root = {
        "signal": signal,
        "threshold": 0,
        "left": nothing,
        "right": FIRST_SPLIT + 1 if tree["splits"] else 0,
    }
    splits = [it | {"left": moved(it["left"]), "right": moved(it["right"])} for it in tree["splits"]]
    return {"splits": [root, *splits], "leaves": [*tree["leaves"], 0.0]}


def list_hol4_twins(weights: _core.Weights) -> tuple[_core.Corpus, list[str]]:
    """hol4-th1 restates the theorems of hol4-grunge, with the same proofs, so they count as fitted too."""
    grunge, th1 = (premsel.Corpus.load(CORPORA / name) for name in ("hol4-grunge", "hol4-th1"))
    positions = _core.Method('{"boost": {}}', None, weights).fitted(grunge._core, None)
    return th1._core, sorted({grunge.names[position] for position in positions} & set(th1.names))


def main() -> None:
    std = Path(sys.argv[1])
    # Its other facts are those of `Init`, where lean-init's `test` list lies.
    facts = (line.split("\t") for line in (std / "modules.tsv").read_text().splitlines())
    (std / "train").write_text("".join(f"{name}\n" for name, module in facts if module.startswith("Std.")))
    corpora = [CORPORA / "hol4-grunge", CORPORA / "lean-init", std]
    print(premsel.train(corpora, SCRATCH / "weights", theorems=THEOREMS, report=print))
    trained = _core.Weights.load(SCRATCH / "weights")
    general, fitted = (json.loads(weights.stages()) for weights in (_core.Weights.shipped(), trained))
    stages = [
        old + list(map(only_with_descriptive_names, new[len(old) :]))
        for old, new in zip(general, fitted, strict=True)
    ]
    selectors.SHIPPED_WEIGHTS.write_bytes(
        _core.Weights(json.dumps(stages)).to_bytes([list_hol4_twins(trained)], trained)
    )


if __name__ == "__main__":
    main()
