"""Checks a proof that was made earlier, elsewhere, or by another prover."""

import os

from premsel import _core
from premsel.arguments import PathLike
from premsel.problem import Problem, as_problem
from premsel.proofs.checking import Check, ProofChecker
from premsel.proofs.proof import Proof, format_steps
from premsel.provers.prover import DEFAULT_MEGABYTES
from premsel.runs import schedule
from premsel.runs.runner import Runner
from premsel.search.provider import PremiseProvider
from premsel.sources import Axioms, CorpusLike, open_task


def _list_texts(proof: Proof | str | os.PathLike[str]) -> list[tuple[str, str]]:
    """Each form of `proof` that differs from the others, with its label for messages."""
    if isinstance(proof, os.PathLike):
        return [(os.fspath(proof), _core.read_text(proof))]
    if isinstance(proof, str):
        return [("<proof>", proof)]
    if not isinstance(proof, Proof):
        raise _core.InputError(
            f"`proof` must be TSTP text, a `Path` or a result's `proof`; got {proof!r:.60}"
        )
    step_texts = [format_steps(proof.declarations, proof.steps)] if proof.steps else []
    return [("<proof>", text) for text in dict.fromkeys([*step_texts, proof.text])]


def _open_whole_problem(problem: Problem | PathLike, corpus: CorpusLike, axioms: Axioms) -> _core.Problem:
    if corpus is None and not axioms:
        document = as_problem(problem)._core
        document.check()
        return document.whole()
    # Nothing is ranked, and SInE has the cheapest features.
    provider = PremiseProvider.from_task(open_task(problem, corpus, "sine", None, axioms))
    return provider.make_problem(provider.all_premises)


def check_proof(
    problem: Problem | PathLike,
    proof: Proof | str | os.PathLike[str],
    *,
    corpus: CorpusLike = None,
    axioms: Axioms = None,
    jobs: int | None = None,
    memory_limit: int = DEFAULT_MEGABYTES,
) -> Check:
    """Checks each step of a refutation of `problem`, and the SZS answers that come with it.

    `proof` is TSTP text, bare or within a prover's output; a `pathlib.Path` to such text; or the `proof` of a
    result. `corpus` and `axioms` give further premises, as for `prove`. `jobs` is the number of provers at a
    time, and `memory_limit` is megabytes for each.
    """
    schedule.check_limits(1, memory_limit)
    texts, whole_problem = _list_texts(proof), _open_whole_problem(problem, corpus, axioms)
    checker = ProofChecker(None, memory_limit)
    with Runner(jobs) as runner:
        for label, text in texts:
            checker.load_proof(whole_problem, label, text)
            list(runner.run([checker.discharge_obligations() for _ in range(runner.jobs)]))
            if checker.check.opinion != "confirmed":
                break
    return checker.check
