"""Who may see a holding. Whatever is in doubt is not public."""

import re
from collections.abc import Collection

from geology.normal_forms import normal_forms
from geology.text import fold
from kg_builder.sources import Source

PUBLIC = "公开"
UNKNOWN = ""
"""The grade of a blank or unreadable cell, and of a row in a closed source that has no 密级 column."""

_LEAST_STRICT_FIRST = (PUBLIC, UNKNOWN, "内部", "秘密", "机密", "绝密")
_SUSPECT_HEADER = re.compile("密(?![度集])|公开|开放|SECRE|CLASSIF|SECURITY|CONFIDENT|^MJ$|^MI ?JI$")
_SUSPECT_CELL = re.compile("(?:内部|秘密|机密|绝密|涉密|保密|[不非]公开)(?:级|资料|使用)?(?:[★*(].*)?")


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
    return source.public and "secrecy" not in source.columns.positions and not suspect_columns(source)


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
    if source.public:
        return None
    return f"{file} 没有密级列，其中的案卷仅工作人员可见。若它们都可以公开，请加 --public 重新建图。"
