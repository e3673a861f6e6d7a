"""One protocol for every model. Each run is saved as it ends, so an interrupted comparison goes on where it stopped."""

import json
import time
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import asdict, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from geology.errors import InputError
from kg_builder.completion.classification import classified_rightly
from kg_builder.completion.graph import Ints, Scorer
from kg_builder.completion.models.roster import Model
from kg_builder.completion.models.settings import Settings
from kg_builder.completion.ranking import filtered_ranks, rank_measures
from kg_builder.completion.splits import Split
from kg_builder.sources import shown
from kg_builder.summary import Progress

Record = dict[str, Any]


def compare(
    split: Split, models: Sequence[Model], path: Path, *, runs: int, tune: bool, progress: Progress
) -> Iterator[list[Record]]:
    """Each model's runs, with the settings that did best on validation data under the first seed."""
    records = Records(path, split)
    for model in models:
        grid = model.for_archives if split.is_drawn else model.for_benchmarks or model.for_archives
        tried = grid if tune else grid[:1]
        # Counting gives all but the same result whatever the seed.
        seeds = range(1, runs if model.needs else 1)
        progress(model.name, 0, len(tried) + len(seeds))
        firsts = [records.run(model, settings) for settings in tried]
        best = max(range(len(tried)), key=lambda index: firsts[index]["valid"]["mrr"])
        found = [firsts[best]]
        for seed in seeds:
            progress(model.name, len(tried) + seed - 1, len(tried) + len(seeds))
            found.append(records.run(model, replace(tried[best], seed=seed)))
        progress(model.name, 1, 1)
        yield found


class Records:
    """A file of runs, a JSON line each. They hold figures and settings, and no name from the graph."""

    def __init__(self, path: Path, split: Split) -> None:
        self._path, self._split = path, split
        self._data = split.fingerprint()
        self._saved = [record for record in read_records(path) if record["data"] == self._data]

    def run(self, model: Model, settings: Settings) -> Record:
        wanted = {"model": model.name, "settings": asdict(settings), "data": self._data}
        for record in self._saved:
            if wanted.items() <= record.items():
                return record
        record = wanted | _run(model, settings, self._split)
        self._saved.append(record)
        with self._path.open("a", encoding="utf-8") as file:
            file.write(json.dumps(record) + "\n")
        return record


def read_records(path: Path) -> list[Record]:
    """Makes the file if there is none, so that a place that cannot be written fails before any training."""
    try:
        path.touch()
        records = [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]
        if not all(isinstance(record, dict) and "data" in record for record in records):
            raise ValueError(path)
    except OSError as error:
        raise InputError(f"无法读写 {shown(path)}：{error.strerror}。请检查路径和权限。") from error
    except ValueError as error:
        raise InputError(f"{shown(path)} 不是运行记录，或已损坏。请用 --records 另选一个文件。") from error
    return records


def _run(model: Model, settings: Settings, split: Split) -> Record:
    start = time.process_time()
    curve: list[dict[str, float]] = []
    for scorer in model.train(split.train, settings):
        curve.append(rank_measures(filtered_ranks(scorer, split.known, split.valid)))
        if curve[-1] is (valid := max(curve, key=lambda measures: measures["mrr"])):
            best = deepcopy(scorer)
    return {
        "valid": valid,
        "valid_mrr_by_checkpoint": [round(measures["mrr"], 4) for measures in curve],
        "test": _tested(best, split),
        "cpu_seconds": round(time.process_time() - start),
        "versions": {package: version(package) for package in ("diwen", "numpy", *model.needs)},
    }


def _tested(scorer: Scorer, split: Split) -> dict[str, dict[str, float]]:
    """The measures over `all` test triples, and over those of each cardinality."""
    kinds = np.array([split.known.cardinality(relation) for relation in range(len(split.known.relations))])
    ranks = filtered_ranks(scorer, split.known, split.test).reshape(2, -1)
    right = {name: classified_rightly(scorer, split.known, *pair) for name, pair in split.labelled.items()}

    def of(kind: str, triples: Ints) -> Ints:
        return np.flatnonzero((kinds[triples[:, 1]] == kind) | (kind == "all"))

    found = {}
    for kind in ("all", *sorted(set(kinds[split.test[:, 1]].tolist()))):
        measures = {"triples": len(of(kind, split.test))} | rank_measures(ranks[:, of(kind, split.test)])
        for name, (_, test) in split.labelled.items():
            measures[f"accuracy_{name}"] = float(right[name][of(kind, test.triples)].mean())
        found[kind] = {name: round(value, 4) for name, value in measures.items()}
    return found


def summary(runs: Sequence[Record], kind: str) -> list[str]:
    """A table's row: the model, its number of runs, and each test measure's mean ± standard deviation."""
    row = [runs[0]["model"], str(len(runs))]
    for measure in ("mean_rank", "mrr", "hits_at_1", "hits_at_10", "accuracy_random", "accuracy_hard"):
        values = [run["test"][kind][measure] for run in runs]
        digits = 1 if measure == "mean_rank" else 3
        spread = f" ± {np.std(values, ddof=1):.{digits}f}" if len(runs) > 1 else ""
        row.append(f"{np.mean(values):.{digits}f}{spread}")
    return row
