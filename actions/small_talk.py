"""Greetings, help, and example questions drawn from what the archive holds."""

from actions import refusals
from actions.replies import ChatReply
from graph_store.names import Names

_TEXTS = {
    "greeting": "您好！我是地问，可以帮您查找馆藏地质资料。请说说想找哪里、什么矿种或哪些年份的资料。",
    "help": (
        "我可以按地区、矿种、年份、单位、人员、工作程度、工作方法、比例尺等条件查找馆藏资料，条件可以任意组合；"
        "也可以计数、分组、排名、对比，或查某个档号的编著者、单位等。得到结果后可以接着问，如“只要2010年以后的”"
        "“一共多少份”“第二份是谁写的”。目录里没有的内容（如储量、品位）我答不了。"
    ),
    "thanks": "不客气，有需要再问我。",
    "restart": "好的，已经重新开始。请问要查什么？",
}
_EXAMPLES = {
    "region": "{}有哪些资料",
    "commodity": "矿种为{}的资料有多少份",
    "method": "哪些资料做过{}",
    "site": "{}矿区有哪些资料",
}
SMALL_TALK = tuple(_TEXTS)


def small_talk(intent: str, names: Names) -> ChatReply:
    text = _TEXTS[intent]
    return ChatReply(text=text, headline=text, suggestions=[] if intent == "thanks" else examples(names))


def ask_for_conditions(names: Names) -> refusals.Refusal:
    return refusals.clarify("请告诉我要找什么资料，比如哪个地区、什么矿种或哪些年份：", examples(names))


def examples(names: Names) -> list[str]:
    questions = []
    for type, question in _EXAMPLES.items():
        if held := [(-entry.holdings, name) for name, entry in names.entities(type).items() if "（" not in name]:
            questions.append(question.format(min(held)[1]))
    return [*questions[:3], "哪个单位完成的资料最多" if "producer" in names.relations else "馆里一共有多少份资料"]
