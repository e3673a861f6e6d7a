"""What the embedded store and Neo4j both provide."""

from collections.abc import Mapping, Sequence, Set
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from geology.errors import UnavailableError
from graph_store.contents import Contents, Revision
from graph_store.folder import Manifest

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


class Staged(NamedTuple):
    """A revision, and the view that it makes."""

    view_id: str
    folder: Path
    revision: Revision

    @property
    def base_folder(self) -> Path:
        return self.folder.with_name(self.revision.base)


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
        """Loads a view beside the live ones."""

    def revising(self, staged: Sequence[Staged]) -> AbstractContextManager[None]:
        """The base views answer as before until the block succeeds; then all the revisions take effect at once."""

    def took_effect(self, pending: Manifest) -> bool:
        """Whether the revisions that make these views were committed. It waits for a commit that is under way."""

    def open(self, view_id: str, folder: Path) -> Graph:
        """Waits for no network. Whether the view is whole is known once its `check` has passed."""

    def retire(self, archive: str, keep: Set[str]) -> None:
        """Removes what the archive's other views hold outside their folders."""

    def close(self) -> None: ...


def settled(manifest: Manifest, store: Store) -> Manifest:
    """The views that are live, whether or not the build that wrote the manifest lived to finish."""
    if manifest.pending and store.took_effect(manifest.pending):
        return manifest.pending
    return manifest._replace(pending=None)
