"""Runs the HTTP server."""

import re
import socket
from functools import partial
from pathlib import Path

import uvicorn
from fastapi import FastAPI

from bot.api import create_app
from bot.assistant import Assistant
from bot.web.question_log import QuestionLog
from diwen.settings import Settings
from geology.errors import InputError
from kg_builder.review.desk import Desk


def serve(assistant: Assistant, settings: Settings, host: str, port: int, data: Path | None = None) -> None:
    """`data` is the folder in which unanswered questions are logged, and reviews decided."""
    app = _app(assistant, settings, data)
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise InputError(
            f"无法监听 {host} 的 {port} 端口：{error.strerror}。请用 --host 或 --port 另选一个。"
        ) from error
    with listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        assistant.warm_up()
        address = f"[{host}]" if ":" in host else host
        print(f"地问已启动：http://{address}:{listener.getsockname()[1]}/ （按 Ctrl-C 停止）", flush=True)
        config = uvicorn.Config(app, log_level="warning", server_header=False)
        uvicorn.Server(config).run([listener])


def _app(assistant: Assistant, settings: Settings, data: Path | None) -> FastAPI:
    log = QuestionLog(data, settings.diwen_question_log) if data and settings.diwen_question_log else None
    desk = Desk(data, settings.neo4j, assistant.tagger) if data else None
    create = partial(
        create_app,
        assistant,
        settings.staff_token,
        origins=settings.origins,
        rate=settings.diwen_rate_limit,
        log=log,
        desk=desk,
    )
    if not settings.rasa_url:
        return create()
    from bot.dialogue.client import RasaClient
    from bot.dialogue.endpoints import add_rasa_endpoints
    from bot.dialogue.grants import Grants
    from bot.dialogue.nlu import SHIPPED_PROJECT, Interpreter

    token = settings.diwen_rasa_token.get_secret_value()
    if not re.fullmatch(r"[\w-]{16,}", token, re.ASCII):
        raise InputError(
            "设置了 RASA_URL，还须给地问和 Rasa 设置同一个 DIWEN_RASA_TOKEN：至少16位字母或数字。make rasa 会代为设置。"
        )
    grants = Grants()
    app = create(RasaClient(settings.rasa_url, grants))
    interpreter = Interpreter(assistant.tagger, settings.diwen_rasa_project or SHIPPED_PROJECT)
    add_rasa_endpoints(app, token, interpreter, assistant, grants)
    return app
