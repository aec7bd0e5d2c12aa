"""What an earlier release stored opens whole. `data/` has files that those releases wrote."""

import json
import re
import tarfile
from pathlib import Path

import premsel
import pytest
from conftest import LIBRARY
from premsel import Library, selectors

DATA = Path(__file__).parent / "data"
NAMES = ["boost", "own", "knn", "bayes", "forest", "sine", "mepo", "fusion"]


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    """A library for each selector, and in `expected.json` what release 0.1 said of each."""
    folder = tmp_path_factory.mktemp("old")
    with tarfile.open(DATA / "written-by-0.1.tar.xz") as archive:
        for member in archive:
            (folder / member.name).write_bytes(archive.extractfile(member).read())
    return folder


def state(library, goals):
    found = {"names": library.corpus().names, "proofs": library.corpus().proofs()}
    return json.loads(json.dumps(found | {"rankings": [library.rank(goal, 12).names for goal in goals]}))


def assert_same(library, goals, expected, name):
    found = state(library, goals)
    # The shipped weights are no part of a library, and may be better ones by now.
    assert found == (expected | {"rankings": found["rankings"]} if name == "boost" else expected)


@pytest.mark.parametrize("name", NAMES)
def test_a_library_of_format_1_opens_whole_and_saves_as_format_2(old, name, tmp_path):
    record = json.loads((old / "expected.json").read_text())
    expected = record["libraries"][name]
    Library.load(old / f"{name}.premsel").save(tmp_path / "new")
    for library in Library.load(old / f"{name}.premsel"), Library.load(tmp_path / "new"):
        # The k-NN of 0.1 knew no caution, and its forest no bound on leaves.
        settings = re.sub(r'("pool": \d+)', r'\1, "caution": 0.0', json.dumps(expected["settings"]))
        settings = settings.replace('"leaf_size"', '"most_leaves": 0, "leaf_size"')
        assert library.settings() == json.loads(settings)
        assert_same(library, record["goals"], expected["saved"], name)
        library.rollback(1)
        assert_same(library, record["goals"], expected["checkpoint"], name)
        assert library.checkpoint() == 2


def test_statements_of_format_1_keep_their_meaning(old):
    goal = premsel.Problem.parse("fof(g, conjecture, 'it\\'s').")
    corpus = premsel.Corpus.load(old / "knn.premsel")
    pruned = premsel.prune(goal, corpus, selector="sine", n=1)
    assert re.search(r"'with space', axiom, 'Odd one'\(\w+,\w+\) & 'it\\'s'", pruned) and " != " in pruned


def test_a_library_with_every_selector_and_index_opens():
    library = Library.load(DATA / "library-1.premsel")
    assert library.corpus().proofs() == [("comm_1", ["comm"])]
    library.add("comm_2", "plus(a,c) = plus(c,a)", premises=["comm"])
    assert library.rank("plus(b,c) = plus(c,b)", 1).names == ["comm"]
    library.rollback(1)
    assert library.corpus().names == ("comm", "other")


def test_a_library_whose_indexes_other_code_made_learns_afresh():
    """It has the same content as `library-1.premsel`."""
    old, new = (Library.load(DATA / f"library-{version}.premsel") for version in (1, 2))
    goals = ["plus(b,c) = plus(c,b)"]
    assert (state(new, goals), new.settings()) == (state(old, goals), old.settings())
    new.rollback(1)
    assert new.corpus().names == ("comm", "other")


def test_only_the_users_own_weights_are_stored_and_only_once(old):
    def size(selector):
        return len(Library(LIBRARY, selector=selector).__getstate__())

    own = (old / "own.weights").stat().st_size
    assert (
        size("boost") - size("knn")
        < 100
        > size(selectors.boost(weights=selectors.SHIPPED_WEIGHTS)) - size("knn")
    )
    assert 0.9 * own < size(selectors.boost(weights=old / "own.weights")) - size("knn") < 1.1 * own
    assert len(Library.load(old / "boost.premsel").__getstate__()) < 2 * size("knn")


def test_weights_of_format_1_rank_as_they_did(old):
    record, library = json.loads((old / "expected.json").read_text()), Library.load(old / "own.premsel")
    again = Library(library.corpus(), selector=selectors.boost(weights=old / "own.weights", caution=1))
    assert state(again, record["goals"]) == record["libraries"]["own"]["saved"]


def test_a_store_of_format_1_keeps_its_attempts(old, tmp_path):
    assert (
        premsel.merge([old / "attempts.sqlite"])
        == premsel.merge([old / "attempts.sqlite"], tmp_path / "s")
        == 27
    )
