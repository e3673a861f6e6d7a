"""A question as diwen understands it: conditions on holdings, and the shape of the answer."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from cypher_templates.conditions import Conditions, Linked, Name, Part

Shape = Literal[
    "holdings", "count", "values", "groups", "comparison", "boolean", "profile", "employers", "employees", "passages"
]
EMPLOYMENT = {"employers": "organisation", "employees": "person"}
"""The shapes that pass through no holding, with the type that each lists."""
Level = Literal["province", "prefecture", "county", "decade"]
Amount = Annotated[int, Field(ge=1, le=10**9)]


class Facet(Linked):
    """What is listed, counted or grouped by: the recorded entities, unless a level is named."""

    level: Level | None = None
    without: Annotated[tuple[Name, ...], Field(max_length=50)] = ()

    @model_validator(mode="after")
    def _level_fits_type(self) -> Self:
        if self.level and self.type != ("year" if self.level == "decade" else "region"):
            raise ValueError("this type has no such level")
        return self


class Ranking(Part):
    """The first `places`, ties kept."""

    places: Amount = 1
    ascending: bool = False


class Sharing(Part):
    """The first of two steps: what the holdings that meet `conditions` lead to, others lead to `onward`."""

    conditions: Conditions
    by_year: Ranking | None = None
    facet: Facet
    ranking: Ranking | None = None
    onward: Linked

    @model_validator(mode="after")
    def _steps_meet(self) -> Self:
        if self.facet.type != self.onward.type:
            raise ValueError("both steps must be of one type")
        return self

    def first_step(self) -> "Query":
        shape: Shape = "groups" if self.ranking else "values"
        return Query(
            shape=shape, conditions=self.conditions, by_year=self.by_year, facet=self.facet, ranking=self.ranking
        )


class Branch(Part):
    """A value must have a holding that meets these conditions or, if `absent`, must have none."""

    conditions: Annotated[Conditions, Field(min_length=1)]
    absent: bool = False


class Sought(Part):
    """What a passage of a report must be about or, if `literal`, must say."""

    words: Name
    literal: bool = False
    names: Annotated[tuple[Name, ...], Field(max_length=5)] = ()
    """Names that the graph lacks, and some report must therefore have."""


class Query(Part):
    shape: Shape = "holdings"
    conditions: Conditions = ()
    sharing: Sharing | None = None
    by_year: Ranking | None = None
    """Only the latest holdings or, ascending, the earliest."""
    facet: Facet | None = None
    branches: Annotated[tuple[Branch, ...], Field(max_length=20)] = ()
    """What each value must have; in a comparison, its sides."""
    counted: Facet | None = None
    """What groups count, if not holdings."""
    ranking: Ranking | None = None
    at_least: Amount | None = None
    """The smallest count that a group may have."""
    oldest_first: bool = False
    sought: Sought | None = None

    @model_validator(mode="after")
    def _shape_has_its_parts(self) -> Self:
        if self.shape in ("values", "groups") and not self.facet:
            raise ValueError("this shape needs a facet")
        if (self.shape == "passages") != bool(self.sought):
            raise ValueError("passages, and nothing else, are sought")
        if self.shape == "comparison" and not self.branches:
            raise ValueError("a comparison needs its sides")
        if self.branches and not self.facet and self.shape != "comparison":
            raise ValueError("branches need a facet")
        if self.branches and self.counted:
            raise ValueError("groups with branches count holdings")
        return self

    @property
    def listed_type(self) -> str | None:
        """Of the values that answer it, if those are not holdings."""
        return self.facet.type if self.facet else EMPLOYMENT.get(self.shape)

    def but(self, **changes: object) -> "Query":
        return Query.model_validate(dict(self) | changes)

    def selection(self) -> "Query":
        """The same holdings, simply listed."""
        return Query(conditions=self.conditions, sharing=self.sharing, by_year=self.by_year)
