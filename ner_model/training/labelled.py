"""Labelled text as archives keep it: a character and its BIO or BIOES tag on each line, or doccano's JSON lines."""

import json
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, groupby, pairwise
from typing import Any

from geology.text import fold_with_offsets
from geology.vocabulary import Mention, longest
from ner_model.training.examples import Document, Example

DOCUMENT_START = "-DOCSTART-"
_TAG = re.compile(r"[Oo]|([BIMESbimes])[-_](\S+)")
_ROW = re.compile(r"\s*(\S+)(?:\s+\S+)*?\s+(\S+)\s*|(\s)\s*(\S+)\s*")


@dataclass
class Labelled:
    """What could be read, with each fault repaired as its message says."""

    documents: list[Document] = field(default_factory=list)
    faults: list[tuple[int, str]] = field(default_factory=list)
    """The line, and what is wrong there."""


def read_labelled(content: str) -> Labelled:
    lines = re.split(r"\r\n|\r|\n", content)
    labelled = Labelled()
    (_read_doccano if re.match(r'[\s\[]*\{\s*"', content) else _read_columns)(lines, labelled)
    labelled.documents = [document for document in labelled.documents if document]
    labelled.faults.sort()
    return labelled


def as_doccano(text: str, mentions: Iterable[Mention]) -> str:
    return json.dumps({"text": text, "label": list(mentions)}, ensure_ascii=False)


def as_columns(text: str, mentions: Iterable[Mention]) -> str:
    """BIO, with a blank line after it. Spaces are left out, as such files cannot show them."""
    tags = ["O"] * len(text)
    for start, end, label in mentions:
        tags[start:end] = [f"B-{label}"] + [f"I-{label}"] * (end - start - 1)
    return "".join(f"{character} {tag}\n" for character, tag in zip(text, tags, strict=True) if character.strip())


def _read_columns(lines: Sequence[str], labelled: Labelled) -> None:
    """Without -DOCSTART- lines, each sentence is a document."""
    marked = any(line.startswith(DOCUMENT_START) for line in lines)
    rows = enumerate(lines, 1)
    closing = any(re.search(r"\s[ESes][-_]\S+\s*$", line) for line in lines)
    for kind, group in groupby(rows, lambda row: row[1].startswith(DOCUMENT_START) if row[1].strip() else None):
        if kind or not marked or not labelled.documents:
            labelled.documents.append([])
        if kind is False:
            numbers, tokens, tags = zip(*(_split_row(*row, labelled) for row in group), strict=True)
            edges = [0, *accumulate(map(len, tokens))]
            spans = _spans(numbers, tags, closing, labelled)
            mentions = [Mention(edges[start], edges[end], label) for start, end, label in spans]
            labelled.documents[-1] += _folded("".join(tokens), mentions)


def _split_row(number: int, line: str, labelled: Labelled) -> tuple[int, str, tuple[str, str]]:
    """The line's number, its token, and the edge and label of its tag."""
    row = _ROW.fullmatch(line) if len(line) < 200 else None
    if not row:
        labelled.faults.append((number, f"“{line.strip()[:20]}”不是“字 标签”的形式；修复时当作 O"))
        return number, line.strip(), ("O", "")
    token, written = row[1] or row[3], row[2] or row[4]
    if not (tag := _TAG.fullmatch(written)):
        labelled.faults.append((number, f"标签“{written[:20]}”既不是 O，也不是 B-类型 一类的形式；修复时当作 O"))
        return number, token, ("O", "")
    return number, token, ((tag[1] or "O").upper(), tag[2] or "")


def _spans(
    numbers: Sequence[int], tags: Sequence[tuple[str, str]], closing: bool, labelled: Labelled
) -> Iterator[Mention]:
    """In tokens. `closing`: the file is BIOES, so a mention must end with E or S."""
    start = 0
    for place, ((before, opened), (edge, label)) in enumerate(pairwise([("O", ""), *tags, ("O", "")])):
        if before in "BIM" and edge in "IME" and label == opened:
            continue
        if before != "O":
            yield Mention(start, place, opened)
        if closing and before in "BIM":
            labelled.faults.append((numbers[place - 1], f"{before}-{opened} 之后缺少 E-{opened}；修复时在此结束"))
        if edge in "IME":
            labelled.faults.append((numbers[place], f"{edge}-{label} 之前缺少 B-{label}；修复时从此开始"))
        start = place


def _read_doccano(lines: Sequence[str], labelled: Labelled) -> None:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            text, given = _doccano_fields(json.loads(line))
        except (ValueError, TypeError, KeyError, RecursionError):
            form = '{"text": "…", "label": [[起, 止, "类型"]]}'
            labelled.faults.append((number, f"不是 {form} 形式的一行 JSON；修复时跳过此行"))
            continue
        inside = {mention: None for mention in given if 0 <= mention.start < mention.end <= len(text)}
        kept = dict.fromkeys(longest(inside))
        for mention in given:
            if mention not in kept:
                fault = "与另一处标注重叠" if mention in inside else f"不在文本（{len(text)} 字）之内"
                labelled.faults.append((number, f"标注 {list(mention)} {fault}；修复时舍去"))
            elif (name := text[mention.start : mention.end]) != name.strip():
                labelled.faults.append((number, f"标注 {list(mention)} 的首尾是空白，位置可能错开了；修复时去掉空白"))
        labelled.documents.append(_folded(text, kept))


def _doccano_fields(record: dict[str, Any]) -> tuple[str, list[Mention]]:
    """From any of the shapes that doccano's versions and project types export."""
    text = record["text"] if "text" in record else record["data"]
    key = next((key for key in ("entities", "labels") if key in record), "label")
    mentions = [
        Mention(span["start_offset"], span["end_offset"], span["label"]) if isinstance(span, dict) else Mention(*span)
        for span in record[key]
    ]
    if not isinstance(text, str) or any(
        tuple(map(type, span)) != (int, int, str) or not span.type for span in mentions
    ):
        raise TypeError
    return text, mentions


def _folded(text: str, mentions: Iterable[Mention]) -> Document:
    """As the model will read it; nothing if no text is left."""
    folded, offsets = fold_with_offsets(text)
    moved = (Mention(bisect_left(offsets, start), bisect_left(offsets, end), label) for start, end, label in mentions)
    return [Example(folded, tuple(mention for mention in moved if mention.start < mention.end))] if folded else []
