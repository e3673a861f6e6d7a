import pytest

from tests.kg_builder.archive import Archive


@pytest.fixture
def archive(tmp_path, neo4j):
    return Archive(tmp_path, neo4j)
