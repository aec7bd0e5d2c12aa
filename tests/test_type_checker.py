"""Whatever is read gets its meaning, or is refused with its place and cause."""

import csv

import premsel
import pytest
from premsel import InputError, Problem

DECLARED = """tff(t, type, t: $tType). tff(l, type, list: $tType > $tType). tff(k, type, k: t).
tff(p, type, p: t > $o). tff(n, type, nil: !>[A: $tType]: list(A)). thf(h, type, h: ($i > $o) > $o).
"""


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("tff(x, axiom, k).", r"`k` has the type t, where \$o is expected"),
        ("fof(x, axiom, ![X]: p(X)).", r"`X` has the type \$i, where t, as argument 1 of `p`, is expected"),
        ("tff(x, axiom, p(k, k)).", "`p` is declared with 1 arguments, and has 2"),
        ("thf(x, axiom, p @ k @ k).", "`p` has more arguments than its type"),
        ("tff(x, axiom, ![X: u]: X = X).", "`u` stands for a type, and is not declared"),
        ("tff(x, axiom, ![X: list]: X = X).", "the type `list` takes 1 arguments, not 0"),
        ("tff(x, axiom, ![X: A]: X = X).", r"`A` stands for a type, and is not bound"),
        ("tff(x, axiom, ![A: $tType]: A = A).", "the type `A` is used where a value is expected"),
        ("tff(x, axiom, nil(t) = nil($i)).", r"has the type list\(\$i\), where list\(t\) is expected"),
        ("tff(x, axiom, ![F: $i > $o]: h(F)).", "only THF has functions as arguments"),
        ("tff(x, axiom, $less(k, k)).", r"`\$less` takes numbers, not t"),
        ("tff(x, axiom, $sum(1, 2.0) = 3).", r"`2.0` has the type \$real"),
        ("tff(x, axiom, 1/0 = 1/1).", "denominator of zero"),
        ("tff(x, axiom, 1.0e99999 = 1.0).", "limit of 10000"),
        ("tff(x, axiom, $nonsense(k)).", r"uses `\$nonsense`"),
        ("tff(x, axiom, q(q)). tff(y, axiom, q & q(q)).", None),
        ("tff(x, axiom, q & r(q)).", "used both as a formula and as a term"),
        ("tff(x, axiom, $let(c: t, d := k, p(c))).", "defines `d` twice, or without a type"),
        ("tff(x, axiom, $let(c: t, c := k, p(X))).", "a variable that no quantifier binds"),
        ("tff(x, type, k: $i).", "`k` is already declared with another type"),
        ("tff(x, type, v: !>[N: $int]: t).", "a type that depends on a value"),
        ("thf(x, type, v: t + t).", "a union of types"),
        ("tff(x, axiom, k == k).", "uses `==`"),
        ("thf(x, axiom, (=) = (=)).", "nothing here tells the type of `=`"),
    ],
)
def test_a_refusal_names_the_line_the_formula_and_the_cause(statement, cause):
    problem = Problem.parse(f"{DECLARED}{statement}\ntff(g, conjecture, $true).")
    with pytest.raises(InputError, match=f"<text>:3: `x` .*{cause}" if cause else "<text>:3: `y` "):
        premsel.prove(problem)
    assert premsel.prune(problem).endswith("tff(g, conjecture, $true).\n")


@pytest.mark.parametrize(
    "goal",
    [
        "tff(g, conjecture, $let([a: $int, b: $int], [a := 1, b := 2], $let([a: $int, b: $int], "
        "[a := b, b := a], $less(b, a)))).",
        "tff(g, conjecture, $let([a: $int, b: $int], [a, b] := [1, 2], $sum(a, b) = 3)).",
        "tff(g, conjecture, ![X: t]: $let(f: $int > $int, f(X) := $sum(X, 1), f(f(0)) = 2)).",
        "tff(g, conjecture, $let_tf(![X: $int]: f(X) = $sum(X, 1), f(1) = 2)).",
        "tff(g, conjecture, ![X: [t, $int], Y: t]: ([Y, 1] = [k, 1] => Y = k)).",
        "tff(g, conjecture, ![X: $iType, B: $oType]: (B | ~B)).",
        "tff(f, type, p: (t * t) > $o). tff(g, conjecture, p(k) | p(k, k) | ~p(k)).",
        "tff(f, type, nil: !>[B: $tType]: list(B)). tff(g, conjecture, nil(t) = nil(t)).",
        "tff(f, type, t: t). tff(g, conjecture, ?[X: t]: X = t).",
        "fof(g, conjecture, $less(1, $sum(1, 1))).",
        "thf(g, conjecture, (h @ ((=) @ c)) = (h @ (^[X: $i]: (c = X)))).",
        "thf(g, conjecture, (?? @ t @ p) = (~ (!! @ (^[X: t]: ~ (p @ X))))).",
        "thf(g, conjecture, (p @ k) => (p @ (@@+ @ t @ p))).",
        "thf(g, conjecture, (@-[X: t]: (X = k)) = k).",
        "thf(g, conjecture, @= @ t @ k @ k).",
        "tff(g, conjecture, ?[A: $tType, X: list(A)]: X = nil(A)).",
    ],
)
def test_legal_corners_are_proved(goal):
    assert premsel.prove(Problem.parse(DECLARED + goal), provers="z3").status == "Theorem"


def test_only_two_public_problems_are_ill_typed(shared):
    with (shared / "tptp" / "expected.tsv").open() as file:
        rows = [it for it in csv.DictReader(file, delimiter="\t") if it["includes_resolve"] != "no"]
    refused = {}
    for row in (it for it in rows if it["dialect"] != "NXF"):
        try:
            Problem.load(shared / "tptp" / row["path"])._core.whole().encode('{"language": "smtlib-z3"}')
        except InputError as error:
            refused[row["path"]] = str(error).split("`")[1]
    # Each passes a value of the wrong type, and shows only syntax.
    assert refused == {"syn000/SYN000^2.p": "tuples_2", "syn000/SYN000_4.p": "let_2"}
