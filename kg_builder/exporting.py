"""Writes a view as the CSV files that `neo4j-admin database import` reads."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from geology.errors import InputError
from graph_store.schema import INTEGER_PROPERTIES, edge_tables, node_tables
from kg_builder.build import collector_paused
from kg_builder.ledger import open_ledger
from kg_builder.sources import shown
from kg_builder.views import derive_view

ARGUMENTS = "import.args"
"""The importer's options, one a line. It is to be run in the exported folder."""


class Exported(NamedTuple):
    holdings: int
    nodes: int
    edges: int


@collector_paused()
def export(data: Path, folder: Path, *, staff: bool = False) -> Exported:
    """Into a new or empty folder, so that no file of a fuller export is left among public ones."""
    with open_ledger(data) as ledger:
        contents = derive_view(ledger.records.all(staff), ledger.reports.passages)
    if not contents.holdings:
        raise InputError("图谱里没有案卷。" if staff else "没有公开的案卷。要连同不公开的一起导出，请加 --staff。")
    nodes = [table for table in node_tables(contents) if table.rows]
    edges = [table for table in edge_tables(contents) if table.rows]
    options = ["--multiline-fields=true", "--input-encoding=UTF-8"]
    try:
        folder.mkdir(mode=0o700 if staff else 0o777, parents=True, exist_ok=True)
        if any(folder.iterdir()):
            raise InputError(f"文件夹 {shown(folder)} 不是空的。请导出到一个新文件夹。")
        for label, (key, *others), rows in nodes:
            header = [f"{key}:ID({label})", *(name + ":long" * (name in INTEGER_PROPERTIES) for name in others)]
            _write(folder / f"{label}.csv", [*header, ":LABEL"], ((*row, label) for row in rows))
            options.append(f"--nodes={label}.csv")
        for number, (relationship, start, end, links) in enumerate(edges, 1):
            name = f"edges-{number:02}-{start}-{end}.csv"
            header = [f":START_ID({start})", f":END_ID({end})", "source", ":TYPE"]
            _write(folder / name, header, ((*link, relationship) for link in links))
            options.append(f"--relationships={name}")
        (folder / ARGUMENTS).write_text("\n".join(options) + "\n", encoding="ascii")
    except OSError as error:
        raise InputError(f"无法写入 {shown(folder)}：{error.strerror}。请检查路径、权限和磁盘空间。") from error
    return Exported(len(contents.holdings), *(sum(len(table.rows) for table in tables) for tables in (nodes, edges)))


def _write(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(header)
        writer.writerows(rows)
