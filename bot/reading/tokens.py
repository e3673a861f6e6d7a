"""A message as a row of tokens, and the means to look along it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.resources import files

from actions.linking import Meaning
from cypher_templates.conditions import Simple
from geology.ontology import HOLDING_RELATIONS, RELATIONS


@dataclass(eq=False)
class Token:
    """Besides the kinds in `words.txt`, there are:

    `name`, with its `meanings`; `value`, a name or number once it is a `condition`; `unknown`, a name that links
    to nothing; `number`; `ordinal`; `word`, anything else; `stop`, the end of a clause; `used`, what has been read.
    """

    start: int
    end: int
    text: str
    kind: str
    arguments: tuple[str, ...] = ()
    meanings: list[Meaning] = field(default_factory=list)
    tagged: str | None = None
    """The type that the tagger gave it."""
    condition: tuple[Simple, ...] = ()
    """All of these hold: 物化探 or 铜镍 is more than one."""
    number: int = 0
    negated_by: "Token | None" = None
    roles: list[tuple[str, ...]] = field(default_factory=list)
    """For a person or unit, each role that the message gives it."""
    negated_roles: list[tuple[str, ...]] = field(default_factory=list)
    did: bool = False
    """Whether it has a verb such as 做, which names no role in particular."""

    @property
    def type(self) -> str:
        """Of a value or a facet."""
        return self.condition[0].type if self.condition else self.arguments[0]

    @property
    def types(self) -> set[str]:
        """Of a name, all that it could be."""
        return {meaning.type for meaning in self.meanings} if self.kind == "name" else {self.type}


SILENT = ("filler", "used", "request")
NAMING = ("name", "value", "unknown")
UNREAD = ("word", "measure")
ASKING = ("which", "many", "list", "tally", "yesno", "most", "least", "earliest", "latest")
COMPARING = ("above", "below", "at_least", "at_most", "upward", "downward")


def holds(tokens: Iterable[Token], *kinds: str) -> bool:
    return any(token.kind in kinds for token in tokens)


class Sentence:
    def __init__(self, text: str, tokens: list[Token]) -> None:
        self.text = text
        self.tokens = tokens
        self.notes: list[str] = []
        """What the reply must tell the user about how words were taken."""

    def all(self, *kinds: str) -> list[Token]:
        return [token for token in self.tokens if token.kind in kinds]

    def has(self, *kinds: str) -> bool:
        return holds(self.tokens, *kinds)

    def leftward(self, token: Token) -> Iterator[Token]:
        """The tokens before it in its clause, nearest first."""
        return _to_stop(self.tokens[: self.tokens.index(token)][::-1])

    def rightward(self, token: Token) -> Iterator[Token]:
        return _to_stop(self.tokens[self.tokens.index(token) + 1 :])

    def before(self, token: Token, *skipping: str) -> Token:
        """The nearest token to its left that is neither silent nor skipped; at the clause's edge, a `stop`."""
        return next((t for t in self.leftward(token) if t.kind not in SILENT + skipping), _EDGE)

    def after(self, token: Token, *skipping: str) -> Token:
        return next((t for t in self.rightward(token) if t.kind not in SILENT + skipping), _EDGE)

    def between(self, first: Token, last: Token) -> list[Token]:
        return [token for token in self.tokens if first.end <= token.start < last.start]

    def clause(self, token: Token) -> list[Token]:
        return [*reversed(list(self.leftward(token))), token, *self.rightward(token)]

    def clauses(self) -> list[list[Token]]:
        found: list[list[Token]] = [[]]
        for token in self.tokens:
            if token.kind == "stop":
                found.append([])
            else:
                found[-1].append(token)
        return [clause for clause in found if clause]

    def part(self, tokens: list[Token]) -> "Sentence":
        part = Sentence(self.text, tokens)
        part.notes = self.notes
        return part

    def copy(self) -> "Sentence":
        """To be read in another way."""
        return Sentence(self.text, [replace(token, roles=[], negated_roles=[]) for token in self.tokens])

    def reworded(self, token: Token, words: str) -> str:
        """The message with other words in the token's place, to offer as an option."""
        return self.text[: token.start] + words + self.text[token.end :]


_EDGE = Token(-1, -1, "", "stop")


def _to_stop(tokens: list[Token]) -> Iterator[Token]:
    for token in tokens:
        if token.kind == "stop":
            return
        yield token


def use(*tokens: Token) -> None:
    for token in tokens:
        token.kind = "used"


@cache
def cue_words() -> dict[str, tuple[str, ...]]:
    """Each word with its kind and arguments."""
    words: dict[str, tuple[str, ...]] = {}
    for relation in HOLDING_RELATIONS.values():
        words |= dict.fromkeys((relation.chinese, *relation.synonyms), ("facet", relation.targets[0], relation.key))
    employer = RELATIONS["employer"]
    words |= dict.fromkeys((employer.chinese, *employer.synonyms), ("facet", "organisation", "*", "employer"))
    for line in files("bot.reading").joinpath("words.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            meaning = tuple(line.strip("[]").split())
        elif not line.startswith("#"):
            words |= {word: meaning for word in line.split() if word not in words}
    return words
