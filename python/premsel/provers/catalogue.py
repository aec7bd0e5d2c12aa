"""Finds the built-in provers, and reads descriptions of others."""

import functools
import hashlib
import importlib.util
import itertools
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from premsel import tables
from premsel._core import InputError
from premsel.arguments import PathLike
from premsel.provers.prover import Files, Prover

Provers = PathLike | Prover | Iterable[PathLike | Prover] | None


_KEYS: tables.Shape = {
    "command": list[str],
    "version_arguments": list[str],
    "input": Literal["tptp", "smtlib-z3", "smtlib-z3-clauses", "smtlib-cvc5"],
    "output": Literal["szs", "spass", "smtlib"],
    "reads": list[Literal["types", "polymorphism", "higher_order", "arithmetic"]],
    "strategies": dict[str, list[str]],
    "formula_strategies": list[str],
}


def _wheel_folders() -> list[str]:
    """The `z3-solver` wheel puts its program among the scripts, or on Windows in `bin` of the data folder.

    Neither need be on the PATH.
    """
    schemes = sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user")
    scripts = [sysconfig.get_path("scripts", scheme) for scheme in schemes]
    return scripts + [str(Path(sysconfig.get_path("data", scheme), "bin")) for scheme in schemes]


# On import, since two threads that are the first to use `sysconfig` can break it.
_WHEEL_FOLDERS = _wheel_folders()


@functools.cache
def built_in() -> dict[str, Any]:
    """The descriptions, most preferred first."""
    return tables.load(Path(__file__).parent.parent / "data" / "provers.toml")


def _locate(program: str) -> str | None:
    search = [os.environ.get("PATH", os.defpath)]
    folders = _WHEEL_FOLDERS + search if program == "z3" else search + _WHEEL_FOLDERS
    return shutil.which(program, path=os.pathsep.join(folders))


def _digest(path: PathLike) -> str:
    with Path(path).open("rb") as file:
        return "sha256:" + hashlib.file_digest(file, "sha256").hexdigest()[:12]


def _files(program: str, arguments: Iterable[str]) -> Files:
    """Stored attempts must not outlive a change of these. A program proper is known by its version."""
    with Path(program).open("rb") as file:
        scripts = [program] if file.read(2) == b"#!" else []
    named = (path for argument in arguments for path in (argument, argument.partition("=")[2]))
    return tuple((path, _digest(path)) for path in dict.fromkeys([*scripts, *filter(os.path.isfile, named)]))


@functools.cache
def _version(program: str, modified: int, arguments: tuple[str, ...] | None) -> str:
    if arguments is not None:
        try:
            ran = subprocess.run(
                [program, *arguments], stdin=subprocess.DEVNULL, capture_output=True, timeout=10
            )
            if version := re.search(rb"\d+(\.\d+)+(-ho\b)?", ran.stdout + ran.stderr):
                return version[0].decode()
        except OSError, subprocess.TimeoutExpired:
            pass
    # Stored attempts must not outlive a change of the program.
    return _digest(program)


def _describe(name: str, table: dict[str, Any], program: str, version: str | None = None) -> Prover:
    asks = table.get("version_arguments")
    version = version or _version(
        program, Path(program).stat().st_mtime_ns, None if asks is None else tuple(asks)
    )
    strategies = dict(table.get("strategies", {}))
    if table is built_in()["e"] and not version.startswith(("1.", "2.")):
        # E 3 has no --satauto.
        strategies["default"] = ["--auto"]
    reads = set(table.get("reads", ()))
    if table is built_in()["vampire"] and version.startswith(("1.", "2.", "3.", "4.", "5.0")):
        reads.discard("higher_order")
    if table is built_in()["e"] and version.endswith("-ho"):
        reads.add("higher_order")
    is_built_in = any(table is it for it in built_in().values())
    own_arguments = [] if is_built_in else itertools.chain(table["command"][1:], *strategies.values())
    kind = table.get("input", "tptp")
    return Prover(
        name,
        (program, *table["command"][1:]),
        version,
        kind,
        table.get("output", "szs" if kind == "tptp" else "smtlib"),
        frozenset(reads),
        strategies,
        frozenset(table.get("formula_strategies", ())),
        files=_files(program, own_arguments),
    )


def _cvc5_from_wheel() -> Prover | None:
    package = importlib.util.find_spec("cvc5")
    if not (package and package.origin):
        return None
    # `importlib.metadata` would take longer to import than the first attempt to run.
    records = Path(package.origin).parent.parent.glob("cvc5-*.dist-info")
    version = next((record.stem.removeprefix("cvc5-") for record in records), None)
    script = str(Path(__file__).with_name("cvc5_program.py"))
    prover = _describe("cvc5", built_in()["cvc5"], sys.executable, version or _digest(package.origin))
    return replace(prover, script=("-P", script), files=((script, _digest(script)),))


def _find_built_in(name: str) -> Prover | None:
    if name == "cvc5" and (bundled := _cvc5_from_wheel()):
        return bundled
    program = _locate(built_in()[name]["command"][0])
    if name == "e":
        # E's higher-order build installs under this name, and reads all that the other does.
        program = _locate("eprover-ho") or program
    return _describe(name, built_in()[name], program) if program else None


def installed_provers() -> list[Prover]:
    """The built-in provers that this machine has, most preferred first."""
    return [prover for prover in map(_find_built_in, built_in()) if prover]


def _beside(description: PathLike, argument: str) -> str:
    """An argument that names a file beside the TOML file means that one, wherever premsel runs."""
    path = Path(description).absolute().parent / argument
    return str(path) if os.path.isfile(path) else argument  # noqa: PTH113 (it allows a name of any length)


def _from_file(path: PathLike) -> list[Prover]:
    provers = []
    for name, table in tables.load(path).items():
        tables.check(table, _KEYS, f"{path}: in [{name}]", required=["command"])
        if not table["command"]:
            raise InputError(f"{path}: in [{name}]: `command` needs a program")
        wanted = table["command"][0]
        program = _locate(
            str(Path(path).absolute().parent / wanted) if Path(wanted).name != wanted else wanted
        )
        if not program:
            raise InputError(f"{path}: in [{name}]: cannot find a program `{wanted}` that can be run")
        table["command"][1:] = [_beside(path, argument) for argument in table["command"][1:]]
        prover = _describe(name, table, program)
        provers.append(replace(prover, files=(*prover.files, (str(Path(path).absolute()), _digest(path)))))
    if not provers:
        raise InputError(f"{path}: the file describes no prover")
    return provers


def _named(text: str) -> list[Prover]:
    if text.lower().endswith(".toml"):
        return _from_file(text)
    name, _, strategy = text.strip().partition(":")
    if name not in built_in():
        raise InputError(
            f"there is no prover `{name}`; choose from {', '.join(built_in())}, or give a .toml file"
        )
    if prover := _find_built_in(name):
        return [prover.using(strategy or "default")]
    raise InputError(
        f"the prover `{name}` is not installed: there is no `{built_in()[name]['command'][0]}` on the PATH"
    )


def resolve(provers: Provers) -> list[Prover]:
    """Provers from names (`e`, `e:STRATEGY`, `e,z3`) and TOML files. By default, all that are installed."""
    found: list[Prover] = []
    for item in [provers] if isinstance(provers, str | os.PathLike | Prover) else provers or ():
        if isinstance(item, Prover):
            found.append(item)
        else:
            parts = [os.fspath(item)] if Path(item).is_file() else os.fspath(item).split(",")
            found += (prover for part in parts for prover in _named(part))
    if found := found or installed_provers():
        return found
    raise InputError("no prover is installed; `pip install z3-solver` brings one")
