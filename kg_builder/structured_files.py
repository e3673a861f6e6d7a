"""Reads catalogues whose records name their own fields: JSON lines, a JSON list, and XML."""

import io
import json
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from geology.errors import InputError
from kg_builder.columns import Mapped, role_of
from kg_builder.headers import find_header
from kg_builder.sources import Row, Table, shown
from kg_builder.text_files import read_text

MAX_FIELDS = 500

Field = tuple[str, str]
_NAMING_ATTRIBUTES = ("name", "Name", "名称", "字段名")


def read_json(path: Path, mapped: Mapped | None = None) -> Table:
    """A row's number is its line or, in a list, its place."""
    text, name = read_text(path), shown(path)
    if text.lstrip().startswith("["):
        values = list(enumerate(_parse_json(text, name, 0), 1))
    else:
        lines = enumerate(io.StringIO(text, newline=None), 1)
        values = [(number, _parse_json(line.strip(), name, number - 1)) for number, line in lines if line.strip()]
    for number, value in values:
        if not isinstance(value, dict):
            raise InputError(f'{name} 第 {number} 条记录不是 JSON 对象。每条应形如 {{"档号": …, "题名": …}}。')
    return _table(((number, _json_fields("", value)) for number, value in values), name, mapped)


def read_xml(path: Path, mapped: Mapped | None = None) -> Table:
    """A record is the largest element that has one 档号. A row's number is its place among the records."""
    name = shown(path)
    try:
        root = ElementTree.fromstring(read_text(path).lstrip())
    except ParseError as error:
        raise InputError(f"{name} 第 {error.position[0]} 行不是完整的 XML。请重新导出。") from error
    except DefusedXmlException as error:
        raise InputError(f"{name} 定义了 XML 实体，它们可能无限展开，所以不予读取。请导出为不含实体的 XML。") from error
    return _table(enumerate(_XmlRecords(mapped).within(root, []), 1), name, mapped)


def _parse_json(text: str, name: str, lines_before: int) -> list[object]:
    try:
        # Numbers stay as written: 1985.10 is October.
        return json.loads(text, parse_float=str, parse_int=str)  # type: ignore[no-any-return]
    except json.JSONDecodeError as error:
        raise InputError(f"{name} 第 {lines_before + error.lineno} 行不是完整的 JSON。请改正或重新导出。") from error


def _json_fields(name: str, value: object) -> Iterator[Field]:
    if isinstance(value, dict):
        for key, inner in sorted(value.items(), key=lambda item: isinstance(item[1], dict | list)):
            yield from _json_fields(key, inner)
    elif isinstance(value, list):
        for inner in value:
            yield from _json_fields(name, inner)
    else:
        # An escape may spell half of a surrogate pair, which cannot be stored.
        yield name, "" if value is None else str(value).encode(errors="replace").decode()


class _XmlRecords:
    def __init__(self, mapped: Mapped | None) -> None:
        self._role = cache(lambda name: role_of(name, mapped))

    def within(self, element: Element, inherited: list[Field]) -> Iterator[list[Field]]:
        """The 密级 of an element holds for all the records inside it."""
        fields = self._fields([element])
        listed = [child for child in element if self._is_record(child)]
        kinds = {child.tag for child in listed}
        if not listed or (self._count_ids(fields) == 1 and sum(child.tag in kinds for child in element) == 1):
            yield fields + inherited
            return
        own = self._attributes(element) + self._fields([child for child in element if child.tag not in kinds])
        if self._count_ids(own):
            yield own + inherited
        inherited = inherited + [field for field in own if self._role(field[0]) == "secrecy"]
        for child in element:
            if child.tag in kinds:
                yield from self.within(child, inherited)

    def _is_record(self, element: Element) -> bool:
        """Whether it holds a 档号, and is more than that field itself."""
        return (len(element) > 0 or len(element.attrib) > 1) and self._count_ids(self._fields([element])) > 0

    def _count_ids(self, fields: list[Field]) -> int:
        return sum(self._role(name) == "id" for name, _ in fields)

    def _fields(self, elements: list[Element]) -> list[Field]:
        """Level by level, so that a holding's own title comes before those of its items."""
        fields: list[Field] = []
        level = [(element, "") for element in elements]
        while level:
            below = []
            for element, outer in level:
                name = next(filter(None, map(element.get, _NAMING_ATTRIBUTES)), _local(element.tag))
                # <编著者><姓名>…</姓名></编著者> is a list of authors.
                name = outer if self._role(outer) and not self._role(name) else name
                fields += self._attributes(element)
                if len(element):
                    below += [(child, name) for child in element]
                elif element.text or self._role(name):
                    fields.append((name, element.text or element.get("value", "")))
            level = below
        return fields

    def _attributes(self, element: Element) -> list[Field]:
        return [(_local(name), value) for name, value in element.items() if name not in (*_NAMING_ATTRIBUTES, "value")]


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _table(records: Iterable[tuple[int, Iterable[Field]]], name: str, mapped: Mapped | None) -> Table:
    """A field that a record repeats is a list, except for its 档号 and title."""
    is_single = cache(lambda field: role_of(field, mapped) in ("id", "title"))
    header: dict[str, None] = {}
    found = []
    for number, fields in records:
        values: dict[str, dict[str, None]] = {}
        for field, value in fields:
            if field not in values or not is_single(field):
                values.setdefault(field, {})[value] = None
        header.update(dict.fromkeys(values))
        if len(header) > MAX_FIELDS:
            raise InputError(f"{name} 的字段超过了 {MAX_FIELDS} 种的上限。每条记录应使用同一套字段名。")
        found.append((number, values))
    find_header([Row(1, list(header))], name, mapped)
    rows = [Row(number, ["、".join(values.get(field, ())) for field in header]) for number, values in found]
    return Table(list(header), [row for row in rows if any(map(str.strip, row.cells))])
