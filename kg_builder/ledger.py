"""The archive's truth, in one SQLite file: its catalogues and reports, and all that has been read from them."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

import filelock

from geology.errors import InputError, UnavailableError
from kg_builder import ledger_records, ledger_reports, ledger_rows
from kg_builder.ledger_rows import to_json
from kg_builder.records import Tag
from kg_builder.sources import shown

FORMAT = 2
FILE_NAME = "ledger.sqlite"
LOCK_NAME = "build.lock"
TAG_KEY_BYTES = 16

_TABLES = (
    *ledger_rows.TABLES,
    *ledger_reports.TABLES,
    *ledger_records.TABLES,
    "TABLE tags (key BLOB PRIMARY KEY, facts TEXT NOT NULL) WITHOUT ROWID",
    "TABLE notes (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
)


class Ledger:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self.catalogues = ledger_rows.Catalogues(connection)
        self.reports = ledger_reports.Reports(connection)
        self.records = ledger_records.Records(connection)

    def tags(self, keys: Iterable[bytes]) -> dict[bytes, list[Tag]]:
        found = (
            (key, self._connection.execute("SELECT facts FROM tags WHERE key = ?", (key,)).fetchone()) for key in keys
        )
        return {key: [tuple(tag) for tag in json.loads(row[0])] for key, row in found if row}

    def add_tags(self, tags: Mapping[bytes, list[Tag]]) -> None:
        self._connection.executemany(
            "INSERT INTO tags VALUES (?, ?)", ((key, to_json(found)) for key, found in tags.items())
        )

    def drop_tags(self, keys: Iterable[bytes]) -> None:
        self._connection.executemany("DELETE FROM tags WHERE key = ?", ((key,) for key in keys))

    def recall(self, name: str) -> Any:
        """What `note` last stored under this name, or None."""
        row = self._connection.execute("SELECT value FROM notes WHERE name = ?", (name,)).fetchone()
        return row and json.loads(row[0])

    def note(self, name: str, value: object) -> None:
        self._connection.execute(
            "INSERT INTO notes VALUES (?1, ?2) ON CONFLICT DO UPDATE SET value = ?2 WHERE value != ?2",
            (name, to_json(value)),
        )

    def commit(self) -> None:
        self._connection.execute("COMMIT")


@contextmanager
def open_ledger(data: Path, create: bool = False) -> Iterator[Ledger]:
    """Holds the build lock and one transaction, which is rolled back unless the block commits it."""
    file = data / FILE_NAME if create else _existing(data)
    with ExitStack() as stack:
        try:
            data.mkdir(mode=0o700, parents=True, exist_ok=True)
            stack.enter_context(filelock.FileLock(data / LOCK_NAME, timeout=0, mode=0o600))
            if not file.exists():
                file.touch(mode=0o600)
        except filelock.Timeout as error:
            raise UnavailableError(f"另一次建图正在使用数据目录 {shown(data)}，请等它结束后再试。") from error
        except OSError as error:
            raise InputError(f"无法把 {shown(data)} 用作数据目录：{error.strerror}。请换一个可写的文件夹。") from error
        try:
            connection = stack.enter_context(closing(sqlite3.connect(file, isolation_level=None)))
            _begin(connection, file)
            yield Ledger(connection)
        except sqlite3.OperationalError as error:
            raise UnavailableError(f"无法写入台账 {shown(file)}，请检查磁盘空间和权限：{error}") from error
        except sqlite3.DatabaseError as error:
            raise InputError(f"台账 {shown(file)} 已损坏。请从备份恢复，或删去它后用全部目录文件重新建图。") from error


@contextmanager
def read_ledger(data: Path) -> Iterator[Ledger]:
    """Takes no build lock, so that looking never makes a build fail."""
    file = _existing(data)
    try:
        with closing(sqlite3.connect(f"{file.absolute().as_uri()}?mode=rw", uri=True)) as connection:
            connection.execute("PRAGMA query_only = ON")
            _check_format(connection.execute("PRAGMA user_version").fetchone()[0], file)
            yield Ledger(connection)
    except sqlite3.DatabaseError as error:
        raise UnavailableError(f"暂时无法读取台账 {shown(file)}，可能正在建图，请稍后再试：{error}") from error


def _existing(data: Path) -> Path:
    if not (data / FILE_NAME).is_file():
        raise InputError(f"数据目录 {shown(data)} 里还没有图谱。请先运行 diwen build，或检查 --data。")
    return data / FILE_NAME


def _begin(connection: sqlite3.Connection, file: Path) -> None:
    connection.execute("PRAGMA cache_size = -65536")
    connection.execute("BEGIN IMMEDIATE")
    (found,) = connection.execute("PRAGMA user_version").fetchone()
    if found == 0:
        for table in _TABLES:
            connection.execute(f"CREATE {table}")
        connection.execute(f"PRAGMA user_version = {FORMAT}")
    else:
        _check_format(found, file)


def _check_format(found: int, file: Path) -> None:
    if found != FORMAT:
        raise InputError(
            f"台账 {shown(file)} 的格式是第 {found} 版，本程序只能读第 {FORMAT} 版。请升级 diwen，或换一个数据目录。"
        )
