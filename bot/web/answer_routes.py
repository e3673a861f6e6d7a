"""Routes that start from an answer's `context`: refine it, or see it as a graph, a map or a file."""

import asyncio
import re
from typing import Any, Literal
from urllib.parse import quote

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from actions import refining
from actions.coverage import Coverage, coverage
from actions.refusals import Refusal
from actions.replies import DEFAULT_LIMIT, MOST_ROWS, Reply
from actions.subgraphs import Subgraph, behind_answer
from actions.tables import Table, whole_table
from bot.api_errors import ApiError
from bot.api_requests import read_request
from bot.assistant import Exchange
from bot.web import spreadsheets
from bot.web.service import HEADERS, Service, described, json_response, memory_of
from geology.errors import InputError


class AboutAnswer(BaseModel, strict=True):
    context: Any = Field(description="What the answer carried.")


class RefineRequest(AboutAnswer):
    remove: str | None = Field(default=None, description="The `id` of a chip.")
    narrow: str | None = Field(default=None, max_length=500, description="A group's `key`, or one of the `values`.")
    offset: int | None = Field(default=None, ge=0, le=10**8, description="Turns to the rows after so many.")
    limit: int = Field(default=DEFAULT_LIMIT, ge=1, le=MOST_ROWS)


class ExportRequest(AboutAnswer):
    format: Literal["xlsx", "csv"] = "xlsx"


def answer_routes(service: Service) -> APIRouter:
    router = APIRouter(prefix="/api/v1")
    # Large files wait for each other, and leave the threads and the memory to questions.
    downloading = {False: asyncio.Semaphore(2), True: asyncio.Semaphore(2)}

    @router.post("/refine", operation_id="refine", **described(Reply, RefineRequest))
    async def refine(request: Request) -> Response:
        """Answers again without one condition, for one bar or value, or from another row."""
        staff = service.gate.admit(request)
        asked = await read_request(request, RefineRequest)
        if [asked.remove, asked.narrow, asked.offset].count(None) != 2:
            raise ApiError("invalid_request", "remove、narrow 和 offset 须给出一个，且只能给一个。")
        reply = await service.on_view(staff, lambda exchange: _refined(exchange, asked), asked.context)
        if service.rasa:
            reply.context = service.rasa.with_memory(asked.context, reply.context)
        await service.add_display(staff, reply)
        return json_response(reply)

    @router.post("/graph", operation_id="graph", **described(Subgraph, AboutAnswer))
    async def graph(request: Request) -> Response:
        """A few of the answer's holdings, with their facts."""
        staff = service.gate.admit(request)
        asked = await read_request(request, AboutAnswer)
        drawn = await service.on_view(staff, lambda it: behind_answer(memory_of(it), it.results), asked.context)
        return json_response(drawn or Subgraph(nodes=[], edges=[], around=False, shown=0, total=0))

    @router.post("/map", operation_id="map", **described(Coverage, AboutAnswer))
    async def map(request: Request) -> Response:
        """The footprints of the answer's holdings."""
        staff = service.gate.admit(request)
        asked = await read_request(request, AboutAnswer)
        covered = await service.on_view(staff, lambda it: coverage(memory_of(it), it.results), asked.context)
        return json_response(covered)

    @router.post("/export", operation_id="export", response_class=Response, **described(None, ExportRequest))
    async def export(request: Request) -> Response:
        """The whole answer, as a file."""
        staff = service.gate.admit(request, download=True)
        asked = await read_request(request, ExportRequest)
        async with downloading[staff]:
            table = await service.on_view(staff, _table, asked.context)
            write = spreadsheets.as_xlsx if asked.format == "xlsx" else spreadsheets.as_csv
            content = await run_in_threadpool(write, table)
        name = quote(re.sub(r"\W+", "_", table.title)[:60].strip("_"))
        disposition = f"attachment; filename=diwen.{asked.format}; filename*=UTF-8''{name}.{asked.format}"
        headers = HEADERS | {"Content-Disposition": disposition}
        return Response(content, headers=headers, media_type=spreadsheets.MEDIA_TYPES[asked.format])

    return router


def _refined(exchange: Exchange, asked: RefineRequest) -> Reply:
    memory, results = memory_of(exchange), exchange.results
    try:
        if asked.remove is not None:
            return refining.remove(memory, asked.remove, results, asked.limit)
        if asked.narrow is not None:
            return refining.narrow(memory, asked.narrow, results, asked.limit)
        return refining.turn_to(memory, asked.offset or 0, results, asked.limit)
    except Refusal as refusal:
        return exchange.refuse(refusal)


def _table(exchange: Exchange) -> Table:
    try:
        return whole_table(memory_of(exchange).query, exchange.results)
    except InputError as error:
        raise ApiError("invalid_request", str(error)) from None
