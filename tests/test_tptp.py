import csv
import gzip
import json
import subprocess

import premsel
import premsel.features
import pytest
from conftest import EXAMPLES, needs, refusal, run
from premsel import InputError, Problem

COUNTS = ["formulas", "conjectures", "negated_conjectures", "type_declarations", "duplicate_names"]


def public_files(shared):
    with (shared / "tptp" / "expected.tsv").open() as file:
        return [(shared / "tptp" / row["path"], row) for row in csv.DictReader(file, delimiter="\t")]


def test_public_files_give_their_counts_and_survive_printing(shared):
    for path, row in public_files(shared):
        if row["includes_resolve"] == "no" or row["dialect"] == "NXF":
            with pytest.raises(InputError, match=r"cannot find the include|non-classical"):
                premsel.info(path)
            continue
        counts = premsel.info(path)
        assert [counts[key] for key in COUNTS] == [int(row[key]) for key in COUNTS], path
        text = Problem.load(path)._core.whole().as_written()
        assert Problem.parse(text)._core.whole().as_written() == text, path


@needs("eprover")
def test_e_reads_every_pruned_public_problem_in_its_dialects(shared, write):
    problems = [
        path
        for path, row in public_files(shared)
        if row["dialect"] in ("FOF", "CNF", "TF0")
        and row["includes_resolve"] != "no"
        and row["conjectures"] != "0"
    ]
    assert len(problems) == 20
    for path in problems:
        pruned = write("pruned.p", premsel.prune(path, n=24))
        done = subprocess.run(
            ["eprover", "--free-numbers", "--free-objects", "--cnf", "-s", pruned],
            capture_output=True,
            text=True,
        )
        assert not done.stderr, (path, done.stderr)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("fof(a, axiom, p).\nfof(b, axiom, p(X & ).", r"bad.p:2:21: expected a formula or term, found `\)`"),
        ("fof(a, axiom, p).\nfof(b, axiom, (p &\n\n", "bad.p:2:19: the input ends .* cut off"),
        ("fof(a, axiom, p & q | r).", "bad.p:1:21: .*add parentheses"),
        ("fof(a, conjecure, p).", "expected a role .* found `conjecure`"),
        ("fof(a, axiom, p @ q).", "`@` is not allowed in fof"),
        ("fof(a, axiom, 'p).", "never closed"),
        ("/* fof(a, axiom, p).", "comment is never closed"),
        ("fof(a, axiom, p, file(x]).", r"expected `\)`, found `\]`"),
        ("tff(a, type, p(q)).", "expected a declaration"),
        ("# a comment\nfof(a, axiom, p(# [X]: X)).", "bad.p:2:17: within a formula `#` is a binder"),
        ("tff(a, axiom, {$box} @ p).", "non-classical"),
        ("\n\ninclude('gone.ax').", "bad.p:3:1: cannot find the include `gone.ax`"),
        ("include('bad.p').", "cycle"),
        (b"fof(a, axiom, 'caf\xe9').", "not UTF-8"),
        (gzip.compress(b"fof(a, axiom, p).")[:-9], "bad.p: "),
    ],
)
def test_bad_input_names_its_place_and_cause(write, text, message):
    with pytest.raises(InputError, match=message):
        premsel.info(write("bad.p", text))


def test_the_command_exits_2_on_bad_input(write, tmp_path):
    assert "bad.p:1:15" in refusal("info", write("bad.p", "fof(a, axiom, )."))
    assert "No such file" in refusal("info", tmp_path / "none.p")
    assert "Is a directory" in refusal("prune", tmp_path)


def test_includes_look_beside_the_file_then_in_tptp_and_honour_selections(write, tmp_path, monkeypatch):
    write("root/Axioms/a.ax", "fof(far, axiom, p). include('b.ax').")
    write("root/Axioms/b.ax", "fof(kept, axiom, q). fof(7, axiom, r). fof(dropped, axiom, s).")
    write("root/near.ax", "fof(wrong, axiom, t).")
    write("work/near.ax", "fof(near, axiom, u).")
    monkeypatch.setenv("TPTP", str(tmp_path / "root"))
    problem = write("work/p.p", "include('Axioms/a.ax', [far, 'kept', 7]). include('near.ax').")
    assert Problem.load(problem)._core.whole().premise_names() == ["far", "kept", "7", "near"]
    with pytest.raises(InputError, match="has no formula `typo`"):
        premsel.info(write("work/q.p", "include('near.ax', [typo])."))


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace(" ", "\t").replace("\n", "  \n\n").encode(),
        lambda text: b"% caf\xe9\n" + text.encode(),
        lambda text: gzip.compress(text.encode()),
    ],
)
def test_files_as_people_save_them(write, save):
    text = (EXAMPLES / "library" / "statements.p").read_text() + (EXAMPLES / "goal.p").read_text()
    assert premsel.prune(write("saved.p", save(text))) == premsel.prune(Problem.parse(text))


def test_standard_input():
    assert (
        json.loads(run("info", "-", "--json", stdin="cnf(1, axiom, fof | ~include(cnf)).").stdout)["formulas"]
        == 1
    )


DEEP = 100_000


@pytest.mark.parametrize(
    "axiom",
    [
        f"fof(a, axiom, p({'s(' * DEEP}z{')' * DEEP})).",
        f"fof(a, axiom, {'~(' * DEEP}p(z){')' * DEEP}).",
        f"fof(a, axiom, {'![X]: (p(X) => ' * DEEP}p(z){')' * DEEP}).",
        f"fof(a, axiom, p(z), {'f([' * DEEP}x{'])' * DEEP}).",
        f"thf(a, axiom, {'(' * DEEP}p{' @ z)' * DEEP}).",
        f"thf(a, axiom, ![X: {'$i > ' * DEEP}$o]: (X = X)).",
        f"fof(a, axiom, p({'z,' * DEEP}z)).",
    ],
    ids=["term", "negation", "quantifier", "annotation", "application", "type", "width"],
)
def test_huge_formulas_work_in_every_stage(axiom):
    problem = Problem.parse(axiom + "fof(g, conjecture, p(z)).")
    everything = ",".join(premsel.features.FAMILIES)
    pruned = Problem.parse(premsel.prune(problem, features=everything))
    assert premsel.info(pruned)["formulas"] - premsel.info(pruned)["type_declarations"] == 2
    for language in "tptp", "smtlib-z3", "smtlib-z3-clauses":
        text, _, left_out, *_ = problem._core.whole().encode(json.dumps({"language": language}))
        assert "a0" in text and not left_out
