"""Commands that answer questions."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from diwen.commands.options import DEFAULT_DATA, Data, Model, load_tagger

if TYPE_CHECKING:
    from bot.assistant import Assistant

app = typer.Typer()


@app.command(help="以馆员权限回答一个问题；不给问题则开始对话。")
def ask(
    question: Annotated[str | None, typer.Argument(help="用中文提问。")] = None,
    data: Data = DEFAULT_DATA,
    as_json: Annotated[bool, typer.Option("--json", help="输出 JSON，每个回答一行。")] = False,
    limit: Annotated[int, typer.Option(help="每次最多显示多少行，至多 1000。")] = 20,
    model: Model = None,
) -> None:
    from diwen.terminal import converse, show_reply

    with _assistant(data, model) as assistant:
        if question is None:
            converse(assistant, limit, as_json)
        else:
            show_reply(assistant.ask(question, staff=True, limit=limit), as_json)


@app.command(help="启动 HTTP 接口和问答页面。")
def serve(
    data: Data = DEFAULT_DATA,
    port: Annotated[int, typer.Option(min=0, max=65535, help="端口；0 表示任选一个空闲的。")] = 8000,
    host: Annotated[str, typer.Option(help="监听地址。默认只有本机能访问。")] = "127.0.0.1",
    model: Model = None,
) -> None:
    from diwen.serving import serve
    from diwen.settings import Settings

    with _assistant(data, model) as assistant:
        serve(assistant, Settings(), host, port, data)


@app.command(help="按回归表逐条提问，核对理解和回答；有不符则以非零状态退出。")
def check(
    file: Annotated[Path, typer.Argument(help="回归表：问题 | 理解 | 回答。")],
    data: Data = DEFAULT_DATA,
    model: Model = None,
) -> None:
    from diwen.regression import read_table, run_table

    cases = read_table(file)
    with _assistant(data, model) as assistant:
        failures = list(run_table(cases, assistant.ask))
    print(*failures, f"共{len(cases)}条，{len(cases) - len(failures)}条相符，{len(failures)}条不符。", sep="\n")
    raise typer.Exit(bool(failures))


@contextmanager
def _assistant(data: Path, model: Path | None) -> Iterator["Assistant"]:
    from bot.assistant import Assistant
    from diwen.settings import Settings
    from graph_store.views import Published

    with closing(Published(data, Settings().neo4j)) as published:
        published.check()
        yield Assistant(published, load_tagger(model))
