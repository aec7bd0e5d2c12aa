import json
import random
import re

import numpy as np
import premsel
import pytest
from conftest import LIBRARY, refusal, run
from premsel import _core, fitting, selectors, training


def test_the_core_scores_trees_as_lightgbm_does():
    random = np.random.default_rng(0)
    codes = random.integers(0, 256, (3000, training.WIDTHS[0]), np.uint8)
    is_used = (codes[:, 0] > 200) ^ (codes[:, 7] < codes[:, 20]) ^ (random.random(3000) < 0.1)
    ones = np.ones(3000, np.float32)
    booster = fitting.fit(
        fitting.Table(codes, is_used, ones, 0 * ones, np.full(30, 100)), fitting.Stage(20, 128, 0.2)
    )
    weights = _core.Weights(
        json.dumps([[fitting.convert(tree) for tree in booster.dump_model()["tree_info"]]])
    )
    unseen = random.integers(0, 256, (1001, training.WIDTHS[0]), np.uint8)
    assert weights.evaluate(0, unseen) == pytest.approx(booster.predict(unseen, raw_score=True), abs=1e-4)


def test_weights_are_not_scored_on_the_theorems_that_they_were_fitted_on(write, tmp_path):
    first = write("first", "\n".join(theorem for theorem, _ in premsel.Corpus.load(LIBRARY).proofs()[:20]))
    run("train", LIBRARY, "-o", tmp_path / "own", "--from-scratch", "--only", first)
    done = run("eval", LIBRARY, "--selector", f"boost:weights={tmp_path / 'own'}", "--json")
    # Each lesson takes a sample of the twenty, and one of them is in none.
    assert (json.loads(done.stdout)["theorems"], json.loads(done.stdout)["fitted"]) == (8, 19)
    assert "not scoring 19 theorems" in done.stderr
    renamed = (LIBRARY / "statements.p").read_text().replace("subset(", "part(").replace("plus(", "add(")
    other = premsel.Corpus.load(write("other.p", renamed), deps=LIBRARY / "deps")
    assert premsel.evaluate(other, selector=selectors.boost(weights=tmp_path / "own")).fitted < 10


def test_training_prints_both_scores_and_the_new_one_is_no_worse(tmp_path):
    lines = run("train", LIBRARY, "-o", tmp_path / "own").stdout.splitlines()
    shipped, trained = ([float(it) for it in re.findall(r" ([\d.]+)", line)] for line in lines[1:])
    assert lines[0].split() == ["held_out", "6"] and len(shipped) == 3
    assert all(new >= old for new, old in zip(trained, shipped, strict=True))


def test_training_on_few_theorems_does_not_hurt_later_ones(shared, tmp_path):
    corpus = premsel.Corpus.load(shared / "corpora" / "hol4-grunge")
    theorems = corpus.select(shared / "corpora" / "hol4-grunge" / "train")
    premsel.train(corpus, tmp_path / "own", only=theorems[:216])
    own, shipped = (
        premsel.evaluate(corpus, selector=it, only=theorems[216:600]).cover(16)
        for it in (selectors.boost(weights=tmp_path / "own"), "boost")
    )
    assert own > shipped - 0.01


def test_training_learns_a_habit_that_the_shipped_weights_lack(tmp_path):
    """Each theorem uses a long fact from 40 to 90 places before it, which shares nothing with it."""
    chance, facts = random.Random(0), []
    for place in range(1500):
        long = [it.name for it in facts[-90:-40] if len(it.features) > 1]
        features = [f"f{place}_{it}" for it in range(6 if chance.random() < 0.2 else 1)]
        proofs = [[chance.choice(long)]] if long and place % 4 == 0 else []
        facts.append(premsel.Fact(f"t{place}", features=features, proofs=proofs))
    result = premsel.train(premsel.Corpus.from_facts(facts), tmp_path / "own")
    assert result.trained["cover16"] > result.shipped["cover16"] + 0.2


@pytest.mark.parametrize("folder", ["c++", "a+b,c", "1e+3"])
def test_a_path_in_an_option_may_hold_a_plus(folder, write):
    weights = write(f"{folder}/w", selectors.SHIPPED_WEIGHTS.read_bytes())
    parsed = selectors.parse(f"knn:premise_weight=1e+1+boost:weights={weights},caution=1+sine")
    assert [it.options for it in parsed.members] == [
        {"premise_weight": 10},
        {"weights": str(weights), "caution": 1},
        {},
    ]
    assert (
        run("eval", LIBRARY, "--selector", f"boost:weights={weights}").stdout == run("eval", LIBRARY).stdout
    )


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (None, "cannot read the weights file"),
        (lambda data: data[:-10], "cut off"),
        (lambda data: data[:500] + b"?" + data[501:], "damaged"),
        (lambda data: b"", "not a file of premsel's weights"),
    ],
)
def test_bad_weights_are_an_error(damage, message, tmp_path):
    if damage:
        (tmp_path / "w").write_bytes(damage(selectors.SHIPPED_WEIGHTS.read_bytes()))
    assert message in refusal("eval", LIBRARY, "--selector", f"boost:weights={tmp_path / 'w'}")


def test_a_malformed_tree_is_refused():
    with pytest.raises(premsel.InputError, match="malformed"):
        _core.Weights(
            json.dumps(
                [[{"splits": [{"signal": 0, "threshold": 1, "left": 128, "right": 0}], "leaves": [0, 1]}]]
            )
        )


def test_it_beats_the_other_selectors_with_proofs_and_without(mptp):
    corpus = premsel.Corpus.load(mptp)

    def cover(selector, history):
        return premsel.evaluate(corpus, selector=selector, only=mptp / "prove-sample", history=history).cover(
            100
        )

    assert cover("boost", "proofs") > 0.01 + max(cover("knn", "proofs"), cover("bayes", "proofs"))
    assert cover("boost", "nothing") > 0.01 + max(cover("sine", "nothing"), cover("mepo", "nothing"))


def test_a_further_proof_raises_its_premises():
    library, goal = premsel.Library(LIBRARY), "![A,B]: union(B,A) = union(A,B)"
    before = library.rank(goal).names.index("plus_comm")
    library.add_proof("union_comm", ["plus_comm"])
    assert library.rank(goal).names.index("plus_comm") < before


def test_the_latest_proofs_are_those_nearest_to_the_newest_visible_fact():
    hubs = [premsel.Fact(f"hub{it}", features=["hub"]) for it in range(5)]
    theorems = [
        premsel.Fact(f"t{it}", features=[f"f{it}"], proofs=[[f"hub{it // 200}"]] * (it % 2))
        for it in range(1000)
    ]
    library = premsel.Library(premsel.Corpus.from_facts(hubs + theorems))
    for hub, end in (1, 300), (2, 500), (4, 1000):
        visible = [fact.name for fact in hubs + theorems[:end]]
        ranking = library.rank(["new"], 100, visible=visible).names
        assert next(name for name in ranking if name.startswith("hub")) == f"hub{hub}"


@pytest.mark.parametrize("option", ["boost:caution", "knn:caution", "forest:knn.caution"])
def test_caution_moves_dear_premises_down_and_keeps_the_first_32_and_100(option, mptp):
    library = premsel.Library(mptp, selector=option.partition(":")[0])
    careless = premsel.Library(mptp, selector=f"{option}=0")
    lines = dict(
        zip(premsel.Corpus.load(mptp).names, (mptp / "statements.p").read_text().splitlines(), strict=True)
    )
    goal = "![A,B,C]: (r1_tarski(A,B) => r1_tarski(k2_zfmisc_1(A,C), k2_zfmisc_1(k2_xboole_0(B,A),C)))"
    cautious, plain = library.rank(goal, n=128), careless.rank(goal, n=128)
    assert cautious.names[:32] == plain.names[:32] and set(cautious.names[:100]) == set(plain.names[:100])
    assert list(cautious.scores) == sorted(cautious.scores, reverse=True)
    assert library.rank(goal, n=64).names == cautious.names[:64]
    equivalences = [sum("<=>" in lines[name] for name in it.names[32:64]) for it in (cautious, plain)]
    assert equivalences[0] < equivalences[1]


def test_trees_do_not_read_the_signals_that_they_are_denied():
    codes = np.random.default_rng(0).integers(0, 256, (2000, training.WIDTHS[0]), np.uint8)
    ones = np.ones(2000, np.float32)
    table = fitting.Table(codes, codes[:, 3] > 200, ones, 0 * ones, np.full(20, 100))
    splits = [fitting.fit(table, fitting.Stage(20, 4, 0.2), it).feature_importance()[3] for it in ([], [3])]
    assert splits[0] > 0 == splits[1]


def test_an_unknown_signal_is_refused(tmp_path):
    with pytest.raises(premsel.InputError, match="did you mean `cosine`"):
        premsel.train(LIBRARY, tmp_path / "w", without=["cosin"])
