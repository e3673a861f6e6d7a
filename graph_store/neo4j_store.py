"""Views in a shared Neo4j. Each has labels of its own, `Holding_diwen_<view id>`, so no query strays out of it."""

import re
from collections.abc import Iterable, Mapping, Sequence, Set
from pathlib import Path
from typing import Any

import neo4j

from geology.errors import InputError, UnavailableError
from geology.ontology import TYPES
from graph_store import interface
from graph_store.contents import Contents
from graph_store.interface import Neo4jAccess, Row
from graph_store.neo4j_server import Neo4jServer
from graph_store.schema import NodeTable, edge_tables, node_tables

_BATCH_ROWS = 10_000
_DELETED_NODES = 2_000
# Neo4j indexes keys of up to about 8,100 bytes, and a character takes four at most.
_LONGEST_NAME = 2_000
_HOLDING = TYPES["holding"].label
# One node with this label says that its view is whole: it is written last and deleted first.
_MARKER = "View"
_LABELS = "|".join(entity.label for entity in TYPES.values())
_STRING_OR_LABEL = re.compile(rf"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[:|]\s*`?(?P<label>{_LABELS})\b""")


class Neo4jStore:
    name = "neo4j"

    def __init__(self, access: Neo4jAccess) -> None:
        self._server = Neo4jServer(access)

    def check(self) -> None:
        with self._server.session(writing=True) as session:
            session.run("RETURN 1").consume()

    def load(self, view_id: str, folder: Path, contents: Contents) -> None:
        with self._server.session(writing=True) as session:
            if _marker(session, view_id):
                return
            _remove_views(session, view_id, keep=set())
            tables = [table for table in node_tables(contents) if table.rows]
            for nodes in tables:
                if len(longest := max((row.name for row in nodes.rows), key=len)) > _LONGEST_NAME:
                    raise InputError(
                        f"名称“{longest[:20]}…”超过 {_LONGEST_NAME} 字，Neo4j 无法索引。请在目录里改短它。"
                    )
                values = ", ".join(f"{name}: row[{index}]" for index, name in enumerate(nodes.properties))
                _unwind(session, f"CREATE (:{_qualified(nodes.label, view_id)} {{{values}}})", nodes.rows)
            # Indexing the loaded nodes at once is quicker than keeping indexes up while loading.
            _create_indexes(session, view_id, tables)
            for edges in edge_tables(contents):
                _unwind(
                    session,
                    f"MATCH (a:{_qualified(edges.start_label, view_id)} {{name: row[0]}}) "
                    f"MATCH (b:{_qualified(edges.end_label, view_id)} {{name: row[1]}}) "
                    f"CREATE (a)-[:{edges.relationship} {{source: row[2]}}]->(b)",
                    edges.rows,
                )
            session.run(f"CREATE (:{_qualified(_MARKER, view_id)} {{load: randomUUID()}})").consume()

    def open(self, view_id: str, folder: Path) -> "Neo4jGraph":
        return Neo4jGraph(self._server, view_id)

    def retire(self, archive: str, keep: Set[str]) -> None:
        with self._server.session(writing=True) as session:
            _remove_views(session, archive, keep)

    def close(self) -> None:
        self._server.close()


class Neo4jGraph:
    def __init__(self, server: Neo4jServer, view_id: str) -> None:
        self._server = server
        self._view_id = view_id
        self._load: str | None = None

    def run(self, cypher: str, params: Mapping[str, Any]) -> list[Row]:
        # Neo4j's transactions see others' commits, so rows count only if the same marker stood before and after.
        with self._server.session() as session, session.begin_transaction(timeout=interface.QUERY_SECONDS) as reading:
            before = self._load or self._require_marker(reading)
            while True:
                rows = [tuple(record) for record in reading.run(self.as_run(cypher), dict(params))]
                self._load = after = self._require_marker(reading)
                if after == before:
                    return rows
                before = after

    def as_run(self, cypher: str) -> str:
        return _STRING_OR_LABEL.sub(
            lambda match: _qualified(match[0], self._view_id) if match["label"] else match[0], cypher
        )

    def check(self) -> None:
        with self._server.session() as session:
            self._require_marker(session)

    def close(self) -> None:
        """The connections are the store's."""

    def _require_marker(self, runner: neo4j.Session | neo4j.Transaction) -> str:
        if load := _marker(runner, self._view_id):
            return load
        raise UnavailableError(
            f"Neo4j（{self._server.address}）里没有这个数据目录的图谱：它可能建在另一个 Neo4j 里，或已被清空。"
            "请检查 NEO4J_URI，或重新运行 diwen build。"
        )


def _qualified(label: str, view_id: str) -> str:
    return f"{label}_diwen_{view_id}"


def _marker(runner: neo4j.Session | neo4j.Transaction, view_id: str) -> str | None:
    """What tells this loading of the view from any other; None unless the view is whole."""
    loads = runner.run(f"MATCH (marker:{_qualified(_MARKER, view_id)}) RETURN marker.load").value()
    return loads[0] if loads else None


def _unwind(session: neo4j.Session, clauses: str, rows: Sequence[Row]) -> None:
    for start in range(0, len(rows), _BATCH_ROWS):
        batch = [list(row) for row in rows[start : start + _BATCH_ROWS]]
        counters = session.run(f"UNWIND $rows AS row {clauses}", rows=batch).consume().counters
        if counters.nodes_created + counters.relationships_created != len(batch):
            raise ValueError(f"an edge joins a node that is not listed: {clauses}")


def _create_indexes(session: neo4j.Session, view_id: str, tables: Iterable[NodeTable]) -> None:
    labels = [_qualified(table.label, view_id) for table in tables]
    years = _qualified("years", view_id)
    with session.begin_transaction() as transaction:
        transaction.run(f"CREATE INDEX {years} FOR (n:{_qualified(_HOLDING, view_id)}) ON (n.year)")
        for label in labels:
            transaction.run(f"CREATE CONSTRAINT {label} FOR (n:{label}) REQUIRE n.name IS UNIQUE")
    session.run("CALL db.awaitIndex($name, 3600)", name=years).consume()


def _remove_views(session: neo4j.Session, id_prefix: str, keep: Set[str]) -> None:
    """Finds them by the names of their labels, constraints and indexes, so that half-loaded ones go too."""
    pattern = re.compile(rf"[A-Za-z]+_diwen_(?P<view>{id_prefix}[0-9a-f]*)")

    def doomed(listing: str) -> list[str]:
        names = session.run(listing).value()
        return [name for name in names if (match := pattern.fullmatch(name)) and match["view"] not in keep]

    # Holdings go before the entities that they lead to, so that no batch has to detach a million edges.
    order = {_MARKER: 0, _HOLDING: 1}
    for label in sorted(doomed("CALL db.labels()"), key=lambda label: order.get(label.partition("_")[0], 2)):
        session.run(
            f"MATCH (n:{label}) CALL {{ WITH n DETACH DELETE n }} IN TRANSACTIONS OF {_DELETED_NODES} ROWS"
        ).consume()
    for name in doomed("SHOW CONSTRAINTS YIELD name"):
        session.run(f"DROP CONSTRAINT {name}").consume()
    for name in doomed("SHOW INDEXES YIELD name"):
        session.run(f"DROP INDEX {name}").consume()
