"""Select, prove, minimise, learn the new proofs, and repeat."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from premsel import _core, outputs
from premsel.arguments import PathLike, Progress
from premsel.corpus import Corpus, as_corpus
from premsel.provers.catalogue import Provers
from premsel.provers.prover import DEFAULT_MEGABYTES, Verdict
from premsel.runs.reproving import Protocol, theorems_of
from premsel.runs.runner import Runner
from premsel.runs.store import DefaultStore
from premsel.selectors import Chosen, Families

Proofs = dict[str, list[str]]


@dataclass(frozen=True)
class Round:
    number: int
    attempted: int
    new_proofs: int
    # The theorems proved in all rounds so far, those of earlier runs too.
    proved: int
    contradictory: list[str]
    errors: list[str]
    # By name: why a premise was in no attempt that it was chosen for.
    left_out: dict[str, str]


def _merge(path: PathLike, corpus: Corpus, found: Proofs) -> list[tuple[str, list[str]]]:
    """Adds proofs to the file, and returns all that it has. Another run may be adding to it too."""
    with outputs.locked(path):
        proofs = corpus._core.read_deps(path) if Path(path).is_file() else []
        known = {(theorem, frozenset(used)) for theorem, used in proofs}
        proofs += [proof for proof in found.items() if (proof[0], frozenset(proof[1])) not in known]
        proofs.sort(key=lambda proof: corpus._core.position(proof[0]))
        _core.write_atomically(path, corpus._core.lines(proofs))
    return proofs


def loop(
    corpus: Corpus | PathLike,
    output: PathLike,
    *,
    only: PathLike | Iterable[str] | None = None,
    from_scratch: bool = False,
    rounds: int = 3,
    selector: Chosen = None,
    features: Families | None = None,
    provers: Provers = None,
    slices: Iterable[int] | None = None,
    time_limit: float = 4.0,
    memory_limit: int = DEFAULT_MEGABYTES,
    jobs: int | None = None,
    store: PathLike | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    report: Callable[[Round], None] = lambda finished: None,
) -> list[Round]:
    """Writes the proofs that provers find to the `deps` file `output`, after each round.

    A round attacks the theorems that `output` lacks. It learns from the proofs in `output`, and for
    other theorems from the corpus's own, unless `from_scratch`. It ends early when a round finds nothing.
    """
    protocol = Protocol.of(selector, provers, slices, time_limit, memory_limit, features=features)
    corpus = as_corpus(corpus)
    theorems = theorems_of(corpus, corpus.names if only is None and not corpus.proofs() else only)
    outputs.refuse_inputs(output, [*corpus.inputs, only, store, *protocol.inputs()])
    learned = _merge(output, corpus, {})
    finished: list[Round] = []
    with Runner(jobs, store or DefaultStore(), scheduler) as runner:
        while len(finished) < rounds and (not finished or finished[-1].new_proofs):
            proved = {theorem for theorem, _ in learned}
            given = [] if from_scratch else [proof for proof in corpus.proofs() if proof[0] not in proved]
            training_corpus, known = (
                corpus.with_proofs(given + learned),
                corpus.with_proofs(corpus.proofs() + learned),
            )
            unproved = [theorem for theorem in theorems if theorem not in proved]
            found: Proofs = {}
            contradictory, errors = [], []
            left_out: dict[str, str] = {}
            sessions = protocol.run(
                known, unproved, runner, progress, training_corpus=training_corpus, minimize=True
            )
            for theorem, session in sessions:
                errors += session.list_errors()
                left_out |= session.find_left_out_premises()
                answer = session.answer
                if answer and answer.outcome.verdict == Verdict.PROVED:
                    # With its hypotheses, the proof shows that the theorem is no fact for others.
                    found[theorem] = answer.used() + answer.problem.goal_names()[0]
                elif answer and answer.outcome.verdict == Verdict.CONTRADICTORY:
                    contradictory.append(theorem)
            learned, new = _merge(output, corpus, found), len(found)
            finished.append(
                Round(
                    len(finished) + 1, len(unproved), new, len(proved) + new, contradictory, errors, left_out
                )
            )
            report(finished[-1])
    return finished
