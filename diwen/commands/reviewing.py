"""`diwen review`: staff decide what the archive is unsure of."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from diwen.commands.options import DEFAULT_DATA, Data, Model, load_tagger
from geology.errors import InputError

if TYPE_CHECKING:
    from kg_builder.review.desk import Desk, Entry

app = typer.Typer(name="review")

Ids = Annotated[list[str], typer.Argument(help="diwen review 列出的编号。")]
Spelling = Annotated[str, typer.Argument(help="单位的一种写法。")]


@app.callback(invoke_without_command=True, help="审核存疑的单位合并和推断的事实。不带子命令时，列出待审的事项。")
def review(
    context: typer.Context,
    data: Data = DEFAULT_DATA,
    merged: Annotated[bool, typer.Option("--merged", help="改为列出建图时自动合并的写法。")] = False,
    decided: Annotated[bool, typer.Option("--decided", help="改为列出已经作出的决定。")] = False,
    limit: Annotated[int, typer.Option(min=1, help="最多显示多少条。")] = 20,
    as_json: Annotated[bool, typer.Option("--json", help="输出全部事项，每条一行 JSON。")] = False,
) -> None:
    if context.invoked_subcommand:
        if data != DEFAULT_DATA:
            raise InputError(f"请把 --data 写在 {context.invoked_subcommand} 之后。")
        return
    from diwen.terminal import say
    from kg_builder.review.desk import Desk

    entries = Desk(data).entries("decided" if decided else "merged" if merged else "waiting")
    if as_json:
        print("".join(json.dumps(entry._asdict(), ensure_ascii=False) + "\n" for entry in entries), end="")
        return
    what = "已作出的决定" if decided else "自动合并的写法" if merged else "待审的事项"
    cut = f"，下面是前{limit}条" * (len(entries) > limit)
    say(f"{what}共{len(entries)}条{cut}：" if entries else f"没有{what}。", "bold")
    _show(entries[:limit])
    if entries:
        say("用 diwen review undo 编号 撤销。" if decided else "用 diwen review accept 编号 接受，reject 否决。", "dim")


@app.command(help="接受这些事项，并立即更新图谱。推断的事实默认只有工作人员看得到。")
def accept(
    ids: Ids,
    data: Data = DEFAULT_DATA,
    release: Annotated[bool, typer.Option("--release", help="也向访客开放这些推断；所属案卷须是公开的。")] = False,
    model: Model = None,
) -> None:
    _show(_desk(data, model).decide(ids, True, release))


@app.command(help="否决这些事项，以后不再提出。否决一次自动合并，会把那种写法分出来。")
def reject(ids: Ids, data: Data = DEFAULT_DATA, model: Model = None) -> None:
    _show(_desk(data, model).decide(ids, False))


@app.command(help="撤销这些决定。")
def undo(ids: Ids, data: Data = DEFAULT_DATA, model: Model = None) -> None:
    _desk(data, model).undo(ids)
    print(f"已撤销{len(set(ids))}个决定。")


@app.command(help="把任意两种写法定为同一个单位，比如改名前后的两个名称。")
def merge(one: Spelling, other: Spelling, data: Data = DEFAULT_DATA, model: Model = None) -> None:
    _show(_desk(data, model).decide_pair(one, other, True))


def _desk(data: Path, model: Path | None) -> "Desk":
    from diwen.settings import Settings
    from kg_builder.review.desk import Desk

    return Desk(data, Settings().neo4j, load_tagger(model))


def _show(entries: Sequence["Entry"]) -> None:
    from diwen.terminal import say

    for entry in entries:
        holding = f"档号{entry.holding}《{entry.title}》：" if entry.holding else ""
        say(f"{entry.id}  {holding}{entry.proposal}（{entry.effect or f'得分{entry.score:.2f}'}）")
        if not entry.effect:
            say(f"            {entry.reason}", "dim")
