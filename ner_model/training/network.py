"""BERT-BiLSTM-CRF, with two small heads for messages: their intent, and their parts."""

import torch
from torch import Tensor, nn
from torchcrf import CRF
from transformers import AutoTokenizer, BertConfig, BertModel

from ner_model.labels import INTENTS, PARTS, TAGS, WINDOW

FULL_SIZE_ENCODER = "google-bert/bert-base-chinese"
_IMPOSSIBLE = -1e4


class BertBiLstmCrf(nn.Module):
    """Every row of a batch has the same length, so there is no padding to mask."""

    def __init__(self, encoder: BertModel, lstm_size: int) -> None:
        super().__init__()
        self.encoder = encoder
        width = encoder.config.hidden_size
        self.lstm = nn.LSTM(width, lstm_size, batch_first=True, bidirectional=True)
        self.tags = nn.Linear(2 * lstm_size, len(TAGS))
        self.parts = nn.Linear(2 * lstm_size, len(PARTS))
        self.intents = nn.Linear(width, len(INTENTS))
        self.crf = CRF(len(TAGS), batch_first=True)
        self.forbid_stray_insides()

    def forward(self, characters: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Tag and part scores for each character, and intent scores for each row."""
        states = self.encoder(characters).last_hidden_state
        in_context = self.lstm(states)[0]
        return self.tags(in_context), self.parts(in_context), self.intents(states.mean(dim=1))

    @torch.no_grad()
    def forbid_stray_insides(self) -> None:
        """I-X may follow only B-X or I-X."""
        for index, tag in enumerate(TAGS):
            if tag.startswith("I-"):
                self.crf.start_transitions[index] = _IMPOSSIBLE
                self.crf.transitions[[other[2:] != tag[2:] for other in TAGS], index] = _IMPOSSIBLE


def small_network(alphabet_size: int, width: int = 192, layers: int = 2) -> BertBiLstmCrf:
    config = BertConfig(
        vocab_size=alphabet_size + 1,
        hidden_size=width,
        num_hidden_layers=layers,
        num_attention_heads=4,
        intermediate_size=2 * width,
        max_position_embeddings=WINDOW,
        hidden_dropout_prob=0.0,
        attention_probs_dropout_prob=0.0,
        hidden_act="relu",
        pad_token_id=None,
    )
    return BertBiLstmCrf(BertModel(config, add_pooling_layer=False), width // 2)


def full_size_network() -> BertBiLstmCrf:
    return BertBiLstmCrf(BertModel.from_pretrained(FULL_SIZE_ENCODER, add_pooling_layer=False), 128)


@torch.no_grad()
def borrow_embeddings(network: BertBiLstmCrf, alphabet: str) -> None:
    """Starts from what the full-size encoder knows of each character, reduced to this width by PCA."""
    tokenizer = AutoTokenizer.from_pretrained(FULL_SIZE_ENCODER)
    rows = tokenizer.convert_tokens_to_ids([tokenizer.unk_token, *alphabet.lower()])
    vectors = full_size_network().encoder.embeddings.word_embeddings.weight[rows]
    vectors = vectors - vectors.mean(dim=0)
    table = network.encoder.embeddings.word_embeddings.weight
    reduced = vectors @ torch.linalg.svd(vectors, full_matrices=False).Vh[: table.shape[1]].T
    table.copy_(reduced * 0.1 / reduced.std())
