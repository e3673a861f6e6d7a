"""Encoder, middle layer and CRF; for messages, two more small heads: their intent, and their parts."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from safetensors.torch import load_file, save
from torch import Tensor, nn

from ner_model.description import GRAPHS, Description
from ner_model.labels import INTENTS, PARTS
from ner_model.networks.crf import Crf
from ner_model.networks.encoder import Encoder
from ner_model.networks.graphs import SentenceGraph, WordGraph, mean_state
from ner_model.networks.middles import Bidirectional, Direct, Idcnn
from ner_model.tags import count_tags

_MIDDLES: dict[str, Callable[[int, int], Bidirectional | Direct | Idcnn | WordGraph]] = {
    "bert-bilstm-crf": partial(Bidirectional, nn.LSTM),
    "bert-bigru-crf": partial(Bidirectional, nn.GRU),
    "bert-idcnn-crf": Idcnn,
    "bert-crf": lambda width, _: Direct(width),
    "graphie-word": WordGraph,
    "graphie-sentence": SentenceGraph,
}


class Network(nn.Module):
    def __init__(self, description: Description, dropout: float = 0.0) -> None:
        super().__init__()
        self.description = description
        self.encoder = Encoder(description)
        self.middle = _MIDDLES[description.architecture](self.encoder.width, description.middle_size)
        self.dropout = nn.Dropout(dropout)
        self.tags = nn.Linear(self.middle.width, count_tags(description.labels))
        self.crf = Crf(count_tags(description.labels))
        if description.messages:
            self.parts = nn.Linear(self.middle.width, len(PARTS))
            self.intents = nn.Linear(self.encoder.width, len(INTENTS))

    def forward(
        self, characters: Tensor, hints: Tensor | None = None, mask: Tensor | None = None, texts: Sequence[str] = ()
    ) -> tuple[Tensor, ...]:
        """Tag scores for each character; for messages also its part scores, and intent scores for each row.

        To a graph, the rows are the sentences of one document, in order.
        """
        states = self.dropout(self.encoder(characters, hints, mask))
        document = [texts] if self.description.architecture in GRAPHS else []
        in_context = self.dropout(self.middle(states, mask, *document))
        if not self.description.messages:
            return (self.tags(in_context),)
        return self.tags(in_context), self.parts(in_context), self.intents(mean_state(states, mask))

    def save(self, path: Path) -> None:
        path.write_bytes(save({name: weights.half().cpu().contiguous() for name, weights in self.state_dict().items()}))

    @classmethod
    def load(cls, description: Description, path: Path) -> "Network":
        network = cls(description)
        network.load_state_dict(load_file(path))
        return network.eval()
