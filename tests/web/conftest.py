import pytest

from tests.web.archives import Client, awkward_rows, built, serving


@pytest.fixture(scope="session")
def client(assistant):
    with Client(assistant) as client:
        yield client


@pytest.fixture(scope="session")
def awkward(assistant, neo4j, tmp_path_factory):
    data = built(awkward_rows(), tmp_path_factory.mktemp("awkward"), neo4j)
    with serving(data, neo4j, assistant.tagger) as client:
        yield client
