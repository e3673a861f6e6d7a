"""Training, validation and test triples: as a benchmark's files give them, or drawn from an archive's graph."""

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from geology.errors import InputError
from kg_builder.alignment.matching.reading import plain_triples, read_rows
from kg_builder.completion.archive import Named
from kg_builder.completion.classification import Labelled
from kg_builder.completion.graph import Graph, Ints, by_relation
from kg_builder.sources import shown
from kg_builder.text_files import read_text

LEAST_TEST_TRIPLES = 20
_HELD_OUT_SHARE = 0.1
_MOST_HELD_OUT = 1000
_ATTEMPTS = 20
_PARTS = ("train", "valid", "test")


@dataclass(frozen=True)
class Split:
    known: Graph
    """All true triples, which ranking filters by."""
    train: Graph
    valid: Ints
    test: Ints
    labelled: dict[str, tuple[Labelled, Labelled]]
    """Validation and test triples for classification, with `random` and with `hard` false ones."""
    is_drawn: bool = False

    def fingerprint(self) -> str:
        parts = [self.train.triples, *(part.triples for pair in self.labelled.values() for part in pair)]
        return hashlib.sha256(b"".join(part.astype("<i8").tobytes() for part in parts)).hexdigest()[:12]


def read_split(folder: Path) -> Split:
    """From train.tsv, valid.tsv and test.tsv, and valid_negatives.tsv and test_negatives.tsv if there are any."""
    named = {part: _read_triples(folder / f"{part}.tsv") for part in _PARTS}
    known = Graph.of(triple for triples in named.values() for triple in triples)
    train, valid, test = (np.unique(known.numbered(named[part]), axis=0) for part in _PARTS)
    if repeated := len(train) + len(valid) + len(test) - len(known.triples):
        raise InputError(f"{shown(folder)} 里有 {repeated} 条三元组同时出现在两个文件中，测出的分数会虚高。请先去重。")
    paths = [folder / f"{part}_negatives.tsv" for part in _PARTS[1:]]
    try:
        hard = [known.numbered(_read_triples(path)) for path in paths] if any(map(Path.exists, paths)) else None
    except KeyError as error:
        raise InputError(f"{shown(folder)} 的负例里有“{error.args[0]}”，但它没有出现在任何正例中。请核对。") from error
    return _split(known, train, valid, test, hard)


def draw_split(known: Graph) -> Split:
    """A tenth of the triples each, at most 1,000, for validation and test. Every entity keeps one for training."""
    triples = np.random.default_rng(0).permutation(known.triples)
    _, last = np.unique(triples[::-1, ::2], return_index=True)
    free = np.setdiff1d(np.arange(len(triples)), len(triples) - 1 - last // 2)
    size = min(_MOST_HELD_OUT, int(_HELD_OUT_SHARE * len(triples)), len(free) // 2)
    train = np.delete(triples, free[: 2 * size], 0)
    return replace(_split(known, train, triples[free[:size]], triples[free[size : 2 * size]], None), is_drawn=True)


def _split(known: Graph, train: Ints, valid: Ints, test: Ints, hard: list[Ints] | None) -> Split:
    if min(len(valid), len(test)) < LEAST_TEST_TRIPLES:
        raise InputError(
            f"图谱太小：只有 {len(known.triples)} 条事实。比较模型时，验证和测试各要 {LEAST_TEST_TRIPLES} 条。"
        )
    random = np.random.default_rng(0)
    false = {
        "random": [_corrupted(known, part, random, hard=False) for part in (valid, test)],
        "hard": hard or [_corrupted(known, part, random, hard=True) for part in (valid, test)],
    }
    labelled = {kind: (Labelled.of(valid, found[0]), Labelled.of(test, found[1])) for kind, found in false.items()}
    return Split(known, known.having(train), valid, test, labelled)


def _corrupted(known: Graph, triples: Ints, random: np.random.Generator, *, hard: bool) -> Ints:
    """One false triple for each, where one is found: with any entity at one end, or a tail of the same relation."""
    found = triples.copy()
    for _ in range(_ATTEMPTS):
        true = np.flatnonzero(known.holds(found))
        found[true] = triples[true]
        if hard:
            for relation, rows in by_relation(found[true], len(triples)):
                found[true[rows], 2] = random.choice(known.links(relation).indices, len(rows))
        else:
            found[true, random.choice([0, 2], len(true))] = random.integers(len(known.entities), size=len(true))
    return found[~known.holds(found)]


def _read_triples(path: Path) -> list[Named]:
    rows = list(read_rows(shown(path), read_text(path), "\t"))
    if blank := [number for number, cells in rows if cells[2:3] == [""]]:
        raise InputError(f"{shown(path)} 第 {blank[0]} 行缺少尾实体。请补上或删去这一行。")
    return [triple[:3] for triple in plain_triples(shown(path), rows)]
