"""What staff decided. The ledger keeps it, and every build applies it to the records and to the names of units."""

import hashlib
import json
from collections.abc import Collection, Iterable, Sequence
from itertools import product
from typing import Literal, NamedTuple

from geology.text import fold
from graph_store.contents import INFERRED
from kg_builder.cells import Claim
from kg_builder.ledger import Ledger
from kg_builder.records import Reading, Record

Kind = Literal["merge", "missing", "doubted"]

_ID_LENGTH = 10


class Item(NamedTuple):
    """Something to decide."""

    kind: Kind
    subject: Sequence[str]
    """Two units' names; or a 档号, a type and a value."""
    score: float
    reason: str
    """For staff only: it may count and cite secret holdings."""
    basis: Sequence[Sequence[str]]
    """Each unit's spellings; or, alone, the values of that type which the holding records."""
    title: str = ""

    @property
    def id(self) -> str:
        subject = sorted(self.subject) if self.kind == "merge" else list(self.subject)
        return hashlib.sha256(json.dumps([self.kind, subject]).encode()).hexdigest()[:_ID_LENGTH]

    @property
    def holding(self) -> str:
        """As the ledger keys it."""
        return fold(self.subject[0])

    @property
    def claim(self) -> Claim:
        _, type, value = self.subject
        return Claim(type, type, value)


class Decision(NamedTuple):
    item: Item
    accepted: bool
    released: bool
    """Whether visitors may see an accepted fact too."""
    time: str


class Decisions:
    """In the order in which they were taken."""

    def __init__(self, decisions: Iterable[Decision]) -> None:
        self.by_id = {decision.item.id: decision for decision in decisions}
        self._accepted_facts: dict[str, list[Decision]] = {}
        for decision in self.by_id.values():
            if decision.accepted and decision.item.kind != "merge":
                self._accepted_facts.setdefault(decision.item.holding, []).append(decision)

    @classmethod
    def read(cls, ledger: Ledger) -> "Decisions":
        return cls(Decision(Item(*item), *rest) for item, *rest in ledger.recall("decisions") or ())

    def write(self, ledger: Ledger) -> None:
        ledger.note("decisions", list(self.by_id.values()))

    def pairs(self, accepted: bool) -> list[tuple[str, str]]:
        """The spellings that are one unit, or are not. All of each side count, since a view may have only some."""
        verdicts = {
            (min(pair), max(pair)): decision.accepted
            for decision in self.by_id.values()
            if decision.item.kind == "merge"
            for pair in product(*decision.item.basis)
        }
        return [pair for pair, verdict in verdicts.items() if verdict == accepted]

    def released(self) -> list[Item]:
        return [decision.item for decision in self.by_id.values() if decision.released]

    def amend(self, holding: str, reading: Reading | None, withheld: Collection[Claim]) -> Reading | None:
        """Visitors get only the released facts, and none whose value is `withheld`."""
        if not reading or not (decisions := self._accepted_facts.get(holding)):
            return reading
        staff = _amended(reading.staff, [decision.item for decision in decisions])
        shown = [
            item
            for item, _, released, _ in decisions
            if item.kind == "doubted" or (released and item.claim not in withheld)
        ]
        public = reading.public and _amended(reading.public, shown)
        return Reading(staff, staff if public == staff else public, reading.remarks)


def recorded(record: Record, type: str) -> list[str]:
    return sorted(
        claim.value for claim, source in record.facts.items() if claim.relation == type and source != INFERRED
    )


def _amended(record: Record, items: Sequence[Item]) -> Record:
    wrong = {item.claim for item in items if item.kind == "doubted"}
    record = record._replace(facts={claim: source for claim, source in record.facts.items() if claim not in wrong})
    for item in items:
        # Once the catalogue itself says more, its word counts and the inference lapses.
        if item.kind == "missing" and set(recorded(record, item.claim.type)) <= set(item.basis[0]):
            record.facts.setdefault(item.claim, INFERRED)
    return record
