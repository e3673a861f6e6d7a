"""The staff's review of merges and inferred facts."""

import asyncio
from collections.abc import Callable
from typing import Annotated, Literal, TypeVar

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from bot.api_errors import ApiError, reporting_outages
from bot.api_requests import read_request
from bot.web.service import Service, described, json_response
from geology.errors import InputError
from kg_builder.review.decisions import Kind
from kg_builder.review.desk import Desk, Entry, Shelf

T = TypeVar("T")

PAGE = 50


class ShelfRequest(BaseModel, strict=True):
    shelf: Shelf = "waiting"
    kind: Kind | None = None
    offset: int = Field(default=0, ge=0, le=10**8)


class DecideRequest(BaseModel, strict=True):
    action: Literal["accept", "reject", "undo"]
    ids: list[Annotated[str, Field(max_length=20)]] = Field(min_length=1, max_length=PAGE)
    release: bool = Field(default=False, description="Whether visitors may see the accepted facts too.")


class ReviewItem(BaseModel):
    id: str
    kind: Kind
    proposal: str
    holding: str | None
    title: str
    score: float
    reason: str
    effect: str = Field(description="What its decision comes to now; empty if there is none.")
    time: str


class ReviewItems(BaseModel):
    total: int
    items: list[ReviewItem]


def review_routes(service: Service, desk: Desk) -> APIRouter:
    router = APIRouter(prefix="/api/v1")
    # Two reviewers wait for each other, rather than one being told that a build is running.
    turn = asyncio.Lock()

    async def at_desk(act: Callable[[], T]) -> T:
        with reporting_outages(staff=True):
            try:
                async with turn:
                    return await run_in_threadpool(act)
            except InputError as error:
                raise ApiError("invalid_request", str(error)) from None

    @router.post("/review", operation_id="review", **described(ReviewItems, ShelfRequest))
    async def review(request: Request) -> Response:
        """For staff: a page of what waits, of what builds merged by themselves, or of what was decided."""
        service.gate.admit_staff(request)
        asked = await read_request(request, ShelfRequest)
        entries = [
            entry for entry in await at_desk(lambda: desk.entries(asked.shelf)) if asked.kind in (None, entry.kind)
        ]
        return _listed(entries[asked.offset : asked.offset + PAGE], len(entries))

    @router.post("/decide", operation_id="decide", **described(ReviewItems, DecideRequest))
    async def decide(request: Request) -> Response:
        """For staff: decides or undoes, and publishes the graph that results. Returns the decisions taken."""
        service.gate.admit_staff(request)
        asked = await read_request(request, DecideRequest)
        if asked.action == "undo":
            await at_desk(lambda: desk.undo(asked.ids))
            return _listed([], 0)
        entries = await at_desk(lambda: desk.decide(asked.ids, asked.action == "accept", asked.release))
        return _listed(entries, len(entries))

    return router


def _listed(entries: list[Entry], total: int) -> Response:
    return json_response(ReviewItems(total=total, items=[ReviewItem(**entry._asdict()) for entry in entries]))
