"""What the classic taggers share."""

from abc import abstractmethod
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from geology.vocabulary import Mention
from ner_model.description import Description
from ner_model.models import Model
from ner_model.tags import to_mentions, to_tags
from ner_model.training.examples import Example


class Baseline(Model):
    """`learnt` is data, never a pickle, so opening somebody else's model runs none of their code."""

    @abstractmethod
    def __init__(self, description: Description, learnt: bytes) -> None:
        super().__init__(description)

    @staticmethod
    @abstractmethod
    def learn(examples: Sequence[Example], labels: Sequence[str], seed: int) -> bytes: ...

    def _mentions(self, tags: Sequence[int]) -> list[Mention]:
        return to_mentions(np.array([tags]), self.description.labels)[0]


def tags_of(example: Example, labels: Sequence[str]) -> list[int]:
    return list(to_tags([example.mentions], labels, len(example.text))[0].tolist())


def majority_tags(examples: Sequence[Example], labels: Sequence[str]) -> dict[str, int]:
    """Each character's commonest tag."""
    votes = defaultdict[str, Counter[int]](Counter)
    for example in examples:
        for character, tag in zip(example.text, tags_of(example, labels), strict=True):
            votes[character][tag] += 1
    return {character: counts.most_common(1)[0][0] for character, counts in votes.items()}
