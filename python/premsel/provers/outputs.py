"""Reads what provers print. The status line decides, never the exit code."""

import re
import signal
from dataclasses import dataclass
from typing import NamedTuple

from premsel.provers.prover import Attempt, Outcome, Verdict

_SZS = {
    "Theorem": Verdict.PROVED,
    "Unsatisfiable": Verdict.PROVED,
    "ContradictoryAxioms": Verdict.CONTRADICTORY,
    "CounterSatisfiable": Verdict.SATURATED,
    "Satisfiable": Verdict.SATURATED,
    "MemoryOut": Verdict.MEMORY_OUT,
    "Timeout": Verdict.TIMEOUT,
    "ResourceOut": Verdict.TIMEOUT,
    "InstrOut": Verdict.TIMEOUT,
    "GaveUp": Verdict.GAVE_UP,
    "Unknown": Verdict.GAVE_UP,
    "Incomplete": Verdict.GAVE_UP,
}
_SPASS = {
    "Proof found": Verdict.PROVED,
    "Completion found": Verdict.SATURATED,
    "Ran out of time": Verdict.TIMEOUT,
}
_SMTLIB = {
    "unsat": Verdict.PROVED,
    "sat": Verdict.SATURATED,
    "unknown": Verdict.GAVE_UP,
    "timeout": Verdict.TIMEOUT,
}
_OUT_OF_MEMORY = re.compile(
    r"limit exceeded \(memory\)|Memory Error|Memory limit exceeded|out of memory|bad_alloc"
)
_OWN_NAME = re.compile(r"[adhg]\d+")
_LONGEST_MESSAGE = 600
# Clocks differ a little, so this share of a limit counts as all of it.
_NEARLY = 0.9


@dataclass(frozen=True)
class Run:
    """A prover's process, once it has ended. `limit` is the one that ended it, if any did."""

    stdout: str
    stderr: str = ""
    exit_code: int = 0
    cpu_seconds: float = 0.0
    limit: str | None = None
    wall_seconds: float = 0.0


class Answer(NamedTuple):
    """`names` are the formulas used, if the prover listed them in full."""

    verdict: Verdict | None
    names: list[str] | None = None
    proof: str = ""


def _find_szs_output(text: str, kind_pattern: str) -> tuple[str, str]:
    """The kind and the lines of the first whole SZS output whose kind matches, or two empty strings."""
    start = re.search(rf"SZS output start ({kind_pattern})[^\n]*\n", text)
    # One pattern for both ends would take quadratic time on a long line.
    if not start or (end := text.find("SZS output end", start.end())) < 0:
        return "", ""
    return start[1], text[start.end() : text.rfind("\n", 0, end) + 1]


def _szs(text: str) -> Answer:
    statuses = [_SZS.get(status) for status in re.findall(r"^\s*[%#].*?SZS status (\w+)", text, re.MULTILINE)]
    # The children of a portfolio can each print a status. The most telling one counts.
    verdict = next((verdict for verdict in Verdict if verdict in statuses), None)
    if verdict not in (Verdict.PROVED, Verdict.CONTRADICTORY):
        return Answer(verdict or (Verdict.TIMEOUT if "Time limit reached" in text else None))
    if core := re.search(r"SZS core(.*)\n", text):
        return Answer(verdict, core[1].split(), core[0])
    kind, proof = _find_szs_output(text, r"\w*(?:Refutation|Proof|UnsatCore)")
    if not kind:
        return Answer(verdict)
    if kind == "UnsatCore":
        return Answer(verdict, proof.split(), proof)
    names = re.findall(r"\bfile\(\s*(?:'(?:[^'\\]|\\.)*'|\w+)\s*,\s*('(?:[^'\\]|\\.)*'|\w+)\s*\)", proof)
    names = names or re.findall(
        r"^\w+\(\s*(\w+)\s*,\s*(?:axiom|hypothesis|conjecture)\b", proof, re.MULTILINE
    )
    return Answer(verdict, [name.strip("'") for name in names] or None, proof)


def _spass(text: str) -> Answer:
    status = re.search(r"^SPASS beiseite: (.*)\.", text, re.MULTILINE)
    used = re.search(r"^Formulae used in the proof :(.*)\n", text, re.MULTILINE)
    proof = re.search(r"^Here is a proof.*?^Formulae used[^\n]*\n", text, re.MULTILINE | re.DOTALL)
    verdict = _SPASS.get(status[1]) if status else None
    return Answer(verdict, used[1].split() if used else None, proof[0] if proof else "")


def _smtlib(text: str) -> Answer:
    status = re.search(r"^(unsat|sat|unknown|timeout)(?: \(\w+\))?\s*$", text, re.MULTILINE)
    # Z3 skips a command that it cannot read, and answers for the rest.
    if not status or "(error" in text[: status.start()]:
        return Answer(None)
    rest = text[status.end() :].strip() if status[1] == "unsat" else ""
    core = re.fullmatch(r"\(([\w\s]*)\)", rest)
    return Answer(_SMTLIB[status[1]], core[1].split() if core else None, rest)


READERS = {"szs": _szs, "spass": _spass, "smtlib": _smtlib}


def _model(text: str) -> str:
    smt_model = re.search(r"^(?:sat|unknown)\s*\n(\(\s.*)", text, re.DOTALL | re.MULTILINE)
    return smt_model[1] if smt_model else _find_szs_output(text, r"\w+")[1]


def _complaint(run: Run) -> str:
    ending = f"exit code {run.exit_code}"
    if run.exit_code < 0:
        ending = signal.strsignal(-run.exit_code) or ending
    words = (
        "far too much output"
        if run.limit == "output"
        else run.stderr.strip() or run.stdout.strip() or "no output"
    )
    half = _LONGEST_MESSAGE // 2
    return f"{words if len(words) <= _LONGEST_MESSAGE else f'{words[:half]} ... {words[-half:]}'} ({ending})"


def _refutation(attempt: Attempt, run: Run, verdict: Verdict, names: list[str] | None, proof: str) -> Outcome:
    # A prover that reports on a goal where there is none did not read this problem.
    if not attempt.has_goal and ("SZS status Theorem" in run.stdout or "g0" in (names or ())):
        return Outcome(Verdict.GAVE_UP, run.cpu_seconds)
    # Without a list that can be read, any premise may have been used.
    if names is None or not all(map(_OWN_NAME.fullmatch, names)):
        return Outcome(verdict, run.cpu_seconds, tuple(range(attempt.premises)), proof=proof)
    numbers = {letter: {int(name[1:]) for name in names if name[0] == letter} for letter in "adg"}
    helpers = (attempt.helpers[number] for number in numbers["d"] if number < len(attempt.helpers))
    used = tuple(sorted(place for place in numbers["a"].union(*helpers) if place < attempt.premises))
    if attempt.has_goal and names and not numbers["g"]:
        verdict = Verdict.CONTRADICTORY
    return Outcome(verdict, run.cpu_seconds, used, proof=proof)


def _was_starved(attempt: Attempt, run: Run, verdict: Verdict | None) -> bool:
    """Whether a wall clock ended a run before it had had its CPU time: the warden's, or the prover's own."""
    if run.limit:
        return run.limit == "wall"
    # A prover's own clock shows as a time-out or as giving up, but not within the first half second.
    ran_out = run.wall_seconds >= _NEARLY * max(attempt.seconds, 0 if verdict == Verdict.TIMEOUT else 0.5)
    return ran_out and run.cpu_seconds < _NEARLY * attempt.seconds


def interpret(attempt: Attempt, run: Run) -> Outcome:
    verdict, names, proof = READERS[attempt.output](run.stdout)
    if verdict in (Verdict.PROVED, Verdict.CONTRADICTORY):
        return _refutation(attempt, run, verdict, names, proof)
    # An SMT solver that gives up still has a candidate model.
    model = _model(run.stdout) if attempt.reply == "model" else ""
    if verdict == Verdict.SATURATED:
        return Outcome(verdict if attempt.trusts_model else Verdict.GAVE_UP, run.cpu_seconds, proof=model)
    if run.limit == "memory" or _OUT_OF_MEMORY.search(run.stdout + run.stderr):
        # Without a limit that was reached, it was the machine that had no memory left.
        is_limit = run.limit == "memory" or "limit exceeded" in run.stdout + run.stderr
        return Outcome(Verdict.MEMORY_OUT, run.cpu_seconds, is_repeatable=is_limit)
    if verdict or run.limit in ("time", "wall"):
        is_repeatable = not _was_starved(attempt, run, verdict)
        return Outcome(verdict or Verdict.TIMEOUT, run.cpu_seconds, proof=model, is_repeatable=is_repeatable)
    return Outcome(Verdict.ERROR, run.cpu_seconds, message=f"{attempt.prover}: {_complaint(run)}")
