"""Finds the ontology's types in documents and messages, with the shipped models and an archive's own."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from geology.errors import InputError
from geology.vocabulary import Mention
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

    The model in `folder` has the last word on the types that it was taught, and the shipped ones do the rest.
    """

    def __init__(self, folder: Path | None = None, device: str = "cpu") -> None:
        device = choose_device(device)
        self._own = load_model(folder, device) if folder else None
        if self._own and not set(self._own.description.types.values()).intersection(MENTION_TYPES):
            raise InputError(
                f"{folder} 里模型的标签（{'、'.join(self._own.description.labels)}）都不对应图谱的类型。"
                f'请在它的 {DESCRIPTION_FILE} 里填写 "types"，例如 {{"ROC": "rock"}}。'
            )
        self._shipped = load_model(MENTION_MODEL, device)
        self.version = fingerprint(MENTION_MODEL, *filter(None, [folder]))

    def tag(self, texts: Sequence[str]) -> list[list[Mention]]:
        """Each text's mentions in reading order, whatever else is in the call."""
        tagged = self._shipped.tag(texts)
        if not self._own:
            return tagged
        taught = set(self._own.description.types.values())
        # A model that has no label for commodities must not turn 金矿 into a mineral, so other types come first.
        return [
            _by_precedence([mention for mention in shipped if mention.type not in taught], own, shipped)
            for shipped, own in zip(tagged, _typed(self._own, texts), strict=True)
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
        return _by_precedence(mentions, _typed(self._own, [text])[0]) if self._own else mentions

    @cached_property
    def _message_model(self) -> OnnxModel:
        return OnnxModel(Description.read(MESSAGE_MODEL), MESSAGE_MODEL / NETWORK_FILE)


def _typed(model: Model, texts: Sequence[str]) -> list[list[Mention]]:
    types = model.description.types
    return [
        [Mention(start, end, types[label]) for start, end, label in mentions if types.get(label) in MENTION_TYPES]
        for mentions in model.tag(texts)
    ]


def _by_precedence(*tiers: list[Mention]) -> list[Mention]:
    """A later tier only fills the gaps that the earlier ones leave."""
    kept: list[Mention] = []
    for tier in tiers:
        taken = {place for start, end, _ in kept for place in range(start, end)}
        kept += [mention for mention in tier if taken.isdisjoint(range(mention.start, mention.end))]
    return sorted(kept)
