"""The options that several commands take."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

if TYPE_CHECKING:
    from ner_model.tagger import Tagger

DEFAULT_DATA = Path("diwen-data")
Data = Annotated[Path, typer.Option(help="数据目录，一个资料馆的全部状态都在其中。")]
Model = Annotated[Path | None, typer.Option(help="diwen train 写出的模型文件夹；不给则用随软件发布的模型。")]
Device = Annotated[Literal["auto", "cpu", "cuda"], typer.Option(help="模型在哪里运行；auto 在有显卡时用显卡。")]


def load_tagger(model: Path | None, device: str = "cpu") -> "Tagger":
    from ner_model.tagger import Tagger

    return Tagger(model, device)
