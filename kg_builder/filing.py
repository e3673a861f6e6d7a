"""Puts a build's catalogues and reports into the ledger. Each function returns the holdings that it touched."""

import hashlib
import re
from collections.abc import Sequence
from pathlib import Path

from geology.errors import InputError
from kg_builder import documents
from kg_builder.attaching import Attacher, own_holding
from kg_builder.entries import rows_by_holding
from kg_builder.files import Inputs, ReportFile
from kg_builder.headers import missing_columns
from kg_builder.ledger import Ledger
from kg_builder.ledger_reports import Document, Filed
from kg_builder.moves import superseded
from kg_builder.report_facts import heading
from kg_builder.secrecy import is_marked_secret, secrecy_notice
from kg_builder.sources import Row, Source, shown
from kg_builder.splitting import split_passages
from kg_builder.summary import Progress, Summary
from kg_builder.text_files import read_bytes

Checked = tuple[Source, dict[str, list[Row]]]
"""A source, and its rows by holding."""

_LAYOUT = re.compile(r"\n|(?<=[一-鿿]) (?=[一-鿿])")


def check_catalogues(sources: Sequence[Source], summary: Summary) -> list[Checked]:
    """Those that have a usable row, and the grades of the rest. A workbook fails only if no sheet has such a row."""
    checked, empty = [], []
    for source in sources:
        skipped = len(summary.skipped_rows)
        holdings = rows_by_holding(source, summary)
        if not source.has_titles or len(summary.skipped_rows) - skipped == len(source.rows):
            empty.append(source)
            continue
        checked.append((source, holdings))
        if unused := source.unused_columns():
            summary.unused_columns[source.label] = unused
        if notice := secrecy_notice(source):
            summary.notices.append(notice)
        if short := [str(row.number) for row in source.rows if len(row.cells) < len(source.header)]:
            summary.notices.append(
                f"{source.label} 有 {len(short)} 行的单元格比表头少（如第 {'、'.join(short[:5])} 行），"
                "末尾缺的列已按空白处理。请核对这些行是否错位。"
            )
    usable = {source.path for source, _ in checked}
    for source in empty:
        fault = f"{source.label} 的表头下面没有可用的行：每一行都要有档号和题名。"
        if not source.has_titles:
            fault = missing_columns(source.label, source.columns.positions.keys(), "现有的表头", source.header)
        if "secrecy" in source.columns.positions:
            grades = source.grades_only()
            if holdings := rows_by_holding(grades, Summary()):
                checked.append((grades, holdings))
                fault += "这张表不会增加案卷；图谱里已有的案卷，若它给的密级更严，以它为准。"
        (summary.notices if source.path in usable else summary.failures).append(fault)
    return checked


def file_catalogues(ledger: Ledger, checked: Sequence[Checked], summary: Summary) -> set[str]:
    catalogues, built = ledger.catalogues, [source for source, _ in checked]
    touched = set[str]().union(*(catalogues.put(source, holdings) for source, holdings in checked))
    labels = {source.label for source in built}
    for kept in catalogues.sources():
        if kept.label in labels:
            continue
        heirs = [source for source in built if source.has_titles or not kept.has_titles]
        if any(source.path == kept.path for source in heirs) or superseded(kept, heirs, catalogues, summary.notices):
            touched |= catalogues.remove(kept)
    return touched


def file_reports(
    ledger: Ledger, inputs: Inputs, release: bool, public: bool, summary: Summary, progress: Progress
) -> set[str]:
    """A report goes if it has left a folder that is being built, or if its content has moved to another path."""
    kept = {report.path: report for report in ledger.reports.all()}
    listed = {file.path for file in inputs.reports}
    gone = {report.digest: report for path, report in kept.items() if path not in listed and not path.exists()}
    withdrawn = set(ledger.recall("withdrawn") or ())
    touched, digests, withheld = set(), set(), 0
    for done, file in enumerate(inputs.reports):
        progress("读取报告", done, len(inputs.reports))
        try:
            report = _read_report(ledger, file, release, public, summary)
        except InputError as error:
            summary.failures.append(str(error))
            continue
        summary.reports_read += 1
        digests.add(report.digest)
        withheld += not release
        earlier = kept.pop(file.path, None) or gone.get(report.digest)
        if earlier:
            # What kept a report from visitors still does when it is edited or moved.
            holding = report.own_id if earlier.holding == earlier.own_id else earlier.holding
            report = report._replace(holding=holding, was_listed=earlier.was_listed)
            if earlier.own_id in withdrawn and report.own_id not in withdrawn:
                withdrawn.add(report.own_id)
                ledger.note("withdrawn", sorted(withdrawn))
        if report != earlier:
            ledger.reports.put(report)
            touched |= {report.holding, earlier.holding if earlier else ""}
    if withheld:
        summary.notices.append(
            f"{withheld} 份报告的原文及从中得到的事实仅工作人员可见。若可以公开，请加 --release 重新建图。"
        )
    for path, report in kept.items():
        in_folder = any(path.is_relative_to(folder) for folder in inputs.folders)
        if path not in listed and (in_folder or report.digest in digests) and not path.exists():
            ledger.reports.remove(report)
            touched.add(report.holding)
            if report.digest not in digests:
                summary.notices.append(f"{shown(path)} 已不在文件夹里，这份报告已经撤下。")
        elif path in inputs.files and report.released:
            ledger.reports.put(report._replace(released=False))
            touched.add(report.holding)
            summary.notices.append(f"{shown(path)} 这次没能作为报告读入，先前读到的内容改为仅工作人员可见。")
    return touched - {""}


def attach_reports(ledger: Ledger, built: set[Path], summary: Summary) -> set[str]:
    """All of them, since a catalogue may have come, or gone, after its reports."""
    reports, touched, unlisted = ledger.reports.all(), set(), []
    attacher = Attacher(ledger.catalogues.titles() if reports else ())
    for report in reports:
        named = attacher.holdings_named(report.names, report.own_title)
        holding = next(iter(named)) if len(named) == 1 else report.own_id
        if len(named) > 1 and (report.path in built or holding != report.holding):
            summary.notices.append(
                f"{shown(report.path)} 的路径对得上几份案卷（{'、'.join(sorted(named)[:5])}），"
                "暂时自成一份，仅工作人员可见。请在文件名或文件夹名里写明档号。"
            )
        elif not named and report.was_listed and (report.path in built or holding != report.holding):
            summary.notices.append(
                f"{shown(report.path)} 的案卷已不在目录里，它暂时自成一份，仅工作人员可见。"
                "若确实可以单独公开，请先用 diwen remove 撤下这个文件，再重新建图。"
            )
        elif not named and report.path in built:
            unlisted.append(report)
        if (now := report._replace(holding=holding, was_listed=report.was_listed or bool(named))) != report:
            ledger.reports.put(now)
            touched |= {report.holding, holding}
    if unlisted:
        examples = "、".join(report.names[-1] for report in unlisted[:3])
        closed = any(report.released and not report.public for report in unlisted)
        summary.notices.append(
            f"{len(unlisted)} 份报告在目录里没有对应的档号或题名，自成案卷，如{examples}。"
            + "它们没有密级，再加 --public 才会公开。" * closed
        )
    return touched - {""}


def _read_report(ledger: Ledger, file: ReportFile, release: bool, public: bool, summary: Summary) -> Filed:
    content = read_bytes(file.path, documents.MAX_MEGABYTES)
    digest = hashlib.sha256(content).hexdigest()[:32]
    if not (document := ledger.reports.document(digest)):
        passages = split_passages(documents.read_pages(file.path, content, summary.notices))
        title = heading(passages)
        document = Document(
            _LAYOUT.sub("", title.text) if title else "",
            is_marked_secret(line for passage in passages[:2] for line in passage.text.splitlines()),
        )
        ledger.reports.add_document(digest, document, passages)
    if release and (document.is_marked_secret or is_marked_secret(file.names)):
        summary.notices.append(f"{shown(file.path)} 的名称或封面标有密级，所以没有公开。")
        release = False
    return Filed(
        file.path, list(file.names), digest, release, public, *own_holding(file.path, file.names, document.heading)
    )
