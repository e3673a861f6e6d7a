"""The ledger's catalogues. Rows are kept by holding, so that a build touches only the holdings that changed."""

import hashlib
import json
import os
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from kg_builder.secrecy import is_opened
from kg_builder.sources import Row, Source

TABLES = (
    "TABLE sources (id INTEGER PRIMARY KEY, path BLOB NOT NULL, sheet TEXT NOT NULL, layout TEXT NOT NULL,"
    " listing TEXT NOT NULL, UNIQUE (path, sheet))",
    "TABLE parts (holding TEXT NOT NULL, source INTEGER NOT NULL, title TEXT NOT NULL, rows TEXT NOT NULL,"
    " PRIMARY KEY (holding, source))",
)
to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode

Listing = dict[str, list[int]]
"""By folded 档号: a digest of its rows, then their numbers. A row that only moves has not changed."""


class Catalogues:
    """The sources that it returns have no rows unless it says so. Their `public` is whether `--public` held."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._listings: dict[int, Listing] = {}

    def sources(self) -> list[Source]:
        return list(self._sources().values())

    def listing(self, source: Source) -> Listing:
        id = self._id(source)
        if id not in self._listings:
            (stored,) = self._connection.execute("SELECT listing FROM sources WHERE id = ?", (id,)).fetchone()
            self._listings[id] = json.loads(stored)
        return self._listings[id]

    def put(self, source: Source, holdings: Mapping[str, list[Row]]) -> set[str]:
        """Replaces what the source said before. Returns the holdings for which that is a change."""
        layout = to_json([is_opened(source), source.header, source.mapped])
        self._connection.execute(
            "INSERT INTO sources VALUES (NULL, ?, ?, '', '{}') ON CONFLICT DO NOTHING",
            (os.fsencode(source.path), source.sheet),
        )
        id, before = self._id(source), self.listing(source)
        salt = hashlib.sha256(layout.encode()).hexdigest()
        listing = {key: [_digest(salt, rows), *(row.number for row in rows)] for key, rows in holdings.items()}
        changed = [key for key, listed in listing.items() if key not in before or before[key][0] != listed[0]]
        gone = before.keys() - listing.keys()
        self._connection.executemany("DELETE FROM parts WHERE holding = ? AND source = ?", ((key, id) for key in gone))
        self._connection.executemany(
            "REPLACE INTO parts VALUES (?, ?, ?, ?)",
            (
                (key, id, source.title_in(holdings[key][0].cells), to_json([row.cells for row in holdings[key]]))
                for key in changed
            ),
        )
        if listing != before:
            self._connection.execute(
                "UPDATE sources SET layout = ?, listing = ? WHERE id = ?", (layout, to_json(listing), id)
            )
            self._listings[id] = listing
        return gone.union(changed)

    def remove(self, source: Source) -> set[str]:
        """Returns the holdings that it listed."""
        id, holdings = self._id(source), set(self.listing(source))
        self._connection.execute("DELETE FROM parts WHERE source = ?", (id,))
        self._connection.execute("DELETE FROM sources WHERE id = ?", (id,))
        del self._listings[id]
        return holdings

    def titles(self) -> Iterator[tuple[str, str]]:
        """Each folded 档号, with a title as written. Blank ones come first."""
        return self._connection.execute("SELECT holding, title FROM parts ORDER BY title")

    def with_twins(self, holdings: Collection[str]) -> set[str]:
        """These, and the listed 档号 that differ from one of them only in leading zeros."""
        sql = "SELECT holding FROM parts WHERE ltrim(holding, '0') IN (SELECT ltrim(value, '0') FROM json_each(?))"
        return {*holdings, *(key for (key,) in self._connection.execute(sql, (to_json(list(holdings)),)))}

    def rows_of(self, holdings: Iterable[str]) -> list[Source]:
        """The sources with only these holdings' rows, each numbered by its place in its holding's listing."""
        rows: dict[int, list[Row]] = defaultdict(list)
        for key in holdings:
            for id, stored in self._connection.execute("SELECT source, rows FROM parts WHERE holding = ?", (key,)):
                rows[id] += (Row(place, cells) for place, cells in enumerate(json.loads(stored), 1))
        found = (replace(source, rows=rows[id]) for id, source in self._sources().items() if id in rows)
        return sorted(found, key=lambda source: source.label)

    def _sources(self) -> dict[int, Source]:
        sources = {}
        for id, path, sheet, layout in self._connection.execute("SELECT id, path, sheet, layout FROM sources"):
            opened, header, mapped = json.loads(layout)
            sources[id] = Source(Path(os.fsdecode(path)), opened, header, [], sheet, mapped=mapped)
        return sources

    def _id(self, source: Source) -> int:
        sql = "SELECT id FROM sources WHERE path = ? AND sheet = ?"
        return int(self._connection.execute(sql, (os.fsencode(source.path), source.sheet)).fetchone()[0])


def _digest(salt: str, rows: list[Row]) -> int:
    text = "\x1e".join([salt, *("\x1f".join(row.cells) for row in rows)])
    return int.from_bytes(hashlib.sha256(text.encode("utf-16-le")).digest()[:8])
