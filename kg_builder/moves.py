"""Tells a catalogue that has moved from one that is merely gone."""

from collections.abc import Sequence

from kg_builder.ledger_rows import Catalogues
from kg_builder.sources import Source


def superseded(kept: Source, built: Sequence[Source], catalogues: Catalogues, notices: list[str]) -> bool:
    """Whether `kept`'s file is gone and one of `built` has its name or header, and most of its holdings."""
    if _exists(kept):
        return False
    ids = catalogues.listing(kept).keys()
    for source in built:
        if source.name == kept.name or source.header == kept.header:
            dropped = sorted(ids - catalogues.listing(source).keys())
            if 2 * len(dropped) < len(ids):
                notice = f"{kept.label} 已不存在，视为移到了 {source.label}，原有各行已被替换。"
                if dropped:
                    notice += f"新文件不再列出 {len(dropped)} 个档号，如 {'、'.join(dropped[:5])}。"
                notices.append(notice)
                return True
    notices.append(
        f"{kept.label} 已不存在，从它读入的 {len(ids)} 份案卷仍按当时的内容和密级保留。要撤下它们，请用 diwen remove。"
    )
    return False


def _exists(source: Source) -> bool:
    try:
        return source.path.exists()
    except OSError:
        return True
