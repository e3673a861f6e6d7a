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
