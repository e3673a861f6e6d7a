"""The mix of generated and public text that the shipped model learns from."""

import re
from collections.abc import Iterator
from pathlib import Path
from random import Random

import jieba

from ner_model.labels import INTENTS, WINDOW
from ner_model.training.corpora import Corpora
from ner_model.training.examples import Example, Piece
from ner_model.training.grammar import Grammar
from ner_model.training.names import Names

_GENERATED = {"title": 24, "sentence": 20, "search": 50, "off_topic": 4, "greeting": 0.5, "help": 0.7, "thanks": 0.5}
_PUBLIC = {"real_title": 14, "prose": 7}
_SWAPPED = {"site": "place", "rock": "rock_word", "mineral": "mineral_word"}


def mixture(corpora_folder: Path | None, seed: int) -> Iterator[Example]:
    """An endless, repeatable stream. Without the corpora it is all generated."""
    random = Random(seed)
    corpora = Corpora(corpora_folder) if corpora_folder else None
    names = _names(random, corpora)
    grammar = Grammar(names.lists, random)
    shares = _GENERATED | (_PUBLIC if corpora else {})
    while True:
        (source,) = random.choices(list(shares), list(shares.values()))
        if corpora and source in _PUBLIC:
            example = random.choice(corpora.titles if source == "real_title" else corpora.prose)
            if random.random() < 0.65:
                example = _with_other_names(example, names)
        else:
            example = Example.join(grammar.expand(source), source if source in INTENTS else None)
        if 0 < len(example.text) <= WINDOW:
            yield example


def _names(random: Random, corpora: Corpora | None) -> Names:
    if not corpora:
        return Names(random)
    unlabelled = (text for example in corpora.prose for text, type, _ in example.pieces() if not type)
    words = {word for text in unlabelled for word in jieba.cut(text, HMM=False) if re.fullmatch("[一-鿿]{2,4}", word)}
    common = sorted(word for word in words if jieba.get_FREQ(word, 0) > 500 and not corpora.is_listed(word))
    return Names(random, corpora.places, corpora.mentioned("rock"), corpora.mentioned("mineral"), common)


def _with_other_names(example: Example, names: Names) -> Example:
    """Real wording around new names, so that context is what the model learns."""
    pieces = []
    for text, type, _ in example.pieces():
        if type in _SWAPPED:
            text = names.lists[_SWAPPED[type]]()
        elif type == "region" and text.startswith("西藏"):
            text = names.lists["province"]()
        elif type == "region" and text.endswith("县"):
            text = names.lists["county"]()
        elif type == "commodity" and len(text) == 1 and text != "煤":
            text = names.lists["metal"]()
        pieces.append(Piece(text, type))
    return Example.join(pieces)
