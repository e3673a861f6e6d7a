import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.unit_spellings import TUNING, make_archive, pair_scores
from geology.unit_words import repair
from kg_builder.alignment.evidence import count_clues
from kg_builder.alignment.units import merge_units
from kg_builder.cells import Claim

BUREAU = "新疆维吾尔自治区地质矿产勘查开发局"
TEAM = f"{BUREAU}第一地质大队"
STAFF, OTHERS = "赵甲 钱乙 孙丙 李丁", "周戊 吴己 郑庚 王辛"


def work(unit, people=STAFF, region="富蕴县", count=1, role="producer"):
    facts = [Claim(role, "organisation", unit), Claim("region", "region", region), Claim("year", "year", "1990")]
    return [facts + [Claim("author", "person", name) for name in people.split()]] * count


def merged(holdings, **decisions):
    return merge_units(count_clues(holdings), **decisions)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("新彊地矿局第六地址大对", "新疆地矿局第六地质大队"),
        ("新疆地质矿产勘查发局", "新疆地质矿产勘查开发局"),
        ("新疆地质质调查院", "新疆地质调查院"),
        ("甘肃省地矿局第一文水工程地质大队", "甘肃省地矿局第一水文工程地质大队"),
        ("陕西省地质调查院", "陕西省地质调查院"),
        ("中信矿业有限公司", "中信矿业有限公司"),
        ("长沙矿冶研究院", "长沙矿冶研究院"),
        ("第十一地质大队", "第十一地质大队"),
    ],
)
def test_repair(typed, meant):
    assert repair(typed) == meant


@pytest.mark.parametrize(
    ("full", "variant", "people"),
    [
        (TEAM, "新疆地矿局第一地址大队", ""),
        (TEAM, f"{BUREAU}第一地货大队", ""),
        (TEAM, f"{BUREAU}第一地质质大队", ""),
        (TEAM, f"{BUREAU}第一地质大", STAFF),
        (f"{BUREAU}第一水文工程地质大队", "新疆地矿局第一水义工程地质大队", STAFF),
        ("西安地质矿产研究所", "西安地矿所", ""),
        ("新疆地质调查院", "新疆地质调香院", ""),
        ("湖北地质局鄂东南地质大队", "湖北地质局鄂东香地质大队", STAFF),
        ("新疆城市地质调查院", "新疆成市地质调查院", STAFF),
        ("新疆远岭矿业有限公司", "新疆岭远矿业有限公司", STAFF),
        ("四川省地质环境监测总站", "地质环境总站", STAFF),
        ("中国科学院地球化学研究所", "中科院地化所", STAFF),
        ("新疆地质环境监测总站", "新疆地质环境总站", STAFF),
        ("新疆远岭矿业开发有限责任公司", "远岭矿业", STAFF),
        ("新疆远岭矿业有限公司", "新疆远玲矿业有限公司", STAFF),
    ],
)
def test_variants_take_the_fullest_sound_spelling(full, variant, people):
    assert merged(work(full, count=5) + work(variant, people)).names == {full: full, variant: full}


@pytest.mark.parametrize("count", [1, 5])
@pytest.mark.parametrize(
    ("one", "other"),
    [
        (TEAM, f"{BUREAU}第十一地质大队"),
        (TEAM, f"{BUREAU}第一水文工程地质大队"),
        (TEAM, f"{BUREAU}第一区调大队"),
        (TEAM, f"{TEAM}二分队"),
        (TEAM, BUREAU),
        (TEAM, "新疆有色地质勘查局第一地质大队"),
        (TEAM, "甘肃省地质矿产勘查开发局第一地质大队"),
        ("山西省地质调查院", "陕西省地质调查院"),
        ("新疆地质调查院", "新疆地质调查局"),
        ("新疆地质局", "新疆地质调查局"),
        ("新疆地矿局物探大队", "新疆地矿局化探大队"),
        ("新疆地矿局物探大队", "新疆地矿局物化探大队"),
        ("新疆地矿局哈密地质大队", "新疆地矿局喀什地质大队"),
        ("西安地质调查中心", "成都地质调查中心"),
        ("中国地质大学(北京)", "中国地质大学(武汉)"),
        ("中国冶金地质总局", "中国冶金地质总局西北局"),
        ("新疆有色地勘局701队", "新疆有色地勘局706队"),
        ("湖北省地质调查院", "湖北省地质环境监测院"),
        ("湖北省冶金设计院", "湖北省冶金研究院"),
        ("湖北省地质调查院", "湖北省地质勘查院"),
        ("湖北省地质调查院", "湖北省城市地质调查院"),
        ("湖北省地质科学研究院", "湖北省地质学校"),
        ("湖北省地矿局", "湖北省地调局"),
        ("湖北省冶金研究所", "湖北省冶金地质研究所"),
        ("湖北省地质局第一地质大队", "湖北省地质局第一非金属地质大队"),
        ("湖北省地质局鄂东地质大队", "湖北省地质局鄂东南地质大队"),
        ("江西省地矿局赣南地质调查大队", "江西省地矿局赣西地质调查大队"),
        ("中国地质科学院地质研究所", "中国科学院地质研究所"),
        ("中国地质科学院地质研究所", "中国地质科学院地质力学研究所"),
        ("长沙矿山研究院", "长沙矿冶研究院"),
        ("湖北远岭矿业有限公司", "湖北远岭煤业有限公司"),
        ("湖北省地矿局", "湖北省矿务局"),
        ("大冶铁矿", "大冶铜矿"),
        ("吉林省国土资源局", "吉林市国土资源局"),
        ("武汉大学", "武汉工业大学"),
    ],
)
def test_siblings_stay_apart_though_their_people_are_the_same(one, other, count):
    for first, second in (one, other), (other, one):
        merging = merged(work(first, count=5) + work(second, count=count))
        assert merging.names == {one: one, other: other}


def test_a_proper_name_one_character_off_needs_shared_people_and_rarity():
    full, other = "新疆远岭矿业有限公司", "新疆远川矿业有限公司"
    assert merged(work(full, count=5) + work(other, OTHERS)).names[other] == other
    assert merged(work(full, count=5) + work(other, count=5)).names[other] == other


@pytest.mark.parametrize("other", ["新疆新远岭矿业有限公司", "新疆岭远矿业有限公司"])
def test_two_companies_in_common_use_wait_for_review(other):
    full = "新疆远岭矿业有限公司"
    merging = merged(work(full, count=5) + work(other, count=3))
    assert merging.names == {full: full, other: other}
    assert [doubt[:2] for doubt in merging.doubts()] == [(other, full)]


@pytest.mark.parametrize(
    ("full", "short"), [("四川远川矿业开发有限公司", "远川矿业"), ("甘肃省兰州市国土资源局", "兰州国土局")]
)
def test_a_short_name_in_common_use_is_merged(full, short):
    assert merged(work(full, count=5) + work(short, count=3)).names[short] == full


def test_a_reason_names_a_shared_province_once():
    (doubt,) = merged(work("新疆地质调查院", count=5) + work("新疆地质勘查院", region="和静县")).doubts()
    assert "工作地区都在新疆，但没有重合" in doubt.reason


def test_a_slip_does_not_bridge_two_institutes():
    one, other = "新疆地质调查院", "新疆地质勘查院"
    names = merged(work(one, count=5) + work(other, count=4) + work("新疆地质查院")).names
    assert names[one] != names[other]


GANSU = "甘肃省地质矿产勘查开发局第一地质大队"
BOTH = work(TEAM, count=5) + work(GANSU, OTHERS, "玛曲县", count=5)


def test_a_bare_name_goes_to_the_team_whose_people_and_places_it_has():
    assert merged(BOTH + work("第一地质大队", OTHERS, "玛曲县")).names["第一地质大队"] == GANSU
    assert merged(BOTH + work("第一地质大队")).names["第一地质大队"] == TEAM


def test_a_bare_name_that_two_teams_use_goes_to_neither():
    merging = merged(BOTH + work("第一地质大队", count=2) + work("第一地质大队", OTHERS, "玛曲县"))
    assert merging.names["第一地质大队"] == "第一地质大队"
    assert {doubt.other for doubt in merging.doubts()} == {TEAM, GANSU}


def test_rules_are_overruled_by_work_in_another_province():
    assert merged(work(TEAM, count=5) + work("第一地质大队", OTHERS, "玛曲县")).names["第一地质大队"] == "第一地质大队"


def test_an_approver_is_not_credited_with_the_authors():
    facts = work(TEAM)[0] + [Claim("approver", "organisation", "新疆国土资源厅")]
    clues = count_clues([facts])
    assert clues[TEAM].keys() - clues["新疆国土资源厅"] == {f"p{name}" for name in STAFF.split()}


def test_a_renamed_institute_waits_for_review_and_decisions_prevail():
    old, new = pair = "西安地质矿产研究所", "西安地质调查中心"
    holdings = work(old, count=2) + work(new, count=5)
    (doubt,) = merged(holdings).doubts()
    assert doubt[:2] == pair
    assert "赵甲" in doubt.reason or "孙丙" in doubt.reason
    assert len(set(merged(holdings, same=[pair]).names.values())) == 1
    assert merged(holdings, apart=[pair]).doubts() == []


@pytest.mark.parametrize("variant", ["新疆地矿局一队", f"{BUREAU}第一地货大队"])
def test_staff_can_part_what_a_build_merges(variant):
    assert merged(work(TEAM, count=5) + work(variant), apart=[(variant, TEAM)]).names[variant] == variant


def test_nothing_merges_to_nothing():
    assert merged([]).names == {}


WORDS = "新疆 甘肃 地矿局 有色 第 一 十 0 水文 地质 地址 队 分队 院 公司 远 ( )".split()


@settings(deadline=None, max_examples=60)
@given(st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=6).map("".join), max_size=8), st.randoms())
def test_any_spellings_merge_alike_in_any_order(spellings, random):
    holdings = [facts for spelling in spellings for facts in work(spelling)]
    merging = merged(holdings)
    random.shuffle(holdings)
    assert merged(holdings).names == merging.names
    assert all(merging.names[name] == name for name in merging.names.values())
    assert all(doubt.name != doubt.other for doubt in merging.doubts())


def test_an_archive_of_three_provinces():
    archive = make_archive(TUNING[:3], seed=1)
    precision, recall = pair_scores(merged(archive.holdings).names, archive.truth)
    assert precision > 0.98
    assert recall > 0.93
