"""Runs a real Rasa beside diwen, without Docker. Both listen on loopback only."""

import argparse
import os
import secrets
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

from scripts.neo4j.server import free_port, stop
from scripts.rasa.environment import PROJECT, ROOT, rasa_program, rasa_variables, run_rasa, trained_model

DIWEN = str(Path(sys.executable).with_name("diwen"))
START_SECONDS = 300

Process = subprocess.Popen[bytes]


class Stack:
    """The addresses and the secret by which one diwen and one Rasa find each other."""

    def __init__(self, project: Path = PROJECT, port: int = 0, rasa_port: int = 0) -> None:
        self.project = project
        self.model = trained_model(project)
        self.port, self.rasa_port = free_port(port), free_port(rasa_port)
        self.url, self.rasa_url = f"http://127.0.0.1:{self.port}", f"http://127.0.0.1:{self.rasa_port}"
        self.variables = {
            "RASA_URL": self.rasa_url,
            "DIWEN_URL": self.url,
            "DIWEN_RASA_TOKEN": secrets.token_hex(16),
            "DIWEN_RASA_PROJECT": str(project),
        }

    @contextmanager
    def diwen(self, data: Path, **variables: str) -> Iterator[Process]:
        command = [DIWEN, "serve", "--data", str(data), "--port", str(self.port)]
        with started(command, os.environ | self.variables | variables, f"{self.url}/", stdout=subprocess.DEVNULL) as up:
            yield up

    @contextmanager
    def rasa(self) -> Iterator[Process]:
        with started(self._command("run"), rasa_variables() | self.variables, self.rasa_url, self.project) as up:
            yield up

    def shell(self) -> int:
        command = [*self._command("shell"), "--quiet"]
        return subprocess.call(command, cwd=self.project, env=rasa_variables() | self.variables)

    def _command(self, verb: str) -> list[str]:
        address = ["--interface", "127.0.0.1", "--port", str(self.rasa_port)]
        return [rasa_program(), verb, "--model", str(self.model), *address]


@contextmanager
def started(
    command: list[str], variables: dict[str, str], url: str, folder: Path | None = None, stdout: int | None = None
) -> Iterator[Process]:
    """A server, from when `url` answers. It has a session of its own, so that Ctrl-C stops it once, from here."""
    server = subprocess.Popen(
        command, cwd=folder, env=variables, stdin=subprocess.DEVNULL, stdout=stdout, start_new_session=True
    )
    try:
        deadline = time.monotonic() + START_SECONDS
        while not answers(url):
            if server.poll() is not None or time.monotonic() > deadline:
                sys.exit(f"{Path(command[0]).name} 未能启动，原因见上方输出。")
            time.sleep(0.3)
        yield server
    finally:
        stop(server)


def answers(url: str) -> bool:
    with suppress(httpx.HTTPError):
        return httpx.get(url, trust_env=False).is_success
    return False


def check(project: Path) -> None:
    run_rasa(project, "data", "validate", "--fail-on-warnings")
    with tempfile.TemporaryDirectory() as results:
        options = ["--stories", "tests", "--out", results, "--no-plot", "--fail-on-prediction-errors"]
        run_rasa(project, "test", "core", "--model", str(trained_model(project)), *options)


def _sample() -> Path:
    # The sample never goes into an archive's own Neo4j.
    os.environ.pop("NEO4J_URI", None)
    sample = [str(ROOT / "diwen/sample" / name) for name in ("catalogue.csv", "reports")]
    if subprocess.call([DIWEN, "build", *sample, "--release", "--data", str(ROOT / ".sample")]):
        sys.exit(1)
    print("示例资料馆的内容全部是虚构的。")
    return ROOT / ".sample"


def serve(stack: Stack, data: Path) -> int:
    with stack.diwen(data) as diwen, stack.rasa() as rasa:
        print(f"地问已启动：{stack.url}/ ，对话由 Rasa（{stack.rasa_url}）进行。按 Ctrl-C 停止。", flush=True)
        with suppress(KeyboardInterrupt):
            while diwen.poll() is None and rasa.poll() is None:
                time.sleep(0.5)
            sys.exit("服务意外退出，原因见上方输出。")
    return 0


def main() -> int:
    parser = argparse.ArgumentParser(description="不用 Docker，在本机运行 Rasa 和地问。")
    parser.add_argument("action", choices=("serve", "shell", "check"), help="启动服务；在终端对话；校验并测试故事")
    parser.add_argument("--data", type=Path, help="数据目录；不给则用示例资料馆")
    parser.add_argument("--port", type=int, default=0, help="地问的端口；不给则任选一个空闲的")
    parser.add_argument("--rasa-port", type=int, default=0, help="Rasa 的端口；不给则任选一个空闲的")
    arguments = parser.parse_args()
    project = Path(os.environ.get("DIWEN_RASA_PROJECT") or PROJECT).absolute()
    # Being terminated, or losing the terminal, stops the servers as Ctrl-C does.
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    try:
        if arguments.action == "check":
            check(project)
            return 0
        stack, data = Stack(project, arguments.port, arguments.rasa_port), arguments.data or _sample()
        if arguments.action == "serve":
            return serve(stack, data)
        with stack.diwen(data):
            return stack.shell()
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
