"""The two routes that Rasa calls. They share the public port, so both ask for Rasa's token first."""

import hmac

from fastapi import FastAPI, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ValidationError

from bot.api_errors import ApiError
from bot.api_requests import bounded_body
from bot.assistant import Assistant
from bot.dialogue.actions import ActionCall, run_action
from bot.dialogue.grants import Grants
from bot.dialogue.nlu import Interpreter

_MALFORMED = "请求体不是 Rasa 发来的格式。"


class _ParseCall(BaseModel):
    token: str | None = None
    text: str | None = None


def add_rasa_endpoints(
    app: FastAPI, token: str, interpreter: Interpreter, assistant: Assistant, grants: Grants
) -> None:
    def admit(given: str | None) -> None:
        if not hmac.compare_digest((given or "").encode(), token.encode()):
            raise ApiError("wrong_token", "这个地址只供 Rasa 调用，须带上 DIWEN_RASA_TOKEN。")

    async def parse(request: Request) -> JSONResponse:
        try:
            call = _ParseCall.model_validate_json(await bounded_body(request))
        except ValidationError:
            raise ApiError("malformed_body", _MALFORMED) from None
        # Rasa's NLU client sends its token in the body, and no headers.
        admit(call.token)
        return JSONResponse(await run_in_threadpool(interpreter.parse, call.text or ""))

    async def webhook(request: Request) -> JSONResponse:
        admit(request.headers.get("x-rasa-token"))
        try:
            call = ActionCall.model_validate_json(await request.body())
        except ValidationError:
            # Not 400, which Rasa takes for an action that declines to run.
            raise ApiError("invalid_request", _MALFORMED) from None
        return JSONResponse(await run_in_threadpool(run_action, call, assistant, grants))

    app.add_route("/model/parse", parse, ["POST"], include_in_schema=False)
    app.add_route("/webhook", webhook, ["POST"], include_in_schema=False)
