"""No module of the package or of a crate depends on one that depends on it."""

import ast
import graphlib
import re

from conftest import ROOT


def test_python_modules_import_in_one_direction():
    package = ROOT / "python"
    names = {
        path: ".".join(path.relative_to(package).with_suffix("").parts) for path in package.rglob("*.py")
    }
    graph = {}
    for path, name in names.items():
        imports = [node for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.ImportFrom)]
        graph[name] = {
            it
            for node in imports
            for alias in node.names
            for it in (node.module, f"{node.module}.{alias.name}")
        }
    assert "premsel.runs.search" in graph["premsel.search.session"]
    graphlib.TopologicalSorter(graph).prepare()


def rust_dependencies(source):
    """By file: the files whose items it imports, directly or through a re-export."""
    files = {
        path.relative_to(source).with_suffix("").parts: path.read_text() for path in source.rglob("*.rs")
    }
    files = {name[:-1] if name[-1] in ("mod", "lib") else name: text for name, text in files.items()}

    def imports(name):
        for start, rest in re.findall(r"^(?:pub\S* )?use (\w+)::([^;]*);", files[name], re.MULTILINE):
            base = {"crate": (), "super": name[:-1]}.get(start, (*name, start))
            stem, _, group = rest.partition("{")
            for item in re.findall(r"[\w:]+", group) or [""]:
                yield base + tuple((stem + item).split("::"))

    def home(path):
        module = max((path[:length] for length in range(len(path) + 1) if path[:length] in files), key=len)
        item = path[len(module) : len(module) + 1]
        inner = [it for it in imports(module) if it[-1:] == item and it[: len(module) + 1] in files]
        return home(inner[0]) if inner and inner[0] != path else module

    graph = {name: {home(path) for path in imports(name)} - {name} for name in files}
    # A module and its own submodules are one unit.
    return {
        name: {it for it in used if name[: len(it)] != it and it[: len(name)] != name}
        for name, used in graph.items()
    }


def test_rust_files_import_in_one_direction():
    graphs = {source.parent.name: rust_dependencies(source) for source in ROOT.glob("rust/*/src")}
    assert ("theory",) in graphs["encode"]["pipeline",]
    for graph in graphs.values():
        graphlib.TopologicalSorter(graph).prepare()
