"""Runs an exported network on the CPU, without torch."""

import json
import os
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from geology.vocabulary import Mention
from ner_model.alphabet import Alphabet
from ner_model.description import Description
from ner_model.dictionary import Dictionary
from ner_model.models import Model, in_batches
from ner_model.tags import count_tags, to_mentions
from ner_model.viterbi import Transitions, best_tags

_BATCH_CHARACTERS = 8192
_NETWORK_CHARACTERS = 1024
"""The network runs fastest on slices of a batch that fit the processor's cache."""


class OnnxModel(Model):
    """Safe to share between threads."""

    def __init__(self, description: Description, network: Path) -> None:
        super().__init__(description)
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # Batches run side by side, which is quicker than spreading one over the cores.
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(network, options, providers=["CPUExecutionProvider"])
        notes = self._session.get_modelmeta().custom_metadata_map
        self._transitions = Transitions(*(np.array(part, np.float32) for part in json.loads(notes["transitions"])))
        # In int8 the scales come from the input, so a window must not share a call with another.
        self._slice = 0 if notes["precision"] == "int8" else _NETWORK_CHARACTERS
        self._alphabet = Alphabet(description.alphabet)
        self._dictionary = Dictionary(description.dictionary, description.labels)

    def read(self, texts: list[str]) -> dict[str, list[Mention]]:
        batches = list(in_batches(zip(map(len, texts), texts, strict=True), _BATCH_CHARACTERS))
        if len(batches) == 1:
            return self._read_batch(batches[0])
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            return {text: found for result in pool.map(self._read_batch, batches) for text, found in result.items()}

    def run(self, outputs: list[str], texts: list[str]) -> list[NDArray[np.float32]]:
        """The network's scores for equally long texts, so there is no padding to mask."""
        inputs = {"characters": self._alphabet.encode(texts)}
        if self.description.dictionary:
            inputs["hints"] = self._dictionary.hints(list(map(self._dictionary.find, texts)), len(texts[0]))
        return list(self._session.run(outputs, inputs))

    def _read_batch(self, texts: list[str]) -> dict[str, list[Mention]]:
        labels = self.description.labels
        scores = np.zeros((len(texts[-1]), count_tags(labels), len(texts)), dtype=np.float32)
        done = 0
        for length, group in groupby(texts, len):
            alike, rows = list(group), max(1, self._slice // length)
            for start in range(0, len(alike), rows):
                (found,) = self.run(["tags"], alike[start : start + rows])
                scores[:length, :, done : done + len(found)] = found.transpose(1, 2, 0)
                done += len(found)
        tags = best_tags(scores, np.array(list(map(len, texts))), self._transitions)
        return dict(zip(texts, to_mentions(tags, labels), strict=True))
