"""What a model's folder holds, and `model.json`, which says how to read the rest."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, get_args

from geology.errors import InputError

DESCRIPTION_FILE = "model.json"
WEIGHTS_FILE = "weights.safetensors"
NETWORK_FILE = "network.onnx"
BASELINE_FILE = "baseline.bin"
RECORD_FILE = "run.json"
SEEN_FILE = "seen.json"

Architecture = Literal[
    "bert-bilstm-crf",
    "bert-crf",
    "bert-idcnn-crf",
    "bert-bigru-crf",
    "graphie-word",
    "graphie-sentence",
    "dictionary",
    "majority",
    "forest",
    "feature-crf",
]
ARCHITECTURES: tuple[Architecture, ...] = get_args(Architecture)
GRAPHS = tuple(name for name in ARCHITECTURES if name.startswith("graphie-"))
BASELINES = tuple(name for name in ARCHITECTURES if not name.startswith("bert-") and name not in GRAPHS)


@dataclass(frozen=True)
class Description:
    architecture: Architecture
    labels: list[str]
    """As the training text has them."""
    types: dict[str, str]
    """The ontology's type for each label that has one."""
    dictionary: dict[str, str] = field(default_factory=dict)
    """Training names and their labels, for a model that looks them up."""
    alphabet: str = ""
    encoder: dict[str, Any] = field(default_factory=dict)
    """A `BertConfig`."""
    framed: bool = False
    """Whether the encoder expects [CLS] and [SEP]. They are the two numbers after the alphabet."""
    middle_size: int = 0
    messages: bool = False
    """Whether it also reads the intent and the parts of a message."""

    def write(self, folder: Path) -> None:
        write_json(folder / DESCRIPTION_FILE, vars(self))

    @classmethod
    def read(cls, folder: Path) -> "Description":
        try:
            return cls(**json.loads((folder / DESCRIPTION_FILE).read_bytes()))
        except (OSError, ValueError, TypeError) as error:
            raise InputError(
                f"{folder} 里没有可读的 {DESCRIPTION_FILE}。请给出 diwen train 写出的模型文件夹。"
            ) from error


def write_json(path: Path, value: object, indent: int | None = None) -> None:
    path.write_text(json.dumps(value, ensure_ascii=False, indent=indent) + "\n", encoding="utf-8")
