"""Random queries on a random archive, answered by the store and by plain Python."""

import csv
from collections import defaultdict
from contextlib import closing
from random import Random

import pytest

from actions.answers import Page, find
from actions.hierarchy import Hierarchy
from actions.results import Results
from cypher_templates.conditions import Between, Either, Has, Linked, Numbered, Recorded, Titled
from cypher_templates.query import Branch, Facet, Query, Ranking, Sharing
from geology.ontology import DOER_ROLES, RELATIONS
from graph_store.views import Published
from kg_builder.build import build

BUREAU = "青海省地质矿产勘查开发局"
TEAMS = [f"{BUREAU}第{number}地质大队" for number in "一二三"]
PEOPLE = ["甲一", "乙二", "丙三", "丁四", "戊五"]
CHOICES = {
    "region": ["富蕴县", "青河县", "伊州区", "哈密市", "石河子市", "安多县"],
    "commodity": ["铜", "镍", "金", "铁", "煤"],
    "method": ["钻探", "磁法测量", "激电测量", "土壤测量"],
    "scale": ["1:2000", "1:10000", "1:50000"],
    "year": [str(year) for year in range(1978, 1992)],
    "author": PEOPLE,
    "leader": PEOPLE,
    "producer": TEAMS,
    "contractor": TEAMS,
}
INCLUDES = {
    "新疆维吾尔自治区": ["阿勒泰地区", "哈密市", "石河子市"],
    "西藏自治区": ["那曲市"],
    "那曲市": ["安多县"],
    "阿勒泰地区": ["富蕴县", "青河县"],
    "哈密市": ["伊州区"],
    "有色金属": ["铜", "镍"],
    "物探": ["磁法测量", "激电测量"],
    BUREAU: TEAMS,
}
LEVELS = {
    "province": ["新疆维吾尔自治区", "西藏自治区"],
    "prefecture": ["阿勒泰地区", "哈密市", "石河子市", "那曲市"],
    "county": ["富蕴县", "青河县", "伊州区", "石河子市", "安多县"],
}
ASKABLE = [
    ("region", ("region",), [*CHOICES["region"], "阿勒泰地区", "新疆维吾尔自治区", "喀什地区"]),
    ("commodity", ("commodity",), [*CHOICES["commodity"], "有色金属"]),
    ("method", ("method",), [*CHOICES["method"], "物探"]),
    ("year", ("year",), CHOICES["year"]),
    ("person", ("author",), PEOPLE),
    ("person", ("author", "leader"), PEOPLE),
    ("organisation", DOER_ROLES, [*TEAMS, BUREAU]),
]


def widened(names):
    return {below for name in names for below in (name, *widened(INCLUDES.get(name, ())))}


@pytest.fixture(scope="module")
def archive():
    random = Random(0)
    holdings = {}
    for number in range(150):
        facts = {
            role: set(random.sample(names, random.choice([0, 1, 1, 1] if role == "year" else [0, 1, 1, 2])))
            for role, names in CHOICES.items()
        }
        facts["region"] -= {"哈密市"} if "伊州区" in facts["region"] else set()
        holdings[f"{number:04}"] = facts | {"title": random.choice(["附图", "附表", "附图及附表"])}
    return holdings


@pytest.fixture(scope="module")
def published(archive, tmp_path_factory, neo4j):
    folder = tmp_path_factory.mktemp("random")
    with (folder / "catalogue.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(
            [
                ["档号", "题名", *(RELATIONS[role].chinese for role in CHOICES)],
                *([n, h["title"], *("、".join(sorted(h[role])) for role in CHOICES)] for n, h in archive.items()),
            ]
        )
    build([folder / "catalogue.csv"], folder / "data", neo4j=neo4j)
    with closing(Published(folder / "data", neo4j)) as published:
        yield published


def random_simple(random):
    negated = random.random() < 0.25
    type, roles, names = random.choice(ASKABLE)
    low, high = random.choice([(1980, 1985), (1984, None), (None, 1983)])
    return random.choice(
        [
            *[Has(type=type, roles=roles, names=tuple(random.sample(names, random.choice([1, 1, 2]))), negated=negated)]
            * 6,
            Between(type="year", roles=("year",), low=low, high=high, negated=negated),
            Between(type="scale", roles=("scale",), high=random.choice([9999, 10000]), negated=negated),
            Recorded(type=type, roles=roles, negated=negated),
            Titled(words=random.choice(["附图", "及"]), negated=negated),
            Numbered(
                names=tuple(f"{n:04}" for n in random.sample(range(150), random.choice([1, 60]))), negated=negated
            ),
        ]
    )


def random_conditions(random, least, most):
    def one():
        if random.random() < 0.85:
            return random_simple(random)
        options = tuple(tuple(random_simple(random) for _ in range(random.randint(1, 2))) for _ in range(2))
        return Either(options=options, negated=random.random() < 0.25)

    return tuple(one() for _ in range(random.randint(least, most)))


def random_facet(random):
    type, roles, names = random.choice(ASKABLE)
    level = random.choice({"region": [None, *LEVELS], "year": [None, "decade"]}.get(type, [None]))
    return Facet(type=type, roles=roles, level=level, without=tuple(random.sample(names, random.random() < 0.15)))


def random_query(random):
    shape = random.choice(["holdings", "count", "values", "groups", "comparison", "boolean"])
    parts = {"shape": shape, "conditions": random_conditions(random, 0, 3)}
    branches = tuple(
        Branch(conditions=random_conditions(random, 1, 2), absent=absent) for absent in (False, random.random() < 0.5)
    )
    if shape in ("values", "groups") or (shape == "count" and random.random() < 0.5):
        parts |= {"facet": random_facet(random), "branches": branches * (random.random() < 0.3)}
    if shape == "groups":
        parts["ranking"] = random.choice([None, Ranking(places=random.randint(1, 2), ascending=random.random() < 0.5)])
        parts["counted"] = (
            None if parts["branches"] else random.choice([None, None, Facet(type="person", roles=("leader",))])
        )
    if shape == "comparison":
        parts["branches"] = tuple(Branch(conditions=branch.conditions) for branch in branches)
    if random.random() < 0.2:
        facet = random_facet(random)
        facet = facet.model_copy(update={"level": None}) if facet.level == "decade" else facet
        onward = Linked(type=facet.type, roles=("leader",) if facet.type == "person" else facet.roles)
        parts["sharing"] = Sharing(conditions=random_conditions(random, 1, 2), facet=facet, onward=onward)
    if random.random() < 0.15:
        parts["by_year"] = Ranking(places=random.choice([1, 8]), ascending=random.random() < 0.5)
    return Query(**parts)


def linked(facts, roles):
    return {name for role in roles for name in facts[role]}


def passes(condition, name):
    if isinstance(condition, Between):
        return (condition.low or 0) <= int(name.removeprefix("1:")) <= (condition.high or 10**9)
    return isinstance(condition, Recorded) or name in widened(condition.names)


def meets(conditions, number, facts):
    def holds(condition):
        if isinstance(condition, Either):
            return any(meets(option, number, facts) for option in condition.options)
        if isinstance(condition, Numbered):
            return number in condition.names
        if isinstance(condition, Titled):
            return condition.words in facts["title"]
        return any(passes(condition, name) for name in linked(facts, condition.roles))

    return all(holds(condition) != condition.negated for condition in conditions)


def at_level(names, level):
    if level == "decade":
        return {name[:3] + "0年代" for name in names}
    return {above for above in LEVELS[level] if names & widened([above])} if level else names


def values_of(facts, facet, conditions=()):
    names = linked(facts, facet.roles) - widened(facet.without)
    alike = [c for c in conditions if isinstance(c, Has | Between) and not c.negated and c.roles == facet.roles]
    if len(alike) == 1 and not facet.without and (isinstance(alike[0], Between) or len(widened(alike[0].names)) > 1):
        names = {name for name in names if passes(alike[0], name)}
    return at_level(names, facet.level)


def evaluate(query, archive):
    chosen = {number: facts for number, facts in archive.items() if meets(query.conditions, number, facts)}
    conditions = query.conditions
    if step := query.sharing:
        first = [facts for number, facts in archive.items() if meets(step.conditions, number, facts)]
        shared = {name for facts in first for name in values_of(facts, step.facet)}
        chosen = {n: f for n, f in chosen.items() if shared & at_level(linked(f, step.onward.roles), step.facet.level)}
    if query.by_year:
        years = sorted(
            (year for facts in chosen.values() for year in facts["year"]), reverse=not query.by_year.ascending
        )
        chosen = {
            number: facts for number, facts in chosen.items() if facts["year"] & set(years[: query.by_year.places])
        }
    if query.shape == "comparison":
        return [sum(meets(branch.conditions, *item) for item in chosen.items()) for branch in query.branches]
    if not query.facet:
        return {"count": len(chosen), "boolean": bool(chosen)}.get(query.shape, sorted(chosen))
    groups = defaultdict(dict)
    for number, facts in chosen.items():
        for name in values_of(facts, query.facet, conditions):
            groups[name][number] = facts
    counts = {
        name: len(
            {v for f in held.values() for v in values_of(f, query.counted, conditions)} if query.counted else held
        )
        for name, held in groups.items()
        if all(
            any(meets(branch.conditions, *item) for item in held.items()) != branch.absent for branch in query.branches
        )
    }
    counts = {name: count for name, count in counts.items() if count}
    if query.ranking:
        best = sorted(counts.values(), reverse=not query.ranking.ascending)[: query.ranking.places]
        counts = {name: count for name, count in counts.items() if count in best}
    return {"count": len(counts), "values": sorted(counts), "groups": counts}[query.shape]


def answer(query, view):
    reply, _ = find(query, Results(view, Hierarchy(view.names)), Page(0, 1000))
    if query.shape == "comparison":
        return [group.count for group in reply.groups]
    match query.shape:
        case "holdings":
            return sorted(holding.id for holding in reply.holdings)
        case "values":
            return sorted(reply.values)
        case "groups":
            return {group.key: group.count for group in reply.groups}
    return getattr(reply, query.shape)


@pytest.mark.parametrize("seed", range(10))
def test_the_store_agrees_with_plain_python(archive, published, seed):
    random = Random(seed)
    for query in (random_query(random) for _ in range(50)):
        assert published.read(True, lambda view, query=query: answer(query, view)) == evaluate(query, archive), repr(
            query
        )
