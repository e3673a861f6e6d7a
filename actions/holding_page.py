"""One holding's facts, each traced to the cell or the words that it was read from."""

import re

from pydantic import BaseModel, Field

from actions.results import Link, Results, numbered
from geology.ontology import HOLDING_RELATIONS
from graph_store.contents import INFERRED

_SPAN = re.compile(r"(?P<label>.+)\[(?P<start>\d+):(?P<end>\d+)\]", re.DOTALL)


class Fact(BaseModel):
    role: str = Field(description="The relation, in Chinese.")
    type: str
    value: str
    source: str = Field(description="A catalogue column, or the `label` of one of the page's texts.")
    text: int | None = Field(default=None, description="That text's place in `texts`; null for a cell.")
    span: tuple[int, int] | None = Field(default=None, description="The words in that text, in code points.")
    inferred: bool = Field(default=False, description="Whether staff accepted it, and no source records it.")


class SourceText(BaseModel):
    label: str
    text: str


class HoldingPage(BaseModel):
    id: str
    title: str
    facts: list[Fact]
    texts: list[SourceText]


def holding_page(number: str, results: Results) -> HoldingPage | None:
    query = numbered([number])
    if not (rows := results.holdings(query, 0, 1)):
        return None
    texts = [SourceText(label=label, text=text) for label, text in results.view.names.texts(number).items()]
    facts = [_traced(link, texts) for link in results.links(query)]
    return HoldingPage(id=number, title=rows[0].title, facts=facts, texts=texts)


def _traced(link: Link, texts: list[SourceText]) -> Fact:
    fact = Fact(role=HOLDING_RELATIONS[link.role].chinese, type=link.type, value=link.value, source=link.source)
    fact.inferred = link.source == INFERRED
    if span := _SPAN.fullmatch(link.source):
        fact.source = span["label"]
        fact.text = next((place for place, text in enumerate(texts) if text.label == fact.source), None)
        fact.span = (int(span["start"]), int(span["end"]))
    return fact
