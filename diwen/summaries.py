"""What the building commands did, laid out for a terminal."""

import json
from collections.abc import Sequence
from pathlib import Path

from diwen.terminal import say, show_table
from geology.ontology import RELATIONS, TYPES
from kg_builder.exporting import ARGUMENTS, Exported
from kg_builder.preview import Preview
from kg_builder.sources import shown
from kg_builder.stats import Stats
from kg_builder.summary import Repeat, Summary

_MOST_EXAMPLES = 10
_LONGEST_EXAMPLE = 24
_ROLES = {None: "不使用", "id": "档号", "title": "题名", "abstract": "内容提要"} | {
    key: relation.chinese for key, relation in RELATIONS.items()
}


def show_summary(summary: Summary) -> None:
    reports = f"、报告{summary.reports_read}份" if summary.reports_read else ""
    changed = f"有变化的案卷{summary.holdings_changed}份。" if summary.holdings_changed else "没有变化。"
    say(f"读入案卷{summary.holdings_read}份{reports}。{_totals(summary)}{changed}")
    show_table(("类型", "事实数"), ((TYPES[type].chinese, count) for type, count in summary.facts.items()))
    _list("未使用的列", [f"{file}：{'、'.join(columns)}" for file, columns in summary.unused_columns.items()])
    _list("读不懂的内容", [f"{file} 第{row}行“{column}”：{value}" for file, row, column, value in summary.unread_cells])
    _list("重复的档号（已合为一份）", [_rows(repeat) for repeat in summary.repeats if not repeat.conflicts])
    _list(
        "同一档号的各行互相矛盾（已合为一份：密级取最严的，题名和年份取第一行的，其余都保留）",
        [
            f"{_rows(repeat)}；"
            + "；".join(f"{column}有 {' / '.join(said[:5])}" for column, said in repeat.conflicts.items())
            for repeat in sorted(
                summary.repeats, key=lambda repeat: ("密级" not in repeat.conflicts, -len(repeat.conflicts))
            )
            if repeat.conflicts
        ],
    )
    _show_left_out(summary)


def show_preview(previews: Sequence[Preview], summary: Summary) -> None:
    for file, rows, holdings, columns in previews:
        say(f"{file}：{rows}行，{holdings}个档号。")
        show_table(
            ("表头", "读作", "例", "得到"),
            ((name, _ROLES[role], _cut(example), _cut("、".join(values))) for name, role, example, values in columns),
        )
    if summary.reports_read:
        say(f"另有报告{summary.reports_read}份。")
    _show_left_out(summary)
    say("这只是试读，没有改动数据目录。读错或没认出的表头可以用 --columns 指明。")


def show_removal(summary: Summary) -> None:
    say(f"有变化的案卷{summary.holdings_changed}份。{_totals(summary)}")
    _show_left_out(summary)


def show_export(exported: Exported, folder: Path, staff: bool) -> None:
    say(f"已导出到 {shown(folder)}：案卷{exported.holdings}份，节点{exported.nodes}个，关系{exported.edges}条。")
    say("其中有不公开的案卷，请妥善保管。" if staff else "只含公开的案卷。")
    say(f"在该文件夹里运行：neo4j-admin database import full neo4j @{ARGUMENTS}")


def show_stats(stats: Stats, as_json: bool) -> None:
    if as_json:
        print(json.dumps(stats._asdict(), ensure_ascii=False))
        return
    say(
        f"案卷{stats.holdings}份，其中公开{stats.public_holdings}份；报告{stats.reports}份，其中开放{stats.public_reports}份。"
    )
    say(f"图谱在{' Neo4j ' if stats.store == 'neo4j' else '内嵌图库'}里；数据目录的格式是第{stats.format}版。")
    show_table(("目录", "档号数"), stats.catalogues.items())
    show_table(("报告所在的文件夹", "报告数"), stats.report_folders.items())
    show_table(
        ("字段", "有此项的案卷", "完整程度"),
        (
            (_ROLES[role], count, f"{1000 * count // max(stats.holdings, 1) / 10}%")
            for role, count in stats.filled.items()
        ),
    )
    show_table(
        ("类型", "不同名称数"), ((TYPES[key].chinese, stats.entities[key]) for key in TYPES if key in stats.entities)
    )
    _list("已撤下的档号", stats.withdrawn)


def _totals(summary: Summary) -> str:
    return f"图谱现有{summary.staff_holdings}份，其中公开{summary.public_holdings}份。"


def _rows(repeat: Repeat) -> str:
    return f"{repeat.holding}：{'、'.join(f'{file} 第{row}行' for file, row in repeat.rows[:5])}"


def _cut(text: str) -> str:
    return text[:_LONGEST_EXAMPLE] + "…" * (len(text) > _LONGEST_EXAMPLE)


def _show_left_out(summary: Summary) -> None:
    _list("跳过的行", [f"{file} 第{row}行：{reason}" for file, row, reason in summary.skipped_rows])
    _list("未读取的文件", summary.ignored_files)
    for notice in summary.notices:
        say(notice, "yellow")
    if summary.failures:
        say(f"有{len(summary.failures)}个文件没能完整读入；先前从它们读入的内容仍然保留：", "red")
        for failure in summary.failures:
            say(f"  {failure}", "red")


def _list(heading: str, lines: Sequence[str]) -> None:
    if lines:
        say(f"{heading}，共{len(lines)}处：", "yellow")
        for line in lines[:_MOST_EXAMPLES]:
            say(f"  {line}")
        if len(lines) > _MOST_EXAMPLES:
            say(f"  ……另有{len(lines) - _MOST_EXAMPLES}处。")
