"""The record that each run saves beside its model, from which every published score comes."""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypedDict

from ner_model.description import RECORD_FILE
from ner_model.training.scoring import Scores

Report = Callable[[str, int, int], None]
"""Called with a step's name, how much of it is done, and its total."""


class Point(TypedDict):
    characters: int
    """How many the model had been trained on by then."""
    cpu_seconds: float
    f1: float
    """On the dev text, like `unseen_recall`."""
    unseen_recall: float


class Record(TypedDict):
    version: str
    settings: dict[str, Any]
    data: dict[str, Any]
    """The sizes of the training text, and a digest of it."""
    device: str
    curve: list[Point]
    dev: Scores
    """Measured on the model as saved, like `test`."""
    test: Scores | None


def point(characters: int, cpu_seconds: float, dev: Scores) -> Point:
    return Point(
        characters=characters,
        cpu_seconds=round(cpu_seconds, 1),
        f1=dev["all"]["f1"],
        unseen_recall=dev["unseen_recall"],
    )


def digest(*values: object) -> str:
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()[:16]


def read_record(folder: Path) -> Record | None:
    return json.loads((folder / RECORD_FILE).read_bytes()) if (folder / RECORD_FILE).exists() else None
