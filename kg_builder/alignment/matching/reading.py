"""Reads a catalogue, any other table with an id column, or a file of triples, as a graph."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from urllib.parse import unquote

from geology.errors import InputError
from geology.ontology import RELATIONS
from geology.unit_names import PLAIN, parse_unit
from kg_builder.alignment.matching.graphs import LABEL, Graph
from kg_builder.columns import Mapped
from kg_builder.entries import group_entries, read_entries
from kg_builder.files import read_tables
from kg_builder.headers import MAX_ROWS_ABOVE_HEADER, NoHeaderError
from kg_builder.records import RecordReader
from kg_builder.sources import Source, Table, shown
from kg_builder.summary import Summary
from kg_builder.text_files import read_text

_ID_HEADERS = ("id", "编号")
_LABELS = frozenset("title name label preflabel 名称 题名 标题".split())
_TRIPLE_HEADER = re.compile("(?:subject|head|s|h|主语|头实体|实体1?) (?:predicate|relation|p|r|谓语|谓词|关系|属性) .*")
_LIST_SEPARATOR = re.compile(r",\s|(?<!&#\d{3})(?<!&#\d{4});|[，；、|]")
_REPEATING = 0.8
"""A column with fewer distinct values than this share names entities, not literals."""

Triple = tuple[str, str, str, bool]
"""The last says whether the object is an entity."""


def read_graph(path: Path, mapped: Mapped) -> Graph:
    graph = Graph(shown(path))
    if path.suffix.lower() in (".nt", ".ttl"):
        _add_triples(graph, _read_rdf(path))
    else:
        try:
            _add_catalogue(graph, path, read_tables(path, mapped, Summary()), mapped)
        except NoHeaderError as error:
            if error.resembles_catalogue or path.suffix.lower() not in (".csv", ".tsv", ".txt"):
                raise
            _add_rows(graph, read_text(path))
    if not graph.titles:
        raise InputError(f"{graph.name} 里没有可以对齐的记录。目录的每一行都要有档号和题名。")
    return graph


def _add_catalogue(graph: Graph, path: Path, tables: Iterable[Table], mapped: Mapped) -> None:
    """Cells are read as a build reads them, so that 1985.6 is 1985 and 和丰县 has its full name."""
    entries = (entry for table in tables for entry in read_entries(Source(path, False, *table, mapped)))
    reader = RecordReader(defaultdict(list))
    for listed in group_entries(entry for entry in entries if entry.id).values():
        if reading := reader.read(listed):
            holding = reading.staff.holding
            entity = graph.entity(holding.name)
            graph.titles[entity] = holding.title
            graph.describe(entity, LABEL, holding.title)
            for relation, type, value in reading.staff.facts:
                if type == "year":
                    graph.describe(entity, RELATIONS[relation].chinese, value)
                elif type != "secrecy":
                    name = _unit(value) if type == "organisation" else value
                    graph.link(entity, RELATIONS[relation].chinese, type, name)


def _unit(name: str) -> str:
    """One spelling for 新疆地矿局6队 and 第六地质大队: its last part, which is all that two archives agree on."""
    parts = parse_unit(name).parts
    return f"{parts[-1].number or ''}{parts[-1].kind.removeprefix(PLAIN)}{parts[-1].form}" if parts else name


def _add_rows(graph: Graph, text: str) -> None:
    for separator in "\t,;":
        rows = list(read_rows(graph.name, text[:20_000], separator, strict=False))[:MAX_ROWS_ABOVE_HEADER]
        is_header = [len(row) > 1 and any(cell.lower() in _ID_HEADERS for cell in row) for _, row in rows]
        if True in is_header[:5] and not (is_header.count(True) > 1 and len(rows[0][1]) == 3):
            return _add_table(graph, list(read_rows(graph.name, text, separator))[is_header.index(True) :])
        if 2 * sum(len(cells) >= 3 and not any(cells[3:]) for _, cells in rows) >= len(rows) > 0:
            return _add_triples(graph, plain_triples(graph.name, list(read_rows(graph.name, text, separator))))
    raise InputError(f"{graph.name} 不是目录（要有档号和题名两列），不是有 id 列的表格，也不是每行三列的三元组。")


def read_rows(name: str, text: str, separator: str, strict: bool = True) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict)
    try:
        for cells in reader:
            if any(cells := [cell.strip() for cell in cells]):
                yield reader.line_num, cells
    except csv.Error as error:
        raise InputError(f"{name} 第 {reader.line_num} 行附近的英文双引号不成对，或单元格太长。请改正。") from error


def _add_table(graph: Graph, numbered: Sequence[tuple[int, list[str]]]) -> None:
    (_, header), *rows = numbered
    for number, cells in rows:
        if any(cells[len(header) :]):
            raise InputError(f"{graph.name} 第 {number} 行的单元格比表头多。请给含有分隔符的单元格加上英文双引号。")
    padded = [cells + [""] * len(header) for _, cells in rows if cells != header]
    columns = {name: [cells[at] for cells in padded] for at, name in enumerate(header) if name}
    ids = columns.pop(next(name for name in header if name.lower() in _ID_HEADERS))
    if not (columns and ids):
        return
    if "" in ids or len(set(ids)) < len(ids):
        raise InputError(f"{graph.name} 的 id 列有空白或重复的值。请让每行各有一个 id。")
    label = max(columns, key=lambda name: (name.lower() in _LABELS, len(set(columns[name]))))
    entities = [graph.entity(id) for id in ids]
    graph.titles.update(zip(entities, columns[label], strict=True))
    for name, cells in columns.items():
        lists = [_LIST_SEPARATOR.split(cell) for cell in cells]
        values = [value.strip() for found in lists for value in found]
        repeats = len(set(values)) < _REPEATING * len(values) and any(map(str.isalpha, "".join(values[:100])))
        for entity, cell, found in zip(entities, cells, lists, strict=True):
            if name == label or not repeats:
                graph.describe(entity, LABEL if name == label else name, cell)
            else:
                for value in found:
                    graph.link(entity, name, name, value)


def plain_triples(name: str, rows: Sequence[tuple[int, list[str]]]) -> list[Triple]:
    """An object is an entity if it is a subject too."""
    for number, cells in rows:
        if len(cells) < 3 or any(cells[3:]) or not all(cells[:2]):
            raise InputError(f"{name} 第 {number} 行不是三列。三元组的每行应是主语、谓词、宾语。")
    triples = [cells for _, cells in rows if not _TRIPLE_HEADER.fullmatch(" ".join(cells).lower())]
    subjects = {cells[0] for cells in triples}
    return [(head, predicate, tail, tail in subjects and tail != head) for head, predicate, tail, *_ in triples]


def _read_rdf(path: Path) -> list[Triple]:
    import rdflib

    try:
        triples = rdflib.Graph().parse(data=read_text(path), format="turtle")
    except (SyntaxError, ValueError, IndexError, AssertionError, RecursionError) as error:
        raise InputError(f"{shown(path)} 不是有效的 N-Triples 或 Turtle：{str(error)[:200]}") from error
    return sorted((str(head), str(by), str(tail), not isinstance(tail, rdflib.Literal)) for head, by, tail in triples)


def _add_triples(graph: Graph, triples: Sequence[Triple]) -> None:
    for head, address, tail, is_entity in triples:
        entity, predicate = graph.entity(head), _local_name(address)
        if is_entity:
            graph.relations.append((entity, predicate, graph.entity(tail)))
        elif predicate.lower() in _LABELS:
            graph.titles.setdefault(entity, tail)
            graph.describe(entity, LABEL, tail)
        else:
            graph.describe(entity, predicate, tail)
    subjects = {head for head, *_ in triples}
    for entity, id in enumerate(graph.ids):
        if entity not in graph.titles:
            # An id with no digits may be the only name that its entity has. Q42 is none.
            name = "" if re.search(r"\d", _local_name(id)) and id.isascii() else _local_name(id)
            graph.describe(entity, LABEL, name)
            if id in subjects:
                graph.titles[entity] = name


def _local_name(address: str) -> str:
    return unquote(re.split("[/#]", address.strip("<>/"))[-1]) if "://" in address else address
