"""The ledger's records: each holding as it was last read, for staff and for visitors."""

import json
import sqlite3
from collections.abc import Collection, Iterator
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick

from graph_store.contents import INFERRED, Holding
from kg_builder.cells import Claim
from kg_builder.ledger_rows import to_json
from kg_builder.records import Reading, Record, Remarks

_SAME = "="
TABLES = (
    "TABLE records (holding TEXT PRIMARY KEY, remarks TEXT, tagged BLOB NOT NULL, public TEXT, staff TEXT NOT NULL)",
    "INDEX remarked ON records (holding, remarks) WHERE remarks IS NOT NULL",
    f"INDEX restricted ON records (holding) WHERE public IS NOT '{_SAME}'",
)
_COLUMNS = {True: "staff", False: f"iif(public = '{_SAME}', staff, public)"}


class _Stored(NamedTuple):
    remarks: str | None = None
    tagged: bytes = b""
    public: str | None = None
    staff: str | None = None

    def of(self, staff: bool) -> str | None:
        return self.staff if staff or self.public == _SAME else self.public


class Records:
    """Remembers what it has been told since it was opened, and so what changed. All are in the order of their 档号."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._fresh: dict[str, Reading] = {}
        self._earlier: dict[bool, dict[str, str | None]] = {True: {}, False: {}}

    def put(self, key: str, reading: Reading | None, tagged: bytes) -> bytes:
        """None withdraws the holding. Takes the keys of its texts' tags, and returns those that it had."""
        sql = "SELECT remarks, tagged, public, staff FROM records WHERE holding = ?"
        before, after = _Stored(*self._connection.execute(sql, (key,)).fetchone() or ()), _Stored()
        if reading:
            self._fresh[key] = reading
            public = _SAME if reading.public is reading.staff else reading.public and _encode(reading.public)
            after = _Stored(
                to_json(reading.remarks) if any(reading.remarks) else None, tagged, public, _encode(reading.staff)
            )
            if after != before:
                self._connection.execute("REPLACE INTO records VALUES (?, ?, ?, ?, ?)", (key, *after))
        else:
            self._connection.execute("DELETE FROM records WHERE holding = ?", (key,))
        for staff, earlier in self._earlier.items():
            if before.of(staff) != after.of(staff):
                earlier.setdefault(key, before.of(staff))
        return before.tagged

    def get(self, key: str, staff: bool) -> Record | None:
        row = self._connection.execute(f"SELECT {_COLUMNS[staff]} FROM records WHERE holding = ?", (key,)).fetchone()
        return _decode(row[0]) if row and row[0] else None

    def is_public(self, claim: Claim) -> bool:
        """Whether some holding that visitors see records this fact itself."""
        sql = f"SELECT {_COLUMNS[False]} AS record FROM records WHERE instr(record, ?)"
        found = self._connection.execute(sql, (to_json(claim),))
        return any(_decode(text).facts.get(claim, INFERRED) != INFERRED for (text,) in found)

    def changed(self, staff: bool) -> Collection[str]:
        return self._earlier[staff].keys()

    def changes(self, staff: bool) -> tuple[list[Record], list[Record]]:
        """The changed holdings of one view, as they were and as they are."""
        earlier = sorted(self._earlier[staff].items())
        now = (self._fresh[key].of(staff) for key, _ in earlier if key in self._fresh)
        return [_decode(stored) for _, stored in earlier if stored], [record for record in now if record]

    def all(self, staff: bool) -> list[Record]:
        found = (self._fresh[key].of(staff) if key in self._fresh else _decode(text) for key, text in self._view(staff))
        return [record for record in found if record]

    def unchanged_with(self, claims: Collection[tuple[str, str]], staff: bool) -> list[Record]:
        """Those that have one of these types and values."""
        finder = AhoCorasick([to_json(claim)[1:-1] for claim in claims])
        stored = (text for key, text in self._view(staff) if key not in self._earlier[staff])
        return [_decode(text) for text in stored if finder.find_matches_as_indexes(text)]

    def views_differ(self) -> bool:
        sql = f"SELECT 1 FROM records WHERE public IS NOT '{_SAME}' LIMIT 1"
        return self._connection.execute(sql).fetchone() is not None

    def keys(self) -> set[str]:
        return {key for (key,) in self._connection.execute("SELECT holding FROM records")}

    def remarks(self) -> Iterator[tuple[str, Remarks]]:
        for key, stored in self._connection.execute("SELECT holding, remarks FROM records WHERE remarks IS NOT NULL"):
            yield key, Remarks(*json.loads(stored))

    def _view(self, staff: bool) -> Iterator[tuple[str, str]]:
        sql = f"SELECT holding, {_COLUMNS[staff]} AS record FROM records WHERE record IS NOT NULL ORDER BY holding"
        return self._connection.execute(sql)


def _encode(record: Record) -> str:
    return to_json([record.holding, list(record.facts), list(record.facts.values()), record.texts, record.reports])


def _decode(stored: str) -> Record:
    holding, claims, sources, texts, reports = json.loads(stored)
    return Record(Holding(*holding), dict(zip(map(Claim._make, claims), sources, strict=True)), texts, reports)
