"""The one interface behind which every architecture finds mentions."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from geology.vocabulary import Mention, longest
from ner_model.description import Description
from ner_model.labels import WINDOW
from ner_model.windows import windows

Item = TypeVar("Item")


class Model(ABC):
    """Reads folded text (`geology.text.fold`), and answers with the labels that it was trained on."""

    def __init__(self, description: Description) -> None:
        self.description = description

    @abstractmethod
    def read(self, texts: list[str]) -> dict[str, list[Mention]]:
        """The mentions in each of these windows."""

    def tag(self, texts: Sequence[str]) -> list[list[Mention]]:
        """Each text's mentions in reading order, whatever else is in the call."""
        cut = [list(windows(text, WINDOW)) for text in texts]
        found = self.read(list({window.text: None for pieces in cut for window in pieces}))
        tagged = []
        for pieces in cut:
            if len(pieces) == 1 and not pieces[0].offset:
                tagged.append(found[pieces[0].text].copy())
                continue
            mentions = [
                Mention(start + offset, end + offset, type)
                for text, offset, owned in pieces
                for start, end, type in found[text]
                if start in owned
            ]
            tagged.append(longest(mentions))
        return tagged


def in_batches(sized: Iterable[tuple[int, Item]], characters: int) -> Iterator[list[Item]]:
    """From items with their lengths, batches of like length that hold at most `characters` when padded."""
    batch: list[Item] = []
    for length, item in sorted(sized, key=lambda pair: pair[0]):
        if batch and (len(batch) + 1) * length > characters:
            yield batch
            batch = []
        batch.append(item)
    if batch:
        yield batch
