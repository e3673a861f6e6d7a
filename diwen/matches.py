"""What `diwen align` found, for a terminal and as a spreadsheet."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path

from actions.tables import Table
from bot.web.spreadsheets import as_csv, as_xlsx
from diwen.terminal import say, show_table
from geology.errors import InputError
from kg_builder.alignment.matching.matches import Match, Matcher
from kg_builder.sources import shown

_WRITERS = {".csv": as_csv, ".xlsx": as_xlsx}
_HEADER = ["甲的编号", "甲的名称", "乙的编号", "乙的名称", "得分"]
_MOST_SHOWN = 10


def show_matches(matcher: Matcher, matches: Sequence[Match], as_json: bool) -> None:
    sure, doubtful = [match for match in matches if not match.doubt], [match for match in matches if match.doubt]
    sizes = f"甲有{len(matcher.left.titles)}条记录，乙有{len(matcher.right.titles)}条"
    summary = f"{sizes}，找到{len(sure)}对。" if sure else f"{sizes}，没有找到相同的记录。"
    if not matcher.predicates:
        summary += "两个文件没有可以比较的字段；可以用 --same 指明。"
    if as_json:
        for match in sure:
            print(json.dumps({name: getattr(match, name) for name in Match._fields[:-1]}, ensure_ascii=False))
        print(summary + f"另有{len(doubtful)}对存疑，可用 --out 查看。" * bool(doubtful), file=sys.stderr)
        return
    say(summary)
    if sure:
        fields = (own if own == other else f"{own}={other}" for other, own in matcher.predicates.items())
        say(f"比较的字段：{'、'.join(fields)}。")
    show_table(_HEADER, map(_cells, sure[:_MOST_SHOWN]))
    if doubtful:
        say(f"另有{len(doubtful)}对很像，但不能算作相同，请人工核对：", "yellow")
        show_table([*_HEADER, "疑点"], ([*_cells(match), match.doubt] for match in doubtful[:_MOST_SHOWN]))
    if max(len(sure), len(doubtful)) > _MOST_SHOWN:
        say(f"这里只显示前{_MOST_SHOWN}对；--out 结果.xlsx 会写出全部。")


def check_destination(out: Path) -> None:
    """Before the work, and so that a catalogue is never overwritten."""
    if out.suffix.lower() not in _WRITERS:
        raise InputError(f"--out 的文件名应以 .xlsx 或 .csv 结尾：{shown(out)}。")
    if out.exists():
        raise InputError(f"{shown(out)} 已经存在。请换一个文件名，或先删去它。")
    if not out.parent.is_dir():
        raise InputError(f"找不到文件夹 {shown(out.parent)}，请检查 --out。")


def write_matches(matches: Sequence[Match], out: Path) -> None:
    ordered = sorted(matches, key=lambda match: bool(match.doubt))
    rows = [["存疑" if match.doubt else "相同", *_cells(match), match.doubt] for match in ordered]
    try:
        out.write_bytes(
            _WRITERS[out.suffix.lower()](Table("对齐结果", ["结论", *_HEADER, "疑点"], [[*row] for row in rows]))
        )
    except OSError as error:
        raise InputError(f"无法写入 {shown(out)}：{error.strerror}。请检查路径和权限。") from error


def _cells(match: Match) -> list[str]:
    return [match.left, match.left_title, match.right, match.right_title, f"{match.score:.3f}"]
