"""Sheets and points, which ask for the holdings that cover the ground."""

import re

from actions import refusals
from bot.reading.tokens import Sentence, Token, use
from cypher_templates.conditions import Covering, Has
from geology.footprints import place

_ASKS_BY_NUMBER = re.compile("图幅编?号[是为:不 ]*$")


def read_places(sentence: Sentence) -> None:
    """Only 图幅号为… asks for that very sheet."""
    scales = [
        c.names[0] for t in sentence.all("value") for c in t.condition if isinstance(c, Has) and c.type == "scale"
    ]
    for token in sentence.all("value"):
        (condition, *_) = token.condition
        by_number = _ASKS_BY_NUMBER.search(sentence.text, 0, token.start)
        if isinstance(condition, Has) and condition.type == "sheet" and not by_number:
            token.condition = (Covering(place=_settled(sentence, token, condition.names[0], scales)),)
        noun = sentence.after(token, "de", "pointer")
        if token.type == "sheet" and noun.text in ("位置", "地方", "区域") and sentence.after(noun).kind != "stop":
            use(*sentence.between(token, noun), noun)
    if any(isinstance(condition, Covering) for token in sentence.all("value") for condition in token.condition):
        sentence.notes.append("按位置只能查到著录了图幅号的资料。")


def _settled(sentence: Sentence, token: Token, sheet: str, scales: list[str]) -> str:
    """A bare K-45-15 is one sheet at 1:20万 and another at 1:10万."""
    stated = [int(scale[2:]) for scale in scales]
    placed = place(sheet, [200_000] if re.search(r"[(\[〔]", token.text) else stated)
    if not placed:
        raise refusals.unknown_name("sheet", token.text)
    if placed.assumed:
        sentence.notes.append(f"{sheet}按1:20万图幅理解；若指1:10万图幅，请写明比例尺。")
    if placed.scale == 100_000 and (bare := re.fullmatch(r"(.)-(\d+)-(\d+)", sheet)) and int(bare[3]) <= 36:
        row, column = divmod(int(bare[3]) - 1, 12)
        return f"{bare[1]}{bare[2]}D{row + 1:03}{column + 1:03}"
    return sheet
