"""Derives a view from its own records alone, so that no other holding can show through it.

A whole view is the difference from an empty one, so building and revising are one function.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple, TypeVar

from geology.commodities import CLASS_OF
from geology.normal_forms import number_of
from geology.ontology import DOER_ROLES, HIERARCHIES, RELATIONS
from geology.people import name_key
from geology.regions import gazetteer
from geology.units import parent_units
from graph_store.contents import Contents, Edge, Entity, Passage, Report, Text
from kg_builder.alignment.evidence import count_clues
from kg_builder.alignment.units import merge_units
from kg_builder.cells import Claim
from kg_builder.records import Record

_EMPLOYEE_ROLES = ("author", "leader")
_HIERARCHY_SOURCES = {"region": "行政区划表", "commodity": "矿种分类表", "organisation": "单位名称"}

K = TypeVar("K", str, tuple[str, str])
V = TypeVar("V", bound=str | tuple[str, ...])
Counts = dict[str, int]
Renamings = dict[str, dict[str, str]]
"""By type."""
FetchPassages = Callable[[str], Sequence[Passage]]


class Rulings(NamedTuple):
    """The pairs of units' spellings that staff joined, and parted."""

    same: Sequence[tuple[str, str]] = ()
    apart: Sequence[tuple[str, str]] = ()


NO_RULINGS = Rulings()


@dataclass
class Tally:
    """All that a view's holdings share, counted so that a holding can be taken out again. No count is zero."""

    holdings: int = 0
    reports: int = 0
    facts: Counts = field(default_factory=dict)
    """By type."""
    filled: Counts = field(default_factory=dict)
    """By relation, the holdings that have it."""
    spelt: Counts = field(default_factory=dict)
    """People as they are written."""
    clues: dict[str, Counts] = field(default_factory=dict)
    """Units as they are written, each with its people, places and years."""
    rulings: str = ""
    """Those under which the units were last merged."""
    merged: Renamings = field(default_factory=dict)
    """The spellings that are not themselves the name."""
    linked: dict[str, Counts] = field(default_factory=dict)
    parents: Renamings = field(default_factory=dict)
    employment: dict[str, Counts] = field(default_factory=dict)
    """By person, then by a relation and a unit with a space between."""


def derive_view(
    records: Sequence[Record], passages: FetchPassages, tally: Tally | None = None, rulings: Rulings = NO_RULINGS
) -> Contents:
    """`records` are in the order of their 档号, which the edges keep."""
    return derive_changes(tally or Tally(), [], records, passages, lambda spellings: [], rulings)[1]


def derive_changes(
    tally: Tally,
    old: Sequence[Record],
    new: Sequence[Record],
    passages: FetchPassages,
    unchanged_with: Callable[[Collection[tuple[str, str]]], list[Record]],
    rulings: Rulings,
) -> tuple[Contents, Contents]:
    """What to remove from the tallied view, and what to add, when `new` replace `old`. Updates the tally."""
    merged_before, parents_before = dict(tally.merged), dict(tally.parents)
    names_before, spellings_before = _names(tally), _spellings(tally)
    linked_before = {type: set(tally.linked.get(type, ())) for type in HIERARCHIES}
    # One new spelling can rename a unit in holdings that did not change themselves.
    if renamed := _merge_spellings(tally, old, new, rulings):
        others = unchanged_with(renamed)
        old, new = [*old, *others], [*new, *others]
    removed, left = _holdings(old, merged_before, passages, tally, -1)
    added, joined = _holdings(new, tally.merged, passages, tally, 1)

    employers_before, employers = set[Edge](), set[Edge]()
    for person in left.keys() | joined.keys():
        jobs = tally.employment.pop(person, {})
        employers_before.update(_employers(person, jobs))
        _count(jobs, left.get(person, ()), -1)
        _count(jobs, joined.get(person, ()), 1)
        employers.update(_employers(person, jobs))
        if jobs:
            tally.employment[person] = jobs
    for type in HIERARCHIES:
        if (names := tally.linked.get(type, {}).keys()) != linked_before[type]:
            tally.parents[type] = dict(_climb(sorted(names), _parent_finder(type, names)))

    before = names_before, _shared_edges(parents_before, employers_before), spellings_before
    after = _names(tally), _shared_edges(tally.parents, employers), _spellings(tally)
    for contents, (has, has_edges, spells), (lacks, lacks_edges, other_spells) in (
        (removed, before, after),
        (added, after, before),
    ):
        for type, only in _difference(has, lacks):
            contents.entities[type] = [Entity(name, number_of(type, name)) for name in only]
        contents.edges.update(_difference(has_edges, lacks_edges))
        contents.spellings.update((type, dict(only)) for type, only in _difference(spells, other_spells))
    return removed, added


def _merge_spellings(
    tally: Tally, old: Sequence[Record], new: Sequence[Record], rulings: Rulings
) -> list[tuple[str, str]]:
    """Returns the spellings that stay in use, but now stand for another name."""
    people = set(tally.spelt)
    _count(tally.spelt, (claim.value for record in old for claim in record.facts if claim.type == "person"), -1)
    gone = _count_clues(tally.clues, old, -1)
    staying = {"person": set(tally.spelt), "organisation": set(tally.clues)}
    _count(tally.spelt, (claim.value for record in new for claim in record.facts if claim.type == "person"), 1)
    come = _count_clues(tally.clues, new, 1)

    merged = {}
    if tally.spelt.keys() != people:
        merged["person"] = _merge_people(tally.spelt)
    if gone != come or tally.rulings != repr(rulings):
        merged["organisation"], tally.rulings = merge_units(tally.clues, *rulings).names, repr(rulings)
    renamed = []
    for type, names in merged.items():
        before = tally.merged.get(type, {})
        tally.merged[type] = after = {other: name for other, name in names.items() if other != name}
        renamed += [(type, other) for other in {other for other, _ in before.items() ^ after.items()} & staying[type]]
    return renamed


def _count_clues(clues: dict[str, Counts], records: Sequence[Record], sign: int) -> dict[str, Counter[str]]:
    found = count_clues(record.facts for record in records)
    for spelling, counts in found.items():
        _count(clues.setdefault(spelling, {}), counts, sign)
        if not clues[spelling]:
            del clues[spelling]
    return found


def _holdings(
    records: Sequence[Record], merged: Renamings, passages: FetchPassages, tally: Tally, sign: int
) -> tuple[Contents, dict[str, list[str]]]:
    """The holdings with their own edges, counted into or out of the tally; and the jobs that they show, by person."""
    contents = Contents([record.holding for record in records])
    names = {(type, other): name for type, found in merged.items() for other, name in found.items()}
    claims = {claim for record in records for claim in record.facts}
    merging = {claim: claim._replace(value=names[claim[1:]]) for claim in claims if claim[1:] in names}
    edges: dict[tuple[str, str], list[Edge]] = defaultdict(list)
    jobs: dict[str, list[str]] = defaultdict(list)
    filled: list[str] = []
    for holding, written, texts, reports in records:
        facts: dict[Claim, str] = {}
        for claim, source in written.items():
            facts.setdefault(merging.get(claim, claim), source)
        for (relation, type, value), source in facts.items():
            edges[relation, type].append(Edge(holding.name, value, source))
        relations = {claim.relation for claim in facts}
        filled += relations
        # A 承担单位 may be the company that hired the authors' team, so it counts only without a 形成单位.
        employers = ("employer", next(filter(relations.__contains__, DOER_ROLES), None))
        units = [f"{claim.relation} {claim.value}" for claim in facts if claim.relation in employers]
        for claim in facts:
            if claim.relation in _EMPLOYEE_ROLES:
                jobs[claim.value] += units
        contents.texts += (Text(holding.name, *labelled) for labelled in texts.items())
        for digest, name in reports.items():
            contents.reports.append(Report(holding.name, holding.title, name, partial(passages, digest)))

    edges.pop(("employer", "organisation"), None)
    contents.edges = dict(sorted(edges.items()))
    for (_, type), found in edges.items():
        _count(tally.linked.setdefault(type, {}), (edge.end for edge in found), sign)
        _count(tally.facts, {type: len(found)}, sign)
    stated = (job.partition(" ")[2] for found in jobs.values() for job in found if job.startswith("employer "))
    _count(tally.linked.setdefault("organisation", {}), stated, sign)
    _count(tally.filled, filled, sign)
    tally.holdings += sign * len(records)
    tally.reports += sign * len(contents.reports)
    return contents, jobs


def _count(counts: Counts, keys: Iterable[str] | Counts, sign: int) -> None:
    for key, number in Counter(keys).items():
        counts[key] = counts.get(key, 0) + sign * number
        if not counts[key]:
            del counts[key]


def _employers(person: str, jobs: Iterable[str]) -> list[Edge]:
    """As a 工作单位 column states, or else the units that did what the person wrote or led."""
    roles = {unit: role for role, unit in sorted(job.split(" ", 1) for job in jobs)}
    stated = [job.partition(" ")[2] for job in jobs if job.startswith("employer ")]
    if stated:
        return [Edge(person, unit, RELATIONS["employer"].chinese) for unit in stated]
    return [Edge(person, unit, f"所编著或负责案卷的{RELATIONS[role].chinese}") for unit, role in roles.items()]


def _names(tally: Tally) -> dict[str, set[str]]:
    return {type: {*names, *tally.parents.get(type, {}).values()} for type, names in tally.linked.items()}


def _spellings(tally: Tally) -> dict[str, set[tuple[str, str]]]:
    return {
        type: {(other, name) for other, name in found.items() if name in tally.linked.get(type, ())}
        for type, found in tally.merged.items()
    }


def _shared_edges(parents: Renamings, employers: set[Edge]) -> dict[tuple[str, str], set[Edge]]:
    return {("employer", "organisation"): employers} | {
        (HIERARCHIES[type], type): {Edge(*pair, _HIERARCHY_SOURCES[type]) for pair in found.items()}
        for type, found in parents.items()
    }


def _difference(some: Mapping[K, set[V]], others: Mapping[K, set[V]]) -> Iterator[tuple[K, list[V]]]:
    return ((key, sorted(only)) for key, found in sorted(some.items()) if (only := found - others.get(key, set())))


def _merge_people(names: Iterable[str]) -> dict[str, str]:
    keys = {name: name_key(name) for name in sorted(names, key=lambda name: (len(name), name))}
    fullest = {key: name for name, key in keys.items()}
    return {name: fullest[key] for name, key in keys.items()}


def _parent_finder(type: str, names: Collection[str]) -> Callable[[str], str | None]:
    if type == "region":
        return lambda key: gazetteer().divisions[key].parent
    return CLASS_OF.get if type == "commodity" else parent_units(names).get


def _climb(names: Iterable[str], parent_of: Callable[[str], str | None]) -> Iterator[tuple[str, str]]:
    seen = set()
    for name in names:
        while name not in seen and (parent := parent_of(name)):
            seen.add(name)
            yield name, parent
            name = parent
