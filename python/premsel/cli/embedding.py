"""The commands around a live library."""

import sys

import click

import premsel
from premsel import outputs
from premsel.cli import shared
from premsel.library import load_if_saved


def _library(
    corpus: str | None,
    deps: str | None,
    feature_file: str | None,
    selector: str | None,
    features: str | None,
    default_selector: str | None = None,
) -> premsel.Library:
    if corpus is None:
        if deps or feature_file:
            raise click.UsageError("--deps and --feature-file need --corpus")
        return premsel.Library(selector=selector, features=features)
    if not (deps or feature_file or selector or features) and (saved := load_if_saved(corpus)) is not None:
        return saved
    return premsel.Library(
        premsel.Corpus.load(corpus, deps=deps, feature_file=feature_file),
        selector=selector or default_selector,
        features=features,
    )


_learning = shared.all_of(shared.deps, shared.features, shared.feature_file, shared.selector)


@click.command("learn")
@shared.corpus_argument
@click.option("-o", "--output", metavar="FILE", required=True, help="The saved library to write.")
@_learning
def learn_command(output: str, **source: str | None) -> None:
    """Learn a corpus, and save it as one file that --corpus takes."""
    outputs.refuse_inputs(output, [source["corpus"]])
    library = _library(**source)
    library.save(output)
    shared.note(f"premsel: saved {len(library)} facts to {output}")


@click.command("serve")
@shared.corpus
@_learning
def serve_command(**source: str | None) -> None:
    """Answer JSON requests, one a line, on standard input and output.

    \b
    {"op": "add", "name": "comm", "statement": "![X,Y]: plus(X,Y) = plus(Y,X)"}
    {"op": "rank", "goal": "plus(a,b) = plus(b,a)", "n": 32}
    """
    premsel.serve(_library(**source), sys.stdin.buffer, sys.stdout.buffer)


@click.command("mcp")
@shared.corpus
@_learning
@click.option("--lean", metavar="FOLDER", help="A Lake project to serve, in place of a corpus.")
@click.option(
    "--module",
    "modules",
    metavar="M",
    multiple=True,
    help="With --lean: what to import.  [default: the project's top modules]",
)
def mcp_command(lean: str | None, modules: tuple[str, ...], **source: str | None) -> None:
    """Offer search, explain and prove to an AI assistant, over standard input and output."""
    if (
        (lean is None) == (source["corpus"] is None)
        or (lean and any(source.values()))
        or (modules and not lean)
    ):
        raise click.UsageError("give either --corpus, or --lean with any --module")
    premsel.serve_mcp(premsel.LeanProject(lean, modules) if lean else _library(**source))


@click.command("tree")
@shared.corpus_argument
@_learning
@click.option("--number", type=click.IntRange(min=0), metavar="N", default=0, help="Which tree.")
@click.option("--graphviz", is_flag=True, help="Print the tree in the DOT language, not its statistics.")
@click.option("--depth", type=click.IntRange(min=0), metavar="N", help="Draw only down to this depth.")
@shared.as_json
def tree_command(number: int, graphviz: bool, depth: int | None, as_json: bool, **source: str | None) -> None:
    """Look inside one tree of a forest. Here the default selector is `forest`."""
    tree = _library(**source, default_selector="forest").tree(number)
    if graphviz:
        shared.write(tree.graphviz(depth))
    else:
        shared.write_fields(tree.statistics(), as_json)
