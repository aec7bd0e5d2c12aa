import json
import math
import subprocess

import premsel
import pytest
import reference
from conftest import LIBRARY, needs, random_facts, run
from hypothesis import given
from hypothesis import strategies as st
from premsel import Corpus, Fact, Features, Library, selectors

seeds = st.integers(0, 10**6)
LEAF_SIZES = {"log": math.log, "sqrt": math.sqrt, "constant": lambda size: 1}


def grown(facts, selector):
    library = Library(selector=selector)
    for fact in facts:
        library.add(fact.name, features=fact.features, premises=fact.proofs[0] if fact.proofs else ())
        for proof in fact.proofs[1:]:
            library.add_proof(fact.name, proof)
    return library


def shape(tree):
    return [(node.depth, node.feature, sorted(node.facts)) for node in tree.nodes]


@given(
    seeds,
    st.fixed_dictionaries(
        {
            "leaf_size": st.sampled_from(list(LEAF_SIZES)),
            "criterion": st.sampled_from(["evenness", "gini"]),
            "most_leaves": st.sampled_from([0, 8]),
            "random_features": st.sampled_from([0, 0, 5]),
            "sampling": st.sampled_from(["samples_draw_trees", "trees_draw_samples"]),
        }
    ),
)
def test_incremental_updates_give_the_trees_of_a_rebuild(seed, options):
    facts, options = random_facts(seed, 150), {"trees": 3, "frequency": 3, "seed": seed, **options}
    incremental = grown(facts, selectors.forest(**options))
    rebuilt = Library(Corpus.from_facts(facts), selector=selectors.forest(update="rebuild", **options))
    assert [shape(incremental.tree(it)) for it in range(3)] == [shape(rebuilt.tree(it)) for it in range(3)]


def test_incremental_updates_are_exact_on_a_real_library(mptp):
    library = Library(selector="forest:trees=2,frequency=1")
    for line in (mptp / "statements.p").read_text().splitlines():
        library.extend(line)
    rebuilt = Library(library.corpus(), selector="forest:trees=2,frequency=1,update=rebuild")
    assert shape(library.tree()) == shape(rebuilt.tree())


def plain_shape(tree, depth=0):
    if isinstance(tree, list):
        return [(depth, None, sorted(sample.name for sample in tree))]
    return [(depth, tree[0], []), *plain_shape(tree[1], depth + 1), *plain_shape(tree[2], depth + 1)]


@given(
    seeds,
    st.sampled_from(list(LEAF_SIZES)),
    st.sampled_from([None, 3]),
    st.sampled_from(list(reference.DEPTH_WEIGHTS)),
    st.sampled_from(list(reference.MEANS)),
    st.booleans(),
)
def test_the_papers_formulas_give_the_same_trees_and_rankings(
    seed, leaf_size, preselected, depth_weight, mean, is_single
):
    facts, goal = random_facts(seed, 40), ["f1", "f2", "f3", "f5"]
    corpus, by_name = Corpus.from_facts(facts), {fact.name: fact for fact in facts}
    gini = {"criterion": "gini", "preselected": preselected} if preselected else {}
    options = {
        "leaf_size": leaf_size,
        "depth_weight": depth_weight,
        "mean": mean,
        "paths": "single" if is_single else "multi",
        "knn": selectors.knn().settings(),
        **gini,
    }
    library, trees = (
        Library(
            corpus, selector=selectors.forest(trees=3, frequency=2, seed=seed, least_weight=0.77, **options)
        ),
        [],
    )
    for number in range(3):
        nodes = [
            (it.depth, it.feature, sorted(name for name, copies in it.facts for _ in range(copies)))
            for it in library.tree(number).nodes
        ]
        samples = [by_name[name] for node in nodes for name in node[2]]
        trees.append(
            reference.tree(
                samples, Features(corpus).names(), max(1, LEAF_SIZES[leaf_size](len(samples))), preselected
            )
        )
        assert nodes == plain_shape(trees[-1])
    assert sum(library.tree(number).statistics()["samples"] for number in range(3)) == 2 * len(facts)
    expected, close = reference.forest(
        facts, trees, goal, *(("constant", 0) if is_single else (depth_weight, 0.77)), mean
    )
    ranking = library.rank(goal, len(facts))
    scores = {name: score for name, score in zip(*ranking, strict=True) if score > 0}
    # The core sums in single precision, so premises that all but tie in a tree may swap places there.
    assert scores.keys() == expected.keys()
    assert sum(scores[name] != pytest.approx(expected[name], rel=1e-3) for name in scores.keys() - close) <= 2


@pytest.mark.parametrize(
    "options",
    [
        "preset=agrawal",
        "preset=saffari,discard_every=20",
        "update=bagging",
        "resplit_after=8",
        "update=online",
        "leaves=knn",
    ],
)
def test_every_variant_learns_the_same_in_a_batch_as_one_by_one(options):
    facts = [Fact(it.name, features=it.features, proofs=it.proofs[:1]) for it in random_facts(1, 120)]
    selector = f"forest:{options},trees=3,frequency=3,leaf_size=constant"
    stepwise, batch = grown(facts, selector), Library(Corpus.from_facts(facts), selector=selector)
    assert shape(stepwise.tree(1)) == shape(batch.tree(1))
    assert batch.tree(1).statistics()["leaves"] > 1 or "discard" in options
    assert premsel.evaluate(LIBRARY, selector=selector).cover(16) > 0.6


def test_saffaris_forest_discards_trees():
    corpus = Corpus.from_facts(random_facts(1, 200))
    held = [
        sum(
            Library(corpus, selector=f"forest:preset=saffari,discard_every={every}")
            .tree(it)
            .statistics()["samples"]
            for it in range(24)
        )
        for every in (0, 50)
    ]
    assert held[1] < held[0] - 100


@pytest.mark.parametrize(
    "features",
    [lambda number: [], lambda number: ["same"], lambda number: [f"own{number}"]],
    ids=["none", "equal", "lopsided"],
)
def test_degenerate_features(features):
    corpus = Corpus.from_facts(Fact(f"t{number}", features=features(number)) for number in range(3000))
    library = Library(corpus, selector="forest:trees=1,frequency=1,leaf_size=constant")
    assert library.tree().statistics()["depth"] == (2999 if features(0) != features(1) else 0)
    assert library.rank(features(2999), 5).names[0] == "t2999"


@pytest.mark.parametrize("bound", [1, 5, 20])
def test_a_tree_has_at_most_so_many_leaves(bound):
    corpus = Corpus.from_facts(random_facts(1, 300))
    bounded, free = (
        Library(corpus, selector=f"forest:most_leaves={it}").tree().statistics()["leaves"]
        for it in (bound, 0)
    )
    assert bound / 4 < bounded <= bound < free


def test_the_seed_changes_the_trees():
    assert shape(Library(LIBRARY, selector="forest:seed=1").tree()) != shape(
        Library(LIBRARY, selector="forest:seed=2").tree()
    )


@needs("dot")
def test_graphviz_reads_a_tree_with_odd_names():
    facts = [Fact(f'"];\\{number}', features=[f'<b>"{number % 3}\\']) for number in range(30)]
    tree = Library(Corpus.from_facts(facts), selector="forest:trees=1,frequency=1").tree()
    drawn = json.loads(subprocess.check_output(["dot", "-Tjson"], input=tree.graphviz(), text=True))
    assert len(drawn["objects"]) == len(tree.nodes) == len(drawn["edges"]) + 1 == 5
    assert run("tree", LIBRARY, "--graphviz", "--depth", 1).stdout.count("->") == 2


def test_one_option_of_the_leaves_changes_no_other():
    for preset in {}, {"preset": "paper"}:
        usual = selectors.forest(**preset).settings()
        changed = selectors.forest(knn={"pool": 7}, **preset).settings()
        assert changed == usual | {"knn": usual["knn"] | {"pool": 7}}
    assert selectors.forest(preset="paper").settings()["knn"] == selectors.knn(caution=0).settings()


def test_the_default_forest_beats_knn(mptp):
    corpus = Corpus.load(mptp, feature_file=mptp / "features")
    forest, knn = (premsel.evaluate(corpus, selector=it, n=4500).summary() for it in ("forest", "knn"))
    assert forest["cover16"] >= knn["cover16"] and forest["auc"] >= knn["auc"]
    assert forest["cover100"] >= knn["cover100"] + 0.003
