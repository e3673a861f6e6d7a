"""A real Rasa that is frozen, stopped or misconfigured. diwen is never restarted."""

import signal
import time

from tests.rasa.asking import ids

QUESTION = "哈密有哪些铜矿资料"


def assert_outage(stack, cause, seconds):
    start = time.monotonic()
    response = stack.post(QUESTION, staff=True)
    assert time.monotonic() - start < seconds
    assert (response.status_code, cause in response.json()["text"]) == (503, True), response.text
    health = stack.http.get("/health")
    assert (health.status_code, "对话服务" in health.text, "127.0.0.1" in health.text) == (503, True, False)


def test_a_frozen_rasa(stack):
    stack.rasa.send_signal(signal.SIGSTOP)
    try:
        assert_outage(stack, "15 秒内没有回答", 17)
    finally:
        stack.rasa.send_signal(signal.SIGCONT)
    assert stack.ask(QUESTION).total
    assert stack.http.get("/health").is_success


def test_rasa_stopped_then_misconfigured_then_put_right(stack, monkeypatch):
    half_filled = stack.talk("我想找点资料", "富蕴县")
    stack.stop_rasa()
    try:
        assert_outage(stack, "连接不上", 2)
        with monkeypatch.context() as patch:
            patch.setitem(stack.settings.variables, "DIWEN_RASA_TOKEN", "not-the-token-of-diwen")
            stack.start_rasa()
        assert stack.tell_rasa("silent", QUESTION) == ""
        assert_outage(stack, "没有给出回答", 5)
    finally:
        stack.stop_rasa()
        stack.start_rasa()
    assert stack.http.get("/health").is_success
    assert ids(stack.ask("铜矿", half_filled.context)) == {"000117", "000118"}
