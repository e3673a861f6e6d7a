"""The suggestions that `diwen suggest` last made. They are derived, so they lie beside the ledger and not in it."""

import json
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from geology.errors import InputError
from graph_store.contents import INFERRED as INFERRED
from kg_builder.sources import shown

FILE_NAME = "suggestions.json"


class Offer(NamedTuple):
    holding: str
    type: str
    """Also the key of the relation that leads to it."""
    value: str
    """As the graph names it."""
    score: float
    reason: str
    doubted: bool = False
    """The fact is recorded and looks wrong. Otherwise it is missing."""


def offer(data: Path, offers: Iterable[Offer]) -> None:
    """Replaces the suggestions that wait for review. Decisions already taken stand."""
    try:
        with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=data, suffix=".part", delete=False) as file:
            json.dump(list(offers), file, ensure_ascii=False)
        Path(file.name).replace(data / FILE_NAME)
    except OSError as error:
        raise InputError(f"无法把建议写入 {shown(data)}：{error.strerror}。请检查磁盘空间和权限。") from error


def read_offers(data: Path) -> list[Offer]:
    try:
        return [Offer(*row) for row in json.loads((data / FILE_NAME).read_bytes())]
    except FileNotFoundError:
        return []
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"{shown(data / FILE_NAME)} 无法读取或已损坏。请重新运行 diwen suggest。") from error
