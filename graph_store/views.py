"""Reading what a build published: each turn runs on one view of one build."""

import threading
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from geology.errors import InputError, UnavailableError
from graph_store.folder import Manifest, manifest_stamp, read_manifest, views_folder
from graph_store.interface import Row, Store, settled
from graph_store.names import Names
from graph_store.passages import Passages
from graph_store.stores import Neo4jAccess, open_store

T = TypeVar("T")

_ATTEMPTS = 5


class View:
    """The graph, name table and passages that one kind of reader may see."""

    def __init__(self, store: Store, data: Path, view_id: str) -> None:
        folder = views_folder(data) / view_id
        self.id = view_id
        self.names = Names(folder)
        self.passages = Passages(folder)
        self._graph = store.open(view_id, folder)

    def run(self, cypher: str, params: Mapping[str, Any]) -> list[Row]:
        """Takes the ontology's plain labels. Every pattern needs one: on Neo4j, labels keep it inside the view."""
        listed = {name: list(value) if isinstance(value, tuple) else value for name, value in params.items()}
        return self._graph.run(cypher, listed)

    def as_run(self, cypher: str) -> str:
        """The text that `run` sends to the store."""
        return self._graph.as_run(cypher)

    def check(self) -> None:
        self._graph.check()

    def close(self) -> None:
        self._graph.close()
        self.names.close()
        self.passages.close()


class Published:
    """Follows a data folder's live build. Safe to share between threads; opens nothing until it is read."""

    def __init__(self, data: Path, neo4j: Neo4jAccess | None) -> None:
        self._data = data
        self._neo4j = neo4j
        self._lock = threading.Lock()
        self._store: Store | None = None
        self._stamp: object = None
        self._manifest: Manifest | None = None
        self._views: dict[str, View] = {}

    def read(self, staff: bool, turn: Callable[[View], T]) -> T:
        """The result of `turn`, which is run again if another build is published meanwhile."""
        for _ in range(_ATTEMPTS):
            stamp = manifest_stamp(self._data)
            try:
                result = turn(self._view(staff, stamp))
            except Exception:
                if manifest_stamp(self._data) == stamp:
                    raise
            else:
                if manifest_stamp(self._data) == stamp:
                    return result
        raise UnavailableError("图谱正在连续更新，请稍后再试。")

    def check(self) -> None:
        """Raises a `DiwenError` unless both views can answer."""
        for staff in (False, True):
            self.read(staff, View.check)

    def close(self) -> None:
        """Call it when no turn is running."""
        with self._lock:
            while self._views:
                self._views.popitem()[1].close()
            if self._store:
                self._store.close()
                self._store = None

    def _view(self, staff: bool, stamp: object) -> View:
        with self._lock:
            if self._manifest is None or self._store is None or stamp != self._stamp:
                manifest = self._usable_manifest()
                self._store = self._store or open_store(self._neo4j)
                self._manifest, self._stamp = settled(manifest, self._store), stamp
                # Turns may still be using the others, which close when the last reference goes.
                self._views = {id: view for id, view in self._views.items() if id in self._manifest.view_ids}
            view_id = self._manifest.staff if staff else self._manifest.public
            if view_id not in self._views:
                self._views[view_id] = View(self._store, self._data, view_id)
            return self._views[view_id]

    def _usable_manifest(self) -> Manifest:
        manifest = read_manifest(self._data)
        if manifest is None:
            raise InputError(f"数据目录 {self._data} 里还没有图谱。请先运行 diwen build 目录文件 --data {self._data}")
        if manifest.store == "neo4j" and not self._neo4j:
            raise InputError(
                f"数据目录 {self._data} 的图谱建在 Neo4j 里，但没有设置 NEO4J_URI。"
                "请设置 NEO4J_URI、NEO4J_USERNAME 和 NEO4J_PASSWORD，或重新运行 diwen build 改用内嵌图库。"
            )
        if manifest.store != "neo4j" and self._neo4j:
            raise InputError(
                f"数据目录 {self._data} 的图谱建在内嵌图库里，但设置了 NEO4J_URI。"
                "请取消 NEO4J_URI，或重新运行 diwen build 把图谱载入 Neo4j。"
            )
        return manifest
