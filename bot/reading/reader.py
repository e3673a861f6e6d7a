"""Reads a message as a request."""

from contextlib import suppress
from dataclasses import replace

from actions import refusals
from actions.conversation import Conversation, Request
from actions.linking import Linker
from bot.reading import checks, unsupported
from bot.reading.asides import set_aside_small_talk
from bot.reading.follow_ups import read_lifted, relate_to_conversation
from bot.reading.leftovers import account_for_words
from bot.reading.negation import read_negation
from bot.reading.places import read_places
from bot.reading.references import read_references
from bot.reading.roles import read_roles
from bot.reading.segmenting import segment
from bot.reading.shapes import read_shape
from bot.reading.text_questions import find_mention, has_doubtful_words, is_for_the_catalogue, read_subject
from bot.reading.tokens import SILENT, UNREAD, Sentence
from bot.reading.two_steps import find_pivot, first_step
from bot.reading.values import absorb_labels, read_values
from bot.reading.weak_cues import settle_cues
from cypher_templates.conditions import Condition
from geology.ontology import DOER_ROLES
from ner_model.tagger import Parse

_COMMANDS = ("next", "previous", "restart")


def read(parse: Parse, linker: Linker, conversation: Conversation, *, has_reports: bool) -> Request:
    """Raises a `Refusal` rather than guess, unless the reports' text may yet answer."""
    sentence, intent = segment(parse.text, parse.mentions, linker), parse.intent
    if command := _command(sentence, intent):
        return Request(command=command)
    off_topic = intent == "off_topic" and not _is_plainly_a_search(sentence)
    if off_topic and not (has_reports and any("site" in name.types for name in sentence.all("name"))):
        raise refusals.off_topic()
    unlisted = [token.text for token in sentence.all(*UNREAD)]
    set_aside_small_talk(sentence, parse)
    in_reports = _for_reports(sentence.copy(), parse, linker, conversation) if has_reports else None
    doubtful = has_doubtful_words(sentence)
    unsearchable = _unlisted_mention(sentence) if doubtful and not has_reports else None
    try:
        if off_topic:
            raise refusals.off_topic()
        request = _for_graph(sentence, parse, linker, conversation, unlisted)
    except refusals.Refusal as refusal:
        if unsearchable:
            raise refusals.no_reports(unsearchable) from None
        if not in_reports or refusal.reply.kind == "clarify":
            raise
        sought = in_reports.parts["sought"]
        request = Request(refusal=refusals.no_passage(sought.words) if sought.literal else refusal)
    request.in_reports, request.doubtful = in_reports, doubtful
    return request


def _unlisted_mention(sentence: Sentence) -> str | None:
    """The words after 提到, if the graph could answer for all the rest."""
    mention = find_mention(sentence)
    return mention[0].words if mention and not has_doubtful_words(mention[1]) else None


def _for_reports(sentence: Sentence, parse: Parse, linker: Linker, conversation: Conversation) -> Request | None:
    with suppress(refusals.Refusal):
        if mention := find_mention(sentence):
            sought, rest = mention
            request = _for_graph(rest, parse, linker, conversation, [])
            if not request.parts.get("facet"):
                follows = request.follows and rest.has("these", "this")
                parts = {"shape": "passages", "sought": sought, "by_year": request.parts.get("by_year")}
                return replace(request, command=None, parts=parts, follows=follows)
        elif not is_for_the_catalogue(sentence) and (subject := read_subject(sentence, linker)):
            sought, conditions = subject
            follows = sentence.has("these", "this", "pointer", "then") and not conditions
            parts = {"shape": "passages", "sought": sought}
            return Request(conditions=conditions, parts=parts, follows=follows, notes=sentence.notes)
    return None


def _for_graph(
    sentence: Sentence, parse: Parse, linker: Linker, conversation: Conversation, unlisted: list[str]
) -> Request:
    unsupported.check_forms(sentence)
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
    checks.check_all_was_read(sentence)
    if not pivot:
        checks.check_others_were_found(sentence, request)
        relate_to_conversation(whole, request, conversation)
    if not (pivot or request.parts.get("facet")):
        checks.check_nothing_else_is_asked(whole, request.parts.get("shape"), passed_over)
    unsupported.check_shape(sentence, request)
    checks.check_passed_over(whole, request, passed_over, unlisted)
    if passed_over:
        request.notes.append(f"“{'”“'.join(passed_over)}”没有作为条件。")
    return request


def _is_plainly_a_search(sentence: Sentence) -> bool:
    """Enough to overrule the model."""
    if sentence.has(*UNREAD, "unknown"):
        asks = any(sentence.before(thing, "counter").kind in ("which", "many") for thing in sentence.all("thing"))
        wrote = any(sentence.before(verb).kind == "unknown" for verb in sentence.all("role")) and sentence.has("which")
        return (
            len(sentence.all("name", "value")) > 2
            or wrote
            or (asks and bool(sentence.has("role") or find_mention(sentence)))
        )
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
            token.kind = "yesno" if token.text.startswith("还有") else "filler"
    return None
