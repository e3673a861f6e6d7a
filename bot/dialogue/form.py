"""The form that completes a vague request: which messages answer it, and what it asks for once it is full."""

import re
from typing import Annotated, Literal, get_args

from pydantic import Field

from actions.conversation import Request
from actions.replies import LONGEST_QUESTION
from bot.assistant import Exchange
from geology.text import fold
from graph_store.names import Names

Slot = Literal["region", "commodity"]
SLOTS: tuple[Slot, ...] = get_args(Slot)
Answers = dict[Slot, Annotated[str, Field(max_length=LONGEST_QUESTION)]]
"""The visitor's own words for each slot filled so far."""

ANY = "不限"
_SKIPPING = re.compile(
    r"(地区|地方|矿种|哪里|哪儿|什么矿?种?)?[都也]?(不限制?|都?可以|都?行|都要|随便|无所谓|没有?要求|不知道|不清楚|跳过)"
    r"(地区|地方|矿种)?[吧啊的了]?\W*"
)
_MOST_CHOICES = 4


def advance(exchange: Exchange, text: str, answers: Answers | None) -> Request | Answers:
    """What to carry out now, or else the open form. `answers` is None while no form is open."""
    if answers is None or not (asked := next_slot(answers)):
        request = exchange.read(text)
        return {} if request.command == "vague" else request
    if _SKIPPING.fullmatch(text):
        answers = answers | {asked: ANY}
    else:
        request = exchange.read(text)
        if request.command == "vague":
            return answers
        if request.refusal and not _asks_the_reports(request):
            raise request.refusal
        if request.command or request.sharing or request.parts.keys() - {"usual_shape"} or not request.conditions:
            return request
        named = [slot for slot in SLOTS if any(condition.type == slot for condition in request.conditions)]
        # Other conditions, such as a belt or a site, stand in for what was asked.
        answers = answers | dict.fromkeys(named or [asked], text)
    return answers if next_slot(answers) else _completed(exchange, answers)


def _asks_the_reports(request: Request) -> bool:
    """A whole question for their text, and not just an answer that was not understood."""
    asked = request.in_reports
    return bool(asked and (asked.conditions or asked.parts["sought"].literal))


def next_slot(answers: Answers) -> Slot | None:
    return next((slot for slot in SLOTS if slot not in answers), None)


def choices(answers: Answers, names: Names) -> list[str]:
    """For the slot being asked: the names with the most holdings."""
    entries = names.entities(next_slot(answers) or SLOTS[0])
    held = sorted((-entry.holdings, name) for name, entry in entries.items() if entry.holdings and "（" not in name)
    return [*(name for _, name in held[:_MOST_CHOICES]), ANY]


def _completed(exchange: Exchange, answers: Answers) -> Request:
    whole = Request(parts={"shape": "holdings"})
    for text in dict.fromkeys(fold(answers[slot]) for slot in SLOTS):
        if text not in (ANY, ""):
            part = exchange.read(text)
            whole.conditions += part.conditions
            whole.notes += part.notes
    return whole
