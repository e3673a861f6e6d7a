import csv
import io
from urllib.parse import unquote

import openpyxl
import pytest

from actions import tables
from actions.replies import MOST_ROWS
from tests.web.archives import AWKWARD_TITLES


def cells(response):
    return list(openpyxl.load_workbook(io.BytesIO(response.content)).active.rows)


def lines(response):
    assert response.content.startswith("\ufeff".encode())
    return list(csv.reader(io.StringIO(response.content.decode("utf-8-sig"))))


def test_a_download_is_whole_whatever_was_shown(awkward):
    reply = awkward.ask("列出所有资料", limit=1)
    assert reply["total"] > MOST_ROWS
    assert len(cells(awkward.about(reply, "export"))) == reply["total"] + 1
    assert len({line[0] for line in lines(awkward.about(reply, "export", format="csv"))}) == reply["total"] + 1


def test_xlsx_cells_are_text_as_catalogued(awkward):
    _, *rows = cells(awkward.about(awkward.ask("有哪些锂矿资料"), "export"))
    assert [(row[0].value, row[1].value) for row in rows] == [(f"{n:06}", t) for n, t in enumerate(AWKWARD_TITLES, 900)]
    assert {cell.data_type for row in rows for cell in row[:2]} == {"s"}


def test_csv_cells_are_neither_run_nor_converted(awkward):
    _, *rows = lines(awkward.about(awkward.ask("有哪些锂矿资料"), "export", format="csv"))
    assert rows[0][0] == "000900\t"
    assert [row[1] for row in rows] == [*(f"'{t}" for t in AWKWARD_TITLES[:5]), "<r>x</r>", "3-12\t", AWKWARD_TITLES[7]]


def test_holdings_come_with_their_facts(client):
    response = client.about(client.ask("哈密有多少份铜矿勘探报告"), "export")
    header, row = ([cell.value for cell in row] for row in cells(response))
    assert (
        dict(zip(header, row, strict=True)).items()
        >= {
            "档号": "000104",
            "形成年份": 2019,
            "矿种": "钼、铜",
            "工作比例尺": "1:2000",
            "密级": "公开",
        }.items()
    )
    assert "哈密市" in unquote(response.headers["content-disposition"])


def test_groups_keep_their_counts_as_numbers(client):
    reply = client.ask("按矿种统计资料份数", limit=1000)
    rows = [[cell.value for cell in row] for row in cells(client.about(reply, "export"))]
    assert rows == [["矿种", "份数"], *([group["key"], group["count"]] for group in reply["groups"])]


@pytest.mark.parametrize("format", ["xlsx", "csv"])
def test_too_many_rows_are_refused_rather_than_cut(client, monkeypatch, format):
    monkeypatch.setattr(tables, "MOST_TABLE_ROWS", 5)
    response = client.post("/api/v1/export", json={"context": client.ask("列出所有资料")["context"], "format": format})
    assert response.status_code == 422
    assert "最多下载5行" in response.json()["text"]
