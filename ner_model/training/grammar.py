"""Generates labelled text from the rules in `grammars/`, whose notation `common.txt` explains."""

import re
from collections.abc import Callable, Iterator, Mapping
from importlib.resources import files
from random import Random

from ner_model.labels import PARTS
from ner_model.training.examples import Piece

Expansion = Callable[[], list[Piece]]
_TOKEN = re.compile(r"<\w+>|\[\w+ |[(|)\]]|[^<\[(|)\]]+")


class Grammar:
    def __init__(self, words: Mapping[str, Callable[[], str]], random: Random) -> None:
        self._words = words
        self._random = random
        self._rules: dict[str, list[Expansion]] = {}
        for path in files("ner_model.training").joinpath("grammars").iterdir():
            for line in path.read_text(encoding="utf-8").splitlines():
                if rule := re.fullmatch(r"(\w+):", line):
                    alternatives = self._rules[rule[1]] = []
                elif alternative := re.fullmatch(r" +(?:(\d+)\* )?(.+)", line):
                    alternatives += [self._choice(iter(_TOKEN.findall(alternative[2])))] * int(alternative[1] or 1)

    def expand(self, name: str) -> list[Piece]:
        if name in self._words:
            return [Piece(self._words[name]())]
        return self._random.choice(self._rules[name])()

    def _choice(self, tokens: Iterator[str]) -> Expansion:
        """Reads up to the closing bracket, or the end."""
        options: list[list[Expansion]] = [[]]
        for token in tokens:
            if token in (")", "]"):
                break
            if token == "|":
                options.append([])
            else:
                options[-1].append(self._part(token, tokens))
        return lambda: [piece for part in self._random.choice(options) for piece in part()]

    def _part(self, token: str, tokens: Iterator[str]) -> Expansion:
        if token == "(":
            return self._choice(tokens)
        if token.startswith("["):
            inner = self._choice(tokens)
            if token[1:-1] in PARTS:
                return lambda: [piece._replace(part=token[1:-1]) for piece in inner()]
            return lambda: [Piece("".join(piece.text for piece in inner()), token[1:-1])]
        if token.startswith("<"):
            return lambda: self.expand(token[1:-1])
        return lambda: [Piece(token)]
