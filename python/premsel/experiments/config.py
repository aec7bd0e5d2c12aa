"""An experiment's TOML file, checked before any work starts. `docs/experiments.md` has the keys."""

import itertools
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from premsel import selectors, tables
from premsel._core import InputError
from premsel.arguments import PathLike
from premsel.machine import cache_folder
from premsel.provers import catalogue
from premsel.provers.prover import DEFAULT_MEGABYTES
from premsel.rankers import History
from premsel.runs.reproving import Protocol
from premsel.search.chronological import BASELINES
from premsel.selectors import Selector

SHIPPED = Path(__file__).parent.parent / "data" / "experiments"

_PROVING: tables.Shape = {
    "provers": list[str],
    "slices": list[int],
    "time_limit": float,
    "first_proof": bool,
    "memory_limit": int,
    "every": int,
}
_TOP: tables.Shape = {
    "title": str,
    "n": int,
    "seed": int,
    "corpus": list[dict[str, Any]],
    "method": list[dict[str, Any]],
    "prove": dict,
}
_CORPUS: tables.Shape = {
    "path": str,
    "name": str,
    "deps": str,
    "only": str,
    "feature_file": str,
    "every": int,
    "first": int,
}
_METHOD: tables.Shape = {
    "name": str,
    "selector": str | list[str],
    "features": str | list[str],
    "options": dict,
    "history": History,
    "whole_corpus": bool,
    "prove": bool | dict,
}


@dataclass(frozen=True)
class CorpusEntry:
    name: str
    path: Path
    deps: Path | None
    only: Path | None
    feature_file: Path | None
    every: int
    first: int | None


@dataclass(frozen=True)
class Proving:
    protocol: Protocol
    time_limit: float
    first_proof: bool
    every: int


@dataclass(frozen=True)
class Method:
    name: str
    # `None` for the baselines, which rank nothing.
    selector: Selector | None
    features: str | None
    history: History
    whole_corpus: bool
    proving: Proving | None


@dataclass(frozen=True)
class Config:
    path: Path
    title: str
    n: int
    seed: int
    corpora: list[CorpusEntry]
    methods: list[Method]


def _check(table: Any, shape: tables.Shape, place: str, required: tuple[str, ...] = ()) -> None:
    tables.check(table, shape, place, required)
    for key, value in table.items():
        if value == [] or (shape[key] is int and value < (key != "seed")):
            raise InputError(f"{place}: `{key}` cannot be {value}")


def _corpus(table: dict[str, Any], folders: list[Path], place: str) -> CorpusEntry:
    _check(table, _CORPUS, place, ("path",))

    def find(key: str, folders: list[Path]) -> Path | None:
        found = next(
            (it for folder in folders if key in table and (it := folder / table[key]).exists()), None
        )
        if key in table and not found:
            hint = (
                f"; `premsel data fetch {table[key]}` downloads it"
                if table[key] in ("mptp2078", "mizar40")
                else ""
            )
            raise InputError(f"{place}: there is no `{table[key]}` in {' or '.join(map(str, folders))}{hint}")
        return found

    path = find("path", folders) or Path()
    deps, only, features = (find(key, [folders[0], path]) for key in ("deps", "only", "feature_file"))
    name = table.get("name", " ".join(it.resolve().name for it in (path, deps, only) if it))
    return CorpusEntry(name, path, deps, only, features, table.get("every", 1), table.get("first"))


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _with_options(selector: Selector, options: dict[str, Any], seed: int, folder: Path) -> Selector:
    options = {
        **({"seed": seed} if selector.name == "forest" and seed else {}),
        **selector.options,
        **options,
    }
    for key in options.keys() & {"weights", "file"}:
        options[key] = str(folder / str(options[key]))
    return replace(
        selector, options=options, members=[_with_options(it, {}, seed, folder) for it in selector.members]
    )


def _proving(table: dict[str, Any], selector: str | Selector, method: Method, folder: Path) -> Proving:
    provers = [str(folder / it) if it.lower().endswith(".toml") else it for it in table.get("provers", [])]
    seconds = table.get("time_limit", 4.0)
    protocol = Protocol.of(
        selector,
        catalogue.resolve(provers) if provers else None,
        table.get("slices"),
        seconds,
        table.get("memory_limit", DEFAULT_MEGABYTES),
        features=method.features,
        history=method.history,
        whole_corpus=method.whole_corpus,
    )
    return Proving(protocol, seconds, table.get("first_proof", False), table.get("every", 1))


def _methods(table: dict[str, Any], top: dict[str, Any], folder: Path, place: str) -> list[Method]:
    """One for each combination of the values that are lists."""
    _check(table, _METHOD, place)
    own = table.get("prove", "prove" in top)
    proving = None if own is False else top.get("prove", {}) | ({} if own is True else own)
    _check(proving or {}, _PROVING, f"{place}: in `prove`")
    axes = {
        "selector": table.get("selector", "boost"),
        "features": table.get("features"),
        **table.get("options", {}),
    }
    if any(value == [] for value in axes.values()):
        raise InputError(f"{place}: a list of options is empty")
    methods = []
    for values in itertools.product(*map(_listed, axes.values())):
        name, features, *settings = values
        options = dict(zip(list(axes)[2:], settings, strict=True))
        shown = {
            key: value
            for key, value in zip(axes, values, strict=True)
            if value is not None and ("name" not in table or isinstance(axes[key], list))
        }
        label = " ".join(
            [
                *_listed(table.get("name", [])),
                *(f"{key}={it}" if key in options else it for key, it in shown.items()),
            ]
        )
        try:
            selector = (
                None
                if name in BASELINES
                else _with_options(selectors.parse(name), options, top.get("seed", 0), folder)
            )
            if selector and selector.is_built_in:
                selector.method(features)
            elif not selector and proving is None:
                raise InputError(f"the baseline `{name}` needs a [prove] table")
            method = Method(
                label,
                selector,
                features,
                table.get("history", "proofs"),
                table.get("whole_corpus", False),
                None,
            )
            methods.append(
                replace(
                    method,
                    proving=None if proving is None else _proving(proving, selector or name, method, folder),
                )
            )
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
    return methods


def load(path: PathLike, data: PathLike | None = None) -> Config:
    """`path` is a file or the name of a shipped config. Corpora are looked for beside it, then in
    `data`, then among the fetched ones."""
    shipped = {it.stem: it for it in sorted(SHIPPED.glob("*.toml"))}
    path = Path(path) if Path(path).is_file() else shipped.get(str(path), Path(path))
    if not path.exists():
        raise InputError(f"{path}: there is no such file; the shipped configs are {', '.join(shipped)}")
    top = tables.load(path)
    _check(top, _TOP, str(path), ("corpus", "method"))
    _check(top.get("prove", {}), _PROVING, f"{path}: in [prove]")
    folders = [path.parent, *([Path(data)] if data else []), cache_folder() / "corpora"]
    corpora = [
        _corpus(table, folders, f"{path}: in [[corpus]] {number}")
        for number, table in enumerate(top["corpus"], 1)
    ]
    methods = [
        it
        for number, table in enumerate(top["method"], 1)
        for it in _methods(table, top, path.parent, f"{path}: in [[method]] {number}")
    ]
    for names in [it.name for it in corpora], [it.name for it in methods]:
        if repeated := [name for name in names if names.count(name) > 1]:
            raise InputError(f"{path}: two entries are called `{repeated[0]}`; give them different names")
    return Config(path, top.get("title", path.stem), top.get("n", 1024), top.get("seed", 0), corpora, methods)
