"""What an answer looks like, in Python and over HTTP."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, JsonValue

DEFAULT_LIMIT = 20
MOST_ROWS = 1000
LONGEST_QUESTION = 500

Reason = Literal["off_topic", "unknown_name", "not_recorded", "not_understood", "no_earlier_question"]


class HoldingRow(BaseModel):
    id: str = Field(description="档号")
    title: str
    year: int | None


class Group(BaseModel):
    key: str
    count: int


class Detail(BaseModel):
    """One line of everything known about a holding, person or unit."""

    label: str
    values: list[str]
    sources: list[str] = Field(default=[], description="For a holding, the cell or span that each value was read from.")


class Passage(BaseModel):
    holding: str = Field(description="档号")
    title: str = Field(description="The holding's title.")
    text: str
    source: str = Field(description="The report that says it, and where.")


class Chip(BaseModel):
    text: str = Field(description="One condition, as it was understood.")
    id: str | None = Field(description="What to send as `remove`; null if the question cannot do without it.")


class Display(BaseModel):
    """What the widget needs, beyond the answer, to lay it out."""

    chips: list[Chip]
    cards: dict[str, dict[str, list[str]]] = Field(description="By 档号 and role, the chief facts of each row.")
    unit: str = Field(description="The measure word of what is counted.")
    over_time: bool = Field(description="Whether the groups are years or decades, in order.")
    mapped: bool = Field(description="Whether any of the answer's holdings has a sheet number.")


class _Reply(BaseModel):
    text: str = Field(description="The whole answer, in Chinese.")
    headline: str = Field(default="", description="`text` without its rows, for clients that lay the rows out.")
    context: JsonValue = Field(default=None, description="Send it back with the next question.")
    suggestions: list[str] = Field(default=[], description="Messages that can be sent next, with this `context`.")


class Answer(_Reply):
    understood: str = Field(default="", description="The question as it was read.")
    cypher: str = ""
    params: dict[str, Any] = {}
    notes: list[str] = Field(default=[], description="Corrections and caveats; `headline` has them too.")
    inferred: dict[str, list[str]] = Field(
        default={}, description="By 档号, the facts behind this answer that staff accepted and no source records."
    )
    offset: int = Field(default=0, description="How many rows came on earlier pages.")
    display: Display | None = Field(default=None, description="Only where the request asks for it.")

    def add_notes(self, *notes: str) -> None:
        """To an answer that has been put into words."""
        self.text = self.text.replace(self.headline, "".join([self.headline, *notes]), 1)
        self.headline += "".join(notes)
        self.notes += notes


class HoldingsReply(Answer):
    kind: Literal["holdings"] = "holdings"
    total: int
    holdings: list[HoldingRow]
    details: list[Detail] = []
    values: list[str] = Field(
        default=[], description="The years, where the question asks which is the earliest or latest."
    )


class ValuesReply(Answer):
    kind: Literal["values"] = "values"
    total: int
    values: list[str]


class CountReply(Answer):
    kind: Literal["count"] = "count"
    count: int


class GroupsReply(Answer):
    kind: Literal["groups"] = "groups"
    total: int
    groups: list[Group]


class BooleanReply(Answer):
    kind: Literal["boolean"] = "boolean"
    boolean: bool
    total: int
    holdings: list[HoldingRow] = Field(description="The holdings that show it.")


class PassagesReply(Answer):
    kind: Literal["passages"] = "passages"
    total: int
    passages: list[Passage]


class ClarifyReply(_Reply):
    kind: Literal["clarify"] = "clarify"
    options: list[str] = Field(description="Each is a message that the user can send.")


class DeclinedReply(_Reply):
    kind: Literal["declined"] = "declined"
    reason: Reason


class ChatReply(_Reply):
    kind: Literal["chat"] = "chat"


AnswerReply = HoldingsReply | ValuesReply | CountReply | GroupsReply | BooleanReply
Reply = Annotated[AnswerReply | PassagesReply | ClarifyReply | DeclinedReply | ChatReply, Field(discriminator="kind")]
