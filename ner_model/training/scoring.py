"""Entity-level scores: a mention is right when its span and label both are."""

import hashlib
import json
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypedDict

from geology.vocabulary import Mention
from ner_model.description import SEEN_FILE, write_json
from ner_model.models import Model
from ner_model.training.examples import Document, Example


class Score(TypedDict):
    precision: float
    recall: float
    f1: float
    mentions: int


class Scores(TypedDict):
    all: Score
    labels: dict[str, Score]
    unshared: Score
    """Without the texts that are also in training."""
    shared_texts: int
    unseen_recall: float
    unseen_mentions: int
    """Those whose name is not labelled anywhere in training."""


@dataclass
class Seen:
    """Digests of the texts and names that a model was trained on."""

    texts: set[str] = field(default_factory=set)
    names: set[str] = field(default_factory=set)

    def note(self, examples: Iterable[Example]) -> None:
        for example in examples:
            self.texts.add(_digest(example.text))
            self.names.update(map(_digest, example.names()))

    def shares(self, example: Example) -> bool:
        return _digest(example.text) in self.texts

    def new_in(self, example: Example) -> list[Mention]:
        return [m for m in example.mentions if _digest(example.text[m.start : m.end]) not in self.names]

    def write(self, folder: Path) -> None:
        write_json(folder / SEEN_FILE, {"texts": sorted(self.texts), "names": sorted(self.names)})

    @classmethod
    def read(cls, folder: Path) -> "Seen | None":
        if not (folder / SEEN_FILE).exists():
            return None
        return cls(**{kind: set(found) for kind, found in json.loads((folder / SEEN_FILE).read_bytes()).items()})


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=6).hexdigest()


def score(model: Model, documents: Sequence[Document], seen: Seen | None) -> Scores:
    """Without `seen`, no text counts as shared and no name as unseen."""
    everything, unshared, unseen = _Tally(), _Tally(), _Tally()
    shared = 0
    for example, found in _tagged(model, documents):
        everything.add(example.mentions, found)
        if seen and seen.shares(example):
            shared += 1
        else:
            unshared.add(example.mentions, found)
        if seen:
            unseen.add(seen.new_in(example), found)
    return Scores(
        all=everything.score(),
        labels={label: everything.score(label) for label in sorted(everything.wanted | everything.found)},
        unshared=unshared.score(),
        shared_texts=shared,
        unseen_recall=unseen.score()["recall"],
        unseen_mentions=unseen.score()["mentions"],
    )


def _tagged(model: Model, documents: Sequence[Document]) -> Iterator[tuple[Example, list[Mention]]]:
    """The model is given each document whole."""
    texts = ["\n".join(example.text for example in document) for document in documents]
    for document, found in zip(documents, model.tag(texts), strict=True):
        offset = 0
        for example in document:
            own = found[bisect_left(found, (offset,)) : bisect_left(found, (offset + len(example.text),))]
            yield example, [Mention(start - offset, end - offset, label) for start, end, label in own]
            offset += len(example.text) + 1


class _Tally:
    def __init__(self) -> None:
        self.right, self.wanted, self.found = Counter[str](), Counter[str](), Counter[str]()

    def add(self, wanted: Sequence[Mention], found: Sequence[Mention]) -> None:
        self.right.update(mention.type for mention in set(wanted).intersection(found))
        self.wanted.update(mention.type for mention in wanted)
        self.found.update(mention.type for mention in found)

    def score(self, label: str | None = None) -> Score:
        right, wanted, found = (n[label] if label else n.total() for n in (self.right, self.wanted, self.found))
        return Score(
            precision=round(right / max(1, found), 4),
            recall=round(right / max(1, wanted), 4),
            f1=round(2 * right / max(1, found + wanted), 4),
            mentions=wanted,
        )
