"""The HTTP interface and the chat page."""

from collections.abc import Sequence
from importlib.metadata import version
from typing import TYPE_CHECKING, Literal

from fastapi import FastAPI, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.middleware.cors import CORSMiddleware
from pydantic import BaseModel
from starlette.background import BackgroundTask
from starlette.exceptions import HTTPException

from actions.replies import Answer, Reply
from bot.api_errors import ApiError, reporting_outages
from bot.api_requests import AskRequest, read_ask_request
from bot.assistant import Assistant
from bot.web.answer_routes import answer_routes
from bot.web.archive_routes import archive_routes
from bot.web.gate import REQUESTS_A_MINUTE, Gate
from bot.web.page import add_page
from bot.web.question_log import QuestionLog, why_unanswered
from bot.web.review_routes import review_routes
from bot.web.service import HEADERS, Service, described, json_response
from kg_builder.review.desk import Desk

if TYPE_CHECKING:
    from bot.dialogue.client import RasaClient


class Health(BaseModel):
    status: Literal["ok"] = "ok"


def create_app(
    assistant: Assistant,
    staff_token: str | None,
    rasa: "RasaClient | None" = None,
    *,
    origins: Sequence[str] = (),
    rate: int = REQUESTS_A_MINUTE,
    log: QuestionLog | None = None,
    desk: Desk | None = None,
) -> FastAPI:
    """With `rasa`, every question goes through it. `origins` are the sites that may embed the widget."""
    app = FastAPI(title="diwen 地问", version=version("diwen"), docs_url=None, redoc_url=None, redirect_slashes=False)
    service = Service(assistant, Gate(staff_token, origins, rate), rasa, log)

    @app.get("/health", operation_id="health", **described(Health))
    async def health(request: Request) -> Response:
        """200 once questions can be answered."""
        with reporting_outages(service.gate.admit(request)):
            await run_in_threadpool(assistant.check)
            if rasa:
                await rasa.check()
        return json_response(Health())

    @app.post("/api/v1/ask", operation_id="ask", **described(Reply, AskRequest))
    async def ask(request: Request) -> Response:
        """Answers one question, from the public holdings unless the staff token is sent."""
        staff = service.gate.admit(request)
        asked = await read_ask_request(request)
        with reporting_outages(staff):
            if rasa:
                reply = await rasa.ask(asked.question, asked.context, staff=staff, limit=asked.limit)
            else:
                reply = await run_in_threadpool(
                    assistant.ask, asked.question, asked.context, staff=staff, limit=asked.limit
                )
        if asked.display:
            await service.add_display(staff, reply)
        response = json_response(reply)
        if log and not staff and (reason := why_unanswered(reply)):
            understood = reply.understood if isinstance(reply, Answer) else ""
            response.background = BackgroundTask(log.add, asked.question.strip(), understood, reason)
        return response

    app.include_router(answer_routes(service))
    app.include_router(archive_routes(service))
    if desk:
        app.include_router(review_routes(service, desk))
    add_page(app)
    if origins:
        # No `Authorization`: a token typed into another site's page could be read by that site's scripts.
        app.add_middleware(
            CORSMiddleware,
            allow_origins=origins,
            allow_methods=["GET", "POST"],
            expose_headers=["Content-Disposition", "Retry-After"],
        )
    for kind in (ApiError, HTTPException, Exception):
        app.add_exception_handler(kind, _error_response)
    app.openapi()["components"]["securitySchemes"] = {"staff_token": {"type": "http", "scheme": "bearer"}}
    return app


async def _error_response(request: Request, error: Exception) -> Response:
    match error:
        case ApiError():
            refusal = error
        case HTTPException(status_code=404):
            refusal = ApiError("not_found", "没有这个地址。提问请用 POST /api/v1/ask，接口说明见 /openapi.json。")
        case HTTPException(status_code=405, headers={"Allow": allowed}):
            refusal = ApiError("wrong_method", f"这个地址只接受 {allowed} 请求。", {"Allow": allowed})
        case _:
            # Starlette raises the error again afterwards, so the server logs its traceback.
            refusal = ApiError("internal", "服务内部出错，没能回答。请换个问法，或联系管理员查看服务日志。")
    return json_response(refusal.reply, refusal.status, HEADERS | refusal.headers)
