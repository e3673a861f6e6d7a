"""Publishing a build: stage its views beside the live ones, switch the manifest, retire the rest."""

import logging
import secrets
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path

from geology.errors import DiwenError, UnavailableError
from graph_store.contents import Contents, Revision
from graph_store.folder import Manifest, archive_id, read_manifest, sync, views_folder, write_manifest
from graph_store.interface import Staged, Store, settled
from graph_store.names import write_names
from graph_store.passages import write_passages
from graph_store.stores import Neo4jAccess, open_store
from graph_store.views import View

_log = logging.getLogger(__name__)


def revisable_views(data: Path, neo4j: Neo4jAccess | None) -> set[str]:
    """The ids of the live views that this store holds whole."""
    manifest = read_manifest(data)
    with closing(open_store(neo4j)) as store:
        if manifest is None or manifest.store != store.name:
            return set()
        return {view_id for view_id in settled(manifest, store).view_ids if _is_whole(store, data, view_id)}


def publish(
    data: Path,
    public: Contents | Revision,
    staff: Contents | Revision,
    neo4j: Neo4jAccess | None,
    before_switch: Callable[[Manifest], None] = lambda manifest: None,
) -> None:
    """Makes these the live views, or fails and leaves the earlier ones live. The caller holds the build lock.

    One object given twice is one view. Two revisions need two bases, since a store may revise in place.
    """
    found = read_manifest(data)
    with _naming_disk_faults(data):
        data.mkdir(mode=0o700, parents=True, exist_ok=True)
        views_folder(data).mkdir(mode=0o700, exist_ok=True)
        archive = archive_id(data)
        with closing(open_store(neo4j)) as store:
            store.check()
            live = settled(found, store) if found and found.store == store.name else found
            if live and live != found:
                write_manifest(data, live)
            # What a killed build left may be what has filled the disk.
            _retire(store, data, archive, quietly=True)
            try:
                revised: list[Staged] = []
                public_id = _stage(store, data, archive, public, revised)
                staff_id = public_id if staff is public else _stage(store, data, archive, staff, revised)
                _switch(store, data, live, Manifest(store.name, public_id, staff_id), revised, before_switch)
            except Exception:
                _retire(store, data, archive, quietly=True)
                raise
            _retire(store, data, archive, quietly=False)


@contextmanager
def _naming_disk_faults(data: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        raise UnavailableError(f"无法写入数据目录 {data}，请检查磁盘空间和权限：{error}") from error


def _stage(store: Store, data: Path, archive: str, view: Contents | Revision, revised: list[Staged]) -> str:
    """Writes the view's folder and returns its id. The graph of a revision is left to do, in `revised`."""
    if isinstance(view, Revision) and view.is_empty:
        return view.base
    stem = f"{view.base.partition('-')[0]}-" if isinstance(view, Revision) else archive
    folder = views_folder(data) / f"{stem}{secrets.token_hex(8)}"
    folder.mkdir(mode=0o700)
    if isinstance(view, Revision):
        revised.append(Staged(folder.name, folder, view))
        for write in write_names, write_passages:
            write(folder, view.added, view.removed, revised[-1].base_folder)
    else:
        store.load(folder.name, folder, view)
        write_names(folder, view)
        write_passages(folder, view)
    return folder.name


def _switch(
    store: Store,
    data: Path,
    live: Manifest | None,
    manifest: Manifest,
    revised: list[Staged],
    before_switch: Callable[[Manifest], None],
) -> None:
    with store.revising(revised) if revised else nullcontext(), _naming_disk_faults(data):
        for view_id in manifest.view_ids - (live.view_ids if live else set()):
            _seal(views_folder(data) / view_id)
        before_switch(manifest)
        if live and revised:
            write_manifest(data, live._replace(pending=manifest))
    if manifest != live:
        write_manifest(data, manifest)


def _seal(folder: Path) -> None:
    for file in folder.iterdir():
        file.chmod(0o600)
        sync(file)
    sync(folder)
    sync(folder.parent)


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
        keep = {id for manifest in (live, live and live.pending) if manifest for id in manifest.view_ids}
        for folder in list(views_folder(data).iterdir()):
            if folder.name not in keep and folder.is_dir():
                shutil.rmtree(folder)
        store.retire(archive, keep)
    except (DiwenError, OSError) as error:
        if not quietly:
            _log.warning("新图谱已经启用，但旧图谱未能清除，下次建图时会再清除：%s", error)
