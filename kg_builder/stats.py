"""What an archive holds, and how complete each of its fields is."""

from pathlib import Path
from typing import NamedTuple

from geology.ontology import HOLDING_RELATIONS
from graph_store.folder import FORMAT_VERSION, read_manifest
from kg_builder.ledger import open_ledger
from kg_builder.sources import shown
from kg_builder.views import Tally


class Stats(NamedTuple):
    format: int
    store: str
    holdings: int
    public_holdings: int
    withdrawn: list[str]
    reports: int
    public_reports: int
    catalogues: dict[str, int]
    """How many holdings each lists."""
    report_folders: dict[str, int]
    entities: dict[str, int]
    """By type, how many different ones the holdings name."""
    filled: dict[str, int]
    """By relation, how many holdings have it, whether from a cell or from a text."""


def read_stats(data: Path) -> Stats:
    manifest = read_manifest(data)
    with open_ledger(data) as ledger:
        staff, public = (Tally(**ledger.recall(view) or {}) for view in ("staff", "public"))
        folders: dict[str, int] = {}
        for report in ledger.reports.all():
            folder = shown(report.path.parents[min(len(report.names), len(report.path.parents) + 1) - 2])
            folders[folder] = folders.get(folder, 0) + 1
        return Stats(
            FORMAT_VERSION,
            manifest.store if manifest else "",
            staff.holdings,
            public.holdings,
            ledger.recall("withdrawn") or [],
            staff.reports,
            public.reports,
            {source.label: len(ledger.catalogues.listing(source)) for source in ledger.catalogues.sources()},
            folders,
            {type: len(names) for type, names in staff.linked.items() if names},
            {relation: staff.filled.get(relation, 0) for relation in HOLDING_RELATIONS},
        )
