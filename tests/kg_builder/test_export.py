"""Exporting, through the real importer where Neo4j is at hand, and the commands' own output."""

import csv
import json
import os
import subprocess

import pytest
from neo4j import GraphDatabase
from typer.testing import CliRunner

from diwen.cli import app
from geology.errors import InputError
from kg_builder.exporting import ARGUMENTS, export
from scripts.neo4j import server

TITLE = '"甲"矿,A-A\'剖面\\附图'
CATALOGUE = (
    f'档号,题名,形成时间,编著者,密级\n01,"{TITLE.replace(chr(34), chr(34) * 2)}",1985,张三,公开\n02,乙,,李四,秘密'
)


@pytest.fixture
def built(archive):
    archive.write("目录.csv", CATALOGUE)
    archive.build("目录.csv")
    return archive


def test_only_public_holdings_are_exported_unless_asked(built, tmp_path):
    def people(folder):
        with (folder / "Person.csv").open(encoding="utf-8") as file:
            return [name for name, *_ in csv.reader(file)][1:]

    export(built.data, tmp_path / "public")
    export(built.data, tmp_path / "staff", staff=True)
    assert (people(tmp_path / "public"), people(tmp_path / "staff")) == (["张三"], ["张三", "李四"])
    with pytest.raises(InputError, match="不是空的"):
        export(built.data, tmp_path / "staff")


def test_the_real_importer_reads_the_export(built, neo4j, tmp_path):
    if not neo4j:
        pytest.skip("needs Neo4j: make test-neo4j")
    exported, home = export(built.data, tmp_path / "out", staff=True), tmp_path / "neo4j"
    (home / "conf").mkdir(parents=True)
    (home / "conf" / "neo4j.conf").touch()
    admin = [*server.java_command(), "org.neo4j.cli.AdminTool", "database", "import", "full", "neo4j", f"@{ARGUMENTS}"]
    subprocess.run(admin, cwd=tmp_path / "out", env=os.environ | {"NEO4J_HOME": str(home)}, check=True)
    with server.running(home, server.free_port()) as (_, access):
        uri, *login = access.values()
        with GraphDatabase.driver(uri, auth=tuple(login)) as driver:
            (sizes,) = driver.execute_query("RETURN COUNT { () }, COUNT { ()-->() }").records
            found = driver.execute_query(
                "MATCH (h:Holding)-[r:编著者]->(p:Person) "
                "RETURN h.name, h.title, h.year, r.source, p.name ORDER BY h.name"
            ).records
    assert tuple(sizes) == (exported.nodes, exported.edges)
    assert list(map(tuple, found)) == [("01", TITLE, 1985, "编著者", "张三"), ("02", "乙", None, "编著者", "李四")]


def test_the_commands_say_what_they_did(archive):
    def run(*arguments, status=0):
        result = CliRunner().invoke(app, [*map(str, arguments), "--data", str(archive.data)])
        assert result.exit_code == status, result.output
        return result.stdout

    archive.write("馆/目录.csv", CATALOGUE)
    broken = archive.write("馆/坏.pdf", "x")
    assert "形成年份" in run("build", broken.parent, "--dry-run")
    assert "坏.pdf 已损坏" in run("build", broken.parent, status=3)
    assert "50.0%" in run("stats")
    assert "案卷1份" in run("export", archive.folder / "out")
    assert "图谱现有1份" in run("remove", "02")
    stats = json.loads(run("stats", "--json"))
    assert (stats["holdings"], stats["withdrawn"], stats["filled"]["year"], stats["filled"]["method"]) == (
        1,
        ["02"],
        1,
        0,
    )
