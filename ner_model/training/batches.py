"""Training text as an endless, repeatable stream of batches, varied so that names are not simply memorised."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from random import Random

from geology.vocabulary import Mention
from ner_model.description import GRAPHS
from ner_model.dictionary import Dictionary
from ner_model.models import in_batches
from ner_model.training.examples import Document, Example, Piece
from ner_model.training.settings import Settings

_SORTED_TOGETHER = 2000


def by_length(examples: Iterator[Example], characters: int, random: Random) -> Iterator[list[Example]]:
    """Batches of like length, in no order."""
    while pool := list(islice(examples, _SORTED_TOGETHER)):
        batches = list(in_batches(((len(example.text), example) for example in pool), characters))
        random.shuffle(batches)
        yield from batches


def corpus_batches(documents: Sequence[Document], settings: Settings) -> Iterator[list[Example]]:
    random = Random(settings.seed)
    swapper = _Swapper(list(chain(*documents)), settings, random)
    while True:
        shuffled = (chain.from_iterable(map(swapper.vary, each)) for each in random.sample(documents, len(documents)))
        if settings.architecture in GRAPHS:
            for document in shuffled:
                yield from _stretches(document, settings.batch_characters)
        else:
            yield from by_length(chain.from_iterable(shuffled), settings.batch_characters, random)


def _stretches(sentences: Iterator[Example], characters: int) -> Iterator[list[Example]]:
    """A document in order; a long one in several batches."""
    batch: list[Example] = []
    for sentence in sentences:
        if sum(len(example.text) for example in batch) > 2 * characters:
            yield batch
            batch = []
        batch.append(sentence)
    if batch:
        yield batch


class _Swapper:
    def __init__(self, examples: Sequence[Example], settings: Settings, random: Random) -> None:
        self._settings = settings
        self._random = random
        names = defaultdict(set)
        for example in examples:
            for start, end, label in example.mentions:
                names[label].add(example.text[start:end])
        self._names = {label: sorted(found) for label, found in names.items()}

    def vary(self, example: Example) -> Iterator[Example]:
        # Frozen layers are run once for each distinct text, which new names would defeat.
        if not self._settings.frozen and self._random.random() < self._settings.swapping:
            example = Example.join(map(self._swap, example.pieces()))
        return example.in_windows()

    def _swap(self, piece: Piece) -> Piece:
        """Each distinct name is as likely, so rare ones are seen far more often than in the text."""
        if not piece.type or self._random.random() < 0.5:
            return piece
        name, other = self._random.choices(self._names[piece.type], k=2)
        if self._random.random() < self._settings.inventing and min(len(name), len(other)) > 2:
            name = name[: self._random.randint(1, len(name) - 2)] + other[self._random.randint(1, len(other) - 2) :]
        return piece._replace(text=name)


class ForgetfulDictionary:
    """Matches as they would be if the sentence were not in training, so that the network meets unlisted names."""

    def __init__(self, dictionary: Dictionary, counts: Counter[str], forgetting: float) -> None:
        self._dictionary = dictionary
        self._counts = counts
        self._forgetting = forgetting

    def find(self, example: Example, random: Random) -> list[Mention]:
        own = Counter(example.names())

        def keep(name: str) -> bool:
            elsewhere = self._counts[name] - own[name]
            return elsewhere > 0 and random.random() * (elsewhere + self._forgetting) >= self._forgetting

        return self._dictionary.find(example.text, keep)
