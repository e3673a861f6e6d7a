"""An archive in a temporary folder, built and read back as a user would."""

import sqlite3
from contextlib import closing

from geology.ontology import TYPES
from graph_store.contents import Contents
from graph_store.schema import edge_tables, node_tables
from graph_store.views import Published
from kg_builder import ledger
from kg_builder.build import build


class Archive:
    def __init__(self, folder, neo4j):
        self.folder, self.data, self.neo4j = folder, folder / "data", neo4j

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def build(self, name, table=None, **options):
        """Writes the table first, if there is one: a row for each word."""
        if table:
            self.write(name, "\n".join(table.split()))
        return build([self.folder / name], self.data, neo4j=self.neo4j, **options)

    def read(self, turn, staff=False):
        with closing(Published(self.data, self.neo4j)) as published:
            return published.read(staff, turn)

    def rows(self, cypher, staff=False):
        return self.read(lambda view: view.run(cypher, {}), staff)

    def names(self, label="Holding", staff=False):
        return sorted(name for (name,) in self.rows(f"MATCH (n:{label}) RETURN n.name", staff))

    def mentioning(self, word, staff=False):
        return sorted(self.read(lambda view: view.passages.tally([[word]]), staff))

    def sql(self, statement):
        with closing(sqlite3.connect(self.data / ledger.FILE_NAME)) as connection:
            return connection.execute(statement).fetchall()


def everything(view):
    """All that a view can tell, in a form that compares."""
    found = {}
    for label, properties, _ in node_tables(Contents()):
        found[label] = sorted(view.run(f"MATCH (n:{label}) RETURN {', '.join(f'n.{p}' for p in properties)}", {}))
    for relationship, start, end, _ in edge_tables(Contents()):
        cypher = f"MATCH (a:{start})-[r:{relationship}]->(b:{end}) RETURN a.name, b.name, r.source"
        found[relationship, end] = sorted(view.run(cypher, {}))
    found["counts"] = [
        view.run(cypher, {})
        for cypher in ("MATCH (h:Holding) RETURN count(h)", "MATCH (:Holding)-[r:矿种]->(:Commodity) RETURN count(r)")
    ]
    names = view.names
    found["names"] = names.relations, [(names.entities(type), names.spellings(type)) for type in TYPES]
    found["holdings"] = [
        (
            names.texts(id),
            names.holdings_numbered(id.lstrip("0")),
            names.titles_in(title),
            names.titles_containing(title),
        )
        for id, _, title, *_ in found["Holding"]
    ]
    found["passages"] = view.passages.count, sorted(view.passages.best(["矿体"], None, 1000))
    return found
