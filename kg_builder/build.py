"""One build: catalogues into the ledger, and the ledger into the public and staff views."""

import gc
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from geology.errors import InputError
from geology.ontology import HOLDING_RELATIONS, TYPES
from graph_store.contents import Contents
from graph_store.publishing import publish
from graph_store.stores import Neo4jAccess, check_connection
from kg_builder.entries import Entry, group_entries, read_entries
from kg_builder.extraction import Extractor
from kg_builder.files import read_sources
from kg_builder.ledger import Ledger, open_ledger
from kg_builder.moves import superseded
from kg_builder.records import Record, RecordReader
from kg_builder.secrecy import secrecy_notice
from kg_builder.sources import Source
from kg_builder.summary import Progress, Repeat, Summary
from kg_builder.tagging import tag_texts
from kg_builder.views import derive_view
from ner_model.tagger import Tagger

_RECORDS_PER_REPORT = 1000


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A build makes millions of tuples and no cycles; searching them for cycles only slows it down."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_collector_paused()
def build(
    paths: Iterable[Path],
    data: Path,
    *,
    public: bool = False,
    tagger: Tagger | None = None,
    neo4j: Neo4jAccess | None = None,
    progress: Progress = lambda step, done, total: None,
) -> Summary:
    """Adds or replaces these sources and publishes the whole archive. A failure changes neither ledger nor graph."""
    if neo4j:
        check_connection(neo4j)
    summary = Summary()
    progress("读取目录", 0, 1)
    sources = read_sources(paths, data, public, summary)
    entries = [entry for source in sources for entry in _read_and_report(source, summary)]
    progress("读取目录", 1, 1)

    with open_ledger(data) as ledger:
        for kept in _replace_sources(ledger, sources, summary):
            entries += read_entries(kept, Summary())
        entries.sort(key=lambda entry: entry.source.label)
        records = _read_records(
            group_entries(entries), {source.label for source in sources}, Extractor(tagger), ledger, summary, progress
        )

        progress("生成图谱", 0, 1)
        public_records = [record for record in records if record.is_public]
        staff_view = derive_view(records)
        public_view = staff_view if len(public_records) == len(records) else derive_view(public_records)
        progress("生成图谱", 1, 1)

        progress("写入图谱", 0, 1)
        publish(data, public_view, staff_view, neo4j)
    progress("写入图谱", 1, 1)
    summary.public_holdings, summary.staff_holdings = len(public_records), len(records)
    summary.facts = _count_facts(staff_view)
    return summary


def _read_and_report(source: Source, summary: Summary) -> list[Entry]:
    entries = read_entries(source, summary)
    if not any(entry.title for entry in entries):
        raise InputError(f"{source.label} 的表头下面没有可用的行：每一行都要有档号和题名。")
    if unused := source.unused_columns():
        summary.unused_columns[source.label] = unused
    if notice := secrecy_notice(source):
        summary.notices.append(notice)
    if short := [entry.number for entry in entries if entry.title and entry.is_short]:
        summary.notices.append(
            f"{source.label} 有 {len(short)} 行的单元格比表头少（如第 {'、'.join(map(str, short[:5]))} 行），"
            "末尾缺的列已按空白处理。请核对这些行是否错位。"
        )
    return entries


def _replace_sources(ledger: Ledger, sources: Sequence[Source], summary: Summary) -> list[Source]:
    """Stores `sources`, and returns the earlier ones that remain beside them."""
    remaining = []
    for earlier in ledger.sources(but={source.path for source in sources}):
        if superseded(earlier, sources, summary.notices):
            ledger.remove(earlier.path)
        else:
            remaining.append(earlier)
    for source in sources:
        ledger.put(source)
    return remaining


def _read_records(
    holdings: Sequence[list[Entry]],
    built: set[str],
    extractor: Extractor,
    ledger: Ledger,
    summary: Summary,
    progress: Progress,
) -> list[Record]:
    """The records of the whole archive. Only what touches the `built` files is reported."""
    texts = (text for entries in holdings for entry in entries if entry.title for _, text in entry.texts)
    reader = RecordReader(tag_texts(texts, extractor, ledger, progress))
    records = []
    for done, entries in enumerate(holdings):
        if done % _RECORDS_PER_REPORT == 0:
            progress("整理事实", done, len(holdings))
        records.append(reader.read(entries))
        rows = [(entry.source.label, entry.number) for entry in entries]
        if any(file in built for file, _ in rows):
            summary.holdings_read += 1
            if len(rows) > 1:
                differs = len({entry.grade for entry in entries}) > 1
                summary.repeats.append(Repeat(records[-1].holding.name, rows, differs))
    progress("整理事实", len(holdings), len(holdings))
    summary.unread_cells += (cell for cell in reader.unread_cells if cell.file in built)
    summary.unread_cells.sort()
    return records


def _count_facts(view: Contents) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for (relation, type), edges in view.edges.items():
        if relation in HOLDING_RELATIONS:
            counts[type] += len(edges)
    return {type: counts[type] for type in TYPES if type in counts}
