"""Builds that are killed, step after step, or that run at the same time."""

import multiprocessing
import os
import sys
import threading
from itertools import count

import pytest

from geology.errors import UnavailableError
from kg_builder import refreshing

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs a fork server")

STEPS = {"_read_again", "write_names", "write_passages", "load", "_revise", "_delete", "_create_edges", "_seal"}
STEPS |= {"commit", "write_manifest", "revising", "_retire"}
KILLED, BUSY, FULL = 9, 4, 5


@pytest.fixture(scope="module")
def processes():
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["kg_builder.build", "pytest"])
    return context


def write_edition(archive, edition):
    """Every part of both views tells the edition."""
    archive.write("馆/目录.csv", f"档号,题名,矿区,密级\n1,甲{edition},沟{edition},公开\n2,乙{edition},,秘密")


def editions(archive):
    def told(view):
        ((title, site),) = view.run("MATCH (h:Holding)-[:矿区]->(s:Site) RETURN h.title, s.name", {})
        return {int(name[1:]) for name in (title, site, *view.names.entities("site"), view.names.texts("1")["题名"])}

    return archive.read(told) | archive.read(told, staff=True)


def build_until(archive, steps, whole):
    """Dies, with no clearing up, as the last of so many steps ends."""
    ended = count(1)

    def watch(frame, event, _):
        ours = frame.f_globals.get("__name__", "").startswith(("kg_builder", "graph_store"))
        if event == "return" and ours and frame.f_code.co_name in STEPS and next(ended) == steps:
            os._exit(KILLED)

    if whole:
        refreshing.MOST_REVISED = 0
    threading.setprofile(watch)
    sys.setprofile(watch)
    archive.build("馆")


@pytest.mark.parametrize("whole", [False, True], ids=["revised", "whole"])
def test_a_build_killed_at_any_step_leaves_one_whole_edition(archive, processes, whole):
    write_edition(archive, 0)
    archive.build("馆")
    survivors = []
    for edition in count(1):
        write_edition(archive, edition)
        child = processes.Process(target=build_until, args=(archive, edition, whole))
        child.start()
        child.join()
        if child.exitcode != KILLED:
            break
        found = editions(archive)
        assert found in ({edition - 1}, {edition})
        survivors.append(found == {edition})
        archive.build("馆")
        assert editions(archive) == {edition}
        assert len(list((archive.data / "views").iterdir())) == 2
    assert child.exitcode == 0
    assert len(survivors) > 10
    assert survivors == sorted(survivors) and set(survivors) == {False, True}


def build_within(archive, most_bytes):
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes))
    try:
        archive.build("馆")
    except UnavailableError as error:
        os._exit(FULL if "磁盘空间" in str(error) else 1)


def test_a_build_that_runs_out_of_disk_says_so_and_leaves_the_earlier_edition(archive, processes):
    write_edition(archive, 0)
    archive.build("馆")
    write_edition(archive, 1)
    archive.write("馆/大.csv", "档号,题名,备注\n" + "".join(f"A{number},丙,{'注' * 1000}\n" for number in range(300)))
    for most_bytes in 100, 30_000, 500_000:
        child = processes.Process(target=build_within, args=(archive, most_bytes))
        child.start()
        child.join()
        assert (child.exitcode, editions(archive)) == (FULL, {0})
    archive.build("馆")
    assert editions(archive) == {1}


def build_or_yield(archive, name):
    try:
        archive.build(name, public=True)
    except UnavailableError as error:
        sys.exit(BUSY if "另一次建图" in str(error) else 1)


def test_of_builds_at_once_each_is_whole_or_refused(archive, processes):
    children = {}
    for id in "123":
        archive.write(f"{id}.csv", f"档号,题名\n{id},甲")
        children[id] = processes.Process(target=build_or_yield, args=(archive, f"{id}.csv"))
        children[id].start()
    for child in children.values():
        child.join()
    assert {child.exitcode for child in children.values()} <= {0, BUSY}
    assert archive.names() == [id for id, child in children.items() if child.exitcode == 0]
