"""A holding's page, the graph, the map, and what staff see."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.archives import ALTERATION, MARKUP, TOKEN
from tests.widget.chat import DRILLED_COPPER, SECRET_TITLE
from tests.widget.conftest import served


def test_facts_are_traced_to_cells_and_words(chat):
    chat.ask("档号000102的详细信息")
    chat.cards.first.click()
    expect(chat.panel.get_by_role("row", name="中国地质调查局")).to_contain_text("“批准机构”栏")
    chat.panel.get_by_role("row", name="大南湖岛弧").get_by_role("button", name="内容提要").click()
    expect(chat.panel.locator("mark.chosen")).to_have_text("大南湖岛弧")
    expect(chat.panel.locator("mark").first).to_have_text("红柳梁")


def test_a_passage_leads_to_its_holding(chat):
    chat.ask(ALTERATION)
    expect(chat.last.get_by_role("blockquote")).to_contain_text("最可靠的找矿标志")
    chat.button("新疆哈密市红柳梁铜矿详查报告", chat.last).click()
    expect(chat.panel).to_contain_text("档号 000103")


def test_the_graph_expands_and_leads_to_a_holding(chat):
    chat.ask(DRILLED_COPPER)
    chat.button("图谱").click()
    expect(chat.panel.locator(".edge text", has_text="工作方法")).to_have_count(4)
    colours = chat.panel.locator(".node").evaluate_all(
        "nodes => nodes.map(node => [node.ariaLabel.split('：')[0], node.querySelector('circle').getAttribute('fill')])"
    )
    assert len({tuple(pair) for pair in colours}) == len(dict(colours)) == len(set(dict(colours).values())) > 3
    chat.button("案卷：新疆哈密市红柳梁铜矿普查报告").locator("circle").click()
    expect(chat.button("工作人员：陆怀岩")).to_be_visible()
    chat.button("资料详情").click()
    expect(chat.panel.get_by_role("heading", level=3)).to_have_text("新疆哈密市红柳梁铜矿普查报告")
    chat.button("返回").click()
    chat.button("工作人员：陆怀岩").press("Enter")
    expect(chat.panel.get_by_role("list", name="图中的关系")).to_contain_text("陆怀岩的工作单位是")


def test_a_hub_grows_in_steps_up_to_a_limit(visit, awkward_site):
    chat = visit(awkward_site)
    chat.ask("有哪些铁矿资料")
    chat.cards.first.click()
    chat.button("中央财政").click()
    for steps in range(1, 13):
        expect(chat.panel.locator(".node")).to_have_count(1 + 12 * steps)
        chat.button("继续展开").click()
    expect(chat.panel.get_by_role("alert")).to_contain_text("最多画 150 个节点")
    expect(chat.panel.get_by_role("status")).to_contain_text("1,108 条关系中的 144 条")


def test_a_sheet_lies_on_its_grid_lines(chat):
    chat.ask("图幅K-45-69-A有哪些资料")
    chat.button("地图").click()
    sheet = chat.panel.locator(".sheet rect")
    sheet.click()
    expect(chat.panel).to_contain_text("东经 88°–88°15′，北纬 42°10′–42°20′")

    def line(label):
        return chat.panel.locator(".grid > g", has_text=re.compile(f"^{label}$")).locator("path").bounding_box()

    box = sheet.bounding_box()
    assert box["x"] == pytest.approx(line("88°E")["x"], abs=3)
    assert box["x"] + box["width"] == pytest.approx(line("88°15′E")["x"], abs=3)
    assert box["y"] == pytest.approx(line("42°20′N")["y"], abs=3)
    chat.panel.get_by_role("button", name="牧云沟幅").click()
    expect(chat.panel.get_by_role("row", name="图幅号")).to_contain_text("K45E011017")


def test_markup_in_a_catalogue_or_a_question_stays_text(visit, awkward_site):
    chat = visit(awkward_site)
    chat.ask(MARKUP[:45])
    chat.ask("档号000907的详细信息")
    expect(chat.cards.get_by_role("button")).to_have_text(MARKUP)
    chat.cards.first.click()
    expect(chat.panel.locator("mark", has_text="富蕴")).to_have_text("富蕴县")
    chat.button("在图谱中查看").click()
    expect(chat.button(f"案卷：{MARKUP}")).to_be_visible()
    assert chat.page.locator("img").count() == 0
    assert chat.page.evaluate("window.injected") is None


def test_staff_see_more_until_they_sign_out(chat):
    chat.ask(DRILLED_COPPER)
    expect(chat.page.get_by_text(SECRET_TITLE)).to_have_count(0)
    chat.sign_in("不对")
    expect(chat.page.get_by_role("alert")).to_contain_text("令牌不正确")
    chat.sign_in(TOKEN)
    expect(chat.button("退出登录")).to_be_visible()
    chat.ask(DRILLED_COPPER)
    expect(chat.cards.filter(has_text=SECRET_TITLE).locator(".grade")).to_have_text("秘密")
    assert chat.page.context.storage_state() == {"cookies": [], "origins": []}
    chat.button("退出登录").click()
    expect(chat.turns).to_have_count(0)
    chat.ask(DRILLED_COPPER)
    expect(chat.cards).to_have_count(4)


def test_staff_read_and_clear_what_went_unanswered(chat):
    chat.ask("<b>乌有县</b>有哪些资料")
    expect(chat.button("未答问题")).to_have_count(0)
    chat.sign_in(TOKEN)
    chat.button("未答问题").click()
    expect(chat.panel.get_by_role("cell", name="<b>乌有县</b>有哪些资料")).to_be_visible()
    chat.page.once("dialog", lambda question: question.accept())
    chat.button("清空").click()
    expect(chat.panel).to_have_text("还没有未答的问题。")


def test_the_log_switched_off(visit, archive_data):
    with served(archive_data, DIWEN_QUESTION_LOG="0") as address:
        chat = visit(address)
        chat.ask("乌有县有哪些资料")
        expect(chat.page.get_by_text("匿名记录")).to_have_count(0)
        chat.sign_in(TOKEN)
        chat.button("未答问题").click()
        expect(chat.panel).to_contain_text("已经关闭")
