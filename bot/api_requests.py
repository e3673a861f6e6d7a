"""Reading an untrusted HTTP request: who sent it, and what it asks."""

import asyncio
import hmac
from typing import Any, TypeVar

from pydantic import BaseModel, Field, ValidationError
from starlette.requests import ClientDisconnect, Request

from actions.replies import DEFAULT_LIMIT, LONGEST_QUESTION, MOST_ROWS
from bot.api_errors import ApiError
from geology.text import fold

Body = TypeVar("Body", bound=BaseModel)

LARGEST_BODY = 64 * 1024
BODY_SECONDS = 10.0

_EXAMPLE = '{"question": "哈密有哪些铜矿资料"}'


class AskRequest(BaseModel, strict=True):
    question: str = Field(max_length=LONGEST_QUESTION, examples=["哈密有哪些铜矿资料"])
    context: Any = Field(default=None, description="What the previous reply carried; without it, a new conversation.")
    limit: int = Field(default=DEFAULT_LIMIT, ge=1, le=MOST_ROWS, description="The most rows to return.")
    display: bool = Field(default=False, description="Whether to add what the widget lays an answer out with.")


def is_staff(request: Request, staff_token: str | None) -> bool:
    """False with no `Authorization` header. Any header but the right one is refused."""
    header = request.headers.get("authorization")
    if header is None:
        return False
    # Starlette decodes headers as Latin-1; this gives back the bytes that were sent.
    scheme, _, token = header.encode("latin-1").partition(b" ")
    if scheme.lower() != b"bearer":
        text = "Authorization 请求头应写成 Bearer <工作人员令牌>。访客请不要发送这个请求头。"
    elif not staff_token:
        text = "本服务没有设置工作人员令牌，只能查询公开资料。请不带令牌再试。"
    elif not hmac.compare_digest(token.strip(), staff_token.encode()):
        text = "工作人员令牌不正确。请核对令牌，或不带令牌查询公开资料。"
    else:
        return True
    raise ApiError("wrong_token", text, {"WWW-Authenticate": "Bearer"})


async def read_request(request: Request, model: type[Body]) -> Body:
    body = await bounded_body(request)
    try:
        # Unlike the standard library's, pydantic's parser refuses lone surrogates and deep nesting.
        return model.model_validate_json(body)
    except ValidationError as error:
        raise _explain(error, body, model) from None


async def read_ask_request(request: Request) -> AskRequest:
    asked = await read_request(request, AskRequest)
    if not fold(asked.question):
        raise ApiError("invalid_request", "问题是空的。请输入一个问题。")
    return asked


async def bounded_body(request: Request) -> bytearray:
    """Counts what arrives, since a chunked body declares no length."""
    body = bytearray()
    try:
        async with asyncio.timeout(BODY_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > LARGEST_BODY:
                    raise ApiError(
                        "body_too_large",
                        f"请求体超过 {LARGEST_BODY // 1024} KB 的上限。请缩短问题（最多 {LONGEST_QUESTION} 个字）。",
                    )
    except TimeoutError:
        raise ApiError("malformed_body", f"请求体在 {BODY_SECONDS:g} 秒内没有传完。请重新发送。") from None
    except ClientDisconnect:
        raise ApiError("malformed_body", "请求体还没有传完，连接就中断了。请重新发送。") from None
    return body


def _explain(error: ValidationError, body: bytearray, model: type[BaseModel]) -> ApiError:
    """Never quotes the input."""
    fault = error.errors()[0]
    match fault["type"], fault["loc"]:
        case "json_invalid", _:
            return ApiError("malformed_body", _why_not_json(fault["msg"], body))
        case _, ("limit",):
            text = f"limit 应是 1 至 {MOST_ROWS} 的整数。"
        case "string_too_long", ("question" | "text",):
            text = f"问题太长：有 {len(fault['input'])} 个字，最多 {LONGEST_QUESTION} 个字。请缩短后再问。"
        case _, (() | ("question",)) if model is AskRequest:
            text = f"请求体应是 JSON 对象，其中 question 是字符串，如 {_EXAMPLE}。"
        case _, (field, *_):
            text = f"字段 {field} 缺失或取值不对。各字段的说明见 /openapi.json。"
        case _:
            text = f"请求体应是 JSON 对象，字段有 {'、'.join(model.model_fields)}。"
    return ApiError("invalid_request", text)


def _why_not_json(parser_message: str, body: bytearray) -> str:
    try:
        body.decode()
    except UnicodeDecodeError:
        return "请求体不是 UTF-8 编码。请改用 UTF-8 发送。"
    if "recursion" in parser_message:
        return "请求体的 JSON 嵌套太深。context 请原样使用上一次回答里的值。"
    if "hex escape" in parser_message:
        return "请求体里有不完整的 Unicode 字符（不成对的代理项）。请删除它再发送。"
    return f"请求体不是有效的 JSON。应形如 {_EXAMPLE}。"
