"""Reads the touched holdings again, and publishes the views that the ledger then gives."""

import hashlib
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

from geology.ontology import TYPES
from graph_store.contents import Contents, Revision
from graph_store.folder import Manifest
from graph_store.publishing import publish, revisable_views
from graph_store.stores import Neo4jAccess
from kg_builder.cells import Claim
from kg_builder.entries import Entry, group_entries, read_entries
from kg_builder.extraction import Extractor
from kg_builder.ledger import TAG_KEY_BYTES, Ledger
from kg_builder.records import Attachment, Reading, RecordReader
from kg_builder.report_facts import own_stretches
from kg_builder.report_units import own_units
from kg_builder.review.decisions import Decisions
from kg_builder.summary import Progress, Summary
from kg_builder.tagging import tag_key, tag_texts
from kg_builder.twins import stricter_twins
from kg_builder.views import Rulings, Tally, derive_changes, derive_view

MOST_REVISED = 5000
"""Holdings in one revision, which Neo4j must hold in one transaction. More are loaded as a whole new view."""

_RECORDS_PER_REPORT = 1000
_READING_PACKAGES = ("geology", "kg_builder", "graph_store")

Amend = Callable[[str, Reading | None], Reading | None]


def refresh(
    ledger: Ledger,
    touched: set[str],
    data: Path,
    neo4j: Neo4jAccess | None,
    extractor: Extractor,
    summary: Summary,
    progress: Progress,
) -> None:
    """Commits the ledger just before the switch: a failure until then changes nothing, and none after loses a row."""
    rules = _rules(extractor)
    revisable = revisable_views(data, neo4j)
    if rules != ledger.recall("rules"):
        touched, revisable = touched | ledger.records.keys(), set()
    decisions = Decisions.read(ledger)
    withheld = {Claim(*claim) for claim in ledger.recall("withheld") or ()}
    if touched:
        _read_again(ledger, sorted(touched), extractor, partial(decisions.amend, withheld=withheld), progress)
    # A released inference must not be the only way by which visitors learn of a name.
    unknown = {claim for claim in {item.claim for item in decisions.released()} if not ledger.records.is_public(claim)}
    if affected := sorted({item.holding for item in decisions.released() if item.claim in unknown ^ withheld}):
        _read_again(ledger, affected, extractor, partial(decisions.amend, withheld=unknown), progress)
    ledger.note("withheld", sorted(unknown))
    rulings = Rulings(decisions.pairs(accepted=True), decisions.pairs(accepted=False))

    progress("生成图谱", 0, 1)
    bases = ledger.recall("views") or [None, None]
    staff, staff_tally = _derive(ledger, rulings, True, bases[1] if bases[1] in revisable else None)
    public, public_tally = staff, staff_tally
    if ledger.records.views_differ():
        public, public_tally = _derive(ledger, rulings, False, bases[0] if bases[0] in revisable - {bases[1]} else None)
    progress("生成图谱", 1, 1)

    def commit(manifest: Manifest) -> None:
        if (views := [manifest.public, manifest.staff]) != bases:
            ledger.note("public", vars(public_tally))
            ledger.note("staff", vars(staff_tally))
            ledger.note("views", views)
        ledger.note("rules", rules)
        ledger.reports.drop_unused_documents()
        ledger.commit()

    progress("写入图谱", 0, 1)
    publish(data, public, staff, neo4j, commit)
    progress("写入图谱", 1, 1)
    summary.holdings_changed = len({*ledger.records.changed(True), *ledger.records.changed(False)})
    summary.public_holdings, summary.staff_holdings = public_tally.holdings, staff_tally.holdings
    summary.facts = {type: staff_tally.facts[type] for type in TYPES if type in staff_tally.facts}


def _rules(extractor: Extractor) -> str:
    """Changes with the model, and with any of the code or vocabularies that turn rows into a view."""
    digest = hashlib.sha256(extractor.version.encode())
    for package in _READING_PACKAGES:
        for pattern in "*.py", "alignment/*.py", "review/*.py", "data/*":
            for file in sorted((Path(__file__).parents[1] / package).glob(pattern)):
                digest.update(file.read_bytes())
    return digest.hexdigest()


def _read_again(ledger: Ledger, keys: list[str], extractor: Extractor, amend: Amend, progress: Progress) -> None:
    withdrawn = set(ledger.recall("withdrawn") or ())
    keys = sorted(ledger.catalogues.with_twins(keys))
    listed = group_entries(entry for source in ledger.catalogues.rows_of(keys) for entry in read_entries(source))
    twins = stricter_twins(listed)
    wanted = set(keys) - withdrawn
    entries = {key: found for key, found in listed.items() if key in wanted}
    reports = defaultdict(list)
    for filed in ledger.reports.all():
        if filed.holding in wanted:
            passages = ledger.reports.passages(filed.digest)
            reports[filed.holding].append(Attachment(filed, own_stretches(passages), own_units(passages)))

    texts = {key: _texts(entries.get(key, []), reports.get(key, [])) for key in keys}
    reader = RecordReader(tag_texts((text for found in texts.values() for text in found), extractor, ledger, progress))
    tags_before, tags = set[bytes](), set[bytes]()
    for done, key in enumerate(keys):
        if done % _RECORDS_PER_REPORT == 0:
            progress("整理事实", done, len(keys))
        tagged = [tag_key(text, extractor.version) for text in texts[key]]
        tags.update(tagged)
        reading = amend(key, reader.read(entries.get(key, ()), reports.get(key, ()), twins.get(key, ())))
        before = ledger.records.put(key, reading, b"".join(tagged))
        tags_before.update(before[at : at + TAG_KEY_BYTES] for at in range(0, len(before), TAG_KEY_BYTES))
    ledger.drop_tags(tags_before - tags)
    progress("整理事实", len(keys), len(keys))


def _texts(entries: list[Entry], reports: list[Attachment]) -> list[str]:
    texts = [text for entry in entries if entry.title for _, text in entry.texts]
    for filed, stretches, _ in reports:
        texts += (filed.own_title, *(stretch.text for stretch in stretches))
    return texts


def _derive(ledger: Ledger, rulings: Rulings, staff: bool, base: str | None) -> tuple[Contents | Revision, Tally]:
    records, passages = ledger.records, ledger.reports.passages
    if base and len(records.changed(staff)) <= MOST_REVISED:
        tally = Tally(**ledger.recall("staff" if staff else "public"))
        removed, added = derive_changes(
            tally,
            *records.changes(staff),
            passages,
            lambda spellings: records.unchanged_with(spellings, staff),
            rulings,
        )
        if len(added.holdings) <= MOST_REVISED:
            return Revision(base, removed, added), tally
    tally = Tally()
    return derive_view(records.all(staff), passages, tally, rulings), tally
