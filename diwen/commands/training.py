"""Commands that train, score, compare, distil and export taggers."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from diwen.commands.options import Device, Model
from geology.errors import InputError
from ner_model.description import ARCHITECTURES, DESCRIPTION_FILE, Architecture
from ner_model.devices import choose_device, needing_train_extra
from ner_model.training.settings import FULL_SIZE_ENCODER, Settings

if TYPE_CHECKING:
    from ner_model.training.runs import Record, Report

app = typer.Typer()
_USUAL = Settings()

Labelled = Annotated[Path, typer.Argument(help="标注文本：BIO、BIOES，或 doccano 导出的 JSONL。")]
Out = Annotated[Path, typer.Option(help="模型和断点写到这里；中断后重跑会接着训练。")]
Dev = Annotated[Path | None, typer.Option(help="用来挑选断点的标注文本；不给则从训练文本里留出一成。")]
Test = Annotated[Path | None, typer.Option(help="训练结束后用来评分的标注文本。")]
Types = Annotated[list[str] | None, typer.Option("--type", help="标签对应的图谱类型，如 ROC=岩石；可多次给出。")]
Repair = Annotated[bool, typer.Option("--repair", help="修复有问题的标注并继续，而不是停下。")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="替换 --out 里已有的模型。")]
Structure = Annotated[Architecture, typer.Option(help="模型结构。", metavar="结构")]
Epochs = Annotated[float, typer.Option(min=0.01, max=1000, help="把训练文本读多少遍。")]
Seed = Annotated[int, typer.Option(min=0, max=2**31, help="随机种子。")]
Bert = Annotated[str, typer.Option(help="预训练模型的名称或文件夹；none 表示从头训练。")]
Width = Annotated[int, typer.Option(min=8, max=1024, help="小编码器的宽度。")]
Layers = Annotated[int, typer.Option(min=1, max=12, help="小编码器的层数。")]
Hints = Annotated[bool, typer.Option("--dictionary/--no-dictionary", help="把训练文本里的名称作为词典提示给网络。")]


@app.command(help=f"用本馆的标注文本训练模型。结构可选：{'、'.join(ARCHITECTURES)}。")
def train(
    file: Labelled,
    out: Out,
    dev: Dev = None,
    test: Test = None,
    types: Types = None,
    architecture: Structure = _USUAL.architecture,
    full_size: Annotated[bool, typer.Option("--full-size", help="用完整的预训练编码器，而不是小编码器。")] = False,
    frozen: Annotated[int, typer.Option(min=0, help="冻结完整编码器的下面几层；没有显卡时能快十倍。")] = 0,
    width: Width = _USUAL.width,
    layers: Layers = _USUAL.layers,
    dictionary: Hints = _USUAL.dictionary,
    forgetting: Annotated[float, typer.Option(min=0, help="越大越重视词典以外的名称。")] = _USUAL.forgetting,
    swapping: Annotated[float, typer.Option(min=0, max=1, help="每遍换掉名称的句子比例。")] = _USUAL.swapping,
    inventing: Annotated[float, typer.Option(min=0, max=1, help="换入的名称里拼接而成的比例。")] = _USUAL.inventing,
    dropout: Annotated[float, typer.Option(min=0, max=0.9, help="随机失活的比例。")] = _USUAL.dropout,
    batch: Annotated[int, typer.Option(min=1, help="每批的字数。")] = _USUAL.batch_characters,
    epochs: Epochs = _USUAL.epochs,
    seed: Seed = _USUAL.seed,
    bert: Bert = FULL_SIZE_ENCODER,
    device: Device = "auto",
    repair: Repair = False,
    overwrite: Overwrite = False,
) -> None:
    from diwen.commands.labelled_files import read_material

    settings = replace(
        _settings(epochs, bert, width, layers, dictionary),
        architecture=architecture,
        seed=seed,
        full_size=full_size,
        frozen=frozen,
        forgetting=forgetting,
        swapping=swapping,
        inventing=inventing,
        dropout=dropout,
        batch_characters=batch,
    )
    _protect(out, overwrite)
    device, material = choose_device(device), read_material(file, dev, test, types or (), repair=repair)
    with _training() as report:
        from ner_model.training.train import train

        record = train(material, out, settings, report, device)
    _show(record, out)


@app.command(help="在标注文本上给模型评分：各类型的精确率、召回率和 F1。")
def evaluate(
    file: Labelled,
    model: Model = None,
    as_json: Annotated[bool, typer.Option("--json", help="输出 JSON。")] = False,
    device: Device = "auto",
    repair: Repair = False,
) -> None:
    from diwen.commands.labelled_files import read_documents, show_scores
    from ner_model.loading import load_model
    from ner_model.tagger import MENTION_MODEL
    from ner_model.training.scoring import Seen, score

    folder = model or MENTION_MODEL
    loaded, seen = load_model(folder, choose_device(device)), Seen.read(folder)
    scores = score(loaded, read_documents(file, repair=repair), seen)
    if not any(found["mentions"] for label, found in scores["labels"].items() if label in loaded.description.labels):
        raise InputError(f"文件里的标签模型都不认识；它认识的是 {'、'.join(loaded.description.labels)}。")
    if as_json:
        print(json.dumps(scores, ensure_ascii=False))
    else:
        show_scores("类型", scores)


@app.command(help="用相同的训练量比较各种结构，并画出学习曲线。")
def compare_taggers(
    file: Labelled,
    out: Annotated[Path, typer.Option(help="各模型、比较表和曲线图写到这里；中断后重跑会接着训练。")],
    dev: Dev = None,
    test: Test = None,
    only: Annotated[list[str] | None, typer.Option(help="只比较这些结构；可多次给出。")] = None,
    runs: Annotated[int, typer.Option(min=1, max=20, help="每种网络用不同的种子训练几次。")] = 3,
    sentences: Annotated[int, typer.Option(min=1, help="文件没有分篇时，把相邻的这么多句当作一篇。")] = 1,
    width: Width = _USUAL.width,
    layers: Layers = _USUAL.layers,
    dictionary: Hints = _USUAL.dictionary,
    epochs: Epochs = _USUAL.epochs,
    bert: Bert = FULL_SIZE_ENCODER,
    device: Device = "auto",
    repair: Repair = False,
) -> None:
    from diwen.commands.labelled_files import read_material, show_table

    if unknown := set(only or ()).difference(ARCHITECTURES):
        raise InputError(f"没有 {'、'.join(sorted(unknown))} 这种结构；可选：{'、'.join(ARCHITECTURES)}。")
    chosen = [name for name in ARCHITECTURES if not only or name in only]
    settings, device = _settings(epochs, bert, width, layers, dictionary), choose_device(device)
    material = read_material(file, dev, test, (), repair=repair, sentences=sentences)
    with _training() as report:
        from ner_model.training.compare import CURVES_FILE, compare

        headers, *rows = compare(material, out, settings, chosen, runs, report, device)
    show_table(headers, rows)
    print(f"学习曲线已写入 {out / CURVES_FILE}。")


@app.command(help="让教师模型标注未标注的文本，再用这些文本和原有的标注训练小模型。")
def distil(
    file: Labelled,
    out: Out,
    teacher: Annotated[Path, typer.Option(help="教师模型的文件夹，通常由 diwen train --full-size 写出。")],
    text: Annotated[list[Path], typer.Option(help="未标注的文本文件，每行一条；可多次给出。")],
    dev: Dev = None,
    test: Test = None,
    architecture: Structure = _USUAL.architecture,
    width: Width = _USUAL.width,
    layers: Layers = _USUAL.layers,
    dictionary: Hints = _USUAL.dictionary,
    epochs: Epochs = _USUAL.epochs,
    seed: Seed = _USUAL.seed,
    bert: Bert = FULL_SIZE_ENCODER,
    device: Device = "auto",
    repair: Repair = False,
    overwrite: Overwrite = False,
) -> None:
    from diwen.commands.labelled_files import read_material
    from kg_builder.text_files import read_text
    from ner_model.description import Description

    settings = replace(_settings(epochs, bert, width, layers, dictionary), architecture=architecture, seed=seed)
    _protect(out, overwrite)
    device, types = choose_device(device), Description.read(teacher).types
    material = read_material(file, dev, test, (), repair=repair, known_types=types)
    lines = [line for path in text for line in read_text(path).splitlines()]
    with _training() as report:
        from ner_model.training.distil import distil

        record = distil(teacher, lines, material, out, settings, report, device)
    _show(record, out)


@app.command(help="把训练好的网络重新导出为 ONNX，在 CPU 上运行时不再需要 torch。")
def export_model(
    model: Annotated[Path, typer.Argument(help="模型文件夹。")],
    int8: Annotated[bool, typer.Option("--int8", help="量化为 int8：文件更小，完整模型也更快。")] = False,
) -> None:
    with needing_train_extra():
        from ner_model.training.export import export

    path = export(model, int8=int8)
    print(f"已写入 {path}（{path.stat().st_size / 2**20:.1f} MB）。")


@app.command(help="重新训练随软件发布的两个模型。")
def train_shipped(
    out: Out,
    corpora: Annotated[Path | None, typer.Option(help="公开语料所在的文件夹；不给则只用生成的文本。")] = None,
    further: Annotated[int | None, typer.Option(min=1, help="不从头训练，而是让现有的模型再读这么多字。")] = None,
    device: Device = "auto",
) -> None:
    device = choose_device(device)
    with _training() as report:
        from ner_model.tagger import MENTION_MODEL, MESSAGE_MODEL
        from ner_model.training.shipped import FOR_MENTIONS, FOR_MESSAGES, train_shipped

        teacher = None
        for shipped, whole in (MESSAGE_MODEL, FOR_MESSAGES), (MENTION_MODEL, FOR_MENTIONS):
            folder, recipe = out / shipped.name, whole.continuing(shipped, further) if further else whole
            if (folder / DESCRIPTION_FILE).exists():
                print(f"{folder} 里已有模型，不再训练。")
            else:
                _show(train_shipped(recipe, corpora, folder, report, teacher, device), folder)
            teacher = folder


def _settings(epochs: float, bert: str, width: int, layers: int, dictionary: bool) -> Settings:
    pretrained = None if bert.lower() == "none" else bert
    return Settings(epochs=epochs, bert=pretrained, width=width, layers=layers, dictionary=dictionary)


def _protect(out: Path, overwrite: bool) -> None:
    if (out / DESCRIPTION_FILE).exists() and not overwrite:
        raise InputError(f"{out} 里已有一个模型。请另选一个 --out，或加 --overwrite 替换它。")


@contextmanager
def _training() -> Iterator["Report"]:
    from diwen.terminal import progress_bars

    with needing_train_extra(), progress_bars() as report:
        yield report


def _show(record: "Record", out: Path) -> None:
    from diwen.commands.labelled_files import show_scores

    show_scores("测试集" if record["test"] else "验证集", record["test"] or record["dev"])
    print(f"模型已写入 {out}。")
