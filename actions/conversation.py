"""What a conversation remembers, and how a follow-up changes the last query.

The memory is a plain value that the client carries. It holds only a query and names, never rights or results, so a
forged one can ask nothing that a question could not.
"""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import Field, JsonValue, ValidationError

from actions import refusals
from actions.results import Results
from cypher_templates.conditions import MOST_NAMES, Condition, Either, Has, Linked, Name, Numbered, Part
from cypher_templates.query import Branch, Query, Sharing


class Listed(Part):
    """The values that the last answer gave."""

    type: str
    names: Annotated[tuple[Name, ...], Field(max_length=MOST_NAMES)]
    complete: bool


class Memory(Part):
    version: Literal[1] = 1
    query: Query
    shown: tuple[Annotated[int, Field(ge=0, le=10**9)], Annotated[int, Field(ge=0, le=10**9)]] = (0, 0)
    """The first row of the last page, and the row after its last."""
    listing: Query | None = None
    """The list that 第二份 counts in, once the talk has turned to one of its holdings."""
    listed: Listed | None = None


@dataclass
class Request:
    """One message, as read."""

    command: str | None = None
    conditions: list[Condition] = field(default_factory=list)
    sharing: Sharing | None = None
    parts: dict[str, Any] = field(default_factory=dict)
    """The other fields of a query that it states."""
    follows: bool = False
    names_holdings: bool = False
    """Whether it speaks of holdings (多少份), and not just of whatever was last listed (多少个)."""
    adding: bool = False
    """其中…: conditions join those of the same type and do not replace them."""
    widening: bool = False
    """…也算上: names join those of the same type as alternatives."""
    lifted: list[tuple[str, ...]] = field(default_factory=list)
    """Types or roles whose conditions go."""
    roleless: list[Condition] = field(default_factory=list)
    """People and units that take over the role of the one they replace."""
    notes: list[str] = field(default_factory=list)
    in_reports: "Request | None" = None
    """The same message as a question for the reports' text, which answers what the graph cannot."""
    doubtful: bool = False
    """Whether it has words that the graph knows nothing of."""
    refusal: refusals.Refusal | None = None
    """Why the graph cannot answer it, to be said if the text cannot either."""


def remembered(memory: Memory | None) -> JsonValue:
    return memory.model_dump(mode="json", exclude_none=True) if memory else None


class Conversation:
    def __init__(self, context: JsonValue, results: Results) -> None:
        self._results = results
        self.memory: Memory | None = None
        self._unreadable = False
        if context:
            try:
                self.memory = Memory.model_validate(context)
            except ValidationError:
                self._unreadable = True
        self.query = self.memory.query if self.memory else None

    def earlier(self, words: str) -> Query:
        if not self.query:
            raise refusals.no_earlier_question(words)
        if self.query.sought:
            # The talk goes on about the holdings that were quoted.
            if not (self.memory and self.memory.listing):
                raise refusals.too_involved()
            return self.memory.listing
        return self._results.settled(_without_claims(self.query))

    def nth_holding(self, place: int, words: str) -> str:
        """Counted from 1, or from the end if negative."""
        query = self.earlier(words)
        if self.memory and self.memory.listing:
            query = self._results.settled(self.memory.listing)
        total = self._results.count(query)
        if self.query and self.query.sought and total > 1:
            raise refusals.no_earlier_question(words)
        if not 0 < abs(place) <= total:
            raise refusals.no_such_row(words, total)
        return self._results.holdings(query, place - 1 if place > 0 else total + place, 1)[0].id

    def nth_value(self, place: int, type: str | None, words: str) -> tuple[str, tuple[str, ...]] | None:
        listed = self.memory.listed if self.memory else None
        if not listed or words[-1] in "份卷本篇" or (self.memory and self.memory.listing and type != listed.type):
            return None
        if not 0 < abs(place) <= len(listed.names) or (place < 0 and not listed.complete):
            raise refusals.no_such_row(words, len(listed.names))
        return listed.type, (listed.names[place - 1 if place > 0 else place],)

    def last_named(self, type: str, *, several: bool) -> tuple[str, ...]:
        """What 这个单位 or 这些人 means: the last answer's values, or else the last question's."""
        if not self.memory:
            return ()
        listed = self.memory.listed
        if listed and listed.type == type and listed.names and listed.complete:
            if len(listed.names) > 1 and not several:
                raise refusals.clarify("上一个回答里不止一个，您指的是：", listed.names[:8])
            return listed.names
        named = [c for c in self.memory.query.conditions if isinstance(c, Has) and c.type == type and not c.negated]
        return named[-1].names if named else ()

    def next_query(self, request: Request, text: str) -> Query:
        parts = dict(request.parts)
        usual_shape = parts.pop("usual_shape", "holdings")
        if request.follows and not self.query and (self._unreadable or (request.lifted and not request.conditions)):
            raise refusals.no_earlier_question(text)
        if words := parts.get("against"):
            return _against(self.earlier(words), request.conditions, words)
        if "ranking" in parts and "shape" not in parts:
            if not (self.query and self.query.facet):
                raise refusals.not_understood(text)
            return self.query.but(shape="groups", ranking=parts["ranking"])
        if not (request.follows and self.query):
            fields = {"shape": usual_shape, "conditions": tuple(request.conditions), "sharing": request.sharing}
            return Query.model_validate(fields | parts)
        last = self.query
        if "shape" in parts and not (last.sought and "sought" in parts):
            last = self.earlier(text) if last.sought else _without_claims(last)
        types = {condition.type for condition in request.conditions}
        if "shape" in parts or any(c.type in types for branch in last.branches for c in branch.conditions):
            last = _reshaped(last, parts, request)
        elif last.shape in ("profile", "employers", "employees") and types - {c.type for c in last.conditions}:
            last = Query(shape=usual_shape, conditions=last.conditions if usual_shape == "holdings" else ())
        kept = [c for c in last.conditions if not any(_is_about(c, names) for names in request.lifted)]
        if ("year",) in request.lifted:
            parts.setdefault("by_year", None)
        if any(isinstance(c, Numbered) and not c.negated for c in request.conditions) and last.shape != "boolean":
            kept = []
        return last.but(conditions=_merged(kept, request), **parts)

    def listing_for(self, query: Query) -> Query | None:
        """The list to go on counting in, while `query` is about one holding of it."""
        if self.memory and any(isinstance(c, Numbered) and not c.negated for c in query.conditions):
            last = self.memory.query
            if self.memory.listing or not any(isinstance(c, Numbered) for c in last.conditions):
                return self.memory.listing or last
        return None


def _without_claims(query: Query) -> Query:
    """After 004249做过钻探吗, the talk is about that holding, whatever the answer was."""
    named = tuple(c for c in query.conditions if isinstance(c, Numbered) and not c.negated)
    return query.but(conditions=named) if named and query.shape == "boolean" else query


def _against(last: Query, rival: list[Condition], words: str) -> Query:
    """跟托里县比呢: the last query's own condition of that type is the other side."""
    own = tuple(condition for condition in last.conditions if condition.type == rival[0].type)
    if not own:
        raise refusals.not_understood(words)
    rest = tuple(condition for condition in last.conditions if condition not in own)
    sides = (Branch(conditions=own), Branch(conditions=tuple(rival)))
    return last.selection().but(shape="comparison", conditions=rest, branches=sides)


def _reshaped(last: Query, parts: dict[str, Any], request: Request) -> Query:
    """The same holdings with no shape yet. A count or list of the last answer's values stays about those values."""
    unspecific = parts.get("shape") in ("count", "holdings") and "facet" not in parts and not request.names_holdings
    if unspecific and last.facet and last.shape != "groups":
        parts["shape"] = "count" if parts["shape"] == "count" else "values"
        return last
    selection = last.selection()
    if last.shape == "comparison":
        sides = tuple(tuple(c for c in b.conditions if not isinstance(c, Either)) for b in last.branches)
        if "shape" not in parts:
            return selection.but(shape="count")
        if all(sides):
            return selection.but(conditions=(*last.conditions, Either(options=sides)))
    return selection


def _is_about(condition: Condition, names: tuple[str, ...]) -> bool:
    roles = condition.roles if isinstance(condition, Linked) else ()
    return condition.type in names or not set(roles).isdisjoint(names)


def _merged(kept: list[Condition], request: Request) -> tuple[Condition, ...]:
    """A new condition replaces those of its type and role. One that excludes replaces only its own opposite."""
    added: list[Condition] = []
    for new in request.conditions:
        alike = [old for old in kept if old.type == new.type and not old.negated]
        if isinstance(new, Has) and new.type in ("person", "organisation"):
            agents = [old for old in alike if isinstance(old, Has)]
            if new in request.roleless and agents:
                new = new.model_copy(update={"roles": agents[-1].roles})
            alike = [old for old in agents if _is_about(old, new.roles) or old.names == new.names]
        if request.widening and alike and isinstance(new, Has) and isinstance(alike[-1], Has):
            new = new.model_copy(update={"names": tuple(dict.fromkeys(alike[-1].names + new.names))})
        elif request.widening and alike:
            raise refusals.too_involved()
        elif new.negated or request.adding:
            alike = []
        opposite = new.model_copy(update={"negated": not new.negated})
        kept = [old for old in kept if old not in alike and old not in (new, opposite)]
        added.append(new)
    return (*kept, *added)
