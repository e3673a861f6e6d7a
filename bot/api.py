"""The HTTP interface and the chat page."""

from importlib.metadata import version
from importlib.resources import files
from typing import TYPE_CHECKING, Any, Literal

from fastapi import FastAPI, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from actions.replies import Reply
from bot.api_errors import STATUSES, ApiError, Code, ErrorReply, reporting_outages
from bot.api_requests import AskRequest, is_staff, read_ask_request
from bot.assistant import Assistant

if TYPE_CHECKING:
    from bot.dialogue.client import RasaClient

_HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
_PAGE_HEADERS = _HEADERS | {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "Referrer-Policy": "no-referrer",
}
# Not `mimetypes`: on Windows it follows the registry, which may call a script plain text.
_PAGE_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}


class Health(BaseModel):
    status: Literal["ok"] = "ok"


def create_app(assistant: Assistant, staff_token: str | None, rasa: "RasaClient | None" = None) -> FastAPI:
    """With no `staff_token`, nobody has staff rights. With `rasa`, every question goes through it."""
    app = FastAPI(title="diwen 地问", version=version("diwen"), docs_url=None, redoc_url=None, redirect_slashes=False)

    @app.get("/health", operation_id="health", response_model=Health, responses=_errors("wrong_token", "unavailable"))
    async def health(request: Request) -> Response:
        """200 once questions can be answered."""
        with reporting_outages(is_staff(request, staff_token)):
            await run_in_threadpool(assistant.check)
            if rasa:
                await rasa.check()
        return _json(Health())

    @app.post(
        "/api/v1/ask",
        operation_id="ask",
        response_model=Reply,
        responses=_errors("malformed_body", "wrong_token", "body_too_large", "invalid_request", "unavailable"),
        openapi_extra={
            "requestBody": {
                "required": True,
                "content": {"application/json": {"schema": AskRequest.model_json_schema()}},
            },
            "security": [{}, {"staff_token": []}],
        },
    )
    async def ask(request: Request) -> Response:
        """Answers one question, from the public holdings unless the staff token is sent."""
        staff = is_staff(request, staff_token)
        asked = await read_ask_request(request)
        with reporting_outages(staff):
            if rasa:
                return _json(await rasa.ask(asked.question, asked.context, staff=staff, limit=asked.limit))
            reply = await run_in_threadpool(
                assistant.ask, asked.question, asked.context, staff=staff, limit=asked.limit
            )
        return _json(reply)

    _add_page(app)
    for kind in (ApiError, HTTPException, Exception):
        app.add_exception_handler(kind, _error_response)
    app.openapi()["components"]["securitySchemes"] = {"staff_token": {"type": "http", "scheme": "bearer"}}
    return app


def _add_page(app: FastAPI) -> None:
    def add(path: str, content: bytes, media_type: str) -> None:
        async def send(request: Request) -> Response:
            return Response(content, headers=_PAGE_HEADERS, media_type=media_type)

        app.add_route(path, send, include_in_schema=False)

    for file in (files("bot") / "page").iterdir():
        if media_type := _PAGE_TYPES.get(file.name.rpartition(".")[2]):
            add("/" if file.name == "index.html" else f"/page/{file.name}", file.read_bytes(), media_type)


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
    return _json(refusal.reply, refusal.status, _HEADERS | refusal.headers)


def _errors(*codes: Code) -> dict[int | str, dict[str, Any]]:
    return {STATUSES[code]: {"model": ErrorReply} for code in codes}


def _json(reply: BaseModel, status: int = 200, headers: dict[str, str] = _HEADERS) -> Response:
    """A ready response, which FastAPI does not validate a second time."""
    return Response(reply.model_dump_json(), status, headers, "application/json")
