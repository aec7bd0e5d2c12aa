import os
import shutil
import subprocess

import pytest


@pytest.fixture
def predict(write):
    """On files like CoqHammer's: an empty feature, an empty proof, and a dependency on a later line."""
    files = (
        write("syms", 'c:"x", "y"\na:""\nb:"z"\nlate:"w"\n'),
        write("deps", "a:\nb:a\nc:a late\n"),
        write("seq", "a\nb\nc\nlate\n"),
    )

    def predict(*options, stdin="", status=0):
        done = subprocess.run(
            ["premsel-predict", *files, *map(str, options)], input=stdin, capture_output=True, text=True
        )
        assert done.returncode == status and "Traceback" not in done.stderr, done.stderr
        return done.stderr if status else done.stdout

    return predict


@pytest.mark.parametrize("method", ["knn", "nbayes", "rforest", "boost"])
def test_queries_on_standard_input(predict, method):
    first, unknown, empty = predict("-n", 3, "-p", method, stdin='"x", "y"\n"new"\n\n').split("\n")[:-1]
    assert first.endswith(" ") and set(first.split()) == {"a", "c", "late"}
    assert len(unknown.split()) == len(empty.split()) == 3


def test_evaluation_sees_only_older_facts(predict, write):
    assert predict("-e", write("eval", "c\na\n"), "-pmepo", "-n2") == "a:\nc:b a \n"


def test_export_and_import(predict, tmp_path):
    options = "-p", "rforest", "-t", 4, "-s", 8, "-f", 2, "-w", 1.7
    assert (
        predict(*options, "-x", tmp_path / "saved", stdin='"z"')
        == predict("-y", tmp_path / "saved", stdin='"z"')
        != ""
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-p", "x"], "no method `x`"),
        (["-n", "0"], "above 0"),
        (["-q"], "unknown option"),
        (["-n"], "needs a value"),
        (["-y", "none"], "cannot read"),
    ],
)
def test_bad_arguments(predict, options, message):
    assert message in predict(*options, status=2)


@pytest.mark.skipif(
    not os.environ.get("PREMSEL_TEST_COQHAMMER"), reason="set PREMSEL_TEST_COQHAMMER=1 to run the real client"
)
def test_coqhammer_proves_lemmas_with_it(write, tmp_path):
    script = write(
        "lemmas.v",
        f"""From Hammer Require Import Hammer.
        Require Import Arith List.
        Set Hammer PredictPath "{shutil.which("premsel-predict")}".
        Set Hammer SAutoLimit 0. Set Hammer GSMode 0.
        Set Hammer PredictMethod "knn". Set Hammer Predictions 32.
        Unset Hammer Vampire. Unset Hammer Z3. Unset Hammer CVC4.
        Lemma one : forall (A : Type) (l m : list A), length (rev (l ++ m)) = length l + length m.
        Proof. hammer. Qed.
        Set Hammer PredictMethod "nbayes".
        Lemma two : forall n m, Nat.max n m = Nat.max m n.
        Proof. hammer. Qed.
        """,
    )
    done = subprocess.run(["coqc", script], capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 0 and done.stdout.count("EProver succeeded") == 2, done.stdout + done.stderr
