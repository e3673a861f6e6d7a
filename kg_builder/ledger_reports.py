"""The ledger's reports: each file, and the passages of each distinct content."""

import json
import os
import sqlite3
from pathlib import Path
from typing import NamedTuple

from graph_store.contents import Passage
from kg_builder.ledger_rows import to_json

TABLES = (
    "TABLE reports (path BLOB PRIMARY KEY, about TEXT NOT NULL)",
    "TABLE documents (digest TEXT PRIMARY KEY, about TEXT NOT NULL, passages TEXT NOT NULL)",
)


class Filed(NamedTuple):
    path: Path
    names: list[str]
    """Its folders' and its own."""
    digest: str
    released: bool
    public: bool
    """Whether a holding of its own, which has no 密级, may be public."""
    own_id: str
    own_title: str
    """What it is called if no catalogue lists it."""
    holding: str = ""
    """The folded 档号 that it is attached to, which may be `own_id`."""
    was_listed: bool = False
    """Without its catalogue row, a secret holding's report would pass for a public holding of its own."""

    @property
    def is_open(self) -> bool:
        """Whether visitors may read it, provided that no catalogue keeps its holding from them."""
        return self.released and (self.holding != self.own_id or (self.public and not self.was_listed))


class Document(NamedTuple):
    heading: str
    is_marked_secret: bool


class Reports:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def all(self) -> list[Filed]:
        stored = self._connection.execute("SELECT path, about FROM reports ORDER BY path")
        return [Filed(Path(os.fsdecode(path)), *json.loads(about)) for path, about in stored]

    def put(self, report: Filed) -> None:
        self._connection.execute("REPLACE INTO reports VALUES (?, ?)", (os.fsencode(report.path), to_json(report[1:])))

    def remove(self, report: Filed) -> None:
        self._connection.execute("DELETE FROM reports WHERE path = ?", (os.fsencode(report.path),))

    def document(self, digest: str) -> Document | None:
        row = self._connection.execute("SELECT about FROM documents WHERE digest = ?", (digest,)).fetchone()
        return Document(*json.loads(row[0])) if row else None

    def passages(self, digest: str) -> list[Passage]:
        (stored,) = self._connection.execute("SELECT passages FROM documents WHERE digest = ?", (digest,)).fetchone()
        return [Passage(*passage) for passage in json.loads(stored)]

    def add_document(self, digest: str, document: Document, passages: list[Passage]) -> None:
        self._connection.execute(
            "INSERT INTO documents VALUES (?, ?, ?)", (digest, to_json(document), to_json(passages))
        )

    def drop_unused_documents(self) -> None:
        used = to_json([report.digest for report in self.all()])
        self._connection.execute("DELETE FROM documents WHERE digest NOT IN (SELECT value FROM json_each(?))", (used,))
