"""Words that point back: 他, 该队, 这个单位, 第二份."""

from actions.conversation import Conversation
from actions.linking import Meaning
from bot.reading.tokens import Sentence, Token, holds, use
from bot.reading.values import USUAL_ROLES
from cypher_templates.conditions import Has, Numbered


def read_references(sentence: Sentence, conversation: Conversation) -> None:
    """Makes a value of each that can be settled, from this message if it names one and else from the last answer."""
    for token in sentence.all("ordinal"):
        facet = sentence.after(token)
        if abs(token.number) == 1 and _counts_in_own_list(sentence, token):
            token.kind = "earliest" if token.number == 1 else "latest"  # 伊吾县的第一份资料
        elif listed := conversation.nth_value(token.number, facet.type if facet.kind == "facet" else None, token.text):
            _become(token, *listed)
            if facet.kind == "facet" and facet.type == listed[0]:
                use(facet)
        else:
            token.kind, token.condition = (
                "value",
                (Numbered(names=(conversation.nth_holding(token.number, token.text),)),),
            )
            token.arguments = ("recalled",)
    for token in sentence.all("pronoun"):
        _read_pronoun(sentence, token, conversation)
    for token in sentence.all("pointer", "these"):
        facet = sentence.after(token, "counter", "number")
        if facet.kind != "facet" or token.text in ("其中", "里面", "当中") or sentence.before(token).kind == "de":
            continue
        if names := _named_before(sentence, token, facet.type):
            # 这个单位 after the unit has been named only says it again.
            if facet.type not in USUAL_ROLES or not sentence.has("not"):
                use(token, *sentence.between(token, facet), facet)
                continue
        elif not any(value.start < token.start for value in sentence.all("value")):
            names = conversation.last_named(facet.type, several=token.kind == "these")
        if names:
            use(*sentence.between(token, facet), facet)
            _become(token, facet.type, names)


def _counts_in_own_list(sentence: Sentence, ordinal: Token) -> bool:
    return sentence.after(ordinal).kind == "thing" and holds(sentence.leftward(ordinal), "value")


def _read_pronoun(sentence: Sentence, token: Token, conversation: Conversation) -> None:
    types = ("person", "organisation") if token.text in ("他们", "自己") else token.arguments
    facets = [other for other in sentence.all("facet") if other.type in types and other.start < token.start]
    if facets and sentence.before(token, "not", "but", "also") not in facets:
        return use(token)
    for type in types:
        if names := _named_before(sentence, token, type):
            # Only a second role needs the name again: 他编写但不是他负责的.
            again = facets or any(other.kind == "role" and other.start < token.start for other in sentence.tokens)
            return _become(token, type, names) if again else use(token)
    if token.text in ("本人", "自己") or (
        not conversation.query and sentence.after(token).kind not in ("role", "de", "other")
    ):
        return use(token)
    for type in types:
        if names := conversation.last_named(type, several=token.text.endswith("们")):
            return _become(token, type, names)
    if token.text.endswith("们"):
        token.kind = "these"
    else:
        # Whoever it is, it is found through the last answer: 他还写过什么.
        conversation.earlier(token.text)
        token.kind, token.arguments = "facet", (types[0], "*", "pointed")
    return None


def _named_before(sentence: Sentence, token: Token, type: str) -> tuple[str, ...]:
    named = [value for value in sentence.all("value") if value.type == type and value.start < token.start]
    return next((c.names for value in reversed(named) for c in value.condition if isinstance(c, Has)), ())


def _become(token: Token, type: str, names: tuple[str, ...]) -> None:
    token.kind, token.arguments, token.meanings = "value", ("recalled",), [Meaning(type, names)]
    token.condition = (Has(type=type, roles=USUAL_ROLES.get(type, (type,)), names=names),)
