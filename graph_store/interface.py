"""What the embedded store and Neo4j both provide."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from geology.errors import UnavailableError
from graph_store.contents import Contents

Row = tuple[Any, ...]

QUERY_SECONDS = 10.0


@dataclass(frozen=True)
class Neo4jAccess:
    uri: str
    username: str
    password: str = field(repr=False)


class QueryTimeoutError(UnavailableError):
    def __init__(self) -> None:
        super().__init__(f"查询超过 {QUERY_SECONDS:g} 秒仍未完成，已经中止。请增加条件后再问，或稍后再试。")


class Graph(Protocol):
    """One view's graph, open for reading from any thread."""

    def run(self, cypher: str, params: Mapping[str, Any]) -> list[Row]: ...

    def as_run(self, cypher: str) -> str: ...

    def check(self) -> None:
        """Raises `UnavailableError` unless queries can be answered."""

    def close(self) -> None: ...


class Store(Protocol):
    name: str

    def check(self) -> None:
        """Raises `UnavailableError` unless the store can be reached."""

    def load(self, view_id: str, folder: Path, contents: Contents) -> None:
        """Loads a view beside the live ones, over whatever an earlier attempt left of it."""

    def open(self, view_id: str, folder: Path) -> Graph:
        """Waits for no network. Whether the view is whole is known once its `check` has passed."""

    def retire(self, archive: str, keep: Set[str]) -> None:
        """Removes what the archive's other views hold outside their folders."""

    def close(self) -> None: ...
