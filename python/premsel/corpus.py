"""A corpus: facts in order, with zero or more proofs each."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from premsel import _core, arguments, outputs
from premsel.arguments import GivenFeatures, PathLike

_LOADED_FILE_NAMES = ("seq", "deps", "statements.p", "tags", "features")
# Those, and the lists of theorems, proofs and modules that commands take from a corpus's directory.
_CORPUS_FILE_NAME = re.compile(
    rf"({'|'.join(map(re.escape, _LOADED_FILE_NAMES))}"
    r"|train|test|deps-\w+|\w+-sample|(modules|names)\.tsv)(\.gz)?"
)


@dataclass(frozen=True)
class Fact:
    """A statement is one TPTP formula, bare or annotated. Beside one, features act as tags."""

    name: str
    statement: str | None = None
    features: GivenFeatures | None = None
    proofs: Sequence[Sequence[str]] = ()


class Corpus:
    """It never changes; `Library` is the one that grows."""

    def __init__(self, core: _core.Corpus, saved_as: PathLike | None = None) -> None:
        self._core, self._saved_as = core, saved_as

    @property
    def inputs(self) -> list[PathLike]:
        """The files that it was read from."""
        return [*self._core.inputs(), *filter(None, [self._saved_as])]

    @classmethod
    def load(
        cls, path: PathLike, *, deps: PathLike | None = None, feature_file: PathLike | None = None
    ) -> Corpus:
        """Reads a corpus folder, a folder of small TPTP problems, a TPTP file or a saved library.

        `deps` replaces the folder's proofs, and `feature_file` its statements.
        """
        if (library := _core.Library.load_if_saved(path)) is None:
            return cls(_core.Corpus.load(path, deps, feature_file))
        if deps or feature_file:
            raise _core.InputError(f"{path}: a saved library brings its own proofs and features")
        return cls(library.corpus(), path)

    @classmethod
    def from_lists(cls, seq: PathLike, features: PathLike, deps: PathLike | None = None) -> Corpus:
        """Reads the three files that hammers write."""
        return cls(_core.Corpus.from_lists(seq, features, deps))

    @classmethod
    def from_facts(cls, facts: Iterable[Fact]) -> Corpus:
        """From facts, oldest first."""
        facts = list(facts)
        bare = cls(
            _core.Corpus.from_facts(
                [(it.name, it.statement, arguments.weighted(it.features), []) for it in facts]
            )
        )
        return bare.with_proofs((fact.name, proof) for fact in facts for proof in fact.proofs)

    def with_proofs(self, proofs: Iterable[tuple[str, Iterable[str]]]) -> Corpus:
        """The same facts with these (theorem, premises) pairs as their only proofs."""
        pairs = [(theorem, arguments.names(used)) for theorem, used in proofs]
        return Corpus(self._core.with_proofs(pairs), self._saved_as)

    def __len__(self) -> int:
        return len(self._core)

    def __repr__(self) -> str:
        return f"<Corpus of {len(self)} facts and {self._core.proof_counts()[0]} proofs>"

    @cached_property
    def names(self) -> Sequence[str]:
        """From the oldest."""
        return tuple(self._core.names())

    def proofs(self) -> list[tuple[str, list[str]]]:
        """(theorem, premises) pairs. A theorem may have several."""
        return self._core.proofs()

    def statement(self, name: str) -> str | None:
        """A fact's formula as TPTP, unless it has only features."""
        return self._core.statement(name)

    def facts(self) -> list[Fact]:
        """Each fact with its statement, its given features and its proofs, from the oldest."""
        proofs = defaultdict[str, list[list[str]]](list)
        for theorem, premises in self.proofs():
            proofs[theorem].append(premises)
        return [
            Fact(name, text, dict(tags) or None, proofs.get(name, []))
            for name, text, tags in self._core.facts()
        ]

    def save(self, folder: PathLike) -> None:
        """Writes it as a corpus folder, which `load` reads back the same."""
        write_corpus(self, Path(folder))

    def select(self, only: PathLike | Iterable[str] | None) -> list[str] | None:
        """The facts in a list of names, or in a file with one name a line."""
        if isinstance(only, str | os.PathLike):
            return self._core.read_names(only)
        return None if only is None else list(only)


def _list_corpus_files(directory: Path) -> Iterator[Path]:
    paths = sorted(directory.iterdir()) if directory.is_dir() else []
    return (path for path in paths if _CORPUS_FILE_NAME.fullmatch(path.name))


def write_corpus(corpus: Corpus, directory: Path, extra_files: Mapping[str, bytes] | None = None) -> None:
    """Writes `corpus` and `extra_files` into `directory`. No file is replaced until all are written.

    It refuses to leave a list of an earlier corpus there, which would be read as a part of this one.
    """
    statements, tags = corpus._core.as_files()
    files = {
        "seq": "".join(f"{name}\n" for name in corpus.names).encode(),
        "deps": corpus._core.lines(corpus.proofs()),
    }
    files |= {"statements.p": statements.encode(), "tags": tags} if statements else {"features": tags}
    files = {name: content for name, content in files.items() if content or name == "seq"}
    is_unchanged = all(
        (directory / name).is_file() and (directory / name).read_bytes() == content
        for name, content in files.items()
    )
    files |= extra_files or {}
    for path in _list_corpus_files(directory):
        outputs.refuse_inputs(path, corpus.inputs)
        is_loaded = path.name.removesuffix(".gz") in _LOADED_FILE_NAMES
        if path.name not in files and (is_loaded or not is_unchanged):
            raise _core.InputError(
                f"{path}: this file belongs to an earlier corpus, "
                "and would be read as a part of the new one; move it"
            )
    directory.mkdir(parents=True, exist_ok=True)
    outputs.write_together({directory / name: content for name, content in files.items()})


def as_corpus(corpus: Corpus | PathLike) -> Corpus:
    return corpus if isinstance(corpus, Corpus) else Corpus.load(corpus)
