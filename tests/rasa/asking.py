"""Talking to a running diwen."""

import httpx
from pydantic import TypeAdapter

from actions.replies import DEFAULT_LIMIT, Reply

STAFF_TOKEN = "correct-horse"
DRILLED_COPPER = "哈密2010年以后做过钻探的铜矿报告有哪些"
SECRET_ID = "000108"

_REPLY = TypeAdapter(Reply)


def ids(reply):
    return {holding.id for holding in reply.holdings}


def without_context(reply):
    return reply.model_dump(mode="json", exclude={"context"})


class Diwen:
    def __init__(self, url):
        self.http = httpx.Client(base_url=url, timeout=30, trust_env=False, headers={"Connection": "close"})

    def post(self, question, context=None, *, staff=False, limit=DEFAULT_LIMIT):
        headers = {"Authorization": f"Bearer {STAFF_TOKEN}"} if staff else {}
        body = {"question": question, "context": context, "limit": limit}
        return self.http.post("/api/v1/ask", json=body, headers=headers)

    def ask(self, question, context=None, **options):
        response = self.post(question, context, **options)
        assert response.status_code == 200, f"{question}: {response.text}"
        return _REPLY.validate_json(response.content)

    def talk(self, *messages, context=None, **options):
        """The reply to the last message."""
        for message in messages:
            reply = self.ask(message, context, **options)
            context = reply.context
        return reply


class Served(Diwen):
    """diwen, and a Rasa that can be stopped and started."""

    def __init__(self, stack, running):
        super().__init__(stack.url)
        self.settings, self._running = stack, running
        self.start_rasa()

    def start_rasa(self):
        self.rasa = self._running.enter_context(self.settings.rasa())

    def stop_rasa(self):
        self._running.close()

    def tell_rasa(self, sender, message, **metadata):
        """What Rasa's own REST channel says."""
        body = {"sender": sender, "message": message, "metadata": metadata}
        said = self.http.post(f"{self.settings.rasa_url}/webhooks/rest/webhook", json=body).json()
        return "\n".join(message["text"] for message in said)
