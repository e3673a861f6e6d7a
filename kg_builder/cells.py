"""Turns a cell into facts in their normal form."""

import re
import unicodedata
from typing import NamedTuple

from geology.dates import read_year
from geology.normal_forms import normal_forms
from geology.ontology import RELATIONS
from geology.people import person_name
from geology.regions import gazetteer
from geology.text import fold
from geology.units import is_unit
from kg_builder.lists import is_blank, split_list

MAX_NAME_LENGTH = 100

# Spreadsheets keep leading zeros by writing ="0012" or '0012.
_AS_TEXT = re.compile(r"^=\"(.*)\"$|^'(.*)$")
_FOOTER = re.compile(r"(?:[合总小共] ?计(?:[: \d].*)?|(?:[制填]表|填报|审核|备注|注|说明)[^:]{0,4}:.*)")
_PERSON = re.compile(r"[^\W\d_](?:[^\W\d_]|[·.' -]){1,40}")


class Claim(NamedTuple):
    """A fact, without the holding that it is about. People and units are still as spelt."""

    relation: str
    type: str
    value: str


class CellReading(NamedTuple):
    claims: list[Claim]
    unread: list[str]


def read_id(cell: str) -> str:
    """The 档号, in its own case and with its leading zeros; empty if there is none."""
    if cell.isascii() and cell.isdigit():
        return cell
    visible = "".join(mark for mark in unicodedata.normalize("NFKC", " ".join(cell.split())) if mark.isprintable())
    return "" if is_blank(visible) or _FOOTER.fullmatch(visible) else _AS_TEXT.sub(r"\1\2", visible).strip()


def read_text(cell: str) -> str:
    """A title or abstract on one line; empty if there is none."""
    return "" if is_blank(cell) else " ".join(unicodedata.normalize("NFC", cell).replace("\0", "").split())


def read_cell(role: str, cell: str, near: tuple[str, ...] = ()) -> CellReading:
    """`near` is the regions in the title, which tell namesakes apart."""
    if is_blank(cell):
        return CellReading([], [])
    if role == "year":
        year = read_year(cell)
        return CellReading([Claim(role, role, str(year))], []) if year else CellReading([], [cell.strip()])
    if role == "region":
        keys, unread = gazetteer().parse(fold(cell), near)
        return CellReading([Claim(role, role, key) for key in keys], unread)
    reading = CellReading([], [])
    for value in split_list(cell, RELATIONS[role].targets[0]):
        if len(value) <= MAX_NAME_LENGTH and (claims := _claims(role, value)):
            reading.claims.extend(claims)
        else:
            reading.unread.append(value)
    return reading


def _claims(role: str, value: str) -> list[Claim]:
    targets = RELATIONS[role].targets
    if "person" in targets and not is_unit(name := person_name(value)):
        return [Claim(role, "person", name)] if _PERSON.fullmatch(name) else []
    if "organisation" in targets:
        return [Claim(role, "organisation", value)]
    if "person" in targets:
        return []
    return [Claim(role, targets[0], form) for form in normal_forms(targets[0], value)]
