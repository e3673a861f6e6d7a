"""The public corpora that the shipped model may learn from, labelled with this project's types by rule."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from geology.commodities import COMMODITY_RUN, read_commodities
from geology.errors import InputError
from geology.regions import gazetteer
from geology.text import fold
from geology.vocabulary import Mention, any_of, longest
from geology.work import METHODS, STAGES
from ner_model.training.examples import Example

_GEO_NER_TYPES = {"ROC": "rock", "MIN": "mineral", "STR": "stratum", "GST": "structure", "GTM": "geologic_age"}
_TOO_GENERAL = {
    "围岩",
    "岩石地层",
    "变质地层",
    "断裂",
    "断层",
    "褶皱",
    "断裂带",
    "剪切",
    "裂隙",
    "节理",
    "盆地",
    "不整合",
}
# geo-ner has no label for these, so a sentence with one would teach the model to miss it.
_UNLABELLED = re.compile(
    r"成矿[带区]|地块|板块|陆块|[构岩]造带|造山带|缝合带|结合带|岛弧|岩浆弧|盆地|[队局院]|\(\d{4}|等,\d{4}"
)
_PLACE_ENDING = re.compile(r"(?:村?村民?委员?会|(?:社区)?居民?委员?会|街道(?:办事处)?|社区|[村乡镇]|[牧农林]场)$")
_SITE = re.compile(
    r"(?:(?!地质|矿|[县市省区幅及与和]|[东西南北中]部|资源|重点|主要|盆地)[一-鿿]){2,7}?"
    r"(?=\0|矿区|矿段|地区|一带|[测工]区|勘查区|超基性岩|岩体|泥石流|滑坡|盐湖|矿集区)"
)
_NO_SITE = re.compile(r"\0|地质|区域|县?城|重要|矿产|[东西南北中]部|\"|“|《|1[:/]")
_ORE_CONTEXT = re.compile(r"[、及和]?[矿\0]|资源|普查|详查|勘[查探]|调查|评价|田|层")


def _lines(path: Path) -> list[str]:
    try:
        return path.read_text(encoding="utf-8").splitlines()
    except FileNotFoundError:
        raise InputError(f"找不到语料文件 {path}。") from None


class Corpora:
    def __init__(self, folder: Path) -> None:
        regions = gazetteer()
        self._division = re.compile(any_of(name for name in regions.full_spellings if len(name) > 2))
        self._leading_division = re.compile(any_of([*regions.full_spellings, *regions.short_spellings]))
        self.titles = list(filter(None, map(self._title, map(fold, _lines(folder / "titles/tibet.txt")))))
        self.prose = list(self._prose(folder / "geo-ner/train.txt"))
        places = {_PLACE_ENDING.sub("", line) for line in _lines(folder / "titles/xinjiang-places.txt")}
        self.places = sorted(name for name in places if re.fullmatch(r"[^团连路区县市街矿队场\W\da-z]{2,7}", name))
        self.places += self.mentioned("site") * 3

    def mentioned(self, type: str) -> list[str]:
        examples = self.titles + self.prose
        return sorted({text for example in examples for text, label, _ in example.pieces() if label == type})

    def is_listed(self, word: str) -> bool:
        return bool(self._listed(word + "矿") or self._leading_division.fullmatch(word))

    def _listed(self, text: str) -> list[Mention]:
        """What the vocabularies can label with confidence."""
        found = [Mention(*match.span(), "method") for match in METHODS.pattern.finditer(text)]
        found += [Mention(*m.span(), "stage") for m in STAGES.pattern.finditer(text) if text[m.end() :][:1] != "线"]
        found += [Mention(*m.span(), "region") for m in self._division.finditer(text) if text[m.end() :][:1] != "幅"]
        following = None
        for run in reversed(list(COMMODITY_RUN.finditer(text))):
            listed = following == run.end() + 1 and text[run.end()] in "、及和"
            plain = run[0].endswith(("矿", "多金属", "地热", "油气", "石油", "砂金", "地下水"))
            if run[0] != "金属" and (listed or plain or _ORE_CONTEXT.match(text, run.end())):
                found.append(Mention(*run.span(), "commodity"))
                following = run.start()
        return found

    def _title(self, text: str) -> Example | None:
        """Labelled, if the words after its divisions are clearly a site or clearly not one."""
        position = text.find("西藏")
        if position < 0 or re.search(
            "[队局院]|成矿带|盆地|构造带|岛弧|[系统纪世组]", text.replace("系统", "").replace("水系", "")
        ):
            return None
        divisions: list[Mention] = []
        while division := self._leading_division.match(text, position):
            # After a county, a bare name starts a site: 尼玛县当雄错.
            if divisions and division[0] not in gazetteer().full_spellings and text[position - 1] == "县":
                break
            if divisions and not gazetteer().within("西藏自治区").intersection(gazetteer().resolve(division[0])):
                break
            divisions.append(Mention(*division.span(), "region"))
            position = division.end()
        mentions = longest(divisions + self._listed(text))
        masked = list(text)
        for mention in mentions:
            masked[mention.start] = "\0"
        rest = "".join(masked)
        if site := _SITE.match(rest, position):
            mentions = longest([*mentions, Mention(*site.span(), "site")])
        elif not _NO_SITE.match(rest, position):
            return None
        return Example(text, tuple(mentions))

    def _prose(self, path: Path) -> Iterator[Example]:
        for filled, lines in groupby(map(str.split, _lines(path)), key=bool):
            rows = [(fold(row[0]), row[1]) for row in lines if len(row) == 2 and len(fold(row[0])) == 1]
            text = "".join(character for character, _ in rows)
            if not filled or _UNLABELLED.search(text):
                continue
            mentions, start = [], 0
            for end, (_, tag) in enumerate(rows, 1):
                start = end - 1 if tag[0] in "BS" else start
                if tag[0] in "ES" and (type := self._type(tag[2:], text[start:end], text[end:])):
                    mentions.append(Mention(start, end, type))
            taken = {place for mention in mentions for place in range(mention.start, mention.end)}
            listed = [m for m in self._listed(text) if taken.isdisjoint(range(m.start, m.end))]
            yield Example(text, tuple(longest(mentions + [m for m in listed if text[m.end :][:1] not in "化石物"])))

    def _type(self, label: str, name: str, after: str) -> str | None:
        if label == "PLA":
            if name in gazetteer().full_spellings:
                return "region"
            return "site" if re.match("矿区|一带|[金银铜铁铅锌钼钨锡]+矿", after) else None
        if name in _TOO_GENERAL or (label == "GST" and re.search("构造$|理化?$", name)):
            return None
        if label == "MIN" and re.match("[金银铜铁铅锌钼钨锡锰]+矿", name) and read_commodities(name):
            return None
        return "stratum" if name[-1] in "组群系统界" else _GEO_NER_TYPES[label]
