"""Visitors' questions that were declined or found nothing. It keeps no address, and nothing that staff ask."""

import logging
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from pydantic import BaseModel, Field

from actions.replies import Answer, CountReply, DeclinedReply, Reply
from geology.errors import UnavailableError

_FILE = "unanswered.sqlite"
_SET_UP = """
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS questions(question, understood, reason, times, last, UNIQUE(question, understood));
"""

_log = logging.getLogger(__name__)


class Unanswered(BaseModel):
    question: str
    understood: str = Field(description="How it was read, if a query ran: a follow-up says little by itself.")
    reason: str = Field(description="Why it was declined, or `nothing_found`.")
    times: int
    last: datetime


def why_unanswered(reply: Reply) -> str | None:
    if isinstance(reply, DeclinedReply):
        return reply.reason
    if isinstance(reply, Answer) and not (reply.count if isinstance(reply, CountReply) else reply.total):
        return "nothing_found"
    return None


class QuestionLog:
    """Keeps the `size` questions that were asked last. Workers that share a data folder share the log."""

    def __init__(self, data: Path, size: int) -> None:
        self.size = size
        self._path = data / _FILE
        self._lock = threading.Lock()

    def add(self, question: str, understood: str, reason: str) -> None:
        """A visitor's answer does not depend on it, so a failure is only logged."""
        try:
            with self._connection() as connection:
                # Replacing gives the row the highest rowid.
                connection.execute(
                    "REPLACE INTO questions SELECT :question, :understood, :reason, 1 + total(times), :now "
                    "FROM questions WHERE question = :question AND understood = :understood",
                    {"question": question, "understood": understood, "reason": reason, "now": _now()},
                )
                connection.execute(
                    "DELETE FROM questions WHERE rowid <= (SELECT rowid FROM questions ORDER BY 1 DESC LIMIT ?, 1)",
                    (self.size,),
                )
        except UnavailableError as error:
            _log.error("%s", error)

    def entries(self) -> list[Unanswered]:
        """The most asked first, then the latest."""
        with self._connection() as connection:
            connection.row_factory = sqlite3.Row
            return [
                Unanswered(**row) for row in connection.execute("SELECT * FROM questions ORDER BY 4 DESC, rowid DESC")
            ]

    def clear(self) -> None:
        with self._connection() as connection:
            connection.execute("DELETE FROM questions")

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock, closing(sqlite3.connect(self._path)) as connection, connection:
                connection.executescript(_SET_UP)
                yield connection
        except sqlite3.Error as error:
            raise UnavailableError(
                f"无法读写未答问题记录 {self._path}（{error}）。请检查这个文件，或设置 DIWEN_QUESTION_LOG=0 关闭记录。"
            ) from error


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
