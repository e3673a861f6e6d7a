"""One build: catalogues and reports into the ledger, and the ledger into the public and staff views."""

import gc
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from geology.errors import InputError
from graph_store.stores import Neo4jAccess, check_connection
from kg_builder.columns import Mapped
from kg_builder.extraction import Extractor
from kg_builder.files import read_inputs
from kg_builder.filing import Checked, attach_reports, check_catalogues, file_catalogues, file_reports
from kg_builder.ledger import FILE_NAME, Ledger, open_ledger
from kg_builder.refreshing import refresh
from kg_builder.summary import Progress, Repeat, Summary, UnreadCell
from ner_model.tagger import Tagger


@contextmanager
def collector_paused() -> Iterator[None]:
    """A build makes millions of tuples and no cycles; searching them for cycles only slows it down."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@collector_paused()
def build(
    paths: Iterable[Path],
    data: Path,
    *,
    public: bool = False,
    release: bool = False,
    mapped: Mapped | None = None,
    tagger: Tagger | None = None,
    neo4j: Neo4jAccess | None = None,
    progress: Progress = lambda step, done, total: None,
) -> Summary:
    """Adds or replaces these files and publishes the whole archive. What an unreadable file said earlier is kept.

    `public` opens holdings that have no 密级, and `release` opens reports. Given only reports, `public` does both.
    """
    if neo4j:
        check_connection(neo4j)
    summary = Summary()
    progress("读取目录", 0, 1)
    inputs = read_inputs(paths, data, public, mapped or {}, summary)
    checked = check_catalogues(inputs.sources, summary)
    progress("读取目录", 1, 1)
    has_rows = any(source.has_titles for source, _ in checked)
    # A file that gives nothing new may still take something from visitors.
    if not (has_rows or inputs.reports or (summary.failures and (data / FILE_NAME).is_file())):
        raise nothing_read(summary)

    with open_ledger(data, create=True) as ledger:
        touched = file_catalogues(ledger, checked, summary)
        release = release or (public and not inputs.has_catalogues)
        touched |= file_reports(ledger, inputs, release, public, summary, progress)
        if not (has_rows or summary.reports_read or (summary.failures and _is_held(ledger, touched))):
            raise nothing_read(summary)
        touched |= attach_reports(ledger, {report.path for report in inputs.reports}, summary)
        refresh(ledger, touched, data, neo4j, Extractor(tagger), summary, progress)
        _add_remarks(ledger, checked, {report.path for report in inputs.reports}, summary)
    return summary


def _is_held(ledger: Ledger, holdings: set[str]) -> bool:
    """Whether the archive has one of them or of their twins, even withdrawn."""
    return not ledger.catalogues.with_twins(holdings).isdisjoint(
        [*ledger.records.keys(), *(ledger.recall("withdrawn") or ())]
    )


def nothing_read(summary: Summary) -> InputError:
    return InputError(
        "\n".join(summary.failures) or "给出的路径里没有目录（CSV、Excel、JSON、XML），也没有报告（txt、docx、PDF）。"
    )


def _add_remarks(ledger: Ledger, checked: Sequence[Checked], reports: set[Path], summary: Summary) -> None:
    """Only what touches the files of this build is reported."""
    built = {source.label for source, _ in checked}
    listed = set[str]().union(*(holdings for _, holdings in checked))
    listed.update(report.holding for report in ledger.reports.all() if report.path in reports)
    summary.holdings_read = len(listed & ledger.records.keys())
    if withdrawn := sorted(listed.intersection(ledger.recall("withdrawn") or ())):
        summary.notices.append(
            f"有 {len(withdrawn)} 份案卷已用 diwen remove 撤下，没有收入，如 {'、'.join(withdrawn[:5])}。"
            "要恢复，请用 diwen remove --undo 档号。"
        )
    listings = {source.label: ledger.catalogues.listing(source) for source in ledger.catalogues.sources()}
    regraded = []
    for key, (unread, rows, conflicts, twins) in ledger.records.remarks():
        if twins and not listed.isdisjoint([key, *twins]):
            regraded.append(f"{key}（{'、'.join(twins)}）")
        summary.unread_cells += (
            UnreadCell(file, listings[file][key][place], *cell) for file, place, *cell in unread if file in built
        )
        if any(file in built for file, _ in rows):
            summary.repeats.append(Repeat(key, [(file, listings[file][key][place]) for file, place in rows], conflicts))
    summary.unread_cells.sort()
    if regraded:
        summary.notices.append(
            f"有 {len(regraded)} 份案卷的档号与另一个只差开头的 0，已按较严的密级处理，仅工作人员可见，"
            f"如 {'、'.join(sorted(regraded)[:5])}。若是同一份，请统一档号；若不是，请把两者列在同一份目录里。"
        )
