"""Typing a question, and each form of answer."""

import csv
import re
from urllib.parse import urlsplit

import openpyxl
import pytest
from playwright.sync_api import expect

from tests.widget.chat import DRILLED_COPPER
from tests.widget.conftest import served


def test_the_first_load_is_small_and_from_one_server(chat, site):
    chat.page.get_by_role("group", name="示例问题").get_by_role("button").first.click()
    expect(chat.cards.first).to_be_visible()
    assert all(response.url.startswith(site) for response in chat.responses)
    assert sum(int(response.headers["content-length"]) for response in chat.responses) <= 60_000
    assert not chat.fetched("/chart-") and not chat.fetched("/graph-") and not chat.fetched("/map-")


def test_cards_and_pages(chat):
    chat.ask("有哪些铜矿资料")
    expect(chat.cards).to_have_count(6)
    expect(chat.cards.first).to_contain_text(re.compile(r"档号 000\d{3}"))
    first_page = chat.cards.all_inner_texts()
    chat.button("下一页").click()
    expect(chat.cards.first).to_contain_text("第7份")
    seventh = chat.cards.first.get_by_role("button").inner_text()
    expect(chat.button("下一页")).to_be_focused()
    chat.button("上一页").click()
    expect(chat.cards).to_have_text(first_page, use_inner_text=True)
    chat.ask("第7份的详细信息")
    expect(chat.cards).to_contain_text([seventh])


def test_a_chip_is_removed_and_the_talk_goes_on_without_it(chat):
    chat.ask(DRILLED_COPPER)
    expect(chat.cards).to_have_count(4)
    chat.button("去掉条件：位于哈密市").click()
    chips = chat.last.get_by_role("list", name="查询条件").get_by_role("listitem")
    expect(chips).to_have_text(["形成于2010年及以后", "做过钻探", "矿种含铜"])
    chat.ask("那金矿呢")
    expect(chips).to_have_text(["形成于2010年及以后", "做过钻探", "矿种含金"])


@pytest.mark.parametrize(
    ("question", "bar", "chip"),
    [("铜矿资料按年份统计", "2010：", "形成于2010年"), ("铜矿资料按工作程度统计", "预查：", "工作程度为预查")],
)
def test_a_bar_narrows(chat, question, bar, chip):
    chat.ask(question)
    button = chat.last.get_by_role("button", name=bar)
    count = int(re.search(r"：(\d+)份", button.get_attribute("aria-label"))[1])
    button.click()
    expect(chat.last.get_by_role("list", name="查询条件")).to_contain_text(chip)
    expect(chat.cards).to_have_count(count)


def test_a_chart_over_time_has_every_year(chat):
    chat.ask("按年份统计资料份数")
    expect(chat.last.locator(".columns button").first).to_be_visible()
    total = int(re.search(r"共(\d+)项", chat.last.inner_text())[1])
    assert chat.last.locator(".columns button").count() == total > 20


def test_counts_values_and_cypher(chat):
    chat.ask("富蕴县有多少份铜矿资料")
    expect(chat.last.locator(".figure")).to_have_text("2 份")
    chat.button("Cypher").click()
    expect(chat.last.locator("pre")).to_contain_text(re.compile(r"MATCH.*富蕴县", re.DOTALL))
    chat.ask("哈密的资料涉及哪些矿种")
    chat.button("镍", chat.last).click()
    expect(chat.cards.first).to_contain_text("驼铃泉")


def test_a_clarification_is_answered_with_a_button(chat):
    chat.ask("找资料")
    chat.last.get_by_role("group", name="请选择").get_by_role("button").first.click()
    expect(chat.cards.first).to_be_visible()


def test_completion_by_keyboard_and_by_mouse(chat):
    chat.box.press_sequentially("查一下富蕴")
    expect(chat.page.get_by_role("option")).to_contain_text(["富蕴县"])
    chat.box.press("ArrowDown")
    expect(chat.page.get_by_role("option", selected=True)).to_have_id(chat.box.get_attribute("aria-activedescendant"))
    chat.box.press("Enter")
    chat.box.press_sequentially("陆怀")
    chat.page.get_by_role("option", name="陆怀岩").click()
    expect(chat.box).to_have_value("查一下富蕴县陆怀岩")
    expect(chat.box).to_be_focused()
    expect(chat.turns).to_have_count(0)


def test_enter_during_composition_sends_nothing(chat):
    keyboard = chat.page.context.new_cdp_session(chat.page)
    chat.box.click()
    keyboard.send("Input.imeSetComposition", {"text": "fuyun", "selectionStart": 5, "selectionEnd": 5})
    keyboard.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 13})
    keyboard.send("Input.insertText", {"text": "富蕴"})
    # As Safari sends it, once composition has ended.
    keyboard.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229})
    expect(chat.page.get_by_role("option")).to_contain_text(["富蕴县"])
    expect(chat.box).to_have_value("富蕴")
    expect(chat.turns).to_have_count(0)
    chat.box.press("Enter")
    expect(chat.turns).to_have_count(1)


def test_an_over_long_question_is_kept_whole_and_not_sent(chat):
    chat.box.fill("铜" * 503)
    expect(chat.page.get_by_role("alert")).to_contain_text("再删去 3 个")
    chat.box.press("Enter")
    expect(chat.box).to_have_value("铜" * 503)
    expect(chat.turns).to_have_count(0)


def test_a_stopped_server_loses_no_question(visit, archive_data):
    with served(archive_data) as address:
        chat = visit(address)
        chat.ask("哈密有哪些铜矿资料")
    chat.ask("那富蕴县呢")
    expect(chat.last.get_by_role("alert")).to_contain_text("连接中断")
    expect(chat.box).to_have_value("那富蕴县呢")
    with served(archive_data, urlsplit(address).port):
        chat.last.get_by_role("button", name="重试").click()
        expect(chat.cards).to_have_count(2)
        expect(chat.box).to_have_value("")


def test_downloads_are_whole(chat):
    chat.ask("列出所有资料")
    total = int(re.search(r"共(\d+)份", chat.last.inner_text())[1])
    for name, suffix in [("Excel", ".xlsx"), ("CSV", ".csv")]:
        with chat.page.expect_download() as download:
            chat.button(f"下载 {name}").click()
        assert download.value.suggested_filename == f"全部资料{suffix}"
        with download.value.path().open("rb") as file:
            if name == "CSV":
                rows = list(csv.reader(file.read().decode("utf-8-sig").splitlines()))
            else:
                rows = list(openpyxl.load_workbook(file).active.values)
        assert len(rows) == total + 1
        assert "000101" in [row[0].strip() for row in rows]


def test_by_keyboard_alone_with_a_screen_reader(chat):
    expect(chat.box).to_be_focused()
    chat.page.keyboard.insert_text(DRILLED_COPPER)
    chat.page.keyboard.press("Enter")
    expect(chat.page.get_by_role("status")).to_contain_text("共4份")
    card = chat.cards.last.get_by_role("button")
    for _ in range(15):
        if not card.evaluate("card => card.matches(':focus')"):
            chat.page.keyboard.press("Shift+Tab")
    chat.page.keyboard.press("Enter")
    expect(chat.page.get_by_role("dialog", name="资料详情").get_by_role("table")).to_be_visible()
    chat.page.keyboard.press("Escape")
    expect(card).to_be_focused()
    assert not re.search(r"^\s*- (button|link|combobox):?$", chat.page.locator("body").aria_snapshot(), re.MULTILINE)


def test_nothing_spills_over_a_phones_edge(visit, site):
    chat = visit(site, phone=True)
    for question in (DRILLED_COPPER, "按年份统计资料份数", "完成资料最多的前5个单位", "档号000104的详细信息"):
        chat.ask(question)
        chat.button("Cypher", chat.last).tap()
        expect(chat.page.locator(".waiting")).to_have_count(0)
    chat.cards.first.tap()
    expect(chat.panel.get_by_role("table")).to_be_visible()
    for part in chat.page.locator(".frame, .masthead, .scroller, .reply, .panel").all():
        assert part.evaluate("part => part.scrollWidth <= part.clientWidth && part.clientWidth <= 360")


def test_behind_a_proxy_that_adds_a_path(visit, site):
    def forward(route):
        assert route.request.url.startswith(f"{site}diwen/")
        route.fulfill(response=route.fetch(url=route.request.url.replace("/diwen/", "/")))

    chat = visit("about:blank")
    chat.page.route("**", forward)
    chat.page.goto(f"{site}diwen/")
    chat.ask("铜矿资料按年份统计")
    expect(chat.last.get_by_role("button", name="2010：")).to_be_visible()


def test_a_visitor_who_asks_too_often_is_told_how_long_to_wait(visit, archive_data):
    with served(archive_data, DIWEN_RATE_LIMIT="1") as address:
        chat = visit("about:blank")
        chat.page.set_extra_http_headers({"X-Forwarded-For": "192.0.2.7"})
        chat.page.goto(address)
        chat.ask(DRILLED_COPPER)
        expect(chat.last.get_by_role("alert")).to_contain_text(re.compile(r"每分钟最多 1 次。请 \d+ 秒后再试"))
        expect(chat.box).to_have_value(DRILLED_COPPER)
