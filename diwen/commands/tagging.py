"""Commands that run or train the tagger."""

import io
import json
from pathlib import Path
from typing import Annotated

import typer

from geology.errors import InputError

app = typer.Typer()
_LINES_AT_ONCE = 20_000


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
