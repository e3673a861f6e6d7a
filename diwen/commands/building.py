"""Commands that change what an archive holds, or tell what it holds."""

from pathlib import Path
from typing import Annotated

import typer

from diwen.commands.options import DEFAULT_DATA, Data, Device, Model, load_tagger

app = typer.Typer()

SOME_FILES_SKIPPED = 3
"""The exit status of a build that published all but the files that it names."""


@app.command(help="读入目录（CSV、Excel、JSON、XML）和报告（txt、docx、PDF），建成图谱。再次运行只处理有变化的部分。")
def build(
    paths: Annotated[list[Path], typer.Argument(help="目录文件、报告，或放着它们的文件夹。")],
    data: Data = DEFAULT_DATA,
    public: Annotated[
        bool, typer.Option("--public", help="把没有密级的案卷视为公开。只读入报告时，连同原文一起开放。")
    ] = False,
    release: Annotated[
        bool, typer.Option("--release", help="向访客开放这些报告的原文；所属案卷也须是公开的。")
    ] = False,
    columns: Annotated[Path | None, typer.Option(help="表头对照文件，每行一条，如“卷名 = 题名”。")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="只显示各列会怎样读，不改动数据目录。")] = False,
    model: Model = None,
    device: Device = "auto",
) -> None:
    from diwen.settings import Settings
    from diwen.summaries import show_preview, show_summary
    from diwen.terminal import progress_bars
    from kg_builder.build import build
    from kg_builder.mappings import read_mapping
    from kg_builder.preview import preview

    mapped = read_mapping(columns) if columns else {}
    if dry_run:
        previews, summary = preview(paths, data, public, mapped)
        show_preview(previews, summary)
    else:
        with progress_bars() as progress:
            summary = build(
                paths,
                data,
                public=public,
                release=release,
                mapped=mapped,
                tagger=load_tagger(model, device),
                neo4j=Settings().neo4j,
                progress=progress,
            )
        show_summary(summary)
    if summary.failures:
        raise typer.Exit(SOME_FILES_SKIPPED)


@app.command(help="从图谱里撤下案卷，或撤下读入过的文件。原文件不会被删除。")
def remove(
    targets: Annotated[list[str], typer.Argument(help="档号，或读入过的文件、文件夹的路径。")],
    data: Data = DEFAULT_DATA,
    undo: Annotated[bool, typer.Option("--undo", help="恢复先前撤下的档号。")] = False,
    model: Model = None,
) -> None:
    from diwen.settings import Settings
    from diwen.summaries import show_removal
    from kg_builder.removal import remove

    show_removal(remove(targets, data, undo=undo, tagger=load_tagger(model), neo4j=Settings().neo4j))


@app.command(help="把图谱导出为 neo4j-admin database import 可以读入的 CSV。")
def export(
    folder: Annotated[Path, typer.Argument(help="写到哪里：一个新的或空的文件夹。")] = Path("diwen-export"),
    data: Data = DEFAULT_DATA,
    staff: Annotated[bool, typer.Option("--staff", help="连同不公开的案卷和未开放报告里的事实一起导出。")] = False,
) -> None:
    from diwen.summaries import show_export
    from kg_builder.exporting import export

    show_export(export(data, folder, staff=staff), folder, staff)


@app.command(help="显示资料馆里有什么，以及各字段的完整程度。")
def stats(
    data: Data = DEFAULT_DATA, as_json: Annotated[bool, typer.Option("--json", help="输出 JSON。")] = False
) -> None:
    from diwen.summaries import show_stats
    from kg_builder.stats import read_stats

    show_stats(read_stats(data), as_json)
