"""What every route shares: who is asking, which view they get, and the form of a reply."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from fastapi import Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, JsonValue, ValidationError

from actions import refusals
from actions.conversation import Memory
from actions.display import display
from actions.replies import Answer, Reply
from bot.api_errors import STATUSES, ApiError, Code, ErrorReply, reporting_outages
from bot.assistant import Assistant, Exchange
from bot.web.gate import Gate
from bot.web.question_log import QuestionLog

if TYPE_CHECKING:
    from bot.dialogue.client import RasaClient

T = TypeVar("T")

HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
_ALWAYS: tuple[Code, ...] = ("wrong_token", "foreign_origin", "too_many_requests", "unavailable")
_WITH_BODY: tuple[Code, ...] = ("malformed_body", "body_too_large", "invalid_request")


@dataclass(frozen=True)
class Service:
    assistant: Assistant
    gate: Gate
    rasa: "RasaClient | None"
    log: QuestionLog | None

    async def on_view(self, staff: bool, act: Callable[[Exchange], T], context: JsonValue = None) -> T:
        """The only way by which these routes reach the archive, so each gets the view that its token selects."""
        memory = self.rasa.memory_in(context) if self.rasa else context
        with reporting_outages(staff):
            try:
                return await run_in_threadpool(self.assistant.exchange, memory, staff, act)
            except refusals.Refusal as refusal:
                raise ApiError("invalid_request", refusal.reply.headline) from None
            except ValidationError:
                raise ApiError("invalid_request", refusals.too_involved().reply.headline) from None

    async def add_display(self, staff: bool, reply: Reply) -> None:
        def lay_out(exchange: Exchange) -> None:
            if isinstance(reply, Answer) and exchange.memory:
                reply.display = display(reply, exchange.memory.query, exchange.results)

        await self.on_view(staff, lay_out, reply.context)


def memory_of(exchange: Exchange) -> Memory:
    if not exchange.memory:
        raise ApiError("invalid_request", "context 里没有可用的查询。请先提问，再原样带上回答里的 context。")
    return exchange.memory


def described(reply: Any, body: type[BaseModel] | None = None, *errors: Code) -> dict[str, Any]:
    """A route's OpenAPI description. Bodies are read by hand, within their limits, so FastAPI cannot infer it."""
    extra: dict[str, Any] = {"security": [{}, {"staff_token": []}]}
    if body:
        extra["requestBody"] = {"required": True, "content": {"application/json": {"schema": body.model_json_schema()}}}
    codes = (*_ALWAYS, *(_WITH_BODY if body else ()), *errors)
    responses = {STATUSES[code]: {"model": ErrorReply} for code in codes}
    return {"response_model": reply, "responses": responses, "openapi_extra": extra}


def json_response(reply: BaseModel, status: int = 200, headers: dict[str, str] = HEADERS) -> Response:
    """A ready response, which FastAPI does not validate a second time."""
    return Response(reply.model_dump_json(), status, headers, "application/json")
