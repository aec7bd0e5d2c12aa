"""Optional dependencies."""

import importlib
from typing import Any

from premsel._core import InputError


def require(module: str, extra: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise InputError(
            f"this needs the `{extra}` extra ({error}); install premsel with it: pip install '.[{extra}]'"
        ) from None
