"""Conversations through a real Rasa."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from diwen.regression import read_table, replies_to, run_table
from scripts.rasa.environment import ROOT
from tests.rasa.asking import DRILLED_COPPER, SECRET_ID, ids, without_context

VAGUE = "我想找点资料"
ASKS_REGION, ASKS_COMMODITY = "哪个地区", "什么矿种"
HOURS = "周一至周五"


def test_the_regression_table(stack):
    cases = read_table(ROOT / "tests/templates/cases.txt")
    assert not (failures := list(run_table(cases, stack.ask))), "\n".join(failures)


def test_replies_are_those_given_in_process(stack, assistant):
    cases = read_table(ROOT / "tests/templates/cases.txt")
    for (case, reply), (_, expected) in zip(
        replies_to(cases, stack.ask), replies_to(cases, assistant.ask), strict=True
    ):
        if "form" not in reply.context:
            assert without_context(reply) == without_context(expected), case


@pytest.mark.parametrize(
    ("messages", "meant"),
    [
        (["哈密", "铜矿"], "哈密有哪些铜矿资料"),
        (["不限", "铜"], "有哪些铜矿资料"),
        (["富蕴县", "都可以"], "富蕴县有哪些资料"),
        (["不限", "不限"], "列出所有资料"),
        (["哈密的铜矿"], "哈密有哪些铜矿资料"),
        (["铜矿", "哈密"], "哈密有哪些铜矿资料"),
        (["乌有县", VAGUE, "哈密", "铜矿"], "哈密有哪些铜矿资料"),
        (["哈密", "几点开门", "铜矿"], "哈密有哪些铜矿资料"),
        (["哈密", "个人借阅", "铜矿"], "哈密有哪些铜矿资料"),
        (["哈密", "铜矿", "那金矿呢"], "哈密有哪些金矿资料"),
        (["哈密", "富蕴县有哪些资料"], "富蕴县有哪些资料"),
        (["哈密", "算了", "铜矿资料"], "有哪些铜矿资料"),
        (["哈密", "铜矿", VAGUE, "富蕴县", "不限"], "富蕴县有哪些资料"),
    ],
)
def test_the_form(stack, assistant, messages, meant):
    expected = assistant.ask(meant)
    assert without_context(stack.talk(VAGUE, *messages)) == without_context(expected)
    sender = "-".join(messages)
    assert [stack.tell_rasa(sender, message) for message in (VAGUE, *messages)][-1] == expected.text


def test_the_form_asks_with_options_that_answer_it(stack):
    where = stack.ask(VAGUE)
    assert (where.kind, ASKS_REGION in where.text) == ("clarify", True)
    for region in where.options:
        which = stack.ask(region, where.context)
        assert (which.kind, ASKS_COMMODITY in which.text) == ("clarify", True), region
    for commodity in which.options:
        assert stack.ask(commodity, which.context).total, commodity


def test_an_unknown_name_in_the_form_is_declined_and_asked_again(stack):
    reply = stack.talk(VAGUE, "乌有县")
    assert (reply.kind, "乌有县" in reply.text, ASKS_REGION in reply.text) == ("declined", True, True)


def test_an_older_context_resumes_from_where_it_was(stack, assistant):
    first = stack.ask("哈密有哪些铜矿资料")
    half_filled = stack.talk(VAGUE, "富蕴县", context=first.context)
    assert ids(stack.ask("金矿", first.context)) == ids(assistant.ask("哈密有哪些金矿资料"))
    assert ids(stack.ask("铜矿", half_filled.context)) == ids(assistant.ask("富蕴县有哪些铜矿资料"))


def test_the_manuals_stories(stack):
    hours = stack.ask("请问你们几点开门？")
    assert (hours.kind, HOURS in hours.text) == ("chat", True)
    borrowing = stack.talk("哈密有哪些铜矿资料", "怎么借阅资料")
    (button,) = borrowing.suggestions
    assert "身份证" in (told := stack.ask(button, borrowing.context)).text
    assert ids(stack.ask("那富蕴县呢", told.context)) == {"000117", "000118"}


def test_a_long_conversation_outlives_its_trimmed_tracker(stack, assistant):
    said = [stack.tell_rasa("long", message) for message in ("哈密有哪些铜矿资料", *["几点开门"] * 12, "那金矿呢")]
    assert said[-1] == assistant.ask("哈密有哪些金矿资料").text
    assert ids(stack.talk(*[VAGUE] * 40, "富蕴县", "铜矿")) == {"000117", "000118"}


@pytest.mark.parametrize("visitors", [20, 50])
def test_interleaved_conversations_stay_apart(stack, assistant, visitors):
    def converse(number):
        region, year, staff = ("哈密", "富蕴县", "和静县")[number % 3], 1960 + number, bool(number % 2)
        reply = stack.talk(VAGUE, region, "不限", f"只要{year}年以后的", staff=staff)
        assert without_context(reply) == without_context(assistant.ask(f"{region}{year}年以后有哪些资料", staff=staff))
        return reply.context["conversation"]

    with ThreadPoolExecutor(visitors) as pool:
        assert len(set(pool.map(converse, range(visitors)))) == visitors


def test_rights_are_decided_on_each_request(stack):
    staff = stack.ask(DRILLED_COPPER, staff=True)
    assert SECRET_ID in ids(staff)
    assert ids(stack.ask("只要详查的", staff.context)) == {"000103"}
    sender = staff.context["conversation"]
    for metadata in ({}, {"staff": True}, {"grant": "0.0"}, {"grant": {"staff": True}}):
        assert SECRET_ID not in stack.tell_rasa(sender, DRILLED_COPPER, **metadata)


@pytest.mark.parametrize("typed", ["/restart", " /session_start", "/back", "/opening_hours", '/search{"memory": 1}'])
def test_a_typed_payload_is_plain_text(stack, assistant, typed):
    reply = stack.talk("哈密有哪些铜矿资料", typed)
    assert reply.kind == assistant.ask(typed).kind
    assert ids(stack.ask("那富蕴县呢", reply.context)) == {"000117", "000118"}


def test_payloads_work_on_rasas_own_channel(stack, assistant):
    assert stack.tell_rasa("payloads", '/search{"region": "哈密"}') == assistant.ask("哈密的资料").text
    assert stack.tell_rasa("payloads", "/greeting") == assistant.ask("你好").text
    assert HOURS in stack.tell_rasa("payloads", "/opening_hours")
    assert "没有读懂" in stack.tell_rasa("payloads", "/search{")
