"""What a build did, and all that it could not use. Reasons and notices are Chinese, ready to show."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

Progress = Callable[[str, int, int], None]
"""Is told a step's Chinese name, how much of it is done, and out of how much."""


class SkippedRow(NamedTuple):
    file: str
    row: int
    reason: str


class UnreadCell(NamedTuple):
    file: str
    row: int
    column: str
    value: str


class Repeat(NamedTuple):
    """A 档号 that stands in several rows."""

    holding: str
    rows: list[tuple[str, int]]
    """Each as its file and row number."""
    conflicts: dict[str, list[str]]
    """By column, the values on which the rows disagree, though the column speaks of the whole holding."""


@dataclass
class Summary:
    """The views and `facts` cover the whole archive; the rest covers the files of this build."""

    holdings_read: int = 0
    reports_read: int = 0
    holdings_changed: int = 0
    """Added, altered or withdrawn."""
    public_holdings: int = 0
    staff_holdings: int = 0
    facts: dict[str, int] = field(default_factory=dict)
    """By type, in the ontology's order: the staff view's edges from holdings."""
    unused_columns: dict[str, list[str]] = field(default_factory=dict)
    """By file."""
    skipped_rows: list[SkippedRow] = field(default_factory=list)
    unread_cells: list[UnreadCell] = field(default_factory=list)
    repeats: list[Repeat] = field(default_factory=list)
    ignored_files: list[str] = field(default_factory=list)
    """Files in a given folder that are neither catalogues nor reports."""
    failures: list[str] = field(default_factory=list)
    """Whole sentences, one for each file that was skipped because it cannot be read."""
    notices: list[str] = field(default_factory=list)
    """Whole sentences: a source is for staff only, has moved or has gone, or has short rows."""
