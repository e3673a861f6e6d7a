"""Publishing a build: stage its views beside the live ones, switch the manifest, retire the rest."""

import hashlib
import json
import logging
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from geology.errors import DiwenError, UnavailableError
from graph_store import names
from graph_store.contents import Contents
from graph_store.folder import Manifest, archive_id, read_manifest, sync, views_folder, write_manifest
from graph_store.interface import Store
from graph_store.schema import edge_tables, node_tables
from graph_store.stores import Neo4jAccess, open_store
from graph_store.views import View

_log = logging.getLogger(__name__)

_HASHED_ROWS = 10_000


def publish(data: Path, public: Contents, staff: Contents, neo4j: Neo4jAccess | None) -> None:
    """Makes these the live views, or fails and leaves the earlier ones live. The caller holds the build lock."""
    live = read_manifest(data)
    try:
        data.mkdir(mode=0o700, parents=True, exist_ok=True)
        views_folder(data).mkdir(mode=0o700, exist_ok=True)
        archive = archive_id(data)
        with closing(open_store(neo4j)) as store:
            store.check()
            try:
                public_id = _stage(store, data, archive, public)
                staff_id = public_id if staff == public else _stage(store, data, archive, staff)
                if (manifest := Manifest(store.name, public_id, staff_id)) != live:
                    write_manifest(data, manifest)
            except Exception:
                _retire(store, data, archive, quietly=True)
                raise
            _retire(store, data, archive, quietly=False)
    except (OSError, sqlite3.OperationalError) as error:
        raise UnavailableError(f"无法写入数据目录 {data}，请检查磁盘空间和权限：{error}") from error


def _view_id(store: Store, archive: str, contents: Contents) -> str:
    """The archive's id, then a hash of the schema and contents that does not depend on their order."""
    digest = hashlib.sha256(f"{archive} {store.name} {names.TABLES}".encode())
    for *heading, rows in (
        *node_tables(contents),
        *edge_tables(contents),
        *((type, list(spellings.items())) for type, spellings in sorted(contents.spellings.items()) if spellings),
    ):
        digest.update(json.dumps(heading).encode())
        ordered = sorted(rows)
        for start in range(0, len(ordered), _HASHED_ROWS):
            digest.update(json.dumps(ordered[start : start + _HASHED_ROWS], check_circular=False).encode())
    return archive + digest.hexdigest()[:16]


def _stage(store: Store, data: Path, archive: str, contents: Contents) -> str:
    view_id = _view_id(store, archive, contents)
    if _is_whole(store, data, view_id):
        return view_id
    folder = views_folder(data) / view_id
    draft = folder.with_suffix(".partial")
    _remove(draft)
    draft.mkdir(mode=0o700)
    store.load(view_id, draft, contents)
    names.write_names(draft, contents)
    for file in draft.iterdir():
        file.chmod(0o600)
        sync(file)
    sync(draft)
    _remove(folder)
    draft.rename(folder)
    sync(folder.parent)
    return view_id


def _is_whole(store: Store, data: Path, view_id: str) -> bool:
    try:
        with closing(View(store, data, view_id)) as view:
            view.check()
    except UnavailableError:
        return False
    return True


def _retire(store: Store, data: Path, archive: str, quietly: bool) -> None:
    """Removes all that the manifest on disk does not name. What cannot go now goes with the next build."""
    try:
        live = read_manifest(data)
        keep = live.view_ids if live else set()
        for folder in list(views_folder(data).iterdir()):
            if folder.name not in keep:
                _remove(folder)
        store.retire(archive, keep)
    except (DiwenError, OSError) as error:
        if not quietly:
            _log.warning("新图谱已经启用，但旧图谱未能清除，下次建图时会再清除：%s", error)


def _remove(folder: Path) -> None:
    if folder.is_dir():
        shutil.rmtree(folder)
