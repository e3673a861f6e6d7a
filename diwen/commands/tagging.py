"""Commands that run the tagger. Those that make one are in `training`."""

import gc
import io
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from diwen.commands import training
from diwen.commands.options import Device, Model, load_tagger

if TYPE_CHECKING:
    from kg_builder.extraction import Extractor

app = typer.Typer()
app.add_typer(training.app)
_CHARACTERS_AT_ONCE = 30_000
_GROUPS_AT_ONCE = 2


@app.command(help="对文本文件的每一行，输出一行 JSON：建图时会从中取得的事实。")
def extract(
    file: Annotated[Path, typer.Argument(help="每行一条题名或提要。")],
    form: Annotated[
        Literal["facts", "doccano", "bio"],
        typer.Option("--format", help="doccano 和 bio 输出模型的预标注，校对后可用于 diwen train。"),
    ] = "facts",
    model: Model = None,
    device: Device = "auto",
) -> None:
    if form != "facts":
        from diwen.commands.labelled_files import prelabelled

        sys.stdout.writelines(prelabelled(_groups_of_lines(file), form, model, device))
        return
    with _tuned_interpreter():
        from kg_builder.extraction import Extractor

        extractor = Extractor(load_tagger(model, device))
        # The rules run on one group while the network reads another.
        with ThreadPoolExecutor(_GROUPS_AT_ONCE) as pool:
            sys.stdout.writelines(pool.map(partial(_facts_as_json, extractor), _groups_of_lines(file)))


def _facts_as_json(extractor: "Extractor", texts: list[str]) -> str:
    import orjson

    printed = []
    for text, facts in zip(texts, extractor.facts(texts), strict=True):
        found = [{"type": type, "value": value, "start": start, "end": end} for type, value, start, end in facts]
        printed.append(orjson.dumps({"text": text, "facts": found}, option=orjson.OPT_APPEND_NEWLINE))
    return b"".join(printed).decode()


@contextmanager
def _tuned_interpreter() -> Iterator[None]:
    """The network's threads must not wait long for the interpreter's lock, and there are no cycles to collect."""
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-4)
    gc.disable()
    try:
        yield
    finally:
        sys.setswitchinterval(usual)
        gc.freeze()  # or the exit would look through everything that was loaded
        gc.enable()


def _groups_of_lines(file: Path) -> Iterator[list[str]]:
    from kg_builder.text_files import read_text

    text = io.StringIO(read_text(file), newline=None)
    while lines := text.readlines(_CHARACTERS_AT_ONCE):
        yield [line.removesuffix("\n") for line in lines]
