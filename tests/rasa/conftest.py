"""Tests that use `stack` need a real Rasa, and run only under `make test-rasa`."""

import os
import re
import shutil
from contextlib import ExitStack

import pytest
import yaml

from kg_builder.build import build
from scripts.rasa.environment import PROJECT, ROOT
from scripts.rasa.stack import Stack
from tests.rasa.asking import STAFF_TOKEN, Served


@pytest.fixture(scope="session")
def with_rasa():
    if not os.environ.get("DIWEN_TEST_RASA"):
        pytest.skip("needs Rasa: make test-rasa")


@pytest.fixture(scope="session")
def extended_project(tmp_path_factory):
    """The shipped project, with the YAML that the manual tells an archive to add."""
    project = shutil.copytree(PROJECT, tmp_path_factory.mktemp("rasa") / "project")
    manual = (ROOT / "docs/rasa.md").read_text(encoding="utf-8")
    for name, block in re.findall(r"```yaml\n# (\S+)\n(.*?)```", manual, re.DOTALL):
        content = yaml.safe_load((project / name).read_bytes())
        for key, added in yaml.safe_load(block).items():
            content[key] = content[key] | added if isinstance(added, dict) else content[key] + added
        (project / name).write_bytes(yaml.safe_dump(content, allow_unicode=True, sort_keys=False, encoding="utf-8"))
    return project


@pytest.fixture(scope="session")
def stack(with_rasa, extended_project, tmp_path_factory):
    data = tmp_path_factory.mktemp("archive")
    build([ROOT / "diwen/sample/catalogue.csv", ROOT / "diwen/sample/reports"], data, release=True)
    stack = Stack(extended_project)
    with stack.diwen(data, DIWEN_STAFF_TOKEN=STAFF_TOKEN), ExitStack() as rasa:
        yield Served(stack, rasa)
