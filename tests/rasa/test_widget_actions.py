"""Clicks on an answer that came through Rasa."""

from tests.rasa.asking import ids


def call(stack, route, **body):
    response = stack.http.post(f"/api/v1/{route}", json=body)
    assert response.status_code == 200, response.text
    return response


def test_clicks_stay_in_the_conversation(stack, assistant):
    chart = call(stack, "ask", question="铜矿资料按行政区统计", display=True).json()
    assert [chip["text"] for chip in chart["display"]["chips"]] == ["矿种含铜"]
    narrowed = call(stack, "refine", context=chart["context"], narrow="富蕴县").json()
    assert narrowed["context"]["conversation"] == chart["context"]["conversation"]
    assert ids(stack.ask("那金矿呢", narrowed["context"])) == ids(assistant.ask("富蕴县有哪些金矿资料"))
    assert call(stack, "graph", context=narrowed["context"]).json()["total"] == narrowed["total"]
    assert call(stack, "map", context=narrowed["context"]).json()["total"] == narrowed["total"]
    assert "000117" in call(stack, "export", context=narrowed["context"], format="csv").text


def test_a_click_leaves_an_open_form(stack, assistant):
    asking = stack.talk("哈密2010年以后的铜矿资料", "我想找点资料")
    wider = call(stack, "refine", context=asking.context, remove="conditions.1").json()
    assert ids(stack.ask("那金矿呢", wider["context"])) == ids(assistant.ask("哈密有哪些金矿资料"))
