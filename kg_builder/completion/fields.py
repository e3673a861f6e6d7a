"""A field that suggestions may fill: who has it, who lacks it, and which values each holding could take."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from geology.ontology import RELATIONS
from kg_builder.completion.archive import AREAS, Archive
from kg_builder.completion.calibration import Guesses
from kg_builder.completion.graph import Graph, Ints, Scorer
from kg_builder.completion.models.counting import row_sizes

_BOUNDS = {"belt": ["province"], "commodity": [], "region": list(AREAS)}
SUGGESTED = tuple(_BOUNDS)
CHINESE = {type: RELATIONS[type].chinese for type in SUGGESTED} | {"region": "县级行政区"}
_SURVEY = re.compile("区域地质|水文地质|工程地质|环境地质|地质环境|地质灾害|地下水|水源|地震|遥感|地层|古生物")
_TITLE_ENDING = 6
_LEAST_KIND = 10


class Field:
    def __init__(self, archive: Archive, graph: Graph, type: str) -> None:
        self.archive, self.graph, self.type = archive, graph, type
        self.relation = graph.relations.index(type)
        self.values = graph.ends(self.relation)
        self.answers = graph.links(self.relation)[:, self.values]
        """Entities × values."""
        self.filled = np.flatnonzero(row_sizes(self.answers))
        self.overall = self.answers.sum(0) / self.answers.nnz
        self.implied = self._relations(AREAS if type == "region" else ())
        """The relations that follow from this one, and so would give it away."""

    def guesses(self, scorer: Scorer, seen: Graph, holdings: Ints) -> Guesses:
        """A value is possible only if `seen` records it inside the divisions where it places the holding."""
        possible = np.ones((len(holdings), len(self.values)), bool)
        for area in map(seen.links, self._relations(_BOUNDS[self.type])):
            recorded_there = (area[holdings] @ (area.T @ seen.links(self.relation)[:, self.values])).toarray() > 0
            possible &= recorded_there | (row_sizes(area)[holdings, None] == 0)
        return Guesses(np.nan_to_num(scorer.scores(holdings, self.relation, self.values)), possible)

    @cached_property
    def blanks(self) -> dict[int, float]:
        """The holdings that lack it, each with the chance that it should have one: a survey seeks no commodity.

        That chance is how often holdings of its kind have one, set against how often fields are filled in where they
        apply (Elkan and Noto 2008). A kind gets the benefit of two standard errors.
        """
        kinds = self._kinds()
        have = Counter(kinds[holding] for holding in self.filled.tolist())
        sizes = Counter(kinds.values())
        usual = min(0.99, float(np.mean([have[kinds[h]] / sizes[kinds[h]] for h in self.filled.tolist()])))
        chances = {}
        for kind, size in sizes.items():
            share = min(usual, have[kind] / size + 2 * np.sqrt(usual * (1 - usual) / size))
            chances[kind] = float((1 - usual) * share / (usual * (1 - share)))
        settled = {*self.filled.tolist()}
        return {
            holding: chances[kind]
            for holding, kind in kinds.items()
            if holding not in settled and (self.graph.entities[holding], self.type) not in self.archive.inferred
        }

    def _kinds(self) -> dict[int, str]:
        """A holding's 资料类别; or the survey that its title names; or the longest ending that enough titles share."""
        titles = self.archive.titles
        named = {name: found[0] for name, title in titles.items() if (found := _SURVEY.search(title))}
        named |= {holding: value for holding, relation, value in self.archive.facts if relation == "category"}
        endings = {
            name: [titles[name][-n:] for n in range(_TITLE_ENDING, 0, -1)] for name in titles.keys() - named.keys()
        }
        sizes = Counter(ending for found in endings.values() for ending in found)
        named |= {name: next((e for e in found if sizes[e] >= _LEAST_KIND), "") for name, found in endings.items()}
        return {number: named[name] for number, name in enumerate(self.graph.entities) if name in named}

    def _relations(self, keys: Iterable[str]) -> list[int]:
        return [self.graph.relations.index(key) for key in keys if key in self.graph.relations]
