"""A user's own ranker as a selector: ready-made rankings, or a Python object that learns and ranks.

Here, `walk` and `for_task` give the rankings of any selector, whether the core's, the user's or a fusion.
"""

import copy
import runpy
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Literal

from premsel import _core
from premsel._core import InputError
from premsel.arguments import Progress
from premsel.corpus import Corpus, Fact
from premsel.selectors import Families, Ranker, Selector

# What the selector knows of the older facts: their proofs and order, their order, or neither.
History = Literal["proofs", "order", "nothing"]


def steps[Item](
    walk: _core.Walk, step: Callable[[], list[Item]], progress: Progress | None = None
) -> Iterator[Item]:
    """Runs one of the core's walks to its end."""
    total = walk.remaining()
    while walk.remaining():
        yield from step()
        if progress:
            progress(total - walk.remaining(), total)


def _new_ranker(selector: Selector) -> Ranker:
    source = selector.options.get("source")
    if source is None:
        file, name = selector.options["file"], selector.options["name"]
        _core.read_text(file)
        if (source := runpy.run_path(file).get(name)) is None:
            raise InputError(f"{file}: it defines no `{name}`")
    ranker = (
        copy.deepcopy(source) if isinstance(source, Ranker) and not isinstance(source, type) else source()
    )
    if not isinstance(ranker, Ranker):
        raise InputError(f"the selector `{selector}` lacks a method `learn` or `rank`")
    return ranker


def _to_name_list(ranking: object) -> list[str] | None:
    names = list(ranking) if isinstance(ranking, Iterable) and not isinstance(ranking, str) else None
    return names if names is not None and all(isinstance(name, str) for name in names) else None


def _rank_one(ranker: Ranker, goal: Fact, count: int) -> Sequence[str]:
    returned: object = ranker.rank([goal], count)
    rankings = list(returned) if isinstance(returned, Iterable) else []
    if len(rankings) != 1 or (names := _to_name_list(rankings[0])) is None:
        raise InputError(
            f"`{type(ranker).__name__}.rank` must return a list of names for each goal; "
            f"for `{goal.name}` it returned {rankings or returned!r:.80}"
        )
    return names


def _numbers(selector: Selector, goal: str, ranking: object, find: Callable[[str], int | None]) -> list[int]:
    if (names := _to_name_list(ranking)) is None:
        raise InputError(
            f"the ranking of `{goal}` in the selector `{selector}` must be a list of names; "
            f"got {ranking!r:.80}"
        )
    if not names:
        raise InputError(f"the selector `{selector}` has no premises for `{goal}`")
    found = {name: find(name) for name in names}
    if unknown := [name for name, number in found.items() if number is None]:
        raise InputError(
            f"the selector `{selector}` ranks `{unknown[0]}` for `{goal}`, but that is no fact before it"
        )
    return [number for number in found.values() if number is not None]


def _fuse(
    selector: Selector, rankings: Iterable[list[int]], fact_count: int, count: int
) -> list[tuple[int, float]]:
    return _core.fuse(list(rankings), selector.options.get("mean", "harmonic"), fact_count, count)


def _learned_rankings(
    selector: Selector, corpus: Corpus, theorems: Sequence[str], count: int, history: History
) -> Iterator[Sequence[str]]:
    if history == "nothing":
        raise InputError(
            "your own ranker learns facts in their order; give it the history `proofs` or `order`"
        )
    known = (
        Corpus(corpus._core.with_chronological_proofs()) if history == "proofs" else corpus.with_proofs([])
    )
    ranker, facts, learned = _new_ranker(selector), known.facts(), 0
    for position in map(corpus._core.position, theorems):
        if learned < position:
            ranker.learn(facts[learned:position])
        learned, goal = position, facts[position]
        yield _rank_one(ranker, Fact(goal.name, goal.statement, goal.features), count) if position else ()


def _own_walk(
    selector: Selector, corpus: Corpus, theorems: Sequence[str], count: int, history: History
) -> Iterator[list[int]]:
    positions = {name: place for place, name in reversed(list(enumerate(corpus.names)))}
    if selector.name == "rankings":
        given = selector.options.get("source")
        given = dict(corpus._core.read_deps(selector.options["file"])) if given is None else given
        rankings: Iterator[Sequence[str]] = (given.get(theorem, ()) for theorem in theorems)
    else:
        rankings = _learned_rankings(selector, corpus, theorems, count, history)
    for theorem, names in zip(theorems, rankings, strict=True):

        def find(name: str, end: int = positions[theorem]) -> int | None:
            return positions[name] if positions.get(name, end) < end else None

        yield _numbers(selector, theorem, names, find)[:count] if positions[theorem] else []


def walk(
    selector: Selector,
    corpus: Corpus,
    theorems: Sequence[str],
    count: int,
    history: History,
    features: Families | None,
    table: Callable[[_core.Method], _core.Features],
) -> Iterator[list[int]]:
    """For each theorem, in the corpus's order: the best of the older facts. `table` extracts features."""
    if selector.is_built_in:
        method = selector.method(features)
        core_walk = _core.Walk(table(method), method, list(theorems), history)
        return (ranking for _, ranking in steps(core_walk, lambda: core_walk.rank(count)))
    if not selector.members:
        return _own_walk(selector, corpus, theorems, count, history)
    length = _core.get_fusion_length(count)
    walks = [walk(member, corpus, theorems, length, history, features, table) for member in selector.members]
    return (
        [fact for fact, _ in _fuse(selector, rankings, corpus._core.position(theorem), count)]
        for theorem, *rankings in zip(theorems, *walks, strict=True)
    )


def _own_for_task(selector: Selector, task: _core.Task, count: int) -> list[int]:
    corpus, (name, statement) = Corpus(task.corpus()), task.goal()
    given: Mapping[str, Sequence[str]] | None = selector.options.get("source")
    if selector.name == "python":
        ranker = _new_ranker(selector)
        ranker.learn(corpus.facts())
        # Facts that are only training data are passed over afterwards, so it has to rank that many more.
        names = _rank_one(ranker, Fact(name, statement), count + len(corpus) - len(task.premises()) // 4)
        ranking = _numbers(selector, name, names, task.find)
    elif given is not None:
        ranking = _numbers(selector, name, given.get(name, ()), task.find)
    elif not (ranking := list(dict.fromkeys(task.read_ranking(selector.options["file"])))):
        raise InputError(f"the selector `{selector}` has no premises for `{name}`")
    return task.filter_premises(ranking)[:count]


def for_task(selector: Selector | None, task: _core.Task, count: int) -> list[tuple[int, float]]:
    """Premises with their scores, best first. `None` is the task's own selector."""
    if selector is None or selector.is_built_in:
        return task.rank(selector.method() if selector else None, count, [])
    length = _core.get_fusion_length(count) if selector.members else count
    rankings = (
        [fact for fact, _ in for_task(member, task, length)]
        if member.is_built_in
        else _own_for_task(member, task, length)
        for member in selector.members or [selector]
    )
    return _fuse(selector, rankings, len(task.corpus()), count)
