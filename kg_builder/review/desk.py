"""Where staff list, decide and undo, from the command line and from the page alike."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal, NamedTuple

from geology.errors import InputError
from geology.ontology import TYPES
from geology.text import fold
from graph_store.stores import Neo4jAccess
from kg_builder.build import collector_paused
from kg_builder.extraction import Extractor
from kg_builder.ledger import open_ledger, read_ledger
from kg_builder.refreshing import refresh
from kg_builder.review.decisions import Decision, Decisions, Item, Kind
from kg_builder.review.queue import Queue
from kg_builder.summary import Summary
from ner_model.tagger import Tagger

Shelf = Literal["waiting", "merged", "decided"]


class Entry(NamedTuple):
    """An item as a person reads it."""

    id: str
    kind: Kind
    proposal: str
    holding: str | None
    title: str
    score: float
    reason: str
    effect: str = ""
    time: str = ""


@dataclass(frozen=True)
class Desk:
    """Each change is published at once, or, if any part of it cannot be done, not at all."""

    data: Path
    neo4j: Neo4jAccess | None = None
    tagger: Tagger | None = None

    def entries(self, shelf: Shelf) -> list[Entry]:
        with read_ledger(self.data) as ledger:
            queue = Queue(ledger, self.data)
            if shelf == "decided":
                return [_decided(decision, queue) for decision in reversed(queue.decisions.by_id.values())]
            return [_entry(item) for item in (queue.waiting() if shelf == "waiting" else queue.merged())]

    def decide(self, ids: Sequence[str], accepted: bool, release: bool = False) -> list[Entry]:
        """One that was decided before is decided anew. Only with `release` do visitors see an accepted fact."""

        def choose(queue: Queue) -> list[Item]:
            items = {id: decision.item for id, decision in queue.decisions.by_id.items()}
            for shelf in queue.suggested, queue.waiting, queue.merged:
                if not items.keys() >= set(ids):
                    items = {item.id: item for item in shelf()} | items
            _check_known(ids, items, "待审事项。它可能已随重新建图而消失，请重新列出。")
            return [items[id] for id in ids]

        return self._decide(choose, accepted, release)

    def decide_pair(self, one: str, other: str, same: bool) -> list[Entry]:
        return self._decide(lambda queue: [queue.pair(fold(one), fold(other))], same, False)

    def undo(self, ids: Sequence[str]) -> None:
        def revise(queue: Queue) -> list[Decision]:
            _check_known(ids, queue.decisions.by_id, "决定。")
            return [decision for id, decision in queue.decisions.by_id.items() if id not in ids]

        self._publish(revise)

    def _decide(self, choose: Callable[[Queue], list[Item]], accepted: bool, release: bool) -> list[Entry]:
        now = datetime.now().astimezone().isoformat(timespec="seconds")
        taken: dict[str, Decision] = {}

        def revise(queue: Queue) -> list[Decision]:
            for item in choose(queue):
                taken[item.id] = Decision(item, accepted, accepted and release and item.kind == "missing", now)
            decisions = [*(old for id, old in queue.decisions.by_id.items() if id not in taken), *taken.values()]
            if merges := [item.subject for item, *_ in taken.values() if item.kind == "merge" and accepted]:
                names = queue.names_under(Decisions(decisions))
                for one, other in merges:
                    if one in names and other in names and names[one] != names[other]:
                        raise InputError(f"合并“{one}”和“{other}”与先前的一次否决矛盾。请先撤销那次否决。")
            return decisions

        self._publish(revise)
        with read_ledger(self.data) as ledger:
            queue = Queue(ledger, self.data)
            return [_decided(decision, queue) for decision in taken.values()]

    @collector_paused()
    def _publish(self, revise: Callable[[Queue], list[Decision]]) -> None:
        with open_ledger(self.data) as ledger:
            queue = Queue(ledger, self.data)
            before, after = queue.decisions.by_id, Decisions(revise(queue))
            after.write(ledger)
            items = {id: decision.item for id, decision in (before | after.by_id).items()}
            touched = {
                item.holding
                for id, item in items.items()
                if item.kind != "merge" and before.get(id) != after.by_id.get(id)
            }
            extractor = Extractor(self.tagger)
            refresh(ledger, touched, self.data, self.neo4j, extractor, Summary(), lambda step, done, total: None)


def _check_known(ids: Sequence[str], known: Collection[str], what: str) -> None:
    if unknown := [id for id in ids if id not in known]:
        raise InputError(f"没有编号为 {'、'.join(unknown[:5])} 的{what}")


def _entry(item: Item) -> Entry:
    if item.kind == "merge":
        one, other = item.subject
        return Entry(item.id, item.kind, f"“{one}”与“{other}”是同一个单位", None, "", item.score, item.reason)
    holding, type, value = item.subject
    proposal = f"{'补上' if item.kind == 'missing' else '撤下可疑的'}{TYPES[type].chinese}“{value}”"
    return Entry(item.id, item.kind, proposal, holding, item.title, item.score, item.reason)


def _decided(decision: Decision, queue: Queue) -> Entry:
    return _entry(decision.item)._replace(effect=queue.effect(decision), time=decision.time)
