"""The `diwen` command. Each command imports what it needs, so that none pays for the others."""

import io
import json
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from geology.errors import DiwenError, InputError

if TYPE_CHECKING:
    from bot.assistant import Assistant

app = typer.Typer(
    help="地问：把地质资料目录建成知识图谱，并用中文问答。",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

Data = Annotated[Path, typer.Option(help="数据目录，一个资料馆的全部状态都在其中。")]
DEFAULT_DATA = Path("diwen-data")
_LINES_AT_ONCE = 20_000


@app.command(help="读入目录文件（CSV），建成图谱。")
def build(
    paths: Annotated[list[Path], typer.Argument(help="目录文件，或放着目录文件的文件夹。")],
    data: Data = DEFAULT_DATA,
    public: Annotated[bool, typer.Option("--public", help="文件没有密级列时，把其中的案卷都视为公开。")] = False,
) -> None:
    from diwen.settings import Settings
    from diwen.terminal import progress_bars, show_summary
    from kg_builder.build import build

    with progress_bars() as progress:
        summary = build(paths, data, public=public, neo4j=Settings().neo4j, progress=progress)
    show_summary(summary)


@app.command(help="以馆员权限回答一个问题；不给问题则开始对话。")
def ask(
    question: Annotated[str | None, typer.Argument(help="用中文提问。")] = None,
    data: Data = DEFAULT_DATA,
    as_json: Annotated[bool, typer.Option("--json", help="输出 JSON，每个回答一行。")] = False,
    limit: Annotated[int, typer.Option(help="每次最多显示多少行，至多 1000。")] = 20,
) -> None:
    from diwen.terminal import converse, show_reply

    with _assistant(data) as assistant:
        if question is None:
            converse(assistant, limit, as_json)
        else:
            show_reply(assistant.ask(question, staff=True, limit=limit), as_json)


@app.command(help="启动 HTTP 接口和问答页面。")
def serve(
    data: Data = DEFAULT_DATA,
    port: Annotated[int, typer.Option(min=0, max=65535, help="端口；0 表示任选一个空闲的。")] = 8000,
    host: Annotated[str, typer.Option(help="监听地址。默认只有本机能访问。")] = "127.0.0.1",
) -> None:
    from diwen.serving import serve
    from diwen.settings import Settings

    with _assistant(data) as assistant:
        serve(assistant, Settings(), host, port)


@app.command(help="对文本文件的每一行，输出一行 JSON：建图时会从中取得的事实。")
def extract(file: Annotated[Path, typer.Argument(help="每行一条题名或提要。")]) -> None:
    from kg_builder.extraction import Extractor
    from kg_builder.text_files import read_text

    lines = [line.removesuffix("\n") for line in io.StringIO(read_text(file), newline=None)]
    extractor = Extractor()
    for start in range(0, len(lines), _LINES_AT_ONCE):
        texts = lines[start : start + _LINES_AT_ONCE]
        for text, facts in zip(texts, extractor.facts(texts), strict=True):
            print(json.dumps({"text": text, "facts": [fact._asdict() for fact in facts]}, ensure_ascii=False))


@app.command(help="按回归表逐条提问，核对理解和回答；有不符则以非零状态退出。")
def check(
    file: Annotated[Path, typer.Argument(help="回归表：问题 | 理解 | 回答。")], data: Data = DEFAULT_DATA
) -> None:
    from diwen.regression import read_table, run_table

    cases = read_table(file)
    with _assistant(data) as assistant:
        failures = list(run_table(cases, assistant.ask))
    print(*failures, f"共{len(cases)}条，{len(cases) - len(failures)}条相符，{len(failures)}条不符。", sep="\n")
    raise typer.Exit(bool(failures))


@app.command(help="重新训练随软件发布的小模型。需要安装 train 附加依赖。")
def train(
    out: Annotated[Path, typer.Option(help="模型和断点写到这里；中断后重跑会接着训练。")],
    corpora: Annotated[Path | None, typer.Option(help="公开语料所在的文件夹；不给则只用生成的文本。")] = None,
    steps: Annotated[int, typer.Option(min=1, help="训练步数。")] = 16000,
    seed: Annotated[int, typer.Option(help="随机种子。")] = 1,
) -> None:
    from diwen.terminal import progress_bars

    try:
        from ner_model.training.train import Settings, train
    except ModuleNotFoundError as error:
        raise InputError(f"训练需要 {error.name}。请先在项目目录运行：pip install '.[train]'") from error
    with progress_bars() as progress:
        train(corpora, out, Settings(steps=steps, seed=seed), lambda step, _: progress("训练", step, steps))
    print(f"模型已写入 {out}。")


@contextmanager
def _assistant(data: Path) -> Iterator["Assistant"]:
    from bot.assistant import Assistant
    from diwen.settings import Settings
    from graph_store.views import Published

    with closing(Published(data, Settings().neo4j)) as published:
        published.check()
        yield Assistant(published)


def main() -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        app()
    except DiwenError as error:
        sys.exit(f"错误：{error}")
