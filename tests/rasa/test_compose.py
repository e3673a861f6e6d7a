"""docker-compose.yml without a Docker engine: its promises, and its services as plain processes."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest
import yaml

from scripts.neo4j.server import free_port, running
from scripts.rasa.environment import PROJECT, ROOT, rasa_program
from scripts.rasa.stack import DIWEN, started
from tests.rasa.asking import DRILLED_COPPER, SECRET_ID, STAFF_TOKEN, Diwen, ids

COMPOSE = (ROOT / "docker-compose.yml").read_text(encoding="utf-8")
SERVICES = yaml.safe_load(COMPOSE)["services"]


def dockerfile(service):
    return (ROOT / SERVICES[service]["build"]["dockerfile"]).read_text(encoding="utf-8")


def test_only_diwen_is_published_and_on_loopback():
    published = {name: service["ports"] for name, service in SERVICES.items() if "ports" in service}
    assert published == {"diwen": ["${DIWEN_HOST:-127.0.0.1}:${DIWEN_PORT:-8000}:8000"]}


def test_no_secret_has_a_default():
    assert not re.search(r"(PASSWORD|TOKEN):-[^}]", COMPOSE)
    assert set(re.findall(r"\$\{(\w+):\?", COMPOSE)) == {"NEO4J_PASSWORD", "DIWEN_RASA_TOKEN"}


@pytest.mark.parametrize("name", SERVICES)
def test_each_service_is_pinned_checked_and_not_root(name):
    service = SERVICES[name]
    image = service.get("image") or re.search(r"FROM (\S+)", dockerfile(name))[1]
    user = service.get("user") or re.findall(r"USER (\S+)", dockerfile(name))[-1]
    assert re.search(r":\d+\.\d+\.\d+", image)
    assert int(user.partition(":")[0]) > 0
    assert "healthcheck" in service or service["profiles"]


def test_the_services_as_processes_survive_a_restart_of_neo4j(with_rasa, tmp_path):
    bolt, rasa_port, port = free_port(), free_port(), free_port()
    app = shutil.copytree(PROJECT, tmp_path / "app")
    with ExitStack() as neo4j, ExitStack() as servers:
        _, access = neo4j.enter_context(running(tmp_path / "neo4j", bolt))
        given = access | {"DIWEN_RASA_TOKEN": "0123456789abcdef", "DIWEN_STAFF_TOKEN": STAFF_TOKEN}
        here = {
            "neo4j:7687": f"127.0.0.1:{bolt}",
            "//rasa:": "//127.0.0.1:",
            "//diwen:": "//127.0.0.1:",
            "0.0.0.0": "127.0.0.1",
            "5005": str(rasa_port),
            "8000": str(port),
            "/data": str(tmp_path / "data"),
            "/catalogue": str(ROOT / "diwen/sample"),
        }

        def local(text):
            text = re.sub("|".join(map(re.escape, here)), lambda found: here[found[0]], text)
            return re.sub(r"\$\{(\w+)(?::-([^}]*))?[^}]*\}", lambda found: given.get(found[1], found[2]), text)

        def command(name):
            return [rasa_program() if name == "rasa" else DIWEN, *map(local, SERVICES[name]["command"])]

        def variables(name):
            baked = dict(pair.split("=") for line in re.findall("ENV (.*)", dockerfile(name)) for pair in line.split())
            own = {key: local(value) for key, value in SERVICES[name]["environment"].items()}
            return {"PATH": os.environ["PATH"], "HOME": str(tmp_path)} | baked | own

        def healthy(name):
            check = [sys.executable, *map(local, SERVICES[name]["healthcheck"]["test"][2:])]
            return subprocess.run(check, env=variables(name), capture_output=True).returncode == 0

        assert variables("rasa")["RASA_TELEMETRY_ENABLED"] == "false"
        training = json.loads(re.search(r"RUN (\[.*\])", dockerfile("rasa"))[1])
        subprocess.run([rasa_program(), *training[1:]], cwd=app, env=variables("rasa"), check=True)
        subprocess.run(command("builder"), env=variables("builder"), check=True)
        servers.enter_context(started(command("rasa"), variables("rasa"), f"http://127.0.0.1:{rasa_port}", app))
        servers.enter_context(started(command("diwen"), variables("diwen"), f"http://127.0.0.1:{port}"))
        diwen = Diwen(f"http://127.0.0.1:{port}")
        assert healthy("rasa") and healthy("diwen")
        first = diwen.ask(DRILLED_COPPER, staff=True)
        assert SECRET_ID in ids(first)

        neo4j.close()
        start = time.monotonic()
        response = diwen.post("只要详查的", first.context)
        assert time.monotonic() - start < 15
        assert (response.status_code, "图谱数据库" in response.text) == (503, True)
        assert not healthy("diwen")

        neo4j.enter_context(running(tmp_path / "neo4j", bolt))
        assert healthy("diwen")
        assert ids(diwen.ask("只要详查的", first.context)) == {"000103"}
