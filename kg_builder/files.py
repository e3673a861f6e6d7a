"""Finds the catalogues among the paths given to a build, and reads each."""

from collections.abc import Iterable
from pathlib import Path

from geology.errors import InputError
from kg_builder.csv_files import read_csv
from kg_builder.sources import Source, shown
from kg_builder.summary import Summary

_CATALOGUE_SUFFIXES = (".csv", ".tsv")
_OTHER_FORMATS = ".xlsx .xls .xlsm .et .ods .json .jsonl .xml .doc .docx .wps .pdf .zip .rar .7z .gz .mdb .dbf".split()


def read_sources(paths: Iterable[Path], data: Path, public: bool, summary: Summary) -> list[Source]:
    files: dict[Path, Path] = {}
    for path in paths:
        try:
            files.update((file.resolve(), file) for file in _catalogues(path, data, summary))
        except OSError as error:
            raise InputError(f"无法读取 {shown(path)}：{error.strerror}。请检查路径和权限。") from error
    if not files:
        raise InputError("没有给出要读取的目录文件。")
    return [Source(resolved, public, *read_csv(file)) for resolved, file in files.items()]


def _catalogues(path: Path, data: Path, summary: Summary) -> list[Path]:
    if path.is_dir():
        return _catalogues_in(path, data, summary)
    if not path.is_file():
        raise InputError(f"找不到文件 {shown(path)}，请检查路径。")
    if path.suffix.lower() in _OTHER_FORMATS:
        raise InputError(f"暂不支持 {path.suffix} 格式：{shown(path)}。请把目录另存为 CSV 后再建图。")
    return [path]


def _catalogues_in(folder: Path, data: Path, summary: Summary) -> list[Path]:
    data, catalogues = data.resolve(), []
    for file in sorted(folder.rglob("*")):
        hidden = any(part.startswith((".", "~$")) for part in file.relative_to(folder).parts)
        if hidden or not file.is_file():
            continue
        if file.suffix.lower() in _CATALOGUE_SUFFIXES:
            catalogues.append(file)
        elif not file.resolve().is_relative_to(data):
            summary.ignored_files.append(shown(file))
    if not catalogues:
        raise InputError(f"文件夹 {shown(folder)} 里没有 CSV 或 TSV 目录文件。Excel 等其他格式请先另存为 CSV。")
    return catalogues
