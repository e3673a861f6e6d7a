"""A CRF on hand-made features, trained with L-BFGS."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock

import pycrfsuite

from geology.vocabulary import Mention
from ner_model.baselines.baseline import Baseline, tags_of
from ner_model.baselines.features import character_class, word_features
from ner_model.description import Description
from ner_model.training.examples import Example


class FeatureCrf(Baseline):
    def __init__(self, description: Description, learnt: bytes) -> None:
        super().__init__(description, learnt)
        self._learnt = learnt  # CRFsuite reads it in place.
        self._tagger = pycrfsuite.Tagger()
        self._tagger.open_inmemory(learnt)
        self._lock = Lock()

    @staticmethod
    def learn(examples: Sequence[Example], labels: Sequence[str], seed: int) -> bytes:
        trainer = pycrfsuite.Trainer("lbfgs", {"c1": 0.1, "c2": 0.1, "max_iterations": 100}, verbose=False)
        for example in examples:
            trainer.append(_features(example.text), list(map(str, tags_of(example, labels))))
        with TemporaryDirectory() as folder:
            trainer.train(str(path := Path(folder, "crf")))
            return path.read_bytes()

    def read(self, texts: list[str]) -> dict[str, list[Mention]]:
        with self._lock:
            return {text: self._mentions(list(map(int, self._tagger.tag(_features(text))))) for text in texts}


def _features(text: str) -> list[list[str]]:
    """Characters and pairs within two places; class, part of speech and place in the word within one."""
    padded = f"\2\2{text}\3\3"
    words = [("start", ""), *word_features(text), ("end", "")]
    return [
        [
            "bias",
            *(f"{step} {padded[place + step]}" for step in range(5)),
            *(f"pair{step} {padded[place + step : place + step + 2]}" for step in range(4)),
            *(f"class{step} {character_class(padded[place + step + 1])}" for step in range(3)),
            *(f"word{step} {''.join(words[place + step])}" for step in range(3)),
        ]
        for place in range(len(text))
    ]
