"""A view's full-text index, in SQLite's FTS5. It knows only that view's reports, and so do its statistics."""

import json
import re
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from geology.text import fold
from graph_store.contents import Contents
from graph_store.tables import Tables, writing

_FILE = "passages.sqlite"
# `words` are jieba's. `characters` find a term wherever jieba cut the text around it.
_TABLES = """
CREATE TABLE passages(id INTEGER PRIMARY KEY, holding, source, text, words);
CREATE TABLE holdings(holding PRIMARY KEY, title, folded_title);
CREATE INDEX passages_by_holding ON passages(holding);
CREATE VIRTUAL TABLE terms USING fts5(words, characters, content='', tokenize='ascii');
"""
_CHARACTER = re.compile(r"[A-Z]+|[0-9]+|\S")
# The plus sign makes the full-text index, not the list of holdings, drive the search.
_MATCHES = """FROM terms CROSS JOIN passages ON id = terms.rowid
WHERE terms MATCH ?1 AND (?2 IS NULL OR +holding IN (SELECT value FROM json_each(?2)))"""

Within = Collection[str] | None
"""The 档号 of the holdings to search; None for all."""


class Hit(NamedTuple):
    holding: str
    title: str
    source: str
    text: str


class Passages(Tables):
    """All terms are folded text."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder / _FILE, "全文索引")
        self.count: int = self._select("SELECT count(*) FROM passages")[0][0]

    def best(self, terms: Sequence[str], within: Within, limit: int) -> list[Hit]:
        """The passages that have any of the terms, by BM25."""
        match = " OR ".join(f"words: {_quoted(term)} OR {_phrase(term)}" for term in terms)
        sql = f"SELECT id {_MATCHES} ORDER BY rank, id LIMIT ?3"
        return self._hits(self._select(sql, match, _listed(within), limit))

    def containing(self, options: Sequence[Sequence[str]], within: Within, skip: int, limit: int) -> list[Hit]:
        """The passages that have all the terms of some option. Each holding's best comes before any one's second."""
        sql = f"""WITH found AS MATERIALIZED (SELECT id, holding, rank AS score {_MATCHES}) SELECT id FROM found
        ORDER BY row_number() OVER (PARTITION BY holding ORDER BY score, id), score, id LIMIT ?3 OFFSET ?4"""
        return self._hits(self._select(sql, _any_of(options), _listed(within), limit, skip))

    def tally(self, options: Sequence[Sequence[str]], within: Within = None) -> dict[str, int]:
        """By holding, how many passages `containing` finds."""
        sql = f"SELECT holding, count(*) {_MATCHES} GROUP BY holding"
        return dict(self._select(sql, _any_of(options), _listed(within)))

    def frequency(self, term: str) -> int:
        """How many passages have it."""
        return int(self._select("SELECT count(*) FROM terms WHERE terms MATCH ?", _phrase(term))[0][0])

    def holdings_titled(self, term: str) -> set[str]:
        """Those with reports whose title has it."""
        return {id for (id,) in self._select("SELECT holding FROM holdings WHERE instr(folded_title, ?)", term)}

    def _hits(self, ids: Iterable[tuple[int]]) -> list[Hit]:
        sql = "SELECT holding, title, source, text FROM passages JOIN holdings USING (holding) WHERE id = ?"
        return [Hit(*self._select(sql, id)[0]) for (id,) in ids]


def write_passages(folder: Path, added: Contents, removed: Contents | None = None, base: Path | None = None) -> None:
    """The index of `added` alone, or that of the folder `base` with `removed` taken out and `added` put in."""
    withdrawn = {report.holding for report in removed.reports} if removed else set()
    if base and not withdrawn and not added.reports:
        # Where the file system has no hard links, it is copied below.
        with suppress(OSError):
            return (folder / _FILE).hardlink_to(base / _FILE)
    with writing(folder / _FILE, _TABLES, base and base / _FILE) as connection:
        for holding in withdrawn:
            connection.execute("DELETE FROM holdings WHERE holding = ?", (holding,))
            gone = connection.execute("DELETE FROM passages WHERE holding = ? RETURNING id, words, text", (holding,))
            connection.executemany(
                "INSERT INTO terms(terms, rowid, words, characters) VALUES ('delete', ?, ?, ?)",
                [(id, words, _characters(fold(text))) for id, words, text in gone],
            )
        for report in added.reports:
            connection.execute("REPLACE INTO holdings VALUES (?, ?, ?)", (*report[:2], fold(report.title)))
            for place, text, words in report.passages():
                row = (report.holding, f"{report.name} {place}", text, words)
                id = connection.execute("INSERT INTO passages VALUES (NULL, ?, ?, ?, ?)", row).lastrowid
                connection.execute(
                    "INSERT INTO terms(rowid, words, characters) VALUES (?, ?, ?)", (id, words, _characters(fold(text)))
                )
    return None


def _characters(text: str) -> str:
    """One token for each character, Latin word or number. Punctuation is spelt out, so that no phrase runs over it."""
    return " ".join([token if token.isalnum() else f"§{ord(token)}" for token in _CHARACTER.findall(text)])


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _phrase(term: str) -> str:
    return f"characters: {_quoted(_characters(term))}"


def _any_of(options: Sequence[Sequence[str]]) -> str:
    return " OR ".join(f"({' AND '.join(map(_phrase, terms))})" for terms in options)


def _listed(within: Within) -> str | None:
    return None if within is None else json.dumps(list(within))
