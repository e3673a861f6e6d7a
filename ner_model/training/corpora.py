"""The public corpora that the shipped model may learn from, labelled with this project's types by rule."""

import re
import zlib
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from geology.commodities import COMMODITY_RUN, read_commodities
from geology.errors import InputError
from geology.regions import gazetteer
from geology.text import fold
from geology.vocabulary import Mention, any_of, longest
from geology.work import METHODS, STAGES
from ner_model.training.examples import Example
from ner_model.training.labelled import read_labelled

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
_HELD_OUT = 20


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8")
    except FileNotFoundError:
        raise InputError(f"找不到语料文件 {path}。") from None


def _share(texts: Iterable[str], held_out: bool) -> list[str]:
    return [text for text in texts if (zlib.crc32(text.encode()) % _HELD_OUT == 0) == held_out]


class Corpora:
    """`held_out` gives the titles, sentences and places that training never sees."""

    def __init__(self, folder: Path, *, held_out: bool = False) -> None:
        regions = gazetteer()
        self._division = re.compile(any_of(name for name in regions.full_spellings if len(name) > 2))
        self._leading_division = re.compile(any_of([*regions.full_spellings, *regions.short_spellings]))
        lines = _share(map(fold, _read(folder / "titles/tibet.txt").splitlines()), held_out)
        titles = {text: self._title(text) for text in lines}
        self.titles = list(filter(None, titles.values()))
        geo_ner = read_labelled(_read(folder / "geo-ner" / ("dev.txt" if held_out else "train.txt")))
        prose = {example.text: self._prose(example) for example in chain(*geo_ner.documents)}
        self.prose = list(filter(None, prose.values()))
        self.unlabelled = [text for text, example in (titles | prose).items() if text and not example]
        """What the rules cannot label with confidence."""
        villages = _read(folder / "titles/xinjiang-places.txt").splitlines()
        places = _share({_PLACE_ENDING.sub("", line) for line in villages}, held_out)
        self.places = sorted(name for name in places if re.fullmatch(r"[^团连路区县市街矿队场\W\da-z]{2,7}", name))
        self.places += self.mentioned("site") * 3

    def mentioned(self, type: str) -> list[str]:
        examples = self.titles + self.prose
        return sorted({text for example in examples for text, label, _ in example.pieces() if label == type})

    def is_listed(self, word: str) -> bool:
        return bool(self.listed(word + "矿") or self._leading_division.fullmatch(word))

    def listed(self, text: str) -> list[Mention]:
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
        mentions = longest(divisions + self.listed(text))
        masked = list(text)
        for mention in mentions:
            masked[mention.start] = "\0"
        rest = "".join(masked)
        if site := _SITE.match(rest, position):
            mentions = longest([*mentions, Mention(*site.span(), "site")])
        elif not _NO_SITE.match(rest, position):
            return None
        return Example(text, tuple(mentions))

    def _prose(self, example: Example) -> Example | None:
        text = example.text
        if _UNLABELLED.search(text):
            return None
        mentions = [
            Mention(start, end, type)
            for start, end, label in example.mentions
            if (type := self._type(label, text[start:end], text[end:]))
        ]
        taken = {place for mention in mentions for place in range(mention.start, mention.end)}
        listed = [m for m in self.listed(text) if taken.isdisjoint(range(m.start, m.end))]
        return Example(text, tuple(longest(mentions + [m for m in listed if text[m.end :][:1] not in "化石物"])))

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
