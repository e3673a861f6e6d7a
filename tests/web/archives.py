"""Small archives, and talking to a served one as the widget does."""

import csv
from contextlib import closing, contextmanager

from fastapi.testclient import TestClient

from bot.api import create_app
from bot.assistant import Assistant
from graph_store.views import Published
from kg_builder.build import build
from tests.conftest import SAMPLE

TOKEN = "correct-horse"
STAFF = {"Authorization": f"Bearer {TOKEN}"}
COPPER_REPORT, GOLD_REPORT = sorted((SAMPLE.parent / "reports").iterdir())
ALTERATION = "哪些报告提到绢云母化"
MARKUP = '<img src=x onerror="window.injected=1">𠮷新疆富蕴县金矿<b>普查</b>报告'
AWKWARD_TITLES = ["=1+1", "+SUM(A1)", "-2+3", "@A1", '=HYPERLINK("#A1","a,b")', "<r>x</r>", "3-12", MARKUP]


def sample_rows():
    with SAMPLE.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def awkward_rows():
    """Titles that a spreadsheet or a page might run, and a hub with more rows than one reply may hold."""
    titles = [*AWKWARD_TITLES, *["铁矿普查报告"] * 1100]
    rows = [
        {"档号": f"{number:06}", "题名": title, "密级": "公开", "资金来源": "中央财政", "矿种": "铁"}
        for number, title in enumerate(titles, 900)
    ]
    for row in rows[: len(AWKWARD_TITLES)]:
        row["矿种"] = "锂"
    sheets = [("K-45-15", ""), ("K-45-15", "1:10万"), ("K45E011017", ""), ("K-45-69-A", "")]
    for row, (sheet, scale) in zip(rows, sheets, strict=False):
        row |= {"图幅号": sheet, "比例尺": scale}
    return rows


def built(rows, folder, neo4j=None, reports=()):
    """The data folder of an archive with these rows, and these reports released."""
    catalogue = folder / SAMPLE.name
    with catalogue.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    build([catalogue, *reports], folder / "data", release=bool(reports), neo4j=neo4j)
    return folder / "data"


class Client(TestClient):
    def __init__(self, assistant, address="127.0.0.1", **options):
        super().__init__(create_app(assistant, TOKEN, **options), client=(address, 1))

    def call(self, route, headers=None, **body):
        response = self.post(f"/api/v1/{route}", json=body, headers=headers)
        assert response.status_code == 200, response.text
        return response.json() if route != "export" else response

    def ask(self, question, headers=None, **fields):
        return self.call("ask", headers, question=question, display=True, **fields)

    def about(self, reply, route, headers=None, **fields):
        return self.call(route, headers, context=reply["context"], **fields)


@contextmanager
def serving(data, neo4j, tagger):
    with closing(Published(data, neo4j)) as published, Client(Assistant(published, tagger)) as client:
        yield client


def ids(reply):
    return [holding["id"] for holding in reply["holdings"]]
