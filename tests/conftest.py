"""Every test runs on the embedded store, or on the Neo4j that `make test-neo4j` starts; never on the user's own."""

import os
from collections.abc import Iterator

import pytest

from graph_store.stores import Neo4jAccess


@pytest.fixture(scope="session", autouse=True)
def _without_user_settings() -> Iterator[None]:
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.upper().startswith("NEO4J_") or name.upper() in ("RASA_URL", "DIWEN_STAFF_TOKEN"):
                patch.delenv(name)
        yield


@pytest.fixture(scope="session")
def neo4j() -> Neo4jAccess | None:
    """The store under test: None for the embedded one."""
    if uri := os.environ.get("DIWEN_TEST_NEO4J_URI"):
        return Neo4jAccess(uri, os.environ["DIWEN_TEST_NEO4J_USERNAME"], os.environ["DIWEN_TEST_NEO4J_PASSWORD"])
    return None
