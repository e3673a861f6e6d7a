"""Finds the facts in texts, running the model only on texts that the ledger has not seen."""

import hashlib
from collections.abc import Iterable

from kg_builder.extraction import Extractor
from kg_builder.ledger import TAG_KEY_BYTES, Ledger
from kg_builder.records import Tag
from kg_builder.summary import Progress

_BATCH = 512


def tag_key(text: str, version: str) -> bytes:
    return hashlib.blake2b(f"{version}\0{text}".encode(), digest_size=TAG_KEY_BYTES).digest()


def tag_texts(texts: Iterable[str], extractor: Extractor, ledger: Ledger, progress: Progress) -> dict[str, list[Tag]]:
    by_key = {tag_key(text, extractor.version): text for text in texts}
    tags = ledger.tags(by_key)
    missing = [key for key in by_key if key not in tags]
    for start in range(0, len(missing), _BATCH):
        progress("识别题名和提要", start, len(missing))
        keys = missing[start : start + _BATCH]
        found = extractor.facts([by_key[key] for key in keys])
        fresh: dict[bytes, list[Tag]] = {key: [*facts] for key, facts in zip(keys, found, strict=True)}
        ledger.add_tags(fresh)
        tags.update(fresh)
    if missing:
        progress("识别题名和提要", len(missing), len(missing))
    return {text: tags[key] for key, text in by_key.items()}
