"""A user's own ranker, wherever a selector goes; and what results and corpora offer a user."""

import inspect
import json
import subprocess
import sys

import premsel
import pytest
from conftest import EXAMPLES, LIBRARY, random_facts, refusal, run
from premsel import Corpus, Fact, InputError, Problem, selectors

NEWEST = '''
class Newest:
    """Ranks the newest facts first, and checks that nothing later reaches it."""

    def __init__(self):
        self.names = []

    def learn(self, facts):
        for fact in facts:
            assert all(set(proof) <= set(self.names) for proof in fact.proofs)
            self.names.append(fact.name)

    def rank(self, goals, n):
        assert not any(goal.name in self.names or goal.proofs for goal in goals)
        return [self.names[::-1][:n] for _ in goals]
'''
exec(NEWEST)
Newest = globals()["Newest"]
CORPUS = Corpus.load(LIBRARY)


def newest_rankings():
    return {
        theorem: list(CORPUS.names[: CORPUS.names.index(theorem)][::-1]) for theorem, _ in CORPUS.proofs()
    }


def test_a_rankings_file_scores_as_the_selector_that_wrote_it(tmp_path):
    written = json.loads(
        run("eval", LIBRARY, "--selector", "knn", "--predictions", tmp_path / "p", "--json").stdout
    )
    assert json.loads(run("eval", LIBRARY, "--rankings", tmp_path / "p", "--json").stdout) == written


def test_an_object_its_class_its_file_and_its_rankings_are_one_selector(write):
    forms = [Newest(), Newest, f"python:file={write('mine.py', NEWEST)},name=Newest", newest_rankings()]
    scores = [premsel.evaluate(CORPUS, selector=form).summary() for form in [*forms, forms[0]]]
    assert all(it == scores[0] for it in scores) and 0 < scores[0]["cover16"] < 1


def test_a_fusion_with_ones_own_rankings_is_the_cores_fusion(tmp_path):
    premsel.evaluate(CORPUS, selector="knn", predictions=tmp_path / "p")
    own, built_in = (
        premsel.evaluate(CORPUS, selector=f"{it}+bayes") for it in (f"rankings:file={tmp_path / 'p'}", "knn")
    )
    assert own.rows() == built_in.rows()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda names: ["nothing"], "ranks `nothing` for `length_suffix`, but that is no fact before it"),
        (lambda names: [*names, "length_suffix"], "ranks `length_suffix`"),
        (lambda names: [], "has no premises for `length_suffix`"),
    ],
)
@pytest.mark.parametrize("use", [premsel.evaluate, premsel.reprove])
def test_unknown_names_and_empty_rankings_are_errors(change, cause, use):
    rankings = newest_rankings()
    rankings["length_suffix"] = change(rankings["length_suffix"])
    with pytest.raises(InputError, match=cause):
        use(CORPUS, selector=rankings, only=["length_suffix"])


def test_a_bad_rankings_file_is_refused_with_its_line(write):
    assert "r:2: the corpus has no fact `nothing`" in refusal(
        "eval", LIBRARY, "--rankings", write("r", "\nlength_suffix:nothing")
    )


@pytest.mark.parametrize("selector", [{}, 7, "rankings", "python:file=x", lambda: 7])
def test_what_is_no_selector_gets_a_message(selector):
    with pytest.raises(InputError):
        premsel.evaluate(CORPUS, selector=selector)


def test_ones_own_ranker_ranks_and_proves_a_problem(write):
    text = "fof(a, axiom, p). fof('b c', axiom, p => q). fof(d, axiom, r). fof(g, conjecture, q)."
    problem = Problem.parse(text)
    assert [it.name for it in premsel.rank(problem, selector=Newest, n=2)] == ["d", "b c"]
    assert [it.name for it in premsel.rank(problem, LIBRARY, selector=Newest)] == ["d", "b c", "a"]
    file = write("r", "other:x y\ng:'b c' a\n")
    assert [it.name for it in premsel.rank(problem, selector=f"rankings:file={file}")] == ["b c", "a"]
    assert premsel.prove(problem, selector=selectors.fusion(Newest, "boost")).proved
    with pytest.raises(InputError, match="a library takes only"):
        premsel.Library(selector=Newest)


def test_ones_own_ranker_serves_reprove_loop_and_an_experiment(write, tmp_path):
    settings = {"selector": Newest, "provers": "z3", "slices": [6], "time_limit": 0.2}
    proofs = premsel.reprove(CORPUS, **settings).proofs
    assert proofs and all(set(used) <= set(newest_rankings()[it][:6]) for it, used in proofs.items())
    assert premsel.loop(CORPUS, tmp_path / "deps", rounds=1, **settings)[0].new_proofs == len(proofs)
    write("mine.py", NEWEST)
    method = "[[method]]\nselector = 'python:file=mine.py,name=Newest'"
    config = f"[[corpus]]\npath = {json.dumps(str(LIBRARY))}\n{method}"
    [found] = premsel.run_experiment(write("e.toml", config), tmp_path / "out")["tables"]["ranking"]
    assert found["cover16"] == premsel.evaluate(CORPUS, selector=Newest).cover(16)


def test_results_have_short_reprs_rows_and_any_cover():
    evaluation = premsel.evaluate(CORPUS)
    reproval = premsel.reprove(CORPUS, only=["length_suffix"], provers="z3")
    result = premsel.prove(EXAMPLES / "problem.p", proof=True)
    assert all(len(repr(it)) < 200 for it in (evaluation, reproval, result, premsel.Library(CORPUS)))
    assert [it["cover16"] for it in evaluation.rows()] == evaluation.values("cover16")
    assert sum(evaluation.values("cover8")) == pytest.approx(evaluation.cover(8) * len(evaluation.rows()))
    assert [(it["theorem"], it["premises"]) for it in reproval.rows()] == list(reproval.proofs.items())
    with pytest.raises(InputError, match="no measure `speed`"):
        evaluation.values("speed")


def test_commands_name_the_theorems_proved_the_measures_and_the_formulas(write):
    only = write("only", "length_suffix")
    assert "proof of length_suffix: " in run("reprove", LIBRARY, "--only", only).stdout
    proofs = json.loads(run("reprove", LIBRARY, "--only", only, "--json").stdout)["proofs"]
    assert {"at_most_def", "length_append"} <= set(proofs["length_suffix"])
    assert "rank of the last of them" in run("eval", LIBRARY).stdout
    assert "says:    ! [A, B]" in run("rank", EXAMPLES / "problem.p", "--explain").stdout


def test_info_counts_a_corpus_and_a_saved_library(tmp_path):
    premsel.Library(CORPUS, selector="knn").save(tmp_path / "saved")
    folder, saved = (json.loads(run("info", it, "--json").stdout) for it in (LIBRARY, tmp_path / "saved"))
    assert (
        (folder["facts"], folder["proofs"])
        == (len(CORPUS), len(CORPUS.proofs()))
        == (saved["facts"], saved["proofs"])
    )
    assert list(saved["selector"]) == ["knn"]


@pytest.mark.parametrize(
    "corpus",
    [
        CORPUS,
        Corpus.from_facts(random_facts(1)),
        Corpus.from_facts(
            [
                Fact("it's a:b", "tff(t, type, p: $int > $o). tff(other, lemma, p(1)).", ["a tag"]),
                Fact("2", "tff(x, axiom, p(2)).", proofs=[["it's a:b"]]),
            ]
        ),
    ],
    ids=["statements", "features", "awkward"],
)
def test_a_corpus_that_is_written_out_reads_back_the_same(corpus, tmp_path):
    corpus.save(tmp_path / "new")
    assert Corpus.load(tmp_path / "new").facts() == corpus.facts()


def test_writing_a_corpus_loses_nothing(tmp_path, write):
    with pytest.raises(InputError, match="has a feature with a weight"):
        Corpus.from_facts([Fact("a", features={"f": 2.0})]).save(tmp_path / "weighted")
    run("data", "export", LIBRARY, "-o", tmp_path / "copy")
    assert "will not write over it" in refusal("data", "export", tmp_path / "copy", "-o", tmp_path / "copy")
    assert "would be read as a part" in refusal(
        "data", "export", EXAMPLES / "problem.p", "-o", tmp_path / "copy"
    )


def test_coqhammer_can_be_pointed_at_boost(write):
    files = [write("syms", 'a:"x"\nb:"y"\nc:"x", "y"\n'), write("deps", "c:a\n"), write("seq", "a\nb\nc\n")]

    def saved(program, method):
        subprocess.run(
            [program, *files, "-p", method, "-x", files[0].with_name("saved")], input=b"", check=True
        )
        return list(premsel.Library.load(files[0].with_name("saved")).settings()["selector"])

    assert saved("premsel-predict-boost", "knn") == ["boost"] != saved("premsel-predict", "knn")


def test_every_public_name_has_a_docstring_and_a_signature():
    public = [getattr(premsel, name) for name in premsel.__all__]
    members = [
        it for kind in public if isinstance(kind, type) for name, it in vars(kind).items() if name[0] != "_"
    ]
    functions = [getattr(it, "__func__", it) for it in members if callable(getattr(it, "__func__", it))]
    assert [it for it in public + functions if not it.__doc__] == []
    # This evaluates annotations, so one that names what is imported lazily must be in quotes.
    written = [it for it in public + functions if callable(it) and it is not premsel.InputError]
    assert len([inspect.signature(it) for it in written]) > 50


def test_the_example_of_embeddings_runs():
    for module in "onnxruntime", "tokenizers", "huggingface_hub":
        pytest.importorskip(module, reason=f"the example of embeddings needs {module} and its model")
    listed = EXAMPLES / "library" / "deps"
    theorems = "\n".join(line.partition(":")[0] for line in listed.read_text().splitlines())
    command = [sys.executable, EXAMPLES / "embeddings.py", LIBRARY, "/dev/stdin"]
    printed = subprocess.run(command, input=theorems, capture_output=True, text=True, check=True).stdout
    assert [line.split()[0] for line in printed.splitlines()] == ["boost", "Embeddings", "boost+Embeddings"]
