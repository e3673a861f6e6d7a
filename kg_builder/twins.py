"""Twins are 档号 that differ only in leading zeros, which a spreadsheet drops. They stay apart, but share a 密级."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import permutations

from geology.text import fold
from kg_builder.entries import Entry
from kg_builder.secrecy import PUBLIC, strictest


def stricter_twins(entries: Mapping[str, Sequence[Entry]]) -> dict[str, list[Entry]]:
    """By folded 档号, its twins' rows that are stricter than all its own, without their titles."""
    families: dict[str, list[str]] = defaultdict(list)
    for key in sorted(entries):
        families[key.lstrip("0")].append(key)
    stricter: dict[str, list[Entry]] = defaultdict(list)
    for family in families.values():
        for key, twin in permutations(family, 2):
            ours, theirs = entries[key], entries[twin]
            if _grade([*ours, *theirs]) != _grade(ours) and not _told_apart(ours, theirs):
                stricter[key] += (entry._replace(title="", texts=[]) for entry in theirs if not entry.is_public)
    return stricter


def _grade(entries: Sequence[Entry]) -> str | None:
    return strictest([PUBLIC if entry.grade is None else entry.grade for entry in entries])


def _told_apart(ours: Sequence[Entry], theirs: Sequence[Entry]) -> bool:
    """Whether one source lists both, and they share no title. Two sources may just word a title differently."""
    sources = [{entry.source.label for entry in entries if entry.title} for entries in (ours, theirs)]
    titles = [{fold(entry.title) for entry in entries if entry.title} for entries in (ours, theirs)]
    return bool(sources[0] & sources[1]) and not titles[0] & titles[1]
