"""Withdraws holdings and sources from an archive."""

from collections.abc import Sequence
from pathlib import Path

from geology.errors import InputError
from geology.text import fold
from graph_store.stores import Neo4jAccess
from kg_builder.build import collector_paused
from kg_builder.cells import read_id
from kg_builder.extraction import Extractor
from kg_builder.filing import attach_reports
from kg_builder.ledger import Ledger, open_ledger
from kg_builder.refreshing import refresh
from kg_builder.sources import shown
from kg_builder.summary import Summary
from ner_model.tagger import Tagger


@collector_paused()
def remove(
    targets: Sequence[str],
    data: Path,
    *,
    undo: bool = False,
    tagger: Tagger | None = None,
    neo4j: Neo4jAccess | None = None,
) -> Summary:
    """Each target is a 档号, or the path of a built file or of a folder of them. If one is neither, nothing changes.

    A holding stays withdrawn, though its catalogue is built again, until `undo` brings it back.
    """
    summary = Summary()
    with open_ledger(data) as ledger:
        withdrawn = set(ledger.recall("withdrawn") or ())
        holdings = ledger.records.keys() | withdrawn
        touched = set()
        for target in dict.fromkeys(targets):
            key = fold(read_id(target))
            if undo and key not in withdrawn:
                raise InputError(f"档号 {shown(target)} 没有被撤下过。撤下的文件请用 diwen build 重新读入。")
            if key in holdings:
                touched.add(key)
                (withdrawn.discard if undo else withdrawn.add)(key)
            else:
                touched |= _remove_files(ledger, target, holdings, summary)
        ledger.note("withdrawn", sorted(withdrawn))
        touched |= attach_reports(ledger, set(), summary)
        refresh(ledger, touched, data, neo4j, Extractor(tagger), summary, lambda step, done, total: None)
    return summary


def _remove_files(ledger: Ledger, target: str, holdings: set[str], summary: Summary) -> set[str]:
    path = Path(target).resolve()
    sources = [source for source in ledger.catalogues.sources() if target and source.path.is_relative_to(path)]
    reports = [report for report in ledger.reports.all() if target and report.path.is_relative_to(path)]
    if not (sources or reports):
        near = sorted(key for key in holdings if key.lstrip("0") == fold(target).lstrip("0"))
        hint = f"是要撤下 {'、'.join(near)} 吗？请写全档号。" if near else "diwen stats 会列出读入过的文件。"
        raise InputError(f"“{shown(target)}”既不是图谱里的档号，也不是读入过的文件或文件夹。{hint}")
    summary.notices.append(f"已从 {shown(path)} 撤下 {len(sources)} 份目录、{len(reports)} 份报告。")
    for report in reports:
        ledger.reports.remove(report)
    return {report.holding for report in reports}.union(*map(ledger.catalogues.remove, sources))
