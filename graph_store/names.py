"""A view's name table: what a question's words are linked against, without asking the graph."""

import re
import sqlite3
import threading
import weakref
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from os.path import commonprefix
from pathlib import Path
from typing import Any, NamedTuple

from geology.errors import UnavailableError
from geology.ontology import HIERARCHIES, HOLDING_RELATIONS
from geology.text import fold
from graph_store.contents import Contents

_FILE = "names.sqlite"
_BLOCK_TITLES = 1000
_LEADING_ZEROS = re.compile(r"(?<!\d)0+(?=\d)")

TABLES = """
CREATE TABLE entities(type, name, number, parent, holdings, PRIMARY KEY(type, name)) WITHOUT ROWID;
CREATE TABLE spellings(type, spelling, name, PRIMARY KEY(type, spelling)) WITHOUT ROWID;
CREATE TABLE relations(key);
CREATE TABLE numbers(unpadded, holding, PRIMARY KEY(unpadded, holding)) WITHOUT ROWID;
CREATE TABLE titles(title, holding, PRIMARY KEY(title, holding)) WITHOUT ROWID;
CREATE TABLE title_blocks(lines);
"""


class NameEntry(NamedTuple):
    number: int | None
    parent: str | None
    holdings: int
    """How many holdings link to it directly, by any relation."""


class Names:
    """Read-only, and safe to share between threads. The dictionaries that it returns are shared: do not change them."""

    def __init__(self, folder: Path) -> None:
        self._lock = threading.Lock()
        self._entities: dict[str, dict[str, NameEntry]] = {}
        self._spellings: dict[str, dict[str, str]] = {}
        path = folder / _FILE
        try:
            uri = f"{path.absolute().as_uri()}?mode=ro&immutable=1"
            self._connection = sqlite3.connect(uri, uri=True, check_same_thread=False)
            # A connection refers to itself, and would keep a retired file on the disk until a garbage collection.
            weakref.finalize(self, self._connection.close)
            self.relations: frozenset[str] = frozenset(key for (key,) in self._select("SELECT key FROM relations"))
            """The keys of the relations that have at least one edge."""
        except sqlite3.DatabaseError as error:
            raise UnavailableError(f"名称表 {path} 缺失或已损坏。请重新运行 diwen build。") from error

    def entities(self, type: str) -> dict[str, NameEntry]:
        if type not in self._entities:
            rows = self._select("SELECT name, number, parent, holdings FROM entities WHERE type = ?", type)
            self._entities[type] = {name: NameEntry(*entry) for name, *entry in rows}
        return self._entities[type]

    def spellings(self, type: str) -> dict[str, str]:
        """The other ways in which the archive writes a name, each with that name."""
        if type not in self._spellings:
            self._spellings[type] = dict(self._select("SELECT spelling, name FROM spellings WHERE type = ?", type))
        return self._spellings[type]

    def holdings_numbered(self, typed: str) -> list[str]:
        """The 档号 written exactly so; else those that fold alike; else those that differ only in leading zeros."""
        alike = [name for (name,) in self._select("SELECT holding FROM numbers WHERE unpadded = ?", _unpadded(typed))]
        if typed in alike:
            return [typed]
        return [name for name in alike if fold(name) == fold(typed)] or alike

    def titles_in(self, folded_text: str) -> list[tuple[int, int, list[str]]]:
        """The whole titles in a text, in its order, as start, end and 档号. Of two that overlap, the longer stays."""
        spans = [
            (start, start + len(title))
            for start in range(len(folded_text))
            for title in self._titles_opening(folded_text[start:])
        ]
        kept: list[tuple[int, int]] = []
        for start, end in sorted(spans, key=lambda span: (span[0] - span[1], span[0])):
            if all(end <= other_start or other_end <= start for other_start, other_end in kept):
                kept.append((start, end))
        return [(start, end, self._holdings_titled(folded_text[start:end])) for start, end in sorted(kept)]

    def titles_containing(self, word: str) -> bool:
        # A scan, since a trigram index is slow to build and cannot find words of two characters.
        wanted = fold(word).encode()
        with self._lock:
            return any(wanted in lines for (lines,) in self._connection.execute("SELECT lines FROM title_blocks"))

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def _titles_opening(self, text: str) -> Iterator[str]:
        # A title that opens the text also opens the last title that sorts no later than the text.
        while text and (
            rows := self._select("SELECT title FROM titles WHERE title <= ? ORDER BY 1 DESC LIMIT 1", text)
        ):
            title = rows[0][0]
            if title and text.startswith(title):
                yield title
                text = title[:-1]
            else:
                text = commonprefix([text, title])  # noqa: RUF071 - characters are what is meant

    def _holdings_titled(self, title: str) -> list[str]:
        return [name for (name,) in self._select("SELECT holding FROM titles WHERE title = ?", title)]

    def _select(self, sql: str, *values: str) -> list[Any]:
        with self._lock:
            return self._connection.execute(sql, values).fetchall()


def write_names(folder: Path, contents: Contents) -> None:
    # Rows in key order are appended to their tables, which is quicker and packs them tightly.
    tables: dict[str, list[tuple[Any, ...]]] = {
        "entities": sorted(_entity_rows(contents)),
        "spellings": sorted((type, *pair) for type, names in contents.spellings.items() for pair in names.items()),
        "relations": sorted({(relation,) for (relation, _), edges in contents.edges.items() if edges}),
        "numbers": sorted((_unpadded(holding.name), holding.name) for holding in contents.holdings),
        "titles": sorted((holding.folded_title, holding.name) for holding in contents.holdings),
        "title_blocks": [
            (b"\n".join(holding.folded_title.encode() for holding in contents.holdings[start : start + _BLOCK_TITLES]),)
            for start in range(0, len(contents.holdings), _BLOCK_TITLES)
        ],
    }
    with closing(sqlite3.connect(folder / _FILE)) as connection, connection:
        connection.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;" + TABLES)
        for table, rows in tables.items():
            if rows:
                connection.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)


def _entity_rows(contents: Contents) -> Iterator[tuple[str, str, int | None, str | None, int]]:
    for type, entities in contents.entities.items():
        parents = {edge.start: edge.end for edge in contents.edges.get((HIERARCHIES.get(type, ""), type), [])}
        linked = defaultdict(set)
        for relation in HOLDING_RELATIONS:
            for holding, name, _ in contents.edges.get((relation, type), []):
                linked[name].add(holding)
        for name, number in entities:
            yield type, name, number, parents.get(name), len(linked[name])


def _unpadded(number: str) -> str:
    return _LEADING_ZEROS.sub("", fold(number))
