"""Reads the text of a report, page by page, from a txt, Word or PDF file."""

import io
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from geology.errors import InputError
from kg_builder.office_files import locked, naming_damage, open_package
from kg_builder.secrecy import is_marked_secret
from kg_builder.sources import shown
from kg_builder.text_files import read_text

MAX_MEGABYTES = 1000
MAX_PAGES = 5000
MAX_CHARACTERS = 5_000_000
_LEAST_CHARACTERS = 10
"""A scanned page may still have its number or a stamp as text."""

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


def read_pages(path: Path, content: bytes, notices: list[str]) -> list[str]:
    """A file that does not know its pages gives one."""
    suffix = path.suffix.lower()
    if suffix == ".txt":
        texts = iter(read_text(path).split("\f"))
    else:
        texts = _pdf_pages(path, content) if suffix == ".pdf" else _word_pages(path, content)
    pages, length = [], 0
    for page in texts:
        pages.append(page)
        length += len(page)
        if len(pages) > MAX_PAGES or length > MAX_CHARACTERS:
            raise InputError(f"{shown(path)} 超过了 {MAX_PAGES} 页或 {MAX_CHARACTERS} 字的上限，请拆成几个文件。")
    least = _LEAST_CHARACTERS if suffix == ".pdf" else 1
    blank = [str(number) for number, page in enumerate(pages, 1) if len("".join(page.split())) < least]
    if len(blank) == len(pages):
        raise InputError(f"{shown(path)} 里没有文字，可能是扫描件。请先做文字识别（OCR）。")
    if blank and suffix == ".pdf":
        notices.append(
            f"{shown(path)} 的 {len(pages)} 页中有 {len(blank)} 页没有文字（如第 {'、'.join(blank[:5])} 页），"
            "可能是扫描页或图件，其内容检索不到。"
        )
    return pages


def _pdf_pages(path: Path, content: bytes) -> Iterator[str]:
    import pypdfium2

    try:
        document = pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as error:
        if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
            raise locked(path) from error
        with naming_damage(path, "PDF"):
            raise
    with closing(document):
        for number in range(len(document)):
            with naming_damage(path, "PDF"), closing(document[number]) as page:
                text = page.get_textpage().get_text_bounded()
            yield text


def _word_pages(path: Path, content: bytes) -> Iterator[str]:
    """The pages are those of Word's last layout. A table's row is one line."""
    import docx

    with naming_damage(path, "Word"):
        open_package(path, content)
        document = docx.Document(io.BytesIO(content))
        body = document.element.body
        margins = [
            "".join(text.text or "" for text in paragraph.iter(_WORD + "t"))
            for link in document.part.rels.values()
            if link.reltype.endswith(("/header", "/footer"))
            for paragraph in link.target_part.element.iter(_WORD + "p")
        ]
    # A text box is stored twice, once for older versions of Word.
    for copy in body.xpath(".//*[local-name()='Fallback']"):
        copy.clear()
    # Of the page headers and footers, only a grade is wanted.
    pieces = [line + "\n" for line in dict.fromkeys(margins) if is_marked_secret([line])]
    for element in body.iter(*(_WORD + tag for tag in ("p", "tr", "t", "tab", "br", "lastRenderedPageBreak"))):
        tag = element.tag.removeprefix(_WORD)
        in_cell = tag == "p" and element.getparent().tag == _WORD + "tc"
        if tag == "t":
            pieces.append(element.text or "")
        else:
            pieces.append(" " if tag == "tab" or in_cell else "\f" if tag == "lastRenderedPageBreak" else "\n")
    yield from "".join(pieces).split("\f")
