"""Opens a saved model of any architecture."""

import hashlib
from pathlib import Path

from geology.errors import DiwenError, InputError
from ner_model.description import BASELINE_FILE, BASELINES, DESCRIPTION_FILE, NETWORK_FILE, WEIGHTS_FILE, Description
from ner_model.devices import needing_train_extra
from ner_model.models import Model
from ner_model.onnx_model import OnnxModel


def load_model(folder: Path, device: str = "cpu") -> Model:
    """`device` is `cpu` or `cuda`. On the CPU an exported network is preferred, which needs no torch."""
    description = Description.read(folder)
    try:
        with needing_train_extra():
            return _open(description, folder, device)
    except DiwenError:
        raise
    except Exception as error:  # The libraries' errors for a damaged file have no narrower base.
        raise InputError(f"无法载入 {folder} 里的模型，文件可能不全或已损坏，请重新复制或训练。（{error}）") from error


def _open(description: Description, folder: Path, device: str) -> Model:
    if description.architecture in BASELINES:
        from ner_model.baselines.choice import BASELINE_OF

        return BASELINE_OF[description.architecture](description, (folder / BASELINE_FILE).read_bytes())
    if device == "cpu" and (folder / NETWORK_FILE).exists():
        return OnnxModel(description, folder / NETWORK_FILE)
    from ner_model.networks.network import Network
    from ner_model.networks.torch_model import TorchModel

    network = Network.load(description, folder / WEIGHTS_FILE).to(device)
    return TorchModel(network.half() if device == "cuda" else network)


def fingerprint(*folders: Path) -> str:
    """Changes whenever what these models find may change."""
    digest = hashlib.sha256()
    for folder in folders:
        for name in (DESCRIPTION_FILE, NETWORK_FILE, BASELINE_FILE, WEIGHTS_FILE):
            if (folder / name).exists():
                with (folder / name).open("rb") as file:
                    hashlib.file_digest(file, lambda: digest)
    return digest.hexdigest()[:16]
