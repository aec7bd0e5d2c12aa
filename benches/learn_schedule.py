"""Makes the table that the schedule is ordered by: what each candidate attempt proves in each field.

`python benches/learn_schedule.py FILE [FIELD...]` keeps the outcomes in FILE, and goes on from those that
are there. It needs E 2.6, `eprover-ho` and Vampire. All fields take about an hour and a half of CPU time.
"""

import json
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from fields import FIELDS, Problems, mean_traits
from premsel.provers import catalogue
from premsel.provers.encodings import Encoding
from premsel.provers.prover import DEFAULT_MEGABYTES
from premsel.runs import evidence
from premsel.runs.runner import Job, Runner
from premsel.runs.search import REFUTED, try_step
from premsel.runs.steps import Step
from premsel.search.provider import PremiseProvider

# The other attempts run only on the problems that this one leaves, which saves most of the cost.
OPENER = "128/z3+light", 0.1
# An attempt's limit is this much more than it needed, since machines and problems differ.
MARGIN = 1.25

# By attempt and problem: the CPU seconds of its proof.
Outcomes = dict[str, dict[str, float]]

NEWEST = {prover.name: prover for prover in catalogue.resolve("z3,cvc5,e,vampire")}
# What an attempt with Debian's E proves, one with a newer E mostly proves too.
OLDEST = NEWEST | {"e": catalogue._describe("e", catalogue.built_in()["e"], shutil.which("eprover") or "")}


def candidates(field: str) -> Iterator[tuple[str, float]]:
    for line in Path(__file__).with_name("candidates.txt").read_text().splitlines():
        if words := line.partition("#")[0].split():
            attempt, seconds, *fields = words
            if field.removesuffix("_rest") in fields or not fields:
                yield attempt, float(seconds)


def run(attempt: str, seconds: float, problems: Problems) -> dict[str, float]:
    step = Step.parse(attempt, NEWEST if Encoding.NATIVE in attempt else OLDEST, seconds)

    def job(name: str, provider: PremiseProvider) -> Job[dict[str, float]]:
        chosen = provider.make_slice(step, step.premises) if step.premises else provider.all_premises
        outcome = (yield from try_step(step, provider.make_problem(chosen), DEFAULT_MEGABYTES)).outcome
        if outcome.message:
            print(name, attempt, outcome.message, file=sys.stderr)
        return {name: outcome.cpu_seconds} if outcome.verdict in REFUTED else {}

    with Runner() as runner:
        return {
            name: it
            for found in runner.run(map(job, problems, problems.values(), strict=True))
            for name, it in found.items()
        }


def mark(seconds: float | None, limit: float) -> str:
    if seconds is None:
        return "."
    return str(next(place for place, it in enumerate(evidence.LIMITS) if it >= min(limit, MARGIN * seconds)))


def table(field: str, problems: Problems, outcomes: Outcomes) -> Iterator[str]:
    limits = dict([OPENER, *candidates(field)])
    proved = [name for name in problems if any(name in outcomes[attempt] for attempt in limits)]
    proved.sort(key=outcomes[OPENER[0]].__contains__)
    traits = ", ".join(
        f"{name} = {share}" for name, share in mean_traits(list(problems.values())[::4]).items()
    )
    yield from (f"[{field}]", f"traits = {{ {traits} }}", f"[{field}.attempts]")
    width = max(map(len, limits)) + 2
    for attempt, limit in limits.items():
        if row := "".join(mark(outcomes[attempt].get(name), limit) for name in proved).rstrip("."):
            yield f'{json.dumps(attempt):{width}} = "{row}"'


def replace_section(field: str, text: str) -> None:
    """The table's sections are apart by blank lines. The first is its comment."""
    sections = {it.partition("\n")[0]: it for it in evidence.TABLE.read_text().strip().split("\n\n")}
    evidence.TABLE.write_text("\n\n".join((sections | {f"[{field}]": text}).values()) + "\n")


def main() -> None:
    kept = Path(sys.argv[1])
    known: dict[str, Outcomes] = json.loads(kept.read_text()) if kept.is_file() else {}
    for field in sys.argv[2:] or FIELDS:
        problems, outcomes = FIELDS[field](), known.setdefault(field, {})
        for attempt, seconds in [OPENER, *candidates(field)]:
            if attempt not in outcomes:
                left = {name: it for name, it in problems.items() if name not in outcomes.get(OPENER[0], ())}
                outcomes[attempt] = run(attempt, seconds, left)
                kept.write_text(json.dumps(known))
        replace_section(field, "\n".join(table(field, problems, outcomes)))


if __name__ == "__main__":
    main()
