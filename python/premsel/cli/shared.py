"""Options and output that several commands have in common."""

import itertools
import json
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import click

from premsel.arguments import Progress

problem = click.argument("problem")
corpus_argument = click.argument("corpus")
corpus = click.option("--corpus", metavar="CORPUS", help="A corpus folder or a saved library to learn from.")
deps = click.option("--deps", metavar="FILE", help="Proofs to use in place of the corpus's `deps`.")
only = click.option("--only", metavar="FILE", help="The theorems, one a line.  [default: all with a proof]")
selector = click.option(
    "--selector",
    metavar="S",
    help="boost, knn, bayes, forest, sine or mepo. Options follow a colon (forest:trees=8), "
    "and + fuses selectors (knn+bayes). Your own is "
    "rankings:file=F or python:file=F,name=CLASS.  [default: boost]",
)
features = click.option("--features", metavar="LIST", help="Feature families, such as sym,trm0,mat.")
feature_file = click.option(
    "--feature-file", metavar="FILE", help="Ready-made features in place of statements."
)
whole_corpus = click.option(
    "--whole-corpus",
    is_flag=True,
    help="Index all terms first, as the features paper did. Later facts then leak into earlier features.",
)
history = click.option(
    "--history",
    type=click.Choice(["proofs", "order", "nothing"]),
    default="proofs",
    help="What the selector knows of older facts. With `nothing` they are shuffled.",
)
jobs = click.option(
    "-j", "--jobs", type=click.IntRange(min=1), metavar="N", help="Provers at a time.  [default: all cores]"
)
scheduler = click.option("--scheduler", metavar="ADDRESS", help="Run the provers on this Dask cluster.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def all_of[Command: Callable[..., Any]](*options: Any) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def premises[Command: Callable[..., Any]](default: int) -> Callable[[Command], Command]:
    return click.option(
        "-n", type=click.IntRange(min=0), metavar="N", default=default, help="The most premises."
    )


def write(text: str) -> None:
    """Results are UTF-8, like the input, whatever the terminal's encoding."""
    sys.stdout.buffer.write(text.encode(errors="surrogateescape"))


def note(text: str) -> None:
    click.echo(text, err=True)


def write_json(value: object) -> None:
    write(json.dumps(value) + "\n")


def write_fields(
    fields: Mapping[str, object], as_json: bool, legend: Mapping[str, str] | None = None
) -> None:
    if as_json:
        return write_json(fields)
    width = max(map(len, fields), default=0)
    for key, value in fields.items():
        if isinstance(value, Mapping):
            value = ", ".join(f"{inner} {count}" for inner, count in value.items())
        shown = str(round(value, 4) if isinstance(value, float) else value)
        write(f"{key:{width}}  {f'{shown:10}  {legend[key]}' if legend and key in legend else shown}\n")


@contextmanager
def status_bar() -> Iterator[Callable[[str, int, int], None]]:
    """Shows what is being done and how far it is, on standard error if that is a terminal."""
    if not sys.stderr.isatty():
        yield lambda doing, done, total: None
        return
    from rich import console, progress

    label = progress.TextColumn("{task.description}", markup=False)
    columns = label, progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn()
    with progress.Progress(
        *columns, console=console.Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()
    ) as bar:
        task = bar.add_task("reading", total=None)
        yield lambda doing, done, total: bar.update(task, description=doing, completed=done, total=total)


@contextmanager
def progress_bar(doing: str) -> Iterator[Progress]:
    with status_bar() as status:
        yield lambda done, total: status(doing, done, total)


@contextmanager
def countdown(seconds: float) -> Iterator[Callable[[str], None]]:
    """Shows the latest attempt and the time, on standard error if that is a terminal.

    It is one plain line, since importing a progress bar takes longer than most proofs.
    """
    started, numbers, is_shown = time.monotonic(), itertools.count(1), sys.stderr.isatty()

    def draw(line: str) -> None:
        if is_shown:
            import shutil

            click.echo(f"\r\x1b[K{line[: shutil.get_terminal_size().columns - 1]}", nl=False, err=True)

    draw("premsel: reading")
    try:
        yield lambda step: draw(
            f"premsel: {time.monotonic() - started:.1f} of {seconds:.0f} s, attempt {next(numbers)}: {step}"
        )
    finally:
        draw("")
        # An attempt may still be announced by work that outlives the time limit.
        is_shown = False
