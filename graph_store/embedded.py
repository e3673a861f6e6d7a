"""The embedded store: one ladybug database per view, written once and then only read. A revision edits a copy."""

import csv
import glob
import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import Any

import ladybug

from geology.errors import UnavailableError
from graph_store import interface
from graph_store.contents import Contents
from graph_store.folder import Manifest
from graph_store.interface import QueryTimeoutError, Row, Staged
from graph_store.schema import INTEGER_PROPERTIES, EdgeTable, edge_tables, edges_between_entities, node_tables

_FILE = "graph.lbug"
_THREADS = 2
_ENDS = ("tail", "head", "source")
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
        with _writing(folder) as connection:
            _create_tables(connection, contents)
            for nodes in node_tables(contents):
                if nodes.rows:
                    _copy(connection, folder, nodes.label, nodes.rows)
            for edges in edge_tables(contents):
                if edges.rows:
                    ends = f", from='{edges.start_label}', to='{edges.end_label}'"
                    _copy(connection, folder, edges.relationship, edges.rows, ends)

    @contextmanager
    def revising(self, staged: Sequence[Staged]) -> Iterator[None]:
        with ThreadPoolExecutor() as pool:
            list(pool.map(_revise, staged))
        yield

    def took_effect(self, pending: Manifest) -> bool:
        """The copies are whole before any manifest names them."""
        return True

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


@contextmanager
def _writing(folder: Path) -> Iterator[ladybug.Connection]:
    try:
        with _database(folder, read_only=False) as database, ladybug.Connection(database) as connection:
            yield connection
            connection.execute("CHECKPOINT")
    except RuntimeError as error:
        if "IO exception" in str(error) or "Buffer manager exception" in str(error):
            raise UnavailableError(f"无法写入图谱，请检查磁盘空间和内存：{error}") from error
        raise


def _revise(staged: Staged) -> None:
    """Row by row, since each `COPY` would rewrite its whole table."""
    shutil.copyfile(staged.base_folder / _FILE, staged.folder / _FILE)
    _, removed, added = staged.revision
    with _writing(staged.folder) as connection:

        def unwind(fields: Sequence[str], rows: Sequence[Row], clauses: str) -> None:
            if rows:
                columns = ", ".join(f"row.{field} AS {field}" for field in fields)
                records = [dict(zip(fields, row, strict=False)) for row in rows]
                connection.execute(f"UNWIND $rows AS row WITH {columns} {clauses}", {"rows": records})

        connection.execute("CALL auto_checkpoint=false")
        connection.execute("BEGIN TRANSACTION")
        for edges in edges_between_entities(removed):
            pattern = f"(a:{edges.start_label})-[r:{edges.relationship}]->(b:{edges.end_label})"
            unwind(_ENDS, edges.rows, f"MATCH {pattern} WHERE a.name = tail AND b.name = head DELETE r")
        for nodes in node_tables(removed):
            unwind(["name"], nodes.rows, f"MATCH (n:{nodes.label} {{name: name}}) DETACH DELETE n")
        for nodes in node_tables(added):
            # A column of nothing but nulls has no type of its own.
            values = ", ".join(f"{name}: CAST({name} AS {_type_of(name)})" for name in nodes.properties)
            unwind(nodes.properties, nodes.rows, f"CREATE (:{nodes.label} {{{values}}})")
        for edges in edge_tables(added):
            unwind(
                _ENDS, edges.rows, f"{_match_ends(edges)} CREATE (a)-[:{edges.relationship} {{source: source}}]->(b)"
            )
        connection.execute("COMMIT")


def _match_ends(edges: EdgeTable) -> str:
    """One at a time: in a single `MATCH` they would be planned as a cross product."""
    return (
        f"MATCH (a:{edges.start_label} {{name: tail}}) WITH a, head, source MATCH (b:{edges.end_label} {{name: head}})"
    )


def _type_of(property: str) -> str:
    return "INT64" if property in INTEGER_PROPERTIES else "STRING"


def _create_tables(connection: ladybug.Connection, contents: Contents) -> None:
    statements = []
    for nodes in node_tables(contents):
        columns = ", ".join(f"{name} {_type_of(name)}" for name in nodes.properties)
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
