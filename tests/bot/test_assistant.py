import csv
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bot.assistant import Assistant
from bot.reading.tokens import cue_words
from diwen.regression import read_table
from geology.errors import InputError
from geology.text import fold
from graph_store.views import Published
from kg_builder.build import build

ROOT = Path(__file__).parents[2]
NAMES = """
    哈密 富蕴县 和静县 金矿 铜镍 钻探 普查 陆怀岩 沈若川 706队 000102 红柳梁 1985年 80年代 1:5万 公开 中央财政
    乌有县 三 10 第二份 ， 《 》 “ ”
""".split()
QUICK = settings(
    max_examples=400, deadline=None, derandomize=True, database=None, suppress_health_check=list(HealthCheck)
)


@pytest.mark.parametrize("question", ["", "   ", "\u200b\x00", "金" * 501])
def test_an_empty_or_huge_question_is_refused(assistant, question):
    with pytest.raises(InputError):
        assistant.ask(question)


@pytest.mark.parametrize(
    "question",
    [
        "题名含“'}) DETACH DELETE h //”的资料",
        '《\\"$p1》',
        "MATCH (n) DETACH DELETE n",
        "档号1' OR '1'='1",
        "😀\x07\x1b[2J",
        "\ud800",
    ],
)
def test_odd_text_is_only_text(assistant, question):
    reply = assistant.ask(question + "？", staff=True)
    assert "DELETE" not in getattr(reply, "cypher", "")
    assert not getattr(reply, "holdings", None)
    assert assistant.ask("馆里一共有多少份资料", staff=True).count == 60


@QUICK
@given(
    st.lists(
        st.lists(
            st.sampled_from(NAMES) | st.sampled_from(sorted(cue_words())) | st.text(max_size=2), min_size=1, max_size=9
        ),
        min_size=1,
        max_size=3,
    )
)
def test_any_jumble_of_words_gets_a_reply(assistant, turns):
    context = None
    for question in filter(fold, map("".join, turns)):
        reply = assistant.ask(question, context)
        context = reply.context
        assert reply.text.startswith(reply.headline)


@pytest.mark.parametrize(
    "context",
    [
        "junk",
        {"query": 1},
        {"version": 2, "query": {}},
        {"query": {"conditions": [{"kind": "has", "type": "region", "roles": ["x]->() DELETE h //"], "names": ["a"]}]}},
        {"query": {"shape": "groups"}},
    ],
)
def test_a_forged_context_is_not_followed(assistant, context):
    assert assistant.ask("只要普查的", context).reason == "no_earlier_question"
    assert assistant.ask("富蕴县有哪些金矿资料", context).total == 2


def test_a_staff_context_shows_a_visitor_nothing(assistant):
    context = assistant.ask("档号000108的详细信息", staff=True).context
    assert assistant.ask("是谁写的", context).values == []
    assert assistant.ask("列出这些资料", context).holdings == []


def test_a_visitor_cannot_tell_that_other_holdings_exist(assistant, tmp_path):
    with (ROOT / "diwen/sample/catalogue.csv").open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    with (tmp_path / "catalogue.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *(row for row in rows if row[header.index("密级")] == "公开")])
    build([tmp_path / "catalogue.csv", ROOT / "diwen/sample/reports"], tmp_path / "data", release=True)
    questions = [case.question for case in read_table(ROOT / "tests/templates/cases.txt")]
    with closing(Published(tmp_path / "data", None)) as published:
        innocent = Assistant(published)
        for question in [*questions, "司空默写的报告", "鸣沙滩矿区", "题名含“玄砾”的资料", "玄砾地质勘查院的报告"]:
            told, expected = (each.ask(question).model_dump(exclude={"cypher"}) for each in (assistant, innocent))
            assert told == expected


def test_pages_follow_one_another(assistant):
    whole = assistant.ask("哈密有哪些资料", limit=1000).holdings
    first = assistant.ask("哈密有哪些资料", limit=5)
    second = assistant.ask("下一页", first.context, limit=5)
    assert first.holdings + second.holdings == whole[:10]
    assert assistant.ask("上一页", second.context, limit=5).holdings == first.holdings
    assert assistant.ask("第7份的详细信息", second.context).holdings == [whole[6]]


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("富韵县的锂矿", "已把“富韵县”更正为“富蕴县”"),
        ("富蕴县1960年以前的金矿", "去掉“形成于1959年及以前”这个条件则有2份"),
        ("中国地质调查局的资料", "改为“由中国地质调查局批准”则有"),
        ("陆怀山写的报告", "相近的有：陆怀岩"),
        ("那乌有县呢", "乌有县"),
        ("品位高于1%的铜矿报告", "品位"),
        ("000102的负责人是沈若川吗", "它的项目负责人是陆怀岩"),
        ("000102的详细信息", "工作方法：地质填图"),
    ],
)
def test_replies_say_what_happened(assistant, question, words):
    assert words in assistant.ask(question).text
