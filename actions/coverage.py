"""The ground that an answer's holdings cover, as far as they have sheet numbers."""

from collections import defaultdict
from functools import cache

from pydantic import BaseModel, Field

from actions.conversation import Memory
from actions.refining import subject_of
from actions.replies import HoldingRow
from actions.results import Results
from cypher_templates.conditions import Recorded
from geology.footprints import Box, Placed, place

MOST_FOOTPRINTS = 2000
_MOST_LISTED = 10


class Footprint(BaseModel):
    sheets: list[str] = Field(description="Its numbers, as catalogued: one sheet may be written in both numberings.")
    box: tuple[float, float, float, float] = Field(description="West, south, east and north, in degrees.")
    scale: int
    assumed: bool = Field(description="Some holding's bare old number, with no scale, was taken for 1:20万.")
    total: int
    holdings: list[HoldingRow] = Field(description=f"The first {_MOST_LISTED}.")


class Coverage(BaseModel):
    total: int = Field(description="The answer's holdings.")
    placed: int = Field(description="Those that have a footprint.")
    footprints: list[Footprint] = Field(description="The largest first.")
    omitted: int = Field(description=f"Footprints past the first {MOST_FOOTPRINTS}.")


def coverage(memory: Memory, results: Results) -> Coverage:
    selected = results.settled(subject_of(memory, results).selection())
    on_sheets = selected.but(conditions=(*selected.conditions, Recorded(type="sheet", roles=("sheet",))))
    scales, sheets = defaultdict(set), defaultdict(list)
    for link in results.links(on_sheets, ("sheet", "scale")):
        if link.role == "sheet":
            sheets[link.holding].append(link.value)
        else:
            scales[link.holding].add(int(link.value.partition(":")[2]))

    rows: dict[Box, dict[str, HoldingRow]] = defaultdict(dict)
    readings: dict[Box, set[tuple[str, Placed]]] = defaultdict(set)
    locate = cache(place)
    for row in results.holdings(on_sheets, 0, len(sheets)) if sheets else ():
        for sheet in sheets[row.id]:
            if placed := locate(sheet, frozenset(scales[row.id])):
                rows[placed.box][row.id] = row
                readings[placed.box].add((sheet, placed))

    drawn = sorted(rows, key=lambda box: (box.west - box.east, -box.north, box.west))[:MOST_FOOTPRINTS]
    return Coverage(
        total=results.count(selected),
        placed=len(set().union(*rows.values())),
        footprints=[_footprint(box, readings[box], list(rows[box].values())) for box in drawn],
        omitted=len(rows) - len(drawn),
    )


def _footprint(box: Box, readings: set[tuple[str, Placed]], rows: list[HoldingRow]) -> Footprint:
    west, south, east, north = map(float, box)
    return Footprint(
        sheets=sorted({sheet for sheet, _ in readings}),
        box=(west, south, east, north),
        scale=min(placed.scale for _, placed in readings),
        assumed=any(placed.assumed for _, placed in readings),
        total=len(rows),
        holdings=rows[:_MOST_LISTED],
    )
