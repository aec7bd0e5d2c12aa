"""Premise selection for automated theorem proving."""

# Names are imported on first use, and `typing` not at all: start-up time is part of every benchmark.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from premsel import selectors as selectors
    from premsel._core import InputError as InputError
    from premsel.assistants import serve_mcp as serve_mcp
    from premsel.corpus import Corpus as Corpus
    from premsel.corpus import Fact as Fact
    from premsel.counting import info as info
    from premsel.evaluation import Evaluation as Evaluation
    from premsel.evaluation import evaluate as evaluate
    from premsel.experiments.running import run_experiment as run_experiment
    from premsel.features import Features as Features
    from premsel.features import TermIndex as TermIndex
    from premsel.fetching import fetch as fetch
    from premsel.lean.asking import LeanProject as LeanProject
    from premsel.lean.project import lean_export as lean_export
    from premsel.lean.project import lean_init as lean_init
    from premsel.library import Goal as Goal
    from premsel.library import Library as Library
    from premsel.problem import Problem as Problem
    from premsel.provers.catalogue import installed_provers as installed_provers
    from premsel.runs.batches import prove_all as prove_all
    from premsel.runs.checking import check_proof as check_proof
    from premsel.runs.looping import loop as loop
    from premsel.runs.proving import prove as prove
    from premsel.runs.reproving import reprove as reprove
    from premsel.runs.store import merge as merge
    from premsel.selection import prune as prune
    from premsel.selection import rank as rank
    from premsel.selectors import Ranker as Ranker
    from premsel.selectors import Selector as Selector
    from premsel.server import serve as serve
    from premsel.training import train as train

_EXPORTS = {
    "_core": ["InputError"],
    "assistants": ["serve_mcp"],
    "corpus": ["Corpus", "Fact"],
    "counting": ["info"],
    "evaluation": ["Evaluation", "evaluate"],
    "experiments.running": ["run_experiment"],
    "features": ["Features", "TermIndex"],
    "fetching": ["fetch"],
    "lean.asking": ["LeanProject"],
    "lean.project": ["lean_export", "lean_init"],
    "library": ["Goal", "Library"],
    "problem": ["Problem"],
    "provers.catalogue": ["installed_provers"],
    "runs.batches": ["prove_all"],
    "runs.looping": ["loop"],
    "runs.checking": ["check_proof"],
    "runs.proving": ["prove"],
    "runs.reproving": ["reprove"],
    "runs.store": ["merge"],
    "selection": ["prune", "rank"],
    "selectors": ["Ranker", "Selector"],
    "server": ["serve"],
    "training": ["train"],
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names}

if not TYPE_CHECKING:
    __all__ = [*_HOMES, "selectors"]

    def __dir__():
        return __all__

    def __getattr__(name):
        from importlib import import_module

        if name == "__version__":
            return import_module("premsel._core").VERSION
        if name == "selectors":
            return import_module("premsel.selectors")
        if name not in _HOMES:
            raise AttributeError(f"module 'premsel' has no attribute {name!r}")
        return getattr(import_module(f"premsel.{_HOMES[name]}"), name)
