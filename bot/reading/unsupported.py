"""Ways of asking that no query can express. Each word in them is known, so unchecked they would get a wrong answer."""

import re

from actions import refusals
from actions.conversation import Request
from bot.reading.ordering import RANKING
from bot.reading.tokens import COMPARING, Sentence

_NUMBER = r"[\d一二两三四五六七八九十]+"
_FORMS = {
    "指定名次": rf"第(?![一1]\D){_NUMBER}[多少名]|排[名行在]*第(?![一1](?!\d)){_NUMBER}",
    "恰好多少": rf"(?:只有|仅有|恰好有?|正好有?|刚好有?){_NUMBER}[份卷个种位家名]",
    "大约的年份": r"\d年?(?:前后|左右|上下)",
    "相对的年份": rf"往[前后][推挪移]?{_NUMBER}年",
    "署名的先后和人数": "第[一二三]作者|(?:独立|单独|独自|一个人)(?:编写|撰写|编著|署名|写)|独著",
    "取零个": r"前[0零](?!\d)",
}
_PATTERNS = {what: re.compile(form) for what, form in _FORMS.items()}
_OF_ALL = re.compile("(?:的|里|中)?(?:是不是|是否)?(?:全都|全部都?|都|均|全是)")


def check_forms(sentence: Sentence) -> None:
    """Once the asides have gone, and before anything else is read."""
    for what, pattern in _PATTERNS.items():
        for match in pattern.finditer(sentence.text):
            words = [token for token in sentence.tokens if token.start < match.end() and match.start() < token.end]
            within_a_name = len(words) == 1 and words[0].kind in ("name", "value")
            if not within_a_name and any(token.kind != "used" for token in words):
                raise refusals.unsupported(what, "".join(token.text for token in words))


def check_shape(sentence: Sentence, request: Request) -> None:
    shape, parts = request.parts.get("shape"), request.parts
    if shape == "boolean" and _asks_of_all(sentence):
        raise refusals.unsupported("判断是否全都如此", "都", "可以改问其中不符合的有哪些。")
    if parts.get("by_year") and parts.get("facet") and shape == "groups" and sentence.has("each"):
        raise refusals.unsupported("分组取最早或最晚", sentence.all("each")[0].text)
    if shape == "groups" and (parts.get("ranking") or parts.get("at_least")) and _wants_holdings(sentence):
        raise refusals.unsupported("按每份资料的某一项排序或筛选", sentence.all("facet")[0].text)


def _asks_of_all(sentence: Sentence) -> bool:
    """铜矿报告都做过钻探吗 is not 有没有."""
    several = [token for token in sentence.all("value") if token.type == "holding"][1:]
    named_one = any(token.type == "holding" for token in sentence.all("value")) and not several
    subjects = [*sentence.all("thing", "these"), *several]
    return not named_one and any(_OF_ALL.match(sentence.text, token.end) for token in subjects)


def _wants_holdings(sentence: Sentence) -> bool:
    """作者最多的报告 ranks reports, not authors. So does 前三份的作者."""
    nouns = sentence.all("thing", "facet")
    cues = sentence.all(*RANKING)
    if any(cue.kind == "top" and re.match(rf"{_NUMBER}[份卷本]", sentence.text[cue.end :]) for cue in cues):
        return True
    compared = cues or sentence.has(*COMPARING) or re.search("以上|至少|超过", sentence.text)
    last = nouns[-1]
    is_head = last.kind == "thing" and sentence.before(last, "value").kind == "de"
    return bool(compared) and is_head and not any(cue.start > last.start for cue in cues) and not _is_asked(sentence)


def _is_asked(sentence: Sentence) -> bool:
    return any(
        "wh" in facet.arguments or sentence.before(facet, "counter").kind in ("which", "each", "by", "many")
        for facet in sentence.all("facet")
    )
