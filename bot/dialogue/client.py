"""Puts a question to Rasa, and gives back the same structured reply as the assistant does in process."""

import asyncio
import secrets

import httpx
from pydantic import BaseModel, Field, JsonValue, TypeAdapter, ValidationError

from actions.replies import DEFAULT_LIMIT, ChatReply, ClarifyReply, Reply
from bot.api_errors import RasaError
from bot.dialogue.form import Answers
from bot.dialogue.grants import Grants, Turn
from geology.errors import InputError
from geology.text import fold

TURN_SECONDS = 15.0
"""Longer than one graph query may take, and shorter than the chat page waits."""
CHECK_SECONDS = 4.0
_PROBE = "下一页"
"""It reaches the NLU and the action, and runs no query."""


class Context(BaseModel, extra="forbid"):
    """All that diwen's actions remember travels here, so an older context, or a restarted Rasa, loses nothing."""

    conversation: str = Field(pattern="^[0-9a-f]{32}$")
    memory: JsonValue = None
    form: Answers | None = None

    @classmethod
    def read(cls, context: JsonValue) -> "Context":
        try:
            return cls.model_validate(context)
        except ValidationError:
            return cls(conversation=secrets.token_hex(16), memory=context)


class _Button(BaseModel):
    title: str


class _Message(BaseModel):
    text: str = ""
    buttons: list[_Button] = []


_MESSAGES = TypeAdapter(list[_Message])


class RasaClient:
    """Waits on the event loop, so that every thread stays free for the calls that Rasa makes back."""

    def __init__(self, url: str, grants: Grants) -> None:
        try:
            address = httpx.URL(url)
            if address.scheme not in ("http", "https") or not address.host:
                raise httpx.InvalidURL(url)
        except httpx.InvalidURL:
            raise InputError("RASA_URL 的格式不对。应形如 http://127.0.0.1:5005。") from None
        self._name = f"Rasa（{address.netloc.decode()}）"
        self._grants = grants
        limits = httpx.Limits(max_connections=None, max_keepalive_connections=0)
        self._http = httpx.AsyncClient(base_url=address, limits=limits, timeout=None, trust_env=False)

    async def ask(
        self,
        question: str,
        context: JsonValue = None,
        *,
        staff: bool = False,
        limit: int = DEFAULT_LIMIT,
        seconds: float = TURN_SECONDS,
    ) -> Reply:
        state = Context.read(context)
        turn = Turn(fold(question), state.memory, state.form, staff, limit)
        with self._grants.issue(state.conversation, turn) as grant:
            # Nothing typed becomes a payload such as /restart; the tagger folds the wide slash back.
            message = {"sender": state.conversation, "message": question.replace("/", "／")}
            said = await self._send({**message, "metadata": {"grant": grant}}, seconds)
        if turn.error:
            raise turn.error
        reply = self._reply(turn, said)
        state.memory, state.form = turn.memory, turn.form
        reply.context = state.model_dump(exclude_none=True)
        return reply

    def memory_in(self, context: JsonValue) -> JsonValue:
        """What the actions remember. A click on an answer is no message, so it needs nothing else of Rasa."""
        return Context.read(context).memory

    def with_memory(self, context: JsonValue, memory: JsonValue) -> JsonValue:
        """The same conversation after such a click, which leaves any form."""
        return Context(conversation=Context.read(context).conversation, memory=memory).model_dump(exclude_none=True)

    async def check(self) -> None:
        """Raises a `DiwenError` unless a message gets all the way round."""
        await self.ask(_PROBE, seconds=CHECK_SECONDS)

    async def _send(self, message: JsonValue, seconds: float) -> list[_Message]:
        try:
            async with asyncio.timeout(seconds):
                response = await self._http.post("/webhooks/rest/webhook", json=message)
            return _MESSAGES.validate_json(response.raise_for_status().content)
        except TimeoutError:
            raise RasaError(f"{self._name}在 {seconds:g} 秒内没有回答。请稍后再试，或查看它的日志。") from None
        except httpx.RequestError as error:
            raise RasaError(f"连接不上 {self._name}。请确认它已经启动，且 RASA_URL 正确。") from error
        except (httpx.HTTPStatusError, ValidationError) as error:
            raise RasaError(f"{self._name}的回应无法识别。请检查 RASA_URL，并确认它开启了 rest 通道。") from error

    def _reply(self, turn: Turn, said: list[_Message]) -> Reply:
        """The action's reply, followed by whatever Rasa's own responses said."""
        texts = [message.text for message in said if message.text]
        buttons = [button.title for message in said for button in message.buttons]
        if turn.reply:
            reply = turn.reply
            reply.text, reply.headline = "\n".join([reply.text, *texts]), "\n".join([reply.headline, *texts])
            reply.suggestions += buttons
            return reply
        if not (text := "\n".join(texts)):
            raise RasaError(
                f"{self._name}没有给出回答。请查看它的日志，"
                "并确认它的 DIWEN_URL 指向本服务、DIWEN_RASA_TOKEN 与本服务一致。"
            )
        if turn.choices:
            return ClarifyReply(text=text, headline=text, options=[*buttons, *turn.choices])
        return ChatReply(text=text, headline=text, suggestions=buttons)
