"""Runs the exported BERT-BiLSTM-CRF."""

import hashlib
import json
import os
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime

from geology.vocabulary import Mention, longest
from ner_model.alphabet import Alphabet
from ner_model.viterbi import Crf
from ner_model.windows import overlapping_windows, windows

SHIPPED_MODEL = Path(__file__).with_name("model")
NETWORK_FILE = "network.onnx"
DESCRIPTION_FILE = "model.json"
FORMAT_VERSION = 1
_BATCH_CHARACTERS = 8192
_NETWORK_CHARACTERS = 512
"""The network runs fastest on slices of a batch that fit the processor's cache."""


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
    """Reads folded text (`geology.text.fold`). Safe to share between threads."""

    def __init__(self, folder: Path = SHIPPED_MODEL) -> None:
        network, described = (folder / NETWORK_FILE).read_bytes(), (folder / DESCRIPTION_FILE).read_bytes()
        self.version = hashlib.sha256(network + described).hexdigest()[:16]
        description = json.loads(described)
        self._window: int = description["window"]
        self._intents: list[str] = description["intents"]
        self._parts: list[str] = description["parts"]
        self._types: list[str] = [tag[2:] for tag in description["tags"]]
        self._inside = np.array([tag.startswith("I-") for tag in description["tags"]])
        self._alphabet = Alphabet(description["alphabet"])
        self._crf = Crf(**{name: np.array(weights, dtype=np.float32) for name, weights in description["crf"].items()})
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # Batches run side by side, which is quicker than spreading one over the cores.
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(network, options, providers=["CPUExecutionProvider"])

    def tag(self, texts: Sequence[str]) -> list[list[Mention]]:
        """Each text's mentions in reading order, whatever else is in the call."""
        cut = [list(windows(text, self._window)) for text in texts]
        batches = _equal_length_batches({window.text for pieces in cut for window in pieces})
        if len(batches) > 1:
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                results = list(pool.map(self._tag_batch, batches))
        else:
            results = list(map(self._tag_batch, batches))
        found = {text: mentions for result in results for text, mentions in result.items()}
        tagged = []
        for pieces in cut:
            mentions = [
                Mention(start + offset, end + offset, type)
                for text, offset, owned in pieces
                for start, end, type in found[text]
                if start in owned
            ]
            tagged.append(longest(mentions) if any(window.owned.start for window in pieces) else mentions)
        return tagged

    def parse(self, text: str) -> Parse:
        """Reads a message, which must not be empty."""
        parts, intents = [], []
        for window in overlapping_windows(text, self._window):
            part_scores, intent_scores = self._session.run(
                ["parts", "intents"], {"characters": self._alphabet.encode([window.text])}
            )
            parts.append(part_scores[0, window.owned.start : window.owned.stop])
            intents.append(self._intents[int(intent_scores.argmax())])
        odds = np.exp(np.concatenate(parts))
        chances = dict(zip(self._parts, (odds / odds.sum(axis=1, keepdims=True)).T.tolist(), strict=True))
        return Parse(text, self.tag([text])[0], min(intents, key=self._intents.index), chances)

    def _tag_batch(self, texts: list[str]) -> dict[str, list[tuple[int, int, str]]]:
        characters = self._alphabet.encode(texts)
        slices = np.array_split(characters, min(len(texts), -(-characters.size // _NETWORK_CHARACTERS)))
        tags = self._crf.decode(np.concatenate([self._session.run(["tags"], {"characters": s})[0] for s in slices]))
        inside = self._inside[tags]
        continued = np.zeros_like(inside)
        continued[:, :-1] = inside[:, 1:]
        rows, starts = np.nonzero((tags > 0) & ~inside)
        ends = np.nonzero((tags > 0) & ~continued)[1] + 1
        mentions: dict[str, list[tuple[int, int, str]]] = {text: [] for text in texts}
        columns = (column.tolist() for column in (rows, starts, ends, tags[rows, starts]))
        for row, start, end, tag in zip(*columns, strict=True):
            mentions[texts[row]].append((start, end, self._types[tag]))
        return mentions


def _equal_length_batches(texts: set[str]) -> list[list[str]]:
    by_length = defaultdict(list)
    for text in texts:
        by_length[len(text)].append(text)
    return [
        group[start : start + rows]
        for length, group in by_length.items()
        for rows in [max(1, _BATCH_CHARACTERS // length)]
        for start in range(0, len(group), rows)
    ]
