"""What goes into a view comes out of it, alike on both stores."""

import pytest

from geology.errors import UnavailableError
from geology.ontology import RELATIONS, TYPES
from graph_store import interface
from graph_store.contents import Contents, Edge, Entity, Holding
from tests.graph_store.archives import archive, copper_holdings

AWKWARD = [
    *("", " ", " 前后 ", "NULL", "null", "007", "7", "1e3", "[1]", '{"a": 1}', "$p", ":Holding", "\ufeff档", "𠮷😀"),
    *('"', '""', 'a"b', "it's", "\\", '\\"', "\\n", "a,b", "\t", "\n", "a\nb", "a\r\nb", "a\rb", "a\0b"),
]


def test_any_text_survives(build, published):
    holdings = [Holding(text, text, text, index or None, text) for index, text in enumerate(AWKWARD)]
    holdings.append(Holding("长", "长" * 100_000, "长", 0, "长"))
    edges = [Edge(text, text, text) for text in AWKWARD]
    sites = [Entity(text) for text in sorted(AWKWARD, key=lambda text: not text.startswith("\ufeff"))]
    build(Contents(holdings, {"site": sites}, {("site", "site"): edges}))

    def check(view):
        nodes = view.run("MATCH (h:Holding) RETURN h.name, h.title, h.folded_title, h.year, h.source", {})
        assert sorted(nodes) == sorted(holdings)
        for text in AWKWARD:
            cypher = "MATCH (h:Holding)-[r:矿区]->(s:Site) WHERE {} RETURN h.name, s.name, r.source, s.number"
            assert view.run(cypher.format("s.name = $p"), {"p": text}) == [(text, text, text, None)]
            assert view.run(cypher.format("h.name IN $p"), {"p": [text]}) == [(text, text, text, None)]
            assert view.names.holdings_numbered(text) == [text]
        assert view.names.entities("site").keys() == set(AWKWARD)

    published.read(False, check)


def test_every_relation_of_the_ontology_is_loaded(build, published):
    ends = [(relation, target) for relation in RELATIONS.values() for target in relation.targets]
    entities = {key: [Entity("甲", 1), Entity("乙", 2)] for key in TYPES if key != "holding"}
    edges = {(relation.key, target): [Edge("甲", "乙", relation.key + target)] for relation, target in ends}
    build(Contents(archive("甲").holdings, entities, edges))

    view = published.read(False, lambda view: view)
    for relation, target in ends:
        pattern = f"(:{TYPES[relation.source].label})-[r:{relation.chinese}]->(x:{TYPES[target].label})"
        assert view.run(f"MATCH {pattern} RETURN r.source, x.number", {}) == [(relation.key + target, 2)]
    for either in ("x", "x:Person|Organisation"):
        assert view.run(f"MATCH (:Holding)-[:汇交人]->({either}) RETURN count(x)", {}) == [(2,)]
    assert view.names.relations == RELATIONS.keys()


def test_parameters_and_results_have_plain_types(build, published):
    build(archive("1", "2"))
    view = published.read(False, lambda view: view)
    years = "MATCH (h:Holding) WHERE h.year IN $p RETURN count(h)"
    assert [view.run(years, {"p": p})[0][0] for p in ([], [1985], (1, 1985), [2**40])] == [0, 2, 2, 0]
    assert view.run("MATCH (h:Holding) RETURN h.name ORDER BY h.name LIMIT $n", {"n": 1, "unused": 0}) == [("1",)]
    [(total, collected)] = view.run("MATCH (h:Holding) RETURN sum(h.year), collect(h.year)", {})
    assert (type(total), total, collected) == (int, 3970, [1985, 1985])


def test_only_labels_are_rewritten(build, published, neo4j):
    build(archive("1"))
    view = published.read(False, lambda view: view)
    cypher = "MATCH (Year:Holding) RETURN Year.name, 'a:Holding'"
    assert view.run(cypher, {}) == [("1", "a:Holding")]
    assert view.as_run(cypher) == (cypher.replace("Holding", f"Holding_diwen_{view.id}", 1) if neo4j else cypher)


def test_an_empty_view_answers(build, published):
    build(Contents())
    published.check()
    assert published.read(False, copper_holdings) == []


def test_a_slow_query_is_stopped(build, published, monkeypatch):
    build(archive(*map(str, range(300))))
    endless = (
        "MATCH (a:Holding), (b:Holding), (c:Holding), (d:Holding) "
        "WHERE (a.name + b.name) CONTAINS (c.name + d.name) RETURN count(*)"
    )
    with monkeypatch.context() as patch, pytest.raises(UnavailableError, match="查询超过"):
        patch.setattr(interface, "QUERY_SECONDS", 0.1)
        published.read(False, lambda view: view.run(endless, {}))
    assert len(published.read(False, copper_holdings)) == 300
