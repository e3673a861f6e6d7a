"""Many cue words are also everyday words. Each keeps its meaning only in the company that gives it one."""

from bot.reading.tokens import Sentence, Token

_NAMING = ("name", "value", "unknown")


def settle_cues(sentence: Sentence) -> None:
    for token in sentence.tokens:
        token.kind = _kind_in_context(sentence, token)
    for token in sentence.all("filler"):
        # 谁写得多, 哪个县的资料少
        asks = any(
            t.kind in ("which", "or", "and") or "wh" in t.arguments for t in sentence.tokens if t.start < token.start
        )
        if (
            token.text in ("多", "少")
            and asks
            and sentence.after(token, "then").kind == "stop"
            and not sentence.has("many")
        ):
            token.kind = "most" if token.text == "多" else "least"


def _kind_in_context(sentence: Sentence, token: Token) -> str:
    kind, text = token.kind, token.text
    if kind in ("filler", "used", "stop", *_NAMING):
        return kind
    before, after = sentence.before(token), sentence.after(token)
    clause = {other.kind for other in sentence.clause(token)}
    if kind == "top" and len(text) == 1 and after.kind != "number" and after.text != "几":
        return "filler"
    if kind == "self" or (
        kind == "by" and not any(t.kind == "facet" for t in sentence.tokens if t.start > token.start)
    ):
        return "separately" if text == "分" else "filler"
    if kind == "ranked" and len(text) == 1 and not sentence.has("facet"):
        return "filler"
    if (
        kind == "lift"
        and text.startswith("都")
        and clause.intersection(_NAMING)
        and sentence.before(token, "de").kind != "facet"
    ):
        return "any"
    if text == "不" and after.kind in ("list", "then"):
        return "filler"
    if text == "还有":
        return "and" if before.kind in _NAMING and after.kind in _NAMING else "other"
    if (
        kind == "pointer"
        and text.endswith("个")
        and after.kind in ("stop", "other", "besides")
        and before.kind == "except"
    ):
        return "this"
    if kind == "besides" and text == "外" and not sentence.has("except", "drop"):
        return "filler"
    if text == "出" and before.text == "谁" and sentence.before(before).text in ("钱", "资金", "经费"):
        token.arguments = ("funder",)
    if text == "历年" and not sentence.has("many", "tally", "separately"):
        return "filler"
    if text == "数" and after.kind in ("facet", "which"):
        return "filler"
    if kind == "measure" and text.endswith("比例尺") and any(t.type == "scale" for t in sentence.all("value")):
        return "filler"
    if kind == "compare" and text in ("比较", "比", "对照") and after.kind == "word":
        return "filler"
    return kind
