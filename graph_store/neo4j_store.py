"""Views in a shared Neo4j. Each has labels of its own, `Holding_diwen_<graph id>`, so no query strays out of it.

A view's id is its graph's id, and after a dash that of its latest revision. Revising edits the graph in place.
"""

import re
from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import neo4j

from geology.errors import InputError, UnavailableError
from geology.ontology import TYPES
from graph_store import interface
from graph_store.contents import Contents
from graph_store.folder import Manifest
from graph_store.interface import Neo4jAccess, Row, Staged
from graph_store.neo4j_server import Neo4jServer
from graph_store.schema import EdgeTable, edge_tables, edges_between_entities, node_tables

Runner = neo4j.Session | neo4j.Transaction

_BATCH_ROWS = 10_000
_DELETED_NODES = 2_000
# Neo4j indexes keys of up to about 8,100 bytes, and a character takes four at most.
_LONGEST_NAME = 2_000
_HOLDING = TYPES["holding"].label
# One node with this label names the view that its graph holds: it is written last and deleted first.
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
            _create_nodes(session, view_id, contents)
            # Indexing the loaded nodes at once is quicker than keeping indexes up while loading.
            _create_indexes(session, view_id, contents)
            _create_edges(session, view_id, contents)
            session.run(f"CREATE (:{_qualified(_MARKER, view_id)} {{view: $view}})", view=view_id).consume()

    @contextmanager
    def revising(self, staged: Sequence[Staged]) -> Iterator[None]:
        with self._server.session(writing=True) as session:
            for view_id, _, revision in staged:
                _create_indexes(session, view_id, revision.added)
            with session.begin_transaction() as transaction:
                for view_id, _, (_, removed, added) in staged:
                    # This locks the marker until the transaction ends, which is what `took_effect` waits for.
                    marker = _qualified(_MARKER, view_id)
                    transaction.run(f"MATCH (marker:{marker}) SET marker.view = $view", view=view_id).consume()
                    _delete(transaction, view_id, removed)
                    _create_nodes(transaction, view_id, added)
                    _create_edges(transaction, view_id, added)
                yield

    def took_effect(self, pending: Manifest) -> bool:
        with self._server.session(writing=True) as session:
            return all(_settled_marker(session, view_id) == view_id for view_id in pending.view_ids)

    def open(self, view_id: str, folder: Path) -> "Neo4jGraph":
        return Neo4jGraph(self._server, view_id)

    def retire(self, archive: str, keep: Set[str]) -> None:
        with self._server.session(writing=True) as session:
            _remove_graphs(session, archive, set(map(_graph_id, keep)))

    def close(self) -> None:
        self._server.close()


class Neo4jGraph:
    def __init__(self, server: Neo4jServer, view_id: str) -> None:
        self._server = server
        self._view_id = view_id

    def run(self, cypher: str, params: Mapping[str, Any]) -> list[Row]:
        # Neo4j's transactions see others' commits, so rows count only if the marker still names this view.
        with self._server.session() as session, session.begin_transaction(timeout=interface.QUERY_SECONDS) as reading:
            rows = [tuple(record) for record in reading.run(self.as_run(cypher), dict(params))]
            self._require_marker(reading)
            return rows

    def as_run(self, cypher: str) -> str:
        return _STRING_OR_LABEL.sub(
            lambda match: _qualified(match[0], self._view_id) if match["label"] else match[0], cypher
        )

    def check(self) -> None:
        with self._server.session() as session:
            self._require_marker(session)

    def close(self) -> None:
        """The connections are the store's."""

    def _require_marker(self, runner: Runner) -> None:
        if _marker(runner, self._view_id) != self._view_id:
            raise UnavailableError(
                f"Neo4j（{self._server.address}）里没有这个数据目录的图谱：它可能建在另一个 Neo4j 里，或已被清空。"
                "请检查 NEO4J_URI，或重新运行 diwen build。"
            )


def _graph_id(view_id: str) -> str:
    return view_id.partition("-")[0]


def _qualified(label: str, view_id: str) -> str:
    return f"{label}_diwen_{_graph_id(view_id)}"


def _marker(runner: Runner, view_id: str) -> str | None:
    """The view that this one's graph now holds; None unless the graph is whole."""
    views = runner.run(f"MATCH (marker:{_qualified(_MARKER, view_id)}) RETURN marker.view").value()
    return views[0] if views else None


def _settled_marker(session: neo4j.Session, view_id: str) -> str | None:
    """Cypher has no read locks, so this takes the write lock and then rolls back."""
    with session.begin_transaction(timeout=interface.QUERY_SECONDS) as transaction:
        transaction.run(f"MATCH (marker:{_qualified(_MARKER, view_id)}) SET marker.locked = true").consume()
        view = _marker(transaction, view_id)
        transaction.rollback()
    return view


def _create_nodes(runner: Runner, view_id: str, contents: Contents) -> None:
    for nodes in node_tables(contents):
        if len(longest := max((row.name for row in nodes.rows), key=len, default="")) > _LONGEST_NAME:
            raise InputError(f"名称“{longest[:20]}…”超过 {_LONGEST_NAME} 字，Neo4j 无法索引。请在目录里改短它。")
        values = ", ".join(f"{name}: row[{index}]" for index, name in enumerate(nodes.properties))
        _unwind(runner, f"CREATE (:{_qualified(nodes.label, view_id)} {{{values}}})", nodes.rows)


def _create_edges(runner: Runner, view_id: str, contents: Contents) -> None:
    for edges in edge_tables(contents):
        clauses = f"{_match_ends(edges, view_id)} CREATE (a)-[:{edges.relationship} {{source: row[2]}}]->(b)"
        if _unwind(runner, clauses, edges.rows) != len(edges.rows):
            raise ValueError(f"an edge joins a node that is not listed: {clauses}")


def _delete(runner: Runner, view_id: str, contents: Contents) -> None:
    for edges in edges_between_entities(contents):
        _unwind(runner, f"{_match_ends(edges, view_id)} MATCH (a)-[r:{edges.relationship}]->(b) DELETE r", edges.rows)
    for nodes in node_tables(contents):
        _unwind(runner, f"MATCH (n:{_qualified(nodes.label, view_id)} {{name: row[0]}}) DETACH DELETE n", nodes.rows)


def _match_ends(edges: EdgeTable, view_id: str) -> str:
    return (
        f"MATCH (a:{_qualified(edges.start_label, view_id)} {{name: row[0]}}) "
        f"MATCH (b:{_qualified(edges.end_label, view_id)} {{name: row[1]}})"
    )


def _unwind(runner: Runner, clauses: str, rows: Sequence[Row]) -> int:
    """Returns how many relationships it created."""
    created = 0
    for start in range(0, len(rows), _BATCH_ROWS):
        batch = [list(row) for row in rows[start : start + _BATCH_ROWS]]
        created += runner.run(f"UNWIND $rows AS row {clauses}", rows=batch).consume().counters.relationships_created
    return created


def _create_indexes(session: neo4j.Session, view_id: str, contents: Contents) -> None:
    """Those that the nodes of `contents` need, and that the graph does not have yet."""
    existing = session.run("SHOW CONSTRAINTS YIELD name").value()
    labels = {_qualified(table.label, view_id) for table in node_tables(contents) if table.rows}.difference(existing)
    if not labels:
        return
    years = _qualified("years", view_id)
    with session.begin_transaction() as transaction:
        transaction.run(f"CREATE INDEX {years} IF NOT EXISTS FOR (n:{_qualified(_HOLDING, view_id)}) ON (n.year)")
        for label in labels:
            transaction.run(f"CREATE CONSTRAINT {label} FOR (n:{label}) REQUIRE n.name IS UNIQUE")
    session.run("CALL db.awaitIndex($name, 3600)", name=years).consume()


def _remove_graphs(session: neo4j.Session, id_prefix: str, keep: Set[str]) -> None:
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
