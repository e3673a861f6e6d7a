"""Trains the small tagger. An interrupted run carries on from its last checkpoint."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from ner_model.alphabet import UNKNOWN, Alphabet, usual_alphabet
from ner_model.labels import INTENTS, PARTS, TAGS
from ner_model.training.examples import Example
from ner_model.training.export import export
from ner_model.training.mixture import mixture
from ner_model.training.network import BertBiLstmCrf, borrow_embeddings, small_network

_BATCH_CHARACTERS = 1200
_CHECKPOINT_EVERY = 250
_PART_WEIGHT = 0.3
_UNLABELLED = -100


@dataclass(frozen=True)
class Settings:
    steps: int = 16000
    seed: int = 1
    width: int = 192
    layers: int = 2
    pretrained: bool = True
    """Whether to start from the full-size encoder's embeddings, which have to be downloaded."""


def train(corpora: Path | None, out: Path, settings: Settings, report: Callable[[int, float], None]) -> None:
    """Writes the finished model to `out`, calling `report` with each step and its loss."""
    torch.manual_seed(settings.seed)
    alphabet = usual_alphabet()
    network = small_network(len(alphabet.characters), settings.width, settings.layers)
    optimiser = _optimiser(network)
    warm_up = max(1, settings.steps // 30)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / warm_up, 1.5 * (1 - step / settings.steps), 1.0)
    )
    parts = {"network": network, "optimiser": optimiser, "schedule": schedule}
    out.mkdir(parents=True, exist_ok=True)
    checkpoint = out / "checkpoint.pt"
    saved = torch.load(checkpoint) if checkpoint.exists() else None
    if saved and saved["settings"] == asdict(settings):
        for name, part in parts.items():
            part.load_state_dict(saved[name])  # type: ignore[attr-defined]
    elif settings.pretrained:
        borrow_embeddings(network, alphabet.characters)

    done = schedule.last_epoch
    for step, batch in enumerate(islice(_batches(mixture(corpora, settings.seed)), done, settings.steps), done + 1):
        loss = _loss(network, alphabet, batch)
        optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        schedule.step()
        report(step, loss.item())
        if step % _CHECKPOINT_EVERY == 0 or step == settings.steps:
            state = {name: part.state_dict() for name, part in parts.items()}  # type: ignore[attr-defined]
            torch.save(state | {"settings": asdict(settings)}, partial := checkpoint.with_suffix(".part"))
            partial.replace(checkpoint)

    held_out = list(islice(mixture(corpora, settings.seed + 1), 4000))
    export(network.eval(), alphabet, held_out, out, asdict(settings) | {"public_corpora": corpora is not None})


def _optimiser(network: BertBiLstmCrf) -> torch.optim.AdamW:
    rates = {"encoder.encoder": 1e-3, "crf": 2e-2, "": 3e-3}
    groups = defaultdict(list)
    for name, parameter in network.named_parameters():
        groups[next(rate for prefix, rate in rates.items() if name.startswith(prefix))].append(parameter)
    return torch.optim.AdamW([{"params": group, "lr": rate} for rate, group in groups.items()], fused=True)


def _batches(examples: Iterator[Example]) -> Iterator[list[Example]]:
    """Texts of one length each."""
    waiting = defaultdict(list)
    for example in examples:
        length = len(example.text)
        waiting[length].append(example)
        if len(waiting[length]) >= min(_BATCH_CHARACTERS // length, 96):
            yield waiting.pop(length)


def _loss(network: BertBiLstmCrf, alphabet: Alphabet, batch: list[Example]) -> Tensor:
    characters = torch.from_numpy(alphabet.encode([example.text for example in batch]))
    # Blanked and mistyped characters teach the model to lean on context.
    noise = torch.rand(characters.shape)
    noise[[bool(example.intent) for example in batch]] /= 2.5
    characters[noise < 0.02] = UNKNOWN
    characters = torch.where(noise < 0.013, torch.randint_like(characters, len(alphabet.characters)), characters)
    tags = [[0] * len(example.text) for example in batch]
    for row, example in zip(tags, batch, strict=True):
        for start, end, type in example.mentions:
            row[start:end] = [TAGS.index(f"B-{type}")] + [TAGS.index(f"I-{type}")] * (end - start - 1)
    intents = torch.tensor([INTENTS.index(example.intent) if example.intent else _UNLABELLED for example in batch])
    with torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported()):
        tag_scores, part_scores, intent_scores = network(characters)
    tagging = -network.crf(tag_scores.float(), torch.tensor(tags), reduction="sum")
    parts = [list(map(PARTS.index, example.parts)) or [_UNLABELLED] * len(example.text) for example in batch]
    parting = cross_entropy(part_scores.float().transpose(1, 2), torch.tensor(parts), reduction="sum")
    total: Tensor = tagging + _PART_WEIGHT * parting + cross_entropy(intent_scores.float(), intents, reduction="sum")
    return total / characters.numel()
