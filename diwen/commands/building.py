"""Commands that change what an archive holds."""

from pathlib import Path
from typing import Annotated

import typer

from diwen.commands.options import DEFAULT_DATA, Data, Device, Model, load_tagger

app = typer.Typer()


@app.command(help="读入目录文件（CSV），建成图谱。")
def build(
    paths: Annotated[list[Path], typer.Argument(help="目录文件，或放着目录文件的文件夹。")],
    data: Data = DEFAULT_DATA,
    public: Annotated[bool, typer.Option("--public", help="文件没有密级列时，把其中的案卷都视为公开。")] = False,
    model: Model = None,
    device: Device = "auto",
) -> None:
    from diwen.settings import Settings
    from diwen.terminal import progress_bars, show_summary
    from kg_builder.build import build

    with progress_bars() as progress:
        summary = build(
            paths, data, public=public, tagger=load_tagger(model, device), neo4j=Settings().neo4j, progress=progress
        )
    show_summary(summary)
