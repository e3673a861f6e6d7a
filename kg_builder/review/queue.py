"""What waits for review, what a build merged by itself, and what has been decided. All of it is for staff."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from pathlib import Path

from geology.errors import InputError
from geology.ontology import HOLDING_RELATIONS
from geology.text import fold
from graph_store.contents import INFERRED
from kg_builder.alignment.evidence import Clues, Profile, describe
from kg_builder.alignment.units import Merging, merge_units
from kg_builder.ledger import Ledger, read_ledger
from kg_builder.review.decisions import Decision, Decisions, Item, Kind, recorded
from kg_builder.review.offers import Offer, read_offers

# A relation that is its type's only one; but a 密级 is never inferred.
_INFERABLE = {key for key, relation in HOLDING_RELATIONS.items() if relation.targets == (key,)} - {"secrecy", "year"}


class Queue:
    """Reads the ledger as it is needed, so use it while that is open."""

    def __init__(self, ledger: Ledger, data: Path) -> None:
        self._ledger, self._data = ledger, data
        self.decisions = Decisions.read(ledger)
        self._profile = cache(lambda spelling: Profile.of([self._clues[spelling]]))

    def waiting(self) -> list[Item]:
        """Doubtful merges, then missing facts, then doubted ones; the likeliest of each first."""
        merges = [
            Item("merge", (name, other), score, reason, (self._spellings[name], self._spellings[other]))
            for name, other, score, reason in self._merging.doubts()
        ]
        return self._undecided([*merges, *self.suggested()])

    def suggested(self) -> list[Item]:
        return list(self._items(sorted(read_offers(self._data), key=lambda offer: (offer.doubted, -offer.score))))

    def merged(self) -> list[Item]:
        """Rejecting one takes its spelling out of the unit again."""
        return self._undecided(
            self.pair(spelling, name) for spelling, name in sorted(self._merging.names.items()) if spelling != name
        )

    def pair(self, one: str, other: str) -> Item:
        """Any two spellings. If they are already one unit, it is the first that would leave."""
        names = self._merging.names
        for spelling in one, other:
            if spelling not in names:
                raise InputError(f"资料里没有“{spelling}”这种单位写法。diwen review --merged 会列出已合并的写法。")
        if one == other:
            raise InputError("请给出两种不同的写法。")
        sides = self._spellings[names[one]], self._spellings[names[other]]
        if names[one] == names[other]:
            sides = [one], [spelling for spelling in sides[1] if spelling != one]
        reason = describe(self._profile(one), self._profile(other))
        return Item("merge", (one, other), 1, reason, sides)

    def names_under(self, decisions: Decisions) -> dict[str, str]:
        return merge_units(self._clues, decisions.pairs(True), decisions.pairs(False)).names

    def effect(self, decision: Decision) -> str:
        """What a decision comes to in today's archive, in Chinese."""
        item = decision.item
        if not decision.accepted:
            return "已否决"
        if item.kind == "merge":
            sides = [{self._merging.names.get(spelling) for spelling in side} - {None} for side in item.basis]
            return "已合并" if sides[0] & sides[1] else "已接受，现不适用"
        staff, public = (self._ledger.records.get(item.holding, staff) for staff in (True, False))
        if item.kind == "doubted" and staff:
            return "已撤下"
        if not staff or staff.facts.get(item.claim) != INFERRED:
            return "已接受，现不适用"
        return "已接受，访客可见" if public and item.claim in public.facts else "已接受，仅工作人员可见"

    def _items(self, offers: Iterable[Offer]) -> Iterator[Item]:
        """Without those that a later build has overtaken."""
        for holding, type, value, score, reason, doubted in offers:
            if type in _INFERABLE and (record := self._ledger.records.get(fold(holding), True)):
                values = recorded(record, type)
                item = Item(_kind(doubted), (holding, type, value), score, reason, (values,), record.holding.title)
                if (value in values) if doubted else (item.claim not in record.facts):
                    yield item

    def _undecided(self, items: Iterable[Item]) -> list[Item]:
        return [item for item in items if item.id not in self.decisions.by_id]

    @cached_property
    def _clues(self) -> dict[str, Clues]:
        return dict((self._ledger.recall("staff") or {}).get("clues", {}))

    @cached_property
    def _merging(self) -> Merging:
        return merge_units(self._clues, self.decisions.pairs(True), self.decisions.pairs(False))

    @cached_property
    def _spellings(self) -> dict[str, list[str]]:
        spellings = defaultdict(list)
        for spelling, name in sorted(self._merging.names.items()):
            spellings[name].append(spelling)
        return spellings


def undecided(data: Path, offers: Iterable[Offer]) -> list[Offer]:
    with read_ledger(data) as ledger:
        decided = Decisions.read(ledger).by_id
    return [each for each in offers if Item(_kind(each.doubted), each[:3], 0, "", ()).id not in decided]


def _kind(doubted: bool) -> Kind:
    return "doubted" if doubted else "missing"
