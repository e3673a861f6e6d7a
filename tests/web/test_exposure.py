"""Rate limits, other sites, and the log of unanswered questions."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
from starlette.requests import Request

from bot import api_requests
from bot.web import gate
from bot.web.question_log import QuestionLog
from diwen.settings import Settings
from geology.errors import InputError
from tests.web.archives import STAFF, Client

VISITOR = "192.0.2.7"
SITE = "https://archive.example"
WRONG = {"Authorization": "Bearer wrong"}


def statuses(client, times, headers=None, route="complete", **body):
    return [
        client.post(f"/api/v1/{route}", json=body or {"text": ""}, headers=headers).status_code for _ in range(times)
    ]


def test_visitors_are_limited_and_staff_are_not(assistant):
    client = Client(assistant, VISITOR, rate=3)
    assert statuses(client, 4) == [200, 200, 200, 429]
    refusal = client.post("/api/v1/ask", json={"question": "你好"})
    assert refusal.json()["code"] == "too_many_requests"
    assert 0 < int(refusal.headers["retry-after"]) <= 60
    assert set(statuses(client, 30, STAFF)) == {200}


def test_an_allowance_is_by_address_and_returns(monkeypatch):
    allowance = gate.Allowance(1, "请求")
    allowance.spend("a")
    allowance.spend("b")
    with pytest.raises(gate.ApiError):
        allowance.spend("a")
    later = gate.time.monotonic() + 60
    monkeypatch.setattr(gate.time, "monotonic", lambda: later)
    allowance.spend("a")


@pytest.mark.parametrize(("address", "rate"), [("127.0.0.1", 1), ("::1", 1), ("::ffff:127.0.0.1", 1), (VISITOR, 0)])
def test_this_machine_is_not_limited_nor_anybody_at_rate_0(assistant, address, rate):
    assert set(statuses(Client(assistant, address, rate=rate), 3)) == {200}


def test_a_proxy_on_this_machine_does_not_lift_the_limit(assistant):
    assert statuses(Client(assistant, rate=1), 2, {"X-Real-IP": VISITOR}) == [200, 429]


def test_downloads_have_a_lower_limit(assistant):
    seen = statuses(Client(assistant, VISITOR), gate.DOWNLOADS_A_MINUTE + 1, route="export", context={"query": {}})
    assert seen == [200] * gate.DOWNLOADS_A_MINUTE + [429]


def test_after_too_many_wrong_tokens_none_is_compared(assistant):
    client = Client(assistant, VISITOR)
    assert set(statuses(client, gate.WRONG_TOKENS_A_MINUTE, WRONG)) == {401}
    assert statuses(client, 1, WRONG) == statuses(client, 1, STAFF) == [429]
    assert statuses(client, 1) == [200]


def test_a_body_that_stalls_is_given_up(monkeypatch):
    monkeypatch.setattr(api_requests, "BODY_SECONDS", 0)
    stalled = Request({"type": "http"}, lambda: asyncio.Event().wait())
    with ThreadPoolExecutor() as thread, pytest.raises(gate.ApiError, match="没有传完"):
        thread.submit(asyncio.run, api_requests.bounded_body(stalled)).result()


def test_only_listed_sites_may_call_and_never_with_a_token(assistant):
    client = Client(assistant, origins=[SITE])

    def call(origin):
        headers = {"Origin": origin, "Sec-Fetch-Site": "cross-site"}
        response = client.post("/api/v1/ask", json={"question": "你好"}, headers=headers)
        return response.status_code, response.headers.get("access-control-allow-origin")

    assert call(SITE) == (200, SITE)
    assert call(f"{SITE}.elsewhere.example") == call("null") == (403, None)
    over_plain_http = {"http://elsewhere.example": 403, "http://diwen.example": 200}
    for origin, status in over_plain_http.items():
        headers = {"Origin": origin, "Host": "diwen.example"}
        assert client.post("/api/v1/ask", json={"question": "你好"}, headers=headers).status_code == status
    asking = {"Origin": SITE, "Access-Control-Request-Method": "POST"}
    for header, status in [("content-type", 200), ("authorization", 400)]:
        preflight = client.options("/api/v1/ask", headers=asking | {"Access-Control-Request-Headers": header})
        assert preflight.status_code == status


def test_origins_as_people_write_them():
    written = "HTTPS://Archive.Example/，https://b.example:443, http://10.0.0.5:8080"
    assert Settings(diwen_allowed_origins=written).origins == [SITE, "https://b.example", "http://10.0.0.5:8080"]


@pytest.mark.parametrize("written", ["*", "https://*.example", "archive.example", f"{SITE}/index.html", "null"])
def test_what_is_no_origin(written):
    with pytest.raises(InputError, match="DIWEN_ALLOWED_ORIGINS"):
        _ = Settings(diwen_allowed_origins=written).origins


@pytest.mark.parametrize("name", ["DIWEN_RATE_LIMIT", "DIWEN_QUESTION_LOG"])
@pytest.mark.parametrize("value", ["off", "-1"])
def test_what_is_no_count(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(InputError, match=name):
        Settings()


def logged(client):
    questions = client.get("/api/v1/unanswered", headers=STAFF).json()["questions"]
    return [(entry["question"], entry["reason"], entry["times"]) for entry in questions]


def test_the_log_has_what_visitors_did_not_get(assistant, tmp_path):
    client = Client(assistant, log=QuestionLog(tmp_path, 10))
    for question in ["乌有县有哪些资料", "哈密有哪些铜矿资料", "乌有县有哪些资料", "北京市有多少份资料", "你好"]:
        client.ask(question)
    client.ask("上海市有哪些资料", STAFF)
    expected = [("乌有县有哪些资料", "unknown_name", 2), ("北京市有多少份资料", "nothing_found", 1)]
    assert logged(client) == logged(Client(assistant, log=QuestionLog(tmp_path, 10))) == expected
    assert client.delete("/api/v1/unanswered").status_code == 401
    assert client.delete("/api/v1/unanswered", headers=STAFF).json()["questions"] == []


def test_the_log_keeps_the_latest(tmp_path):
    log = QuestionLog(tmp_path, 2)
    for question in "甲乙甲丙":
        log.add(question, "", "off_topic")
    assert [(entry.question, entry.times) for entry in log.entries()] == [("甲", 2), ("丙", 1)]


def test_the_log_switched_off(client):
    client.ask("乌有县有哪些资料")
    assert client.get("/api/v1/unanswered", headers=STAFF).json() == {"size": 0, "questions": []}


def test_a_log_that_cannot_be_written_costs_no_answer(assistant, tmp_path):
    client = Client(assistant, log=QuestionLog(tmp_path / "absent", 10))
    assert client.ask("乌有县有哪些资料")["kind"] == "declined"
    assert "DIWEN_QUESTION_LOG" in client.get("/api/v1/unanswered", headers=STAFF).json()["text"]
