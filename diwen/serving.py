"""Runs the HTTP server."""

import socket

import uvicorn

from bot.api import create_app
from bot.assistant import Assistant
from geology.errors import InputError


def serve(assistant: Assistant, staff_token: str | None, host: str, port: int) -> None:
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
        config = uvicorn.Config(create_app(assistant, staff_token), log_level="warning", server_header=False)
        uvicorn.Server(config).run([listener])
