"""A fictional archive of several provinces, whose units are spelt in many ways and crowded with siblings.

A pattern's `{a|b|}` is written one way or another, the first being the fullest. Slips fall on any character but a
numeral. People move between units, common names recur, teams work abroad, and some holdings name nobody.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import product
from random import Random
from typing import NamedTuple

import cn2an
from pypinyin import lazy_pinyin

from geology.divisions import split_name
from geology.regions import gazetteer
from kg_builder.cells import Claim

TUNING = "甘肃省 河南省 云南省 内蒙古自治区 湖南省 山西省 贵州省 吉林省".split()
REPORTED = "青海省 河北省 四川省 广西壮族自治区 湖北省 陕西省 西藏自治区 黑龙江省".split()

_BUREAUS = {
    "{地质矿产勘查开发局|地矿局|地质矿产局|地质局|地勘局|地质矿产厅|地矿局|}": [
        "{第#地质大队|第#地质队|#队|地质#队|第#地质大队} 1 2 3 4 6 10 11 12",
        "{第#水文工程地质大队|第#水文地质工程地质大队|水文#队|第#水文队} 1 2",
        "{第#区域地质调查大队|第#区调大队|区调#队} 1 2",
        "{第#地质矿产勘查院|第#地质勘查院|第#勘查院|#勘院} 1 3",
        "{第#地质环境调查院|第#环境调查院} 1",
        "{第#地质大队二分队|#队二分队|第#地质队第二分队} 1",
        "{地球物理勘查大队|物探大队|物探队}",
        "{地球化学勘查大队|化探大队|化探队}",
        "{测绘地理信息院|测绘院}",
        "{探矿工程大队|探矿队|探矿工程队}",
        "{岩石矿物测试中心|岩矿测试中心|测试中心}",
        "{@地质矿产勘查院|@地质勘查院|@地勘院|@勘查院}",
        "{@地质大队|@地质队}",
    ],
    "{有色金属地质勘查局|有色地质勘查局|有色地勘局|有色地质局}": [
        "{第#地质大队|第#地质队|#队} 1 2 4",
        "{#地质队|#队} 214 241 306",
        "{地质矿产勘查院|地质勘查院|地勘院}",
    ],
    "{煤田地质局|煤炭地质局|煤田局}": ["{#煤田地质勘探队|#队|#勘探队} 105 150", "{第#勘探队|#队} 1 2"],
    "{核工业地质局|核地质局}": ["{#大队|#队} 214 281"],
}
_INSTITUTES = """
    {地质调查院|地调院} {地质调查局|地调局} {地质环境监测总站|地质环境总站|环境监测总站}
    {地质科学研究所|地科所|地质研究所} {地质矿产研究院|地矿研究院} {国土资源厅|国土厅}
    {国土资源规划研究院|国土规划院|国土资源规划院} {矿产资源储量评审中心|储量评审中心|矿产储量评审中心}
    {地质工程勘察院|工程勘察院|工勘院} {水利水电勘测设计研究院|水利水电设计院|水电勘测设计院}
    {煤炭地质勘查院|煤炭勘查院} {遥感中心} {地震局}
""".split()
_NATIONAL = """
    {中国地质调查局|}{西安|成都|武汉|沈阳|南京}{地质调查中心|地调中心}
    {中国地质科学院|地科院|中国地科院}{矿产资源|地质力学|岩溶地质|地质|矿产综合利用}{研究所|所}
    {中国科学院|中科院}{地球化学|青藏高原|盐湖|地理|广州地球化学}{研究所|所}
    {中国冶金地质总局|冶金地质总局}{西北|中南|山东}{地质勘查院|地勘院}
    {地质矿产部|地矿部|}{宜昌|天津|西安|成都}{地质矿产研究所|地矿所|地质矿产所}
""".split()
_COMPANY = "{矿业开发有限责任公司|矿业有限公司|矿业公司|矿业开发公司|矿业}"
_SURNAMES = "王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘于蒋蔡"
_GIVEN = "伟芳敏静强磊军洋勇杰涛明超平刚华建国文志永春海玉德成荣忠新学光振家宏东庆云峰林"
_CHOICE = re.compile(r"\{([^{}]*)\}")
_NUMERALS = "0123456789〇一二三四五六七八九十"


class Archive(NamedTuple):
    holdings: list[list[Claim]]
    truth: dict[str, int | None]
    """Each spelling's unit. None if several units are spelt so: whatever it is merged with is then wrong."""


def make_archive(provinces: list[str], seed: int, scale: int = 1) -> Archive:
    """`scale` multiplies the holdings, and with them the slips."""
    random = Random(seed)
    counties = {
        province: sorted(key for key in gazetteer().within(province) if gazetteer().divisions[key].level == 3)
        for province in provinces
    }
    units = [(pattern, province) for province in provinces for pattern in _patterns(province, random)]
    for pattern in _NATIONAL:
        above, kinds, form = _CHOICE.findall(pattern)
        units += ((f"{{{above}}}{kind}{{{form}}}", random.choice(provinces)) for kind in kinds.split("|"))

    holdings, spelt = [], defaultdict(set)
    staff: list[str] = []
    for number, (pattern, province) in enumerate(units):
        count = scale * min(int(random.lognormvariate(2.7, 1)) + 1, 200)
        # The unit before is as a rule a sibling, and a tenth of the staff come from it.
        staff = [
            random.choice(staff) if staff and random.random() < 0.1 else _person(random)
            for _ in range(8 + count // 2 // scale)
        ]
        ground, first = random.sample(counties[province], 6), random.randint(1955, 2000)
        forms = _forms(pattern)
        habits = [forms[0] if random.random() < 0.8 else random.choice(forms), *random.choices(forms, k=4)]
        for _ in range(count):
            spelling = random.choices(habits, [8, 3, 2, 1, 1])[0]
            spelling = slip(spelling, random) if random.random() < 0.08 / scale**0.5 else spelling
            spelt[spelling].add(number)
            age = random.random()
            serving = staff[int(age * (len(staff) - 8)) :][:10]
            people = random.sample(serving, random.randint(1, 4)) if random.random() < 0.9 else []
            region = random.choice(ground if random.random() < 0.95 else counties[random.choice(provinces)])
            holdings.append(
                [
                    Claim("producer", "organisation", spelling),
                    Claim("region", "region", region),
                    Claim("year", "year", str(first + int(age * 25))),
                    *(Claim("author", "person", name) for name in dict.fromkeys(people)),
                ]
            )
    return Archive(holdings, {spelling: min(of) if len(of) == 1 else None for spelling, of in spelt.items()})


def pair_scores(names: dict[str, str], truth: dict[str, int | None]) -> tuple[float, float]:
    """Precision and recall, over all pairs of distinct spellings."""
    known = [spelling for spelling in names if truth[spelling] is not None]
    right, merged, due = (
        sum(size * (size - 1) // 2 for size in Counter(keys).values())
        for keys in ([(names[each], truth[each]) for each in known], names.values(), [truth[each] for each in known])
    )
    return right / max(merged, 1), right / max(due, 1)


def _patterns(province: str, random: Random) -> Iterator[str]:
    bare = split_name(province)[0]
    prefix = f"{{{province}|{bare}}}"
    divisions = gazetteer().divisions
    cities = sorted(split_name(key)[0] for key in gazetteer().within(province) if divisions[key].level == 2)
    for bureau, teams in _BUREAUS.items():
        yield prefix + bureau.replace("|}", "}")
        for team in teams:
            pattern, *numbers = team.split()
            named = [pattern.replace("@", city) for city in random.sample(cities, 2)] if "@" in pattern else [pattern]
            for number in numbers:
                written = cn2an.an2cn(number, "direct" if len(number) > 2 else "low").replace("零", "〇")
                named.append(f"{pattern.replace('#', written)[:-1]}|{pattern.replace('#', number)[1:]}")
            for each in named[bool(numbers) :]:
                if random.random() < 0.8:
                    yield (prefix.replace("}", f"|{province}|{bare}|}}") + bureau) + each
    yield from (prefix + institute for institute in _INSTITUTES)
    for city in random.sample(cities, 3):
        yield f"{{|{province}}}{city}{{市|}}{{国土资源局|国土局}}"
    for shared in random.sample("金鑫宏华天中恒瑞", 4):
        for other in random.sample("源远山川泰达润丰", 2):
            yield f"{{{bare}|{province}|{bare}|}}{shared}{other}{_COMPANY}"


def _forms(pattern: str) -> list[str]:
    pieces = [piece.split("|") for piece in _CHOICE.split(pattern)]
    return ["".join(choice) for choice in product(*pieces)]


def _person(random: Random) -> str:
    (surname,) = random.choices(_SURNAMES, [1 / rank for rank in range(3, len(_SURNAMES) + 3)])
    return surname + "".join(random.sample(_GIVEN, 1 if random.random() < 0.2 else 2))


def slip(name: str, random: Random) -> str:
    """A homophone, any other character, or one dropped, doubled or swapped."""
    at = random.choice([at for at, character in enumerate(name) if character not in _NUMERALS])
    before, character, after = name[:at], name[at], name[at + 1 :]
    kind = random.choices(("homophone", "other", "dropped", "doubled", "swapped"), (45, 15, 25, 7, 8))[0]
    if kind == "swapped" and after and after[0] not in _NUMERALS:
        return before + after[0] + character + after[1:]
    sounds = _characters_by_sound()
    alike = sounds.get(lazy_pinyin(character)[0]) if kind == "homophone" else None
    typed = random.choice(alike or random.choice(list(sounds.values())))
    return before + {"dropped": "", "doubled": character * 2}.get(kind, typed) + after


@cache
def _characters_by_sound() -> dict[str, list[str]]:
    """The 3,755 commonest, but for numerals."""
    sounds = defaultdict(list)
    for row, cell in product(range(0xB0, 0xD8), range(0xA1, 0xFF)):
        character = bytes([row, cell]).decode("gb2312", "ignore")
        if character and character not in _NUMERALS + "零百":
            sounds[lazy_pinyin(character)[0]].append(character)
    return dict(sounds)
