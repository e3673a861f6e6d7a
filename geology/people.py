"""People's names: their normal form, and when two spellings are one person."""

import re

from geology.text import fold

_REMARK = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|【[^【】]*】|〔[^〔〕]*〕")
_AND_OTHERS = re.compile(r"(?:等(?:[0-9一二三四五六七八九十]*人)?|\bET AL\.?)?(?:主编|编著|编写|执笔)?$")
_DOT_IN_CHINESE = re.compile(r"(?<=[一-鿿])[.·]+(?=[一-鿿])")


def person_name(written: str) -> str:
    """The name alone, without 等, 主编, a bracketed remark or spaces. Empty if nothing else is written."""
    name = _AND_OTHERS.sub("", _REMARK.sub("", fold(written)))
    return _DOT_IN_CHINESE.sub("·", name).strip("· ")


def name_key(name: str) -> str:
    """Names with one key are one person: 阿依古丽·吐尔逊 is also written without its dot."""
    return re.sub("[·. ]", "", name)
