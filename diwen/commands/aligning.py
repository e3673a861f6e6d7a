"""`diwen align`: which records of two files stand for the same things."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Literal

import typer

from geology.errors import InputError

app = typer.Typer()

_FILE = "目录（CSV、Excel、JSON、XML）、有 id 列的表格，或三元组（三列的 TSV、CSV，或 .nt、.ttl）。"


@app.command(help="找出两个文件里指同一件事物的记录。它们不必有共同的编号，也不必事先给出配对。")
def align(
    first: Annotated[Path, typer.Argument(help=_FILE)],
    second: Annotated[Path, typer.Argument(help="另一个这样的文件。")],
    out: Annotated[Path | None, typer.Option(help="把全部配对写入这个 .xlsx 或 .csv 文件。")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="每个可靠的配对输出一行 JSON。")] = False,
    method: Annotated[
        Literal["combined", "attre", "edit"] | None,
        typer.Option(help="AttrE、编辑距离，或两者结合。默认为结合；没有安装 torch 时为编辑距离。"),
    ] = None,
    encoder: Annotated[Literal["sum", "lstm", "ngram"], typer.Option(help="AttrE 怎样把字符合成向量。")] = "ngram",
    transitivity: Annotated[bool, typer.Option(help="AttrE 是否也学习相隔两步的事实。")] = True,
    threshold: Annotated[float | None, typer.Option(min=0, max=1, help="得分低于它的不算配对。")] = None,
    same: Annotated[
        list[str] | None, typer.Option(help="指明两边意思相同的字段，如 bornIn=wasBornIn。可多次给出。")
    ] = None,
    columns: Annotated[Path | None, typer.Option(help="目录的表头对照文件，同 diwen build。")] = None,
) -> None:
    from diwen.matches import check_destination, show_matches, write_matches
    from diwen.terminal import progress_bars
    from kg_builder.alignment.matching.matches import THRESHOLDS, Matcher
    from kg_builder.alignment.matching.reading import read_graph
    from kg_builder.build import collector_paused
    from kg_builder.mappings import read_mapping

    if not find_spec("torch") and method != "edit":
        if method:
            raise InputError("AttrE 需要 torch。请先在项目目录运行：pip install '.[train]'，或改用 --method edit。")
        typer.echo("没有安装 torch，只按编辑距离对齐。", err=True)
        method = "edit"
    method = method or "combined"
    if out:
        check_destination(out)
    stated = {own.strip(): other.strip() for own, _, other in (pair.partition("=") for pair in same or ())}
    mapped = read_mapping(columns) if columns else {}
    with collector_paused():
        matcher = Matcher(read_graph(first, mapped), read_graph(second, mapped), stated)
    matches, vectors = [], None
    if matcher.has_overlap:
        if method != "edit":
            from kg_builder.alignment.matching.attre import Settings, embed

            with progress_bars() as progress:
                vectors = embed(matcher.left, matcher.right, Settings(encoder, transitivity), progress)
        matches = matcher.matches(
            matcher.scores(method, vectors), THRESHOLDS[method] if threshold is None else threshold
        )
    show_matches(matcher, matches, as_json)
    if out and matches:
        write_matches(matches, out)
