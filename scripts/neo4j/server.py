"""Runs a real Neo4j Community server without Docker, from jars that Maven fetches into .tools/."""

import argparse
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path

POM = Path(__file__).resolve().with_name("pom.xml")
TOOLS = POM.parents[2] / ".tools" / "neo4j"
USERNAME = "neo4j"
START_SECONDS = 180
STOP_SECONDS = 60

CONFIGURATION = """\
server.bolt.enabled=true
server.bolt.listen_address=127.0.0.1:{port}
server.bolt.advertised_address=127.0.0.1:{port}
server.http.enabled=false
server.https.enabled=false
dbms.security.auth_enabled=true
dbms.usage_report.enabled=false
server.memory.pagecache.size=512m
db.tx_log.preallocate=false
db.tx_log.rotation.retention_policy=keep_none
"""


def require(program: str, package: str) -> str:
    return shutil.which(program) or sys.exit(f"找不到 {program}。请先安装 {package}。")


def java_command() -> list[str]:
    """Java with Neo4j on its class path, fetched on first use."""
    java = require("java", "Java 17 或 21（Debian、Ubuntu：apt install default-jre-headless）")
    jars = TOOLS / f"lib-{sha256(POM.read_bytes()).hexdigest()[:8]}"
    if not jars.exists():
        maven = require("mvn", "Maven（Debian、Ubuntu：apt install maven）")
        print("首次运行，正在用 Maven 下载 Neo4j……", file=sys.stderr)
        draft = jars.with_suffix(".partial")
        shutil.rmtree(draft, ignore_errors=True)
        goal = ["dependency:copy-dependencies", "-DincludeScope=runtime", f"-DoutputDirectory={draft}"]
        if subprocess.call([maven, "--quiet", "--batch-mode", "--file", str(POM), *goal], stdout=sys.stderr):
            sys.exit("Maven 未能下载 Neo4j，原因见上方输出。")
        draft.rename(jars)
    opens = [f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in ("java.nio", "java.io", "sun.nio.ch")]
    return [java, "-Dfile.encoding=UTF-8", *opens, "-cp", str(jars / "*")]


def free_port(wanted: int = 0) -> int:
    try:
        with socket.create_server(("127.0.0.1", wanted)) as probe:
            return int(probe.getsockname()[1])
    except (OSError, OverflowError):
        sys.exit(f"端口 {wanted} 已被占用或不可用。请用 --port 另选一个。")


@contextmanager
def running(home: Path, port: int) -> Iterator[tuple[subprocess.Popen[bytes], dict[str, str]]]:
    """The server whose data is in `home`, ready for queries, and the variables that reach it."""
    java = java_command()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    (home / "conf").mkdir(exist_ok=True)
    (home / "conf" / "neo4j.conf").write_text(CONFIGURATION.format(port=port), encoding="utf-8")
    environment = {name: value for name, value in os.environ.items() if not name.startswith("NEO4J_")}
    environment["NEO4J_HOME"] = str(home)
    password = initial_password(java, home, environment)
    log = home / "console.log"
    entry = ["org.neo4j.server.CommunityEntryPoint", f"--home-dir={home}", f"--config-dir={home / 'conf'}"]
    with log.open("wb") as output:
        server = subprocess.Popen(
            [*java, "-Xmx2g", *entry, "--console-mode"], env=environment, stdout=output, stderr=output
        )
    try:
        deadline = time.monotonic() + START_SECONDS
        while b"Started." not in log.read_bytes():
            if server.poll() is not None or time.monotonic() > deadline:
                sys.exit(f"{log.read_text(encoding='utf-8', errors='replace')}\nNeo4j 未能启动，原因见上方输出。")
            time.sleep(0.2)
        yield server, {"NEO4J_URI": f"neo4j://127.0.0.1:{port}", "NEO4J_USERNAME": USERNAME, "NEO4J_PASSWORD": password}
    finally:
        stop(server)


def initial_password(java: list[str], home: Path, environment: dict[str, str]) -> str:
    path = home / "password"
    if not path.exists():
        draft = path.with_suffix(".partial")
        draft.touch(mode=0o600)
        draft.write_text(secrets.token_hex(16), encoding="ascii")
        # An @file keeps the password out of the process list.
        command = [*java, "org.neo4j.cli.AdminTool", "dbms", "set-initial-password", f"@{draft}"]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, errors="replace")
        if done.returncode:
            sys.exit(f"{done.stdout}{done.stderr}\n未能设置 Neo4j 的密码，原因见上方输出。Neo4j 需要 Java 17 或 21。")
        draft.rename(path)
    return path.read_text(encoding="ascii")


def stop(process: subprocess.Popen[bytes]) -> None:
    process.terminate()
    try:
        process.wait(STOP_SECONDS)
    except (subprocess.TimeoutExpired, KeyboardInterrupt):
        process.kill()
        process.wait()


def serve(home: Path, port: int) -> int:
    with running(home.absolute(), free_port(port)) as (server, variables):
        print("Neo4j 已启动，按 Ctrl-C 停止。请在另一个终端里运行：", file=sys.stderr)
        print("\n".join(f"export {name}={value}" for name, value in variables.items()), flush=True)
        try:
            server.wait()
        except KeyboardInterrupt:
            return 0
        sys.exit(f"Neo4j 意外退出，详见 {home / 'console.log'}")


def run(command: list[str]) -> int:
    require(command[0], "它，或检查命令的拼写")
    with tempfile.TemporaryDirectory(prefix="diwen-neo4j-") as home, running(Path(home), free_port()) as (_, variables):
        child = subprocess.Popen(command, env=os.environ | {f"DIWEN_TEST_{k}": v for k, v in variables.items()})
        try:
            status = child.wait()
        finally:
            stop(child)
    return status if status >= 0 else 128 - status


def main() -> int:
    parser = argparse.ArgumentParser(description="不用 Docker，在本机运行 Neo4j。")
    commands = parser.add_subparsers(dest="action", required=True)
    serving = commands.add_parser("serve", help="在前台运行，数据保留到下次")
    serving.add_argument("--port", type=int, default=7687)
    serving.add_argument("--home", type=Path, default=TOOLS / "home", help="存放数据库和密码的目录")
    commands.add_parser("run", help="用一个临时数据库运行命令").add_argument("command", nargs="+")
    arguments = parser.parse_args()
    # Being terminated, or losing the terminal, stops the server as Ctrl-C does.
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.default_int_handler)
    try:
        return serve(arguments.home, arguments.port) if arguments.action == "serve" else run(arguments.command)
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
