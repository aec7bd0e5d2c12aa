"""The commands that run provers on a corpus, and what they share with `prove`."""

import itertools
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from typing import Any

import click

import premsel
from premsel.cli import shared
from premsel.provers import catalogue
from premsel.provers.prover import DEFAULT_MEGABYTES

_ERRORS_SHOWN = 5


def _numbers(
    separator: str, example: str
) -> Callable[[click.Context, click.Parameter, str | None], tuple[int, ...] | None]:
    def parse(context: click.Context, parameter: click.Parameter, text: str | None) -> tuple[int, ...] | None:
        try:
            numbers = None if text is None else tuple(int(part) for part in text.split(separator))
        except ValueError:
            numbers = ()
        if numbers is not None and (not numbers or (separator == "/" and len(numbers) != 2)):
            raise click.BadParameter(f"expected something like {example}, not {text}")
        return numbers

    return parse


memory_limit = click.option(
    "--memory-limit", metavar="MB", default=DEFAULT_MEGABYTES, help="For each prover."
)
attempts = shared.all_of(
    shared.selector,
    shared.features,
    click.option(
        "--prover",
        "provers",
        metavar="P",
        multiple=True,
        help="e, vampire, z3, cvc5, spass or a .toml file; may be repeated.  [default: all installed]",
    ),
    memory_limit,
    shared.jobs,
)
_walk = shared.all_of(
    shared.corpus_argument,
    shared.deps,
    shared.only,
    attempts,
    click.option(
        "--slices",
        metavar="32,64",
        callback=_numbers(",", "32,64"),
        help="Numbers of premises to try.  [default: the learned schedule]",
    ),
    click.option(
        "--time-limit",
        metavar="SECONDS",
        default=4.0,
        help="CPU time for each theorem, over all its attempts.",
    ),
    click.option("--store", metavar="FILE", help="Where attempts are kept.  [default: in the user's cache]"),
    shared.scheduler,
)


def show_errors(errors: Iterable[str]) -> None:
    counts = Counter(errors)
    for message, count in counts.most_common(_ERRORS_SHOWN):
        shared.note(f"premsel: {count} {'attempt' if count == 1 else 'attempts'} failed with {message}")
    if len(counts) > _ERRORS_SHOWN:
        shared.note(f"premsel: and {len(counts) - _ERRORS_SHOWN} other errors")


def show_left_out(causes: Collection[str]) -> None:
    for cause in itertools.islice(causes, _ERRORS_SHOWN):
        shared.note(f"premsel: left out: {cause}")
    if len(causes) > _ERRORS_SHOWN:
        shared.note(f"premsel: and {len(causes) - _ERRORS_SHOWN} other premises were left out")


@click.command("provers")
@click.argument("files", nargs=-1)
@shared.as_json
def provers_command(files: tuple[str, ...], as_json: bool) -> None:
    """List the installed provers, and those in TOML FILES."""
    found = premsel.installed_provers() + (catalogue.resolve(files) if files else [])
    if as_json:
        return shared.write_json(
            [
                {
                    "name": it.name,
                    "version": it.version,
                    "path": it.command[0],
                    "strategies": list(it.strategies),
                }
                for it in found
            ]
        )
    rows: dict[str, object] = dict.fromkeys(catalogue.built_in(), "not installed")
    shared.write_fields(rows | {it.name: f"{it.version:8} {it.command[0]}" for it in found}, as_json=False)


@click.command("reprove")
@_walk
@click.option("--first-proof", is_flag=True, help="Skip a theorem's other slices once it is proved.")
@shared.history
@click.option(
    "--shard",
    metavar="I/N",
    callback=_numbers("/", "1/8"),
    help="Do only the Ith of N parts, counting from 1.",
)
@shared.as_json
def reprove_command(corpus: str, deps: str | None, as_json: bool, **settings: Any) -> int:
    """Prove each theorem of a corpus from the older facts.

    The selectors `all` and `human` are baselines: every older fact, and the premises of the known proof.
    """
    with shared.progress_bar("proving") as progress:
        result = premsel.reprove(premsel.Corpus.load(corpus, deps=deps), progress=progress, **settings)
    show_errors(result.errors.elements())
    show_left_out(result.left_out.values())
    proofs = {theorem: result.proofs[theorem] for theorem in result.theorems if theorem in result.proofs}
    shared.write_fields(result.summary() | ({"proofs": proofs} if as_json else {}), as_json)
    for theorem, premises in () if as_json else proofs.items():
        shared.write(" ".join(f"proof of {theorem}: {' '.join(premises)}".splitlines()) + "\n")
    return 2 if result.errors and result.errors.total() == result.verdicts.total() else 0


@click.command("merge")
@click.argument("stores", nargs=-1, required=True)
@click.option("-o", "--output", metavar="FILE", help="The store to merge into.  [default: that of `reprove`]")
def merge_command(stores: tuple[str, ...], output: str | None) -> None:
    """Merge the stores of shards. The same `reprove` without --shard then reports on all."""
    shared.note(f"premsel: merged {premsel.merge(stores, output)} new attempts")


@click.command("loop")
@_walk
@click.option(
    "-o", "--output", metavar="FILE", required=True, help="The `deps` file to write, or to go on from."
)
@click.option("--rounds", type=click.IntRange(min=1), metavar="N", default=3, help="The most rounds.")
@click.option("--from-scratch", is_flag=True, help="Do not learn from the corpus's own proofs.")
def loop_command(corpus: str, deps: str | None, **settings: Any) -> None:
    """Select, prove, minimise, learn the new proofs, and repeat."""

    def report(it: Any) -> None:
        show_errors(it.errors)
        show_left_out(it.left_out.values())
        if it.contradictory:
            shared.note(f"premsel: contradictory axioms, not learned from, for: {' '.join(it.contradictory)}")
        click.echo(
            f"round {it.number}: {it.new_proofs} new proofs of {it.attempted} tried, {it.proved} in all"
        )

    with shared.progress_bar("proving") as progress:
        premsel.loop(premsel.Corpus.load(corpus, deps=deps), progress=progress, report=report, **settings)
