"""Distillation: a teacher labels real text, and a small model learns from that beside the text labelled by people."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from geology.errors import InputError
from geology.text import fold
from ner_model.labels import WINDOW
from ner_model.loading import fingerprint, load_model
from ner_model.models import Model
from ner_model.training.examples import Example
from ner_model.training.labelled import as_doccano, read_labelled
from ner_model.training.material import Material
from ner_model.training.runs import Record, Report, digest
from ner_model.training.settings import Settings
from ner_model.training.train import train
from ner_model.windows import windows

_TEXTS_AT_ONCE = 500


def distil(
    teacher: Path,
    lines: Iterable[str],
    material: Material,
    out: Path,
    settings: Settings,
    report: Report,
    device: str = "cpu",
) -> Record:
    """The teacher's labels are kept in `out`, so that another run need not wait for them."""
    model = load_model(teacher, device)
    labelled = list(chain(*material.train, *material.dev, *material.test))
    known = {mention.type for example in chain(*material.train) for mention in example.mentions}
    if missing := known.difference(model.description.labels):
        raise InputError(f"教师模型不认识标签 {'、'.join(sorted(missing))}，会教出漏标。请先用同一批标注训练教师模型。")
    # Dev and test sentences must not reach the student by way of the teacher.
    taken = set(_sentences(example.text for example in labelled))
    texts = [text for text in _sentences(map(fold, lines)) if text not in taken]
    if not texts:
        raise InputError("这些文本都已在标注文件里，教师模型没有可标注的。请给出未标注的文本。")
    kept = out / f"taught-{digest(fingerprint(teacher), texts)}.jsonl"
    if not kept.exists():
        content = "".join(as_doccano(each.text, each.mentions) + "\n" for each in label_with(model, texts, report))
        out.mkdir(parents=True, exist_ok=True)
        kept.with_suffix(".part").write_text(content, encoding="utf-8")
        kept.with_suffix(".part").replace(kept)
    taught = read_labelled(kept.read_text(encoding="utf-8")).documents
    return train(replace(material, taught=taught), out, settings, report, device)


def label_with(teacher: Model, texts: Sequence[str], report: Report) -> list[Example]:
    examples: list[Example] = []
    for start in range(0, len(texts), _TEXTS_AT_ONCE):
        some = texts[start : start + _TEXTS_AT_ONCE]
        examples += map(Example, some, map(tuple, teacher.tag(some)))
        report("教师模型标注", len(examples), len(texts))
    return examples


def _sentences(texts: Iterable[str]) -> list[str]:
    return list({window.text: None for text in texts for window in windows(text, WINDOW)})
