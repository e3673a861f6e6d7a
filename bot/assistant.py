"""Answers a message: the tagger and the reader make a request of it, and the actions carry that out."""

import threading
from weakref import WeakKeyDictionary

from pydantic import JsonValue, ValidationError

from actions import refusals
from actions.conversation import Conversation
from actions.linking import Linker
from actions.replies import DEFAULT_LIMIT, LONGEST_QUESTION, MOST_ROWS, Reply
from actions.results import Results
from actions.turn import remembered, take_turn
from bot.reading.reader import read
from geology.errors import InputError
from geology.text import fold
from graph_store.views import Published, View
from ner_model.tagger import Tagger


class Assistant:
    """Keeps no conversation, and is safe to share between threads."""

    def __init__(self, published: Published) -> None:
        self._published = published
        self._tagger = Tagger()
        self._linkers: WeakKeyDictionary[View, Linker] = WeakKeyDictionary()
        self._lock = threading.Lock()

    def ask(
        self, question: str, context: JsonValue = None, *, staff: bool = False, limit: int = DEFAULT_LIMIT
    ) -> Reply:
        if len(question) > LONGEST_QUESTION:
            raise InputError(f"问题太长：有{len(question)}个字，最多{LONGEST_QUESTION}个。")
        if not (text := fold(question)):
            raise InputError("问题是空的，请输入要问的内容。")
        if not 1 <= limit <= MOST_ROWS:
            raise InputError(f"limit 须在1至{MOST_ROWS}之间。")
        parse = self._tagger.parse(text)

        def turn(view: View) -> Reply:
            linker = self._linker(view)
            results = Results(view, linker.hierarchy)
            conversation = Conversation(context, results)
            try:
                return take_turn(read(parse, linker, conversation), text, conversation, results, limit)
            except refusals.Refusal as refusal:
                reply = refusal.reply
            except ValidationError:
                reply = refusals.too_involved().reply
            reply.context = remembered(conversation.memory)
            return reply

        return self._published.read(staff, turn)

    def warm_up(self) -> None:
        """Loads now what the first questions would otherwise wait for."""
        for staff in (False, True):
            self.ask("乌有县的某某资料", staff=staff)

    def check(self) -> None:
        """Raises a `DiwenError` unless questions can be answered."""
        self._published.check()

    def _linker(self, view: View) -> Linker:
        with self._lock:
            if view not in self._linkers:
                self._linkers[view] = Linker(view.names)
            return self._linkers[view]
