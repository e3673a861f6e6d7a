"""What each column of a catalogue holds, judged by its header."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from geology.ontology import HOLDING_RELATIONS, RELATIONS
from geology.text import fold

# By role, which is a relation's key or one of the first three; the better header first.
HEADERS = {
    "id": ("档号", "案卷号", "馆藏号"),
    "title": ("案卷题名", "题名", "资料名称", "报告名称"),
    "abstract": ("内容提要", "提要", "摘要", "内容摘要"),
    **{
        relation.key: (relation.chinese, *relation.synonyms)
        for relation in (*HOLDING_RELATIONS.values(), RELATIONS["employer"])
    },
}
_ROLES = {header: role for role, headers in HEADERS.items() for header in headers}
_SINGLE_ROLES = ("id", "title", "year")
_DECORATION = re.compile(r"\(.*\)|\[.*\]|[*:_\"']")


@dataclass(frozen=True)
class Columns:
    names: list[str]
    """What to call each column in messages and in a fact's source."""
    positions: dict[str, list[int]]
    """By role."""
    unused: list[int]


def role_of(header: str) -> str | None:
    bare = _bare(header)
    return "secrecy" if bare.endswith("密级") else _ROLES.get(bare)


def read_columns(header: Sequence[str]) -> Columns:
    positions: dict[str, list[int]] = {}
    for position, name in enumerate(header):
        if role := role_of(name):
            positions.setdefault(role, []).append(position)
    for role in _SINGLE_ROLES:
        if role in positions:
            ranks = {position: HEADERS[role].index(_bare(header[position])) for position in positions[role]}
            positions[role] = [min(ranks, key=ranks.__getitem__)]
    used = {position for found in positions.values() for position in found}
    return Columns(
        ["".join(name.split()) or f"第{position + 1}列" for position, name in enumerate(header)],
        positions,
        [position for position in range(len(header)) if position not in used],
    )


def _bare(header: str) -> str:
    return _DECORATION.sub("", fold(header))
