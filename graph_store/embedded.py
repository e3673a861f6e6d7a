"""The embedded store: one ladybug database per view, written once and then only read."""

import csv
import glob
from collections import defaultdict
from collections.abc import Iterable, Mapping, Set
from decimal import Decimal
from pathlib import Path
from typing import Any

import ladybug

from geology.errors import UnavailableError
from graph_store import interface
from graph_store.contents import Contents
from graph_store.interface import QueryTimeoutError, Row
from graph_store.schema import INTEGER_PROPERTIES, edge_tables, node_tables

_FILE = "graph.lbug"
_THREADS = 2
# Ceilings, not allocations. The default reserves 8 TB of addresses for each open database.
_READING_POOL_BYTES = 512 << 20
_LOADING_POOL_BYTES = 2 << 30
_DATABASE_BYTES = 64 << 30
# Only the serial reader accepts line breaks within quotes.
_CSV_OPTIONS = """header=false, auto_detect=false, parallel=false, escape='"'"""


class EmbeddedStore:
    name = "embedded"

    def check(self) -> None:
        """It is always at hand."""

    def load(self, view_id: str, folder: Path, contents: Contents) -> None:
        try:
            with _database(folder, read_only=False) as database, ladybug.Connection(database) as connection:
                _create_tables(connection, contents)
                for nodes in node_tables(contents):
                    if nodes.rows:
                        _copy(connection, folder, nodes.label, nodes.rows)
                for edges in edge_tables(contents):
                    if edges.rows:
                        ends = f", from='{edges.start_label}', to='{edges.end_label}'"
                        _copy(connection, folder, edges.relationship, edges.rows, ends)
                connection.execute("CHECKPOINT")
        except RuntimeError as error:
            if str(error).startswith(("IO exception", "Buffer manager exception")):
                raise UnavailableError(f"无法写入图谱，请检查磁盘空间和内存：{error}") from error
            raise

    def open(self, view_id: str, folder: Path) -> "EmbeddedGraph":
        try:
            return EmbeddedGraph(_database(folder, read_only=True))
        except RuntimeError as error:
            raise UnavailableError(f"图谱文件 {folder / _FILE} 缺失或已损坏。请重新运行 diwen build。") from error

    def retire(self, archive: str, keep: Set[str]) -> None:
        """A view goes with its folder."""

    def close(self) -> None:
        """Only its graphs hold anything open."""


class EmbeddedGraph:
    def __init__(self, database: ladybug.Database) -> None:
        self._database = database

    def run(self, cypher: str, params: Mapping[str, Any]) -> list[Row]:
        # A connection keeps every statement that it has prepared, and a new one costs under a millisecond.
        with ladybug.Connection(self._database) as connection:
            connection.set_query_timeout(round(interface.QUERY_SECONDS * 1000))
            try:
                result = connection.execute(cypher, dict(params))
            except RuntimeError as error:
                if str(error).startswith("Interrupted"):
                    raise QueryTimeoutError from error
                if str(error).startswith("Buffer manager exception"):
                    raise UnavailableError("查询所需的内存超过上限，已经中止。请增加条件后再问。") from error
                raise
            assert isinstance(result, ladybug.QueryResult), "one statement at a time"
            # The sum of integers comes as a Decimal.
            return [tuple(int(value) if isinstance(value, Decimal) else value for value in row) for row in result]

    def as_run(self, cypher: str) -> str:
        return cypher

    def check(self) -> None:
        """An open file stays readable."""

    def close(self) -> None:
        self._database.close()


def _database(folder: Path, read_only: bool) -> ladybug.Database:
    return ladybug.Database(
        folder / _FILE,
        read_only=read_only,
        buffer_pool_size=_READING_POOL_BYTES if read_only else _LOADING_POOL_BYTES,
        max_num_threads=_THREADS,
        max_db_size=_DATABASE_BYTES,
    )


def _create_tables(connection: ladybug.Connection, contents: Contents) -> None:
    statements = []
    for nodes in node_tables(contents):
        columns = ", ".join(
            f"{name} {'INT64' if name in INTEGER_PROPERTIES else 'STRING'}" for name in nodes.properties
        )
        statements.append(f"CREATE NODE TABLE {nodes.label}({columns}, PRIMARY KEY(name))")
    ends = defaultdict(list)
    for edges in edge_tables(contents):
        ends[edges.relationship].append(f"FROM {edges.start_label} TO {edges.end_label}")
    statements += [f"CREATE REL TABLE {name}({', '.join(pairs)}, source STRING)" for name, pairs in ends.items()]
    connection.execute("; ".join(["BEGIN TRANSACTION", *statements, "COMMIT"]))


def _copy(connection: ladybug.Connection, folder: Path, table: str, rows: Iterable[Row], options: str = "") -> None:
    path = folder / "rows.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n").writerows(rows)
    literal = glob.escape(str(path.absolute())).replace("\\", "\\\\").replace("'", "\\'")
    connection.execute(f"COPY {table} FROM '{literal}' ({_CSV_OPTIONS}{options})")
    path.unlink()
