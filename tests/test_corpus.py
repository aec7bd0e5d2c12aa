import gzip

import premsel
import pytest
from conftest import LIBRARY, refusal, run
from premsel import Corpus, Fact, InputError

STATEMENTS = "fof(a, axiom, p(X)).\nfof('b:c', axiom, q).\nfof(t, axiom, p(k)).\n"


def test_four_sources_give_the_same_corpus(write):
    write("lists/seq", "\ufeffa\r\n\r\nb:c \r\nt\r\n")
    write("lists/features.gz", gzip.compress(b't:"p", "k"\ra:\t"p"\rb:c:""\r'))
    write("tptp/statements.p", STATEMENTS + "fof(a, axiom, p(Y)).")
    folders = [write(f"{folder}/deps", "t: a\tb:c \n\n").parent for folder in ("lists", "tptp")]
    problems = write("problems/one.p", STATEMENTS.replace("t, axiom", "t, conjecture")).parent
    objects = Corpus.from_facts(
        [Fact("a", "p(X)"), Fact("b:c", features=["q"]), Fact("t", "p(k)", proofs=[["a", "b:c"]])]
    )
    for corpus in [*map(Corpus.load, [*folders, problems]), objects]:
        assert (corpus.names, corpus.proofs()) == (("a", "b:c", "t"), [("t", ["a", "b:c"])])


def test_problems_are_ordered_so_that_premises_come_first(write):
    write("problems/p1.p", "fof(late, conjecture, r). fof(early, axiom, q).")
    folder = write("problems/p2.p", "fof(early, conjecture, q). fof(base, axiom, p).").parent
    assert Corpus.load(folder).names == ("base", "early", "late")


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"statements.p": STATEMENTS, "deps": "t:a\n\nt:a typo"}, "deps:3: the corpus has no fact `typo`"),
        ({"statements.p": STATEMENTS, "deps": "typo:a"}, "deps:1: the corpus has no fact `typo`"),
        ({"statements.p": STATEMENTS, "deps": "t a"}, "deps:1: expected a fact's name and then `:`"),
        (
            {"statements.p": STATEMENTS + "fof(a, axiom, r)."},
            "statements.p:4: `a` already names a different fact, at ",
        ),
        ({"seq": "a\na", "features": ""}, "seq:2: `a` is listed twice"),
        ({"seq": "a", "features": 'a:"p", "q'}, "features:1: a feature's quotes are never closed"),
        ({"seq": "a", "features": 'a:"p" "q"'}, "features:1: expected a comma"),
        ({"seq": "a", "features": "a:p, q"}, "features:1: expected a feature in double quotes"),
        ({"seq": "a", "features": ""}, "features: the file is empty"),
        ({"seq": "a"}, "a corpus folder needs"),
        ({"statements.p": STATEMENTS}, "the corpus has no proofs"),
    ],
)
def test_a_bad_corpus_is_refused(write, files, message):
    paths = [write(f"corpus/{name}", text) for name, text in files.items()]
    assert message in refusal("eval", paths[0].parent)


def test_a_dependency_that_is_not_older_reaches_no_ranking(write, tmp_path):
    deps = (LIBRARY / "deps").read_text()
    late = write("late", deps.replace("subset_refl:", "subset_refl:subset_refl length_snoc "))
    for selector in "knn", "bayes", "boost":
        done = run(
            "eval", LIBRARY, "--deps", late, "--selector", selector, "--predictions", tmp_path / "late.out"
        )
        run("eval", LIBRARY, "--selector", selector, "--predictions", tmp_path / "clean.out")
        assert "ignoring 1 dependencies" in done.stderr
        assert (tmp_path / "late.out").read_text() == (tmp_path / "clean.out").read_text()


def test_python_objects_are_checked():
    with pytest.raises(InputError, match="no fact `b`"):
        Corpus.from_facts([Fact("a", "p", proofs=[["b"]])])
    with pytest.raises(InputError, match="single string"):
        Corpus.from_facts([Fact("a", features="pq")])
    with pytest.raises(InputError, match="in the statement of `a`"):
        Corpus.from_facts([Fact("a", "p &")])


def test_exported_features_rank_like_the_statements(write, tmp_path):
    features = write(
        "features", run("features", LIBRARY / "statements.p", "--features", "sym,trm0,mat").stdout
    )
    direct = premsel.evaluate(LIBRARY, selector="bayes", features="sym,trm0,mat")
    assert premsel.evaluate(
        Corpus.load(LIBRARY, feature_file=features), selector="bayes"
    ).summary() == pytest.approx(direct.summary(), abs=0.01)
