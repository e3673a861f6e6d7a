"""What the model adds to vocabularies and rules, above all on names that they do not list.

    python benchmarks/ablation.py CORPORA FACTS.jsonl...

Each line of FACTS has a `text`, its `facts` and its `tolerated` ones, written `type:value`. Only the step that finds
mentions is exchanged. The vocabularies are the product's, and every name in the corpora that the model learnt from.
"""

import json
import re
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from geology.regions import gazetteer
from geology.vocabulary import Mention, longest
from kg_builder.extraction import Extractor
from ner_model.dictionary import Dictionary, commonest_labels
from ner_model.labels import MENTION_TYPES
from ner_model.tagger import Tagger
from ner_model.training.corpora import Corpora

_OPEN_TYPES = ("site", "belt", "tectonic_unit")
_NAME = r"(?:(?![于属为在的和与及省市县区旗州])[一-鿿-]){2,8}?"
_PATTERNS = {
    "belt": re.compile(rf"{_NAME}成矿[亚区]?带"),
    "tectonic_unit": re.compile(
        rf"{_NAME}(?:盆地|[地陆板]块|[岛浆缘]弧带?|裂谷带?|断?隆起?|坳陷|(?:构造|褶皱|缝合|造山|岩)带)"
    ),
}
_SITE = re.compile(r"(?<=[县市旗])(?:(?![县市旗])[一-鿿]){2,7}?(?=\0|矿区|矿段|地区|一带)")


class Vocabularies(Tagger):
    def __init__(self, corpora: Corpora, *, patterns: bool) -> None:
        self.version = ""
        self._corpora = corpora
        self._patterns = patterns
        labelled = ((example.text, example.mentions) for example in corpora.titles + corpora.prose)
        self.names = {name: type for name, type in commonest_labels(labelled).items() if type != "commodity"}
        self.names |= {name: "site" for name in corpora.places if name not in self.names}
        self.names |= dict.fromkeys(gazetteer().short_spellings, "region")
        self._dictionary = Dictionary(self.names, MENTION_TYPES)

    def tag(self, texts: Sequence[str]) -> list[list[Mention]]:
        return list(map(self._find, texts))

    def _find(self, text: str) -> list[Mention]:
        listed = longest(self._corpora.listed(text))
        found = listed + self._dictionary.find(text)
        if self._patterns:
            # A site runs from a division to a listed word; a belt or a tectonic unit is known by its ending.
            starts = {mention.start for mention in listed if mention.type != "region"}
            masked = "".join("\0" if place in starts else character for place, character in enumerate(text))
            found = [Mention(*match.span(), "site") for match in _SITE.finditer(masked)] + found
            found += [Mention(*m.span(), type) for type, pattern in _PATTERNS.items() for m in pattern.finditer(text)]
        return longest(found)


def row(tagger: Tagger, path: Path, listed: set[str]) -> str:
    cases = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    types = {fact.partition(":")[0] for case in cases for fact in case["facts"]}
    provinces = {key for key, division in gazetteer().divisions.items() if not division.parent}
    counts = Counter[str]()
    for case, facts in zip(cases, Extractor(tagger).facts([case["text"] for case in cases]), strict=True):
        wanted = set(case["facts"])
        found = {f"{type}:{value}" for type, value, _, _ in facts if type in types and value not in provinces}
        unlisted = {fact for fact in wanted if fact.startswith(_OPEN_TYPES) and fact.partition(":")[2] not in listed}
        counts.update(right=len(wanted & found), wrong=len((wanted ^ found) - (set(case["tolerated"]) - wanted)))
        counts.update(unlisted=len(unlisted), recalled=len(unlisted & found))
    recall = f"{counts['recalled'] / counts['unlisted']:.1%} of {counts['unlisted']}" if counts["unlisted"] else "-"
    return f"{2 * counts['right'] / (2 * counts['right'] + counts['wrong']):.1%} | {recall}"


def main(folder: Path, files: list[Path]) -> None:
    corpora = Corpora(folder)
    plain = Vocabularies(corpora, patterns=False)
    taggers = {
        "Vocabularies": plain,
        "Vocabularies and patterns": Vocabularies(corpora, patterns=True),
        "Model": Tagger(),
    }
    print("| Text | Mentions from | F1 | Recall on unlisted names |\n|---|---|---|---|")
    for path in files:
        for name, tagger in taggers.items():
            print(f"| {path.stem} | {name} | {row(tagger, path, set(plain.names))} |")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), list(map(Path, sys.argv[2:])))
