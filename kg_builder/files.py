"""Sorts the paths given to a build into catalogues, which it reads, and reports."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from geology.errors import InputError
from kg_builder.columns import Mapped
from kg_builder.csv_files import read_csv
from kg_builder.headers import NoHeaderError
from kg_builder.sources import Source, Table, shown
from kg_builder.summary import Summary

_WORKBOOKS = (".xlsx", ".xlsm", ".xls")
_JSON = (".jsonl", ".ndjson", ".json")
_CATALOGUES = (".csv", ".tsv", ".xml", *_JSON, *_WORKBOOKS)
_REPORTS = (".txt", ".docx", ".pdf")
_OTHER_FORMATS = ".et .ods .doc .wps .rtf .caj .zip .rar .7z .gz .mdb .dbf .jpg .png .tif .tiff".split()
_FOLDERS_ABOVE_A_FILE = 2


class ReportFile(NamedTuple):
    path: Path
    """Absolute, with links resolved."""
    names: tuple[str, ...]
    """Of the folders that may say which holding it belongs to, and last its own."""


@dataclass
class Inputs:
    sources: list[Source] = field(default_factory=list)
    reports: list[ReportFile] = field(default_factory=list)
    folders: list[Path] = field(default_factory=list)
    files: set[Path] = field(default_factory=set)
    """All that were given or found, readable or not."""
    has_catalogues: bool = False
    """Readable or not."""


def read_inputs(paths: Iterable[Path], data: Path, public: bool, mapped: Mapped, summary: Summary) -> Inputs:
    """A file that cannot be read is left out, and named in the summary."""
    inputs = Inputs()
    files: dict[Path, tuple[Path, Path | None]] = {}
    for path in paths:
        try:
            if path.is_dir():
                inputs.folders.append(path.resolve())
                for file in _files_in(path, data):
                    files.setdefault(file.resolve(), (file, path))
            elif path.is_file():
                files[path.resolve()] = path, None
            else:
                raise InputError(f"找不到文件 {shown(path)}，请检查路径。")
        except OSError as error:
            raise InputError(f"无法读取 {shown(path)}：{error.strerror}。请检查路径和权限。") from error

    inputs.files.update(files)
    for resolved, (file, folder) in files.items():
        suffix = file.suffix.lower()
        if folder and suffix not in (*_CATALOGUES, *_REPORTS):
            summary.ignored_files.append(shown(file))
            continue
        try:
            tables = [] if suffix in (".docx", ".pdf") else read_tables(file, mapped, summary)
        except NoHeaderError as error:
            tables = []
            # A catalogue must not be taken for a report, whose text could be released with its secret rows.
            if suffix != ".txt" or (error.is_table and error.resembles_catalogue):
                if folder and not error.resembles_catalogue:
                    summary.ignored_files.append(shown(file))
                else:
                    summary.failures.append(str(error))
                    inputs.has_catalogues = True
                continue
        except InputError as error:
            summary.failures.append(str(error))
            inputs.has_catalogues |= suffix != ".txt"
            continue
        inputs.sources += (Source(resolved, public, *table, mapped) for table in tables)
        inputs.has_catalogues |= bool(tables)
        if not tables:
            inputs.reports.append(ReportFile(resolved, _names(file, folder)))
    return inputs


def _files_in(folder: Path, data: Path) -> Iterator[Path]:
    data = data.resolve()
    for file in sorted(folder.rglob("*")):
        hidden = any(part.startswith((".", "~$")) for part in file.relative_to(folder).parts)
        if not hidden and file.is_file() and (folder.resolve() == data or not file.resolve().is_relative_to(data)):
            yield file


def _names(file: Path, folder: Path | None) -> tuple[str, ...]:
    if folder:
        return tuple(map(shown, (folder.resolve().name, *file.relative_to(folder).parts)))
    return tuple(map(shown, (*file.parent.resolve().parts[1:][-_FOLDERS_ABOVE_A_FILE:], file.name)))


def read_tables(file: Path, mapped: Mapped, summary: Summary) -> list[Table]:
    """Each library is imported only for a file that needs it."""
    suffix = file.suffix.lower()
    if suffix in _OTHER_FORMATS:
        raise InputError(f"不支持 {suffix} 格式：{shown(file)}。目录请另存为 xlsx 或 CSV，报告请另存为 docx 或 PDF。")
    if suffix in _WORKBOOKS:
        from kg_builder.workbooks import read_workbook

        return read_workbook(file, mapped, summary.notices)
    if suffix in (".xml", *_JSON):
        from kg_builder.structured_files import read_json, read_xml

        try:
            return [(read_xml if suffix == ".xml" else read_json)(file, mapped)]
        except RecursionError as error:
            raise InputError(f"{shown(file)} 嵌套的层数太多，不像是目录。") from error
    return [read_csv(file, mapped)]
