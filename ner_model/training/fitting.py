"""The training loop of every network. An interrupted run carries on from its last checkpoint."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from ner_model.alphabet import UNKNOWN
from ner_model.labels import INTENTS, PARTS
from ner_model.networks.network import Network
from ner_model.networks.torch_model import TorchModel
from ner_model.tags import to_tags
from ner_model.training.batches import ForgetfulDictionary
from ner_model.training.examples import Document, Example
from ner_model.training.runs import Point, Report, point
from ner_model.training.scoring import Seen, score
from ner_model.training.settings import Settings

CHECKPOINT_FILE = "checkpoint.pt"
FROZEN_FILE = "frozen.pt"
_CHECKPOINTS = 10
_WARM_UP = 0.04
_UNSEEN_WEIGHT = 0.1
"""F1 alone rewards memorising, so recall on unseen names counts too when a checkpoint is chosen."""
_PART_WEIGHT = 0.3
_UNLABELLED = -100


@dataclass(frozen=True)
class Course:
    batches: Iterator[list[Example]]
    characters: int
    """How much of it to read."""
    dev: Sequence[Document]
    seen: Seen
    identity: str
    """Differs between runs that must not resume one another."""
    counts: Counter[str] = field(default_factory=Counter)
    """How often each name in the dictionary is labelled."""


def fit(network: Network, course: Course, settings: Settings, out: Path, report: Report) -> list[Point]:
    """Leaves the network at its best checkpoint, and returns the learning curve."""
    network.encoder.freeze(settings.frozen)
    device = network.tags.weight.device.type
    model = TorchModel(network)
    dictionary = ForgetfulDictionary(model.dictionary, course.counts, settings.forgetting)
    optimiser = _optimiser(network, settings)
    scaler = torch.amp.GradScaler(device, enabled=device == "cuda")
    trained = {name: weights for name, weights in network.named_parameters() if weights.requires_grad}

    state: dict[str, Any] = {"identity": course.identity, "steps": 0, "read": 0, "curve": []}
    if (saved := _load(out / CHECKPOINT_FILE)).get("identity") == course.identity:
        state = saved
        network.load_state_dict(state["latest"], strict=False)
        optimiser.load_state_dict(state["optimiser"])
    curve: list[Point] = state["curve"]
    frozen = f"{settings.bert} {settings.frozen}"
    network.encoder.remembered = _load(out / FROZEN_FILE).get(frozen, {})
    remembered = len(network.encoder.remembered)
    began = time.process_time() - (curve[-1]["cpu_seconds"] if curve else 0)

    for batch in islice(course.batches, state["steps"], None):
        if state["read"] >= course.characters:
            break
        random = Random(f"{settings.seed} {state['steps']}")
        torch.default_generator.manual_seed(random.getrandbits(32))
        state["steps"] += 1
        done = state["read"] / course.characters
        for group in optimiser.param_groups:
            group["lr"] = settings.pace * group["peak"] * min(0.02 + done / _WARM_UP, 1.5 * (1 - done), 1.0)
        network.train()
        inputs = model.inputs([each.text for each in batch], [dictionary.find(each, random) for each in batch])
        loss = _loss(network, batch, *inputs, blank=not settings.frozen) / settings.batch_characters
        optimiser.zero_grad()
        scaler.scale(loss).backward()  # type: ignore[no-untyped-call]
        scaler.unscale_(optimiser)
        torch.nn.utils.clip_grad_norm_(trained.values(), 1.0, foreach=True)
        scaler.step(optimiser)
        scaler.update()
        state["read"] += sum(len(example.text) for example in batch)

        if state["read"] * _CHECKPOINTS >= (len(curve) + 1) * course.characters:
            network.eval()
            curve.append(point(state["read"], time.process_time() - began, score(model, course.dev, course.seen)))
            state["latest"] = {name: weights.detach().clone() for name, weights in trained.items()}
            if _merit(curve[-1]) == max(map(_merit, curve)):
                state["best"] = state["latest"]
            _save(state | {"optimiser": optimiser.state_dict()}, out / CHECKPOINT_FILE)
            if remembered < (remembered := len(network.encoder.remembered)):
                _save({frozen: network.encoder.remembered}, out / FROZEN_FILE)
        report("训练", min(state["read"], course.characters), course.characters)

    network.load_state_dict(state["best"], strict=False)
    network.encoder.freeze(0)
    network.eval()
    return curve


def _merit(point: Point) -> float:
    return point["f1"] + _UNSEEN_WEIGHT * point["unseen_recall"]


def _load(path: Path) -> dict[str, Any]:
    return dict(torch.load(path, map_location="cpu")) if path.exists() else {}


def _save(state: dict[str, Any], path: Path) -> None:
    torch.save(state, partial := path.with_suffix(".part"))
    partial.replace(path)


def _optimiser(network: Network, settings: Settings) -> torch.optim.AdamW:
    rates = {"encoder.bert.encoder": 1e-3, "crf": 2e-2, "": 3e-3}
    if settings.full_size:
        # A few layers on top of frozen ones bear a higher rate than a whole encoder does.
        rates = {"encoder.bert": 1.5e-4 if settings.frozen else 3e-5, "crf": 2e-2, "": 2e-3}
    groups = defaultdict(list)
    for name, parameter in network.named_parameters():
        if parameter.requires_grad:
            groups[next(rate for prefix, rate in rates.items() if name.startswith(prefix))].append(parameter)
    return torch.optim.AdamW([{"params": group, "peak": rate} for rate, group in groups.items()], fused=True)


def _loss(
    network: Network, batch: list[Example], characters: Tensor, hints: Tensor, mask: Tensor, *, blank: bool
) -> Tensor:
    device, length = characters.device, characters.shape[1]
    if blank:
        # Blanked and mistyped characters teach the model to lean on context. Messages get more of them.
        noise = torch.rand(characters.shape)
        noise[[bool(example.intent) for example in batch]] /= 2.5
        wrong = torch.randint(len(network.description.alphabet), characters.shape).masked_fill(noise > 0.013, UNKNOWN)
        characters = torch.where(noise.to(device) < 0.02, wrong.to(device), characters)
    with torch.autocast(device.type, torch.float16, enabled=device.type == "cuda"):
        tag_scores, *heads = network(characters, hints, mask, [example.text for example in batch])
    tags = to_tags([example.mentions for example in batch], network.description.labels, length)
    loss = network.crf.loss(tag_scores, torch.from_numpy(tags).to(device), mask)
    if heads:
        parts = [[*map(PARTS.index, each.parts), *[_UNLABELLED] * (length - len(each.parts))] for each in batch]
        intents = [INTENTS.index(example.intent) if example.intent else _UNLABELLED for example in batch]
        loss += _PART_WEIGHT * _summed_entropy(heads[0].transpose(1, 2), parts) + _summed_entropy(heads[1], intents)
    return loss


def _summed_entropy(scores: Tensor, wanted: list[int] | list[list[int]]) -> Tensor:
    return cross_entropy(scores.float(), torch.tensor(wanted, device=scores.device), reduction="sum")
