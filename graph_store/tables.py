"""The SQLite files in a view's folder: written once, then only read."""

import shutil
import sqlite3
import threading
import weakref
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from geology.errors import UnavailableError


class Tables:
    """Read-only, and safe to share between threads."""

    def __init__(self, path: Path, chinese: str) -> None:
        self._lock = threading.Lock()
        try:
            uri = f"{path.absolute().as_uri()}?mode=ro&immutable=1"
            self._connection = sqlite3.connect(uri, uri=True, check_same_thread=False)
            # A connection refers to itself, and would keep a retired file on the disk until a garbage collection.
            weakref.finalize(self, self._connection.close)
            if not self._select("SELECT name FROM sqlite_master"):
                raise sqlite3.DatabaseError("no tables")
        except sqlite3.DatabaseError as error:
            raise UnavailableError(f"{chinese} {path} 缺失或已损坏。请重新运行 diwen build。") from error

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def _select(self, sql: str, *values: str | int | None) -> list[Any]:
        with self._lock:
            return self._connection.execute(sql, values).fetchall()


@contextmanager
def writing(path: Path, tables: str, base: Path | None) -> Iterator[sqlite3.Connection]:
    """A new file with these tables, or a copy of `base`. It needs no journal: nothing reads it until it is whole."""
    if base:
        shutil.copyfile(base, path)
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA secure_delete = ON;")
        if not base:
            connection.executescript(tables)
        yield connection
