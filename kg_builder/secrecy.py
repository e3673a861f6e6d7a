"""Who may see a holding. Whatever is in doubt is not public."""

import re
from collections.abc import Collection, Iterable

from geology.normal_forms import normal_forms
from geology.text import fold
from kg_builder.sources import Source

PUBLIC = "公开"
UNKNOWN = ""
"""The grade of a blank or unreadable cell, and of a row in a closed source that has no 密级 column."""

_LEAST_STRICT_FIRST = (PUBLIC, UNKNOWN, "内部", "秘密", "机密", "绝密")
_SUSPECT_HEADER = re.compile("密(?![度集])|公开|开放|SECRE|CLASSIF|SECURITY|CONFIDENT|^MJ$|^MI ?JI$")
_SUSPECT_CELL = re.compile("(?:内部|秘密|机密|绝密|涉密|保密|[不非]公开)(?:级|资料|使用)?(?:[★*(].*)?")
_MARK = re.compile(
    r"(?:密级|[保秘]密等级|保密级别)[:(]?(?:[秘机绝]密|内部)|[秘机绝]密[★*▲]|内部(?:资料|使用|发行|文件)"
    r"|(?:^|[(\[【_-])(?:[秘机绝]密|内部)(?:$|[)\]】_.-])"
)
_MARK_IN_A_NAME = re.compile(r"(?<![非不无])(?:[涉秘机绝]密|^保密(?:$|资料|报告|目录))|不公开|^内部(?:报告|目录)")
_LONGEST_NAME = 40


def is_marked_secret(lines: Iterable[str]) -> bool:
    """Whether one of these names, or lines of a cover, gives a grade. A sentence may just speak of secrets."""
    return any(
        _MARK.search(line) or (len(line) <= _LONGEST_NAME and "。" not in line and _MARK_IN_A_NAME.search(line))
        for line in map(fold, lines)
    )


def read_grade(cell: str) -> str:
    return strictest(normal_forms("secrecy", fold(cell))) or UNKNOWN


def strictest(grades: Collection[str]) -> str | None:
    return max(grades, key=_LEAST_STRICT_FIRST.index, default=None)


def suspect_columns(source: Source) -> list[str]:
    """The unused columns that, by their header or their cells, may say what is secret."""
    return [
        source.columns.names[position]
        for position in source.columns.unused
        if _SUSPECT_HEADER.search(fold(source.header[position]))
        or any(_SUSPECT_CELL.fullmatch(fold(cell)) for cell in set(source.column(position)) if len(cell) < 20)
    ]


def is_opened(source: Source) -> bool:
    """Whether `--public` holds for it: it says nothing at all about secrecy."""
    return source.public and not (
        "secrecy" in source.columns.positions or suspect_columns(source) or _is_marked(source)
    )


def _is_marked(source: Source) -> bool:
    return is_marked_secret([source.name, source.sheet, *source.above])


def secrecy_notice(source: Source) -> str | None:
    file = source.label
    suspects = "、".join(f"“{name}”" for name in suspect_columns(source))
    if "secrecy" in source.columns.positions:
        if suspects:
            return f"{file} 的{suspects}列像是与保密有关，但没有使用：是否公开只按密级列判断。"
        return f"{file} 有密级列，--public 对它不起作用：只有密级为“公开”的案卷才公开。" if source.public else None
    if suspects:
        return (
            f"{file} 的{suspects}列像是密级，但无法确认，所以其中的案卷仅工作人员可见，加 --public 也不会公开。"
            "若它是密级，请把表头改为“密级”；否则请删去此列。"
        )
    if _is_marked(source):
        return f"{file} 的名称或标题行标有密级，所以其中的案卷仅工作人员可见，加 --public 也不会公开。"
    if source.public:
        return None
    return f"{file} 没有密级列，其中的案卷仅工作人员可见。若它们都可以公开，请加 --public 重新建图。"
