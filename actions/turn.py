"""One turn: from a request and the conversation so far, to the reply and what to remember."""

from actions import refusals
from actions.advice import advise
from actions.answers import Page, find
from actions.conversation import Conversation, Listed, Memory, Request, remembered
from actions.inferences import relied_on
from actions.quoting import quote
from actions.replies import AnswerReply, ChatReply, PassagesReply
from actions.results import Results
from actions.small_talk import SMALL_TALK, ask_for_conditions, small_talk
from actions.wording import put_into_words, row_count
from cypher_templates.conditions import MOST_NAMES, role_names
from cypher_templates.query import Query

Answered = AnswerReply | PassagesReply | ChatReply
# Any real division or commodity can be asked about; none recorded is then a true answer.
_ALWAYS_ASKABLE = ("region", "commodity")


def take_turn(request: Request, text: str, conversation: Conversation, results: Results, limit: int) -> Answered:
    """The graph answers if it can; else the reports' text does, if it has a good passage."""

    def from_reports() -> PassagesReply | None:
        if not (asked := request.in_reports):
            return None
        reply = quote(conversation.next_query(asked, text), results, Page(0, limit))
        if reply:
            reply.add_notes(*asked.notes)
        return reply

    text_first = request.doubtful or request.refusal
    if text_first and (quoted := from_reports()):
        return quoted
    if request.refusal:
        raise request.refusal
    try:
        reply = _carry_out(request, text, conversation, results, limit)
    except refusals.Refusal:
        if text_first or not (quoted := from_reports()):
            raise
        return quoted
    is_empty = getattr(reply, "total", None) == 0
    return (from_reports() if is_empty and not text_first else None) or reply


def _carry_out(request: Request, text: str, conversation: Conversation, results: Results, limit: int) -> Answered:
    names = results.view.names
    if request.command in SMALL_TALK:
        chat = small_talk(request.command, names)
        chat.context = None if request.command == "restart" else remembered(conversation.memory)
        return chat
    if request.command == "vague" or not (
        request.command
        or request.conditions
        or request.parts
        or request.lifted
        or request.sharing
        or conversation.query
    ):
        raise ask_for_conditions(names)
    if request.command:
        query, page = _turn_page(request.command, text, conversation, limit)
    else:
        query, page = conversation.next_query(request, text), Page(0, limit)
    if query.sought:
        if not (quoted := quote(query, results, page)):
            raise refusals.no_passage(query.sought.words)
        return quoted
    if query.shape == "boolean" and not (query.conditions or query.sharing):
        raise ask_for_conditions(names)
    for linked in relied_on(query):
        if linked.type not in _ALWAYS_ASKABLE and names.relations.isdisjoint(linked.roles):
            raise refusals.not_recorded(role_names(linked.roles[:1]))

    reply, values = find(query, results, page)
    reply.notes = list(request.notes)
    advise(reply, query, values, results)
    put_into_words(reply, query)
    listed = None
    if type := query.listed_type:
        listed = Listed(type=type, names=tuple(values[:MOST_NAMES]), complete=len(values) <= MOST_NAMES)
    shown = (page.start, page.start + row_count(reply))
    reply.context = remembered(Memory(query=query, shown=shown, listing=conversation.listing_for(query), listed=listed))
    return reply


def _turn_page(command: str, text: str, conversation: Conversation, limit: int) -> tuple[Query, Page]:
    if not conversation.memory:
        raise refusals.no_earlier_question(text)
    query, (start, end) = conversation.memory.query, conversation.memory.shown
    if query.shape == "count":
        query = query.but(shape="values" if query.facet else "holdings")
    return query, Page(end if command == "next" else max(0, start - limit), limit)
