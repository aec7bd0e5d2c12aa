"""Reads the TOML files that users write, and checks their keys and types."""

import difflib
import functools
import tomllib
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from premsel import _core
from premsel.arguments import PathLike

if TYPE_CHECKING:
    from pydantic import BaseModel

# By key: the type of its value.
Shape = Mapping[str, Any]


def load(path: PathLike) -> dict[str, Any]:
    try:
        return tomllib.loads(_core.read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise _core.InputError(f"{path}: {error}") from None


def suggestion(unknown: str, known: Iterable[str]) -> str:
    known = list(known)
    close = difflib.get_close_matches(unknown, known, 1)
    return f"did you mean `{close[0]}`?" if close else f"choose from {', '.join(known)}"


@functools.cache
def _model(shape: tuple[tuple[str, Any], ...], required: tuple[str, ...]) -> type[BaseModel]:
    import pydantic

    fields: dict[str, Any] = {key: (kind, ... if key in required else None) for key, kind in shape}
    return pydantic.create_model("table", __config__={"extra": "forbid", "strict": True}, **fields)


def check(table: object, shape: Shape, place: str, required: Iterable[str] = ()) -> None:
    # Importing it takes longer than most commands, and only some read a table.
    import pydantic

    if not isinstance(table, dict):
        raise _core.InputError(f"{place}: expected a table")
    try:
        _model(tuple(shape.items()), tuple(required)).model_validate(table)
    except pydantic.ValidationError as failure:
        # A misspelt key is the cause of the missing one.
        error = min(failure.errors(), key=lambda it: it["type"] != "extra_forbidden")
        key = str(error["loc"][0]) if error["loc"] else ""
        causes = {
            "extra_forbidden": f"unknown key `{key}`; {suggestion(key, shape)}",
            "missing": f"the key `{key}` is missing",
        }
        wrong = f"`{key}` cannot be {table.get(key)!r:.200}: {error['msg'][:1].lower()}{error['msg'][1:]}"
        raise _core.InputError(f"{place}: {causes.get(error['type'], wrong)}") from None
