"""BERT over characters, whose lower layers can be frozen and then run only once for each text."""

import torch
from torch import Tensor, nn
from transformers import BertConfig, BertModel

from ner_model.description import Description
from ner_model.dictionary import HINTS_PER_LABEL


class Encoder(nn.Module):
    def __init__(self, description: Description) -> None:
        super().__init__()
        self.bert = BertModel(BertConfig(**description.encoder), add_pooling_layer=False)
        self.width: int = self.bert.config.hidden_size
        self.hints = None
        if description.dictionary:
            self.hints = nn.Embedding(1 + HINTS_PER_LABEL * len(description.labels), self.width)
            nn.init.normal_(self.hints.weight, std=0.2)
        self._opening = len(description.alphabet) + 1 if description.framed else None
        self._frozen = 0
        self.remembered: dict[str, Tensor] = {}
        """By a text's numbers, its states above the frozen layers."""

    def freeze(self, layers: int) -> None:
        self._frozen = layers
        if layers:
            for part in (self.bert.embeddings, *self.bert.encoder.layer[:layers]):
                part.requires_grad_(False)

    def forward(self, characters: Tensor, hints: Tensor | None, mask: Tensor | None) -> Tensor:
        if self._opening:
            characters, mask = _framed(characters, mask, self._opening)
        if self._frozen and mask is not None:
            states = self._recall(characters, mask)
        else:
            states = self._through(self.bert.embeddings(characters), mask, slice(self._frozen))
        states = self._through(states, mask, slice(self._frozen, None), hints)
        return states[:, 1:-1] if self._opening else states

    def _through(self, states: Tensor, mask: Tensor | None, layers: slice, hints: Tensor | None = None) -> Tensor:
        """Hints enter below the top layer, so that they reach a trained one however many are frozen."""
        stack = self.bert.encoder.layer
        for layer in list(stack)[layers]:
            if layer is stack[-1] and self.hints and hints is not None:
                states = states + self.hints(nn.functional.pad(hints, (1, 1)) if self._opening else hints)
            states = layer(states, None if mask is None else mask[:, None, None, :])
        return states

    @torch.no_grad()
    def _recall(self, characters: Tensor, mask: Tensor) -> Tensor:
        lengths = mask.sum(1).tolist()
        keys = ["".join(map(chr, row[:length])) for row, length in zip(characters.tolist(), lengths, strict=True)]
        if new := [row for row, key in enumerate(keys) if key not in self.remembered]:
            training = self.training
            self.eval()
            states = self._through(self.bert.embeddings(characters[new]), mask[new], slice(self._frozen))
            self.train(training)
            for row, found in zip(new, states, strict=True):
                self.remembered[keys[row]] = found[: lengths[row]].to("cpu", torch.float16, copy=True)
        padded = nn.utils.rnn.pad_sequence([self.remembered[key] for key in keys], batch_first=True)
        return padded.to(characters.device, torch.float32)


def _framed(characters: Tensor, mask: Tensor | None, opening: int) -> tuple[Tensor, Tensor | None]:
    """[CLS] before each text, and [SEP] right after it."""
    pad = nn.functional.pad
    if mask is not None:
        characters, mask = characters.masked_fill(~mask, opening + 1), pad(mask, (2, 0), value=True)
    return pad(pad(characters, (1, 0), value=opening), (0, 1), value=opening + 1), mask
