"""The `diwen` command."""

import io
import sys

import typer

from diwen.commands import aligning, asking, building, reviewing, suggesting, tagging
from geology.errors import DiwenError

app = typer.Typer(
    help="地问：把地质资料目录建成知识图谱，并用中文问答。",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for commands in (building, asking, suggesting, aligning, tagging, reviewing):
    app.add_typer(commands.app)


def main() -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        app()
    except DiwenError as error:
        sys.exit(f"错误：{error}")
