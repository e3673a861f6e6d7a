"""What can be tuned in a model. Each reads the settings that apply to it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    seed: int = 0
    dimension: int = 64
    epochs: int = 40
    rate: float = 3e-3
    batch: int = 512
    checkpoints: int = 4
    """How often validation looks at it, at even intervals."""
    steps: int | None = None
    """If given, training stops after so many batches at most."""
    margin: float = 1.0
    negatives: int = 11
    norm: int = 2
    penalty: float = 0.0
    dropout: float = 0.0
    relation_weight: float = 0.0
    """ComplEx: the weight of predicting the relation from its two ends."""
    alpha: float = 10.0
    """TBPNN: the scale of a branch's sigmoid."""
    layers: int = 1
    """TBPNN: non-linear layers."""
    interaction: bool = True
    """TBPNN: whether a branch multiplies its two inputs."""
