"""Every model by name, with the settings that validation data chooses among."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from importlib import import_module
from importlib.util import find_spec
from math import ceil
from typing import Any

from geology.errors import InputError
from kg_builder.completion.graph import Graph, Scorer
from kg_builder.completion.models.settings import Settings

_BRIEF_STEPS = 200
_BRIEF_EPOCHS = 100
_BRIEF_RATES = {"complex.train": 0.6, "translations.train_softmax_transe": 0.6, "tbpnn.train": 0.01}
_TORCH = ("torch",)
_PYKEEN = ("torch", "pykeen")


@dataclass(frozen=True)
class Model:
    name: str
    trainer: str
    """`module.function` in this package."""
    for_archives: tuple[Settings, ...]
    for_benchmarks: tuple[Settings, ...] = ()
    """In both, the first did best on validation data. An archive's graph has more facts of fewer kinds."""
    needs: tuple[str, ...] = ()
    is_variant: bool = False

    @property
    def installed(self) -> bool:
        return all(find_spec(package) for package in self.needs)

    def train(self, graph: Graph, settings: Settings) -> Iterator[Scorer]:
        """The model at each checkpoint. The same seed gives the same model."""
        module, function = self.trainer.split(".")
        train = getattr(import_module(f"{__package__}.{module}"), function)
        if self.needs:
            import torch

            torch.manual_seed(settings.seed)
        yield from train(graph, settings)

    def brief(self, effort: float = 1) -> Settings:
        """What it can do in the few seconds that `diwen suggest` gives it."""
        usual = self.for_archives[0]
        rate = _BRIEF_RATES.get(self.trainer, 0.03)
        steps = ceil(_BRIEF_STEPS * effort)
        return replace(usual, dimension=32, epochs=_BRIEF_EPOCHS, steps=steps, checkpoints=1, rate=rate, negatives=5)


def _grid(best: Settings, *changes: dict[str, Any]) -> tuple[Settings, ...]:
    return best, *(replace(best, **change) for change in changes)


def _tbpnn(name: str, **shape: Any) -> Model:
    best = Settings(alpha=30, epochs=16, checkpoints=1, **shape)
    others = [] if shape else [{"alpha": 10}, {"alpha": 100}]
    return Model(name, "tbpnn.train", _grid(replace(best, epochs=8)), _grid(best, *others), _TORCH, bool(shape))


_COMPLEX = Settings(dimension=512, epochs=21, rate=0.1, batch=256, checkpoints=7, penalty=0.01, relation_weight=0.125)
_SOFTMAX = Settings(dimension=256, epochs=12, rate=0.2, batch=256, checkpoints=6)
_LONG_SOFTMAX = replace(_SOFTMAX, epochs=24, rate=0.05, dropout=0.2)
_MARGIN = Settings(dimension=100, epochs=20, rate=3e-3, checkpoints=1, margin=4, negatives=5, norm=1, penalty=1)
_SHORT_MARGIN = replace(_MARGIN, epochs=10)

# In the order of their cost, which settles a tie.
MODELS = {
    model.name: model
    for model in (
        Model("evidence", "evidence.train", _grid(Settings(dropout=0.2, penalty=3))),
        Model("cooccurrence", "counting.train", _grid(Settings())),
        Model("complex", "complex.train", _grid(replace(_COMPLEX, dimension=128, epochs=7)), _grid(_COMPLEX), _TORCH),
        Model(
            "transe-softmax",
            "translations.train_softmax_transe",
            _grid(replace(_SOFTMAX, dimension=64, epochs=8, rate=0.6), {"epochs": 6, "rate": 0.2}),
            (_LONG_SOFTMAX, *_grid(_SOFTMAX, {"dropout": 0.2}, {"rate": 0.05})),
            _PYKEEN,
        ),
        Model(
            "transe",
            "translations.train_transe",
            _grid(_SHORT_MARGIN, {"rate": 1e-2}),
            _grid(_MARGIN, {"margin": 2}, {"margin": 6}),
            _PYKEEN,
        ),
        Model("transh", "translations.train_transh", _grid(_SHORT_MARGIN), _grid(_MARGIN), _PYKEEN),
        Model("transd", "translations.train_transd", _grid(_SHORT_MARGIN), _grid(_MARGIN), _PYKEEN),
        _tbpnn("tbpnn-1"),
        _tbpnn("tbpnn-2", layers=2),
        _tbpnn("tbpnn-3", layers=3),
        _tbpnn("tbpnn-no-interaction", interaction=False),
    )
}


def chosen_models(names: list[str] | None, *, variants: bool = True) -> list[Model]:
    """Those named, or else all that are installed."""
    for name in names or ():
        if name not in MODELS:
            raise InputError(f"没有名为 {name} 的模型。可选：{'、'.join(MODELS)}。")
        if not MODELS[name].installed:
            raise InputError(f"模型 {name} 需要 {'、'.join(MODELS[name].needs)}。请先运行：pip install '.[train]'")
    if names:
        return [model for model in MODELS.values() if model.name in names]
    return [model for model in MODELS.values() if model.installed and (variants or not model.is_variant)]
