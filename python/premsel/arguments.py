"""The kinds of argument that several functions share."""

import os
from collections.abc import Callable, Iterable, Mapping

from premsel._core import InputError

PathLike = str | os.PathLike[str]
# Features as text, perhaps each with a weight.
GivenFeatures = Iterable[str] | Mapping[str, float]
# Called with the work done so far, and the work in all.
Progress = Callable[[int, int], None]


def names(items: Iterable[str]) -> list[str]:
    """A lone string would silently become a list of its letters."""
    if isinstance(items, str):
        raise InputError(f"expected a list of names, not the single string {items!r}")
    return list(items)


def to_list[Item](items: Item | Iterable[Item] | None) -> list[Item]:
    """None, one or several `items`, as a list."""
    if isinstance(items, Iterable) and not isinstance(items, str):
        return list(items)
    return [] if items is None else [items]


def weighted(features: GivenFeatures | None) -> list[tuple[str, float]]:
    if isinstance(features, Mapping):
        return list(features.items())
    return [] if features is None else [(feature, 1.0) for feature in names(features)]


def count(n: int) -> int:
    if n < 0:
        raise InputError(f"the number of premises cannot be {n}")
    return min(n, 2**32)
