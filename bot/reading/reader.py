"""Reads a message as a request."""

import re

from actions import refusals
from actions.conversation import Conversation, Request
from actions.linking import Linker
from bot.reading.asides import set_aside_small_talk
from bot.reading.follow_ups import read_lifted, relate_to_conversation
from bot.reading.leftovers import account_for_words
from bot.reading.negation import read_negation
from bot.reading.places import read_places
from bot.reading.references import read_references
from bot.reading.roles import read_roles
from bot.reading.segmenting import segment
from bot.reading.shapes import read_shape
from bot.reading.tokens import COMPARING, SILENT, UNREAD, Sentence
from bot.reading.two_steps import find_pivot, first_step
from bot.reading.values import absorb_labels, read_values
from bot.reading.weak_cues import settle_cues
from cypher_templates.conditions import Condition, Numbered
from geology.ontology import DOER_ROLES
from ner_model.tagger import Parse

_COMMANDS = ("next", "previous", "restart")
_MUST_BE_READ = ("not", "except", "drop", "besides", "rest", *COMPARING, "same", "number", "here", "only")


def read(parse: Parse, linker: Linker, conversation: Conversation) -> Request:
    """Raises a `Refusal` rather than guess."""
    sentence, intent = segment(parse.text, parse.mentions, linker), parse.intent
    if command := _command(sentence, intent):
        return Request(command=command)
    if intent == "off_topic" and not _is_plainly_a_search(sentence):
        raise refusals.off_topic()
    unlisted = [token.text for token in sentence.all(*UNREAD)]
    set_aside_small_talk(sentence, parse)
    settle_cues(sentence)
    passed_over = account_for_words(sentence, parse, linker)
    _widen_unrecorded_doers(sentence, linker)
    read_values(sentence, linker)
    read_references(sentence, conversation)
    read_places(sentence)
    absorb_labels(sentence)

    request = Request(notes=sentence.notes, lifted=read_lifted(sentence))
    whole = sentence
    if pivot := find_pivot(sentence):
        earlier: list[Condition] = []
        if not any(token.start < pivot.start for token in sentence.all("value", "most", "least", "earliest", "latest")):
            earlier = list(conversation.earlier(pivot.text).conditions)
        request.sharing, request.conditions, sentence = first_step(sentence, pivot, earlier)
    else:
        read_roles(sentence)
    read_negation(sentence)
    conditions, request.parts = read_shape(sentence)
    request.conditions += conditions
    _check_all_was_read(sentence)
    if not pivot:
        _check_others_were_found(sentence, request)
        relate_to_conversation(whole, request, conversation)
    if not (pivot or request.parts.get("facet")):
        _check_nothing_else_is_asked(whole, request.parts.get("shape"), passed_over)
    if unlisted and _is_about_everything(whole, request):
        # The words were all that could have told this question from one about the whole archive.
        raise refusals.not_understood("、".join(passed_over or unlisted))
    if (
        passed_over
        and request.parts.get("shape") == "boolean"
        and len(request.conditions) == 1
        and not whole.has("thing")
    ):
        raise refusals.not_understood("、".join(passed_over))
    if passed_over:
        request.notes.append(f"“{'”“'.join(passed_over)}”没有作为条件。")
    return request


def _is_plainly_a_search(sentence: Sentence) -> bool:
    """Enough to overrule the model."""
    if sentence.has(*UNREAD, "unknown"):
        asks = any(sentence.before(thing, "counter").kind in ("which", "many") for thing in sentence.all("thing"))
        return len(sentence.all("name", "value")) > 2 or (asks and sentence.has("role"))
    return sentence.has("thing", "name", "value", "facet", "list", "lift", "ordinal")


def _widen_unrecorded_doers(sentence: Sentence, linker: Linker) -> None:
    """In an archive that records only one of 形成单位 and 承担单位, either word means the unit that did the work."""
    for token in sentence.all("facet"):
        if token.arguments[1] in DOER_ROLES and token.arguments[1] not in linker.names.relations:
            token.arguments = ("organisation", "+".join(DOER_ROLES), *token.arguments[2:])


def _command(sentence: Sentence, intent: str) -> str | None:
    meaningful = [token for token in sentence.tokens if token.kind not in (*SILENT, "stop", "then", "narrow", "de")]
    if meaningful and all(token.kind in _COMMANDS for token in meaningful):
        return meaningful[-1].kind
    if [token.text for token in meaningful] == ["更多"]:
        return "next"
    if sentence.has("facet", "many", "list") and not sentence.has(*UNREAD):
        intent = "search"  # 方法呢
    if intent in ("greeting", "help", "thanks") and not sentence.has("name", "value", "ordinal", "lift"):
        return intent
    for token in sentence.all(*_COMMANDS):
        # Inside a longer message, these words are no commands.
        if token.kind == "restart" and token.text != "算了":
            token.kind = "afresh"
        else:
            token.kind = "yesno" if token.text.startswith("还有") else "used"
    return None


def _is_about_everything(sentence: Sentence, request: Request) -> bool:
    """With nothing to show that this is meant."""
    narrowed = request.conditions or request.sharing or request.follows or request.parts.get("branches")
    counted = sentence.has("thing", "counter") and sentence.has("facet", "many", "earliest", "latest")
    return not (narrowed or request.command or sentence.has("whole") or counted or sentence.has("by", "each"))


def _check_nothing_else_is_asked(sentence: Sentence, shape: str | None, passed_over: list[str]) -> None:
    """002417的性质是什么 wants something of the holding, and not the holding itself."""
    named = [token for token in sentence.all("value") if token.type == "holding"]
    if named == sentence.all("value") and len(named) == 1 and shape == "count" and not named[0].negated_by:
        raise refusals.not_understood(sentence.text[named[0].end :])
    alone = len(sentence.all("value")) == 1 and sentence.has("yesno")
    if not named or not (alone or sentence.has("which", "many")) or sentence.has("thing", "title", "detail"):
        return
    if passed_over:
        raise refusals.not_recorded("".join(passed_over))
    if (asked := re.search("的(.{2,8}?)[是为有]", sentence.text[named[-1].end :])) and not sentence.has("id"):
        raise refusals.not_understood(asked[1])


def _check_others_were_found(sentence: Sentence, request: Request) -> None:
    """Whoever names a holding and asks for others does not want that one."""
    named = any(isinstance(condition, Numbered) and not condition.negated for condition in request.conditions)
    for token in sentence.all("other"):
        if named and sentence.after(token, "de", "which").kind == "thing" and not request.parts.get("facet"):
            raise refusals.not_understood(token.text + sentence.after(token, "de", "which").text)


def _check_all_was_read(sentence: Sentence) -> None:
    for token in sentence.all(*_MUST_BE_READ):
        before, after = sentence.before(token), sentence.after(token)
        dated = after.kind == "facet" and after.type == "year" and before.kind not in ("pointer", "then", "which")
        if (
            token.kind == "number"
            and not dated
            and (
                token.number < 3
                or {"counter", "facet", "thing"} & {after.kind}
                or before.kind in ("pointer", "then", "which")
            )
        ):
            continue  # 这两个县, 给我三份
        if token.kind == "here" and any(value.type == "region" for value in sentence.all("value")):
            continue
        clause = [token] if token.kind == "here" else sentence.clause(token)
        raise refusals.not_understood("".join(other.text for other in clause[max(0, clause.index(token) - 1) :][:4]))
