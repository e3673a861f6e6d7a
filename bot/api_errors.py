"""The one shape of every HTTP error, and what each may tell a visitor."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from pydantic import BaseModel, Field

from geology.errors import DiwenError, UnavailableError
from graph_store.interface import QueryTimeoutError

Code = Literal[
    "malformed_body",
    "wrong_token",
    "foreign_origin",
    "not_found",
    "wrong_method",
    "body_too_large",
    "invalid_request",
    "too_many_requests",
    "internal",
    "unavailable",
]

STATUSES: dict[Code, int] = {
    "malformed_body": 400,
    "wrong_token": 401,
    "foreign_origin": 403,
    "not_found": 404,
    "wrong_method": 405,
    "body_too_large": 413,
    "invalid_request": 422,
    "too_many_requests": 429,
    "internal": 500,
    "unavailable": 503,
}

_OUTAGE = "{}暂时无法访问。请稍后再试；如果一直如此，请联系管理员查看服务日志。"

_log = logging.getLogger(__name__)


class ErrorReply(BaseModel):
    kind: Literal["error"] = "error"
    code: Code
    text: str = Field(description="The cause and what to do, in Chinese.")


class ApiError(Exception):
    def __init__(self, code: Code, text: str, headers: dict[str, str] | None = None) -> None:
        super().__init__(text)
        self.reply = ErrorReply(code=code, text=text)
        self.status = STATUSES[code]
        self.headers = headers or {}


class RasaError(UnavailableError):
    """Rasa is down, slow or silent."""


def outage_text(error: DiwenError, staff: bool) -> str:
    """Logs the cause. A visitor is told only which part failed: the cause may name a path or a server's address."""
    _log.error("%s", error)
    if staff or isinstance(error, QueryTimeoutError):
        return str(error)
    return _OUTAGE.format("对话服务" if isinstance(error, RasaError) else "图谱数据库")


@contextmanager
def reporting_outages(staff: bool) -> Iterator[None]:
    """Once a request is valid, any `DiwenError` is the server's: a missing data folder too."""
    try:
        yield
    except DiwenError as error:
        raise ApiError("unavailable", outage_text(error, staff)) from error
