"""Everything that decides a training run, besides its text."""

from dataclasses import dataclass

from geology.errors import InputError
from ner_model.description import Architecture

FULL_SIZE_ENCODER = "google-bert/bert-base-chinese"


@dataclass(frozen=True)
class Settings:
    architecture: Architecture = "bert-bilstm-crf"
    epochs: float = 20
    seed: int = 1
    bert: str | None = FULL_SIZE_ENCODER
    """A pretrained encoder, by name or folder. A small one borrows only its embeddings."""
    full_size: bool = False
    frozen: int = 0
    """How many of a full-size encoder's lower layers stay as they are."""
    width: int = 128
    layers: int = 1
    dropout: float = 0.2
    pace: float = 1.0
    """A factor on every learning rate."""
    batch_characters: int = 1000
    dictionary: bool = True
    """Whether the network is told where training names occur."""
    forgetting: float = 0.5
    """In training, a name labelled n times elsewhere is missing from the dictionary with chance f / (f + n)."""
    swapping: float = 0.3
    """The share of sentences whose mentions are exchanged for other names, in each epoch."""
    inventing: float = 0.3
    """The share of those names that are spliced from two."""

    def __post_init__(self) -> None:
        if self.width % 4:
            raise InputError(f"--width 须是 4 的倍数，而不是 {self.width}。")
        if self.full_size and not self.bert:
            raise InputError("--full-size 需要预训练模型，不能与 --bert none 同用。")
        if self.frozen and not self.full_size:
            raise InputError("--frozen 只能与 --full-size 同用。")
