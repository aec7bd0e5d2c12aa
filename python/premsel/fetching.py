"""Downloads a public corpus, and derives premsel's layout from it."""

import gzip
import hashlib
import http.client
import io
import re
import tarfile
import tempfile
import urllib.request
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from premsel import _core, tables
from premsel._core import InputError
from premsel.arguments import PathLike, Progress
from premsel.corpus import Corpus, write_corpus
from premsel.machine import cache_folder

_MIZAR_LICENCE = (
    "The data comes from the Mizar Mathematical Library, (c) Association of Mizar Users, and was exported "
    "by Josef Urban and colleagues. It is under CC BY-SA 3.0 or the GNU GPL 3.0."
)
_LARGEST_MEMBER = 256 << 20
_FORMULA = re.compile(r"^(?:([C+-]) )?fof\(\s*(\w+)\s*,\s*(\w+)\s*,(.*)\)\s*\.\s*$", re.MULTILINE)
_HEADER = re.compile(r"^fof\(\s*(\w+)\s*,\s*(\w+)\s*,", re.MULTILINE)

# The archive's files, as paths below its top folder with their text.
Members = Iterator[tuple[str, str]]
Files = dict[str, str]
_Proofs = dict[str, list[str]]


class _Derived(NamedTuple):
    corpus: Corpus
    # By name: the further files of its directory.
    extra_files: dict[str, bytes]


def _make_corpus(formulas: dict[str, str], order: str) -> Corpus:
    """Formulas that are just `$true` are left out."""
    names = (name for name in order.split() if name in formulas and formulas[name].strip("() \t") != "$true")
    text = "".join(f"fof({name}, axiom,{formulas[name]}).\n" for name in dict.fromkeys(names))
    return Corpus(_core.Corpus.from_problem(_core.Document.parse(text)))


def _list_older_premises(corpus: Corpus, proofs: _Proofs) -> list[tuple[str, list[str]]]:
    """The `proofs` in the order of `corpus`, without the premises that it lacks or that are not older."""
    positions = {name: position for position, name in enumerate(corpus.names)}
    pairs = (
        (theorem, [name for name in proofs.get(theorem, ()) if positions.get(name, position) < position])
        for theorem, position in positions.items()
    )
    if not (older := [(theorem, premises) for theorem, premises in pairs if premises]):
        raise InputError("the archive lacks the formulas, their order or their proofs")
    return older


def _mptp2078(members: Members) -> _Derived:
    formulas, order, human, automatic = {}, "", _Proofs(), {}
    for path, text in members:
        if path == "etc/00allformulas":
            formulas = {name: body for _, name, _, body in _FORMULA.findall(text)}
        elif path == "FormulasInMMLOrder":
            order = text
        elif path == "etc/atpproved":
            automatic = {
                name: used.split() for name, _, used in (line.partition(":") for line in text.splitlines())
            }
        elif path.startswith("bushy/"):
            headers = _HEADER.findall(text)
            axioms = [name for name, role in headers if role != "conjecture"]
            human |= {name: axioms for name, role in headers if role == "conjecture"}
    corpus = _make_corpus(formulas, order)
    proofs = _list_older_premises(corpus, human)
    extra_files = {
        "deps-atp": corpus._core.lines(_list_older_premises(corpus, automatic)),
        "prove-sample": "".join(f"{theorem}\n" for theorem, _ in proofs[7::8]).encode(),
    }
    return _Derived(corpus.with_proofs(proofs), extra_files)


def _mizar40(members: Members) -> _Derived:
    formulas, order, proofs = dict[str, str](), "", _Proofs()
    for path, text in members:
        if path == "mizar40/seq":
            order = text
        elif path.startswith("nndata/"):
            lines = _FORMULA.findall(text)
            formulas |= {name: body for _, name, _, body in lines}
            used = [name for sign, name, _, _ in lines if sign == "+"]
            proofs |= {name: used for sign, name, _, _ in lines if sign == "C"}
    corpus = _make_corpus(formulas, order)
    return _Derived(corpus.with_proofs(_list_older_premises(corpus, proofs)), {})


@dataclass(frozen=True)
class Source:
    repository: str
    commit: str
    # From `_compute_content_hash`, since GitHub does not keep an archive's own bytes stable.
    sha256: str
    licence: str
    path_prefixes: tuple[str, ...]
    derive: Callable[[Members], _Derived]

    @property
    def url(self) -> str:
        return f"https://github.com/{self.repository}/archive/{self.commit}.tar.gz"


SOURCES = {
    "mptp2078": Source(
        "JUrban/MPTP2078",
        "9bb6fd1d66f22f78a6b90bcaaf1e203ec30aa23c",
        "2e8e52d40d99f2620ee045b3c70333517db45352b1b1e0082e1b9d23fdf3c177",
        _MIZAR_LICENCE,
        ("etc/00allformulas", "etc/atpproved", "bushy/", "Formulas"),
        _mptp2078,
    ),
    "mizar40": Source(
        "JUrban/deepmath",
        "edc772cf72901faf8b824885bf37252cc3fae035",
        "05b8d805fd8a9732710bcc83452d230f7370c97d155a89c50338bdc055a806d1",
        _MIZAR_LICENCE,
        ("nndata/", "mizar40/seq"),
        _mizar40,
    ),
}


def _download(url: str, file: io.BufferedIOBase, progress: Progress | None) -> None:
    with urllib.request.urlopen(url, timeout=60) as response:
        total = int(response.headers.get("Content-Length", 0))
        while chunk := response.read(1 << 20):
            file.write(chunk)
            if progress:
                progress(file.tell(), max(total, file.tell()))
        if file.tell() < total:
            raise EOFError(f"the connection closed after {file.tell()} of {total} bytes")


def _compute_content_hash(digests: Files) -> str:
    """The SHA-256 of `sha256sum`'s lines for the files, in the order of their paths."""
    lines = (f"{digest}  {path}\n" for path, digest in sorted(digests.items()))
    return hashlib.sha256("".join(lines).encode(errors="replace")).hexdigest()


def _read_members(
    file: io.BufferedIOBase, prefixes: tuple[str, ...], licences: Files, digests: Files
) -> Members:
    """Nothing is extracted under a name that the archive chooses, but for its `COPYING` files, which go to
    `licences`. `digests` gets the SHA-256 of each file that is read."""
    with gzip.open(file) as stream, tarfile.open(fileobj=stream, mode="r|") as archive:
        for member in archive:
            path = member.name.partition("/")[2]
            is_licence = re.fullmatch(r"(COPYING|LICENSE)[\w.-]*", path)
            if (
                member.isfile()
                and member.size < _LARGEST_MEMBER
                and (is_licence or path.startswith(prefixes))
            ):
                extracted = archive.extractfile(member)
                content = extracted.read() if extracted else b""
                text, digests[path] = content.decode("utf-8", "replace"), hashlib.sha256(content).hexdigest()
                if is_licence:
                    licences[path] = text
                yield path, text
        # Reading to the end checks the checksum.
        stream.read()


def fetch(
    name: str,
    folder: PathLike | None = None,
    *,
    url: str | None = None,
    progress: Progress | None = None,
    report: Callable[[str], None] = lambda message: None,
) -> Path:
    """The folder of a public corpus, by default in the user's cache. It is downloaded if it is not there.

    The download is a pinned commit, and must have its hash. An archive at your own `url` may differ, and then
    `report` gets a message and the corpus's `NOTICE` says so. The folder appears only once it is whole.
    """
    if name not in SOURCES:
        raise InputError(f"there is no corpus `{name}`; {tables.suggestion(name, SOURCES)}")
    source, target = SOURCES[name], Path(folder or cache_folder() / "corpora" / name).absolute()
    if (target / "statements.p").is_file():
        return target
    if target.exists() and any(target.iterdir()):
        raise InputError(f"{target}: the folder holds other files")
    target.parent.mkdir(parents=True, exist_ok=True)
    licences, digests = Files(), Files()
    with tempfile.TemporaryFile(dir=target.parent) as archive:
        try:
            _download(url or source.url, archive, progress)
            archive.seek(0)
            corpus, extra_files = source.derive(
                _read_members(archive, source.path_prefixes, licences, digests)
            )
        except (
            OSError,
            EOFError,
            ValueError,
            tarfile.TarError,
            zlib.error,
            http.client.HTTPException,
        ) as error:
            raise InputError(f"cannot fetch {url or source.url}: {error}") from None
    origin = f"Derived from commit {source.commit} of {source.repository}."
    if (content_hash := _compute_content_hash(digests)) != source.sha256:
        mismatch = (
            f"its content has the SHA-256 {content_hash}, and commit {source.commit} has {source.sha256}"
        )
        if url is None:
            raise InputError(f"cannot fetch {source.url}: {mismatch}")
        report(origin := f"The archive at `url` is not the pinned one: {mismatch}.")
    notices = licences | {"NOTICE": f"{source.licence}\n{origin}\n"}
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=target.parent) as scratch:
        staged = Path(scratch, name)
        write_corpus(corpus, staged, {file: text.encode() for file, text in notices.items()} | extra_files)
        if target.exists():
            target.rmdir()
        staged.rename(target)
    return target
