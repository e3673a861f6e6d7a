"""Chips, bars and pages."""

import pytest

from diwen.regression import read_table
from tests.conftest import SAMPLE
from tests.web.archives import ALTERATION, STAFF, ids

CASES = SAMPLE.parents[2] / "tests/templates/cases.txt"


def chips(reply):
    return {chip["text"]: chip["id"] for chip in reply["display"]["chips"]}


def test_removing_a_chip_is_asking_without_it(client):
    reply = client.ask("哈密2010年以后做过钻探的铜矿报告有哪些")
    wider = client.about(reply, "refine", remove=chips(reply)["做过钻探"])
    assert wider == client.ask("哈密2010年以后的铜矿报告有哪些")


def test_a_conversation_goes_on_from_a_click(client):
    reply = client.ask("哈密2010年以后的铜矿报告有哪些")
    wider = client.about(reply, "refine", remove=chips(reply)["位于哈密市"])
    assert ids(client.ask("那金矿呢", context=wider["context"])) == ids(client.ask("2010年以后的金矿报告有哪些"))


@pytest.mark.parametrize(
    "question",
    [
        "铜矿资料按年份统计",
        "按年代统计资料份数",
        "各地州有多少份资料",
        "资料最多的3个矿种",
        "哈密和阿勒泰哪个资料多",
        "按汇交人统计资料份数",
        "按形成单位统计资料份数",
        "按行政区统计资料份数",
        "最新的5份资料按矿种统计",
    ],
)
def test_a_bar_leads_to_the_holdings_that_it_counts(client, question):
    reply = client.ask(question, limit=1000)
    assert reply["groups"]
    for group in reply["groups"]:
        behind = client.about(reply, "refine", narrow=group["key"])
        assert behind["kind"] == "holdings"
        explained = f"其中{group['count']}份直接记作{group['key']}" in behind["headline"]
        assert behind["total"] == group["count"] or (explained and behind["total"] > group["count"])


def test_a_value_leads_to_its_holdings(client):
    reply = client.about(client.ask("哈密的资料涉及哪些矿种"), "refine", narrow="镍")
    assert ids(reply) == ids(client.ask("哈密有哪些镍矿资料")) != []


def test_pages_cover_the_answer_once(client):
    question = "有哪些铜矿资料"
    whole, first = client.ask(question, limit=1000), client.ask(question, limit=3)
    pages = [client.about(first, "refine", offset=offset, limit=3) for offset in range(0, whole["total"], 3)]
    assert [number for page in pages for number in ids(page)] == ids(whole)
    assert ids(client.ask("下一页", context=pages[1]["context"], limit=3)) == ids(pages[2])


def test_passages_take_every_action(client):
    reply = client.ask("哈密有哪些报告提到绢云母化")
    assert list(chips(reply)) == ["位于哈密市", "原文提到“绢云母化”"]
    assert client.about(reply, "refine", remove="conditions.0")["passages"] == client.ask(ALTERATION)["passages"]
    assert ids(client.about(reply, "refine", remove="sought")) == ids(client.ask("哈密有哪些资料"))
    assert [node["name"] for node in client.about(reply, "graph")["nodes"] if node["type"] == "holding"] == ["000103"]
    assert (reply["display"]["mapped"], client.about(reply, "map")["total"]) == (False, 1)
    assert "最可靠的找矿标志" in client.about(reply, "export", format="csv").text

    first = client.ask("哪些报告提到矿体", limit=1)
    second = client.about(first, "refine", offset=1, limit=1)
    assert first["passages"] + second["passages"] == client.ask("哪些报告提到矿体", limit=2)["passages"]


def test_cards_carry_the_chief_facts(client):
    card = client.ask("档号000104的详细信息")["display"]["cards"]["000104"]
    assert (card["commodity"], card["stage"], card["secrecy"]) == (["钼", "铜"], ["勘探"], ["公开"])


def test_only_answers_with_sheets_are_mapped(client):
    assert client.ask("有哪些区域调查资料")["display"]["mapped"]
    assert not client.ask("红柳梁的铜矿普查报告")["display"]["mapped"]


@pytest.mark.parametrize("edit", [{"remove": "conditions.9"}, {"remove": "shape"}, {"narrow": "乌有"}])
def test_a_click_on_what_is_not_there_is_declined(client, edit):
    reply = client.ask("铜矿资料按年份统计")
    declined = client.about(reply, "refine", **edit)
    assert (declined["kind"], declined["context"]) == ("declined", reply["context"])


@pytest.mark.parametrize(
    ("route", "body"),
    [
        ("refine", {"context": None, "offset": 0}),
        ("refine", {"context": {"query": {}}}),
        ("refine", {"context": {"query": {}}, "offset": -1}),
        ("refine", {"context": {"query": {}}, "offset": 0, "remove": "ranking"}),
        ("graph", {"context": {"query": {"shape": "DROP"}}}),
        ("map", {}),
        ("map", []),
        ("export", {"context": {"query": {}}, "format": "exe"}),
        ("export", {"context": {"query": {"shape": "employers"}}}),
        ("holding", {"id": 101}),
        ("complete", {"text": "铜" * 501}),
    ],
)
def test_unusable_requests(client, route, body):
    response = client.post(f"/api/v1/{route}", json=body)
    assert (response.status_code, response.json()["code"]) == (422, "invalid_request")


def test_every_kind_of_answer_takes_every_action(client):
    """One question of the regression table for each way in which a query can be put together."""
    seen = set()
    for case in read_table(CASES):
        reply = client.ask(case.question, STAFF)
        if not reply.get("display"):
            continue
        query = reply["context"]["query"]
        form = (query["shape"], *(key for key in query if query[key]), *{c["kind"] for c in query["conditions"]})
        if form in seen:
            continue
        seen.add(form)
        for chip in filter(None, chips(reply).values()):
            assert len(chips(client.about(reply, "refine", STAFF, remove=chip))) == len(chips(reply)) - 1, case
        if reply["kind"] in ("values", "groups") and reply["total"]:
            key = reply["values"][0] if reply["kind"] == "values" else reply["groups"][0]["key"]
            assert client.about(reply, "refine", STAFF, narrow=key)["kind"] == "holdings", case
        for route in ("graph", "map", "export"):
            client.about(reply, route, STAFF)
    assert len(seen) > 15
