"""A goal that is a fact of the corpus sees only what is older, in every workflow."""

import random

import premsel
import pytest
from conftest import SELECTORS
from premsel import Corpus, Fact, Problem
from premsel.provers.execution import Wardens
from premsel.provers.prover import Outcome, Verdict
from premsel.sources import TaskFactory

FACT_COUNT = 300
THEOREMS = [f"t{number}" for number in (200, 90, 299, 91, 250, 40)]


@pytest.fixture(scope="module")
def corpus():
    rng, facts = random.Random(0), []
    for number in range(FACT_COUNT):
        atoms = [f"p{rng.randrange(25)}(f{rng.randrange(1 + number // 8)}(X))" for _ in range(3)]
        proofs = [[f"t{rng.randrange(number)}" for _ in range(3)]] if number > 5 else []
        facts.append(Fact(f"t{number}", "![X]: (({} & {}) => {})".format(*atoms), proofs=proofs))
    return Corpus.from_facts(facts)


def make_goal(corpus, theorem, axioms=""):
    return Problem.parse(f"{axioms}fof({theorem}, conjecture, {corpus.statement(theorem)}).")


def cut_corpus(corpus, theorem):
    return Corpus.from_facts(corpus.facts()[: corpus.names.index(theorem)])


def rank_names(task):
    return [task.name(fact) for fact, _ in task.rank(None, 40, [])]


@pytest.mark.parametrize("selector", SELECTORS)
@pytest.mark.parametrize("has_axioms", [False, True])
def test_a_shared_corpus_ranks_each_goal_as_the_older_facts_alone_do(corpus, selector, has_axioms):
    axioms = [Problem.parse("fof(own, axiom, p1(f0(c))).")] if has_axioms else []
    factory = TaskFactory(corpus, selector, None, [corpus, *axioms])
    tasks = {theorem: factory.open_task(make_goal(corpus, theorem)) for theorem in THEOREMS}
    for theorem, task in tasks.items():
        older = cut_corpus(corpus, theorem)
        expected = TaskFactory(older, selector, None, [older, *axioms]).open_task(make_goal(corpus, theorem))
        assert rank_names(task) == rank_names(expected) != []
        assert sorted(task.problem(list(memoryview(task.premises()).cast("I"))).premise_names()) == sorted(
            [*older.names, *(["own"] if has_axioms else [])]
        )


def test_a_batch_learns_the_proofs_that_it_finds_only_for_later_goals(corpus):
    factory = TaskFactory(corpus.with_proofs([]), "knn", None)

    def list_known_proofs(theorem):
        return Corpus(factory.open_task(make_goal(corpus, theorem)).corpus()).proofs()

    factory.open_task(make_goal(corpus, "t200")).record_proof(["t3", "t100"])
    assert list_known_proofs("t200") == list_known_proofs("t150") == []
    assert list_known_proofs("t201") == [("t200", ["t3", "t100"])]
    outsider = factory.open_task(Problem.parse("fof(other, conjecture, p1(c))."))
    assert Corpus(outsider.corpus()).proofs() == [("t200", ["t3", "t100"])]


def test_every_workflow_gives_a_prover_the_same_first_problem(corpus, monkeypatch, tmp_path):
    texts = []
    monkeypatch.setattr(
        Wardens, "run", lambda _, attempt: texts.append(attempt.text) or Outcome(Verdict.CONTRADICTORY)
    )

    def get_first_text(prove):
        texts.clear()
        prove()
        return texts[0]

    options = {"provers": "z3", "selector": "knn", "jobs": 1}
    goal, library = make_goal(corpus, "t250"), premsel.Library(corpus)
    expected = get_first_text(lambda: premsel.prove(goal, cut_corpus(corpus, "t250"), **options))
    workflows = [
        lambda: premsel.prove(goal, corpus, **options),
        lambda: premsel.prove(goal, corpus, axioms=corpus, **options),
        lambda: list(premsel.prove_all([goal], corpus, **options)),
        lambda: library.prove(f"fof(t250, conjecture, {corpus.statement('t250')}).", **options),
        lambda: premsel.reprove(corpus, only=["t250"], store=tmp_path / "reprove", **options),
        lambda: premsel.loop(corpus, tmp_path / "deps", only=["t250"], store=tmp_path / "loop", **options),
    ]
    assert [get_first_text(workflow) == expected for workflow in workflows] == [True] * len(workflows)


def test_a_conjecture_that_was_proved_from_a_later_fact_is_no_premise():
    facts = [
        Fact("open", "fof(open, conjecture, p).", proofs=[["true", "later"]]),
        Fact("true", "q"),
        Fact("goal", "p | r"),
        Fact("later", "p & q"),
    ]
    corpus = Corpus.from_facts([facts[1], facts[0], *facts[2:]])
    assert premsel.prove(make_goal(corpus, "goal"), corpus).status == "CounterSatisfiable"
