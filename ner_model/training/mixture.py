"""The mix of generated and public text that the shipped models learn from."""

import re
from collections.abc import Iterator, Mapping, Sequence
from random import Random

import jieba

from ner_model.labels import INTENTS, WINDOW
from ner_model.training.corpora import Corpora
from ner_model.training.examples import Example, Piece
from ner_model.training.grammar import Grammar
from ner_model.training.names import Names
from ner_model.training.rewording import Rewording

MENTIONS = {
    "title": 24,
    "sentence": 20,
    "long_sentence": 4,
    "real_title": 14,
    "prose": 6,
    "taught": 4,
    "search": 45,
    "off_topic": 3,
}
MESSAGES = {"search": 72, "off_topic": 8, "greeting": 0.7, "help": 1, "thanks": 0.7}
MESSAGES |= {"title": 8, "sentence": 6, "real_title": 6, "prose": 2}
_SWAPPED = {"site": "place", "rock": "rock_word", "mineral": "mineral_word"}


def mixture(
    shares: Mapping[str, float],
    corpora: Corpora | None,
    seed: int,
    taught: Sequence[Example] = (),
    *,
    reword: bool = False,
) -> Iterator[Example]:
    """An endless, repeatable stream. `shares` weighs rules of the grammars, and whatever real text there is."""
    random = Random(seed)
    names = _names(random, corpora)
    grammar = Grammar(names.lists, random)
    rewording = Rewording(random)
    titles, prose = (corpora.titles, corpora.prose) if corpora else ([], [])
    real = {"real_title": titles, "prose": prose, "taught": taught}
    sources = [source for source in shares if real.get(source, True)]
    weights = [shares[source] for source in sources]
    while True:
        (source,) = random.choices(sources, weights)
        if source in real:
            example = random.choice(real[source])
            if random.random() < 0.65:
                example = _with_other_names(example, names)
        elif source in INTENTS:
            pieces = grammar.expand(source)
            example = Example.join(rewording.vary(pieces) if reword and source == "search" else pieces, source)
        else:
            example = Example.join(grammar.expand(source))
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
