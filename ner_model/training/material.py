"""The labelled text of one run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from random import Random
from typing import Any

from geology.errors import InputError
from ner_model.training.examples import Document
from ner_model.training.runs import digest

_HELD_OUT = 10


@dataclass(frozen=True)
class Material:
    train: Sequence[Document]
    dev: Sequence[Document]
    """Chooses the checkpoint."""
    test: Sequence[Document] = ()
    types: Mapping[str, str] = field(default_factory=dict)
    """The ontology's type for each label that has one."""
    taught: Sequence[Document] = ()
    """Labelled by a teacher. It is trained on like `train`, but adds nothing to the dictionary."""

    def summary(self) -> dict[str, Any]:
        parts = {"train": self.train, "taught": self.taught, "dev": self.dev, "test": self.test}
        sizes = {f"{name}_characters": sum(len(each.text) for each in chain(*part)) for name, part in parts.items()}
        return sizes | {"digest": digest(parts)}


def hold_out(documents: Sequence[Document]) -> tuple[list[Document], list[Document]]:
    """Train and dev. Documents that begin with the same text stay on one side."""
    texts = sorted({document[0].text for document in documents})
    if len(texts) < 2:
        raise InputError("训练文本只有一篇，分不出验证集。请补充文本，或用 --dev 另给一个文件。")
    held = set(Random(0).sample(texts, max(1, len(texts) // _HELD_OUT)))
    return [each for each in documents if each[0].text not in held], [d for d in documents if d[0].text in held]
