"""To a visitor, the whole catalogue and its public part are the same archive, on every route."""

import io
import re
import zipfile

import pytest

from diwen.regression import read_table
from kg_builder.build import build
from tests.conftest import SAMPLE
from tests.web.archives import ALTERATION, COPPER_REPORT, GOLD_REPORT, STAFF, built, sample_rows, serving

SECRET_ROWS = [row for row in sample_rows() if row["密级"] != "公开"]
SECRET_REPORT = "新疆哈密市鸣沙台铜矿详查报告\n围岩蚀变有绢云母化和钠长石化。矿石中铜的平均品位为2.47%。"
# On Neo4j, the Cypher's labels name the data folder's own view.
_VIEW_ID = re.compile(rb"_diwen_[0-9a-f]+")


class Pair:
    def __init__(self, whole, public):
        self.whole, self.public, self.routes = whole, public, set()

    def same(self, route, method="POST", **body):
        """What a visitor gets from both."""
        self.routes.add(f"/api/v1/{route}")
        first, second = (c.request(method, f"/api/v1/{route}", json=body) for c in (self.whole, self.public))
        assert _seen(first) == _seen(second), (route, body)
        return first

    def same_actions(self, reply):
        context = reply["context"]
        keys = reply.get("values") or [group["key"] for group in reply.get("groups", [])]
        self.same("ask", question="那按矿种统计呢", context=context, display=True)
        for edit in [{"offset": 0}, {"remove": "conditions.0"}, *({"narrow": key} for key in keys[-1:])]:
            self.same("refine", context=context, **edit)
        for route in ("graph", "map"):
            self.same(route, context=context)
        for format in ("csv", "xlsx"):
            self.same("export", context=context, format=format)


def _seen(response):
    content = _VIEW_ID.sub(b"", response.content)
    headers = dict(response.headers)
    if content.startswith(b"PK"):
        # Only the time of writing may differ, and with it the packed size.
        book = zipfile.ZipFile(io.BytesIO(response.content))
        content = {name: re.sub(rb"\d{4}-[-\d]+T[\d:]+Z", b"", book.read(name)) for name in book.namelist()}
        del headers["content-length"]
    return response.status_code, headers, content


@pytest.fixture(scope="module")
def pair(assistant, neo4j, tmp_path_factory):
    """The whole archive also has a secret holding's report, and a public holding's that is not released."""
    folder = tmp_path_factory.mktemp("whole")
    secret_report = folder / "000108_鸣沙台.txt"
    secret_report.write_text(SECRET_REPORT, encoding="utf-8")
    whole_data = built(sample_rows(), folder, neo4j, [COPPER_REPORT, secret_report])
    build([GOLD_REPORT], whole_data, neo4j=neo4j)
    public_rows = [row for row in sample_rows() if row not in SECRET_ROWS]
    public_data = built(public_rows, tmp_path_factory.mktemp("public"), neo4j, [COPPER_REPORT])
    with serving(whole_data, neo4j, assistant.tagger) as whole, serving(public_data, neo4j, assistant.tagger) as public:
        yield Pair(whole, public)


@pytest.fixture(scope="module")
def secret_names(pair):
    """By type and name, all that the secret holdings lead to and no public one does."""
    pages = [pair.whole.call("holding", STAFF, id=row["档号"]) for row in SECRET_ROWS]
    names = {(fact["type"], fact["value"]) for page in pages for fact in page["facts"]}
    found = sorted(
        (type, name)
        for type, name in names
        if pair.public.post("/api/v1/node", json={"type": type, "name": name}).status_code == 404
    )
    assert {type for type, _ in found} >= {"site", "sheet", "person"}
    return found


def test_staff_do_see_more(pair):
    whole, public = (c.get("/api/v1/opening", headers=STAFF).json() for c in (pair.whole, pair.public))
    assert whole["holdings"] == public["holdings"] + len(SECRET_ROWS) > public["holdings"]


def test_the_regression_table(pair):
    context = None
    for case in read_table(SAMPLE.parents[2] / "tests/templates/cases.txt"):
        context = pair.same("ask", question=case.question, context=context, display=True).json()["context"]


def test_examples_and_what_can_be_done_with_them(pair):
    pair.whole.get("/api/v1/opening", headers=STAFF)
    for question in [*pair.same("opening", "GET").json()["examples"], "你能查什么", "列出所有资料"]:
        pair.same_actions(pair.same("ask", question=question, display=True).json())


def test_secret_holdings_by_number_and_title(pair):
    for row in SECRET_ROWS:
        assert pair.same("holding", id=row["档号"]).status_code == 404
        assert pair.same("node", type="holding", name=row["档号"]).status_code == 404
        for question in (
            f"档号{row['档号']}是谁写的",
            f"有没有《{row['题名']}》",
            f"报告里怎么说{row['内容提要'][:12]}",
        ):
            pair.same("ask", question=question, display=True)


def test_secret_names_whole_begun_and_misspelt(pair, secret_names):
    for type, name in secret_names:
        pair.whole.call("complete", STAFF, text=name[:-1])
        pair.same("node", type=type, name=name)
        for text in (name, name[:1], name[:-1], name[1:]):
            pair.same("complete", text=text)
        for written in (name, name[:-1] + "某"):
            pair.same("ask", question=f"{written}有哪些资料")


def test_hubs_and_public_holdings(pair):
    for type, name in [("funding", "中央财政"), ("region", "哈密市"), ("commodity", "铜")]:
        for offset in (0, 12, 24):
            assert pair.same("node", type=type, name=name, offset=offset).status_code == 200
    for row in sample_rows():
        pair.same("holding", id=row["档号"])


def test_replayed_staff_contexts(pair, secret_names):
    questions = ["列出所有资料", "按密级统计资料份数", "有哪些涉密资料", "涉密资料涉及哪些矿区", "哈密有多少份资料"]
    questions += [f"档号{row['档号']}的详细信息" for row in SECRET_ROWS[:3]]
    questions += [f"{name}的基本情况" for type, name in secret_names if type in ("person", "site", "sheet")][::2]
    for question in questions:
        reply = pair.whole.ask(question, STAFF)
        pair.same_actions(reply)
        for follow_up in ("下一页", "第一份的详细信息", "一共多少份"):
            pair.same("ask", question=follow_up, context=reply["context"], display=True)


def test_passages(pair):
    staff_reply = pair.whole.ask(ALTERATION, STAFF)
    assert "000108" in {passage["holding"] for passage in staff_reply["passages"]}
    assert pair.same("ask", question=ALTERATION).json()["kind"] == "passages"
    for question in (ALTERATION, "哪些报告提到钠长石化", "鸣沙台铜矿的平均品位是多少", "槐云坪金矿的矿体有多厚"):
        pair.same("ask", question=question, display=True)
        pair.same_actions(pair.whole.ask(question, STAFF))


def test_errors(pair):
    assert pair.same("unanswered", "GET").status_code == pair.same("unanswered", "DELETE").status_code == 401
    for route in ("ask", "refine", "graph", "map", "export", "complete", "holding", "node"):
        assert pair.same(route).status_code == 422
    pair.same("opening", "GET")
    assert pair.routes == pair.whole.get("/openapi.json").json()["paths"].keys() - {"/health"}, "a route is left out"
