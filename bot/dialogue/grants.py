"""How rights reach an action, and its reply comes back, without either passing through Rasa's trackers."""

import hmac
import itertools
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from pydantic import JsonValue

from actions.replies import DEFAULT_LIMIT, Reply
from bot.dialogue.form import Answers
from geology.errors import DiwenError


@dataclass
class Turn:
    """What an action is to answer, and what it made of it."""

    text: str
    memory: JsonValue
    form: Answers | None
    staff: bool = False
    limit: int = DEFAULT_LIMIT
    reply: Reply | None = None
    choices: list[str] = field(default_factory=list)
    """For the question that the form is about to ask."""
    error: DiwenError | None = None


class Grants:
    """A grant is good for one turn of one conversation, and only while its HTTP request is waiting.

    The reply goes to that request alone, so even a grant copied in flight shows its bearer nothing.
    """

    def __init__(self) -> None:
        self._key = secrets.token_bytes()
        self._serials = itertools.count()
        self._waiting: dict[str, Turn] = {}

    @contextmanager
    def issue(self, conversation: str, turn: Turn) -> Iterator[str]:
        serial = str(next(self._serials))
        self._waiting[serial] = turn
        try:
            yield self._signed(serial, conversation)
        finally:
            del self._waiting[serial]

    def redeem(self, conversation: str, grant: str) -> Turn | None:
        serial = grant.partition(".")[0]
        genuine = hmac.compare_digest(grant.encode(), self._signed(serial, conversation).encode())
        return self._waiting.get(serial) if genuine else None

    def _signed(self, serial: str, conversation: str) -> str:
        return f"{serial}.{hmac.digest(self._key, f'{serial}.{conversation}'.encode(), 'sha256').hex()}"
