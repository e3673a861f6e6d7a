"""Commands that look for what the catalogue lacks, and compare the models that do so."""

import json
import sys
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from diwen.commands.options import DEFAULT_DATA, Data

if TYPE_CHECKING:
    from kg_builder.completion.archive import Archive

app = typer.Typer()
Models = Annotated[list[str] | None, typer.Option("--model", help="只用这个模型，可以给多次；不给则用全部已安装的。")]


@app.command(help="推断案卷缺少的成矿带、矿种和行政区，并指出可疑的著录。建议经 diwen review 采纳后才进入图谱。")
def suggest(
    data: Data = DEFAULT_DATA,
    as_json: Annotated[bool, typer.Option("--json", help="输出 JSON，每条建议一行。")] = False,
    doubted: Annotated[bool, typer.Option("--doubted", help="只列出可疑的著录。")] = False,
    limit: Annotated[int | None, typer.Option(min=1, help="最多列出多少条；默认表格列 20 条，JSON 列全部。")] = None,
    model: Models = None,
) -> None:
    from diwen.findings import as_line, show_findings
    from diwen.terminal import progress_bars
    from kg_builder.completion.models.roster import chosen_models
    from kg_builder.completion.suggesting import suggest
    from kg_builder.review.offers import offer
    from kg_builder.review.queue import undecided

    models = chosen_models(model, variants=False)
    archive = _read(data)
    with progress_bars() as progress:
        findings = suggest(archive, models, progress)
    offer(data, findings.offers)
    findings.offers = undecided(data, findings.offers)
    for notice in findings.notices:
        print(notice, file=sys.stderr)
    if as_json:
        for found in [found for found in findings.offers if found.doubted == doubted][:limit]:
            print(as_line(found))
    else:
        show_findings(findings, archive, doubted, limit or 20)


@app.command(help="用同一套评测比较补全模型：链接预测和三元组分类。嵌入模型需要 train 附加依赖，要跑几十分钟。")
def compare_completion(
    triples: Annotated[
        Path | None, typer.Argument(help="放着 train.tsv、valid.tsv、test.tsv 的文件夹；不给则用资料馆的图谱。")
    ] = None,
    data: Data = DEFAULT_DATA,
    model: Models = None,
    runs: Annotated[int, typer.Option(min=1, max=100, help="每个模型换随机种子跑几次。")] = 1,
    tune: Annotated[bool, typer.Option("--tune", help="多试几组参数，按验证集选最好的。")] = False,
    records: Annotated[Path, typer.Option(help="运行记录写到这里；中断后重跑会接着做。")] = Path("comparison.jsonl"),
    as_json: Annotated[bool, typer.Option("--json", help="输出 JSON，每次运行一行。")] = False,
) -> None:
    from diwen.findings import show_comparison
    from diwen.terminal import progress_bars
    from kg_builder.completion.comparison import compare
    from kg_builder.completion.models.roster import chosen_models
    from kg_builder.completion.splits import draw_split, read_split

    models = chosen_models(model)
    split = read_split(triples) if triples else draw_split(_read(data).graph())
    with progress_bars() as progress:
        results = list(compare(split, models, records, runs=runs, tune=tune, progress=progress))
    if as_json:
        print(*(json.dumps(record) for found in results for record in found), sep="\n")
    else:
        show_comparison(results)


def _read(data: Path) -> "Archive":
    from diwen.settings import Settings
    from graph_store.views import Published
    from kg_builder.completion.archive import read_archive

    with closing(Published(data, Settings().neo4j)) as published:
        return published.read(True, read_archive)
