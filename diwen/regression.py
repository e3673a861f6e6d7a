"""Regression tables: questions with how each should be understood and answered. `docs/questions.md` has the format."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, Protocol

from pydantic import JsonValue

from actions.replies import MOST_ROWS, Answer, Reply
from geology.errors import InputError
from geology.text import fold
from kg_builder.text_files import read_text

_ANYTHING = ("", "*")


class Case(NamedTuple):
    line: int
    question: str
    understood: str
    answer: str
    follows: bool
    staff: bool


class Ask(Protocol):
    def __call__(self, question: str, context: JsonValue, *, staff: bool, limit: int) -> Reply: ...


def read_table(path: Path) -> list[Case]:
    """Every line with `|` in it, other than a table's heading. So a Markdown page can be a table."""
    cases = []
    for number, line in enumerate(read_text(path).splitlines(), 1):
        cells = [cell.strip() for cell in re.split("[|｜]", line.strip().removeprefix("|").removesuffix("|"))]
        if line.lstrip().startswith("#") or len(cells) == 1 or cells[0] == "问题" or re.fullmatch("[-: ]+", cells[0]):
            continue
        if len(cells) != 3 or not cells[0] or (cells[1] in _ANYTHING and cells[2] in _ANYTHING):
            raise InputError(f"{path} 第{number}行应写成“问题 | 理解 | 回答”三栏，后两栏至少填一栏。")
        question = re.sub("^[+＋] *", "", cells[0])
        follows = question != cells[0]
        as_staff = re.sub("^访客[:：] *", "", question)
        cases.append(Case(number, as_staff, cells[1], cells[2], follows, as_staff == question))
    if not cases:
        raise InputError(f"{path} 里没有“问题 | 理解 | 回答”格式的行。")
    return cases


def replies_to(cases: Iterable[Case], ask: Ask) -> Iterator[tuple[Case, Reply]]:
    context: JsonValue = None
    for case in cases:
        reply = ask(case.question, context if case.follows else None, staff=case.staff, limit=MOST_ROWS)
        context = reply.context
        yield case, reply


def run_table(cases: Iterable[Case], ask: Ask) -> Iterator[str]:
    """A report on each case that fails."""
    for case, reply in replies_to(cases, ask):
        understood, answer = reply.understood if isinstance(reply, Answer) else "", in_brief(reply)
        problems = []
        if case.understood not in _ANYTHING and fold(case.understood) != fold(understood):
            problems.append(f"  应理解为：{case.understood}\n  实际理解：{understood or reply.headline}")
        if case.answer not in _ANYTHING and _items(case.answer) != _items(answer):
            problems.append(f"  应回答：{case.answer}\n  实际回答：{answer}")
        if problems:
            yield "\n".join([f"第{case.line}行：{case.question}", *problems])


def in_brief(reply: Reply) -> str:
    """An answer as the table's third column writes it."""
    match reply.kind:
        case "holdings":
            return "、".join(sorted(holding.id for holding in reply.holdings)) or "无"
        case "values":
            return "、".join(reply.values) or "无"
        case "groups":
            return "、".join(f"{group.key}={group.count}" for group in reply.groups) or "无"
        case "passages":
            return "原文:" + "、".join(sorted({passage.holding for passage in reply.passages}))
        case "count":
            return str(reply.count)
        case "boolean":
            return "是" if reply.boolean else "否"
        case "declined":
            return f"拒答:{reply.reason}"
    return "澄清" if reply.kind == "clarify" else "闲聊"


def _items(answer: str) -> list[str]:
    return sorted(filter(None, re.split("[、,; ]", fold(answer))))
