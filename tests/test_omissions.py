"""Nothing is dropped or passed through in silence."""

import io
import json
import sqlite3
from contextlib import closing

import premsel
import pytest
from conftest import LIBRARY, refusal, run
from premsel import Corpus, Fact, Problem
from premsel.runs.store import DefaultStore, Store

VARIABLES = [f"X{number}" for number in range(600)]
# Lowering gives `c` all 600 variables as arguments, at each of its 600 occurrences.
WIDE_LET = (
    f"![{', '.join(f'{name}: $i' for name in VARIABLES)}]: "
    f"$let(c: $i, c := f({', '.join(VARIABLES)}), {' | '.join(['p(c)'] * 600)})"
)


def test_prune_leaves_out_and_reports_a_premise_that_it_cannot_lower(write):
    done = run(
        "prune",
        write("p.p", f"tff(wide, axiom, {WIDE_LET}).\ntff(a, axiom, p(d)). tff(g, conjecture, p(c))."),
    )
    assert "$let" not in done.stdout and done.stdout.startswith("% left out: ")
    assert "p.p:1: `wide` has a construct that provers misread" in done.stderr
    assert premsel.info(Problem.parse(done.stdout))["roles"]["axiom"] == 1


def test_prune_refuses_a_goal_that_it_cannot_lower(write):
    problem = write("p.p", f"tff(a, axiom, p(d)).\ntff(g, conjecture, {WIDE_LET}).")
    assert "p.p:2: `g` has a construct that provers misread" in refusal("prune", problem)


def test_a_premise_that_no_prover_could_be_given_is_reported(write, tmp_path):
    axioms = f"tff(wide, axiom, {WIDE_LET}). tff(a, axiom, p(d))."
    problem = write("p.p", f"{axioms} tff(g, conjecture, p(c)).")
    done = run("prove", problem, "--prover", "z3", "--time-limit", 3, "--json", status=1)
    assert (
        list(json.loads(done.stdout)["left_out"]) == ["wide"]
        and "left out: `wide` cannot be lowered" in done.stderr
    )
    corpus = write("corpus.p", f"{axioms} tff(g, axiom, p(c)).")
    options = "--only", write("only", "g"), "--prover", "z3", "--slices", 8
    done = run("reprove", corpus, *options, "--json")
    assert json.loads(done.stdout)["left_out"] == 1 and "left out: `wide`" in done.stderr
    assert "left out: `wide`" in run("loop", corpus, *options, "-o", tmp_path / "deps").stderr


def test_the_shipped_weights_are_not_scored_on_the_theorems_that_they_were_fitted_on(shared):
    directory = shared / "corpora" / "hol4-grunge"
    corpus = Corpus.load(directory)
    train, test = (corpus.select(directory / name)[1::50] for name in ("train", "test"))
    for selector in "boost", "boost:preset=provers", "knn+boost":
        evaluation = premsel.evaluate(corpus, selector=selector, only=train + test, n=16)
        assert len(train) / 3 < evaluation.fitted <= len(train)
        assert {theorem.name for theorem in evaluation.theorems} >= set(test)
        assert evaluation.fitted + len(evaluation.theorems) == len(train + test)
    assert premsel.evaluate(corpus, selector="knn", only=train, n=16).fitted == 0


def test_all_methods_of_an_experiment_are_scored_on_the_same_theorems(write, tmp_path):
    corpus, shipped = Corpus.load(LIBRARY), premsel._core.Weights.shipped()
    theorems = [theorem for theorem, _ in corpus.proofs()]
    stages = json.loads(shipped.stages())
    weights = premsel._core.Weights(json.dumps([*stages[:-1], stages[-1][:-1]]))
    write("own", weights.to_bytes([(corpus._core, theorems[:10])], None))
    methods = "".join(f'[[method]]\nselector = "{name}"\n' for name in ("knn", "boost:weights=own"))
    config = write("config.toml", f"[[corpus]]\npath = {json.dumps(str(LIBRARY))}\n{methods}")
    rankings = [record["ranking"] for record in premsel.run_experiment(config, tmp_path / "results")["runs"]]
    assert [(ranking["theorems"], ranking["summary"]["fitted"]) for ranking in rankings] == [
        (theorems[10:], 10)
    ] * 2


def count_attempts(path):
    with closing(sqlite3.connect(path)) as database:
        return database.execute("SELECT count(*) FROM attempts").fetchone()[0]


def test_a_merge_that_does_not_fit_the_default_store_changes_nothing(tmp_path):
    for name, numbers in ("small", range(10)), ("large", range(10, 20_010)):
        with closing(Store(tmp_path / name)) as store, store._write_transaction():
            store._insert([(f"{number:064}", "e", "2.6", 1, "timeout", 1, "[]", "") for number in numbers])
    limit = {"PREMSEL_STORE_MEGABYTES": "1"}
    assert "merged 10 new" in run("merge", tmp_path / "small", env=limit).stderr
    assert "nothing was merged" in refusal("merge", tmp_path / "large", env=limit)
    assert count_attempts(DefaultStore().path) == 10
    assert premsel.merge([tmp_path / "large"]) == 20_000 and count_attempts(DefaultStore().path) == 20_010


def test_adding_a_fact_again_never_discards_features():
    library = premsel.Library()
    library.add("a", "p(c)", features=["one", "two"])
    library.add("a", "p(c)", features=["two", "one"])
    library.add("a", "p(c)")
    with pytest.raises(premsel.InputError, match="`a` exists with other features"):
        library.add("a", "p(c)", features=["three"], premises=["a"])
    assert library.corpus().facts() == [Fact("a", "p(c)", {"one": 1, "two": 1}, [])]


@pytest.mark.parametrize(
    "add",
    [
        lambda library: library.add("bad", "tff(bad, axiom, p(c))."),
        lambda library: library.add("bad", "$less(c, d)"),
        lambda library: library.extend("tff(good, axiom, p(2)). tff(bad, axiom, p(1, 2))."),
        lambda library: library.extend("tff(again, type, p: $i > $o)."),
    ],
)
def test_an_ill_typed_addition_is_refused_and_changes_nothing(add):
    library = premsel.Library()
    library.extend("tff(t, type, p: $int > $o). tff(a, axiom, p(1)).")
    with pytest.raises(premsel.InputError, match="is ill-typed"):
        add(library)
    assert len(library) == 1 and library.prove("tff(g, conjecture, p(1)).").proved


@pytest.mark.parametrize("selector", [None, "knn"])
def test_a_library_proves_without_its_facts_that_serve_only_for_ranking(selector):
    library = premsel.Library(Corpus.from_facts([Fact("ill_typed", "tff(ill_typed, axiom, $less(c, 1)).")]))
    library.add("open", "q(X)")
    library.add("a", "q(c)")
    result = library.prove("q(c)", selector=selector)
    assert result.premises == ["a"] and result.left_out.keys() == {"ill_typed", "open"}
    assert "no quantifier binds" in result.left_out["open"] and "open" in library.rank("q(d)").names


@pytest.mark.parametrize("content", [b"", b"\n% nothing\n", b"\x89PRE"])
def test_an_empty_or_cut_off_file_is_no_library(content, write):
    path = write("library.premsel", content)
    for arguments in (
        ("serve", "--corpus", path),
        ("rank", write("g.p", "fof(g, conjecture, p)."), "--corpus", path),
    ):
        message = refusal(*arguments, stdin="")
        assert (
            "library.premsel: " in message
            and ("cut off" if content[:1] == b"\x89" else "no formulas") in message
        )


@pytest.mark.parametrize(
    "name", ["train", "test-sample", "deps-atp", "modules.tsv", "tags", "statements.p.gz"]
)
def test_saving_a_corpus_leaves_no_list_of_an_earlier_one(name, tmp_path):
    old, new = (Corpus.from_facts([Fact(fact_name, "p")]) for fact_name in ("old", "new"))
    old.save(tmp_path)
    (tmp_path / name).write_text("old\n")
    with pytest.raises(premsel.InputError, match=f"{name}: this file belongs to an earlier corpus"):
        new.save(tmp_path)
    assert (tmp_path / "seq").read_text() == "old\n"


def test_saving_the_same_corpus_again_keeps_its_lists(tmp_path):
    corpus = Corpus.from_facts([Fact("a", "p")])
    corpus.save(tmp_path)
    (tmp_path / "train").write_text("a\n")
    corpus.save(tmp_path)
    assert (tmp_path / "train").read_text() == "a\n"


def test_every_reply_of_the_server_is_json_and_it_goes_on():
    identifiers = [
        "1e999",
        "-1e999",
        '{"a": [1e999]}',
        *("[" * depth + "]" * depth for depth in range(102, 200_000, 997)),
    ]
    requests = [
        f'{{"op": "info", "id": {identifier}}}'.encode() for identifier in [*identifiers, '[{"a": 1.5}]']
    ]
    replies = io.BytesIO()
    premsel.serve(premsel.Library(), requests, replies)
    *refused, last = (
        json.loads(line, parse_constant=pytest.fail) for line in replies.getvalue().splitlines()
    )
    assert [reply["ok"] for reply in refused] == [False] * len(identifiers) and last["id"] == [{"a": 1.5}]


@pytest.mark.parametrize("returned", [None, [None], [[None]], [[["a"]]], 3, ["subset_def"]])
def test_a_custom_ranker_that_returns_no_names_is_named_in_the_error(returned):
    class Broken:
        def learn(self, facts):
            pass

        def rank(self, goals, n):
            return returned

    for run_ranker in (
        lambda: premsel.evaluate(LIBRARY, selector=Broken),
        lambda: premsel.rank(Problem.parse("fof(g, conjecture, p)."), LIBRARY, selector=Broken),
    ):
        with pytest.raises(premsel.InputError, match=r"`Broken\.rank` must return a list of names"):
            run_ranker()
