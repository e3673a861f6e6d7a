"""Points as people write them: 东经88°10′30″，北纬42°15′, 88.175E 42.25N, or 坐标88.175,42.25."""

import re
from collections.abc import Iterator
from fractions import Fraction

from geology.footprints import Box

_AMOUNT = r"\d{1,3}(?:\.\d{1,8})?"
_ANGLE = rf"{_AMOUNT}(?:[°度] ?(?:{_AMOUNT}[′'’分] ?(?:{_AMOUNT}(?:′′|''|[\"”秒]))?)?)?"
_LABEL = r"(?:(?:地理)?坐标|经纬度)[是为在:]* ?\(?"
_AXES = {"east": ("东经|经度", "E"), "north": ("北纬|纬度", "N")}


def _pair(form: str, first: str, second: str) -> re.Pattern[str]:
    one, other = (form.format(axis=axis, words=_AXES[axis][0], letter=_AXES[axis][1]) for axis in (first, second))
    return re.compile(rf"(?:{_LABEL})?(?<![\d.A-Z]){one}[,、;/ ]*{other}(?![\d.′'~-]|[至到]\d)\)?")


_ANY_ANGLE = "(?P<{axis}>" + _ANGLE.replace("{", "{{").replace("}", "}}") + ")"
_FORMS = [
    *(
        _pair(form, *axes)
        for form in ("(?:{words}|{letter})[是为: ]*" + _ANY_ANGLE + "{letter}?", _ANY_ANGLE + " ?{letter}")
        for axes in (("east", "north"), ("north", "east"))
    ),
    # In China a longitude is above 72 and a latitude below 55, so bare numbers can come in either order.
    re.compile(rf"{_LABEL}(?P<east>(?=[7-9]\d|1\d\d){_ANGLE})[,、 ]+(?P<north>{_ANGLE})\)?"),
    re.compile(rf"{_LABEL}(?P<north>(?=[1-5]\d\D){_ANGLE})[,、 ]+(?P<east>(?=[7-9]\d|1\d\d){_ANGLE})\)?"),
]


def find_points(text: str) -> Iterator[tuple[int, int, str]]:
    """Each point in folded text, with its normal form."""
    for form in _FORMS:
        for match in form.finditer(text):
            east, north = _degrees(match["east"]), _degrees(match["north"])
            if east is not None and north is not None and east <= 180 and north <= 90:
                yield *match.span(), f"东经{_written(match['east'])}、北纬{_written(match['north'])}"


def point(normal_form: str) -> Box | None:
    """A box of no size."""
    match = _FORMS[0].fullmatch(normal_form.replace("″", "′′"))
    east, north = (_degrees(match["east"]), _degrees(match["north"])) if match else (None, None)
    return None if east is None or north is None else Box(east, north, east, north)


def _degrees(angle: str) -> Fraction | None:
    degrees, *parts = map(Fraction, re.findall(_AMOUNT, angle))
    if any(part >= 60 for part in parts):
        return None
    return degrees + sum(part / 60**power for power, part in enumerate(parts, 1))


def _written(angle: str) -> str:
    return "".join(amount + sign for amount, sign in zip(re.findall(_AMOUNT, angle), "°′″", strict=False))
