"""Finds the stretches of a text that speak of what was not done, not found or only proposed."""

import re

_CLAUSE = r"[^,;。!?]"
_DO = r"(?:进一步|继续|再)?(?:开展|进行|实施|施工|投入|安排|布[置设]|部署|采用|使用|补[充做]|加[强密]|转入|做)"
_DONE = "(?:开展|实施|进行|施工|投入|安排|做|完成)"
_TIME = r"(?:[明次后]年|下一?年度?|下半年|\d{4}年度?|近期)"
_BEFORE_WORK = "(?=(?:任何|深部|系统|进一步)?[钻槽坑井物化]探)"
"""On their own, 无 and 待 also begin the names of places."""
_WHILE_DOING = "(?:按照?|[根依]据|遵照|采纳了?|落实)"

_DENIAL = (
    r"(?<![从迄])未(?!来|知|分|变质|固结|见矿[化体]?的)|从未|没有?(?=[做开进实施投安布发见打搞])|暂[不缓无]|不再|无需|尚无"
    rf"|(?:[不无]法|不[宜能必予]|难以|来不及)(?={_DO})|无{_BEFORE_WORK}|取消了?|放弃了?|缺[少乏]"
)
_INTENTION = (
    rf"(?:拟|[计规]划|准备(?!工作)|打算|预计)(?={_TIME}|[在于对用]|{_DO})|(?:[宜应可将需]|需要|有必要|值得)(?={_DO})"
    rf"|后续|下一?阶段|有待|待(?={_DO})|待{_BEFORE_WORK}|尚需|[仍还]需"
    rf"|为(?=[^,;。为]{{1,16}}(?:提供|奠定|打下|做准备|作准备))"
)
_PROPOSAL = r"建议(?!书|一览|下,)|下一?步|今后|(?:如果?|若)条件(?:允许|具备|成熟)"
_AFTER = rf"未能?{_DONE}|没有?能?{_DONE}|留待|有待|待补|取消|暂缓|列入下一?(?:步|阶段)"

_REST_OF_CLAUSE = rf"(?:(?![但仅]|只[做开进]|改[用为]){_CLAUSE})*"
# A proposal runs on over commas and numbered items, unless what follows turns back to the work that was done.
_TURN = r"[,;。](?:本次|已|共|累计|实际|但)|[,;。][^,;。]{0,60}(?:了|(?<![通超经穿])过)"
_REST_OF_PROPOSAL = rf"(?:(?!{_TURN})(?:[^;。]|[;。](?=\(?[2-9二三四五六][、.)](?!\d)|[②-⑨⑵-⑼])))*"

_CUE = re.compile(rf"{_DENIAL}|{_INTENTION}|(?P<proposal>{_PROPOSAL})")
_SIGN = re.compile("[未从没暂不无尚难来取放缺拟计规准打预宜应可将需有值后下待仍还为建今如若]")
"""How the cues begin. Looking for these first is several times quicker."""
_FOLLOWED = re.compile(rf"{_WHILE_DOING}{_CLAUSE}{{0,10}}\Z")
_CLAUSE_ONWARDS, _PROPOSAL_ONWARDS = re.compile(_REST_OF_CLAUSE), re.compile(_REST_OF_PROPOSAL)
_CLOSING = re.compile(rf"(?:{_AFTER})(?:工作|过|了)?(?!{_CLAUSE})")
# What a closing cue is said of: its own clause or, where that has no subject, the design in the one before.
_SUBJECT = re.compile(
    rf"(?:(?<!{_CLAUSE})(?:(?![了过]){_CLAUSE}){{1,60}}"
    rf"|(?:设计|布置|部署){_CLAUSE}*,(?:实际上?|最终|后来?|至今|因故|[但尚均暂都还仍并])*)\Z"
)
_LOOK_BACK = 70


def unperformed_stretches(text: str) -> list[range]:
    """未开展钻探, 建议下一步钻探 and 钻探尚未实施, in folded text."""
    stretches = []
    position = 0
    for sign in _SIGN.finditer(text):
        if sign.start() < position or not (cue := _CUE.match(text, sign.start())):
            continue
        position = cue.end()
        # 按计划开展了钻探 reports work that was done.
        if cue[0] not in ("计划", "规划", "建议") or not _FOLLOWED.search(text, max(0, cue.start() - 14), cue.start()):
            rest = (_PROPOSAL_ONWARDS if cue["proposal"] else _CLAUSE_ONWARDS).match(text, position)
            position = rest.end() if rest else position
            stretches.append(range(cue.start(), position))
    for cue in _CLOSING.finditer(text):
        if subject := _SUBJECT.search(text, max(0, cue.start() - _LOOK_BACK), cue.start()):
            stretches.append(range(subject.start(), cue.end()))
    return stretches
