"""Answers a message: the tagger and the reader make a request of it, and the actions carry that out."""

import threading
from collections.abc import Callable
from typing import TypeVar
from weakref import WeakKeyDictionary

from pydantic import JsonValue, ValidationError

from actions import refusals
from actions.conversation import Conversation, Request, remembered
from actions.linking import Linker
from actions.passages import has_text
from actions.replies import DEFAULT_LIMIT, LONGEST_QUESTION, MOST_ROWS, Reply
from actions.results import Results
from actions.turn import take_turn
from bot.reading.reader import read
from geology.errors import InputError
from geology.text import fold
from graph_store.views import Published, View
from ner_model.tagger import Tagger

T = TypeVar("T")


class Exchange:
    """One message's turn on one view, in the steps that a dialogue manager can take apart."""

    def __init__(self, tagger: Tagger, linker: Linker, view: View, context: JsonValue) -> None:
        self.names = view.names
        self._tagger = tagger
        self._linker = linker
        self.hierarchy = linker.hierarchy
        self.results = Results(view, linker.hierarchy)
        self._conversation = Conversation(context, self.results)
        self.memory = self._conversation.memory

    def answer(self, text: str, limit: int) -> Reply:
        try:
            return self.carry_out(self.read(text), text, limit)
        except refusals.Refusal as refusal:
            return self.refuse(refusal)

    def read(self, text: str) -> Request:
        """Takes folded text. Raises a `Refusal` rather than guess, as does `carry_out`."""
        try:
            parse, has_reports = self._tagger.parse(text), has_text(self.results.view)
            return read(parse, self._linker, self._conversation, has_reports=has_reports)
        except ValidationError:
            raise refusals.too_involved() from None

    def carry_out(self, request: Request, text: str, limit: int) -> Reply:
        try:
            return take_turn(request, text, self._conversation, self.results, limit)
        except ValidationError:
            raise refusals.too_involved() from None

    def refuse(self, refusal: refusals.Refusal) -> Reply:
        refusal.reply.context = remembered(self._conversation.memory)
        return refusal.reply


class Assistant:
    """Keeps no conversation, and is safe to share between threads."""

    def __init__(self, published: Published, tagger: Tagger | None = None) -> None:
        self._published = published
        self.tagger = tagger or Tagger()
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
        return self.exchange(context, staff, lambda exchange: exchange.answer(text, limit))

    def exchange(self, context: JsonValue, staff: bool, act: Callable[[Exchange], T]) -> T:
        """The result of `act`, which is run again if another build is published meanwhile."""
        return self._published.read(staff, lambda view: act(Exchange(self.tagger, self._linker(view), view, context)))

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
