"""The commands `prove` and `check`."""

import dataclasses
import sys
import time
from collections import Counter
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

import premsel
from premsel import outputs
from premsel.arguments import PathLike
from premsel.cli import shared
from premsel.cli.reproving import attempts, memory_limit, show_errors, show_left_out
from premsel.runs import batch_files
from premsel.runs.proving import DEFAULT_SECONDS
from premsel.runs.results import Result, Used

_HINTS_SHOWN = 3
_REFUTATION_STATUSES = ("Theorem", "Unsatisfiable", "ContradictoryAxioms")
_CHECK_EXIT_CODES = {"confirmed": 0, "unconfirmed": 1, "refuted": 2}


def _name_problems(problems: Iterable[PathLike]) -> dict[str, str]:
    """By path: its base name, or the path itself if another has that base name."""
    names = {str(path): "stdin" if path == "-" else _one_line(Path(path).name) for path in problems}
    counts = Counter(names.values())
    return {path: name if counts[name] == 1 else _one_line(path) for path, name in names.items()}


def _one_line(text: str) -> str:
    return " ".join(text.splitlines())


def _core_line(used: Used) -> str:
    """A name that several formulas share gets a comment that tells which is meant."""
    return _one_line(used.spelling + (f" % {used.place}: {used.formula}" if used.is_name_shared else ""))


def _section(kind: str, name: str, lines: Iterable[str]) -> list[str]:
    return [f"% SZS output start {kind} for {name}", *lines, f"% SZS output end {kind} for {name}"]


def _as_text(name: str, result: Result) -> str:
    lines = [f"% SZS status {result.status} for {name}"]
    if result.answers:
        from premsel.proofs.proof import format_answer

        lines.append(f"{format_answer(result.answers)} for {name}")
    if result.status in _REFUTATION_STATUSES:
        lines += _section("UnsatCore", name, map(_core_line, result.core))
    if result.proof:
        lines += _section("Refutation", name, result.proof.text.splitlines())
        lines += (f"% used: {_one_line(str(use))}" for use in result.proof.uses)
    if result.model:
        lines += _section(
            "Model" if result.model.startswith("(") else "Saturation", name, result.model.splitlines()
        )
    if result.check:
        detail = result.check_cause or f"by {' and '.join(result.checked_by) or 'the validator alone'}"
        lines.append(f"% check: {result.check}, {_one_line(detail)}")
    return "\n".join(lines) + "\n"


def _exit_code(status: str) -> int:
    return 0 if status in _REFUTATION_STATUSES else 2 if status in ("Error", "InputError") else 1


def _prove_one(
    problem: str, corpus: str | None, core: str | None, as_json: bool, settings: dict[str, Any]
) -> int:
    limit = DEFAULT_SECONDS if settings["time_limit"] is None else settings["time_limit"]
    # The limit counts from the start of the process, which has done nothing but compute so far.
    settings["time_limit"] = max(1e-3, limit - time.process_time()) if limit > 0 else limit
    if core:
        outputs.refuse_inputs(core, [problem, corpus, *settings["axioms"], settings["store"]])
        outputs.refuse_unwritable(core)
    with shared.countdown(limit) as show:
        result = premsel.prove(problem, corpus, announce=show, **settings)
    show_errors(result.errors)
    show_left_out(result.left_out.values())
    shared.write_json(dataclasses.asdict(result)) if as_json else shared.write(
        _as_text(_name_problems([problem])[problem], result)
    )
    settled = f"settled by {result.step}; " if result.step else ""
    shared.note(f"premsel: {result.tried or f'{settled}attempts: {result.attempts}'}")
    if result.hints and not result.step:
        shared.note(f"premsel: what might help: {'; '.join(result.hints[:_HINTS_SHOWN])}")
    if core and result.core_problem is not None:
        with outputs.writing(core, result.inputs) as write:
            write(result.core_problem.encode())
    elif core:
        cause = result.hints[0] if result.step and result.hints else "there is no refutation"
        shared.note(f"premsel: {cause}, so {core} was not written")
    return _exit_code(result.status)


def _prove_all(problems: tuple[str, ...], corpus: str | None, as_json: bool, settings: dict[str, Any]) -> int:
    statuses = Counter[str]()
    with ExitStack() as stack:
        # On a terminal, the results themselves show the progress.
        progress = None if sys.stdout.isatty() else stack.enter_context(shared.progress_bar("proving"))
        paths = list(batch_files.expand(problems))
        names = _name_problems(paths)
        for problem, result in premsel.prove_all(problems, corpus, **settings):
            statuses[result.status] += 1
            if result.status == "InputError":
                shared.note(f"premsel: {result.errors[0]}")
            else:
                show_errors(result.errors)
                show_left_out(result.left_out.values())
            if as_json:
                shared.write_json({"problem": str(problem), **dataclasses.asdict(result)})
            else:
                shared.write(_as_text(names[str(problem)], result))
            sys.stdout.flush()
            if progress:
                progress(statuses.total(), len(paths))
    shared.note(f"premsel: {', '.join(f'{count} {status}' for status, count in statuses.most_common())}")
    return max(map(_exit_code, statuses))


_axioms = click.option(
    "--axioms", metavar="FILE", multiple=True, help="More premises for each problem; may be repeated."
)


@click.command("prove")
@click.argument("problems", metavar="PROBLEM...", nargs=-1, required=True)
@shared.corpus
@_axioms
@attempts
@click.option("--time-limit", metavar="SECONDS", type=float, help="For each problem.  [default: 30]")
@click.option("--minimize", is_flag=True, help="Shrink the premises used by proving again.")
@click.option("--proof", is_flag=True, help="Print a TSTP proof, or the prover's model.")
@click.option("--check", is_flag=True, help="Have the result confirmed by another prover.")
@click.option("--core", metavar="FILE", help="Write the premises used and the goal as a problem.")
@click.option("--store", metavar="FILE", help="Keep attempts here, and skip those that it has.")
@shared.as_json
def prove_command(
    problems: tuple[str, ...], corpus: str | None, core: str | None, as_json: bool, **settings: Any
) -> int:
    """Prove problems, and print for each an SZS status and the premises used.

    A PROBLEM is a TPTP file, a folder of them, or a CASC LTB batch file. Exits 0 if all are refuted, 2 on
    bad input, if every attempt fails or if a check refutes a result, and otherwise 1.
    """
    if len(problems) == 1 and not batch_files.stands_for_several(problems[0]):
        return _prove_one(problems[0], corpus, core, as_json, settings)
    if core:
        raise click.UsageError("--core takes one problem; with --json, each result has its `core_problem`")
    return _prove_all(problems, corpus, as_json, settings)


@click.command("check")
@shared.problem
@click.argument("proof")
@click.option("--corpus", metavar="CORPUS", help="The corpus whose facts were the premises.")
@_axioms
@memory_limit
@shared.jobs
@shared.as_json
def check_command(problem: str, proof: str, as_json: bool, **settings: Any) -> int:
    """Check each step of a TSTP proof, bare or as a prover prints it.

    Exits 0 if it is confirmed, 1 if it is unconfirmed, and 2 if it is refuted or on bad input.
    """
    check = premsel.check_proof(problem, Path(proof), **settings)
    shared.write_json(dataclasses.asdict(check)) if as_json else shared.write(f"% check: {check.opinion}\n")
    if check.cause or check.provers:
        shared.note(f"premsel: {check.cause or f'steps were proved by {" and ".join(check.provers)}'}")
    return _CHECK_EXIT_CODES[check.opinion]
