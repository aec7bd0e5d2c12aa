"""What the `premsel lean` commands do in a Lake project."""

import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from premsel import _core
from premsel._core import InputError
from premsel.arguments import PathLike
from premsel.corpus import Corpus, write_corpus
from premsel.lean.exporter import Exporter, Toolchain
from premsel.lean.modules import Modules, Report

_PACKAGE = Path(__file__).parent / "package"
# Lake's own folder, which version control ignores.
_COPY = ".lake/premsel"
_REQUIREMENTS = {
    "lakefile.lean": f'require premsel from "{_COPY}"\n',
    "lakefile.toml": f'[[require]]\nname = "premsel"\npath = "{_COPY}"\n',
}
_MANIFEST_ENTRY = {
    "type": "path",
    "scope": "",
    "name": "premsel",
    "manifestFile": "lake-manifest.json",
    "inherited": False,
    "dir": _COPY,
    "configFile": "lakefile.toml",
}


def _lakefile(project: Path) -> Path:
    """Where there are both, Lake reads `lakefile.lean`."""
    for name in _REQUIREMENTS:
        if (project / name).is_file():
            return project / name
    raise InputError(
        f"{project.absolute()}: this is not a Lake project; it has no lakefile.lean or lakefile.toml"
    )


def _with_requirement(lakefile: Path) -> bytes:
    content, text = lakefile.read_bytes(), _core.read_text(lakefile)
    if lakefile.suffix == ".lean":
        is_there = bool(re.search(r'^\s*require\s+(?:"[^"]*"\s*/\s*)?["«]?premsel\b', text, re.MULTILINE))
    else:
        from premsel import tables

        is_there = any(entry.get("name") == "premsel" for entry in tables.load(lakefile).get("require", []))
        if not is_there and re.search(r"^\s*require\s*=", text, re.MULTILINE):
            entry = f'{{name = "premsel", path = "{_COPY}"}}'
            raise InputError(
                f"{lakefile}: its `require` is an inline list; add {entry} to it, and run this again"
            )
    addition = ("\n" if content.endswith(b"\n") else "\n\n") + _REQUIREMENTS[lakefile.name]
    return (
        content
        if is_there
        else content + addition.replace("\n", "\r\n" if b"\r\n" in content else "\n").encode()
    )


def _with_entry(manifest: Path) -> bytes:
    """Lake refuses a requirement that the manifest lacks, and `lake update` would use the network."""
    try:
        content = json.loads(_core.read_text(manifest))
        if any(entry["name"] == "premsel" for entry in content["packages"]):
            return manifest.read_bytes()
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{manifest}: this is not a manifest that Lake wrote: {error}") from None
    content["packages"].append(_MANIFEST_ENTRY)
    return (json.dumps(content, indent=1, ensure_ascii=False) + "\n").encode()


def _package_files() -> dict[Path, bytes]:
    """The copy also learns where this premsel is, since an editor's PATH often lacks it."""
    sources = [*_PACKAGE.glob("lake*"), _PACKAGE / "Premsel.lean", *_PACKAGE.glob("Premsel/*.lean")]
    files = {path.relative_to(_PACKAGE): path.read_bytes() for path in sources}
    location, python = Path("Premsel/Location.lean"), json.dumps(sys.executable, ensure_ascii=False)
    return files | {location: files[location].replace(b":= none", f":= some {python}".encode())}


def lean_init(project: PathLike = ".") -> list[Path]:
    """Adds premsel's Lean package to a Lake project, without the network. Returns the files that changed."""
    project = Path(project)
    lakefile, manifest = _lakefile(project), project / "lake-manifest.json"
    files = {project / _COPY / path: content for path, content in _package_files().items()}
    if manifest.is_file():
        files[manifest] = _with_entry(manifest)
    files[lakefile] = _with_requirement(lakefile)
    changed = [path for path, content in files.items() if not path.is_file() or path.read_bytes() != content]
    for path in changed:
        path.parent.mkdir(parents=True, exist_ok=True)
        _core.write_atomically(path, files[path])
    return changed


def run_lake(project: Path, *arguments: str) -> str:
    if not (lake := shutil.which("lake")):
        raise InputError("Lean is not installed: there is no `lake` on the PATH")
    done = subprocess.run(
        [lake, *arguments], cwd=project, capture_output=True, encoding="utf-8", errors="replace"
    )
    if done.returncode:
        raise InputError(f"`lake {' '.join(arguments)}` failed:\n{(done.stdout + done.stderr).strip()}")
    return done.stdout


def toolchain_of(project: Path) -> Toolchain:
    if _with_requirement(_lakefile(project)) != _lakefile(project).read_bytes():
        raise InputError(
            f"{project.absolute()}: this project lacks premsel's package; run `premsel lean init`"
        )
    run_lake(project, "build", "Premsel.Export")
    settings = dict(line.partition("=")[::2] for line in run_lake(project, "env").splitlines())
    root = Path(settings["LEAN_SYSROOT"])
    folders = [project.absolute() / folder for folder in settings["LEAN_PATH"].split(os.pathsep) if folder]
    return Toolchain(
        str(root / "bin" / "lean"), tuple(map(os.path.normpath, [*folders, root / "lib" / "lean"]))
    )


def lean_export(
    modules: Sequence[str], output: PathLike, project: PathLike = ".", report: Report = lambda message: None
) -> Corpus:
    """Writes built modules and their imports as a corpus folder, for `evaluate` and `train`.

    Beside `statements.p`, `seq` and `deps`, its `modules.tsv` has each fact's module.
    """
    toolchain = toolchain_of(Path(project))
    cache = Modules(toolchain)
    cache.versions(modules)
    with Exporter(toolchain, modules) as exporter:
        offered = exporter.modules()
    facts = cache.facts(cache.versions(offered), report)
    corpus = Corpus(_core.Corpus.from_lean(list(facts.items())))
    owners = (module for module, lines in facts.items() for _ in range(lines.count("\n")))
    module_table = "".join(f"{name}\t{module}\n" for name, module in zip(corpus.names, owners, strict=True))
    write_corpus(corpus, Path(output), {"modules.tsv": module_table.encode()})
    return corpus
