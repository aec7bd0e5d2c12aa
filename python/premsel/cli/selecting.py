"""The commands that need no prover."""

import dataclasses
import io
import itertools
import sys

import click

import premsel
from premsel.cli import shared
from premsel.evaluation import LEGEND
from premsel.rankers import History
from premsel.selection import LEFT_OUT_PREFIX


@click.command("info")
@click.argument("file")
@shared.as_json
def info_command(file: str, as_json: bool) -> None:
    """Count the formulas of a TPTP file, or the facts and proofs of a corpus or a saved library."""
    shared.write_fields(premsel.info(file), as_json)


@click.command("features")
@click.argument("file")
@shared.features
@shared.whole_corpus
def features_command(file: str, features: str | None, whole_corpus: bool) -> None:
    """Print the features of a TPTP file or a corpus, a fact a line."""
    premsel.Features(file, features, whole_corpus=whole_corpus).write(sys.stdout.buffer)


@click.command("rank")
@shared.problem
@shared.corpus
@shared.selector
@shared.features
@shared.premises(64)
@click.option("--explain", is_flag=True, help="Say why each premise is there.")
@click.option("--statements", is_flag=True, help="Print each premise's formula too.")
@shared.as_json
def rank_command(
    problem: str,
    corpus: str | None,
    selector: str | None,
    features: str | None,
    n: int,
    explain: bool,
    statements: bool,
    as_json: bool,
) -> None:
    """Print premises for a problem's goal, best first, with scores.

    They are the problem's axioms or, if it has none, the corpus's facts.
    """
    premises = premsel.rank(
        problem, corpus, selector=selector, features=features, n=n, explain=explain, statements=statements
    )
    if as_json:
        why = [dataclasses.asdict(it.explanation) if it.explanation else {} for it in premises]
        said = [{"statement": it.statement} if explain or statements else {} for it in premises]
        return shared.write_json(
            [
                {"name": it.name, "score": it.score, **text, **more}
                for it, text, more in zip(premises, said, why, strict=True)
            ]
        )
    for premise in premises:
        shared.write(f"{premise.name}\t{premise.score:.6g}\n")
        if premise.statement:
            shared.write(f"    says:    {premise.statement}\n")
        if explanation := premise.explanation:
            users = ", ".join(f"{name} ({similarity:.2f})" for name, similarity in explanation.used_by)
            shared.write(f"    used by: {users or 'no similar theorem'}\n")
            shared.write(f"    shares:  {'  '.join(explanation.shared_features) or 'no feature'}\n")
    if not premises and n:
        shared.note("premsel: there are no premises to rank; give the problem axioms, or use --corpus")


@click.command("prune")
@shared.problem
@shared.corpus
@shared.selector
@shared.features
@shared.premises(128)
def prune_command(
    problem: str, corpus: str | None, selector: str | None, features: str | None, n: int
) -> None:
    """Print a self-contained TPTP problem with at most N premises."""
    text = premsel.prune(problem, corpus, selector=selector, features=features, n=n)
    shared.write(text)
    for comment in itertools.takewhile(lambda line: line.startswith(LEFT_OUT_PREFIX), io.StringIO(text)):
        shared.note(f"premsel: {comment.removeprefix('% ').rstrip()}")


@click.command("eval")
@shared.corpus_argument
@shared.deps
@shared.only
@shared.features
@shared.feature_file
@shared.selector
@click.option(
    "--rankings", metavar="FILE", help="Score these theorem:premise premise ... lines, not a selector's."
)
@shared.premises(1024)
@click.option("--predictions", metavar="FILE", help="Write theorem:premise premise ... lines here.")
@shared.history
@shared.whole_corpus
@shared.as_json
def eval_command(
    corpus: str,
    deps: str | None,
    only: str | None,
    features: str | None,
    feature_file: str | None,
    selector: str | None,
    rankings: str | None,
    n: int,
    predictions: str | None,
    history: History,
    whole_corpus: bool,
    as_json: bool,
) -> None:
    """Predict each theorem's premises, and score the predictions."""
    if features and feature_file:
        raise click.UsageError("give --features or --feature-file, not both")
    if rankings and selector:
        raise click.UsageError(
            "give --rankings or --selector; to fuse them, --selector rankings:file=FILE+boost"
        )
    loaded = premsel.Corpus.load(corpus, deps=deps, feature_file=feature_file)
    if late := loaded._core.proof_counts()[1]:
        shared.note(f"premsel: ignoring {late} dependencies that are not older than their theorem")
    listed = [theorem for theorem, _ in loaded._core.read_deps(rankings)] if rankings and not only else only
    with shared.progress_bar("predicting") as progress:
        evaluation = premsel.evaluate(
            loaded,
            selector=premsel.Selector("rankings", {"file": rankings}) if rankings else selector,
            features=features,
            only=listed,
            n=n,
            predictions=predictions,
            history=history,
            whole_corpus=whole_corpus,
            progress=progress,
        )
    if evaluation.fitted:
        shared.note(f"premsel: not scoring {evaluation.fitted} theorems that these weights were fitted on")
    shared.write_fields(
        {key: round(value, 4) for key, value in evaluation.summary().items()}, as_json, LEGEND
    )
