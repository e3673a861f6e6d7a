"""From a name as written to the value that the graph holds."""

import re
from collections.abc import Callable

from geology.commodities import read_commodities
from geology.maps import read_scales, read_sheets
from geology.regions import gazetteer
from geology.work import METHODS, SECRECY, STAGES

SITE_ENDING = re.compile(r"(?<=..)(?:矿区|矿床|矿点|矿段|工作区|勘查区|普查区|测区|工区|井田|地区|一带)$")
_BELT_ENDING = re.compile(r"(?:成矿区带|成矿带|矿带)$")


def _methods(text: str) -> list[str]:
    return METHODS.read(text) or [text]


def _secrecy(text: str) -> list[str]:
    """Only a whole word counts, so that 不公开 is never read as 公开. A term may follow a star: 秘密★10年."""
    grade, star, _ = text.partition("★")
    return [form for form in SECRECY.meanings.get(grade, ()) if not (star and form == "公开")]


_READERS: dict[str, Callable[[str], list[str]]] = {
    "commodity": read_commodities,
    "method": _methods,
    "stage": STAGES.read,
    "secrecy": _secrecy,
    "scale": read_scales,
    "sheet": read_sheets,
    "site": lambda text: [SITE_ENDING.sub("", text)],
    "belt": lambda text: [re.sub("-+", "-", text if "成矿" in text else _BELT_ENDING.sub("", text) + "成矿带")],
}


def normal_forms(type: str, text: str) -> list[str]:
    """The values that folded text stands for; none if it cannot be read as this type."""
    if not text:
        return []
    return _READERS[type](text) if type in _READERS else [text]


def number_of(type: str, name: str) -> int | None:
    """What ranges and levels compare: a year, a scale's denominator, a division's level."""
    if type == "region":
        return gazetteer().divisions[name].level
    return int(name.removeprefix("1:")) if type in ("year", "scale") else None
