"""The widget on another site's page."""

import pytest
from playwright.sync_api import expect

from tests.widget.chat import DRILLED_COPPER

# An old site: GBK, quirks mode, a strict policy, and styles that reach for everything.
PAGE = """<meta charset="gbk"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'self'; script-src {site}; connect-src {site}">
<link rel="stylesheet" href="host.css"><script src="{site}widget.js"></script>
<h1>某地质资料馆</h1><button id="own">站内按钮</button>"""
STYLES = """* { color: red !important; font: italic 40px serif !important; letter-spacing: 9px !important }
html { font-size: 5px !important } body > * { transform: scale(0.5) !important } div, section { display: none }"""


@pytest.fixture
def embedding(host_site, site):
    folder, port = host_site
    (folder / "index.html").write_text(PAGE.format(site=site), encoding="gbk")
    (folder / "host.css").write_text(STYLES)
    return f"http://localhost:{port}/"


def looks(locator):
    return locator.evaluate(
        "e => ['color', 'font', 'letterSpacing', 'padding'].map(name => getComputedStyle(e)[name])"
        ".concat(e.getBoundingClientRect().height)"
    )


def test_one_tag_gives_the_same_widget_whatever_the_hosts_styles(visit, site, embedding):
    alone, embedded = visit(site), visit(embedding)
    expect(embedded.button("资料问答")).to_be_visible()
    assert not embedded.fetched("/api/")
    embedded.button("资料问答").click()
    for chat in (alone, embedded):
        chat.ask("哈密的资料")
    assert looks(embedded.last.get_by_role("heading")) == looks(alone.last.get_by_role("heading"))
    expect(embedded.page.locator("#own")).to_have_css("border-radius", "0px")


def test_every_part_works_across_origins(visit, embedding):
    chat = visit(embedding)
    chat.button("资料问答").click()
    chat.ask("铜矿资料按工作程度统计")
    chat.last.get_by_role("button", name="预查：").click()
    expect(chat.cards.first).to_be_visible()
    with chat.page.expect_download() as download:
        chat.button("下载 Excel", chat.last).click()
    assert "预查" in download.value.suggested_filename
    chat.button("图谱", chat.last).click()
    expect(chat.button("矿种：铜")).to_be_visible()
    expect(chat.button("工作人员")).to_have_count(0)


def test_escape_closes_one_layer_at_a_time_and_the_host_hears_no_keys(visit, embedding):
    chat = visit(embedding)
    chat.page.evaluate("window.heard = 0; addEventListener('keydown', () => heard++)")
    chat.button("资料问答").click()
    chat.ask(DRILLED_COPPER)
    chat.cards.first.click()
    expect(chat.panel.get_by_role("table")).to_be_visible()
    chat.page.keyboard.press("Escape")
    expect(chat.panel).to_have_count(0)
    expect(chat.box).to_be_visible()
    chat.page.keyboard.press("Escape")
    expect(chat.button("资料问答")).to_be_focused()
    chat.page.keyboard.press("Enter")
    expect(chat.cards).to_have_count(4)
    assert chat.page.evaluate("heard") == 0


def test_on_a_phone_it_fills_the_screen(visit, embedding):
    chat = visit(embedding, phone=True)
    chat.button("资料问答").tap()
    assert chat.page.get_by_role("dialog").bounding_box() == {"x": 0, "y": 0, **chat.page.viewport_size}


def test_a_site_that_is_not_listed_is_told_why(visit, embedding):
    chat = visit("about:blank")
    with chat.page.expect_console_message(lambda message: "DIWEN_ALLOWED_ORIGINS" in message.text):
        chat.page.goto(embedding.replace("localhost", "127.0.0.1"))
    expect(chat.page.locator("diwen-widget")).to_have_count(0)
