"""Writes a saved network as ONNX, which runs on a CPU without torch."""

import json
import logging
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import onnx
import torch
from onnxruntime.quantization import quantize_dynamic

from geology.errors import InputError
from ner_model.description import BASELINES, GRAPHS, NETWORK_FILE, WEIGHTS_FILE, Description
from ner_model.networks.network import Network


def export(folder: Path, *, int8: bool = False) -> Path:
    description = Description.read(folder)
    if description.architecture in (*GRAPHS, *BASELINES):
        raise InputError(f"只有 bert- 开头的结构可以导出为 ONNX；{description.architecture} 可直接用 --model 指定。")
    if not (folder / WEIGHTS_FILE).exists():
        raise InputError(f"{folder} 里没有 {WEIGHTS_FILE}，无法导出。")
    network = Network.load(description, folder / WEIGHTS_FILE)
    inputs = ["characters", "hints"] if description.dictionary else ["characters"]
    outputs = ["tags", "parts", "intents"] if description.messages else ["tags"]
    axes = {name: {0: "row"} if name == "intents" else {0: "row", 1: "position"} for name in inputs + outputs}
    with TemporaryDirectory(dir=folder) as scratch, warnings.catch_warnings(action="ignore"):
        path = Path(scratch, NETWORK_FILE)
        sample = tuple(torch.ones(2, 7, dtype=torch.int64) for _ in inputs)
        torch.onnx.export(
            network, sample, path, input_names=inputs, output_names=outputs, dynamic_axes=axes, dynamo=False
        )
        if int8:
            logging.disable(logging.WARNING)
            # Seven bits, since processors without VNNI overflow on eight.
            quantize_dynamic(path, path, ["MatMul", "Gather"], per_channel=True, reduce_range=True)
            logging.disable(logging.NOTSET)
        exported = onnx.load(path)
        transitions = json.dumps([part.tolist() for part in network.crf.allowed()])
        onnx.helper.set_model_props(exported, {"transitions": transitions, "precision": "int8" if int8 else "fp32"})
        onnx.save(exported, path)
        return path.replace(folder / NETWORK_FILE)
