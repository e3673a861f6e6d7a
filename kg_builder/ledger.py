"""The archive's truth, in one SQLite file: its sources, their rows, and the facts already found in texts."""

import json
import os
import sqlite3
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import filelock

from geology.errors import InputError, UnavailableError
from kg_builder.sources import Row, Source, shown

FORMAT = 1
FILE_NAME = "ledger.sqlite"
LOCK_NAME = "build.lock"

_TABLES = (
    "sources (id INTEGER PRIMARY KEY, path BLOB NOT NULL UNIQUE, public INTEGER NOT NULL, header TEXT NOT NULL)",
    "rows (source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE, number INTEGER NOT NULL,"
    " cells TEXT NOT NULL, PRIMARY KEY (source, number))",
    "tags (key BLOB PRIMARY KEY, facts TEXT NOT NULL) WITHOUT ROWID",
)
_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode

Tag = tuple[str, str, int, int]
"""A fact in a text: its type, value, start and end."""


class Ledger:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def sources(self, but: Collection[Path] = ()) -> list[Source]:
        found = []
        for id, stored_path, public, header in self._connection.execute("SELECT * FROM sources").fetchall():
            if (path := Path(os.fsdecode(stored_path))) not in but:
                stored = self._connection.execute("SELECT number, cells FROM rows WHERE source = ? ORDER BY 1", (id,))
                rows = [Row(number, json.loads(cells)) for number, cells in stored]
                found.append(Source(path, bool(public), json.loads(header), rows))
        return found

    def put(self, source: Source) -> None:
        self.remove(source.path)
        id = self._connection.execute(
            "INSERT INTO sources VALUES (NULL, ?, ?, ?)",
            (os.fsencode(source.path), source.public, _to_json(source.header)),
        ).lastrowid
        self._connection.executemany(
            "INSERT INTO rows VALUES (?, ?, ?)", ((id, row.number, _to_json(row.cells)) for row in source.rows)
        )

    def remove(self, path: Path) -> None:
        self._connection.execute("DELETE FROM sources WHERE path = ?", (os.fsencode(path),))

    def keep_tags(self, keys: Collection[bytes]) -> dict[bytes, list[Tag]]:
        """The tags stored under these keys. All others are dropped."""
        stored = self._connection.execute("SELECT key, facts FROM tags").fetchall()
        self._connection.executemany("DELETE FROM tags WHERE key = ?", ((key,) for key, _ in stored if key not in keys))
        return {key: [tuple(tag) for tag in json.loads(tags)] for key, tags in stored if key in keys}

    def add_tags(self, tags: Mapping[bytes, list[Tag]]) -> None:
        self._connection.executemany(
            "INSERT INTO tags VALUES (?, ?)", ((key, _to_json(found)) for key, found in tags.items())
        )


@contextmanager
def open_ledger(data: Path) -> Iterator[Ledger]:
    """Holds the build lock and one transaction, which is committed only if the block succeeds."""
    file = data / FILE_NAME
    with ExitStack() as stack:
        try:
            data.mkdir(mode=0o700, parents=True, exist_ok=True)
            stack.enter_context(filelock.FileLock(data / LOCK_NAME, timeout=0, mode=0o600))
            file.touch(mode=0o600)
        except filelock.Timeout as error:
            raise UnavailableError(f"另一次建图正在使用数据目录 {shown(data)}，请等它结束后再试。") from error
        except OSError as error:
            raise InputError(f"无法把 {shown(data)} 用作数据目录：{error.strerror}。请换一个可写的文件夹。") from error
        try:
            connection = stack.enter_context(closing(sqlite3.connect(file, isolation_level=None)))
            _begin(connection, file)
            yield Ledger(connection)
            connection.execute("COMMIT")
        except sqlite3.OperationalError as error:
            raise UnavailableError(f"无法写入台账 {shown(file)}，请检查磁盘空间和权限：{error}") from error
        except sqlite3.DatabaseError as error:
            raise InputError(f"台账 {shown(file)} 已损坏。请从备份恢复，或删去它后用全部目录文件重新建图。") from error


def _begin(connection: sqlite3.Connection, file: Path) -> None:
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("BEGIN IMMEDIATE")
    (found,) = connection.execute("PRAGMA user_version").fetchone()
    if found == 0:
        for table in _TABLES:
            connection.execute(f"CREATE TABLE {table}")
        connection.execute(f"PRAGMA user_version = {FORMAT}")
    elif found != FORMAT:
        raise InputError(
            f"台账 {shown(file)} 的格式是第 {found} 版，本程序只能读第 {FORMAT} 版。请升级 diwen，或换一个数据目录。"
        )
