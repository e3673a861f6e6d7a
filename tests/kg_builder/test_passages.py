"""Finding passages in the sample's reports."""

from contextlib import closing

import pytest

from actions.answers import Page
from actions.hierarchy import Hierarchy
from actions.passages import find_passages, has_text
from actions.results import Results
from cypher_templates.conditions import Has
from cypher_templates.query import Query, Sought
from geology.text import fold
from graph_store.views import Published
from kg_builder.build import build
from tests.conftest import SAMPLE

REPORTS = SAMPLE.with_name("reports")


@pytest.fixture(scope="module")
def published(tmp_path_factory, neo4j):
    """Only the report of 000103 is released."""
    data = tmp_path_factory.mktemp("reports")
    build([SAMPLE, REPORTS], data, neo4j=neo4j)
    build(REPORTS.glob("000103*"), data, release=True, neo4j=neo4j)
    with closing(Published(data, neo4j)) as published:
        yield published


@pytest.fixture
def find(published):
    def find(words, literal=False, region=None, staff=True, page=(0, 20), names=()):
        query = Query(conditions=(Has(type="region", roles=("region",), names=(region,)),) if region else ())
        sought = Sought(words=fold(words), literal=literal, names=names)
        found = published.read(
            staff, lambda view: find_passages(query, sought, Results(view, Hierarchy(view.names)), Page(*page))
        )
        return found and found.reply

    return find


@pytest.mark.parametrize(
    ("question", "holding", "answer"),
    [
        ("红柳梁矿区的矿体产状如何", "000103", "倾向165°"),
        ("槐云坪矿区的矿体产状如何", "000159", "倾向310°"),
        ("槐云坪的矿体有多厚", "000159", "1.35米"),
        ("铜的品位是多少", "000103", "0.86%"),
        ("槐云坪的标高是多少", "000159", "海拔820"),
    ],
)
def test_the_first_passage_answers_and_is_a_quotation(find, question, holding, answer):
    first = find(question).passages[0]
    assert (first.holding, answer in first.text) == (holding, True)
    assert fold(first.text) in fold(next(REPORTS.glob(f"{holding}*")).read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    "words", ["乌桕沟的矿体产状", "红柳梁的瓦斯含量", "红柳梁的锂品位", "今天天气怎么样", "如何", '"', "A*(B:"]
)
def test_without_a_good_passage_there_is_none(find, words):
    assert (find(words), find(words, literal=True)) == (None, None)


@pytest.mark.parametrize(
    ("words", "holdings"),
    [
        ("绢云母化", {"000103", "000159"}),
        ("云母", {"000103", "000159"}),
        ("绢云母化和碳酸盐化", {"000159"}),
        ("泥石流或浮选", {"000103", "000159"}),
        ("4.7克/吨", {"000159"}),
        ("茂密有", set()),
    ],
)
def test_literal_words_are_found_as_written(find, words, holdings):
    reply = find(words, literal=True)
    assert {passage.holding for passage in (reply.passages if reply else ())} == holdings


@pytest.mark.parametrize("literal", [False, True])
def test_conditions_rights_and_pages_narrow_the_passages(find, literal):
    assert {passage.holding for passage in find("绢云母化", literal, region="河南省").passages} == {"000159"}
    assert find("绢云母化", literal, region="青海省") is None
    assert {passage.holding for passage in find("绢云母化", literal, staff=False).passages} == {"000103"}
    assert find("泥石流", literal, staff=False) is None
    second = find("绢云母化", literal, page=(1, 1))
    assert (second.total, second.passages) == (2, find("绢云母化", literal).passages[1:])


def test_a_name_that_the_graph_lacks_selects_the_reports_that_have_it(find):
    assert {passage.holding for passage in find("品位", names=("驼铃泉",)).passages} == {"000103"}
    assert find("品位", names=("乌桕沟",)) is None


def test_all_the_holdings_that_mention_a_word_are_named(find):
    assert "000103、000159" in find("绢云母化", literal=True, page=(0, 1)).headline


def test_a_view_says_whether_it_has_text(archive):
    archive.write("馆/目录.csv", "档号,题名,密级\n1,甲,公开")
    archive.write("馆/1.txt", "见硅化。")
    archive.build("馆")
    assert (archive.read(has_text), archive.read(has_text, staff=True)) == (False, True)
