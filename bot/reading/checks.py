"""The last look at a message that has been read: whatever it still holds must not change its meaning."""

import re

from actions import refusals
from actions.conversation import Request
from bot.reading.tokens import COMPARING, Sentence
from cypher_templates.conditions import Numbered

_MUST_BE_READ = ("not", "except", "drop", "besides", "rest", *COMPARING, "same", "number", "here", "only")


def check_all_was_read(sentence: Sentence) -> None:
    for token in sentence.all(*_MUST_BE_READ):
        before, after = sentence.before(token), sentence.after(token)
        dated = after.kind == "facet" and after.type == "year" and before.kind not in ("pointer", "then", "which")
        if (
            token.kind == "number"
            and not dated
            and not sentence.text.endswith("最后", 0, token.start)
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


def check_others_were_found(sentence: Sentence, request: Request) -> None:
    """Whoever names a holding and asks for others does not want that one."""
    named = any(isinstance(condition, Numbered) and not condition.negated for condition in request.conditions)
    for token in sentence.all("other"):
        if named and sentence.after(token, "de", "which").kind == "thing" and not request.parts.get("facet"):
            raise refusals.not_understood(token.text + sentence.after(token, "de", "which").text)


def check_nothing_else_is_asked(sentence: Sentence, shape: str | None, passed_over: list[str]) -> None:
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


def check_passed_over(sentence: Sentence, request: Request, passed_over: list[str], unlisted: list[str]) -> None:
    """`unlisted` are all the words that nothing explains, those in asides too. They must not be all that was asked."""
    narrowed = request.conditions or request.sharing or request.lifted or request.parts.get("branches")
    counted = sentence.has("thing", "counter") and sentence.has("facet", "many", "earliest", "latest")
    meant_so = request.command or counted or sentence.has("whole", "by", "each", "these", "this")
    if not (narrowed or meant_so) and (passed_over or (unlisted and not request.follows)):
        raise refusals.not_understood("、".join(passed_over or unlisted))
    whether = request.parts.get("shape") == "boolean" and len(request.conditions) == 1 and not sentence.has("thing")
    if passed_over and whether:
        raise refusals.not_understood("、".join(passed_over))
