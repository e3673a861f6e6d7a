"""Reads a message as a request."""

from actions import refusals
from actions.conversation import Conversation, Request
from actions.linking import Linker
from bot.reading.facets import facet_of
from bot.reading.asides import set_aside_small_talk
from bot.reading.leftovers import account_for_words
from bot.reading.weak_cues import settle_cues
from bot.reading.negation import read_negation
from bot.reading.references import read_references
from bot.reading.roles import read_roles
from bot.reading.segmenting import segment
from bot.reading.shapes import read_shape
from bot.reading.tokens import SILENT, Sentence, Token, use
from bot.reading.two_steps import find_pivot, first_step
from bot.reading.values import USUAL_ROLES, absorb_labels, read_values
from cypher_templates.conditions import Condition
from ner_model.tagger import Parse

_COMMANDS = ("next", "previous", "restart")
_MUST_BE_READ = ("not", "except", "drop", "besides", "above", "below", "at_least", "at_most", "upward", "downward", "same", "number")  # fmt: skip


def read(parse: Parse, linker: Linker, conversation: Conversation) -> Request:
    """Raises a `Refusal` rather than guess."""
    sentence, intent = segment(parse.text, parse.mentions, linker), parse.intent
    if command := _command(sentence, intent):
        return Request(command=command)
    set_aside_small_talk(sentence, parse)
    settle_cues(sentence)
    try:
        account_for_words(sentence, parse, linker)
    except refusals.Refusal:
        if intent == "off_topic" and not sentence.has("thing"):
            raise refusals.off_topic() from None
        raise
    if intent == "off_topic" and not sentence.has("thing", "name", "facet", "list", "many", "lift", "ordinal"):
        raise refusals.off_topic()
    read_values(sentence, linker)
    read_references(sentence, conversation)
    absorb_labels(sentence)

    request = Request(notes=sentence.notes, lifted=_lifted(sentence))
    whole = sentence
    if pivot := find_pivot(sentence):
        earlier: list[Condition] = []
        if not any(token.start < pivot.start for token in sentence.all("value")):
            earlier = list(conversation.earlier(pivot.text).conditions)
        request.sharing, request.conditions, sentence = first_step(sentence, pivot, earlier)
    else:
        read_roles(sentence)
    read_negation(sentence)
    conditions, request.parts = read_shape(sentence)
    request.conditions += conditions
    _check_all_was_read(sentence)
    if not pivot:
        _relate_to_conversation(whole, request, conversation)
    return request


def _command(sentence: Sentence, intent: str) -> str | None:
    meaningful = [token for token in sentence.tokens if token.kind not in (*SILENT, "stop", "then", "narrow", "de")]
    if meaningful and all(token.kind in _COMMANDS for token in meaningful):
        return meaningful[-1].kind
    if [token.text for token in meaningful] == ["更多"]:
        return "next"
    if intent in ("greeting", "help", "thanks") and not sentence.has(
        "name", "value", "ordinal", "lift", "many", "list"
    ):
        return intent
    for token in sentence.all(*_COMMANDS):
        token.kind = (
            "afresh"
            if token.kind == "restart" and token.text != "算了"
            else "yesno"
            if token.text.startswith("还有")
            else "used"
        )
    return None


def _lifted(sentence: Sentence) -> list[tuple[str, ...]]:
    """The roles whose conditions are lifted: 不限年份, 矿种不限, 去掉单位这个条件."""
    lifted = []
    for cue in sentence.all("lift", "drop"):
        clause = sentence.clause(cue)
        limit = any(token.kind == "limit" for token in clause)
        named = [
            sentence.after(cue, "which", "counter", "de"),
            sentence.before(cue, "limit", "de", "pointer", "both", "also"),
        ]
        target = next(
            (t for t in named if t.kind in ("facet", "title") or (t.kind == "value" and (limit or cue.kind == "lift"))),
            None,
        )
        if cue.kind == "drop" and not limit and (not target or any(token.kind == "value" for token in clause)):
            continue
        while target:
            stated = target.kind == "facet" and target.type in USUAL_ROLES and target.arguments[1] != "*"
            lifted.append(facet_of(target).roles if stated else ("title" if target.kind == "title" else target.type,))
            use(*sentence.between(cue, target), target)
            following = sentence.after(target, "and")
            target = following if following.kind == "facet" and cue.start < following.start else None
        use(cue, *(token for token in clause if token.kind == "lift" and lifted))
    return lifted


def _check_all_was_read(sentence: Sentence) -> None:
    for token in sentence.all(*_MUST_BE_READ):
        before, after = sentence.before(token), sentence.after(token)
        if token.kind == "number" and (
            token.number < 3
            or {"counter", "facet", "thing"} & {after.kind}
            or before.kind in ("pointer", "then", "which")
        ):
            continue  # 这两个县, 给我三份
        clause = sentence.clause(token)
        raise refusals.not_understood("".join(other.text for other in clause[max(0, clause.index(token) - 1) :][:4]))


def _relate_to_conversation(sentence: Sentence, request: Request, conversation: Conversation) -> None:
    """Decides whether the message carries on from the last query, and how."""
    values = [token for token in sentence.all("value") if "recalled" not in token.arguments]
    # 其中 or 只看 after a subject of the message's own refers to that subject.
    opening = [token for token in sentence.tokens if not values or token.start < values[0].start]
    pointing = [token for token in opening if token.kind in ("these", "this")]
    if pointing and not conversation.query and not any(token.type == "holding" for token in sentence.all("value")):
        raise refusals.no_earlier_question(pointing[0].text)
    request.adding = any(token.kind == "these" for token in pointing) or any(
        t.kind in ("also", "both") for t in opening[:2]
    )
    counters = (
        token for token in sentence.all("counter", "many") if "holdings" in token.arguments or "份" in token.text
    )
    request.names_holdings = sentence.has("thing", "title", "id") or any(counters) or bool(values)
    request.widening = sentence.has("widen")
    request.roleless = [c for token in values if not (token.roles or token.did) for c in token.condition]
    request.follows = not sentence.has("afresh") and (bool(pointing) or _is_fragment(sentence, request, opening))
    if any(token.type == "holding" and not token.negated_by for token in sentence.all("value")):
        request.follows = request.follows and "shape" not in request.parts and bool(values)
    if not request.follows and not request.conditions and not request.parts.keys() - {"shape"}:
        if request.parts.get("shape") != "count" and not any(
            t.text in ("所有", "全部") or t.kind == "whole" for t in sentence.tokens
        ):
            request.command = "vague"


def _is_fragment(sentence: Sentence, request: Request, opening: list[Token]) -> bool:
    kinds = {token.kind for token in opening}
    values = sentence.all("value")
    if any(token.type in USUAL_ROLES and token.text[0] in "他她这那该此第" for token in values[:1]):
        return False
    if (request.lifted and not sentence.has("thing")) or sentence.has("replace", "widen") or "narrow" in kinds:
        return not (
            sentence.has("thing") and any(t.text == "再" for t in opening) and sentence.has("which", "many", "request")
        )
    if values and all(token.negated_by for token in values) and not sentence.has("which", "many", "facet"):
        return not sentence.has("whole")
    if sentence.has("whole"):
        return False
    if not values:
        ranks = request.parts.get("ranking") or request.parts.get("by_year")
        if request.lifted or "shape" in request.parts:
            return not (sentence.has("thing") and ranks and "then" not in kinds)
        return not sentence.has("thing")
    asks = "shape" in request.parts
    if sentence.has("thing"):
        return not asks and sentence.has("then") and not sentence.has("request")
    headless = any(sentence.after(token).kind in ("stop", "which", "many", "then") for token in sentence.all("de"))
    if not asks:
        return headless or sentence.has("then") or len(request.conditions) == 1 or len({t.type for t in values}) == 1
    if request.parts["shape"] == "boolean":
        return bool(opening) and values[0].type not in ("region", "site")
    return (headless and not sentence.has("facet")) or ("then" in kinds and len(values) == 1)
