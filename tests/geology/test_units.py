import pytest
from hypothesis import given
from hypothesis import strategies as st

from geology.units import UnitIndex, is_unit, merge_spellings, parent_units

BUREAU = "新疆维吾尔自治区地质矿产勘查开发局"
NONFERROUS = "新疆维吾尔自治区有色地质勘查局"
COAL = "新疆维吾尔自治区煤田地质局"

# One unit a line, its fullest spelling first.
UNITS = [
    line.split()
    for line in f"""
    {BUREAU}第一地质大队 新疆地矿局第一地质大队 新疆地质局第1地质队 新疆地质矿产厅第一地质大队 新疆地勘局地质一队
    {BUREAU}第十一地质大队 新疆地矿局11队 第十一地质大队 新疆地质矿产局十一大队 地质部新疆地质局第十一地质大队
    {BUREAU}第六地质大队 地矿局六大队 新疆第六地质大队 自治区地矿局第六地质大队
    {BUREAU}第六地质大队四分队 新疆地矿局六队第4分队
    {BUREAU}第四地质大队
    {BUREAU}第一区域地质调查大队 新疆地矿局第一区调大队 新疆地矿局区调一队 一区调
    {BUREAU}第二区域地质调查大队 第二区调大队
    {BUREAU}第一水文工程地质大队 新疆地矿局第一水文地质工程地质大队 新疆地矿局水文一队
    {BUREAU}地球物理化学探矿大队 新疆地矿局物化探大队
    {NONFERROUS}七〇六队 新疆有色地勘局706队 706队 七零六队 新疆有色金属地质勘查局七O六队
    {NONFERROUS}七〇一队 新疆有色701队 701地质队
    {COAL}一五六煤田地质勘探队 新疆煤田地质局156队 新疆煤田156队 156煤田地质队
    甘肃省地质矿产勘查开发局第四地质大队 甘肃地矿局四队
    甘肃省有色金属地质勘查局第四地质大队 甘肃有色地勘局四队
    河南省地质矿产局三门峡地质队
    内蒙古自治区第二十一地质矿产勘查院 内蒙第21地质矿产勘查院
    新疆维吾尔自治区地质调查院 新疆地质调查院 新疆地调院
    新疆维吾尔自治区国土资源厅 新疆国土厅
    新疆维吾尔自治区矿产资源储量评审中心
    中国地质调查局西安地质调查中心 西安地质调查中心 西安地调中心
    中国地质调查局 中国地调局
    中国地质科学院矿产资源研究所 地科院矿产资源研究所
    中国地质大学(北京)
    中国地质大学(武汉)
    青海西部远山矿业有限责任公司 青海省西部远山矿业公司
    """.strip().splitlines()
]
FULLEST = {spelling: spellings[0] for spellings in UNITS for spelling in spellings}
NAMES = [spellings[0] for spellings in UNITS]


@given(st.permutations(list(FULLEST)))
def test_spellings_merge_in_any_order_and_siblings_stay_apart(spellings):
    assert merge_spellings(spellings) == FULLEST


@pytest.mark.parametrize(
    "spellings",
    [
        "第一地质大队 第十一地质大队 第一水文工程地质大队 第一区调大队 第一地质测绘大队",
        "706队 新疆有色地勘局706队 广东省地质局706队",
        "新疆地矿局一队 新疆地矿局第一地质大队 新疆地矿局第一区调大队",
        "新疆地矿局一队 新疆地矿局第一区调大队",
        "云南地矿局第一地质队 云南地矿局第一煤田地质队",
        "河南省地质调查院 河南省有色地矿局地质调查院 河北省地质调查院",
        "吉林省国土资源局 吉林市国土资源局",
        "地质矿产部 新疆地质矿产厅 国土资源部 新疆国土资源厅 新疆地质调查局",
        "新疆地矿局四分队 新疆地矿局六队四分队 新疆地矿局四队",
        "六队一分队 六队物探一分队",
        "西安地质调查中心 中国地质调查局成都地质调查中心",
    ],
)
def test_doubtful_spellings_stay_apart(spellings):
    assert merge_spellings(spellings.split()) == {spelling: spelling for spelling in spellings.split()}


@pytest.mark.parametrize(
    ("names", "parents"),
    [
        (f"{BUREAU}六队 新疆地质局七队", {f"{BUREAU}六队": BUREAU, "新疆地质局七队": BUREAU}),
        (f"{BUREAU}六队 新疆地矿局", {f"{BUREAU}六队": "新疆地矿局"}),
        ("新疆地矿局六队四分队", {"新疆地矿局六队四分队": "新疆地矿局六队", "新疆地矿局六队": "新疆地矿局"}),
        (f"706队二分队 {NONFERROUS}706队", {"706队二分队": f"{NONFERROUS}706队", f"{NONFERROUS}706队": NONFERROUS}),
        ("中国地质调查局西安地质调查中心", {"中国地质调查局西安地质调查中心": "中国地质调查局"}),
        ("新疆地质调查院 中国地质大学(北京) 西部矿业有限公司 勘察设计院有限公司", {}),
    ],
)
def test_parent_units(names, parents):
    assert parent_units(names.split()) == parents


@pytest.mark.parametrize(
    ("written", "found"),
    [
        ("地矿局六大队", f"{BUREAU}第六地质大队"),
        ("六队", f"{BUREAU}第六地质大队"),
        ("一队", f"{BUREAU}第一地质大队"),
        ("７０６队", f"{NONFERROUS}七〇六队"),
        ("156队", f"{COAL}一五六煤田地质勘探队"),
        ("物化探大队", f"{BUREAU}地球物理化学探矿大队"),
        ("新疆有色地勘局701队", f"{NONFERROUS}七〇一队"),
        ("新疆第四地质大队", f"{BUREAU}第四地质大队"),
        ("甘肃四队", "甘肃省地质矿产勘查开发局第四地质大队 甘肃省有色金属地质勘查局第四地质大队"),
        ("地矿局区调队", f"{BUREAU}第一区域地质调查大队 {BUREAU}第二区域地质调查大队"),
        ("新疆煤田地质局", COAL),
        ("新疆地矿局", BUREAU),
        ("地调院", "新疆维吾尔自治区地质调查院"),
        ("国土厅", "新疆维吾尔自治区国土资源厅"),
        ("评审中心", "新疆维吾尔自治区矿产资源储量评审中心"),
        ("地调局", "中国地质调查局"),
        ("甘肃省地矿局第十一地质大队", ""),
        ("青海地矿局第一地质大队", ""),
        ("第五地质大队", ""),
        ("第二地质大队", ""),
        ("第三区调大队", ""),
        ("三队", ""),
        ("有色地勘局156队", ""),
        ("成都地调中心", ""),
        ("大队", ""),
        ("", ""),
    ],
)
def test_find(written, found):
    assert UnitIndex([*NAMES, *parent_units(NAMES).values()]).find(written) == sorted(found.split())


def test_a_question_may_be_fuller_than_the_archive():
    assert UnitIndex(["706队"]).find("新疆有色地勘局七〇六队") == ["706队"]


@given(
    st.lists(st.lists(st.sampled_from("新疆 地矿局 甲局 第 一 十 0 煤田 地质 队 分队 院 部 ( )".split())).map("".join))
)
def test_any_names_give_a_hierarchy_without_cycles(spellings):
    names = set(merge_spellings(spellings).values())
    parents, index = parent_units(names), UnitIndex(names)
    for name in names:
        assert index.find(name) == [name]
        for _ in parents:
            name = parents.get(name, name)
        assert name not in parents


@pytest.mark.parametrize("name", ["706队", "地矿局", "远山矿业有限公司", "中国地质大学(北京)", "哈密地质环境监测站"])
def test_units_are_told_from_people(name):
    assert is_unit(name)


@pytest.mark.parametrize("name", ["王伟", "李建业", "张文会", "阿依古丽·吐尔逊"])
def test_people_are_not_units(name):
    assert not is_unit(name)
