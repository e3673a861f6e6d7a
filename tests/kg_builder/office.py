"""Small Excel, Word and PDF files, made as the tests need them."""

import io

import docx
import openpyxl
import xlwt
from docx.oxml import OxmlElement


def xlsx(sheets, then=lambda workbook: None):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    then(workbook)
    return _saved(workbook)


def xls(sheets):
    workbook = xlwt.Workbook()
    for name, rows in sheets.items():
        sheet = workbook.add_sheet(name)
        for top, row in enumerate(rows):
            for left, cell in enumerate(row):
                sheet.write(top, left, cell)
    return _saved(workbook)


def word(pages, table=()):
    document = docx.Document()
    for number, page in enumerate(pages):
        run = document.add_paragraph().add_run(page)
        if number:
            run.element.insert(0, OxmlElement("w:lastRenderedPageBreak"))
    for row in table:
        for cell, text in zip(document.add_table(1, len(row)).rows[0].cells, row, strict=True):
            cell.text = text
    return _saved(document)


def pdf(pages, password=False):
    """In STSong-Light, which readers supply themselves. Lines wrap at 30 characters."""
    font = (
        "<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts[<</Type/Font"
        "/Subtype/CIDFontType0/BaseFont/STSong-Light"
        "/FontDescriptor<</Type/FontDescriptor/FontName/STSong-Light/Flags 6>>"
        "/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>>>]>>"
    )
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>", font]
    for page in pages:
        lines = "".join(f"<{page[at : at + 30].encode('utf-16-be').hex()}> Tj T* " for at in range(0, len(page), 30))
        stream = f"BT /F 12 Tf 20 TL 50 780 Td {lines}ET"
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
        ]
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'11' * 32}>/U<{'22' * 32}>>>/ID[<00><00>]" * password
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R{lock}>>\n%%EOF\n".encode()


def _saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()
