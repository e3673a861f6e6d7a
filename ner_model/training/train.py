"""Trains any architecture on labelled text, and saves it with the record of its run."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch

from geology.errors import InputError
from ner_model import description as files
from ner_model.alphabet import usual_characters
from ner_model.baselines.choice import BASELINE_OF
from ner_model.description import BASELINES, GRAPHS, Description, write_json
from ner_model.dictionary import commonest_labels
from ner_model.loading import load_model
from ner_model.networks.network import Network
from ner_model.networks.starting import full_size_network, small_network
from ner_model.training.batches import corpus_batches
from ner_model.training.export import export
from ner_model.training.fitting import CHECKPOINT_FILE, FROZEN_FILE, Course, fit
from ner_model.training.material import Material
from ner_model.training.runs import Point, Record, Report, digest, point
from ner_model.training.scoring import Seen, score
from ner_model.training.settings import Settings


def train(material: Material, out: Path, settings: Settings, report: Report, device: str = "cpu") -> Record:
    gold, examples = list(chain(*material.train)), list(chain(*material.train, *material.taught))
    labels = sorted({mention.type for example in examples for mention in example.mentions})
    if not labels:
        raise InputError("训练文本里没有任何标注。")
    types = {label: material.types[label] for label in labels if label in material.types}
    description = Description(settings.architecture, labels, types)
    seen = Seen()
    seen.note(examples)
    characters = sum(len(example.text) for example in examples)
    data = material.summary()

    with saving(out) as folder:
        if settings.architecture in BASELINES:
            began = time.process_time()
            windows = [window for example in examples for window in example.in_windows()]
            learnt = BASELINE_OF[settings.architecture].learn(windows, labels, settings.seed)
            seconds = time.process_time() - began
            description.write(folder)
            (folder / files.BASELINE_FILE).write_bytes(learnt)
            curve = [point(characters, seconds, score(load_model(folder), material.dev, seen))]
        else:
            alphabet = usual_characters("".join(example.text for example in examples))
            names = commonest_labels((each.text, each.mentions) for each in gold) if settings.dictionary else {}
            network = start(replace(description, alphabet=alphabet, dictionary=names), settings).to(device)
            course = Course(
                corpus_batches([*material.train, *material.taught], settings),
                max(1, round(settings.epochs * characters)),
                material.dev,
                seen,
                digest(asdict(settings), data),
                Counter(name for example in gold for name in example.names()),
            )
            curve = fit(network, course, settings, out, report)
            save(network, folder)
        return finish(folder, settings, data, curve, material, seen, device)


def start(description: Description, settings: Settings) -> Network:
    torch.manual_seed(settings.seed)
    if not (settings.full_size and settings.bert):
        return small_network(description, settings.width, settings.layers, settings.dropout, settings.bert)
    network = full_size_network(description, settings.dropout, settings.bert)
    if settings.frozen >= (layers := network.description.encoder["num_hidden_layers"]):
        raise InputError(f"{settings.bert} 共 {layers} 层，--frozen 至多是 {layers - 1}。")
    return network


@contextmanager
def saving(out: Path) -> Iterator[Path]:
    """A folder whose files replace the model in `out` once they are all written."""
    try:
        out.mkdir(parents=True, exist_ok=True)
        scratch = TemporaryDirectory(dir=out, prefix=".saving-")
    except OSError as error:
        raise InputError(f"无法写入文件夹 {out}：{error.strerror}。请另选一个 --out。") from error
    with scratch:
        yield Path(scratch.name)
        for name in (files.NETWORK_FILE, files.WEIGHTS_FILE, files.BASELINE_FILE, CHECKPOINT_FILE, FROZEN_FILE):
            (out / name).unlink(missing_ok=True)
        for path in list(Path(scratch.name).iterdir()):
            path.replace(out / path.name)


def save(network: Network, folder: Path, *, int8: bool = False) -> None:
    network.description.write(folder)
    network.save(folder / files.WEIGHTS_FILE)
    if network.description.architecture not in GRAPHS:
        export(folder, int8=int8)


def finish(
    folder: Path, settings: Settings, data: dict[str, Any], curve: list[Point], held: Material, seen: Seen, device: str
) -> Record:
    """Scores the model as it was saved, and writes the record."""
    model = load_model(folder, device)
    record = Record(
        version=version("diwen"),
        settings=asdict(settings),
        data=data,
        device=device,
        curve=curve,
        dev=score(model, held.dev, seen),
        test=score(model, held.test, seen) if held.test else None,
    )
    seen.write(folder)
    write_json(folder / files.RECORD_FILE, record)
    return record
