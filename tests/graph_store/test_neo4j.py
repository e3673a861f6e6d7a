"""Sharing a real Neo4j, and failing to reach one."""

import socket
import threading
import traceback
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from urllib.parse import urlsplit

import pytest
from neo4j import GraphDatabase

from geology.errors import InputError, UnavailableError
from graph_store.folder import Manifest, archive_id, write_manifest
from graph_store.publishing import publish
from graph_store.stores import Neo4jAccess, check_connection
from graph_store.views import Published
from tests.graph_store.archives import archive, both_views, copper_holdings

PASSWORD = "not-to-be-shown"


@pytest.fixture
def server(neo4j):
    """Runs Cypher as another user of the database would, and gives the first column."""
    if not neo4j:
        pytest.skip("needs Neo4j: make test-neo4j")
    with GraphDatabase.driver(neo4j.uri, auth=(neo4j.username, neo4j.password)) as driver:
        yield lambda cypher: [record[0] for record in driver.execute_query(cypher).records]


@pytest.fixture
def listener():
    """A port of our own, which refuses connections until it is told to listen."""
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        yield listener


def views_in(server, data):
    listings = ("CALL db.labels()", "SHOW CONSTRAINTS YIELD name", "SHOW INDEXES YIELD name")
    return {name.rpartition("_")[2] for listing in listings for name in server(listing) if archive_id(data) in name}


def view_id(published):
    return published.read(False, lambda view: view.id)


def test_others_data_is_neither_matched_nor_touched(server, build, published):
    server("CREATE CONSTRAINT theirs FOR (h:Holding) REQUIRE h.name IS UNIQUE")
    server("CREATE INDEX their_years FOR (h:Holding) ON (h.year)")
    server("CREATE (:Holding {name: '1'})-[:矿种]->(:Commodity {name: '铜'})")
    build(archive("1", "2"))
    build(archive("3"))
    assert both_views(published) == (["3"], ["3"])
    assert server("MATCH (h:Holding)-[r]-(c) RETURN [properties(h), c.name]") == [[{"name": "1"}, "铜"]]
    assert {"theirs", "their_years"} <= set(server("SHOW INDEXES YIELD name"))
    server("MATCH (n:Holding|Commodity) DETACH DELETE n")
    server("DROP CONSTRAINT theirs")
    server("DROP INDEX their_years")


def test_two_archives_share_one_neo4j(server, neo4j, build, published, tmp_path):
    publish(tmp_path / "other", archive("1"), archive("1"), neo4j)
    build(archive("1"))
    build(archive("2"))
    with closing(Published(tmp_path / "other", neo4j)) as other:
        assert both_views(other) == (["1"], ["1"])
    assert both_views(published) == (["2"], ["2"])


def test_old_and_half_loaded_views_go_with_their_constraints_and_indexes(server, build, published, data):
    build(archive("1"))
    server(f"CREATE (:Site_diwen_{archive_id(data)}{'0' * 16} {{name: '半'}})")
    build(archive("2"))
    live = view_id(published)
    assert views_in(server, data) == {live}
    assert f"Holding_diwen_{live}" in server("SHOW CONSTRAINTS YIELD name")


def test_an_emptied_neo4j_is_named_and_filled_again(server, build, published):
    build(archive("1"))
    assert published.read(False, copper_holdings) == ["1"]
    live = view_id(published)
    server(f"MATCH (n:View_diwen_{live}|Commodity_diwen_{live}) DETACH DELETE n")
    for action in (published.check, lambda: both_views(published)):
        with pytest.raises(UnavailableError, match=r"另一个 Neo4j.*清空"):
            action()
    build(archive("1"))
    assert published.read(False, copper_holdings) == ["1"]


def test_a_name_too_long_to_index_is_named(server, build):
    build(archive("𠮷" * 2000))
    with pytest.raises(InputError, match="𠮷…”超过 2000 字"):
        build(archive("𠮷" * 2001))


@contextmanager
def relaying(listener, uri):
    """Carries connections to the real server, and cuts them all on leaving."""
    ends = []

    def carry(source, target):
        with suppress(OSError):
            while chunk := source.recv(65536):
                target.sendall(chunk)

    def accept():
        with suppress(OSError):
            near = listener.accept()[0]
            far = socket.create_connection((urlsplit(uri).hostname, urlsplit(uri).port))
            ends.extend((near, far))
            threading.Thread(target=carry, args=(far, near), daemon=True).start()
            carry(near, far)

    listener.listen()
    threading.Thread(target=accept, daemon=True).start()
    yield
    for end in ends:
        with end, suppress(OSError):
            end.shutdown(socket.SHUT_RDWR)


def test_a_reader_recovers_when_neo4j_comes_back(server, neo4j, build, data, listener):
    build(archive("1"))
    relayed = replace(neo4j, uri=f"bolt://127.0.0.1:{listener.getsockname()[1]}")
    with closing(Published(data, relayed)) as published:
        with pytest.raises(UnavailableError, match="连接不上"):
            published.check()
        for _ in range(2):
            with relaying(listener, neo4j.uri):
                assert published.read(False, copper_holdings) == ["1"]


def refusal(access, error, message):
    with pytest.raises(error, match=message) as raised:
        check_connection(access)
    assert PASSWORD not in "".join(traceback.format_exception(raised.value))


def test_a_wrong_password_is_named(server, neo4j):
    refusal(replace(neo4j, password=PASSWORD), UnavailableError, "NEO4J_PASSWORD")
    check_connection(neo4j)


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_an_unreachable_server_is_named(listener, scheme, data, capfd):
    address = f"127.0.0.1:{listener.getsockname()[1]}"
    access = Neo4jAccess(f"{scheme}://{address}", "neo4j", PASSWORD)
    refusal(access, UnavailableError, f"连接不上 Neo4j（{address}）")
    with pytest.raises(UnavailableError, match="连接不上"):
        publish(data, archive("1"), archive("1"), access)
    assert PASSWORD not in repr(access)
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    "uri", ["{}", "http://{}", "neo4j://{}x", "neo4j://[{}", "bolt://{}?a=b", f"neo4j://neo4j:{PASSWORD}@{{}}"]
)
def test_a_malformed_uri_is_named(listener, uri):
    address = f"127.0.0.1:{listener.getsockname()[1]}"
    refusal(Neo4jAccess(uri.format(address), "neo4j", PASSWORD), InputError, "NEO4J_URI 的格式")


def test_a_folder_built_for_the_other_store_is_named(tmp_path, listener):
    write_manifest(tmp_path, Manifest("neo4j", "a", "a"))
    with pytest.raises(InputError, match="没有设置 NEO4J_URI"):
        Published(tmp_path, None).check()
    write_manifest(tmp_path, Manifest("embedded", "a", "a"))
    with pytest.raises(InputError, match="取消 NEO4J_URI"):
        Published(tmp_path, Neo4jAccess(f"bolt://127.0.0.1:{listener.getsockname()[1]}", "neo4j", PASSWORD)).check()


def test_a_folder_can_move_between_the_stores(server, neo4j, data):
    for access in (None, neo4j, None):
        publish(data, archive("1"), archive("1"), access)
        with closing(Published(data, access)) as published:
            assert both_views(published) == (["1"], ["1"])
