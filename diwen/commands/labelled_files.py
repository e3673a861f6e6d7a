"""An archive's labelled text as the commands read it, check it, write it and report on it."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path

from rich.box import SIMPLE_HEAD
from rich.console import Console
from rich.table import Table

from geology.errors import InputError
from geology.ontology import TYPES
from geology.text import fold_with_offsets
from geology.vocabulary import Mention
from kg_builder.sources import shown
from kg_builder.text_files import read_text
from ner_model.devices import choose_device
from ner_model.labels import MENTION_TYPES
from ner_model.loading import load_model
from ner_model.tagger import MENTION_MODEL
from ner_model.training.examples import Document
from ner_model.training.labelled import as_columns, as_doccano, read_labelled
from ner_model.training.material import Material, hold_out
from ner_model.training.scoring import Score, Scores

_CHINESE = {type: TYPES[type].chinese for type in MENTION_TYPES}
_TYPE_NAMED = {name: type for type, chinese in _CHINESE.items() for name in (type, chinese)}
_MOST_SHOWN = 50
_RARE = 10


def read_documents(path: Path, *, repair: bool, sentences: int = 1) -> list[Document]:
    """A label that is the name of one of the ontology's types becomes that type."""
    labelled = read_labelled(read_text(path))
    for number, fault in labelled.faults[:_MOST_SHOWN]:
        _note(f"{shown(path)} 第{number}行：{fault}。")
    if labelled.faults and not repair:
        raise InputError(f"{shown(path)} 有 {len(labelled.faults)} 处标注问题。请改正，或加 --repair 按上述办法修复。")
    if not any(example.mentions for example in chain(*labelled.documents)):
        raise InputError(f"{shown(path)} 里没有任何标注。可以用 BIO、BIOES 或 doccano 的 JSONL 格式。")
    documents = [
        [each._replace(mentions=tuple(map(_with_type, each.mentions))) for each in document]
        for document in labelled.documents
    ]
    return [list(chain(*documents[start : start + sentences])) for start in range(0, len(documents), sentences)]


def _with_type(mention: Mention) -> Mention:
    return mention._replace(type=_TYPE_NAMED.get(mention.type.lower(), mention.type))


def read_material(
    train: Path,
    dev: Path | None,
    test: Path | None,
    types: Sequence[str],
    *,
    repair: bool,
    sentences: int = 1,
    known_types: Mapping[str, str] | None = None,
) -> Material:
    """`types` are written 标签=类型."""
    learnt, checked, tested = (
        read_documents(path, repair=repair, sentences=sentences) if path else [] for path in (train, dev, test)
    )
    counts = Counter(mention.type for example in chain(*learnt) for mention in example.mentions)
    type_of = {type: type for type in MENTION_TYPES} | dict(known_types or {})
    type_of.update(_label_and_type(pair, counts) for pair in types)
    if untyped := sorted(counts.keys() - type_of):
        _note(f"标签 {'、'.join(untyped)} 不对应图谱的类型，建图时用不上；可用 --type 标签=类型 指定。")
    if rare := sorted(label for label, count in counts.items() if count < _RARE):
        _note(f"标签 {_named(rare)} 出现不到 {_RARE} 次，很难学会；请检查是否写错。")
    texts = {example.text for example in chain(*learnt)}
    for path, documents in (dev, checked), (test, tested):
        if path and (shared := [example.text for example in chain(*documents) if example.text in texts]):
            _note(f"{shown(path)} 有 {len(shared)} 条文本也在训练文本里，会抬高得分，例如“{shared[0][:30]}”。")
        if path and (new := {m.type for example in chain(*documents) for m in example.mentions} - counts.keys()):
            _note(f"{shown(path)} 的标签 {_named(sorted(new))} 在训练文本里没有。")
    if not dev:
        learnt, checked = hold_out(learnt)
    return Material(learnt, checked, tested, type_of)


def _label_and_type(pair: str, labels: Counter[str]) -> tuple[str, str]:
    label, _, type = (part.strip() for part in pair.replace("＝", "=").partition("="))
    if label not in labels:
        raise InputError(f"--type {pair}：训练文本里没有标签 {label}，只有 {_named(sorted(labels))}。")
    if type.lower() not in _TYPE_NAMED:
        raise InputError(f"--type {pair}：等号后须是这些类型之一：{_named(MENTION_TYPES)}。")
    return label, _TYPE_NAMED[type.lower()]


def prelabelled(groups: Iterable[list[str]], form: str, folder: Path | None, device: str) -> Iterator[str]:
    """Each line with the model's own labels, the ontology's types under their Chinese names."""
    model = load_model(folder or MENTION_MODEL, choose_device(device))
    write = as_doccano if form == "doccano" else as_columns
    for lines in groups:
        folded = [fold_with_offsets(line) for line in lines]
        for line, (text, offsets), found in zip(lines, folded, model.tag([text for text, _ in folded]), strict=True):
            if text:
                mentions = [Mention(offsets[a], offsets[b - 1] + 1, _named([label])) for a, b, label in found]
                yield write(line, mentions) + "\n"


def show_scores(heading: str, scores: Scores) -> None:
    def row(name: str, score: Score) -> list[str]:
        shares = (score["precision"], score["recall"], score["f1"])
        return [name, *(f"{share:.2%}" for share in shares), str(score["mentions"])]

    rows = [row(_named([label]), score) for label, score in scores["labels"].items()] + [row("全部", scores["all"])]
    if scores["shared_texts"]:
        rows.append(row(f"除去与训练文本相同的 {scores['shared_texts']} 条", scores["unshared"]))
    if scores["unseen_mentions"]:
        rows.append(["训练中未见的名称", "", f"{scores['unseen_recall']:.2%}", "", str(scores["unseen_mentions"])])
    show_table([heading, "精确率", "召回率", "F1", "实体数"], rows)


def show_table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    table = Table(*headers, box=SIMPLE_HEAD, show_edge=False)
    for row in rows:
        table.add_row(*map(_printable, row))
    Console(markup=False, emoji=False, highlight=False).print(table)


def _named(labels: Iterable[str]) -> str:
    return "、".join(_CHINESE.get(label, label) for label in labels)


def _note(message: str) -> None:
    print(_printable(message), file=sys.stderr)


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)
