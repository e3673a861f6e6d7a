import pytest
from hypothesis import given
from hypothesis import strategies as st

from geology.maps import find_map_references
from geology.normal_forms import normal_forms
from geology.text import fold, fold_with_offsets
from geology.vocabulary import Mention, longest


@pytest.mark.parametrize(
    ("type", "written", "expected"),
    [
        ("scale", "1/5万", "1:50000"),
        ("scale", "1∶50,000", "1:50000"),
        ("scale", "1:50 000", "1:50000"),
        ("scale", "五万分之一", "1:50000"),
        ("scale", "万分之一", "1:10000"),
        ("scale", "一比二十万", "1:200000"),
        ("scale", "1/2.5万", "1:25000"),
        ("scale", "1/2千", "1:2000"),
        ("scale", "50000", "1:50000"),
        ("scale", "1/2", ""),
        ("sheet", "K-45-(08)", "K-45-8"),
        ("sheet", "j-46-73-丁", "J-46-73-D"),
        ("sheet", "K45E011017", "K45E011017"),
        ("sheet", "TC47-1", ""),
        ("commodity", "铜镍矿", "铜 镍"),
        ("commodity", "金（锑）", "金 锑"),
        ("commodity", "铅锌多金属", "铅 锌 多金属"),
        ("commodity", "砂金", "金"),
        ("commodity", "铬铁矿", "铬"),
        ("commodity", "盐湖卤水锂", "锂"),
        ("commodity", "水泥用灰岩", "石灰岩"),
        ("commodity", "Cu", "铜"),
        ("commodity", "金窝子", ""),
        ("stage", "初步普查", "普查"),
        ("stage", "详细普查", "详查"),
        ("stage", "精査", "勘探"),
        ("method", "高精度磁测", "磁法测量"),
        ("method", "物化探", "物探 化探"),
        ("secrecy", "非密", "公开"),
        ("secrecy", "秘密★10年", "秘密"),
        ("secrecy", "不公开", ""),
        ("site", "金窝子矿区", "金窝子"),
        ("belt", "东天山", "东天山成矿带"),
    ],
)
def test_normal_forms(type, written, expected):
    assert normal_forms(type, fold(written)) == expected.split()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("H-47-191/20万地质图", "H-47-19 1/20万"),
        ("I-44-91/20万", "I-44-9 1/20万"),
        ("H46C0020011/25万", "H46C002001 1/25万"),
        ("K-45-14K-45-151/20万", "K-45-14 K-45-15 1/20万"),
        ("L-44-105-D1/5万", "L-44-105-D 1/5万"),
        ("ZK21/50钻孔", ""),
    ],
)
def test_sheets_and_scales_that_run_together(text, expected):
    assert [text[start:end] for start, end, _ in find_map_references(text)] == expected.split()


@pytest.mark.parametrize(
    ("written", "folded"),
    [
        ("請問鐵礦", "请问铁矿"),
        ("２００９ 年", "2009年"),
        ("乾安县", "乾安县"),
        ("I-44-9 1/20万", "I-44-9 1/20万"),
        ("富\u200b蕴", "富蕴"),
    ],
)
def test_folding(written, folded):
    assert fold(written) == folded


@given(st.text())
def test_offsets_lead_back_to_each_character(text):
    folded, offsets = fold_with_offsets(text)
    assert list(offsets) == sorted(set(offsets))
    assert [fold(text[offset]) or " " for offset in offsets] == list(folded)


def test_the_longest_of_overlapping_mentions_wins():
    iron, pyrite, site = Mention(5, 6, "commodity"), Mention(4, 7, "mineral"), Mention(0, 3, "site")
    assert longest([iron, pyrite, site]) == [site, pyrite]
