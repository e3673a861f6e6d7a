"""What Word and Excel files share: a zip archive, which is checked before any library unpacks it."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from geology.errors import InputError
from kg_builder.sources import shown

MAX_UNPACKED_MEGABYTES = 1000
MAX_EXPANSION = 200
_SMALL_BYTES = 20 * 2**20
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")


def locked(path: Path) -> InputError:
    return InputError(f"{shown(path)} 设有打开密码。请去掉密码后另存。")


@contextmanager
def naming_damage(path: Path, kind: str) -> Iterator[None]:
    """The parsers raise errors of a dozen kinds on a damaged file, and a Rust one may panic."""
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:
        raise InputError(f"{shown(path)} 已损坏，或不是 {kind} 文件。请用原来的软件打开后另存。") from error


def open_package(path: Path, content: bytes) -> zipfile.ZipFile:
    if not content.startswith(b"PK") and _ENCRYPTED in content:
        raise locked(path)
    package = zipfile.ZipFile(io.BytesIO(content))
    unpacked = sum(member.file_size for member in package.infolist())
    if unpacked > min(MAX_UNPACKED_MEGABYTES * 2**20, max(_SMALL_BYTES, MAX_EXPANSION * len(content))):
        raise InputError(
            f"{shown(path)} 解压后有 {unpacked >> 20} MB，超过了 {MAX_UNPACKED_MEGABYTES} MB "
            f"或原文件 {MAX_EXPANSION} 倍的上限。请拆成几个文件。"
        )
    return package
