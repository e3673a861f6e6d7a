"""Writes a trained network as the int8 ONNX folder that `ner_model.tagger` loads."""

import json
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnxruntime.quantization import CalibrationDataReader, QuantType, quantize_static

from ner_model.alphabet import Alphabet
from ner_model.labels import INTENTS, PARTS, TAGS, WINDOW
from ner_model.tagger import DESCRIPTION_FILE, FORMAT_VERSION, NETWORK_FILE, Tagger
from ner_model.training.examples import Example
from ner_model.training.network import BertBiLstmCrf
from ner_model.training.scoring import mention_scores

_CALIBRATION_TEXTS = 400


class _Calibration(CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, alphabet: Alphabet, examples: Sequence[Example]) -> None:
        self._inputs = ({"characters": alphabet.encode([example.text])} for example in examples)

    def get_next(self) -> dict[str, NDArray[np.int64]] | None:
        return next(self._inputs, None)


def export(
    network: BertBiLstmCrf, alphabet: Alphabet, held_out: Sequence[Example], out: Path, settings: Mapping[str, Any]
) -> None:
    with TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        unquantised = Path(folder, NETWORK_FILE)
        rows = {0: "batch", 1: "length"}
        torch.onnx.export(
            network,
            (torch.ones(2, 7, dtype=torch.int64),),
            unquantised,
            input_names=["characters"],
            output_names=["tags", "parts", "intents"],
            dynamic_axes={"characters": rows, "tags": rows, "parts": rows, "intents": {0: "batch"}},
            dynamo=False,
        )
        # Scales fixed by calibration, unlike dynamic ones, give a text the same tags in any batch.
        quantize_static(
            unquantised,
            out / NETWORK_FILE,
            _Calibration(alphabet, held_out[:_CALIBRATION_TEXTS]),
            op_types_to_quantize=["MatMul", "Gather"],
            nodes_to_quantize=_weighted_encoder_nodes(unquantised),
            activation_type=QuantType.QUInt8,
            per_channel=True,
            reduce_range=True,
            extra_options={"OpTypesToExcludeOutputQuantization": ["MatMul"]},
        )
    description = {
        "format": FORMAT_VERSION,
        "settings": settings,
        "window": WINDOW,
        "tags": TAGS,
        "parts": PARTS,
        "intents": INTENTS,
        "alphabet": alphabet.characters,
        "crf": {name: weights.double().round(decimals=4).tolist() for name, weights in network.crf.named_parameters()},
    }
    _write(out, description)
    _write(out, description | {"held_out_scores": mention_scores(Tagger(out), held_out[_CALIBRATION_TEXTS:])})


def _weighted_encoder_nodes(path: Path) -> list[str]:
    graph = onnx.load(path).graph
    weights = {weight.name for weight in graph.initializer}
    return [node.name for node in graph.node if node.name.startswith("/encoder") and weights.intersection(node.input)]


def _write(out: Path, description: Mapping[str, Any]) -> None:
    (out / DESCRIPTION_FILE).write_text(json.dumps(description, ensure_ascii=False) + "\n", encoding="utf-8")
