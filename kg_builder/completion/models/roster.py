"""Every model by name, with the settings that validation data chooses among."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from importlib import import_module
from importlib.util import find_spec

from geology.errors import InputError
from kg_builder.completion.graph import Graph, Scorer
from kg_builder.completion.models.settings import Settings


@dataclass(frozen=True)
class Model:
    name: str
    trainer: str
    """`module.function` in this package."""
    settings: Settings
    other_settings: tuple[Settings, ...] = ()
    needs: tuple[str, ...] = ()
    brief: Settings | None = None
    """What it can do in the few seconds that `diwen suggest` gives it."""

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


def _embedding(name: str, trainer: str, settings: Settings, *changes: dict[str, float]) -> Model:
    others = tuple(replace(settings, **change) for change in changes)  # type: ignore[arg-type]
    needs = ("torch", "pykeen") if "translations" in trainer else ("torch",)
    brief = replace(settings, dimension=32, checkpoints=1, steps=150, rate=max(settings.rate, 0.03))
    return Model(name, trainer, settings, others, needs, brief)


_COMPLEX = Settings(dimension=512, epochs=21, rate=0.1, batch=256, checkpoints=7, penalty=0.01, relation_weight=0.125)
_SOFTMAX = Settings(dimension=256, epochs=12, rate=0.2, batch=256, checkpoints=6)
_MARGIN = Settings(dimension=100, epochs=20, rate=3e-3, checkpoints=1, margin=4, negatives=5, norm=1, penalty=1)
_TBPNN = Settings(dimension=64, epochs=20, rate=1e-2, checkpoints=1)

# In the order of their cost, which settles a tie.
MODELS = {
    model.name: model
    for model in (
        Model("evidence", "evidence.train", Settings(dropout=0.2, penalty=3)),
        Model("cooccurrence", "counting.train", Settings()),
        _embedding("complex", "complex.train", _COMPLEX),
        _embedding("transe-softmax", "translations.train_softmax_transe", _SOFTMAX),
        _embedding("transe", "translations.train_transe", _MARGIN),
        _embedding("transh", "translations.train_transh", _MARGIN),
        _embedding("transd", "translations.train_transd", _MARGIN),
        _embedding("tbpnn-1", "tbpnn.train", _TBPNN),
        _embedding("tbpnn-2", "tbpnn.train", replace(_TBPNN, layers=2)),
        _embedding("tbpnn-3", "tbpnn.train", replace(_TBPNN, layers=3)),
        _embedding("tbpnn-no-interaction", "tbpnn.train", replace(_TBPNN, interaction=False)),
    )
}


def chosen_models(names: list[str] | None) -> list[Model]:
    """Those named, or else all that are installed."""
    for name in names or ():
        if name not in MODELS:
            raise InputError(f"没有名为 {name} 的模型。可选：{'、'.join(MODELS)}。")
        if not MODELS[name].installed:
            raise InputError(f"模型 {name} 需要 {'、'.join(MODELS[name].needs)}。请先运行：pip install '.[train]'")
    return [model for model in MODELS.values() if (model.name in names if names else model.installed)]
