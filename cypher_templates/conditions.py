"""Conditions on a holding. Each gives its own Cypher and its own Chinese phrase, so the two cannot disagree."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from cypher_templates.writer import Writer, link
from geology.ontology import DOER_ROLES, HOLDING_RELATIONS

MOST_NAMES = 200
Name = Annotated[str, Field(min_length=1, max_length=500)]
Names = Annotated[tuple[Name, ...], Field(min_length=1, max_length=MOST_NAMES)]
Number = Annotated[int, Field(ge=0, le=10**9)]

GROUND, GROUND_AT_100000 = "ground", "ground_at_100000"
"""Widen a place to the sheets on it. A holding's bare K-45-15 is at 1:20万, unless its own scale says 1:10万."""

# For some roles, how to say that a holding has them and that it does not.
_WORDING: dict[tuple[str, ...], tuple[str, str]] = {
    DOER_ROLES: ("由{}完成", "不是由{}完成"),
    ("submitting_unit", "submitter"): ("由{}汇交", "不是由{}汇交"),
    ("approver",): ("由{}批准", "不是由{}批准"),
    ("region",): ("位于{}", "不在{}"),
    ("belt",): ("位于{}", "不在{}"),
    ("tectonic_unit",): ("位于{}", "不在{}"),
    ("commodity",): ("矿种含{}", "矿种不含{}"),
    ("method",): ("做过{}", "未记载做过{}"),
    ("year",): ("形成于{}", "不是形成于{}"),
    **{(role,): ("涉及{}", "未记载{}") for role in ("rock", "mineral", "stratum", "structure", "geologic_age")},
}


class Part(BaseModel):
    """Queries come back from clients as `context`, so every part checks itself."""

    model_config = ConfigDict(frozen=True, extra="forbid")


class Linked(Part):
    """Something that a holding leads to, in any of these roles."""

    type: str
    roles: Annotated[tuple[str, ...], Field(min_length=1, max_length=len(HOLDING_RELATIONS))]

    @model_validator(mode="after")
    def _roles_lead_to_type(self) -> Self:
        if not all(role in HOLDING_RELATIONS and self.type in HOLDING_RELATIONS[role].targets for role in self.roles):
            raise ValueError("these roles do not lead to this type")
        return self


class _Related(Linked):
    negated: bool = False

    def test(self, node: str, writer: Writer) -> str:
        raise NotImplementedError

    def subject(self) -> str:
        """What is asked for, without the role."""
        raise NotImplementedError

    def pattern(self, holding: str, writer: Writer) -> str:
        node = writer.variable("v")
        return f"MATCH {link(holding, self.roles, node, self.type)} WHERE {self.test(node, writer)}"

    def predicate(self, holding: str, writer: Writer) -> str:
        return f"{'NOT ' * self.negated}EXISTS {{ {self.pattern(holding, writer)} }}"

    def phrase(self) -> str:
        return role_phrase(self.roles, self.subject(), self.negated)


class Has(_Related):
    """It is linked to one of these names, or to something that one of them includes."""

    kind: Literal["has"] = "has"
    names: Names

    def test(self, node: str, writer: Writer) -> str:
        return writer.named(node, self.type, self.names)

    def subject(self) -> str:
        return "或".join(name + "年" * (self.type == "year") for name in self.names)


class Between(_Related):
    """Its year, or its scale's denominator, lies in this range, ends included."""

    kind: Literal["between"] = "between"
    type: Literal["year", "scale"]
    low: Number | None = None
    high: Number | None = None

    def test(self, node: str, writer: Writer) -> str:
        bounds = ((">=", self.low), ("<=", self.high))
        tests = [f"{node}.number {sign} {writer.param(bound)}" for sign, bound in bounds if bound is not None]
        return " AND ".join(tests) or "true"

    def subject(self) -> str:
        low, high = self.low, self.high
        if self.type == "year":
            if low is not None and high is not None:
                return f"{low}年" if low == high else f"{low}至{high}年"
            return f"{low}年及以后" if high is None else f"{high}年及以前"
        if low is not None and high is not None:
            return f"1:{high}至1:{low}"
        # An excluded end is held as the denominator next to it.
        if high is not None:
            return f"大于1:{high + 1}" if high % 10 == 9 else f"1:{high}及更大"
        return f"小于1:{low - 1}" if low and low % 10 == 1 else f"1:{low}及更小"


class Recorded(_Related):
    """It has any value at all in these roles."""

    kind: Literal["recorded"] = "recorded"

    def test(self, node: str, writer: Writer) -> str:
        return "true"

    def subject(self) -> str:
        return role_names(self.roles)

    def phrase(self) -> str:
        return f"{'未记载' if self.negated else '记载了'}{self.subject()}"


class Covering(_Related):
    """One of its sheets shares ground with this sheet or point."""

    kind: Literal["covering"] = "covering"
    type: Literal["sheet"] = "sheet"
    roles: tuple[Literal["sheet"]] = ("sheet",)
    place: Name

    def predicate(self, holding: str, writer: Writer) -> str:
        def on(ground: str) -> str:
            node = writer.variable("v")
            test = writer.named(node, ground, [self.place])
            return f"EXISTS {{ MATCH {link(holding, self.roles, node, self.type)} WHERE {test} }}"

        def at(scale: str) -> str:
            return Has(type="scale", roles=("scale",), names=(scale,)).predicate(holding, writer)

        if writer.widened(GROUND, [self.place]) == writer.widened(GROUND_AT_100000, [self.place]):
            return "NOT " * self.negated + on(GROUND)
        finer = f"({at('1:100000')} AND NOT {at('1:200000')})"
        return f"{'NOT ' * self.negated}(({finer} AND {on(GROUND_AT_100000)}) OR (NOT {finer} AND {on(GROUND)}))"

    def subject(self) -> str:
        return self.place

    def phrase(self) -> str:
        negation = "不" * self.negated
        return f"图幅{negation}覆盖{self.place}" if "°" in self.place else f"图幅与{self.place}{negation}重叠"


class Numbered(Part):
    """It has one of these 档号."""

    kind: Literal["numbered"] = "numbered"
    type: Literal["holding"] = "holding"
    names: Names
    negated: bool = False

    def predicate(self, holding: str, writer: Writer) -> str:
        return "NOT " * self.negated + writer.named(holding, self.type, self.names)

    def subject(self) -> str:
        return "或".join(self.names)

    def phrase(self) -> str:
        return f"档号{'不是' if self.negated else '为'}{self.subject()}"


class Titled(Part):
    """Its title contains these folded words."""

    kind: Literal["titled"] = "titled"
    type: Literal["title"] = "title"
    words: Name
    negated: bool = False

    def predicate(self, holding: str, writer: Writer) -> str:
        return f"{'NOT ' * self.negated}{holding}.folded_title CONTAINS {writer.param(self.words)}"

    def subject(self) -> str:
        return self.words

    def phrase(self) -> str:
        return f"题名{'不' * self.negated}含“{self.words}”"


Simple = Annotated[Has | Between | Recorded | Covering | Numbered | Titled, Field(discriminator="kind")]
Together = Annotated[tuple[Simple, ...], Field(min_length=1, max_length=10)]


class Either(Part):
    """It meets all the conditions of at least one option: 铅锌矿或铜矿."""

    kind: Literal["either"] = "either"
    options: Annotated[tuple[Together, ...], Field(min_length=1, max_length=20)]
    negated: bool = False

    @property
    def type(self) -> str:
        return self.options[0][0].type

    def predicate(self, holding: str, writer: Writer) -> str:
        options = (" AND ".join(part.predicate(holding, writer) for part in option) for option in self.options)
        return f"{'NOT ' * self.negated}({' OR '.join(f'({option})' for option in options)})"

    def subject(self) -> str:
        return "或".join("".join(part.subject() for part in option) for option in self.options)

    def phrase(self) -> str:
        options = "，或".join("且".join(part.phrase() for part in option) for option in self.options)
        return f"{'不是' * self.negated}（{options}）"


Condition = Annotated[Has | Between | Recorded | Covering | Numbered | Titled | Either, Field(discriminator="kind")]
Conditions = Annotated[tuple[Condition, ...], Field(max_length=30)]


def role_names(roles: tuple[str, ...]) -> str:
    return "或".join(HOLDING_RELATIONS[role].chinese for role in roles)


def role_phrase(roles: tuple[str, ...], subject: str, negated: bool = False) -> str:
    if roles in _WORDING:
        return _WORDING[roles][negated].format(subject)
    verb = "不是" if negated else "" if subject.startswith(("大于", "小于")) else "为"
    return role_names(roles) + verb + subject
