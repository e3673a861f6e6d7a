from playwright.sync_api import expect

from kg_builder.review.offers import offer
from tests.alignment.test_review import BELT, HEADER, OLD, ROWS, SLIP
from tests.kg_builder.archive import Archive
from tests.web.archives import TOKEN
from tests.widget.conftest import served


def test_staff_accept_reject_and_undo(visit, tmp_path):
    archive = Archive(tmp_path, None)
    archive.build("a.csv", HEADER + ROWS)
    offer(archive.data, [BELT._replace(reason="<b>同县</b>的01属于这个成矿带。")])
    with served(archive.data) as address:
        chat = visit(address)
        expect(chat.button("工作人员")).to_be_visible()
        expect(chat.button("审核")).to_have_count(0)
        chat.sign_in(TOKEN)
        chat.button("审核").click()
        row = chat.panel.get_by_role("listitem")
        expect(row).to_contain_text(OLD)
        chat.button("否决").click()
        expect(row).to_contain_text("已否决")
        chat.button("自动合并").click()
        expect(row).to_contain_text(SLIP)

        chat.button("缺失的事实").click()
        expect(row).to_contain_text("<b>同县</b>")
        chat.button("接受").click()
        expect(row).to_contain_text("仅工作人员可见")
        chat.button("02 乙报告").click()
        expect(chat.panel.get_by_role("row", name="阿尔泰成矿带")).to_contain_text("推断（已审核）")
        chat.button("关闭").click()
        chat.ask("阿尔泰成矿带有哪些资料")
        expect(chat.cards).to_have_count(2)
        expect(chat.last).to_contain_text("是经审核的推断")

        chat.button("审核").click()
        chat.button("已决定").click()
        expect(row).to_have_count(2)
        chat.button("撤销", row.first).click()
        expect(chat.button("接受", row.first)).to_be_visible()
        chat.button("关闭").click()
        chat.ask("阿尔泰成矿带的资料有哪些")
        expect(chat.cards).to_have_count(1)
