"""Selectors and their options.

A selector is given as a `Selector` or as text: `"knn"`, `"forest:trees=8,mean=geometric"`, or
`"knn+bayes"` for a fusion. The options and their defaults are declared in the core;
`Selector.settings` lists them.
"""

import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Protocol, runtime_checkable

from premsel import _core
from premsel._core import InputError

if TYPE_CHECKING:
    from premsel.corpus import Fact

SHIPPED_WEIGHTS = Path(__file__).parent / "data" / "boost.weights"
PROVERS_WEIGHTS = SHIPPED_WEIGHTS.with_name("provers.weights")
BUILT_IN = ("boost", "knn", "bayes", "forest", "sine", "mepo")
# The user's own, each with the options that its text needs.
_OWN = {"rankings": {"file"}, "python": {"file", "name"}}
NAMES = (*BUILT_IN, *_OWN)

Mean = Literal["harmonic", "arithmetic", "geometric", "quadratic"]
Options = dict[str, Any]
Families = str | Sequence[str]


_PAPERS_FOREST: Options = {
    "trees": 24,
    "frequency": 12,
    "most_leaves": 0,
    "least_weight": 0.8,
    "mean": "harmonic",
    "knn": {"caution": 0},
}
_CLASSIC_FOREST: Options = {
    **_PAPERS_FOREST,
    "sampling": "trees_draw_samples",
    "criterion": "gini",
    "random_features": 16,
    "paths": "single",
    "leaves": "vote",
}
# The best row of the forest paper's Table 2, and the two baselines of its section 3.
FOREST_PRESETS: dict[str, Options] = {
    "paper": _PAPERS_FOREST,
    "agrawal": {**_CLASSIC_FOREST, "trees": 4, "frequency": 4, "update": "rebuild"},
    "saffari": {**_CLASSIC_FOREST, "trees": 24, "frequency": 24, "update": "online", "discard_every": 256},
}


@dataclass(frozen=True)
class Selector:
    """A selector's name and the options that differ from its defaults."""

    name: str
    options: Mapping[str, Any] = field(default_factory=dict)
    members: Sequence[Selector] = ()

    def __post_init__(self) -> None:
        if self.name not in (*NAMES, "fusion"):
            raise InputError(f"there is no selector `{self.name}`; choose from {', '.join(NAMES)}")

        if self.name in _OWN and set(self.options) not in (_OWN[self.name], {"source"}):
            wanted = ",".join(f"{option}=..." for option in sorted(_OWN[self.name]))
            raise InputError(f"write this selector as `{self.name}:{wanted}`")

    @property
    def is_built_in(self) -> bool:
        """Whether it runs in the core, with no ranker of the user's."""
        return all(it.name in BUILT_IN for it in self.members or [self])

    def __str__(self) -> str:
        if (source := self.options.get("source")) is not None:
            return (
                "rankings" if self.name == "rankings" else getattr(source, "__name__", type(source).__name__)
            )
        if self.members:
            mean = self.options.get("mean", "harmonic")
            return "+".join(map(str, self.members)) + ("" if mean == "harmonic" else f"+fusion:mean={mean}")
        flat: dict[str, Any] = {}
        for key, value in self.options.items():
            flat |= (
                {f"{key}.{k}": v for k, v in value.items()} if isinstance(value, Mapping) else {key: value}
            )
        return ":".join(filter(None, [self.name, ",".join(f"{key}={value}" for key, value in flat.items())]))

    def _description(self) -> dict[str, Any]:
        options = dict(self.options)
        if self.members:
            options = {"mean": "harmonic", **options, "members": [it._description() for it in self.members]}
        elif self.name == "boost":
            options.pop("weights", None)
            if (preset := options.pop("preset", "provers")) != "provers":
                raise InputError(f"there is no preset `{preset}`; choose from provers")
        elif self.name == "forest" and options:
            if (preset := options.pop("preset", None)) and str(preset) not in FOREST_PRESETS:
                raise InputError(f"there is no preset `{preset}`; choose from {', '.join(FOREST_PRESETS)}")
            # What the core is not told of a forest's k-NN, it takes from the selector `knn`.
            usual = FOREST_PRESETS[preset] if preset else forest().settings()
            if isinstance(options.get("knn"), Mapping):
                options["knn"] = {**usual["knn"], **options["knn"]}
            options = {**usual, **options}
        return {self.name: options}

    def inputs(self) -> list[str]:
        """The files that it reads."""
        return [path for it in self.members or [self] if (path := it.file())]

    def file(self) -> str | None:
        """The file of its weights, its rankings or its code, unless it is a fusion."""
        preset = PROVERS_WEIGHTS if self.name == "boost" and "preset" in self.options else None
        path = self.options.get("weights", self.options.get("file", preset))
        return None if path is None else os.fspath(path)

    def _weights(self) -> _core.Weights | None:
        """`None` stands for the shipped ones."""
        boosts = [it for it in self.members or [self] if it.name == "boost"]
        paths = {it.file() for it in boosts}
        if len(paths) > 1:
            raise InputError("the members of a fusion must share one weights file")
        return next((_core.Weights.load(path) for path in paths if path is not None), None)

    def method(self, features: Families | None = None) -> _core.Method:
        """The core's form of this selector on a union of feature families."""
        if not self.is_built_in:
            raise InputError(f"the selector `{self}` is your own, and a library takes only premsel's")
        # A mistake in the families is not one in the selector.
        _core.Method('{"knn": {}}', _split(features), None)
        description, weights = self._description(), self._weights()
        try:
            return _core.Method(json.dumps(description, default=str), _split(features), weights)
        except InputError as error:
            cause = next(self._unknown_options(), error)
            raise InputError(f"in the selector `{self}`: {cause}") from None

    def _unknown_options(self) -> Iterator[str]:
        from premsel.tables import suggestion

        def unknown(given: Mapping[str, Any], known: Mapping[str, Any]) -> Iterator[str]:
            for key, value in given.items():
                if key not in known:
                    yield f"`{key}` is unknown; {suggestion(key, known)}"
                elif isinstance(value, Mapping) and isinstance(known[key], Mapping):
                    yield from unknown(value, known[key])

        for member in self.members or [self]:
            if member.name in BUILT_IN:
                yield from unknown(member._description()[member.name], Selector(member.name).settings())

    def settings(self) -> dict[str, Any]:
        """Every option, defaults included."""
        settings: dict[str, Any] = json.loads(self.method().settings()[0])[self.name]
        return settings


@runtime_checkable
class Ranker(Protocol):
    """What your own selector needs. Each run has a copy of it, or a new one if you give its class."""

    def learn(self, facts: Sequence["Fact"]) -> None:  # noqa: UP037
        """Takes in further facts, oldest first, each with its proofs."""

    def rank(self, goals: Sequence["Fact"], n: int) -> Sequence[Sequence[str]]:  # noqa: UP037
        """For each goal: the names of up to `n` of the facts learned, best first."""


# Whatever can stand for a selector.
type Chosen = str | Selector | Mapping[str, Sequence[str]] | Ranker | Callable[[], Ranker] | None


def _split(features: Families | None) -> list[str] | None:
    if isinstance(features, str):
        return [name for name in features.split(",") if name.strip()]
    return None if features is None else list(features)


def _split_options(text: str) -> list[str]:
    """A path may hold a comma, so one ends it only before another option."""
    settings: list[str] = []
    for part in text.split(","):
        if settings and settings[-1].lstrip().startswith(("weights", "file")) and part and "=" not in part:
            settings[-1] += f",{part}"
        else:
            settings.append(part)
    return settings


def _split_fusion(text: str) -> list[str]:
    """Within options, as in `weights=c++/w` or `1e+3`, a `+` starts a selector only if one follows."""
    members: list[str] = []
    for part in text.split("+"):
        if members and ":" in members[-1] and part.partition(":")[0].strip() not in (*NAMES, "fusion"):
            members[-1] += f"+{part}"
        else:
            members.append(part)
    return members


def _parse_one(text: str) -> Selector:
    name, _, rest = text.strip().partition(":")
    options: dict[str, Any] = {}
    for setting in filter(None, _split_options(rest)):
        key, equals, value = (part.strip() for part in setting.partition("="))
        if not equals:
            raise InputError(f"in the selector `{text}`: expected option=value, found `{setting}`")
        group, _, key = key.rpartition(".")
        target = options.setdefault(group, {}) if group else options
        try:
            target[key] = value if key in ("weights", "file", "name") else json.loads(value)
        except ValueError:
            target[key] = value
    return Selector(name, options)


def own(source: object) -> Selector:
    """Your rankings, as names by theorem; or your `Ranker`, its class, or a function that makes one."""
    if isinstance(source, Mapping):
        if not source:
            raise InputError("the selector is an empty mapping; it needs a ranking for each theorem")
        return Selector("rankings", {"source": source})
    if callable(source) or isinstance(source, Ranker):
        return Selector("python", {"source": source})
    raise InputError(f"a selector is text, a Selector, rankings by theorem or a Ranker; not {source!r:.60}")


def parse(selector: Chosen) -> Selector:
    """A selector from its text, or from what `own` takes. `None` is the default, `boost`."""
    if isinstance(selector, Selector):
        return selector
    if not isinstance(selector, str | None):
        return own(selector)
    parts = [_parse_one(part) for part in _split_fusion("boost" if selector is None else selector)]
    options = parts.pop().options if len(parts) > 1 and parts[-1].name == "fusion" else {}
    return Selector("fusion", options, parts) if len(parts) > 1 else parts[0]


def parse_given(selector: Chosen) -> Selector | None:
    """As `parse`, but `None` stays."""
    return None if selector is None else parse(selector)


def boost(**options: Any) -> Selector:
    """Boosted trees over signals that name no symbol. It needs neither training nor proofs."""
    return Selector("boost", options)


def knn(**options: Any) -> Selector:
    """Distance-weighted nearest neighbours with IDF."""
    return Selector("knn", options)


def bayes(**options: Any) -> Selector:
    """Sparse naive Bayes."""
    return Selector("bayes", options)


def forest(**options: Any) -> Selector:
    """The incremental random forest of Färber and Kaliszyk."""
    return Selector("forest", options)


def sine(**options: Any) -> Selector:
    """Hoder and Voronkov's SInE, as a ranking."""
    return Selector("sine", options)


def mepo(**options: Any) -> Selector:
    """Meng and Paulson's relevance filter, as a ranking."""
    return Selector("mepo", options)


def fusion(*members: Chosen, mean: Mean = "harmonic") -> Selector:
    """Orders premises by their mean rank under several selectors."""
    return Selector("fusion", {"mean": mean}, [parse(member) for member in members])
