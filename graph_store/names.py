"""A view's name table: what a question's words are linked against, without asking the graph."""

import re
import sqlite3
from collections import Counter
from collections.abc import Iterator
from os.path import commonprefix
from pathlib import Path
from typing import NamedTuple

from geology.ontology import HIERARCHIES, HOLDING_RELATIONS
from geology.text import fold
from graph_store.contents import INFERRED, Contents
from graph_store.tables import Tables, writing

_FILE = "names.sqlite"
_BLOCK_TITLES = 1000
_LEADING_ZEROS = re.compile(r"(?<!\d)0+(?=\d)")

_TABLES = """
CREATE TABLE entities(type, name, number, parent, holdings, PRIMARY KEY(type, name)) WITHOUT ROWID;
CREATE TABLE spellings(type, spelling, name, PRIMARY KEY(type, spelling)) WITHOUT ROWID;
CREATE TABLE relations(key PRIMARY KEY, edges);
CREATE TABLE numbers(unpadded, holding, PRIMARY KEY(unpadded, holding)) WITHOUT ROWID;
CREATE TABLE titles(title, holding, PRIMARY KEY(title, holding)) WITHOUT ROWID;
CREATE TABLE title_blocks(lines);
CREATE TABLE inferred(relation, holding, PRIMARY KEY(relation, holding)) WITHOUT ROWID;
CREATE TABLE texts(holding, label, text);
CREATE INDEX texts_by_holding ON texts(holding);
"""


class NameEntry(NamedTuple):
    number: int | None
    parent: str | None
    holdings: int
    """How many holdings link to it directly, by any relation."""


class Names(Tables):
    """The dictionaries that it returns are shared: do not change them."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder / _FILE, "名称表")
        self._entities: dict[str, dict[str, NameEntry]] = {}
        self._spellings: dict[str, dict[str, str]] = {}
        self.relations = frozenset[str](key for (key,) in self._select("SELECT key FROM relations WHERE edges"))
        """The keys of the relations that have at least one edge."""
        self.inferred: dict[str, list[str]] = {}
        """By relation, the holdings that have an inferred fact."""
        for relation, holding in self._select("SELECT relation, holding FROM inferred ORDER BY 1, 2"):
            self.inferred.setdefault(relation, []).append(holding)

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

    def texts(self, holding: str) -> dict[str, str]:
        """Its title, its abstracts and the passages that gave it facts, by the labels that its edges' sources cite."""
        return dict(self._select("SELECT label, text FROM texts WHERE holding = ? ORDER BY rowid", holding))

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


def write_names(folder: Path, added: Contents, removed: Contents | None = None, base: Path | None = None) -> None:
    """The table of `added` alone, or that of the folder `base` with `removed` taken out and `added` put in."""
    with writing(folder / _FILE, _TABLES, base and base / _FILE) as connection:
        if removed:
            _count(connection, removed, -1)
            _remove(connection, removed)
        _add(connection, added)
        _count(connection, added, 1)
        connection.execute("DELETE FROM title_blocks")
        titles = connection.execute("SELECT title FROM titles")
        while block := titles.fetchmany(_BLOCK_TITLES):
            connection.execute("INSERT INTO title_blocks VALUES (?)", ("\n".join(t for (t,) in block).encode(),))


def _keys(contents: Contents) -> Iterator[tuple[str, str, list[tuple[str, str]]]]:
    """The tables that have nothing but keys. Rows in key order are appended, which is quicker and packs them."""
    yield "numbers", "unpadded", sorted((_unpadded(holding.name), holding.name) for holding in contents.holdings)
    yield "titles", "title", sorted((holding.folded_title, holding.name) for holding in contents.holdings)
    edges = ((relation, edge) for (relation, _), found in contents.edges.items() for edge in found)
    yield (
        "inferred",
        "relation",
        sorted({(relation, edge.start) for relation, edge in edges if edge.source == INFERRED}),
    )


def _add(connection: sqlite3.Connection, contents: Contents) -> None:
    for table, _, rows in _keys(contents):
        connection.executemany(f"INSERT INTO {table} VALUES (?, ?)", rows)
    for type, entities in contents.entities.items():
        connection.executemany("INSERT INTO entities VALUES (?, ?, ?, NULL, 0)", ((type, *each) for each in entities))
    for type, spellings in contents.spellings.items():
        connection.executemany("INSERT INTO spellings VALUES (?, ?, ?)", ((type, *pair) for pair in spellings.items()))
    connection.executemany("UPDATE entities SET parent = ?3 WHERE type = ?1 AND name = ?2", _parents(contents))
    connection.executemany("INSERT INTO texts VALUES (?, ?, ?)", contents.texts)


def _remove(connection: sqlite3.Connection, contents: Contents) -> None:
    for table, column, rows in _keys(contents):
        connection.executemany(f"DELETE FROM {table} WHERE {column} = ? AND holding = ?", rows)
    for type, entities in contents.entities.items():
        connection.executemany("DELETE FROM entities WHERE type = ? AND name = ?", ((type, e.name) for e in entities))
    for type, spellings in contents.spellings.items():
        connection.executemany("DELETE FROM spellings WHERE type = ? AND spelling = ?", ((type, s) for s in spellings))
    connection.executemany(
        "UPDATE entities SET parent = NULL WHERE type = ? AND name = ? AND parent = ?", _parents(contents)
    )
    connection.executemany("DELETE FROM texts WHERE holding = ?", ((holding.name,) for holding in contents.holdings))


def _parents(contents: Contents) -> Iterator[tuple[str, str, str]]:
    for type, relation in HIERARCHIES.items():
        yield from ((type, edge.start, edge.end) for edge in contents.edges.get((relation, type), ()))


def _count(connection: sqlite3.Connection, contents: Contents, sign: int) -> None:
    connection.executemany(
        "INSERT INTO relations VALUES (?1, ?2) ON CONFLICT DO UPDATE SET edges = edges + ?2",
        ((relation, sign * len(edges)) for (relation, _), edges in contents.edges.items()),
    )
    for type in {type for _, type in contents.edges}:
        links = {edge[:2] for relation in HOLDING_RELATIONS for edge in contents.edges.get((relation, type), ())}
        connection.executemany(
            "UPDATE entities SET holdings = holdings + ? WHERE type = ? AND name = ?",
            ((sign * count, type, name) for name, count in Counter(name for _, name in links).items()),
        )


def _unpadded(number: str) -> str:
    return _LEADING_ZEROS.sub("", fold(number))
