import json
import subprocess
import sys

import premsel
import pytest
import reference
from conftest import LIBRARY, ROOT, SELECTORS, random_facts, refusal, run
from hypothesis import given
from hypothesis import strategies as st
from premsel import Corpus, Fact, Library, selectors

seeds = st.integers(0, 10**6)
goals = st.sets(st.sampled_from([f"f{number}" for number in range(1, 12)]), min_size=1)


def scores(facts, selector, goal):
    ranking = Library(Corpus.from_facts(facts), selector=selector).rank(sorted(goal), len(facts))
    assert list(ranking.scores) == sorted(ranking.scores, reverse=True)
    return dict(zip(ranking.names, ranking.scores.tolist(), strict=True))


@given(
    seeds,
    goals,
    st.sampled_from([{}, {"idf_power": 6, "sharpness": 1, "premise_weight": 2.7, "length_power": 1}]),
)
def test_knn_follows_its_formula(seed, goal, options):
    facts = random_facts(seed)
    found = {
        name: score for name, score in scores(facts, selectors.knn(**options), goal).items() if score > 0
    }
    assert found == pytest.approx(reference.knn(facts, goal, **options), rel=1e-4)


@given(seeds, goals)
def test_knn_takes_only_as_many_neighbours_as_it_needs(seed, goal):
    facts = random_facts(seed)
    ranking = Library(Corpus.from_facts(facts), selector="knn:pool=8").rank(sorted(goal), 4)
    expected = sorted(reference.knn(facts, goal, pool=8).values(), reverse=True)[:4]
    assert ranking.scores.tolist()[: len(expected)] == pytest.approx(expected, rel=1e-4)


@given(seeds, goals)
def test_bayes_follows_its_formula(seed, goal):
    facts = random_facts(seed)
    assert scores(facts, "bayes", goal) == pytest.approx(reference.bayes(facts, goal), abs=1e-2)


@given(seeds, goals, st.sampled_from([1, 1.5, 3]), st.integers(0, 3), st.sampled_from([0, 5]))
def test_sine_selects_what_its_triggers_reach(seed, goal, tolerance, depth, generality):
    facts = [Fact(it.name, features=it.features) for it in random_facts(seed) if it.features]
    expected = reference.sine(facts, goal, tolerance, depth, generality)
    found = scores(facts, selectors.sine(tolerance=tolerance, depth=depth, generality=generality), goal)
    assert set(found) == (expected or {fact.name for fact in facts})


def test_mepo_spreads_from_the_goals_symbols():
    facts = [Fact(name, features=list(name)) for name in ["ab", "a", "bc", "axyz", "cd", "q"]]
    assert list(scores(facts, "mepo", "a")) == ["a", "ab", "bc", "axyz", "cd"]


def test_weights_count_on_both_sides():
    facts = [
        Fact("heavy", features={"a": 3.0}),
        Fact("light", features={"a": 0.5}),
        Fact("other", features=["b"]),
        Fact("more", features=["b"]),
    ]
    library = Library(Corpus.from_facts(facts), selector="knn")
    assert library.rank(["a"], 2).names == ["heavy", "light"]
    assert library.rank({"a": 1.0, "b": 10.0}, 1).names == ["more"]


def predictions(corpus, tmp_path, **settings):
    premsel.evaluate(corpus, predictions=tmp_path / "predictions", n=64, **settings)
    return (tmp_path / "predictions").read_text().splitlines()


@pytest.mark.parametrize("selector", SELECTORS)
def test_cutting_the_corpus_leaves_earlier_rankings_as_they_were(selector, mptp, write, tmp_path):
    lines, whole = (mptp / "statements.p").read_text().splitlines(), Corpus.load(mptp)
    results = []
    for count in 500, 1200:
        kept = set(whole.names[:count])
        corpus = Corpus.load(write("cut.p", "\n".join(lines[:count]))).with_proofs(
            it for it in whole.proofs() if it[0] in kept
        )
        results.append(
            predictions(corpus, tmp_path, selector=selector, features="sym,trm0,pat,mat,matr,abs,uni")
        )
    assert len(results[0]) > 200 and results[0] == results[1][: len(results[0])]


@pytest.mark.parametrize("selector", SELECTORS)
def test_threads_and_the_choice_of_theorems_change_nothing(selector, mptp, tmp_path):
    for threads, only in (1, ["--only", mptp / "prove-sample"]), (5, []):
        run(
            "eval",
            mptp,
            "--selector",
            selector,
            "-n",
            32,
            "--predictions",
            tmp_path / f"{threads}",
            *only,
            env={"RAYON_NUM_THREADS": str(threads)},
        )
    sample = set((tmp_path / "1").read_text().splitlines())
    assert len(sample) == 259 and sample <= set((tmp_path / "5").read_text().splitlines())


@pytest.mark.parametrize(("selector", "floor"), [("knn", 0.929), ("bayes", 0.931)])
def test_measures_agree_with_the_independent_scorer(selector, floor, shared, mptp, tmp_path):
    out = tmp_path / "predictions"
    ours = json.loads(
        run(
            "eval",
            mptp,
            "--feature-file",
            mptp / "features",
            "--selector",
            selector,
            "--predictions",
            out,
            "--json",
        ).stdout
    )
    theirs = json.loads(
        subprocess.check_output(
            [sys.executable, shared / "tools" / "score.py", mptp / "seq", mptp / "deps", out]
        )
    )
    assert {key: ours[key] for key in theirs} == pytest.approx(theirs, abs=1e-4)
    assert ours["cover100"] >= floor


def test_measures_by_hand():
    facts = [Fact(name, features=[name]) for name in "abcd"] + [
        Fact("t", features=["new"], proofs=[["a", "c"]])
    ]
    # With nothing known the ranking is d, c, b, a; cut after 2, `a` gets the mean of ranks 3 and 4.
    summary = premsel.evaluate(Corpus.from_facts(facts), selector="knn", n=2).summary()
    assert [summary[key] for key in ("cover16", "prec", "recall", "rank", "auc")] == [
        0.5,
        1,
        3.5,
        2.75,
        0.375,
    ]


@pytest.mark.parametrize(
    ("selector", "message"),
    [
        ("kn", "no selector `kn`"),
        ("knn:power=2", "did you mean `idf_power`"),
        ("forest:trees=0", "`trees` must be between"),
        ("forest:mean=x", "`x`, expected one of `arithmetic`"),
        ("forest:trees=many", "`trees`: invalid type"),
        ("bayes+forest:knn.pool=-1", "`pool`: invalid value"),
        ("sine:depth", "option=value"),
    ],
)
def test_a_bad_selector_is_refused(selector, message):
    assert message in refusal("eval", LIBRARY, "--selector", selector)


@pytest.mark.parametrize("name", selectors.BUILT_IN)
def test_the_manual_lists_each_option(name):
    section = (ROOT / "docs" / "selectors.md").read_text().split(f"\n## {name}\n")[1].split("\n## ")[0]
    assert [option for option in selectors.parse(name).settings() if option not in section] == []
