"""What each column of a catalogue holds, judged by its header."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from geology.ontology import HOLDING_RELATIONS, RELATIONS
from geology.text import fold

# By role, which is a relation's key or one of the first three; the better header first.
HEADERS = {
    "id": tuple("档号 案卷号 案卷档号 馆藏号 馆藏档号 档案号 资料档号 馆藏编号 档案编号 案卷编号 资料编号".split()),
    "title": tuple("案卷题名 案卷标题 案卷名称 题名 资料名称 资料题名 报告名称 报告题名 成果名称 正题名 标题".split()),
    "abstract": tuple("内容提要 提要 摘要 内容摘要 内容简介 资料摘要 简介".split()),
    **{
        relation.key: (relation.chinese, *relation.synonyms)
        for relation in (*HOLDING_RELATIONS.values(), RELATIONS["employer"])
    },
}
IGNORED = ""
Mapped = Mapping[str, str]
"""From a mapping file: a role, or `IGNORED`, by folded header."""

_ROLES = {header: role for role, headers in HEADERS.items() for header in headers}
_SINGLE_ROLES = ("id", "title", "year")
_DECORATION = re.compile(r"\(.*\)|\[.*\]|^\d+[.、]|[*:_\"'【】]")
_SECONDARY = re.compile(r"[(\[](?:[旧原副]|英|外文|拼音|曾用)")


@dataclass(frozen=True)
class Columns:
    names: list[str]
    """What to call each column in messages and in a fact's source."""
    positions: dict[str, list[int]]
    """By role."""
    unused: list[int]


def role_of(header: str, mapped: Mapped | None = None) -> str | None:
    if mapped and fold(header) in mapped:
        return mapped[fold(header)] or None
    bare = _bare(header)
    return "secrecy" if bare.endswith("密级") else _ROLES.get(bare)


def read_columns(header: Sequence[str], mapped: Mapped | None = None) -> Columns:
    positions: dict[str, list[int]] = {}
    for position, name in enumerate(header):
        if role := role_of(name, mapped):
            positions.setdefault(role, []).append(position)
    for role in _SINGLE_ROLES:
        if role in positions:
            ranks = {
                at: (-1 if mapped and fold(header[at]) in mapped else HEADERS[role].index(_bare(header[at])))
                + len(HEADERS[role]) * bool(_SECONDARY.search(fold(header[at])))
                for at in positions[role]
            }
            positions[role] = [min(ranks, key=ranks.__getitem__)]
    used = {position for found in positions.values() for position in found}
    return Columns(
        ["".join(name.split()) or f"第{position + 1}列" for position, name in enumerate(header)],
        positions,
        [position for position in range(len(header)) if position not in used],
    )


def _bare(header: str) -> str:
    return _DECORATION.sub("", fold(header))
