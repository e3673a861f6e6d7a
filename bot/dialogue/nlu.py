"""Rasa's NLU. It is given no rights, so it reads the message alone and never the archive's names."""

import re
from importlib.resources import files
from pathlib import Path
from typing import Any

import yaml
from pydantic import JsonValue, TypeAdapter, ValidationError
from rapidfuzz import fuzz, process

from actions.replies import LONGEST_QUESTION
from geology.errors import InputError
from geology.text import fold, fold_with_offsets
from ner_model.labels import INTENTS
from ner_model.tagger import Parse, Tagger

SHIPPED_PROJECT = Path(str(files("bot") / "rasa"))
FALLBACK = "nlu_fallback"

_PAYLOAD = re.compile(r"/([\w/-]+)(?:@[\d.]+)?(\{.*\})?", re.DOTALL)
_PAYLOAD_ENTITIES = TypeAdapter(dict[str, JsonValue])
_ANNOTATION = re.compile(r"\[([^]]*)\](?:\([^)]*\)|\{[^}]*\})")
_COURTESIES = re.compile(r"\W|请问|麻烦|我?想问|问一?下|一下|[你您]好|你们|贵馆|[请吗呢啊呀吧]")
_LEAST_LIKENESS = 80


class Interpreter:
    def __init__(self, tagger: Tagger, project: Path) -> None:
        self._tagger = tagger
        self._examples = _own_examples(project)

    def parse(self, message: str) -> dict[str, Any]:
        """In the form of Rasa's `/model/parse`."""
        intent, entities = self._read(message)
        return {"text": message, "intent": {"name": intent, "confidence": 1.0}, "entities": entities}

    def _read(self, message: str) -> tuple[str, list[dict[str, Any]]]:
        text, offsets = fold_with_offsets(message)
        if not text or len(message) > LONGEST_QUESTION:
            return FALLBACK, []
        if message.startswith("/"):
            return _read_payload(message)
        parse = self._tagger.parse(text)
        spans = [(mention.type, offsets[mention.start], offsets[mention.end - 1] + 1) for mention in parse.mentions]
        entities = [_entity(type, message[start:end], start, end) for type, start, end in spans]
        return self._own_intent(parse) or parse.intent, entities

    def _own_intent(self, parse: Parse) -> str | None:
        """Whatever may be a search must be an example word for word; other talk need only be close to one."""
        gist = _gist(parse.text)
        if gist in self._examples or parse.intent == "search" or parse.mentions or re.search(r"\d", gist):
            return self._examples.get(gist)
        near = process.extractOne(gist, list(self._examples), scorer=fuzz.ratio, score_cutoff=_LEAST_LIKENESS)
        return self._examples[near[0]] if near else None


def _read_payload(message: str) -> tuple[str, list[dict[str, Any]]]:
    if not (payload := _PAYLOAD.fullmatch(message)):
        return FALLBACK, []
    try:
        given = _PAYLOAD_ENTITIES.validate_json(payload[2] or "{}")
    except ValidationError:
        return FALLBACK, []
    return payload[1], [
        _entity(type, value, *payload.span(2))
        for type, values in given.items()
        for value in (values if isinstance(values, list) else [values])
    ]


def _entity(type: str, value: JsonValue, start: int, end: int) -> dict[str, Any]:
    return {"entity": type, "value": value, "start": start, "end": end}


def _gist(folded: str) -> str:
    return _COURTESIES.sub("", folded)


def _own_examples(project: Path) -> dict[str, str]:
    """The gist of each example of the archive's own intents, with its intent."""
    path = project / "data" / "nlu.yml"
    try:
        # BaseLoader leaves an intent named `no` a string, as Rasa's YAML 1.2 does.
        items = yaml.load(path.read_bytes(), yaml.BaseLoader)["nlu"]
        examples = {
            _gist(fold(_ANNOTATION.sub(r"\1", example))): item["intent"]
            for item in items
            if "intent" in item and item["intent"] not in INTENTS
            for listed in [item["examples"]]
            for example in (listed.splitlines() if isinstance(listed, str) else [entry["text"] for entry in listed])
        }
    except (OSError, yaml.YAMLError, KeyError, TypeError) as error:
        raise InputError(f"读不了 {path}（{error}）。请检查 DIWEN_RASA_PROJECT，或运行 make test-rasa。") from error
    examples.pop("", None)
    return examples
