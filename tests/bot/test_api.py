"""The HTTP interface, on the sample archive."""

import json
import re
from collections.abc import Iterator
from contextlib import closing
from importlib.resources import files
from pathlib import Path
from typing import Any, get_args

import pytest
from fastapi.testclient import TestClient

from actions.coverage import MOST_FOOTPRINTS
from actions.replies import LONGEST_QUESTION, MOST_ROWS, Reply
from actions.tables import MOST_TABLE_ROWS
from bot.api import create_app
from bot.api_errors import STATUSES, Code
from bot.api_requests import LARGEST_BODY
from bot.assistant import Assistant
from bot.web import gate
from geology.ontology import TYPES
from graph_store.folder import MANIFEST, Manifest, write_manifest
from graph_store.views import Published

ASK = "/api/v1/ask"
TOKEN = "correct-horse"
STAFF = {"Authorization": f"Bearer {TOKEN}"}
DRILLED_COPPER = "哈密2010年以后做过钻探的铜矿报告有哪些"
PUBLIC_IDS = {"000102", "000103", "000104", "000105"}
SECRET_ID = "000108"
REPLY_KINDS = {model.model_fields["kind"].default for model in get_args(get_args(Reply)[0])}


@pytest.fixture(scope="module")
def client(assistant: Assistant) -> Iterator[TestClient]:
    with TestClient(create_app(assistant, TOKEN)) as client:
        yield client


def ask(client: TestClient, question: str, headers: dict[str, str] | None = None, **fields: Any) -> Any:
    response = client.post(ASK, json={"question": question, **fields}, headers=headers)
    assert response.status_code == 200, response.text
    return response.json()


def ids(reply: Any) -> set[str]:
    return {holding["id"] for holding in reply["holdings"]}


def assert_error(response: Any, code: Code, cause: str) -> None:
    assert response.status_code == STATUSES[code]
    error = response.json()
    assert error == {"kind": "error", "code": code, "text": error["text"]}
    assert cause in error["text"]
    assert len(error["text"]) < 300
    assert response.headers["cache-control"] == "no-store"


def test_health(client: TestClient) -> None:
    response = client.get("/health")
    assert (response.status_code, response.json()) == (200, {"status": "ok"})


def test_a_reply_is_the_assistants(client: TestClient, assistant: Assistant) -> None:
    reply = ask(client, DRILLED_COPPER)
    assert ids(reply) == PUBLIC_IDS
    assert reply == assistant.ask(DRILLED_COPPER).model_dump(mode="json")


def test_limit_caps_the_rows_but_not_the_total(client: TestClient) -> None:
    reply = ask(client, DRILLED_COPPER, limit=1)
    assert (len(reply["holdings"]), reply["total"]) == (1, len(PUBLIC_IDS))


def test_context_carries_a_conversation(client: TestClient) -> None:
    first = ask(client, "哈密有哪些铜矿资料")
    assert ids(ask(client, "那富蕴县呢", context=first["context"])) == {"000117", "000118"}


@pytest.mark.parametrize("context", [7, "x", [[]], {"staff": True}, json.loads("[" * 150 + "]" * 150)])
def test_a_foreign_context_is_harmless(client: TestClient, context: Any) -> None:
    assert ids(ask(client, DRILLED_COPPER, context=context)) == PUBLIC_IDS


def test_the_token_gives_staff_rights_and_a_staff_context_does_not(client: TestClient) -> None:
    staff_reply = ask(client, DRILLED_COPPER, STAFF)
    assert ids(staff_reply) == PUBLIC_IDS | {SECRET_ID}
    assert ids(ask(client, "只要详查的", context=staff_reply["context"])) == {"000103"}


def test_a_token_may_be_chinese(assistant: Assistant) -> None:
    client = TestClient(create_app(assistant, "地质令牌"))
    response = client.post(
        ASK, json={"question": DRILLED_COPPER}, headers={b"Authorization": "bearer 地质令牌".encode()}
    )
    assert SECRET_ID in ids(response.json())


@pytest.mark.parametrize("header", ["Bearer wrong", f"Bearer {TOKEN}x", "Bearer", "", TOKEN, f"Basic {TOKEN}"])
def test_a_wrong_token_is_refused(client: TestClient, header: str) -> None:
    response = client.post(ASK, json={"question": DRILLED_COPPER}, headers={"Authorization": header})
    assert_error(response, "wrong_token", "令牌")
    assert response.headers["www-authenticate"] == "Bearer"


@pytest.mark.parametrize("configured", [None, ""])
@pytest.mark.parametrize("header", ["Bearer ", "Bearer None"])
def test_no_token_configured_means_no_staff(assistant: Assistant, configured: str | None, header: str) -> None:
    client = TestClient(create_app(assistant, configured))
    response = client.post(ASK, json={"question": DRILLED_COPPER}, headers={"Authorization": header})
    assert_error(response, "wrong_token", "没有设置")
    assert ids(ask(client, DRILLED_COPPER)) == PUBLIC_IDS


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({}, "question"),
        ([], "JSON 对象"),
        ({"question": 7}, "字符串"),
        ({"question": ""}, "空"),
        ({"question": " \u3000\u200b\n"}, "空"),
        ({"question": "铜" * (LONGEST_QUESTION + 1)}, str(LONGEST_QUESTION)),
        *(({"question": "铜", "limit": limit}, "limit") for limit in (0, MOST_ROWS + 1, 10**30, 1.5, "5", True)),
    ],
)
def test_invalid_fields(client: TestClient, body: Any, cause: str) -> None:
    assert_error(client.post(ASK, json=body), "invalid_request", cause)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "不是有效的 JSON"),
        (b'{"question": ', "不是有效的 JSON"),
        ('{"question": "哈密"}'.encode("gbk"), "UTF-8"),
        (rb'{"question": "\ud800"}', "代理项"),
        (rb'{"question": "x", "context": {"\udc00": 1}}', "代理项"),
        (b'{"question": "x", "context": ' + b"[" * 20_000 + b"]" * 20_000 + b"}", "嵌套"),
    ],
    ids=["empty", "cut short", "GBK", "surrogate", "surrogate in context", "deep"],
)
def test_malformed_bodies(client: TestClient, body: bytes, cause: str) -> None:
    assert_error(client.post(ASK, content=body), "malformed_body", cause)


@pytest.mark.parametrize("chunked", [False, True])
def test_body_size(client: TestClient, chunked: bool) -> None:
    def post(size: int) -> Any:
        body = json.dumps({"question": "你好"}).encode().ljust(size)
        return client.post(ASK, content=iter([body[:100], body[100:]]) if chunked else body)

    assert post(LARGEST_BODY).status_code == 200
    assert_error(post(LARGEST_BODY + 1), "body_too_large", "64 KB")


@pytest.mark.parametrize("path", ["/nowhere", "/docs", "/redoc", "/health/", "/page/%2e%2e/api.py"])
def test_unknown_paths(client: TestClient, path: str) -> None:
    assert_error(client.get(path), "not_found", "没有这个地址")


def test_a_wrong_method(client: TestClient) -> None:
    response = client.get(ASK)
    assert_error(response, "wrong_method", "POST")
    assert response.headers["allow"] == "POST"


@pytest.mark.parametrize("fault", ["no folder", "damaged manifest", "views gone"])
def test_an_unusable_data_folder_is_named_only_to_staff_and_the_log(
    fault: str, tmp_path: Path, caplog: pytest.LogCaptureFixture
) -> None:
    data = tmp_path / "absent" if fault == "no folder" else tmp_path
    if fault == "damaged manifest":
        (data / MANIFEST).write_text("{")
    elif fault == "views gone":
        write_manifest(data, Manifest("embedded", "public", "staff"))

    with closing(Published(data, None)) as published:
        client = TestClient(create_app(Assistant(published), TOKEN))
        for response in (client.get("/health"), client.post(ASK, json={"question": DRILLED_COPPER})):
            assert_error(response, "unavailable", "图谱")
            assert str(data) not in response.json()["text"]
        assert str(data) in caplog.text
        assert_error(client.post(ASK, json={"question": DRILLED_COPPER}, headers=STAFF), "unavailable", str(data))


def test_replies_are_neither_cached_nor_shared_with_other_origins(client: TestClient) -> None:
    origin = {"Origin": "https://elsewhere.example", "Access-Control-Request-Method": "POST"}
    for response in (client.post(ASK, json={"question": "你好"}, headers=origin), client.options(ASK, headers=origin)):
        assert response.headers["cache-control"] == "no-store"
        assert not any(name.startswith("access-control-") for name in response.headers)


def test_openapi_types_every_reply(client: TestClient) -> None:
    response = client.get("/openapi.json")
    spec = response.json()
    operation = spec["paths"][ASK]["post"]
    schemas = {
        status: reply["content"]["application/json"]["schema"] for status, reply in operation["responses"].items()
    }
    assert set(schemas.pop("200")["discriminator"]["mapping"]) == REPLY_KINDS
    assert {schema["$ref"] for schema in schemas.values()} == {"#/components/schemas/ErrorReply"}
    assert operation["requestBody"]["content"]["application/json"]["schema"]["required"] == ["question"]
    assert spec["components"]["securitySchemes"]["staff_token"]["scheme"] == "bearer"
    for reference in re.findall(r'"\$ref":"([^"]+)"', response.text):
        assert reference.removeprefix("#/components/schemas/") in spec["components"]["schemas"]


def test_the_page_is_self_contained(client: TestClient) -> None:
    page = client.get("/")
    policy = page.headers["content-security-policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
    links = re.findall(r'(?:src|href)="([^"]+)"', page.text)
    scripts = [file.name for file in (files("bot") / "page").iterdir() if file.name.endswith(".js")]
    assert links and scripts
    for path in (*links, *(f"page/{name}" for name in scripts if name != "widget.js")):
        assert client.get(f"/{path}").status_code == 200


def test_the_pages_files_are_packed_and_revalidated(client: TestClient) -> None:
    packed, plain = (client.get("/page/main.js", headers={"Accept-Encoding": way}) for way in ("gzip", "identity"))
    assert packed.content == plain.content
    assert packed.num_bytes_downloaded < plain.num_bytes_downloaded
    assert client.get("/page/main.js", headers={"If-None-Match": packed.headers["etag"]}).status_code == 304


def test_every_type_has_a_colour_of_its_own() -> None:
    source = (Path(__file__).parents[2] / "widget/src/colours.ts").read_text(encoding="utf-8")
    colours = dict(re.findall(r'(\w+): "(#\w+)"', source))
    assert colours.keys() == TYPES.keys()
    assert len(set(colours.values())) == len(TYPES)


def test_the_manual_lists_every_route_kind_error_and_limit(client: TestClient) -> None:
    manual = (Path(__file__).parents[2] / "docs" / "api.md").read_text(encoding="utf-8")
    expected = [
        *(f"| `{kind}` |" for kind in REPLY_KINDS),
        *(f"| {STATUSES[code]} | `{code}` |" for code in get_args(Code)),
        f"{LONGEST_QUESTION} characters",
        f"{LARGEST_BODY // 1024} KB",
        f"{MOST_ROWS} rows",
        f"{MOST_TABLE_ROWS} rows",
        f"{MOST_FOOTPRINTS} footprints",
        f"{gate.REQUESTS_A_MINUTE} a minute, of which {gate.DOWNLOADS_A_MINUTE} downloads",
        *(f" {path}`" for path in client.get("/openapi.json").json()["paths"]),
    ]
    assert [text for text in expected if text not in manual] == []
