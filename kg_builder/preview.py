"""How a build would read its catalogues, without touching the data folder."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from kg_builder.build import nothing_read
from kg_builder.cells import read_cell, read_id, read_text
from kg_builder.columns import Mapped
from kg_builder.files import read_inputs
from kg_builder.filing import check_catalogues
from kg_builder.lists import is_blank
from kg_builder.secrecy import read_grade
from kg_builder.sources import Source
from kg_builder.summary import Summary


class ColumnPreview(NamedTuple):
    name: str
    role: str | None
    example: str
    """Its first cell that is not blank."""
    read_as: list[str]


class Preview(NamedTuple):
    file: str
    rows: int
    holdings: int
    columns: list[ColumnPreview]


def preview(paths: Iterable[Path], data: Path, public: bool, mapped: Mapped) -> tuple[list[Preview], Summary]:
    """Reports are counted, but not opened."""
    summary = Summary()
    inputs = read_inputs(paths, data, public, mapped, summary)
    checked = check_catalogues(inputs.sources, summary)
    if not (any(source.has_titles for source, _ in checked) or inputs.reports):
        raise nothing_read(summary)
    summary.reports_read = len(inputs.reports)
    return [Preview(source.label, len(source.rows), len(ids), _columns(source)) for source, ids in checked], summary


def _columns(source: Source) -> list[ColumnPreview]:
    roles = {position: role for role, positions in source.columns.positions.items() for position in positions}
    columns = []
    for position, name in enumerate(source.columns.names):
        example = next((cell for cell in source.column(position) if not is_blank(cell)), "")
        role = roles.get(position)
        if example or source.header[position].strip():
            columns.append(ColumnPreview(name, role, example, _read(role, example) if role else []))
    return columns


def _read(role: str, cell: str) -> list[str]:
    whole = {"id": read_id, "title": read_text, "abstract": read_text, "secrecy": read_grade}
    return [whole[role](cell)] if role in whole else [claim.value for claim in read_cell(role, cell).claims]
