"""Finds the stretches of a text that speak of what was not done, not found or only proposed."""

import re

_BEFORE = (
    r"(?<![从迄])未(?!来|知|分|变质|固结)|从未|没有?(?=[做开进实施投安布发见打搞])|暂[不缓无]|不再|无需|[不无]法(?=[开进实施])|取消了?|放弃了?"
    r"|建议(?!书|一览)|下一?(?:步|阶段)|今后|后续|拟(?=[开进实施投安布采在于对用])|[计规]划(?=[开进实施投安布采在于对用])"
    r"|有待|尚[待需]|[仍还]需|[宜应可](?=[开进实投安布转补加])|缺[少乏]|将(?=[开进实投安布转])"
)
_AFTER = (
    r"(?:尚|均|暂|都|还|仍|并)?(?:未|没有?)能?(?:开展|实施|进行|施工|投入|安排|做|完成)|留待|有待|待补|[已被]取消|暂缓"
    r"|列入下一?(?:步|阶段)"
)
_CLAUSE = r"[^,;。!?]"
# A proposal runs on over commas, unless what follows turns back to the work that was done.
_PROPOSAL = r"(?:建议(?!书|一览)|下一?步|今后)(?:(?!,(?:本次|已|共|累计|实际|但)|[^,;。]*[了过])[^;。])*"
_UNPERFORMED = re.compile(
    rf"(?<!{_CLAUSE})(?:(?![了过]){_CLAUSE}){{1,60}}?(?:{_AFTER})(?:工作|过)?(?!{_CLAUSE})"
    rf"|(?={_BEFORE})(?:{_PROPOSAL})?(?:(?![但仅]|只[做开进]|改[用为]){_CLAUSE})*"
)
_SIGN = re.compile(r"[未没暂建下今后拟划待需宜应可缺将取放]|不再|无法")


def unperformed_stretches(text: str) -> list[range]:
    """未开展钻探, 建议下一步钻探 and 钻探尚未实施, in folded text."""
    if not _SIGN.search(text):
        return []
    return [range(*match.span()) for match in _UNPERFORMED.finditer(text)]
