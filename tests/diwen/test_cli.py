import json
import os
import socket
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest
import typer

from diwen.cli import app

ROOT = Path(__file__).parents[2]
DIWEN = Path(sys.executable).with_name("diwen")
CATALOGUE = """档号,题名,密级,库位
007,新疆富蕴县白桦岭金矿普查报告,公开,甲
008,[red]新疆富蕴县鹿鸣沟铜矿详查报告,秘密,乙
,无档号的报告,公开,丙
"""


def diwen(*arguments, typed=None, **settings):
    command = [DIWEN, *map(str, arguments)]
    environment = os.environ | {"LC_ALL": "C", "COLUMNS": "120"} | settings
    return subprocess.run(command, input=typed, capture_output=True, encoding="utf-8", env=environment, timeout=120)


def assert_one_message(result, cause):
    assert result.returncode == 1
    assert cause in result.stderr.splitlines()[-1]
    assert "Traceback" not in result.stderr


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cli")
    (folder / "目录.csv").write_text(CATALOGUE, encoding="utf-8")
    return folder / "data", diwen("build", folder / "目录.csv", "--data", folder / "data")


@pytest.fixture(scope="module")
def data(built):
    return built[0]


def test_build_ends_with_a_summary(built):
    for words in ("读入案卷2份", "其中公开1份", "矿种", "库位", "第4行"):
        assert words in built[1].stdout


def test_ask_has_staff_rights_and_prints_a_table(data):
    printed = diwen("ask", "富蕴县有哪些资料", "--data", data).stdout
    assert "共2份" in printed
    assert "[red]新疆富蕴县鹿鸣沟铜矿详查报告" in printed


def test_a_conversation_keeps_its_context(data):
    printed = diwen("ask", "--data", data, "--json", typed="富蕴县有哪些资料\n\n只要金矿的\n朝阳区呢\n2\n").stdout
    replies = [json.loads(line) for line in printed.splitlines()]
    assert [reply.get("total") for reply in replies] == [2, 1, None, 0]


def test_extract_prints_a_line_for_each_line(tmp_path):
    lines = ["新疆和静县雪鸡沟铁矿普查报告", "", "甲\u2028乙"]
    (tmp_path / "lines.txt").write_bytes("\r\n".join(lines).encode("gb18030"))
    printed = [json.loads(line) for line in diwen("extract", tmp_path / "lines.txt").stdout.split("\n")[:-1]]
    assert [line["text"] for line in printed] == lines
    assert {"type": "region", "value": "和静县", "start": 2, "end": 5} in printed[0]["facts"]


def test_check_reports_each_difference(data, tmp_path):
    table = tmp_path / "回归.txt"
    table.write_text("富蕴县的资料 | | 008、007\n＋ 多少份｜｜2\n访客：富蕴县的资料 | | 007\n", encoding="utf-8")
    assert diwen("check", table, "--data", data).returncode == 0
    table.write_text("# 注释\n金矿资料 | 矿种含铜的资料 | 008\n", encoding="utf-8")
    result = diwen("check", table, "--data", data)
    assert result.returncode == 1
    assert all(words in result.stdout for words in ("第2行", "实际理解：矿种含金的资料", "实际回答：007"))
    table.write_text("金矿资料 | 007\n", encoding="utf-8")
    assert_one_message(diwen("check", table, "--data", data), "第1行")


def test_serve_prints_its_address_and_answers(data):
    with subprocess.Popen(
        [DIWEN, "serve", "--data", data, "--port", "0"], stdout=subprocess.PIPE, encoding="utf-8"
    ) as server:
        try:
            address = "http" + server.stdout.readline().split("http")[1].split()[0]
            assert address.startswith("http://127.0.0.1:")
            request = urllib.request.Request(
                address + "api/v1/ask",
                json.dumps({"question": "富蕴县的资料"}).encode(),
                {"Content-Type": "application/json"},
            )
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=30) as response:
                assert [holding["id"] for holding in json.load(response)["holdings"]] == ["007"]
        finally:
            server.terminate()


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "找不到文件"), ("", "空文件"), ("档号,密级\n1,公开\n", "题名"), ("题名\n报告\n", "档号")],
)
def test_a_bad_catalogue_gets_one_message_and_changes_nothing(data, tmp_path, content, cause):
    if content is not None:
        (tmp_path / "bad.csv").write_text(content, encoding="utf-8")
    before = (data / "published.json").read_bytes()
    assert_one_message(diwen("build", tmp_path / "bad.csv", "--data", data), cause)
    assert (data / "published.json").read_bytes() == before


def test_other_mistakes_get_one_message(data, tmp_path):
    assert_one_message(diwen("ask", " ", "--data", data), "问题是空的")
    assert_one_message(diwen("ask", "金矿", "--data", tmp_path), "diwen build")
    assert_one_message(diwen("extract", tmp_path / "none.txt"), "找不到文件")
    with socket.socket() as own:
        own.bind(("127.0.0.1", 0))
        port = own.getsockname()[1]
        silent = diwen(
            "build",
            data.with_name("目录.csv"),
            "--data",
            data,
            NEO4J_URI=f"bolt://127.0.0.1:{port}",
            NEO4J_PASSWORD="x",
        )
        assert_one_message(silent, "Neo4j")
        own.listen()
        assert_one_message(diwen("serve", "--data", data, "--port", port), "端口")


def test_no_command_hides_another():
    groups = [typer.main.get_group(group.typer_instance) for group in app.registered_groups]
    names = [name for group in groups for name in ([group.name] if group.name else group.commands)]
    assert len(names) > 10
    assert sorted(names) == sorted(set(names))


def test_the_readme_names_every_command():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [name for name in typer.main.get_command(app).commands if f"diwen {name}" not in readme] == []
