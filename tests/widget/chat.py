"""The widget, as a visitor finds their way around it: by role and name."""

from playwright.sync_api import expect

DRILLED_COPPER = "哈密2010年以后做过钻探的铜矿报告有哪些"
SECRET_TITLE = "新疆哈密市鸣沙台铜矿详查报告"


class Chat:
    def __init__(self, page, address):
        self.page, self.errors, self.responses = page, [], []
        page.on("pageerror", lambda error: self.errors.append(error))
        page.on("response", lambda response: self.responses.append(response))
        page.goto(address)
        self.box = page.get_by_role("combobox", name="问题")
        self.turns = page.get_by_role("article")
        self.last = self.turns.last
        self.cards = self.last.locator(".cards > li")
        self.panel = page.locator(".panel:visible")

    def button(self, name, within=None):
        return (within or self.page).get_by_role("button", name=name, exact=True)

    def ask(self, question):
        self.box.fill(question)
        self.box.press("Enter")
        expect(self.last.get_by_role("heading")).to_have_text(question)
        expect(self.last).to_have_attribute("aria-busy", "false")

    def sign_in(self, token):
        if not self.page.get_by_label("工作人员令牌").count():
            self.button("工作人员").click()
        self.page.get_by_label("工作人员令牌").fill(token)
        self.button("登录").click()

    def fetched(self, part):
        return [response for response in self.responses if part in response.url]
