from contextlib import closing

import pytest
from fastapi.testclient import TestClient

from bot.api import create_app
from bot.assistant import Assistant
from graph_store.views import Published
from kg_builder.ledger import open_ledger
from kg_builder.review.desk import Desk
from tests.alignment.test_review import HEADER, ROWS
from tests.kg_builder.archive import Archive

STAFF = {"Authorization": "Bearer token"}


@pytest.fixture(scope="module")
def archive(tmp_path_factory, neo4j):
    archive = Archive(tmp_path_factory.mktemp("review"), neo4j)
    archive.build("a.csv", HEADER + ROWS)
    return archive


@pytest.fixture(scope="module")
def client(archive):
    with closing(Published(archive.data, archive.neo4j)) as published:
        yield TestClient(create_app(Assistant(published), "token", desk=Desk(archive.data, archive.neo4j)))


def listed(client, shelf):
    return client.post("/api/v1/review", json={"shelf": shelf}, headers=STAFF).json()["items"]


@pytest.mark.parametrize("headers", [{}, {"Authorization": "Bearer wrong"}])
def test_only_staff_may_look_or_decide(client, headers):
    decision = {"action": "accept", "ids": [listed(client, "waiting")[0]["id"]]}
    for route, body in ("review", {}), ("decide", decision):
        assert client.post(f"/api/v1/{route}", json=body, headers=headers).status_code == 401
    assert listed(client, "decided") == []


def test_a_decision_that_cannot_be_taken_says_why(client, archive):
    def decide(*ids):
        return client.post("/api/v1/decide", json={"action": "accept", "ids": ids}, headers=STAFF)

    assert decide().status_code == 422
    assert "没有编号为 gone" in decide("gone").json()["text"]
    with open_ledger(archive.data):
        refused = decide(listed(client, "waiting")[0]["id"])
    assert (refused.status_code, listed(client, "decided")) == (503, [])
