"""Many problems on one knowledge base, and the search for a contradiction in it."""

import gzip
import json
import os
import random
import re
import subprocess
import sys
import tarfile

import premsel
import pytest
from conftest import LIBRARY, refusal, run
from premsel import Problem, server
from premsel.provers.execution import Wardens
from premsel.provers.prover import Outcome, Verdict
from premsel.runs import batches
from premsel.sources import TaskFactory

BASE = "fof(mortal, axiom, ![X]: (man(X) => mortal(X))). fof(plato, axiom, man(plato)).\n"
SOCRATES = "fof(own, axiom, man(socrates)). fof(g, conjecture, mortal(socrates))."
ENDLESS = (
    "fof(a, axiom, ![X]: ?[Y]: (less(X, Y) & ![Z]: (less(Z, X) => less(Z, Y)) & ~less(X, X)))."
    "fof(g, conjecture, done)."
)


def statuses(text):
    return {name: status for status, name in re.findall(r"^% SZS status (\w+) for (.*)$", text, re.MULTILINE)}


def results(problems, *corpus, **settings):
    found = premsel.prove_all(problems, *corpus, **{"provers": "z3", "time_limit": 5} | settings)
    return {os.path.basename(problem): result for problem, result in found}  # noqa: PTH119


def test_each_problem_has_the_shared_axioms_and_its_own_but_no_others(write):
    files = {
        "a.p": SOCRATES,
        "b.p": "fof(g, conjecture, mortal(socrates)).",
        "broken.p": "\nfof(g, conjecture, mortal(",
        "c.p": "fof(g, conjecture, mortal(plato)).",
        "d.p": "fof(own, axiom, ~man(socrates)). fof(g, conjecture, ~man(socrates)).",
    }
    paths = [write(name, text) for name, text in files.items()]
    done = run("prove", *paths, "missing.p", "--axioms", write("kb.ax", BASE), status=2)
    assert statuses(done.stdout) == {
        "a.p": "Theorem",
        "b.p": "CounterSatisfiable",
        "broken.p": "InputError",
        "c.p": "Theorem",
        "d.p": "Theorem",
        "missing.p": "InputError",
    }
    assert "broken.p:2" in done.stderr and "3 Theorem" in done.stderr


def test_one_problem_takes_axioms_too_and_a_corpus_that_would_be_ignored_is_refused(write):
    problem, base = write("socrates.p", SOCRATES), write("kb.ax", BASE)
    assert "SZS status Theorem" in run("prove", problem, "--axioms", base).stdout
    assert "--axioms" in refusal("prove", problem, "--corpus", base)
    assert premsel.prove(Problem.parse(BASE + SOCRATES), base).proved
    assert "is a goal" in refusal("prove", problem, "--axioms", problem)


def test_a_proved_goal_is_never_lent_to_another_problem(write):
    first = write("a.p", "fof(h, hypothesis, man(zeus)). fof(lemma, conjecture, mortal(zeus)).")
    second = write("b.p", "fof(g, conjecture, mortal(zeus)).")
    found = results([first, second], write("kb.ax", BASE), jobs=1)
    assert (found["a.p"].status, found["b.p"].status) == ("Theorem", "CounterSatisfiable")


def test_axioms_of_one_name_in_two_files_are_both_premises(write):
    bases = [write("one.ax", "fof(a, axiom, p => q)."), write("two.ax", "fof(a, axiom, q => p).")]
    assert premsel.prove(Problem.parse("fof(g, conjecture, p <=> q)."), axioms=bases).status == "Theorem"


def test_problems_may_declare_a_symbol_differently_and_includes_may_declare_for_each_other(write, tmp_path):
    write("all/types.ax", "tff(n, type, nat: $tType). tff(t, type, p: nat > $o).")
    write("all/facts.ax", "tff(a, axiom, ![X:nat]: p(X)).")
    write(
        "all/a.p", "include('types.ax'). include('facts.ax'). tff(c, type, c: nat). tff(g, conjecture, p(c))."
    )
    write("all/deeper/b.p", "tff(t, type, p: $int > $o). tff(a, axiom, p(1)). tff(g, conjecture, p(1)).")
    write("all/c.p", "include('types.ax'). tff(g, conjecture, p(1)).")
    found = results(tmp_path / "all")
    assert {name: it.status for name, it in found.items()} == {
        "a.p": "Theorem",
        "b.p": "Theorem",
        "c.p": "InputError",
    }
    assert "ill-typed" in found["c.p"].errors[0] and "nat: $tType" in found["a.p"].core_problem


def test_an_include_is_read_once(write, monkeypatch):
    base = write("kb.ax", BASE)
    paths = [write(f"{it}.p", f"include('kb.ax'). {SOCRATES}") for it in range(8)]
    found = premsel.prove_all(paths, jobs=1)
    assert next(found)[1].proved
    base.write_text("not TPTP")
    assert [result.status for _, result in found] == ["Theorem"] * 7


def test_an_include_with_a_selection_or_a_hypothesis_means_what_it_does_alone(write):
    write("kb.ax", BASE), write("given.ax", "fof(h, hypothesis, man(zeus)).")
    partial = write("a.p", "include('kb.ax', [mortal]). fof(g, conjecture, mortal(plato)).")
    assuming = write("b.p", "include('kb.ax'). include('given.ax'). fof(g, conjecture, mortal(zeus)).")
    found = results([partial, assuming])
    assert (found["a.p"].status, found["b.p"].hypotheses) == ("CounterSatisfiable", ["h"])


def test_a_batch_file_of_the_ltb_division(write):
    write("Axioms/kb.ax", BASE), write("Problems/B+1.p", ENDLESS)
    write("Problems/A+1.p", f"include('../Axioms/kb.ax'). {SOCRATES}")
    batch = write(
        "Batch",
        "% SZS start BatchConfiguration\r\ndivision.category LTB.X\r\nlimit.time.problem.wc 1\r\n"
        "% SZS end BatchConfiguration\r\n% SZS start BatchIncludes\r\ninclude('Axioms/kb.ax').\r\n"
        "% SZS end BatchIncludes\r\n% SZS start BatchProblems\r\nProblems/B+1.p B\r\n\r\nProblems/A*.p A\r\n"
        "% SZS end BatchProblems\r\n",
    )
    lines = map(json.loads, run("prove", batch, "--json", "--prover", "z3", status=1).stdout.splitlines())
    assert [(it["problem"][-5:], it["status"]) for it in lines] == [
        ("A+1.p", "Theorem"),
        ("B+1.p", "Timeout"),
    ]


def test_a_stopped_batch_goes_on_and_notices_a_changed_file(write, monkeypatch, tmp_path):
    paths = [write(f"{it}.p", BASE + SOCRATES) for it in range(6)]
    stopped = premsel.prove_all(paths, provers="z3", time_limit=5, jobs=1, proof=True)
    before = dict([next(stopped) for _ in range(3)])
    stopped.close()
    changed, kept = list(before)[:2]
    changed.write_text(SOCRATES)
    attacked, make_provider = [], batches.make_provider
    monkeypatch.setattr(
        batches,
        "make_provider",
        lambda task, selector: attacked.append(task.files()[0]) or make_provider(task, selector),
    )
    after = results(paths, jobs=1, proof=True)
    assert after[kept.name] == before[kept] and after[changed.name].status == "CounterSatisfiable"
    assert len(attacked) == 4 and str(kept) not in attacked and len(after) == 6
    assert not list((tmp_path / "cache").rglob("*.jsonl"))


STOP_AFTER_TWO = """
import itertools, sys, premsel
batch = premsel.prove_all(sys.argv[2:], sys.argv[1], time_limit=5, jobs=1)
print(len(list(itertools.islice(batch, 2))))
"""


def interrupt_batch(corpus, paths):
    command = [sys.executable, "-c", STOP_AFTER_TWO, corpus, *paths]
    done = subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": "1"}, capture_output=True, text=True)
    assert done.stdout == "2\n", done.stderr


def save_library(path, text, **options):
    library = premsel.Library(**options)
    library.extend(text)
    library.save(path)


@pytest.mark.parametrize("hash_seed", ["2", "3", "4"])
def test_a_batch_resumes_in_another_process(write, tmp_path, hash_seed):
    paths = [write(f"{number}.p", "fof(g, conjecture, mortal(plato)).") for number in range(4)]
    save_library(tmp_path / "saved", BASE)
    interrupt_batch(tmp_path / "saved", paths)
    # Only a result that comes from the journal can have this count.
    [journal] = (tmp_path / "cache").rglob("*.jsonl")
    journal.write_text(re.sub(r'"attempts": \d+', '"attempts": 777', journal.read_text()))
    arguments = "--corpus", tmp_path / "saved", "--time-limit", 5, "--json"
    lines = run("prove", *paths, *arguments, env={"PYTHONHASHSEED": hash_seed}).stdout.splitlines()
    assert [json.loads(line)["attempts"] for line in lines].count(777) >= 2 and not journal.exists()


def test_a_batch_does_not_resume_on_a_changed_library(write, tmp_path):
    paths = [write(f"{number}.p", "fof(g, conjecture, mortal(plato)).") for number in range(4)]
    save_library(tmp_path / "saved", BASE)
    interrupt_batch(tmp_path / "saved", paths)
    save_library(tmp_path / "saved", BASE.replace("man(plato)", "man(zeus)"))
    done = run("prove", *paths, "--corpus", tmp_path / "saved", "--time-limit", 5, status=1)
    assert set(statuses(done.stdout).values()) == {"CounterSatisfiable"}


@pytest.mark.parametrize(
    "changed", [BASE.replace("man(plato)", "man(zeus)"), BASE.replace("plato, axiom", "plato, conjecture")]
)
def test_a_batch_does_not_resume_on_a_changed_object(changed):
    goals = [Problem.parse("fof(g, conjecture, mortal(plato)).")] * 3
    libraries = premsel.Library(), premsel.Library()
    libraries[0].extend(BASE), libraries[1].extend(changed)
    stopped = premsel.prove_all(goals, libraries[0], provers="z3", jobs=1)
    assert next(stopped)[1].proved
    stopped.close()
    assert not any(result.proved for _, result in premsel.prove_all(goals, libraries[1], provers="z3"))


def test_problems_with_one_base_name_get_distinct_lines(write):
    paths = [write("one/a.p", BASE + SOCRATES), write("two/a.p", SOCRATES), write("b.p", BASE + SOCRATES)]
    expected = {str(paths[0]): "Theorem", str(paths[1]): "CounterSatisfiable", "b.p": "Theorem"}
    assert statuses(run("prove", *paths, status=1).stdout) == expected


def test_a_gzipped_batch_file_is_a_batch_file(write):
    write("a.p", BASE + SOCRATES)
    content = "% SZS start BatchProblems\na.p a.out\n% SZS end BatchProblems\n"
    paths = write("Batch.gz", gzip.compress(content.encode())), write("broken.p.gz", b"\x1f\x8b broken")
    assert statuses(run("prove", *paths, status=2).stdout) == {"a.p": "Theorem", "broken.p.gz": "InputError"}


def test_the_turns_of_a_problem_make_no_attempt_twice_and_share_its_time(monkeypatch):
    attempts = []
    monkeypatch.setattr(
        Wardens, "run", lambda _, attempt: attempts.append(attempt) or Outcome(Verdict.TIMEOUT)
    )
    noise = "".join(f"fof(n{it}, axiom, p(c{it}) => done)." for it in range(2000))
    [(_, result)] = premsel.prove_all(Problem.parse(noise + ENDLESS), provers="z3", time_limit=4, jobs=1)
    assert result.status == "Timeout" and 2 < sum(it.seconds for it in attempts) <= 4
    # Only the first comes again, in both later turns, and the store answers for it.
    assert len({it.key() for it in attempts}) == len(attempts) == result.attempts - 2


def test_a_name_that_the_axioms_and_the_problem_both_have_is_told_apart(write):
    problem = Problem.parse("fof(plato, axiom, wise(plato)). fof(g, conjecture, mortal(plato)).")
    core = premsel.prove(problem, axioms=write("kb.ax", BASE), provers="z3").core
    assert {used.name: used.is_name_shared for used in core} == {"mortal": False, "plato": True}


def test_only_the_corpus_itself_can_be_given_as_axioms():
    corpus = premsel.Corpus.load(LIBRARY)
    problem = Problem.parse("fof(a, axiom, p(meet(a, b))). fof(g, conjecture, ?[X]: (p(X) & subset(X, a))).")
    assert premsel.prove(problem, corpus, axioms=corpus, provers="z3").proved
    with pytest.raises(premsel.InputError, match="or the corpus itself"):
        premsel.prove(problem, axioms=corpus)


def test_a_proof_teaches_the_ranking_of_the_next_problem():
    noise = "".join(f"fof(n{it}, axiom, ![X]: (likes(X, c{it}) => happy(X)))." for it in range(300))
    factory = TaskFactory(None, None, None, Problem.parse(f"fof(unlike, axiom, obscure).{noise}"))

    def task(name):
        return factory.open_task(Problem.parse(f"fof({name}, conjecture, happy({name}))."))

    def best():
        asked = task("bob")
        return [asked.name(fact) for fact, _ in asked.rank(None, 8, [])]

    assert "unlike" not in best()
    task("ann").record_proof(["unlike"])
    assert "unlike" in best() and "ann" not in best()


def test_a_library_proves_from_its_facts_and_serves_statements():
    library = premsel.Library(LIBRARY)
    assert library.prove("![A]: subset(meet(A, A), A)").premises[0].startswith("meet_")
    own = library.prove(
        "fof(mine, axiom, small(meet(a, b))). fof(g, conjecture, ?[X]: (small(X) & subset(X, a)))."
    )
    assert "mine" in own.premises and len(own.premises) > 1 and "mine" not in library

    def ask(**request):
        return json.loads(json.dumps(server.answer(library, json.dumps(request).encode())))

    proved = ask(op="prove", goal="subset(meet(a, b), a)", proof=True, check=True)
    assert (proved["status"], proved["check"]) == ("Theorem", "confirmed") and "$false" in proved["proof"][
        "text"
    ]
    assert ask(op="statement", name="meet_left")["statement"] == "! [A, B] : subset(meet(A,B),A)"
    ranked = ask(op="rank", goal="subset(meet(a, b), a)", n=3, statements=True)
    assert ranked["statements"] == list(map(library.statement, ranked["premises"]))
    assert not ask(op="statement", name="nothing")["ok"] and not ask(op="prove", goal="p(")["ok"]


@pytest.mark.parametrize(
    "clash",
    [
        ["genls(c_tptpcol_15_22076, c_planted)", "~genls(c_tptpcol_15_22076, c_planted)"],
        ["![X]: (microtheory(X) => planted(X))", "?[X]: (microtheory(X) & ~planted(X))"],
        ["![X]: (planted(X) <=> ~sown(X))", "![X]: (sown(X) <=> planted(X))"],
    ],
)
def test_two_clashing_facts_in_a_large_ontology_are_found(shared, clash):
    with tarfile.open(shared / "problems" / "ontologies.tar.xz") as archive:
        member = next(it for it in archive if it.name.endswith("CSR036+3.p"))
        statements = re.split(r"^(?=fof\()", archive.extractfile(member).read().decode(), flags=re.MULTILINE)[
            1:-1
        ]
    for number, formula in enumerate(clash):
        statements.insert(
            random.Random(number).randrange(len(statements)), f"fof(planted{number}, axiom, {formula})."
        )
    result = premsel.prove(Problem.parse("\n".join(statements)), time_limit=60)
    assert result.status == "Unsatisfiable" and {"planted0", "planted1"} <= set(result.premises)
