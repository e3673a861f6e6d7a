"""The domain's custom actions, in the JSON of Rasa's action server protocol."""

from collections.abc import Callable
from typing import Any

from pydantic import BaseModel, JsonValue

from actions.conversation import Request
from actions.refusals import Refusal
from actions.replies import LONGEST_QUESTION, ClarifyReply, Reply
from bot.api_errors import ApiError, outage_text
from bot.assistant import Assistant, Exchange
from bot.dialogue import form
from bot.dialogue.grants import Grants, Turn
from geology.errors import DiwenError
from geology.text import fold
from ner_model.labels import INTENTS

Json = dict[str, Any]

_PAYLOAD_WORDS = {"greeting": "你好", "help": "你能查什么", "thanks": "谢谢"}


class Tracker(BaseModel):
    slots: Json
    latest_message: Json
    events: list[Json]
    active_loop: Json = {}

    @property
    def intent(self) -> str | None:
        return self.latest_message.get("intent", {}).get("name") or None

    def this_turn(self) -> list[Json]:
        """The user's last message, and the events since."""
        return self.events[max((i for i, e in enumerate(self.events) if e["event"] == "user"), default=0) :]


class ActionCall(BaseModel):
    next_action: str
    sender_id: str
    tracker: Tracker


def run_action(call: ActionCall, assistant: Assistant, grants: Grants) -> Json:
    if call.next_action not in ACTIONS:
        raise ApiError("not_found", f"地问只提供这些动作：{'、'.join(ACTIONS)}。")
    if not call.tracker.intent:
        raise ApiError("invalid_request", "这条消息没有意图。请检查 endpoints.yml 里的 nlu。")
    metadata = next((event.get("metadata") for event in call.tracker.this_turn()), None)
    grant = metadata.get("grant") if isinstance(metadata, dict) else None
    turn = _visitor_turn(call.tracker) if grant is None else grants.redeem(call.sender_id, str(grant))
    if not turn:
        raise ApiError("wrong_token", "这条消息的授权已经过期，或不是本服务签发的。")
    events = ACTIONS[call.next_action](call.tracker, turn, assistant)
    if grant is not None or not events:
        return {"events": events, "responses": []}
    return {"events": [_slot("memory", turn.memory), *events], "responses": _responses(turn)}


def _answer(tracker: Tracker, turn: Turn, assistant: Assistant) -> list[Json]:
    def answer(exchange: Exchange) -> tuple[Reply | None, form.Answers | None, list[str]]:
        try:
            step = form.advance(exchange, turn.text, turn.form)
        except Refusal as refusal:
            return exchange.refuse(refusal), turn.form, []
        if not isinstance(step, Request):
            return None, step, form.choices(step, exchange.names)
        try:
            return exchange.carry_out(step, turn.text, turn.limit), None, []
        except Refusal as refusal:
            return exchange.refuse(refusal), None, []

    try:
        turn.reply, turn.form, turn.choices = assistant.exchange(turn.memory, turn.staff, answer)
    except DiwenError as error:
        turn.error, turn.form = error, None
    if turn.reply:
        turn.memory = turn.reply.context
    closing = [{"event": "active_loop", "name": None}, _slot("requested_slot", None)]
    return [
        *(closing if tracker.active_loop and turn.form is None else []),
        *_form_slots(turn.form),
        _slot("outcome", _outcome(turn)),
    ]


def _validate_form(tracker: Tracker, turn: Turn, assistant: Assistant) -> list[Json]:
    """Fills slots, or ends the form and leaves the message to `action_answer`."""
    read_already = any(event.get("name") == "action_answer" for event in tracker.this_turn())
    if read_already or tracker.intent not in INTENTS:
        # With no slot set, Rasa lets the archive's own rule interrupt the form.
        return []

    def fill(exchange: Exchange) -> tuple[Reply | None, form.Answers, list[str]] | None:
        try:
            step = form.advance(exchange, turn.text, turn.form)
        except Refusal as refusal:
            return None if turn.form is None else (exchange.refuse(refusal), turn.form, [])
        return None if isinstance(step, Request) else (None, step, form.choices(step, exchange.names))

    try:
        still_open = assistant.exchange(turn.memory, turn.staff, fill)
    except DiwenError:
        still_open = None  # action_answer reports it.
    if not still_open:
        return [_slot("requested_slot", None)]
    turn.reply, turn.form, turn.choices = still_open
    return _form_slots(turn.form)


ACTIONS: dict[str, Callable[[Tracker, Turn, Assistant], list[Json]]] = {
    "action_answer": _answer,
    "validate_search_form": _validate_form,
}


def _visitor_turn(tracker: Tracker) -> Turn:
    """Without a grant, as in `rasa shell`, the slots remember and the public view answers."""
    text = tracker.latest_message.get("text") or ""
    if text.startswith("/") and tracker.intent in INTENTS:
        named = "、".join(str(entity["value"]) for entity in tracker.latest_message["entities"])
        text = _PAYLOAD_WORDS.get(tracker.intent) or (f"{named}的资料" if named else "找资料")
    answers = {slot: tracker.slots[slot] for slot in form.SLOTS if tracker.slots.get(slot)}
    is_open = tracker.slots.get("outcome") == "vague"
    return Turn(fold(text[:LONGEST_QUESTION]) or "?", tracker.slots.get("memory"), answers if is_open else None)


def _responses(turn: Turn) -> list[Json]:
    if turn.error:
        return [{"text": outage_text(turn.error, staff=False)}]
    if isinstance(turn.reply, ClarifyReply):
        buttons = [{"title": option, "payload": option} for option in turn.reply.options]
        return [{"text": turn.reply.headline, "buttons": buttons}]
    return [{"text": turn.reply.text}] if turn.reply else []


def _outcome(turn: Turn) -> str:
    if turn.form is not None:
        return "vague"
    kind = turn.reply.kind if turn.reply else "declined"
    return kind if kind in ("clarify", "declined") else "answered"


def _form_slots(answers: form.Answers | None) -> list[Json]:
    return [_slot(slot, (answers or {}).get(slot)) for slot in form.SLOTS]


def _slot(name: str, value: JsonValue) -> Json:
    return {"event": "slot", "name": name, "value": value}
