"""The project's files, and diwen's side of the protocol. These need no Rasa."""

import json

import pytest
import yaml
from fastapi.testclient import TestClient

from bot.api import create_app
from bot.dialogue.actions import ACTIONS
from bot.dialogue.client import RasaClient
from bot.dialogue.endpoints import add_rasa_endpoints
from bot.dialogue.form import SLOTS
from bot.dialogue.grants import Grants, Turn
from bot.dialogue.nlu import SHIPPED_PROJECT, Interpreter
from diwen.regression import read_table
from diwen.serving import serve
from diwen.settings import Settings
from geology.errors import InputError
from geology.ontology import TYPES
from ner_model.labels import INTENTS, MENTION_TYPES
from scripts.rasa.environment import ROOT
from tests.rasa.asking import DRILLED_COPPER, SECRET_ID, ids

TOKEN = "a-token-for-rasa-alone"
OWN_INTENTS = ("opening_hours", "borrowing", "as_individual")


@pytest.fixture(scope="module")
def grants():
    return Grants()


@pytest.fixture(scope="module")
def client(assistant, extended_project, grants):
    app = create_app(assistant, None)
    add_rasa_endpoints(app, TOKEN, Interpreter(assistant.tagger, extended_project), assistant, grants)
    return TestClient(app)


def parse(client, text):
    return client.post("/model/parse", json={"token": TOKEN, "text": text}).json()


def act(client, sender, metadata, token=TOKEN):
    message = {"text": DRILLED_COPPER, "intent": {"name": "search"}}
    tracker = {"slots": {}, "latest_message": message, "events": [{"event": "user", "metadata": metadata}]}
    call = {"next_action": "action_answer", "sender_id": sender, "tracker": tracker}
    return client.post("/webhook", json=call, headers={"X-Rasa-Token": token})


def test_the_domain_follows_the_ontology_and_the_code():
    domain = yaml.safe_load((SHIPPED_PROJECT / "domain.yml").read_bytes())
    assert set(domain["entities"]) == set(MENTION_TYPES) <= set(TYPES)
    # A new type must be given to the tagger and the domain, or be listed here as read by rule or by name alone.
    assert set(TYPES) - set(domain["entities"]) == set("holding year scale sheet category funding secrecy".split())
    assert set(INTENTS) <= {next(iter(intent)) if isinstance(intent, dict) else intent for intent in domain["intents"]}
    assert set(domain["actions"]) == set(ACTIONS)
    assert tuple(domain["forms"]["search_form"]["required_slots"]) == SLOTS
    assert set(SLOTS) <= set(TYPES)


def test_spans_are_of_the_message_as_typed(client):
    text = "　 富蘊縣 有哪些 銅 矿资料"
    parsed = parse(client, text)
    assert parsed["intent"]["name"] == "search"
    assert [(e["entity"], e["value"]) for e in parsed["entities"]] == [("region", "富蘊縣"), ("commodity", "銅")]
    assert all(text[e["start"] : e["end"]] == e["value"] for e in parsed["entities"])


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("请问，你们几点开门呀？", "opening_hours"),
        ("阅览室开放时间是什么时候", "opening_hours"),
        ("/borrowing", "borrowing"),
        ('/search{"region": ["哈密", "富蕴县"]}', "search"),
        *((text, "nlu_fallback") for text in (None, " ", "/", "/search{", "/search{1}", "铜" * 501)),
    ],
)
def test_intents(client, text, intent):
    assert parse(client, text)["intent"]["name"] == intent


def test_no_search_is_taken_for_an_archives_intent(client):
    searches = [case.question for case in read_table(ROOT / "tests/templates/cases.txt")]
    for text in (*searches, "怎么借阅哈密资料", "怎么借阅铜矿资料", "怎么借阅102资料", "怎么查资料"):
        assert parse(client, text)["intent"]["name"] not in OWN_INTENTS, text


@pytest.mark.parametrize("token", ["", "wrong", TOKEN + "x"])
def test_strangers_are_refused(client, token):
    assert client.post("/model/parse", json={"token": token, "text": "你好"}).status_code == 401
    assert act(client, "a", {}, token).status_code == 401


def test_without_rasa_the_routes_do_not_exist(assistant):
    assert act(TestClient(create_app(assistant, None)), "a", {}).status_code == 404


def test_without_a_grant_the_public_view_answers(client):
    answer = act(client, "a", {"staff": True}).text
    assert ("000102" in answer, SECRET_ID in answer) == (True, False)


def test_a_grant_serves_one_waiting_turn_and_rasa_sees_no_result(client, grants):
    turn = Turn(DRILLED_COPPER, None, None, staff=True)
    with grants.issue("a", turn) as grant:
        for sender, sent in (("b", grant), ("a", grant[:-1]), ("a", grant.partition(".")[0]), ("a", "令")):
            assert act(client, sender, {"grant": sent}).status_code == 401
        assert turn.reply is None
        returned = act(client, "a", {"grant": grant}).json()
    assert SECRET_ID in ids(turn.reply)
    assert returned["responses"] == []
    assert {json.dumps(event["value"]) for event in returned["events"]} == {"null", '"answered"'}
    assert act(client, "a", {"grant": grant}).status_code == 401


def test_bad_settings_are_named(assistant, tmp_path):
    with pytest.raises(InputError, match="DIWEN_RASA_TOKEN"):
        serve(assistant, Settings(rasa_url="http://127.0.0.1:5005"), "127.0.0.1", 0)
    with pytest.raises(InputError, match="RASA_URL"):
        RasaClient("localhost:5005", Grants())
    with pytest.raises(InputError, match="DIWEN_RASA_PROJECT"):
        Interpreter(assistant.tagger, tmp_path)
