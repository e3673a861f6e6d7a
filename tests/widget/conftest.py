"""These tests drive a real Chromium, found on PATH or at DIWEN_TEST_CHROMIUM, and run only under `make test-widget`."""

import os
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.web.archives import COPPER_REPORT, TOKEN, awkward_rows, built, sample_rows
from tests.widget.chat import Chat

DESKTOP = {"viewport": {"width": 1200, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 700}, "is_mobile": True, "has_touch": True}


@pytest.fixture(scope="session", autouse=True)
def browser():
    if not os.environ.get("DIWEN_TEST_WIDGET"):
        pytest.skip("needs Chromium: make test-widget")
    from playwright.sync_api import expect, sync_playwright

    path = os.environ.get("DIWEN_TEST_CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    assert path, "install Chromium, or set DIWEN_TEST_CHROMIUM to its path"
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@contextmanager
def served(data, port=0, **settings):
    """The address of a real `diwen serve`."""
    command = [sys.executable, "-c", "from diwen.cli import main; main()", "serve", "--data", data, "--port", str(port)]
    environment = os.environ | {"DIWEN_STAFF_TOKEN": TOKEN, **settings}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            yield "http://" + server.stdout.readline().split("http://")[1].split()[0]
        finally:
            server.kill()


@pytest.fixture(scope="session")
def host_site(tmp_path_factory):
    """Another site: its folder and its port."""
    folder = tmp_path_factory.mktemp("host")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield folder, server.server_port
        server.shutdown()


@pytest.fixture(scope="session")
def archive_data(tmp_path_factory):
    return built(sample_rows(), tmp_path_factory.mktemp("widget"), reports=[COPPER_REPORT])


@pytest.fixture(scope="session")
def site(archive_data, host_site):
    with served(archive_data, DIWEN_ALLOWED_ORIGINS=f"http://localhost:{host_site[1]}") as address:
        yield address


@pytest.fixture(scope="session")
def awkward_site(tmp_path_factory):
    with served(built(awkward_rows(), tmp_path_factory.mktemp("awkward"))) as address:
        yield address


@pytest.fixture
def visit(browser):
    """Opens an address. The test fails if a script throws."""
    chats = []

    def open(address, phone=False):
        chats.append(Chat(browser.new_context(**(PHONE if phone else DESKTOP)).new_page(), address))
        return chats[-1]

    yield open
    for chat in chats:
        chat.page.context.close()
    assert [error for chat in chats for error in chat.errors] == []


@pytest.fixture
def chat(visit, site):
    return visit(site)
