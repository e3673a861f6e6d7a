"""Examples, completion, the holding's page, the graph and the map."""

import pytest

from actions.subgraphs import EDGES_PER_STEP, MOST_EDGES, MOST_HOLDINGS
from tests.web.archives import MARKUP, STAFF, sample_rows

SIXTH_TEAM = "新疆维吾尔自治区地质矿产勘查开发局第六地质大队"


def edges(graph):
    names = [node["name"] for node in graph["nodes"]]
    return [(names[edge["start"]], edge["label"], names[edge["end"]]) for edge in graph["edges"]]


@pytest.mark.parametrize("archive", ["client", "awkward"])
def test_examples_find_something(archive, request):
    client = request.getfixturevalue(archive)
    replies = [client.ask(example) for example in client.get("/api/v1/opening").json()["examples"]]
    assert all(reply.get("total") or reply.get("count") for reply in replies)
    assert {reply["kind"] for reply in replies} >= {"holdings", "count"}


@pytest.mark.parametrize(
    ("text", "name", "replaces"),
    [
        ("哈", "哈密市", "哈"),
        ("2010年以后富蕴", "富蕴县", "富蕴"),
        ("𠮷请问紅 柳", "红柳梁", "紅 柳"),
        ("查一下陆怀", "陆怀岩", "陆怀"),
        ("有哪些是第六地质", SIXTH_TEAM, "第六地质"),
        ("新疆地矿局第六", SIXTH_TEAM, "新疆地矿局第六"),
        ("图幅k45e", "K45E011017", "k45e"),
    ],
)
def test_completion(client, text, name, replaces):
    first = client.call("complete", text=text)["completions"][0]
    assert (first["name"], first["replaces"]) == (name, replaces)


@pytest.mark.parametrize("text", ["", " ", "\n", "哈密有哪些铜矿资料", "哈密有哪些铜", "陆怀岩", ".*", "乌有"])
def test_nothing_to_complete(client, text):
    assert client.call("complete", text=text)["completions"] == []


def test_every_fact_is_traced(client):
    for row in sample_rows():
        page = client.call("holding", STAFF, id=row["档号"])
        assert page["facts"]
        for fact in page["facts"]:
            cell = row[fact["source"]]
            assert cell or fact["source"] == "密级"
            if fact["span"]:
                assert page["texts"][fact["text"]]["text"] == cell
                assert fact["type"] != "site" or cell[slice(*fact["span"])].startswith(fact["value"])


def test_spans_count_code_points(awkward):
    page = awkward.call("holding", id="000907")
    (region,) = (fact for fact in page["facts"] if fact["type"] == "region")
    assert page["texts"][region["text"]]["text"] == MARKUP
    assert MARKUP[slice(*region["span"])] == "富蕴县"


def test_an_answers_graph_shows_why_each_holding_is_in_it(client):
    graph = client.about(client.ask("哈密做过钻探的铜矿资料"), "graph")
    holdings = [node["name"] for node in graph["nodes"] if node["type"] == "holding"]
    assert holdings
    for number in holdings:
        assert {(number, "工作方法", "钻探"), (number, "矿种", "铜")} <= set(edges(graph))


def test_edges_keep_their_direction(client):
    around = edges(client.call("node", type="region", name="伊州区"))
    assert ("伊州区", "上级行政区", "哈密市") in around
    assert ("000101", "行政区", "伊州区") in around


def test_steps_give_each_edge_once(client):
    found, step = [], {"shown": 0, "total": 1}
    while step["shown"] < step["total"]:
        step = client.call("node", type="organisation", name=SIXTH_TEAM, offset=step["shown"])
        found += edges(step)
    assert len(found) == len(set(found)) == step["total"] > EDGES_PER_STEP


def test_a_hub_is_bounded(awkward):
    hub = awkward.call("node", type="funding", name="中央财政")
    assert (len(hub["edges"]), hub["total"]) == (EDGES_PER_STEP, 1108)
    answer = awkward.about(awkward.ask("中央财政出资的资料"), "graph")
    assert (answer["shown"], answer["total"]) == (MOST_HOLDINGS, 1108)
    assert len(answer["edges"]) <= MOST_EDGES


@pytest.mark.parametrize("body", [{"type": "region", "name": "乌有县"}, {"type": "Holding) //", "name": "x"}])
def test_an_unknown_node(client, body):
    assert client.post("/api/v1/node", json=body).status_code == 404


def test_the_map_says_what_it_assumed_and_joins_one_sheets_numbers(awkward):
    footprints = awkward.about(awkward.ask("有哪些锂矿资料"), "map")["footprints"]
    assert [(f["sheets"], f["scale"], f["assumed"], f["total"]) for f in footprints] == [
        (["K-45-15"], 200_000, True, 1),
        (["K-45-15"], 100_000, False, 1),
        (["K-45-69-A", "K45E011017"], 50_000, False, 2),
    ]


def test_a_rankings_graph_has_its_leaders(client):
    reply = client.ask("资料最多的3个矿种")
    assert {group["key"] for group in reply["groups"]} <= {end for _, _, end in edges(client.about(reply, "graph"))}


def test_the_map_places_both_numberings(client):
    reply = client.ask("列出所有资料")
    covered = client.about(reply, "map")
    boxes = {footprint["sheets"][0]: footprint["box"] for footprint in covered["footprints"]}
    assert boxes["K45E011017"] == pytest.approx([88, 42 + 1 / 6, 88.25, 42 + 1 / 3])
    assert boxes["K-45-15"] == pytest.approx([86, 42, 87, 42 + 2 / 3])
    assert (covered["placed"], covered["total"]) == (4, reply["total"])
    assert not any(footprint["assumed"] for footprint in covered["footprints"])
