"""The commands for training and experiments."""

from pathlib import Path
from typing import Any

import click

import premsel
from premsel.cli import shared


@click.command("train")
@click.argument("corpora", metavar="CORPUS...", nargs=-1, required=True)
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    required=True,
    help="The weights to write, for --selector boost:weights=FILE.",
)
@click.option(
    "--only",
    metavar="FILE",
    help="The theorems to fit on.  [default: the corpus's `train`, or all with a proof]",
)
@shared.deps
@shared.features
@click.option(
    "--theorems", type=click.IntRange(min=1), metavar="N", default=8000, help="The most from each corpus."
)
@click.option("--from-scratch", is_flag=True, help="Fit all new trees, and hold no theorems out.")
def train_command(corpora: tuple[str, ...], output: str, **settings: Any) -> None:
    """Adapt the weights of `boost` to your own libraries. This needs the `train` extra.

    It prints how the shipped weights and the new ones score on the latest theorems, which are held out.
    """
    if (settings["only"] or settings["deps"]) and len(corpora) > 1:
        raise click.UsageError("--only and --deps go with one corpus")
    if training := premsel.train(corpora, output, report=shared.note, **settings):
        scores = {
            name: {measure: round(score, 4) for measure, score in getattr(training, name).items()}
            for name in ("shipped", "trained")
        }
        shared.write_fields({"held_out": training.held_out, **scores}, as_json=False)
        if training.trained == training.shipped:
            shared.note(f"premsel: nothing did better than the shipped weights, so {output} holds those")


@click.command("run")
@click.argument("config")
@click.option(
    "-o",
    "--output",
    metavar="FOLDER",
    help="Where results go, and where a run resumes.  [default: NAME-results]",
)
@click.option("--data", metavar="FOLDER", help="Another place to look for corpora.")
@click.option(
    "--dry-run", is_flag=True, help="Check the config, and print the most CPU hours that provers can take."
)
@shared.jobs
@shared.scheduler
def run_command(
    config: str, output: str | None, data: str | None, dry_run: bool, jobs: int | None, scheduler: str | None
) -> None:
    """Run an experiment, and write a report. CONFIG is a TOML file, or the name of a shipped one."""
    output = output or f"{Path(config).stem}-results"
    with shared.status_bar() as status:
        results = premsel.run_experiment(
            config, output, data=data, dry_run=dry_run, jobs=jobs, scheduler=scheduler, status=status
        )
    if dry_run:
        shared.write_fields(results, as_json=False)
    else:
        shared.write(f"{Path(output) / 'report.html'}\n")


@click.group("data")
def data_command() -> None:
    """Get public corpora, and write out your own."""


@data_command.command("export")
@shared.corpus_argument
@shared.deps
@click.option("-o", "--output", metavar="FOLDER", required=True, help="The corpus folder to write.")
def export_command(corpus: str, deps: str | None, output: str) -> None:
    """Write a saved library, a TPTP file or a folder of problems as a corpus folder."""
    loaded = premsel.Corpus.load(corpus, deps=deps)
    loaded.save(output)
    shared.note(f"premsel: wrote {len(loaded)} facts to {output}")


@data_command.command("fetch")
@click.argument("name", type=click.Choice(["mptp2078", "mizar40"]))
@click.option("-o", "--output", metavar="FOLDER", help="Where to put it.  [default: in the user's cache]")
@click.option("--url", metavar="URL", help="A mirror of the repository's .tar.gz archive.")
def fetch_command(name: str, output: str | None, url: str | None) -> None:
    """Download a corpus unless it is there, and print its folder."""
    from premsel.fetching import SOURCES

    shared.note(SOURCES[name].licence)
    with shared.progress_bar("downloading") as progress:
        shared.write(f"{premsel.fetch(name, output, url=url, progress=progress, report=shared.note)}\n")
