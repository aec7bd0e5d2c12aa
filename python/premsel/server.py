"""Answers requests about a live library, as JSON lines. `docs/embedding.md` has the protocol."""

import json
import math
from collections.abc import Callable, Iterable
from dataclasses import asdict
from typing import Any, BinaryIO

from premsel import _core, arguments, tables
from premsel._core import InputError
from premsel.library import Goal, Library

PROTOCOL = 1
# An `id` is written back, and the JSON encoder recurses on its depth.
_MAX_ID_DEPTH = 100

Request = dict[str, Any]

_FEATURES = list[str] | dict[str, float]
_GOAL = {"goal": str, "features": _FEATURES}


def _goal(request: Request) -> Goal:
    if "goal" not in request and "features" not in request:
        raise InputError("give `goal`, `features` or both")
    return Goal(request.get("goal"), request.get("features"))


def _rank(library: Library, request: Request) -> Request:
    goal, limits = _goal(request), (request.get("visible"), request.get("force", []), request.get("ban", []))
    goals = [(goal.statement, arguments.weighted(goal.features))]
    [(names, scores)] = library._core.rank(goals, arguments.count(request.get("n", 64)), *limits)
    statements = {"statements": list(map(library.statement, names))} if request.get("statements") else {}
    return {"premises": names, "scores": scores, **statements}


def _prove(library: Library, request: Request) -> Request:
    return asdict(library.prove(request.pop("goal"), **request))


def _add(library: Library, it: Request) -> None:
    library.add(it["name"], it.get("statement"), features=it.get("features"), premises=it.get("premises", ()))


# By operation: its keys, those that are required, and what it does.
_OPERATIONS: dict[str, tuple[tables.Shape, list[str], Callable[[Library, Request], Request | None]]] = {
    "rank": (
        {**_GOAL, "n": int, "visible": list[str], "force": list[str], "ban": list[str], "statements": bool},
        [],
        _rank,
    ),
    "prove": (
        {"goal": str, "time_limit": float, "minimize": bool, "proof": bool, "check": bool},
        ["goal"],
        _prove,
    ),
    "statement": ({"name": str}, ["name"], lambda library, it: {"statement": library.statement(it["name"])}),
    "explain": (
        {**_GOAL, "premise": str},
        ["premise"],
        lambda library, it: asdict(library.explain(_goal(it), it["premise"])),
    ),
    "add": ({"name": str, "statement": str, "features": _FEATURES, "premises": list[str]}, ["name"], _add),
    "extend": ({"tptp": str}, ["tptp"], lambda library, it: library.extend(it["tptp"])),
    "add_proof": (
        {"name": str, "premises": list[str]},
        ["name", "premises"],
        lambda library, it: library.add_proof(it["name"], it["premises"]),
    ),
    "checkpoint": ({}, [], lambda library, _: {"checkpoint": library.checkpoint()}),
    "rollback": ({"checkpoint": int}, ["checkpoint"], lambda library, it: library.rollback(it["checkpoint"])),
    "save": ({"path": str}, ["path"], lambda library, it: library.save(it["path"])),
    "info": (
        {},
        [],
        lambda library, _: {
            "protocol": PROTOCOL,
            "version": _core.VERSION,
            "facts": len(library),
            **library.settings(),
        },
    ),
}


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not JSON")


def _parse_float(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise InputError(f"the number {text:.40} is out of the range of a 64-bit float")
    return number


def _check_id_depth(request_id: object) -> None:
    level = [request_id]
    for _ in range(_MAX_ID_DEPTH + 1):
        containers = (
            value.values() if isinstance(value, dict) else value
            for value in level
            if isinstance(value, dict | list)
        )
        if not (level := [item for container in containers for item in container]):
            return
    raise InputError(f"`id` is nested too deeply: the limit is {_MAX_ID_DEPTH} levels")


def answer(library: Library, line: bytes) -> Request:
    reply: Request = {}
    try:
        request = json.loads(line, parse_float=_parse_float, parse_constant=_refuse_constant)
        if not isinstance(request, dict):
            raise InputError("a request is a JSON object")
        if "id" in request:
            _check_id_depth(request["id"])
            reply["id"] = request.pop("id")
        name = request.pop("op", "")
        if not isinstance(name, str) or name not in _OPERATIONS:
            raise InputError(f"`op` is missing or unknown; {tables.suggestion(str(name), _OPERATIONS)}")
        shape, required, operation = _OPERATIONS[name]
        request = {key: value for key, value in request.items() if value is not None}
        tables.check(request, shape, f"in `{name}`", required)
        return reply | {"ok": True} | (operation(library, request) or {})
    except json.JSONDecodeError as error:
        return {"ok": False, "error": f"the line is not JSON: {error}"}
    except RecursionError:
        return reply | {"ok": False, "error": "the request's JSON is nested too deeply"}
    except (ValueError, TypeError, OverflowError) as error:
        return reply | {"ok": False, "error": str(error)}


def serve(library: Library, requests: Iterable[bytes], replies: BinaryIO) -> None:
    """Writes one reply for each line that is not blank, until the requests end."""
    for line in requests:
        if line.strip():
            replies.write(json.dumps(answer(library, line)).encode() + b"\n")
            replies.flush()
