"""How a message stands to the last query: whether it carries on from it, and what it lifts."""

import re

from actions import refusals
from actions.conversation import Conversation, Request
from bot.reading.facets import facet_of
from bot.reading.tokens import Sentence, Token, use
from bot.reading.values import USUAL_ROLES
from cypher_templates.conditions import Condition, Numbered

_SO_MANY = re.compile(r"[那这][\d两三四五六七八九十]+[份卷本]")
_SUBJECTS = ("region", "site", "belt", "tectonic_unit", "person", "organisation")


def read_lifted(sentence: Sentence) -> list[tuple[str, ...]]:
    """The roles whose conditions are lifted: 不限年份, 矿种不限, 去掉单位这个条件."""
    lifted = []
    for cue in sentence.all("lift", "drop"):
        clause = sentence.clause(cue)
        limit = any(token.kind == "limit" for token in clause)
        named = [
            sentence.after(cue, "which", "counter", "de"),
            sentence.before(cue, "limit", "de", "pointer", "both", "also", "role"),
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
    use(
        *(
            token
            for token in sentence.all("facet")
            if (token.type,) in lifted and not sentence.has("by", "each", "most")
        )
    )
    return lifted


def relate_to_conversation(sentence: Sentence, request: Request, conversation: Conversation) -> None:
    """Decides whether the message carries on from the last query, and how."""
    values = [token for token in sentence.all("value") if "recalled" not in token.arguments]
    # 其中 or 只看 after a subject of the message's own refers to that subject.
    opening = [token for token in sentence.tokens if not values or token.start < values[0].start]
    pointing = [token for token in opening if token.kind in ("these", "this")]
    if conversation.query:  # 2010年那两份
        pointing += [token for token in sentence.all("pointer", "then") if _SO_MANY.match(sentence.text, token.start)]
    if values and not conversation.query:
        pointing = [token for token in pointing if token.kind == "these"]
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
    request.follows = not sentence.has("afresh") and (
        bool(pointing) or _is_fragment(sentence, request, opening) or _swaps_a_name(sentence, conversation)
    )
    if any(token.type == "holding" and not token.negated_by for token in sentence.all("value")):
        elliptic = sentence.has("then", "replace", "narrow") or (sentence.has("de") and not sentence.has("thing"))
        request.follows = elliptic and "shape" not in request.parts and not sentence.has("afresh")
    if sentence.has("other") and len(values) < len(sentence.all("value")) and not request.follows:
        request.conditions += _all_but_the_last_holding(sentence, request, conversation)
    if request.follows and conversation.query and _changes_nothing(sentence, request):
        raise refusals.not_understood(sentence.text)
    everything = request.parts.get("shape") == "count" or any(
        t.text in ("所有", "全部") or t.kind == "whole" for t in sentence.tokens
    )
    if not (request.follows or request.conditions or request.parts.keys() - {"shape"} or everything):
        request.command = "vague"


def _changes_nothing(sentence: Sentence, request: Request) -> bool:
    """做过的呢 and 其他地方呢 ask for something else than the last answer, but give nothing to find it by."""
    if request.conditions or request.lifted or sentence.has("value"):
        return False
    elsewhere = any(sentence.after(other).kind == "facet" for other in sentence.all("other") if other.text != "还")
    return not request.parts or (elsewhere and sentence.has("then"))


def _all_but_the_last_holding(sentence: Sentence, request: Request, conversation: Conversation) -> list[Condition]:
    """他还负责过什么 leaves out the holding that he was found in."""
    if not conversation.query or sentence.has("including") or any(c.type == "holding" for c in request.conditions):
        return []
    named = [c for c in conversation.query.conditions if isinstance(c, Numbered) and not c.negated]
    return [condition.model_copy(update={"negated": True}) for condition in named]


def _swaps_a_name(sentence: Sentence, conversation: Conversation) -> bool:
    """隔壁托克逊县是多少: one name of a type that the last query has, and no word for what is wanted."""
    types = {token.type for token in sentence.all("value")}
    earlier = {condition.type for condition in conversation.query.conditions} if conversation.query else set()
    return len(types) == 1 and types <= earlier and not sentence.has("thing", "facet", "whole", "role", "detail")


def _lacks_its_noun(after_de: Token) -> bool:
    """做过钻探的有几份, but not 锂矿的总份数."""
    return after_de.kind in ("stop", "which", "then") or (after_de.kind == "many" and after_de.text[0] in "有几多好")


def _replaces(sentence: Sentence, values: list[Token]) -> bool:
    return sentence.has("replace") or (sentence.has("widen") and len({token.type for token in values}) == len(values))


def _has_own_subject(values: list[Token]) -> bool:
    """A place or an agent with something said of it makes a question of its own."""
    return len(values) > 2 or (len(values) == 2 and values[0].type != values[1].type and values[0].type in _SUBJECTS)


def _is_fragment(sentence: Sentence, request: Request, opening: list[Token]) -> bool:
    kinds = {token.kind for token in opening}
    values = sentence.all("value")
    if any("recalled" in token.arguments and token.type != "holding" for token in values[:1]):
        return sentence.has("then") and "shape" not in request.parts
    if (request.lifted and not sentence.has("thing")) or _replaces(sentence, values) or "narrow" in kinds:
        return not (
            sentence.has("thing")
            and any(t.text[0] in "再挑筛" for t in opening)
            and sentence.has("which", "many", "request")
        )
    if values and all(token.negated_by for token in values) and not sentence.has("which", "many", "facet"):
        return not sentence.has("whole")
    if "against" in request.parts or ("ranking" in request.parts and "shape" not in request.parts):
        return True
    if sentence.has("whole"):
        return False
    if any(token.text == "占" and sentence.after(token).kind == "many" for token in sentence.all("role")):
        return not _has_own_subject(values)
    if not values:
        ranks = request.parts.get("ranking") or request.parts.get("by_year")
        if request.lifted or "shape" in request.parts:
            return not (sentence.has("thing") and ranks and "then" not in kinds)
        return not sentence.has("thing")
    asks = "shape" in request.parts
    if sentence.has("thing"):
        return not asks and sentence.has("then") and not sentence.has("request")
    headless = any(_lacks_its_noun(sentence.after(token)) for token in sentence.all("de"))
    own_subject = _has_own_subject(values)
    if not asks:
        return sentence.has("then") or len({t.type for t in values}) == 1 or (headless and not own_subject)
    if request.parts["shape"] == "boolean":
        before = sentence.before(values[0])
        return before.kind in ("yesno", "role") or sentence.text.endswith(("是", "有"), 0, values[0].start)
    carries_on = any(sentence.before(token).kind == "de" for token in sentence.all("then"))
    return (
        carries_on
        or (headless and not own_subject and not sentence.has("facet"))
        or ("then" in kinds and len(values) == 1)
    )
