"""What a build keeps in the data folder, and the manifest that says which views are live.

published.json      the manifest
archive-id          random; tells this archive's views from others' in a shared Neo4j
views/<view id>/    the view's name table and text index, and its graph if embedded
"""

import json
import os
import re
import secrets
from pathlib import Path
from typing import NamedTuple

from geology.errors import InputError

FORMAT_VERSION = 2
MANIFEST = "published.json"


class Manifest(NamedTuple):
    store: str
    public: str
    staff: str
    pending: "Manifest | None" = None
    """Stands while a revision is being committed. It is the live one if the store says that the commit took effect."""

    @property
    def view_ids(self) -> set[str]:
        return {self.public, self.staff}


def views_folder(data: Path) -> Path:
    return data / "views"


def read_manifest(data: Path) -> Manifest | None:
    """None until the first build is published."""
    path = data / MANIFEST
    try:
        fields = json.loads(path.read_bytes())
        if (version := fields.pop("format")) != FORMAT_VERSION:
            advice = "请升级 diwen。" if version > FORMAT_VERSION else "请换一个数据目录重新建图。"
            raise InputError(f"数据目录 {data} 的格式是第 {version} 版，本程序只能读第 {FORMAT_VERSION} 版。{advice}")
        pending = fields.pop("pending")
        return Manifest(**fields, pending=Manifest(*pending) if pending else None)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise InputError(f"无法读取 {path}（{error.strerror}）。请以建图的用户身份运行。") from error
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise InputError(f"{path} 已损坏。请删除它，再重新运行 diwen build。") from error


def write_manifest(data: Path, manifest: Manifest) -> None:
    _replace(data / MANIFEST, json.dumps({"format": FORMAT_VERSION, **manifest._asdict()}))


def manifest_stamp(data: Path) -> tuple[int, int] | None:
    """Changes whenever the manifest is replaced, even by one that names the same views."""
    try:
        status = (data / MANIFEST).stat()
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns


def archive_id(data: Path) -> str:
    """Made on first use, before anything is loaded under it, so that a killed build's remains can be found."""
    path = data / "archive-id"
    if not path.exists():
        _replace(path, secrets.token_hex(6))
    archive = path.read_text(encoding="ascii", errors="replace").strip()
    if not re.fullmatch("[0-9a-f]{12}", archive):
        raise InputError(f"{path} 已损坏。请删除它，再重新运行 diwen build。")
    return archive


def sync(path: Path) -> None:
    """Puts a file, or a folder's list of names, on the disk."""
    if os.name == "nt" and path.is_dir():
        return
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _replace(path: Path, text: str) -> None:
    draft = path.with_suffix(".partial")
    draft.touch(mode=0o600)
    draft.write_text(text + "\n", encoding="ascii")
    sync(draft)
    draft.replace(path)
    sync(path.parent)
