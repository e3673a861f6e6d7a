"""Replies and progress, laid out for a terminal."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich.box import SIMPLE_HEAD
from rich.console import Console
from rich.table import Table

from actions.replies import (
    Answer,
    BooleanReply,
    ClarifyReply,
    GroupsReply,
    HoldingsReply,
    PassagesReply,
    Reply,
    ValuesReply,
)
from geology.errors import DiwenError
from kg_builder.summary import Progress

if TYPE_CHECKING:
    from bot.assistant import Assistant

_LEAVING = ("退出", "exit", "quit")
# A catalogue's text must not be able to steer the terminal.
_CONTROLS = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0)], " ")

_console = Console(markup=False, emoji=False, highlight=False)


def say(text: str, style: str = "") -> None:
    _console.print(text.translate(_CONTROLS), style=style, soft_wrap=True)


def show_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(box=SIMPLE_HEAD, show_edge=False)
    for header in headers:
        table.add_column(header, overflow="fold", no_wrap=header in ("#", "档号", "年份"))
    for row in rows:
        table.add_row(*(str("" if cell is None else cell).translate(_CONTROLS) for cell in row))
    if table.row_count:
        _console.print(table)


def show_reply(reply: Reply, as_json: bool) -> None:
    if as_json:
        print(reply.model_dump_json(), flush=True)
        return
    say(reply.headline)
    first = reply.offset + 1 if isinstance(reply, Answer) else 1
    if isinstance(reply, HoldingsReply | BooleanReply):
        show_table(
            ("#", "档号", "题名", "年份"), ((n, h.id, h.title, h.year) for n, h in enumerate(reply.holdings, first))
        )
    if isinstance(reply, HoldingsReply):
        show_table(("项目", "内容"), ((detail.label, "、".join(detail.values)) for detail in reply.details))
    elif isinstance(reply, GroupsReply):
        show_table(("#", "名称", "数量"), ((n, group.key, group.count) for n, group in enumerate(reply.groups, first)))
    elif isinstance(reply, ValuesReply) and reply.total > 1:
        show_table(("#", "名称"), enumerate(reply.values, first))
    elif isinstance(reply, PassagesReply):
        for number, passage in enumerate(reply.passages, first):
            say(f"{number}. {passage.holding}《{passage.title}》，{passage.source}", "bold")
            say(f"   {passage.text}")
    elif isinstance(reply, ClarifyReply):
        show_table(("#", "可以这样问"), enumerate(reply.options, 1))
    if reply.suggestions:
        say(f"可以接着问：{'；'.join(reply.suggestions)}", "dim")


def converse(assistant: "Assistant", limit: int, as_json: bool) -> None:
    interactive = sys.stdin.isatty()
    if interactive:
        say("请用中文提问。输入“重新开始”清除条件，输入“退出”结束。")
    context = None
    options: dict[str, str] = {}
    while True:
        try:
            question = input("问> " * interactive).strip()
        except (EOFError, KeyboardInterrupt):
            return
        if question in _LEAVING:
            return
        if not question:
            continue
        try:
            reply = assistant.ask(options.get(question, question), context, staff=True, limit=limit)
        except DiwenError as error:
            print(f"错误：{error}", file=sys.stderr)
            continue
        context = reply.context
        options = {
            str(n): option for n, option in enumerate(reply.options if isinstance(reply, ClarifyReply) else (), 1)
        }
        show_reply(reply, as_json)


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """A bar for each step in a terminal; a line for each in a log."""
    from rich import progress

    console = Console(stderr=True)
    with progress.Progress(console=console, transient=True, disable=not console.is_terminal) as bars:
        tasks: dict[str, progress.TaskID] = {}

        def report(step: str, done: int, total: int) -> None:
            if step not in tasks:
                tasks[step] = bars.add_task(step)
                if not console.is_terminal:
                    console.print(f"{step}……")
            bars.update(tasks[step], completed=done, total=total)

        yield report
