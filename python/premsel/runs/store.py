"""Finished attempts in SQLite, so that a run can be killed and go on.

It holds only what a rerun would find again. Each attempt is committed as it ends.
There is no write-ahead log, which fails on network file systems.
"""

import json
import math
import os
import re
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from premsel._core import InputError
from premsel.arguments import PathLike
from premsel.machine import cache_folder
from premsel.provers.prover import Attempt, Outcome, Verdict

_APPLICATION_ID = int.from_bytes(b"PSEL")
_FORMAT_VERSION = 1
_TABLE = """CREATE TABLE attempts (
    key TEXT PRIMARY KEY, prover TEXT NOT NULL, version TEXT NOT NULL, seconds REAL NOT NULL,
    verdict TEXT NOT NULL, cpu_seconds REAL NOT NULL, used TEXT NOT NULL, message TEXT NOT NULL
) WITHOUT ROWID"""
_ARRIVALS = "CREATE TABLE IF NOT EXISTS arrivals (arrival INTEGER PRIMARY KEY, key TEXT UNIQUE NOT NULL)"
_DEFAULT_MEGABYTES = 1024


@dataclass(frozen=True)
class DefaultStore:
    """The store in the user's cache. Shards may run on different machines at once, so each has its own."""

    shard: tuple[int, int] | None = None

    @property
    def path(self) -> Path:
        name = "attempts" if self.shard is None else "attempts-{}-of-{}".format(*self.shard)
        return cache_folder() / f"{name}.sqlite"

    @property
    def most_bytes(self) -> float:
        text = os.environ.get("PREMSEL_STORE_MEGABYTES", str(_DEFAULT_MEGABYTES))
        if not re.fullmatch(r"\d+(\.\d+)?", text):
            raise InputError(f"PREMSEL_STORE_MEGABYTES must be a number, not `{text}`")
        return float(text) * 2**20


class Store:
    """The default store forgets its oldest attempts when it is full. One that the user names keeps all."""

    def __init__(self, place: PathLike | DefaultStore) -> None:
        self._is_default = isinstance(place, DefaultStore)
        self.path = place.path if isinstance(place, DefaultStore) else Path(place)
        self._most_bytes = place.most_bytes if isinstance(place, DefaultStore) else math.inf
        with self._explaining():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._database = sqlite3.connect(self.path, timeout=60, isolation_level=None)
            try:
                self._prepare()
            except BaseException:
                self.close()
                raise

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            cause = getattr(error, "strerror", None) or error
            advice = "; name another file with --store" if self._is_default else ""
            raise InputError(f"{self.path}: cannot use this store of attempts: {cause}{advice}") from None

    def _prepare(self) -> None:
        run = self._database.execute
        run("BEGIN IMMEDIATE")
        if not run("SELECT 1 FROM sqlite_master").fetchone():
            run(_TABLE)
            run(f"PRAGMA application_id = {_APPLICATION_ID}")
            run(f"PRAGMA user_version = {_FORMAT_VERSION}")
        run("COMMIT")
        if run("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
            raise InputError(f"{self.path}: this database is not a store of premsel's attempts")
        if (version := run("PRAGMA user_version").fetchone()[0]) > _FORMAT_VERSION:
            raise InputError(f"{self.path}: the store has format version {version}, from a newer premsel")
        if self._is_default:
            run(_ARRIVALS)
            if self._make_room():
                run("VACUUM")

    def _bytes(self) -> int:
        names = "page_count", "freelist_count", "page_size"
        pages, free, size = (self._database.execute(f"PRAGMA {name}").fetchone()[0] for name in names)
        return int((pages - free) * size)

    def _make_room(self) -> bool:
        """Forgets attempts, a quarter at a time, until the rest fit. Returns whether it had to."""
        run, was_full = self._database.execute, False
        while self._bytes() > self._most_bytes:
            # Those with no arrival came before any that has one.
            count = run("SELECT count(*) FROM attempts").fetchone()[0]
            oldest = "SELECT key FROM attempts LEFT JOIN arrivals USING (key) ORDER BY arrival LIMIT ?"
            run(f"DELETE FROM attempts WHERE key IN ({oldest})", [count // 4 + 1])
            run("DELETE FROM arrivals WHERE key NOT IN (SELECT key FROM attempts)")
            was_full = True
            if not count:
                break
        return was_full

    def close(self) -> None:
        self._database.close()

    def get(self, key: str) -> Outcome | None:
        """An error is on record but does not count as done, since its cause may have passed."""
        with self._explaining():
            query = "SELECT verdict, cpu_seconds, used, message FROM attempts WHERE key = ?"
            row = self._database.execute(f"{query} AND verdict != 'error'", [key]).fetchone()
        if not row:
            return None
        return Outcome(Verdict(row[0]), row[1], tuple(json.loads(row[2])), proof=row[3], was_stored=True)

    def put(self, key: str, attempt: Attempt, outcome: Outcome) -> None:
        if not outcome.is_repeatable:
            return
        words = outcome.message or outcome.proof
        result = outcome.verdict.value, outcome.cpu_seconds, json.dumps(outcome.used), words
        with self._write_transaction():
            self._insert([(key, attempt.prover, attempt.version, attempt.seconds, *result)])
            if self._is_default:
                self._make_room()

    @contextmanager
    def _write_transaction(self) -> Iterator[None]:
        with self._explaining(), self._database:
            self._database.execute("BEGIN IMMEDIATE")
            yield

    def _insert(self, rows: Sequence[tuple[object, ...]]) -> int:
        """An outcome replaces an error, and a proof replaces anything else."""
        added = self._database.executemany(
            """INSERT INTO attempts VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
            SET (verdict, cpu_seconds, used, message)
                = (excluded.verdict, excluded.cpu_seconds, excluded.used, excluded.message)
            WHERE verdict != excluded.verdict AND (verdict = 'error' OR excluded.verdict = 'proved')""",
            rows,
        ).rowcount
        if self._is_default:
            keys = (row[:1] for row in rows)
            self._database.executemany("INSERT OR REPLACE INTO arrivals (key) VALUES (?)", keys)
        return added

    def _read_rows(self) -> list[tuple[object, ...]]:
        with self._explaining():
            return self._database.execute("SELECT * FROM attempts").fetchall()

    def merge_from(self, paths: Iterable[Path]) -> int:
        """Copies all attempts of the stores at `paths`, or none if they do not fit. Counts the new ones."""
        added = 0
        with self._write_transaction():
            for path in (path for path in paths if not path.samefile(self.path)):
                with closing(Store(path)) as source:
                    added += self._insert(source._read_rows())
            if (size := self._bytes()) > self._most_bytes:
                raise InputError(
                    f"{self.path}: nothing was merged, since the default store would grow to "
                    f"{size / 2**20:.1f} MB, past its limit of {self._most_bytes / 2**20:g} MB; "
                    "merge into another file with -o, or raise PREMSEL_STORE_MEGABYTES"
                )
        return added


def merge(sources: Iterable[PathLike], into: PathLike | None = None) -> int:
    """Copies the attempts of the stores `sources` into the store `into`, and returns how many were new.

    Without `into` it is the default store, and a merge that would exceed its size limit is refused.
    """
    paths = [Path(source) for source in sources]
    if missing := [path for path in paths if not path.is_file()]:
        raise InputError(f"{missing[0]}: No such file")
    with closing(Store(into or DefaultStore())) as target:
        return target.merge_from(paths)
