"""Completion: the saved comparisons of models, one CoDEx-S run made afresh, and `diwen suggest` on hidden facts.

    python benchmarks/completion.py CORPORA CATALOGUE

CATALOGUE is a CSV file in UTF-8 with 档号, 题名 and 内容提要. Facts are cut out of its cells and its text, and it is
built again, so `diwen suggest` is timed as a whole command and cannot have seen them.
"""

import csv
import json
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np

from geology.ontology import RELATIONS
from graph_store.views import Published
from kg_builder.build import build
from kg_builder.completion.archive import Archive, name_of, read_archive
from kg_builder.completion.comparison import Record, Records, read_records, summary
from kg_builder.completion.fields import SUGGESTED
from kg_builder.completion.models.roster import MODELS, chosen_models
from kg_builder.completion.splits import read_split
from kg_builder.completion.suggesting import suggest
from kg_builder.extraction import Extractor
from kg_builder.review.offers import Offer

RECORDS = Path(__file__).with_name("completion_runs")
_MEASURES = ("Model", "Runs", "MeanRank", "MRR", "Hits@1", "Hits@10", "Accuracy, random", "Accuracy, hard")
_HIDDEN = 0.1
_PLANTED = 0.01
_BANDS = (0.1, 0.3, 0.5, 0.7, 0.9, 1)

Truth = dict[str, dict[str, set[str]]]
"""By type and 档号."""


def table(title: str, headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n{title}\n")
    for row in (headers, ["---"] * len(headers), *rows):
        print("|", " | ".join(map(str, row)), "|", flush=True)


def best_runs(records: list[Record], model: str) -> list[Record]:
    """All seeds of the settings whose first seed did best on validation data."""
    own = [record for record in records if record["model"] == model]
    best = max((run for run in own if not run["settings"]["seed"]), key=lambda run: run["valid"]["mrr"])
    return [run for run in own if run["settings"] | {"seed": 0} == best["settings"]]


def claims(results: list[list[Record]]) -> None:
    """TBPNN's paper claims -39.9% and +41.5%."""
    runs = {found[0]["model"]: found for found in results}
    print()
    for rival in ("transe", "transe-softmax"):
        for measure in ("mean_rank", "hits_at_10"):
            ours, theirs = (np.mean([run["test"]["all"][measure] for run in runs[name]]) for name in ("tbpnn-1", rival))
            print(f"tbpnn-1 against {rival}, {measure}: {ours / theirs - 1:+.1%}")


def saved_comparisons() -> None:
    for path in sorted(RECORDS.glob("*.jsonl")):
        records = read_records(path)
        results = [best_runs(records, name) for name in MODELS if any(run["model"] == name for run in records)]
        table(f"{path.stem}, from saved runs", _MEASURES, (summary(runs, "all") for runs in results))
        claims(results)
        kinds = {kind: found["triples"] for kind, found in records[0]["test"].items() if kind != "all"}
        cells = [[[summary(runs, kind)[at].split()[0] for at in (3, 6, 7)] for kind in kinds] for runs in results]
        table(
            f"{path.stem}: MRR / accuracy, random / accuracy, hard",
            ["Model", *(f"{kind} ({count} triples)" for kind, count in kinds.items())],
            ([runs[0]["model"], *map(" / ".join, row)] for runs, row in zip(results, cells, strict=True)),
        )


def fresh_codex_run(corpora: Path, scratch: Path) -> None:
    model = MODELS["complex"]
    record = Records(scratch / "runs.jsonl", read_split(corpora / "codex-s")).run(model, model.for_benchmarks[0])
    table(f"CoDEx-S, run now in {record['cpu_seconds']} CPU seconds", _MEASURES, [summary([record], "all")])


def built(catalogue: Path, data: Path) -> Archive:
    build([catalogue], data)
    with closing(Published(data, None)) as published:
        return published.read(True, read_archive)


def truth_of(archive: Archive) -> Truth:
    graph = archive.holdings_graph()
    truth: Truth = {type: defaultdict(set) for type in SUGGESTED}
    for head, relation, tail in graph.triples:
        if graph.relations[relation] in truth:
            truth[graph.relations[relation]][name_of(graph.entities[head])].add(name_of(graph.entities[tail]))
    return truth


def hide(catalogue: Path, truth: Truth, out: Path) -> dict[str, list[str]]:
    """Writes the catalogue without each type's facts for a tenth of the holdings that have them."""
    hidden = {type: Random(type).sample(sorted(had), round(_HIDDEN * len(had))) for type, had in truth.items()}
    with catalogue.open(encoding="utf-8-sig", newline="") as file:
        rows = {row["档号"]: row for row in csv.DictReader(file)}
    extractor = Extractor()
    for type, holdings in hidden.items():
        for row in (rows[holding] for holding in holdings):
            row.update(dict.fromkeys(row.keys() & {RELATIONS[type].chinese}, ""))
            for column in ("题名", "内容提要"):
                facts = extractor.facts([row[column]])[0]
                cut = {at for fact in facts if fact.type == type for at in range(fact.start, fact.end)}
                row[column] = "".join(character for at, character in enumerate(row[column]) if at not in cut)
    with out.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(next(iter(rows.values()))))
        writer.writeheader()
        writer.writerows(rows.values())
    return hidden


def first_right(offers: Sequence[Offer], type: str, holdings: list[str], truth: Truth) -> float:
    """A holding that gets no suggestion counts as wrong."""
    first = {offer.holding: offer.value for offer in reversed(offers) if offer.type == type and not offer.doubted}
    return float(np.mean([first.get(holding) in truth[type][holding] for holding in holdings]))


def timed_suggest(data: Path, *options: str) -> tuple[list[Offer], float]:
    start = time.perf_counter()
    command = [str(Path(sys.executable).with_name("diwen")), "suggest", "--json", "--data", str(data), *options]
    lines = subprocess.run(command, capture_output=True, check=True).stdout.splitlines()
    return [Offer(**json.loads(line)) for line in lines], time.perf_counter() - start


def hidden_facts(catalogue: Path, truth: Truth, scratch: Path) -> None:
    hidden = hide(catalogue, truth, scratch / "hidden.csv")
    archive = built(scratch / "hidden.csv", scratch / "hidden")
    runs = {
        "all installed": timed_suggest(scratch / "hidden"),
        "default install": timed_suggest(scratch / "hidden", "--model=evidence", "--model=cooccurrence"),
        "co-occurrence alone": timed_suggest(scratch / "hidden", "--model=cooccurrence"),
    }
    table(
        "First suggestion right, with a tenth of each field hidden",
        ["Models", *(f"{type} ({len(holdings)})" for type, holdings in hidden.items()), "Seconds"],
        (
            [name, *(f"{first_right(offers, *case, truth):.1%}" for case in hidden.items()), f"{seconds:.0f}"]
            for name, (offers, seconds) in runs.items()
        ),
    )
    offers = runs["all installed"][0]
    right = np.array([offer.value in truth[offer.type].get(offer.holding, ()) for offer in offers])
    scores = np.array([offer.score for offer in offers])
    bands = {f"{_BANDS[at - 1]}-{_BANDS[at]}": np.digitize(scores, _BANDS) == at for at in range(1, len(_BANDS))}
    table(
        "Calibration of every suggestion, those for holdings that never had the field included",
        ["Score", "Suggestions", "Mean score", "Right"],
        (
            [name, at.sum(), f"{scores[at].mean():.3f}", f"{right[at].mean():.3f}"]
            for name, at in bands.items()
            if at.any()
        ),
    )

    lost = set(hidden["belt"])
    clues = ("tectonic_unit", "stratum", "rock", "mineral", "method")
    bare = replace(archive, facts=[f for f in archive.facts if name_of(f[0]) not in lost or f[1] not in clues])
    table(
        "Belts, when the rest of the abstract is lost too",
        ["Models", "First suggestion right"],
        (
            [
                ", ".join(names),
                f"{first_right(suggest(bare, chosen_models(names)).offers, 'belt', hidden['belt'], truth):.1%}",
            ]
            for names in (["evidence", "cooccurrence"], ["cooccurrence"])
        ),
    )


def planted_errors(archive: Archive) -> None:
    """Gives one fact in a hundred the value of another holding's."""
    facts, planted, random = list(archive.facts), set(), Random(0)
    recorded = set(facts)
    for type in SUGGESTED:
        places = [at for at, fact in enumerate(facts) if fact[1] == type]
        for at in random.sample(places, round(_PLANTED * len(places))):
            others = ((facts[at][0], type, archive.facts[other][2]) for other in random.sample(places, len(places)))
            facts[at] = next(fact for fact in others if fact not in recorded)
            planted.add((name_of(facts[at][0]), type, name_of(facts[at][2])))
    clean, flagged = (
        [offer for offer in suggest(given, chosen_models(["evidence"])).offers if offer.doubted]
        for given in (archive, replace(archive, facts=facts))
    )
    rows = []
    for type in SUGGESTED:
        own = [offer for offer in flagged if offer.type == type]
        mean = f"{np.mean([offer.score for offer in own]):.2f}" if own else ""
        found = sum(offer[:3] in planted for offer in own)
        rows.append(
            [type, sum(p[1] == type for p in planted), len(own), found, mean, sum(o.type == type for o in clean)]
        )
    table(
        "Doubted facts", ["Field", "Planted", "Flagged", "Of those, planted", "Mean score", "Flagged if none are"], rows
    )


def main(corpora: Path, catalogue: Path) -> None:
    saved_comparisons()
    with tempfile.TemporaryDirectory() as folder:
        archive = built(catalogue, Path(folder, "whole"))
        hidden_facts(catalogue, truth_of(archive), Path(folder))
        planted_errors(archive)
        fresh_codex_run(corpora, Path(folder))


if __name__ == "__main__":
    if len(sys.argv) != 3 or not Path(sys.argv[1], "codex-s").is_dir() or not Path(sys.argv[2]).is_file():
        sys.exit("Give the folder of public corpora and a catalogue: python benchmarks/completion.py CORPORA CATALOGUE")
    main(Path(sys.argv[1]), Path(sys.argv[2]))
