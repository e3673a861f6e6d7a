"""Each way of not answering, with its own wording."""

from collections.abc import Sequence

from actions.replies import ClarifyReply, DeclinedReply, Reason
from geology.ontology import TYPES


class Refusal(Exception):
    """Ends a turn without an answer. The conversation stays as it was."""

    def __init__(self, reply: ClarifyReply | DeclinedReply) -> None:
        super().__init__(reply.text)
        self.reply = reply


def _declined(reason: Reason, text: str, suggestions: Sequence[str] = ()) -> Refusal:
    return Refusal(DeclinedReply(text=text, headline=text, reason=reason, suggestions=list(suggestions)))


def clarify(question: str, options: Sequence[str]) -> Refusal:
    lines = [f"{place}. {option}" for place, option in enumerate(options, 1)]
    return Refusal(ClarifyReply(text="\n".join([question, *lines]), headline=question, options=list(options)))


def off_topic() -> Refusal:
    return _declined(
        "off_topic", "这个问题与馆藏地质资料无关，我答不了。我可以按地区、矿种、年份、单位等查找资料。", ["你能查什么"]
    )


def unknown_name(type: str, written: str, near: Sequence[str] = (), suggestions: Sequence[str] = ()) -> Refusal:
    kind = {"holding": "档号", "title": "题名", "person": "人名"}.get(type) or TYPES[type].chinese
    hint = f"相近的有：{'、'.join(near)}。" if near else "请核对写法。"
    return _declined("unknown_name", f"没有找到“{written}”这个{kind}。{hint}", suggestions)


def not_recorded(what: str) -> Refusal:
    return _declined("not_recorded", f"本馆目录没有著录“{what}”，无法按它查找或回答。去掉这一项可以再查。")


def no_passage(words: str) -> Refusal:
    return _declined(
        "not_recorded", f"在符合条件、可查原文的报告里，没有找到与“{words}”有关的段落。没有原文的资料查不到。"
    )


def not_understood(words: str) -> Refusal:
    return _declined("not_understood", f"我没有理解“{words}”，为免给出错误的结果，没有查询。请换个说法，或去掉它再问。")


def unsupported(what: str, words: str, advice: str = "请换个问法。") -> Refusal:
    return _declined("not_understood", f"还不支持这种问法：{what}（“{words}”），为免给出错误的结果，没有查询。{advice}")


def no_reports(words: str) -> Refusal:
    return _declined("not_recorded", f"目录里没有“{words}”，也没有可供查阅的报告原文，无法判断哪些报告提到它。")


def too_involved() -> Refusal:
    return _declined("not_understood", "这个问题的条件太多或太复杂，请拆成几个问题分别问。")


def no_such_row(words: str, total: int) -> Refusal:
    return _declined("no_earlier_question", f"上一个结果共{total}条，没有“{words}”。")


def no_earlier_question(words: str) -> Refusal:
    return _declined("no_earlier_question", f"我不知道“{words}”接的是哪个问题或哪条结果。请把问题说完整。")
