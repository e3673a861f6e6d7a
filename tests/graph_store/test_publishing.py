"""Staging, switching and retiring, alike on both stores."""

import json
import os
import pickle
import subprocess
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

import pytest

from geology.errors import InputError, UnavailableError
from graph_store.contents import Contents, Edge, Entity, Revision
from graph_store.publishing import revisable_views
from tests.graph_store.archives import archive, both_views, copper_holdings, revision


def view_of(published, staff=False):
    return published.read(staff, lambda view: view)


def folders(data):
    return {folder.name for folder in (data / "views").iterdir()}


def publish_elsewhere(data, contents, neo4j, after):
    """Publishes in another process, once that has run the code `after`."""
    code = f"import os, pickle, sys; from graph_store import publishing; {after}\n"
    code += "publishing.publish(*pickle.load(sys.stdin.buffer))"
    arguments = pickle.dumps((data, contents, contents, neo4j))
    command = [sys.executable, "-X", "utf8", "-c", code]
    return subprocess.run(command, input=arguments, capture_output=True, cwd=Path(__file__).parents[2])


def test_the_public_view_holds_nothing_of_the_staff_view(build, published):
    staff = archive("1", "密")
    staff.entities["site"] = [Entity("密地")]
    build(archive("1"), staff)
    assert both_views(published) == (["1"], ["1", "密"])
    public = view_of(published)
    assert public.run("MATCH (s:Site) RETURN s.name", {}) == []
    assert public.names.entities("commodity")["铜"].holdings == 1
    assert not public.names.entities("site")
    assert not public.names.titles_containing("密")


def test_an_empty_revision_writes_nothing(build, published, data):
    build(archive("1", "2"))
    view = view_of(published)
    assert view is view_of(published, staff=True)
    written = {file: file.stat().st_mtime_ns for file in data.rglob("*") if file.is_file()}
    build(Revision(view.id, Contents(), Contents()))
    assert {file: file.stat().st_mtime_ns for file in written} == written
    assert view_of(published) is view


def test_readers_follow_a_switch_and_the_old_view_goes(build, published, data):
    build(archive("1"), archive("1", "2"))
    public, staff = view_of(published), weakref.ref(view_of(published, staff=True))
    build(Revision(public.id, Contents(), Contents()), revision(staff().id, ["2"], ["3"]))
    assert both_views(published) == (["1"], ["1", "3"])
    assert view_of(published) is public
    assert staff() is None
    assert folders(data) == {public.id, view_of(published, staff=True).id}


def test_a_changed_spelling_is_a_new_view(build, published):
    contents = archive("1")
    build(contents)
    contents.spellings["commodity"] = {"CU": "铜"}
    build(contents)
    assert view_of(published).names.spellings("commodity") == {"CU": "铜"}


def test_a_turn_overtaken_by_a_build_runs_again(build, published):
    build(archive("1"))
    pending = [archive("2")]

    def turn(view):
        before = copper_holdings(view)
        if pending:
            build(pending.pop())
        return before, copper_holdings(view)

    assert published.read(False, turn) == (["2"], ["2"])


@pytest.mark.parametrize("revising", [False, True])
def test_threads_read_whole_builds_while_they_change(build, published, revising):
    builds = [[f"{prefix}{number:03}" for number in range(200)] for prefix in "ABAB"]
    build(archive(*builds[0]))
    finished = threading.Event()

    def turn(view):
        numbers = copper_holdings(view)
        assert view.names.holdings_numbered(numbers[0])
        return numbers

    def keep_reading():
        while not finished.wait(0.002):
            assert published.read(False, turn) in builds

    with ThreadPoolExecutor(4) as pool:
        readers = [pool.submit(keep_reading) for _ in range(4)]
        try:
            for earlier, numbers in pairwise(builds):
                build(revision(view_of(published).id, earlier, numbers) if revising else archive(*numbers))
        finally:
            finished.set()
    for reader in readers:
        reader.result()


def test_a_failed_build_leaves_the_earlier_one(build, published, data):
    build(archive("1"))
    before = folders(data)
    broken = archive("2", "3")
    broken.edges["commodity", "commodity"].append(Edge("2", "乌有", "矿种"))
    with pytest.raises((RuntimeError, ValueError)):
        build(archive("2"), broken)
    assert both_views(published) == (["1"], ["1"])
    assert folders(data) == before


@pytest.mark.parametrize("step", ["write_names", "write_passages", "_seal", "write_manifest"])
def test_a_killed_build_leaves_a_whole_one_and_the_next_clears_up(build, published, data, neo4j, step):
    build(archive("1"))
    killed = publish_elsewhere(data, archive("2"), neo4j, f"publishing.{step} = lambda *_, **__: os._exit(9)")
    assert killed.returncode == 9
    assert published.read(False, copper_holdings) == ["1"]
    build(archive("2"))
    assert published.read(False, copper_holdings) == ["2"]
    assert len(folders(data)) == 1


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX limits")
@pytest.mark.parametrize("limit", [10, 200_000])
@pytest.mark.parametrize("revising", [False, True])
def test_a_full_disk_is_named_and_leaves_the_earlier_build(build, published, data, neo4j, limit, revising):
    build(archive("1"))
    full = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({limit}, {limit}))"
    numbers = list(map(str, range(2, 5000)))
    change = revision(view_of(published).id, [], numbers) if revising else archive(*numbers)
    failed = publish_elsewhere(data, change, neo4j, full)
    assert "磁盘空间" in failed.stderr.decode().strip().splitlines()[-1]
    assert published.read(False, copper_holdings) == ["1"]
    assert len(folders(data)) == 1


def test_a_damaged_view_is_named_and_not_revised(build, published, data, neo4j):
    build(archive("1"))
    for name in [file.name for file in data.glob("views/*/*")]:
        (live,) = revisable_views(data, neo4j)
        (data / "views" / live / name).write_bytes(b"damaged" * 1000)
        with pytest.raises(UnavailableError, match=r"已损坏.*diwen build"):
            published.check()
        assert revisable_views(data, neo4j) == set()
        build(archive("1"))
        assert published.read(False, copper_holdings) == ["1"]
        published.close()


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX modes")
def test_only_the_owner_can_read_the_data_folder(build, data):
    build(archive("1"))
    assert [path for path in (data, *data.rglob("*")) if path.stat().st_mode & 0o077] == []


def test_a_folder_without_a_build_says_to_build(build, published, data):
    with pytest.raises(InputError, match="diwen build"):
        published.check()
    assert not data.exists()
    build(archive("1"))
    published.check()


@pytest.mark.parametrize(
    ("manifest", "message"),
    [(json.dumps({"format": 99}), "请升级"), ("", "已损坏"), ("[]", "已损坏"), ("{}", "已损坏")],
)
def test_an_unusable_manifest_is_neither_read_nor_replaced(build, published, data, manifest, message):
    data.mkdir()
    (data / "published.json").write_text(manifest)
    for action in (published.check, lambda: build(archive("1"))):
        with pytest.raises(InputError, match=message):
            action()


def test_only_the_store_in_use_is_imported(published, data, neo4j):
    unused = "ladybug" if neo4j else "neo4j"
    barred = f"sys.modules.update(dict.fromkeys(['{unused}', 'pandas', 'pyarrow']))"
    assert publish_elsewhere(data, archive("1"), neo4j, barred).stderr == b""
    assert published.read(False, copper_holdings) == ["1"]
