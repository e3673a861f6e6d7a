import pytest

from kg_builder.extraction import Extractor


@pytest.fixture(scope="module")
def extractor():
    return Extractor()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("新疆和静县雪鸡沟铜镍矿初步普查报告", "region:和静县 site:雪鸡沟 commodity:铜 commodity:镍 stage:普查"),
        ("河南省洛宁县银洞坡矿区金矿详查报告", "region:洛宁县 site:银洞坡 commodity:金 stage:详查"),
        ("西藏昌都县铁格隆砂金矿地形地质图1/2千", "region:卡若区 site:铁格隆 commodity:金 scale:1:2000"),
        ("新疆和丰县白杨河煤矿3号勘探线剖面图", "region:和布克赛尔蒙古自治县 site:白杨河 commodity:煤"),
        ("青海省都兰县狼牙沟磁铁矿普查报告", "region:都兰县 site:狼牙沟 commodity:铁 stage:普查"),
        ("焉耆幅K-45-151/20万地质图", "sheet:K-45-15 scale:1:200000"),
        ("第十一地质大队在金窝子发现黄铁矿", "site:金窝子 mineral:黄铁矿"),
        ("金属矿物有磁铁矿、黄铜矿。", "mineral:磁铁矿 mineral:黄铜矿"),
        ("矿区位于北祁连成矿带，构造上属走廊南山岛弧。", "belt:北祁连成矿带 tectonic_unit:走廊南山岛弧"),
        ("矿体产于石炭纪花岗岩中，受黑水河断裂控制。", "geologic_age:石炭纪 rock:花岗岩 structure:黑水河断裂"),
        ("完成槽探，未开展钻探、坑探。", "method:槽探"),
        ("完成磁测。建议下一步开展1:2000地质填图，钻探验证后转入详查。", "method:磁法测量"),
        ("槽探已完成，钻探尚未实施。", "method:槽探"),
        ("未做钻探，仅开展了槽探。", "method:槽探"),
        ("西藏盐湖硼矿研究报告", "region:西藏自治区 commodity:硼"),
        ("矿石以黄铜矿为主，伴生黄铁矿。", "mineral:黄铜矿 mineral:黄铁矿"),
        ("青海省都兰县狼牙沟黄铁矿普查报告", "region:都兰县 site:狼牙沟 commodity:硫铁矿 stage:普查"),
        ("", ""),
    ],
)
def test_facts(extractor, text, expected):
    (facts,) = extractor.facts([text])
    assert [f"{fact.type}:{fact.value}" for fact in facts] == expected.split()


@pytest.mark.parametrize("prefix", ["", "  ", "3.5 ab\u200b ", "😀𠀀\t", "Ⅱ－１　"])
def test_offsets_point_at_the_mention_as_written(extractor, prefix):
    text = prefix + "新疆 富蘊縣 黃羊泉 銅礦 普查報告 １：５萬"
    (facts,) = extractor.facts([text])
    assert {fact.value: text[fact.start : fact.end] for fact in facts} == {
        "富蕴县": "富蘊縣",
        "黄羊泉": "黃羊泉",
        "铜": "銅",
        "普查": "普查",
        "1:50000": "１：５萬",
    }


@pytest.mark.parametrize(
    "text",
    [
        "原设计的坑探因故取消。完成槽探。",
        "完成槽探。设计钻探2000米，实际未施工。",
        "完成槽探。建议：1、开展激电测量；2、通过钻探验证。",
        "完成槽探，计划明年开展钻探。",
        "完成槽探，准备开展重力测量。",
        "完成槽探，该区尚无钻探工程控制。",
        "完成槽探，需进一步开展钻探工作。",
        "为详查提供依据，完成了槽探。",
        "完成槽探，如条件允许，再施工坑探。",
        "完成槽探，异常待钻探验证。",
        "完成槽探，钻探、坑探均未开展。",
        "按计划开展了槽探。",
        "根据专家建议，补做了槽探。",
        "未见矿的槽探工程有三个。",
        "施工槽探500立方米，未完成。",
        "无名沟槽探资料",
    ],
)
def test_only_work_that_was_done_is_a_fact(extractor, text):
    (facts,) = extractor.facts([text])
    assert [fact.value for fact in facts if fact.type in ("method", "stage")] == ["槽探"]


def test_a_whole_report_gives_the_facts_of_its_sentences(extractor):
    sentences = ["😀矿区出露青石岭组，岩性为砂岩。", "未开展钻探。", "完成1：2000 地质填图 3.5km²。"] * 300
    report = "".join(sentences)
    whole, *parts = extractor.facts([report, *sentences])
    assert len(whole) == 4 * 300
    assert [report[fact.start : fact.end] for fact in whole] == [
        text[fact.start : fact.end] for text, facts in zip(sentences, parts, strict=True) for fact in facts
    ]
