"""Routes that need no earlier answer: the opening screen, completion, holdings, nodes, and the staff's log."""

import threading
from collections.abc import Callable
from typing import Generic, TypeVar
from weakref import WeakKeyDictionary

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from actions.completion import Completer, Completion
from actions.holding_page import HoldingPage, holding_page
from actions.replies import LONGEST_QUESTION
from actions.subgraphs import Subgraph, around_node
from bot.api_errors import ApiError, reporting_outages
from bot.api_requests import read_request
from bot.assistant import Exchange
from bot.web.examples import examples
from bot.web.question_log import Unanswered
from bot.web.service import Service, described, json_response
from cypher_templates.conditions import Name
from cypher_templates.query import Query
from geology.ontology import TYPES
from graph_store.names import Names

T = TypeVar("T")


class Opening(BaseModel):
    holdings: int = Field(description="How many can be asked about.")
    examples: list[str]
    types: dict[str, str] = Field(description="The Chinese name of each type.")
    longest_question: int
    logs_questions: bool


class CompleteRequest(BaseModel, strict=True):
    text: str = Field(max_length=LONGEST_QUESTION, description="The question up to the cursor.")


class Completions(BaseModel):
    completions: list[Completion]


class HoldingRequest(BaseModel, strict=True):
    id: Name = Field(description="The 档号, as an answer gives it.")


class NodeRequest(BaseModel, strict=True):
    type: str
    name: Name
    offset: int = Field(default=0, ge=0, le=10**8, description="The previous reply's `shown`.")


class UnansweredQuestions(BaseModel):
    size: int = Field(description="The most that are kept; 0 if the log is off.")
    questions: list[Unanswered]


class _PerView(Generic[T]):
    """Made once for each view, and let go with it."""

    def __init__(self, make: Callable[[Exchange], T]) -> None:
        self._make = make
        self._made: WeakKeyDictionary[Names, T] = WeakKeyDictionary()
        self._lock = threading.Lock()

    def __call__(self, exchange: Exchange) -> T:
        with self._lock:
            if exchange.names not in self._made:
                self._made[exchange.names] = self._make(exchange)
            return self._made[exchange.names]


def archive_routes(service: Service) -> APIRouter:
    router = APIRouter(prefix="/api/v1")
    completer = _PerView(lambda exchange: Completer(exchange.names, exchange.hierarchy))
    opening = _PerView(lambda exchange: _opening(exchange, service.log is not None))

    @router.get("/opening", operation_id="opening", **described(Opening))
    async def open(request: Request) -> Response:
        """What a conversation starts with."""
        return json_response(await service.on_view(service.gate.admit(request), opening))

    @router.post("/complete", operation_id="complete", **described(Completions, CompleteRequest))
    async def complete(request: Request) -> Response:
        """Names that the end of the text may be part of."""
        staff = service.gate.admit(request)
        asked = await read_request(request, CompleteRequest)
        found = await service.on_view(staff, lambda exchange: completer(exchange).complete(asked.text))
        return json_response(Completions(completions=found))

    @router.post("/holding", operation_id="holding", **described(HoldingPage, HoldingRequest, "not_found"))
    async def holding(request: Request) -> Response:
        """One holding's facts, each with where it was read."""
        staff = service.gate.admit(request)
        asked = await read_request(request, HoldingRequest)
        if not (page := await service.on_view(staff, lambda exchange: holding_page(asked.id, exchange.results))):
            raise ApiError("not_found", "没有这个档号的资料。")
        return json_response(page)

    @router.post("/node", operation_id="node", **described(Subgraph, NodeRequest, "not_found"))
    async def node(request: Request) -> Response:
        """A few of one node's edges."""
        staff = service.gate.admit(request)
        asked = await read_request(request, NodeRequest)
        drawn = await service.on_view(staff, lambda it: around_node(asked.type, asked.name, asked.offset, it.results))
        if not drawn:
            raise ApiError("not_found", "图谱里没有这个节点。")
        return json_response(drawn)

    @router.delete("/unanswered", operation_id="clear_unanswered", **described(UnansweredQuestions))
    @router.get("/unanswered", operation_id="unanswered", **described(UnansweredQuestions))
    async def unanswered(request: Request) -> Response:
        """For staff: visitors' questions that were declined or found nothing. DELETE forgets them."""
        service.gate.admit_staff(request)
        if not (log := service.log):
            return json_response(UnansweredQuestions(size=0, questions=[]))
        with reporting_outages(staff=True):
            if request.method == "DELETE":
                await run_in_threadpool(log.clear)
            return json_response(UnansweredQuestions(size=log.size, questions=await run_in_threadpool(log.entries)))

    return router


def _opening(exchange: Exchange, logs_questions: bool) -> Opening:
    return Opening(
        holdings=exchange.results.count(Query()),
        examples=examples(exchange),
        types={key: type.chinese for key, type in TYPES.items()},
        longest_question=LONGEST_QUESTION,
        logs_questions=logs_questions,
    )
