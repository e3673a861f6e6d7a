"""The two baselines that only remember: whole names, and single characters."""

import json
import re
from collections import Counter
from collections.abc import Sequence

from geology.vocabulary import Mention
from ner_model.baselines.baseline import Baseline, majority_tags
from ner_model.description import Description
from ner_model.dictionary import Dictionary, commonest_labels
from ner_model.training.examples import Example


class DictionaryAndRules(Baseline):
    """The longest match among the training names, under two rules.

    Any digit stands for any other, so 3号脉 finds 5号脉; and a name that mostly occurs unlabelled is left out.
    """

    def __init__(self, description: Description, learnt: bytes) -> None:
        super().__init__(description, learnt)
        self._dictionary = Dictionary(json.loads(learnt), description.labels)

    @staticmethod
    def learn(examples: Sequence[Example], labels: Sequence[str], seed: int) -> bytes:
        examples = [example._replace(text=_without_numbers(example.text)) for example in examples]
        names = commonest_labels((example.text, example.mentions) for example in examples)
        dictionary, balance = Dictionary(names, labels), Counter[str]()
        for example in examples:
            for found in dictionary.find(example.text):
                balance[example.text[found.start : found.end]] += 1 if found in example.mentions else -1
        return json.dumps({name: label for name, label in names.items() if balance[name] >= 0}).encode()

    def read(self, texts: list[str]) -> dict[str, list[Mention]]:
        return {text: self._dictionary.find(_without_numbers(text)) for text in texts}


def _without_numbers(text: str) -> str:
    return re.sub(r"\d", "0", text)


class MajorityVote(Baseline):
    """Each character gets its commonest training tag, or O if it was never seen."""

    def __init__(self, description: Description, learnt: bytes) -> None:
        super().__init__(description, learnt)
        self._tags: dict[str, int] = json.loads(learnt)

    @staticmethod
    def learn(examples: Sequence[Example], labels: Sequence[str], seed: int) -> bytes:
        return json.dumps(majority_tags(examples, labels)).encode()

    def read(self, texts: list[str]) -> dict[str, list[Mention]]:
        return {text: self._mentions([self._tags.get(character, 0) for character in text]) for text in texts}
