import json

import premsel
import pytest
from conftest import EXAMPLES, LIBRARY, SELECTORS, large_problem, refusal, run
from premsel import Corpus, Problem

AXIOMS = "fof(a, axiom, p(c)). fof(b, axiom, q(d)). fof(c, axiom, r(e)). "


def names(*arguments, **settings):
    return [premise.name for premise in premsel.rank(*arguments, **settings)]


@pytest.mark.parametrize("selector", SELECTORS)
@pytest.mark.parametrize(
    ("goal", "best"),
    [
        ("fof(g, conjecture, unknown).", None),
        ("fof(g, conjecture, $false).", None),
        ("fof(h, hypothesis, ~q(d)). fof(g, conjecture, $false).", {"b"}),
        ("fof(g, conjecture, p(c)). fof(h, conjecture, q(d)).", {"a", "b"}),
        ("cnf(g, negated_conjecture, ~p(c)).", {"a"}),
    ],
)
def test_odd_goals_get_a_sensible_ranking(selector, goal, best):
    ranking = names(Problem.parse(AXIOMS + goal), selector=selector, n=2)
    assert set(ranking[: len(best)]) == best if best else len(ranking) == 2
    assert len(set(ranking)) == len(ranking) <= 2
    assert names(Problem.parse(AXIOMS + goal), selector=selector, n=0) == []


def test_a_file_without_a_goal_is_refused():
    assert "no conjecture" in refusal("rank", LIBRARY / "statements.p")


def test_repeated_names_are_ordinary_in_a_problem():
    problem = Problem.parse(
        "fof(a, axiom, p). fof(a, axiom, p => q). fof(a, axiom, p). fof(a, conjecture, q)."
    )
    assert names(problem) == ["a", "a"]


def test_a_pruned_problem_has_its_types_in_order_and_no_others():
    problem = Problem.parse(
        """tff(f_type, type, f: t > u). tff(junk, type, junk: $tType).
        tff(u_type, type, u: $tType). tff(t_type, type, t: $tType).
        tff(k_type, type, k: t). tff(j_type, type, j: junk). tff('The hypothesis', hypothesis, k = k).
        tff(useless, axiom, j = j). tff(useful, lemma, ![X: t]: f(X) = f(k), file(x)).
        tff(g, conjecture, f(k) = f(k))."""
    )
    assert premsel.prune(problem, n=1).splitlines() == [
        "tff(u_type, type, u: $tType).",
        "tff(t_type, type, t: $tType).",
        "tff(f_type, type, f: t > u).",
        "tff(k_type, type, k: t).",
        "tff(useful, lemma, ! [X: t] : f(X) = f(k)).",
        "tff('The hypothesis', hypothesis, k = k).",
        "tff(g, conjecture, f(k) = f(k)).",
    ]


def test_a_goal_alone_takes_its_premises_from_the_corpus():
    ranked = json.loads(
        run("rank", EXAMPLES / "goal.p", "--corpus", LIBRARY, "-n", 12, "--json", "--explain").stdout
    )
    assert len(ranked) == 12 and [it["score"] for it in ranked] == sorted(
        (it["score"] for it in ranked), reverse=True
    )
    explained = next(it for it in ranked if it["name"] == "power_def")
    assert explained["used_by"][0][0] == "power_mono" and all(
        "power" in it for it in explained["shared_features"]
    )
    assert (
        premsel.info(Problem.parse(run("prune", EXAMPLES / "goal.p", "--corpus", LIBRARY, "-n", 5).stdout))[
            "formulas"
        ]
        == 6
    )


@pytest.mark.parametrize("saved", [False, True])
def test_a_problems_axioms_are_matched_by_formula_and_new_ones_can_be_chosen(saved):
    problem = Problem.parse(
        """fof(renamed, axiom, ![P,Q]: ((![Z]: (in(Z,P) <=> in(Z,Q))) => P = Q)).
        fof(new, axiom, ![A]: subset(top,A)).
        fof(unrelated, axiom, rain). fof(g, conjecture, ![A,B]: ((subset(A,B) & subset(B,A)) => B = A))."""
    )
    corpus = premsel.Library(LIBRARY, selector="knn") if saved else LIBRARY
    ranking = premsel.rank(problem, corpus, selector=None if saved else "knn", explain=True)
    assert [premise.name for premise in ranking] == ["renamed", "new", "unrelated"]
    assert ranking[0].explanation.used_by[0][0] == "subset_antisym"
    assert not saved or "new" not in corpus


def test_a_theorem_of_the_corpus_sees_neither_itself_nor_later_facts(mptp, tmp_path):
    text = large_problem(mptp, "t36_xboole_1")
    premsel.evaluate(mptp, only=["t36_xboole_1"], n=32, predictions=tmp_path / "walk")
    expected = (tmp_path / "walk").read_text().partition(":")[2].split()
    assert names(Problem.parse(text.splitlines()[-1]), mptp, n=32) == expected
    # The problem states some formulas twice, and offers each once.
    assert len(set(names(Problem.parse(text), mptp, n=32)) & set(expected)) >= 30


def test_a_corpus_of_ready_made_features_ranks_for_a_tptp_goal(mptp):
    corpus = Corpus.load(mptp, feature_file=mptp / "features")
    goal = Problem.parse("fof(g, conjecture, ![A,B]: r1_tarski(k4_xboole_0(A,B), A)).")
    assert "t36_xboole_1" in names(goal, corpus, selector="knn", n=32)
    with pytest.raises(premsel.InputError, match="no statement"):
        premsel.prune(goal, corpus)
