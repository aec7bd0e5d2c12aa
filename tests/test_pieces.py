"""A large file is read in pieces on several threads. That must give what one thread gives."""

import subprocess

import pytest
from conftest import command

FORMULAS = 24_000


def lines(start, end):
    return "".join(
        f"fof(a{it}, axiom, ![X]: (p{it % 97}(X, c{it}) => ?[Y]: q(f{it % 13}(X), Y, 'rest {it % 7}'))).\n"
        for it in range(start, end)
    )


def around(middle):
    return (
        f"{lines(0, FORMULAS // 2)}{middle}{lines(FORMULAS // 2, FORMULAS)}fof(g, conjecture, p1(a, c1)).\n"
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (around(""), f"a{FORMULAS - 1},"),
        (around(f"/*\n{lines(-9000, 0).replace('-', 'x')}*/\n"), f"a{FORMULAS - 1},"),
        (around("fof(long, axiom, r(\n" + "fof(a, axiom, b),\n" * 40_000 + "c)).\n"), "long,"),
        ("include('other.ax').\n" + around("include('other.ax').\n") + "include('other.ax').\n", "other,"),
        (around("").replace("\n", "\r\n"), f"a{FORMULAS - 1},"),
        (around("") + "fof(cut, axiom, p(", f"large.p:{FORMULAS + 2}:"),
        (around("fof(bad, axiom, p q).\n") + "fof(cut, axiom, p(", f"large.p:{FORMULAS // 2 + 1}:"),
    ],
    ids=["plain", "comment", "long formula", "includes", "CRLF", "cut off", "two mistakes"],
)
def test_any_number_of_threads_reads_the_same(text, expected, write, monkeypatch):
    write("other.ax", "fof(other, axiom, p1(b, b)).")
    path, outputs = write("large.p", text), set()
    for threads in 1, 2, 4:
        monkeypatch.setenv("RAYON_NUM_THREADS", str(threads))
        pruned = command("prune", path, "--selector", "knn", "--features", "sym", "-n", 10**6)
        done = subprocess.run(pruned, capture_output=True, text=True)
        outputs.add(done.stdout + done.stderr)
    [output] = outputs
    assert expected in output and "ax1," not in output


def test_a_formula_of_a_later_piece_knows_its_line(write):
    path = write("large.p", around("") + "tff(late, axiom, $less(1, 2.0)).\n")
    done = subprocess.run(command("prove", path), capture_output=True, text=True)
    assert f"large.p:{FORMULAS + 2}:" in done.stderr and "ill-typed" in done.stderr
