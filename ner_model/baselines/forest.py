"""A random forest that tags each character from its shape and its neighbours."""

import io
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from geology.vocabulary import Mention
from ner_model.baselines.baseline import Baseline, majority_tags, tags_of
from ner_model.baselines.features import as_number, character_class, word_features
from ner_model.description import Description
from ner_model.training.examples import Example

_TREES = 20


class Forest(Baseline):
    """The trees are saved as one table of nodes, since scikit-learn's own format is a pickle."""

    def __init__(self, description: Description, learnt: bytes) -> None:
        super().__init__(description, learnt)
        self._nodes = dict(np.load(io.BytesIO(learnt)))
        self._majority = {chr(code): tag for code, tag in self._nodes["majority"].tolist()}

    @staticmethod
    def learn(examples: Sequence[Example], labels: Sequence[str], seed: int) -> bytes:
        from sklearn.ensemble import RandomForestClassifier

        majority = majority_tags(examples, labels)
        features = np.concatenate([_features(example.text, majority) for example in examples])
        tags = np.concatenate([tags_of(example, labels) for example in examples])
        forest = RandomForestClassifier(_TREES, random_state=seed).fit(features, tags)
        trees = [estimator.tree_ for estimator in forest.estimators_]
        roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])
        children = [np.stack([tree.children_left, tree.children_right], 1) for tree in trees]
        np.savez_compressed(
            file := io.BytesIO(),
            majority=np.array([(ord(character), tag) for character, tag in majority.items()]),
            roots=roots,
            children=np.concatenate([pairs + root for pairs, root in zip(children, roots, strict=True)]),
            feature=np.concatenate([tree.feature for tree in trees]),
            threshold=np.concatenate([tree.threshold for tree in trees]),
            tag=np.concatenate([forest.classes_[tree.value[:, 0].argmax(1)] for tree in trees]),
        )
        return file.getvalue()

    def read(self, texts: list[str]) -> dict[str, list[Mention]]:
        return {text: self._mentions(self._vote(_features(text, self._majority))) for text in texts}

    def _vote(self, features: NDArray[np.float32]) -> list[int]:
        nodes = self._nodes
        reached = np.tile(nodes["roots"], (len(features), 1))
        while (inner := nodes["feature"][reached] >= 0).any():
            at = reached[inner]
            above = features[inner.nonzero()[0], nodes["feature"][at]] > nodes["threshold"][at]
            reached[inner] = nodes["children"][at, above.astype(int)]
        return [int(np.bincount(votes).argmax()) for votes in nodes["tag"][reached]]


def _features(text: str, majority: Mapping[str, int]) -> NDArray[np.float32]:
    """The class, majority tag, part of speech and place in its word of each character and of the two beside it."""
    own = [
        [majority.get(character, 0), *map(as_number, (character_class(character), *word))]
        for character, word in zip(text, word_features(text), strict=True)
    ]
    padded = np.pad(np.array(own, dtype=np.float32), ((1, 1), (0, 0)), constant_values=-1)
    return np.hstack([padded[:-2], padded[1:-1], padded[2:]])
