"""All that is known of one holding: the facts in its cells, its texts and its reports, each with where it was read."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import count
from typing import NamedTuple

from geology.ontology import DOER_ROLES
from geology.regions import gazetteer
from geology.text import fold
from graph_store.contents import Holding, Passage
from kg_builder.cells import Claim, read_cell
from kg_builder.entries import Entry
from kg_builder.ledger_reports import Filed
from kg_builder.lists import is_blank
from kg_builder.report_facts import Stretch
from kg_builder.report_units import NamedUnit
from kg_builder.secrecy import UNKNOWN, read_grade, strictest
from kg_builder.summary import UnreadCell

Tag = tuple[str, str, int, int]
"""A fact in a text: its type, value, start and end."""

_NOT_FACT_COLUMNS = ("id", "title", "abstract", "secrecy")
# The items of one holding may have authors and scales of their own, but not these.
_HOLDING_LEVEL = frozenset("year region commodity stage category funding producer contractor approver".split())
_COUNTY = 3


class Record(NamedTuple):
    holding: Holding
    facts: dict[Claim, str]
    """Each with its source. A cell comes before a text that says the same."""
    texts: dict[str, str]
    """By the label that sources cite."""
    reports: dict[str, str]
    """The name of each, by the digest of its content."""


class Remarks(NamedTuple):
    """What a build's summary says of a holding, whether or not that build read it again."""

    unread: list[UnreadCell]
    rows: list[tuple[str, int]]
    """Only if there are several."""
    conflicts: dict[str, list[str]]
    twins: list[str]
    """The 档号 whose stricter 密级 it has taken."""


class Reading(NamedTuple):
    staff: Record
    public: Record | None
    """The same object, unless something is withheld."""
    remarks: Remarks

    def of(self, staff: bool) -> Record | None:
        return self.staff if staff else self.public


class Attachment(NamedTuple):
    """A report, and what it says of its own work."""

    filed: Filed
    stretches: list[Stretch]
    units: list[NamedUnit]


class RecordReader:
    """Catalogues repeat themselves, so each distinct cell is read once."""

    def __init__(self, tags: Mapping[str, list[Tag]]) -> None:
        self._tags = tags
        self._read_cell = cache(read_cell)
        self._claim = cache(Claim)
        self._most_specific = cache(gazetteer().most_specific)

    def read(
        self, entries: Sequence[Entry], reports: Sequence[Attachment] = (), twins: Sequence[Entry] = ()
    ) -> Reading | None:
        """The first entry gives the title; the strictest, of twins too, the 密级. None if nothing gives a title."""
        titled = [entry for entry in entries if entry.title]
        if not (titled or reports):
            return None
        remarks = Remarks(
            [cell for entry in entries for cell in _unread_grades(entry)],
            [],
            {},
            sorted({fold(twin.id) for twin in twins}),
        )
        cells = [list(self._cell_facts(entry, remarks.unread)) for entry in titled]
        if len(entries) > 1:
            remarks.rows.extend((entry.source.label, entry.number) for entry in entries)
            remarks.conflicts.update(_conflicts(entries, titled, cells))
        entries = [*entries, *twins]
        staff = self._record(entries, cells, reports)
        released = [report for report in reports if report.filed.is_open]
        if not (titled or released) or not all(entry.is_public for entry in entries):
            return Reading(staff, None, remarks)
        return Reading(
            staff, staff if len(released) == len(reports) else self._record(entries, cells, released), remarks
        )

    def _record(
        self, entries: Sequence[Entry], cells: list[list[tuple[Claim, str]]], reports: Sequence[Attachment]
    ) -> Record:
        facts: dict[Claim, str] = {}
        for found in cells:
            for claim, column in found:
                facts.setdefault(claim, column)
        if first := next((entry for entry in entries if entry.title), None):
            id, title, file = first.id, first.title, first.source.name
            written = [text for entry in entries if entry.title for text in entry.texts]
        else:
            filed = reports[0].filed
            id, title, file = entries[0].id if entries else filed.own_id, filed.own_title, filed.names[-1]
            written = [("题名", title)]
        texts: dict[str, str] = {}
        for column, text in written:
            label = _labelled(texts, column, text)
            for type, value, start, end in self._tags[text]:
                if type != "secrecy":
                    facts.setdefault(self._claim(type, type, value), f"{label}[{start}:{end}]")
        for report in reports:
            for claim, passage, start, end in list(self._report_facts(report, facts)):
                if claim not in facts:
                    label = _labelled(texts, f"{report.filed.names[-1]} {passage.place}", passage.text)
                    facts[claim] = f"{label}[{start}:{end}]"
        if grade := strictest([entry.grade for entry in entries if entry.grade is not None]):
            facts[self._claim("secrecy", "secrecy", grade)] = "密级"

        years = [claim for claim in facts if claim.type == "year"]
        regions = [claim for claim in facts if claim.type == "region"]
        specific = self._most_specific(tuple(claim.value for claim in regions))
        for claim in years[1:] + [claim for claim in regions if claim.value not in specific]:
            del facts[claim]
        holding = Holding(id, title, fold(title), int(years[0].value) if years else None, file)
        return Record(holding, facts, texts, {report.filed.digest: report.filed.names[-1] for report in reports})

    def _cell_facts(self, entry: Entry, unread_cells: list[UnreadCell]) -> Iterator[tuple[Claim, str]]:
        columns = entry.source.columns
        near = tuple(value for type, value, _, _ in self._tags[entry.title] if type == "region")
        for role, positions in columns.positions.items():
            if role in _NOT_FACT_COLUMNS:
                continue
            for position in positions:
                claims, unread = self._read_cell(role, entry.cells[position], near if role == "region" else ())
                for claim in claims:
                    yield claim, columns.names[position]
                for value in unread:
                    unread_cells.append(UnreadCell(entry.source.label, entry.number, columns.names[position], value))

    def _report_facts(
        self, report: Attachment, known: Mapping[Claim, str]
    ) -> Iterator[tuple[Claim, Passage, int, int]]:
        """A report only fills in a county, commodity, stage, site or unit that its holding still lacks."""
        if self._is_of_another_site(report, known):
            return
        divisions = gazetteer().divisions
        taken = {claim.relation for claim in known} & {"commodity", "stage", "site", "submitting_unit", *DOER_ROLES}
        if not taken.isdisjoint(DOER_ROLES):
            taken.update(DOER_ROLES)
        if any(claim.type == "region" and divisions[claim.value].level == _COUNTY for claim in known):
            taken.add("region")
        for passage, offset, text, types in report.stretches:
            for type, value, start, end in self._tags[text]:
                if type in types and type not in taken:
                    yield self._claim(type, type, value), passage, offset + start, offset + end
        for relation, name, passage, start, end in report.units:
            if relation not in taken:
                yield self._claim(relation, "organisation", name), passage, start, end

    def _is_of_another_site(self, report: Attachment, known: Mapping[Claim, str]) -> bool:
        """A holding's folder may keep a neighbour's report for reference."""
        ours = [claim.value for claim in known if claim.type == "site"]
        covers = [stretch.text for stretch in report.stretches if "site" in stretch.types]
        return any(
            ours
            and any(tag[0] == "site" for tag in self._tags[cover])
            and not any(site[:2] in fold(cover) for site in ours)
            for cover in covers
        )


def _labelled(texts: dict[str, str], name: str, text: str) -> str:
    """Files the text under that name or, if another has it, under `name(2)`."""
    if texts.setdefault(name, text) == text:
        return name
    return next(
        label for number in count(len(texts) + 1) if texts.setdefault(label := f"{name}({number})", text) == text
    )


def _unread_grades(entry: Entry) -> Iterator[UnreadCell]:
    if entry.grade != "公开":
        columns = entry.source.columns
        for position in columns.positions.get("secrecy", ()):
            if read_grade(cell := entry.cells[position]) == UNKNOWN and not is_blank(cell):
                yield UnreadCell(entry.source.label, entry.number, columns.names[position], cell)


def _conflicts(
    entries: Sequence[Entry], titled: Sequence[Entry], cells: list[list[tuple[Claim, str]]]
) -> dict[str, list[str]]:
    """A blank cell disagrees with nothing, except in 密级."""
    said = {
        "题名": list({fold(entry.title): entry.title for entry in titled}.values()),
        "密级": [entry.grade or "未注明" for entry in entries if entry.grade is not None],
    }
    columns: dict[str, str] = {}
    for found in cells:
        values: dict[str, list[str]] = {}
        for claim, column in found:
            if claim.relation in _HOLDING_LEVEL:
                values.setdefault(columns.setdefault(claim.relation, column), []).append(claim.value)
        for column, listed in values.items():
            said.setdefault(column, []).append("、".join(sorted(listed)))
    return {column: list(dict.fromkeys(values)) for column, values in said.items() if len(set(values)) > 1}
