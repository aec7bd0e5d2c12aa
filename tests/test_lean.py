"""The Lean package, in real Lake projects."""

import json
import os
import re
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import premsel
import psutil
import pytest
from conftest import needs, refusal, run
from test_processes import wait_until

LAKEFILES = {
    "lakefile.toml": 'name = "demo"\n\n[[lean_lib]]\nname = "Demo"',
    "lakefile.lean": "import Lake\nopen Lake DSL\npackage demo\nlean_lib Demo -- no line feed",
}
COLOURS = """module
public section
inductive Colour | red | green
@[expose] def Colour.flip : Colour → Colour | .red => .green | .green => .red
theorem Colour.flip_flip (c : Colour) : c.flip.flip = c := by cases c <;> rfl
theorem Colour.flip_inj {a b : Colour} (h : a.flip = b.flip) : a = b := by
  have := congrArg Colour.flip h
  simp only [Colour.flip_flip] at this
  exact this
private theorem Colour.secret (c : Colour) : c.flip.flip.flip = c.flip := by simp [Colour.flip_flip]
"""
OTHER = """module
public import Demo.Colours
public theorem Colour.flip_ne (c : Colour) : c.flip ≠ c := by cases c <;> simp [Colour.flip]
"""
FLIPS = "example (c : Colour) : c.flip.flip.flip ≠ c := by suggestions; sorry\n"


class Project:
    def __init__(self, folder, cache):
        self.folder, self.cache = folder, cache
        # A socket's path must be short.
        self.environment = {"XDG_CACHE_HOME": str(cache), "XDG_RUNTIME_DIR": str(cache)}

    def write(self, name, text):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(text)

    def start(self, *arguments, **environment):
        return subprocess.Popen(
            ["lake", *arguments],
            cwd=self.folder,
            env=os.environ | self.environment | environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )

    def lake(self, *arguments, status=0, **environment):
        process = self.start(*arguments, **environment)
        output = process.communicate(timeout=300)[0].decode()
        assert process.returncode == status, output
        return output

    def check(self, text, **settings):
        self.write("Check.lean", text)
        return self.lake("env", "lean", "Check.lean", **settings)

    def premsel(self, *arguments):
        command = [sys.executable, "-m", "premsel", *map(str, arguments)]
        subprocess.run(command, cwd=self.folder, env=os.environ | self.environment, check=True)

    def entries(self):
        return {path: path.stat().st_mtime_ns for path in self.cache.glob("premsel/lean-1/modules/*")}

    def servers(self):
        found = psutil.process_iter(["cmdline", "cwd", "status"])
        found = [it for it in found if it.info["cwd"] == str(self.folder) and it.info["status"] != "zombie"]
        return [it for it in found if it.info["cmdline"][-2:] == ["lean", "serve"]]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    if not shutil.which("lake"):
        pytest.skip("lake is not installed")
    project = Project(tmp_path_factory.mktemp("p"), tmp_path_factory.mktemp("c"))
    project.write("lakefile.toml", LAKEFILES["lakefile.toml"])
    project.write("Demo/Colours.lean", COLOURS)
    project.write("Demo/Other.lean", OTHER)
    project.lake("build", "Demo.Other")
    project.premsel("lean", "init")
    project.lake("build", "Premsel")
    project.first_use = project.check("import Demo.Other\nimport Premsel\n" + FLIPS)
    return project


def suggested(output):
    return [
        re.findall(r"^  (\S+) \(score", it, re.MULTILINE) for it in output.split("Library suggestions:")[1:]
    ]


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("name", LAKEFILES)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_init_only_adds_and_can_be_run_twice(write, tmp_path, monkeypatch, name, ending):
    old = LAKEFILES[name].replace("\n", ending)
    lakefile, _ = write(name, old), monkeypatch.chdir(tmp_path)
    run("lean", "init")
    first, added = snapshot(tmp_path), lakefile.read_bytes().decode().removeprefix(old)
    assert "up to date" in run("lean", "init").stderr and snapshot(tmp_path) == first
    assert added.startswith(ending) and added.count("\n") == added.count(ending) and "require" in added
    assert {path.relative_to(tmp_path).parts[0] for path in first} == {name, ".lake"}


def test_init_outside_a_project_says_so(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "not a Lake project" in refusal("lean", "init") and not snapshot(tmp_path)


@needs("lake")
def test_lake_builds_the_package_from_a_lakefile_in_lean(tmp_path):
    project = Project(tmp_path, tmp_path)
    project.write("lakefile.lean", LAKEFILES["lakefile.lean"])
    project.premsel("lean", "init")
    assert "warning" not in project.lake("build", "Premsel.Location")


def test_the_first_use_shows_its_progress(project):
    assert re.search(r"premsel: exporting module \d+ of \d+", project.first_use)
    assert {"Colour.flip_flip", "Colour.flip_ne"} <= set(suggested(project.first_use)[0][:4])


PROOFS = """
example (l m : List Nat) (h : l.Perm m) : l.sum + m.length = m.sum + l.length := by premsel
def double : Nat → Nat | 0 => 0 | n + 1 => double n + 2
theorem double_eq : ∀ n : Nat, double n = 2 * n := by premsel
private theorem double_even (n : Nat) : double n % 2 = 0 := by premsel
namespace Colour
example (a b : Colour) (flip_flip : Nat) : a.flip = b ↔ a = b.flip := by premsel
example (f : Colour → Nat) : (fun c : Colour => f c.flip.flip) = f := by premsel
"""


@pytest.mark.parametrize("header", ["", "module\n"], ids=["plain", "module"])
def test_the_tactic_closes_goals_with_scripts_that_need_no_premsel(project, header):
    header += "import Demo.Colours\n"
    output = project.check(f"{header}import Premsel\nset_option premsel.timeout 60000\n{PROOFS}")
    scripts = re.findall(r"Try this:\s+\[apply\] (.*)", output)
    assert len(scripts) == 5 and max(script.count(",") for script in scripts) <= 3, output
    replaced = re.sub("premsel", lambda _: scripts.pop(0), PROOFS)
    assert "error" not in project.check(header + replaced, PREMSEL="false")


def test_theorems_that_wait_for_earlier_ones_do_not_hold_them_up(project):
    theorems = [f"theorem t{n} (n : Nat) : times{n} n = {n} * n := by premsel\n" for n in range(2, 8)]
    definitions = [f"def times{n} : Nat → Nat | 0 => 0 | n + 1 => times{n} n + {n}\n" for n in range(2, 8)]
    project.write("Many.lean", "".join(["import Premsel\n", *definitions, *theorems]))
    assert project.lake("env", "lean", "--threads=2", "Many.lean").count("Try this") == len(theorems)


def test_a_failure_lists_lemmas_and_keeps_to_the_time_limit(project):
    goal = "example (l : List Nat) (a b : Nat) : (l.reverse ++ l).sum * a ^ b = 7 * b := by premsel"
    output = project.check(f"import Premsel\nset_option premsel.timeout 300\n{goal}", status=1)
    assert "premsel found no proof" in output and "List.sum_append" in output


def test_leans_own_tactics_ask_premsel(project):
    goal = "example (a b : Colour) (h : a.flip = b.flip) : a.flip.flip = b :="
    tactics = ["grind +suggestions", "simp_all? +suggestions", "try?"]
    text = "".join(f"{goal} by {tactic}\n" for tactic in tactics)
    assert "Colour.flip" in project.check(f"import Demo.Colours\nimport Premsel\n{text}")


SELECTION = """
open Lean Elab Tactic in
elab "select" : tactic => do
  let filter (name : Name) : MetaM Bool := pure (name.getRoot == `Int)
  for config in [{ maxSuggestions := 3 }, { filter, maxSuggestions := 40 }, { caller := "grind" }] do
    let found ← LibrarySuggestions.select (← getMainGoal) config
    IO.println (toJson (found.map (toString ·.name))).compress
example (c : Colour) (h : c.flip.flip = .red) : False := by select; sorry
"""


def test_it_reads_hypotheses_and_honours_the_count_the_filter_and_the_caller(project):
    output = project.check(f"import Demo.Colours\nimport Premsel\n{SELECTION}")
    few, filtered, for_grind = (json.loads(line) for line in output.splitlines() if line.startswith("["))
    assert len(few) == 3 and "Colour.flip_flip" in few
    assert len(filtered) == 40 and all(name.startswith("Int.") for name in filtered)
    assert 8 <= len(for_grind) <= 32


def test_it_offers_just_what_the_file_can_see(project):
    own = "theorem Colour.earlier (c : Colour) : c.flip.flip.flip = c.flip := by simp [Colour.flip_flip]\n"
    asking = FLIPS.replace("example", "theorem itself")
    [names] = suggested(
        project.check(f"import Demo.Colours\nimport Premsel\n{own}{asking}{own.replace('earlier', 'later')}")
    )
    assert "Colour.earlier" in names[:4] and len(names) == 100
    assert not [name for name in names if re.search("flip_ne|secret|later|itself|Premsel|_proof", name)]


def test_a_change_exports_only_that_module_and_a_damaged_cache_is_rebuilt(project):
    before = project.entries()
    project.write("Demo/Other.lean", OTHER.replace("flip_ne", "flip_differs"))
    project.lake("build", "Demo.Other")
    text = "import Demo.Other\nimport Premsel\n" + FLIPS
    [names] = suggested(project.check(text))
    changed = [path for path, time in project.entries().items() if time != before[path]]
    assert "Colour.flip_differs" in names and "Colour.flip_ne" not in names and len(changed) == 1
    # The changed module was learned last. A library that is learned afresh has it in its place.
    for path in project.cache.rglob("*.premsel"):
        path.unlink()
    [fresh] = suggested(project.check(text))
    [library] = project.cache.rglob("*.premsel")
    for path in [*changed, library]:
        os.truncate(path, path.stat().st_size - 9)
    assert suggested(project.check(text)) == [fresh] and "Colour.flip_differs" in fresh[:3]


def test_export_writes_a_corpus_with_proofs_and_without_plumbing(project, tmp_path):
    project.premsel("lean", "export", "Demo.Colours", "-o", tmp_path / "corpus")
    corpus = premsel.Corpus.load(tmp_path / "corpus")
    proofs = dict(corpus.proofs())
    assert corpus.names[-3:] == ("Colour.flip", "Colour.flip_flip", "Colour.flip_inj")
    assert proofs["Colour.flip_inj"] == ["Colour.flip_flip"] and "congrArg" not in corpus.names
    statements = (tmp_path / "corpus" / "statements.p").read_text()
    assert "'Colour.flip'(X0) = 'Colour.flip'(X1) => X0 = X1" in statements
    assert premsel.evaluate(corpus, only=list(proofs)[::40]).cover(32) > 0.7


class Editor:
    """A client of Lean's language server."""

    def __init__(self, project):
        self.folder, self.server, self.versions = project.folder, project.start("serve"), {}
        self.send("initialize", {"processId": None, "rootUri": None, "capabilities": {}}, id=0)
        self.send("initialized", {})

    def send(self, method, parameters, **more):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": parameters, **more}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def receive(self):
        header = next(it for line in self.server.stdout if (it := re.search(rb"Content-Length: (\d+)", line)))
        self.server.stdout.readline()
        return json.loads(self.server.stdout.read(int(header[1])))

    def show(self, name, text):
        """Opens or edits a file, and returns its messages."""
        version = self.versions[name] = self.versions.get(name, 0) + 1
        document = {"uri": (self.folder / name).as_uri(), "version": version}
        if version == 1:
            self.send(
                "textDocument/didOpen", {"textDocument": document | {"languageId": "lean4", "text": text}}
            )
        else:
            self.send(
                "textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": text}]}
            )
        self.send("textDocument/waitForDiagnostics", document, id=f"{name}{version}")
        diagnostics = []
        while (message := self.receive()).get("id") != f"{name}{version}":
            if (
                message.get("method") == "textDocument/publishDiagnostics"
                and message["params"]["uri"] == document["uri"]
            ):
                diagnostics = message["params"]["diagnostics"]
        return "\n".join(it["message"] for it in diagnostics)


def test_open_files_share_one_private_process_that_follows_edits_and_ends_with_them(project):
    editor, header = Editor(project), "import Demo.Colours\nimport Premsel\n"
    own = "theorem Colour.{} (c : Colour) : c.flip.flip.flip = c.flip := by simp [Colour.flip_flip]\n"
    try:
        for file, name in [("A.lean", "first"), ("B.lean", "second"), ("A.lean", "third")]:
            [names] = suggested(editor.show(file, header + own.format(name) + FLIPS))
            assert [it for it in names if re.search("first|second|third", it) and "Colour" in it] == [
                f"Colour.{name}"
            ]
        [socket] = (path for path in project.cache.glob("premsel-*/*") if path.is_socket())
        assert not stat.S_IMODE(socket.parent.stat().st_mode | socket.stat().st_mode) & 0o077
        assert len(project.servers()) == 3
    finally:
        for process in psutil.Process(editor.server.pid).children(recursive=True):
            if Path(process.exe()).name == "lean":
                process.kill()
        editor.server.communicate()
    wait_until(lambda: not project.servers() and not socket.exists())


@pytest.mark.parametrize(
    ("script", "message"),
    [
        (None, "could not be run"),
        ("exit 3", "could not be run, or it stopped"),
        ("echo Usage; cat > /dev/null", "is not understood"),
        ("sleep 600", "has not answered for 8 seconds"),
    ],
    ids=["missing", "crashed", "foreign", "silent"],
)
def test_a_broken_premsel_gives_one_clear_message(project, write, tmp_path, script, message):
    if script:
        write("broken", f"#!/bin/sh\n{script}\n").chmod(0o755)
    text = "import Premsel\nexample (a b : Nat) : a + b = b + a := by premsel"
    output = project.check(text, status=1, PREMSEL=str(tmp_path / "broken"))
    assert output.count("error:") == 1 and message in output and "PANIC" not in output
    assert not [
        it for it in psutil.process_iter(["cmdline", "status"]) if it.info["cmdline"] == ["sleep", "600"]
    ]


def test_an_assistant_searches_explains_and_proves_in_a_project(project, monkeypatch):
    from test_mcp import converse

    for name, value in project.environment.items():
        monkeypatch.setenv(name, value)
    goal = "∀ a b : Colour, a.flip.flip = b.flip.flip → a = b"
    _, (found, why, proved, wrong, running) = converse(
        ["--lean", project.folder, "--module", "Demo.Other"],
        ("search", {"goal": goal, "n": 4}),
        ("explain", {"goal": goal, "premise": "Colour.flip_flip"}),
        ("prove", {"goal": goal}),
        ("prove", {"goal": "Colour.blue = Colour.red"}),
        ("search", {"goal": '(by run_tac IO.FS.writeFile "ran" ""; exact True : Prop)'}),
    )
    assert "Colour.flip_flip" in [it["name"] for it in found.structured_content["result"]]
    assert why.structured_content["rank"] <= 4 and "c.flip.flip = c" in why.structured_content["statement"]
    script = proved.structured_content["script"]
    assert "error" not in project.check(f"import Demo.Other\nexample : {goal} := by\n  {script}")
    assert wrong.is_error and "blue" in wrong.content[0].text
    assert running.is_error and "cannot hold `by`" in running.content[0].text
