"""Finds the ontology's types in documents and messages, with the shipped models and an archive's own."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from geology.errors import InputError
from geology.vocabulary import Mention, longest
from ner_model.description import DESCRIPTION_FILE, NETWORK_FILE, Description
from ner_model.devices import choose_device
from ner_model.labels import INTENTS, MENTION_TYPES, PARTS, WINDOW
from ner_model.loading import fingerprint, load_model
from ner_model.models import Model
from ner_model.onnx_model import OnnxModel
from ner_model.windows import overlapping_windows

MENTION_MODEL = Path(__file__).with_name("shipped") / "mentions"
"""Finds the mentions in titles, reports and questions alike."""
MESSAGE_MODEL = MENTION_MODEL.with_name("messages")
"""A deeper network, which runs only on messages, for their intent and parts."""


class Parse(NamedTuple):
    text: str
    mentions: list[Mention]
    intent: str
    """One of `labels.INTENTS`."""
    parts: dict[str, list[float]]
    """For each of `labels.PARTS`, each character's chance of belonging to it."""

    def chance(self, part: str, start: int, end: int) -> float:
        return sum(self.parts[part][start:end]) / (end - start)


class Tagger:
    """Reads folded text (`geology.text.fold`). Safe to share between threads.

    The model in `folder` finds the types that it was taught, and the shipped models do what it cannot.
    """

    def __init__(self, folder: Path | None = None, device: str = "cpu") -> None:
        device = choose_device(device)
        self._own = load_model(folder, device) if folder else None
        self._left_to_shipped = set(MENTION_TYPES)
        if self._own:
            if not self._own.description.types:
                raise InputError(
                    f"{folder} 里模型的标签（{'、'.join(self._own.description.labels)}）都不对应图谱的类型。"
                    f'请在它的 {DESCRIPTION_FILE} 里填写 "types"，例如 {{"ROC": "rock"}}。'
                )
            self._left_to_shipped -= set(self._own.description.types.values())
        self._shipped = load_model(MENTION_MODEL, device)
        self.version = fingerprint(MENTION_MODEL, *filter(None, [folder]))

    def tag(self, texts: Sequence[str]) -> list[list[Mention]]:
        """Each text's mentions in reading order, whatever else is in the call."""
        if not self._own:
            return self._shipped.tag(texts)
        own = _typed(self._own, texts)
        if not self._left_to_shipped:
            return own
        # On the same span the shipped model wins, since only it had both types to choose from.
        return [
            longest([*(mention for mention in shipped if mention.type in self._left_to_shipped), *mentions])
            for shipped, mentions in zip(self._shipped.tag(texts), own, strict=True)
        ]

    def parse(self, text: str) -> Parse:
        """Reads a message, which must not be empty."""
        parts, intents = [], []
        for window in overlapping_windows(text, WINDOW):
            part_scores, intent_scores = self._message_model.run(["parts", "intents"], [window.text])
            parts.append(part_scores[0, window.owned.start : window.owned.stop])
            intents.append(int(intent_scores.argmax()))
        odds = np.exp(np.concatenate(parts))
        chances = dict(zip(PARTS, (odds / odds.sum(axis=1, keepdims=True)).T.tolist(), strict=True))
        return Parse(text, self._mentions_in_message(text), INTENTS[min(intents)], chances)

    def _mentions_in_message(self, text: str) -> list[Mention]:
        """A model that has never read a question only adds names where the shipped one finds none."""
        (mentions,) = self._shipped.tag([text])
        if not self._own:
            return mentions
        taken = {place for start, end, _ in mentions for place in range(start, end)}
        further = [found for found in _typed(self._own, [text])[0] if taken.isdisjoint(range(found.start, found.end))]
        return sorted(mentions + further)

    @cached_property
    def _message_model(self) -> OnnxModel:
        return OnnxModel(Description.read(MESSAGE_MODEL), MESSAGE_MODEL / NETWORK_FILE)


def _typed(model: Model, texts: Sequence[str]) -> list[list[Mention]]:
    types = model.description.types
    return [
        [Mention(start, end, types[label]) for start, end, label in mentions if label in types]
        for mentions in model.tag(texts)
    ]
