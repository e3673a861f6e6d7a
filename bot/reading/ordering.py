"""Most and least, top N, earliest and latest, and "at least so many"."""

from actions import refusals
from bot.reading.tokens import Sentence, Token, use
from cypher_templates.query import Ranking

RANKING = ("most", "least", "top", "ranked")
_PLACES_IF_UNSAID = 5


def read_time_order(sentence: Sentence) -> Ranking | None:
    cues = sentence.all("earliest", "latest")
    if len({cue.kind for cue in cues}) > 1:
        options = [sentence.reworded(drop, "").replace("和", "", 1) for drop in cues[1::-1]]
        raise refusals.clarify("最早和最晚请分开问：", options)
    if not cues:
        return None
    places = _number_beside(sentence, cues + sentence.all("top")) or 1
    use(*sentence.all("top"))
    return Ranking(places=places, ascending=cues[0].kind == "earliest")


def read_ranking(sentence: Sentence) -> Ranking | None:
    places = _number_beside(sentence, sentence.all(*RANKING))
    if places or sentence.has("most", "least"):
        return Ranking(places=places or 1, ascending=sentence.has("least"))
    return Ranking(places=_PLACES_IF_UNSAID) if sentence.has("top") else None


def read_threshold(sentence: Sentence) -> int | None:
    """写过10份以上报告的人; but not 经费超过500万."""
    for number in sentence.all("number"):
        before, after = sentence.before(number), sentence.after(number, "counter", "thing")
        cue = before if before.kind in ("above", "at_least") else after if after.kind == "upward" else None
        if cue and sentence.text[number.end : number.end + 1] in "份卷本篇个种家位项部次":
            least = number.number + (cue.kind == "above")
            use(number, cue)
            return max(least, 1)
    return None


def _number_beside(sentence: Sentence, cues: list[Token]) -> int | None:
    """The 3 of 前3名, 最多的三个单位 or 三份最新的."""
    for number in sentence.all("number") if cues else ():
        near = (sentence.before(number, "de", "pointer", "then", "role"), sentence.after(number, "counter", "de"))
        counts = (
            sentence.after(number, "counter").kind in ("facet", "thing") and sentence.before(number).kind != "pointer"
        )
        if number.number and (counts or any(cue in near for cue in cues)):
            use(number)
            return number.number
    return None
