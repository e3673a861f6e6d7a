"""Every test runs on the embedded store, or on the Neo4j that `make test-neo4j` starts; never on the user's own."""

import os
import re
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import pytest

from bot.assistant import Assistant
from graph_store.stores import Neo4jAccess
from graph_store.views import Published
from kg_builder.build import build

SAMPLE = Path(__file__).parents[1] / "diwen/sample/catalogue.csv"


@pytest.fixture(scope="session", autouse=True)
def _without_user_settings() -> Iterator[None]:
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if re.match("NEO4J_|RASA_URL|DIWEN_(?!TEST_)", name.upper()):
                patch.delenv(name)
        yield


@pytest.fixture(scope="session")
def neo4j() -> Neo4jAccess | None:
    """The store under test: None for the embedded one."""
    if uri := os.environ.get("DIWEN_TEST_NEO4J_URI"):
        return Neo4jAccess(uri, os.environ["DIWEN_TEST_NEO4J_USERNAME"], os.environ["DIWEN_TEST_NEO4J_PASSWORD"])
    return None


@pytest.fixture(scope="session")
def sample_data(tmp_path_factory, neo4j):
    data = tmp_path_factory.mktemp("sample")
    build([SAMPLE, SAMPLE.with_name("reports")], data, release=True, neo4j=neo4j)
    return data


@pytest.fixture(scope="session")
def assistant(sample_data, neo4j):
    with closing(Published(sample_data, neo4j)) as published:
        yield Assistant(published)
