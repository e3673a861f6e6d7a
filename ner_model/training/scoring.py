"""Entity-level scores: a mention is right when its span and type both are."""

from collections import Counter
from collections.abc import Sequence

from ner_model.tagger import Tagger
from ner_model.training.examples import Example


def mention_scores(tagger: Tagger, examples: Sequence[Example]) -> dict[str, float]:
    """F1 for each type, and over `all` of them."""
    right, total = Counter[str](), Counter[str]()
    for example, found in zip(examples, tagger.tag([example.text for example in examples]), strict=True):
        right.update(key for mention in set(found) & set(example.mentions) for key in (mention.type, "all"))
        total.update(key for mention in (*found, *example.mentions) for key in (mention.type, "all"))
    return {key: round(2 * right[key] / total[key], 4) for key in sorted(total)}
