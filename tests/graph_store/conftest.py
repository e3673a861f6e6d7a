from contextlib import closing

import pytest

from graph_store.publishing import publish
from graph_store.views import Published


@pytest.fixture
def data(tmp_path):
    return tmp_path / "档案 [1985] it's"


@pytest.fixture
def build(data, neo4j):
    return lambda public, staff=None: publish(data, public, staff or public, neo4j)


@pytest.fixture
def published(data, neo4j):
    with closing(Published(data, neo4j)) as published:
        yield published
