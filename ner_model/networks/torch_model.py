"""Runs a network in torch, on the device and in the precision that it has been given."""

from collections.abc import Sequence
from threading import Lock

import torch
from torch import Tensor

from geology.vocabulary import Mention
from ner_model.alphabet import Alphabet
from ner_model.description import GRAPHS
from ner_model.dictionary import Dictionary
from ner_model.models import Model, in_batches
from ner_model.networks.network import Network
from ner_model.tags import to_mentions

_BATCH_CHARACTERS = {"cpu": 2048, "cuda": 65536}
_GRAPH_SENTENCES = 1024
"""A longer document is read as several, which bounds the memory."""


class TorchModel(Model):
    def __init__(self, network: Network) -> None:
        super().__init__(network.description)
        self.network = network
        self.dictionary = Dictionary(self.description.dictionary, self.description.labels)
        self._alphabet = Alphabet(self.description.alphabet)
        self._device = network.tags.weight.device
        self._lock = Lock()

    def tag(self, texts: Sequence[str]) -> list[list[Mention]]:
        if self.description.architecture in GRAPHS:
            return [Model.tag(self, [document])[0] for document in texts]
        return super().tag(texts)

    @torch.no_grad()
    def read(self, texts: list[str]) -> dict[str, list[Mention]]:
        if self.description.architecture in GRAPHS:
            batches = [texts[start : start + _GRAPH_SENTENCES] for start in range(0, len(texts), _GRAPH_SENTENCES)]
        else:
            batches = list(in_batches(zip(map(len, texts), texts, strict=True), _BATCH_CHARACTERS[self._device.type]))
        found: dict[str, list[Mention]] = {}
        for batch in batches:
            with self._lock:
                characters, hints, mask = self.inputs(batch, list(map(self.dictionary.find, batch)))
                tags = self.network.crf.best_tags(self.network(characters, hints, mask, batch)[0], mask)
            found.update(zip(batch, to_mentions(tags.cpu().numpy(), self.description.labels), strict=True))
        return found

    def inputs(self, texts: Sequence[str], matches: Sequence[Sequence[Mention]]) -> tuple[Tensor, Tensor, Tensor]:
        """The characters, the hints from the dictionary's matches, and the mask."""
        characters = torch.from_numpy(self._alphabet.encode(texts))
        hints = torch.from_numpy(self.dictionary.hints(matches, characters.shape[1]))
        mask = torch.arange(characters.shape[1]) < torch.tensor(list(map(len, texts)))[:, None]
        return characters.to(self._device), hints.to(self._device), mask.to(self._device)
