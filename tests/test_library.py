import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from conftest import EXAMPLES, LIBRARY, SELECTORS, refusal, run
from premsel import Goal, InputError, Library

GOALS = [
    "![A,B]: subset(meet(A,B), union(A,B))",
    "![L]: at_most(zero, length(L))",
    "![A]: big(power(A), A)",
    Goal("p", {"tag": 2}),
]
EVERY_INDEX = "sym,trm0,pat,mat,matu,abs,uni,tag"


def behaviour(library):
    return [(names, scores.tolist()) for names, scores in library.rank_many(GOALS, 20)]


def learn_more(library, name):
    library.add(
        name,
        f"![A]: big(power(A), meet(A, {name}))",
        features={"tag": 3, name: 1},
        premises=["power_def", "meet_def"],
    )
    library.add_proof("union_comm", ["extensionality", "union_def", name])


@pytest.mark.parametrize("selector", SELECTORS)
def test_a_loaded_library_ranks_and_learns_like_the_saved_one(selector, tmp_path):
    library = Library(LIBRARY, selector=selector, features=EVERY_INDEX)
    checkpoint, original = library.checkpoint(), behaviour(library)
    learn_more(library, "first")
    library.save(tmp_path / "saved")
    copies = [Library.load(tmp_path / "saved"), pickle.loads(pickle.dumps(library))]
    for it in library, *copies:
        learn_more(it, "second")
    assert behaviour(copies[0]) == behaviour(copies[1]) == behaviour(library) != original
    copies[0].rollback(checkpoint)
    assert behaviour(copies[0]) == original


@pytest.mark.parametrize("selector", SELECTORS)
def test_a_rollback_leaves_no_trace(selector):
    library, untouched = (Library(LIBRARY, selector=selector, features=EVERY_INDEX) for _ in range(2))
    checkpoint = library.checkpoint()
    for name in "first", "second":
        library.extend("tff(t, type, big: $tType).")
        learn_more(library, name)
        later = library.checkpoint()
        library.rollback(checkpoint)
        assert name not in library and behaviour(library) == behaviour(untouched)
    with pytest.raises(InputError, match="rollback went past it"):
        library.rollback(later)
    for it in library, untouched:
        learn_more(it, "third")
    assert behaviour(library) == behaviour(untouched)


@pytest.mark.parametrize("selector", SELECTORS)
def test_visible_forced_and_banned_facts(selector):
    library = Library(LIBRARY, selector=selector)
    visible = ["meet_left", "meet_right", "union_left", "subset_trans"]
    ranking = library.rank(GOALS[0], 3, visible=visible, force=["plus_comm", "plus_comm"], ban=["meet_left"])
    assert (
        ranking.names[0] == "plus_comm"
        and set(ranking.names[1:]) < set(visible[1:])
        and len(ranking.names) == 3
    )
    assert ranking.scores.dtype == np.float32 and all(np.diff(ranking.scores) <= 0)
    assert library.rank(GOALS[0], 1, force=["plus_comm", "plus_zero"]).names == ["plus_comm"]
    assert library.rank(GOALS[0], visible=[]).names == Library(selector=selector).rank(GOALS[0]).names == []
    with pytest.raises(InputError, match="both forced and banned"):
        library.rank(GOALS[0], force=["plus_comm"], ban=["plus_comm"])


@pytest.mark.parametrize(
    "change",
    [
        lambda library: library.add("new", "p(", premises=["subset_def"]),
        lambda library: library.add("new", "p(q)", premises=["subset_def", "typo"]),
        lambda library: library.add("subset_def", "p(q)"),
        lambda library: library.add("subset_def", features=["f"]),
        lambda library: library.add("new", features={"f": float("nan")}),
        lambda library: library.add("new", "fof(a, axiom, p). fof(b, axiom, q)."),
        lambda library: library.add_proof("subset_refl", ["typo"]),
        lambda library: library.extend("fof(new, axiom, p(q)). fof(subset_def, axiom, r)."),
    ],
)
def test_a_refused_change_leaves_the_library_as_it_was(change):
    library = Library(LIBRARY)
    before = behaviour(library), library.corpus()._core.fingerprint()
    with pytest.raises(InputError):
        change(library)
    assert (behaviour(library), library.corpus()._core.fingerprint()) == before


@pytest.mark.parametrize("selector", SELECTORS)
def test_a_library_of_given_features_grows_from_nothing(selector):
    library = Library(selector=selector, features="sym")
    for name in "abc":
        library.add(name, features=[name, "common"])
    assert library.rank(["b"], 1).names == ["b"]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="only where processes fork")
def test_a_fork_can_rank_and_learn_after_its_parent_has():
    script = (
        "import multiprocessing, premsel, sys\n"
        "def ask(goal): return library.rank(goal, 3).names, premsel.evaluate(sys.argv[1])\n"
        "library, goal = premsel.Library(sys.argv[1]), 'subset(meet(a, b), a)'\n"
        "print(ask(goal))\n"
        "with multiprocessing.get_context('fork').Pool(2) as pool:\n"
        "    print(*pool.map_async(ask, [goal] * 4).get(30), sep='\\n')"
    )
    own, *forked = subprocess.check_output([sys.executable, "-c", script, LIBRARY], text=True).splitlines()
    assert forked == [own] * 4 and "meet_left" in own


def test_threads_share_a_library():
    library = Library(LIBRARY, selector="forest:trees=4,frequency=2+boost")

    def work(number):
        library.add(f"t{number}", f"p{number}(union(A,B))", premises=["union_def"])
        return library.rank_many([f"p{number}(union(A,B))"] * 2, 100)[1].names

    with ThreadPoolExecutor(8) as threads:
        assert all(f"t{number}" in names[:10] for number, names in enumerate(threads.map(work, range(200))))
    assert len(library) == 244


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data[:20], "cut off"),
        (lambda data: data[:-1], "cut off"),
        (lambda data: data + b"\n", "damaged"),
        (lambda data: data[:999] + bytes([data[999] ^ 1]) + data[1000:], "damaged"),
        (lambda data: data[:16] + b"\xff" * 8 + data[24:], "cut off"),
        (lambda data: data[:8] + b"\x63" + data[9:], "version 99, from a newer premsel"),
    ],
)
def test_a_damaged_file_is_refused_with_its_cause(damage, message, write):
    path = write("saved", damage(Library(LIBRARY, selector="knn").__getstate__()))
    assert message in refusal("rank", EXAMPLES / "goal.p", "--corpus", path)


def test_commands_take_a_saved_library(tmp_path):
    run("learn", LIBRARY, "-o", tmp_path / "saved", "--selector", "bayes")
    for arguments in ["rank", EXAMPLES / "goal.p"], ["prune", EXAMPLES / "problem.p"]:
        assert (
            run(*arguments, "--corpus", tmp_path / "saved").stdout
            == run(*arguments, "--corpus", LIBRARY, "--selector", "bayes").stdout
        )
