"""Many cue words are also everyday words. Each keeps its meaning only in the company that gives it one."""

import re
from collections.abc import Callable

from bot.reading.tokens import NAMING, Sentence, Token, holds, use

_ASKER_VERB = re.compile("[来问要说想只](?!写|做|负责)|在[找查]|需要|希望|记得|打听|咨询")
_SPEAKS = re.compile("[又还也就]?[问说想]")


def settle_cues(sentence: Sentence) -> None:
    for token in sentence.tokens:
        if rule := _RULES.get(token.kind):
            token.kind = rule(sentence, token) or token.kind


def _filler(sentence: Sentence, token: Token) -> str | None:
    if token.text in ("口径", "维度"):
        return _as_grouping(sentence, token)
    if token.text not in ("多", "少") or sentence.after(token, "then").kind != "stop" or sentence.has("many"):
        return None
    # 谁写得多, 哪个县的资料少
    earlier = [other for other in sentence.tokens if other.start < token.start]
    asks = holds(earlier, "which", "or", "and") or any("wh" in other.arguments for other in earlier)
    return ("most" if token.text == "多" else "least") if asks else None


def _as_grouping(sentence: Sentence, token: Token) -> str | None:
    """以成矿带为单位."""
    before = sentence.before(token)
    if before.kind != "facet" or not sentence.text.endswith("为", 0, token.start):
        return None
    before.arguments += ("each",)
    return "filler"


def _facet(sentence: Sentence, token: Token) -> str | None:
    if token.text == "单位":
        return _as_grouping(sentence, token)
    if token.text == "在哪" and sentence.after(token, "counter").kind == "facet":
        return "which"
    if token.type == "person" and token.arguments[1:] == ("*",) and _ASKER_VERB.match(sentence.text, token.end):
        return "filler"
    # 八队和九队，谁汇交的多: 谁 only stands for the two.
    sides = [name for name in sentence.all("name") if name.start < token.start and "organisation" in name.types]
    if token.text == "谁" and len(sides) > 1 and sentence.has("compare") and sentence.after(token).kind == "role":
        return "filler"
    if token.type == "funding" and sentence.before(token).text in ("多少", "有多少"):
        return "measure"  # 花了多少经费
    number = sentence.before(token)
    if token.text == "年" and number.kind == "number" and _follows_a_year(sentence, number):
        use(number)  # 2022年和2023年这两年
        return "filler"
    if token.text == "历年" and not sentence.has("many", "tally", "separately"):
        return "filler"
    # 钱是哪儿出的, 经费是谁给的
    if "wh" in token.arguments and sentence.before(token).kind == "facet" and sentence.before(token).type == "funding":
        return "which"
    return None


def _follows_a_year(sentence: Sentence, number: Token) -> bool:
    years = [value for value in sentence.all("value") if value.type == "year" and value.start < number.start]
    return len(years) == number.number > 1


def _pronoun(sentence: Sentence, token: Token) -> str | None:
    """他想确认… and 推荐给她 speak of the visitor; 负责人他还… only says it twice."""
    before = sentence.before(token)
    after = sentence.after(token)
    if _SPEAKS.match(sentence.text, token.end) or sentence.text.endswith(("给", "帮", "替"), 0, token.start):
        return "filler"
    if _ASKER_VERB.match(sentence.text, token.end):
        return None if after.kind == "role" else "filler"
    if after.kind == "facet" and after.type == "region" and after.start == token.end and token.text.endswith("们"):
        use(after)  # 他们州
        return "filler"
    return "filler" if before.kind == "facet" and before.end == token.start else None


def _pointer(sentence: Sentence, token: Token) -> str | None:
    before, after = sentence.before(token), sentence.after(token, "counter", "number")
    if before.kind == "except" and after.kind in ("stop", "other", "besides"):
        return "this"
    if token.text[-1] in "位家" and before.kind == "de" and after.kind not in ("facet", *NAMING):
        token.arguments = ("person" if token.text[-1] == "位" else "organisation", "*")
        return "facet"
    if token.text in ("这家", "那家") and after.kind != "facet":
        token.arguments = ("organisation",)
        return "pronoun"
    shareable = after.kind == "facet" and after.type in ("site", "person", "organisation", "region", "belt")
    return "filler" if after.kind in NAMING or (before.kind == "value" and not shareable) else None


def _top(sentence: Sentence, token: Token) -> str | None:
    after = sentence.after(token)
    return "filler" if len(token.text) == 1 and after.kind != "number" and after.text != "几" else None


def _by(sentence: Sentence, token: Token) -> str | None:
    facet = next((other for other in sentence.all("facet") if other.start > token.start), None)
    if facet and facet.type == "year" and sentence.has("oldest_first", "newest_first"):
        return "filler"
    if not facet:
        return "separately" if token.text == "分" else "filler"
    searched_by = sentence.text.startswith(("查", "检索", "找", "搜"), facet.end) and not sentence.has("many", "tally")
    stated = any(value.type == facet.type for value in sentence.all("value")) and not sentence.has("each", "separately")
    glosses = sentence.before(token).kind == "facet" and sentence.before(token).type == facet.type  # 年份按形成时间
    if stated and glosses:
        use(sentence.before(token))
    if (
        searched_by
        or (stated and glosses)
        or (stated and re.match("(计|计算|算|为准)(\\W|$)", sentence.text[facet.end :]))
    ):
        use(facet)  # 请按编著者查; 1980至1990年（按形成年份计）
        return "filler"
    return None


def _lift(sentence: Sentence, token: Token) -> str | None:
    beside = (sentence.before(token).kind, sentence.after(token, "which", "counter").kind)
    if token.text in ("随便", "任意") and "facet" not in beside:
        return "filler"
    # 预查普查都行, but 年份都行
    listed = holds(sentence.clause(token), *NAMING) and sentence.before(token, "de").kind != "facet"
    return "any" if token.text.startswith("都") and listed else None


def _drop(sentence: Sentence, token: Token) -> str | None:
    after = sentence.after(token)
    if after.kind != "list":
        return None
    use(after)  # 不用列
    return None if holds(sentence.leftward(token), *NAMING) else "filler"


def _bound(sentence: Sentence, token: Token) -> str | None:
    if sentence.before(token, "counter", "thing").kind in (*NAMING, "number", "facet", "word"):
        return None
    return "these" if token.text == "以上" else "filler"


def _at_least(sentence: Sentence, token: Token) -> str | None:
    """磁测、槽探至少做过一项."""
    one = sentence.after(token, "role", "and")
    return "any" if one.text in ("一", "其一", "其中之一") or sentence.text.startswith("一个", token.end) else None


def _many(sentence: Sentence, token: Token) -> str | None:
    """数谁写得多, 那几本 and 再来几份 ask for no number."""
    if token.text == "数":
        return _filler_if(sentence.after(token).kind in ("facet", "which"))
    return _filler_if(token.text == "几" and sentence.text.endswith(tuple("这那来找好前哪整拿给挑看"), 0, token.start))


def _counter(sentence: Sentence, token: Token) -> str | None:
    """几位 and 多少家 say what is counted, if nothing else does."""
    if token.text not in "位家" or sentence.before(token).kind != "many" or sentence.has("facet", "these"):
        return None
    token.arguments = ("person" if token.text == "位" else "organisation", "*", "counted")
    return "facet" if sentence.has("role") else None


def _which(sentence: Sentence, token: Token) -> str | None:
    """哪一类资料 asks for the category, and 除了重力测量还用了啥 for more of the same type."""
    of_a_class = re.match("(哪一?|哪几|哪些|什么|啥)类", sentence.text[token.start :])
    if of_a_class and not sentence.has("facet"):
        token.arguments = ("category", "category", "wh")
        return "facet"
    excepted = next((sentence.after(cue) for cue in sentence.all("except")), token)
    if excepted.kind != "name" or sentence.has("facet", "thing", "counter") or excepted.types != {"method"}:
        return None
    token.arguments = ("method", "method", "wh")
    return "facet"


def _narrow(sentence: Sentence, token: Token) -> str | None:
    """只做过铜矿的单位 rules out all else, which no condition can say, unless the question says it itself."""
    if token.text in ("只", "仅") and sentence.after(token).kind == "number":
        return "only"
    if token.text in ("只", "仅", "光") and sentence.after(token).kind == "role":
        return "filler" if sentence.has("not") else "only"
    return _filler_if(sentence.after(token).kind in ("tally", "many") or sentence.text.startswith("个数", token.end))


def _and(sentence: Sentence, token: Token) -> str | None:
    joins = sentence.before(token).kind in NAMING and sentence.after(token).kind in NAMING
    return "other" if token.text == "还有" and not joins else None


def _correction(sentence: Sentence, token: Token) -> str | None:
    """锰矿，不对，是铁矿."""
    if sentence.text.startswith("外", token.end):
        use(sentence.after(token))  # 不对外公开
        return "not"
    meant = next((name for name in sentence.all(*NAMING) if name.start > token.start), None)
    slips = [name for name in sentence.all(*NAMING) if name.start < token.start and meant and name.types & meant.types]
    use(*slips[-1:])
    return "filler" if slips else "replace"


def _filler_if(condition: bool) -> str | None:
    return "filler" if condition else None


# For each kind, a rule that gives the kind that a token has here, if it is another.
_RULES: dict[str, Callable[[Sentence, Token], str | None]] = {
    "filler": _filler,
    "facet": _facet,
    "pronoun": _pronoun,
    "pointer": _pointer,
    "top": _top,
    "by": _by,
    "lift": _lift,
    "drop": _drop,
    "upward": _bound,
    "downward": _bound,
    "and": _and,
    "correction": _correction,
    "at_least": _at_least,
    "tally": lambda s, t: "replace" if s.text.endswith(("这样", "照样", "同样", "这么"), 0, t.start) else None,
    "self": lambda s, t: "filler",
    "same": lambda s, t: None if s.has("facet") else "replace" if t.text.startswith("同") else "filler",
    "ranked": lambda s, t: _filler_if(
        (len(t.text) == 1 and not s.has("facet")) or s.has("oldest_first", "newest_first")
    ),
    "not": lambda s, t: _filler_if(t.text == "不" and s.after(t).kind in ("list", "then")),
    "besides": lambda s, t: _filler_if(t.text == "外" and not s.has("except", "drop")),
    "compare": lambda s, t: _filler_if(t.text in ("比较", "比", "对照") and s.after(t).kind == "word"),
    "many": _many,
    "counter": _counter,
    "which": _which,
    "narrow": _narrow,
    "measure": lambda s, t: _filler_if(t.text.endswith("比例尺") and any(v.type == "scale" for v in s.all("value"))),
}
