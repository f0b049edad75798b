"""Makes this folder's files by editing and saving them in LibreOffice. Run it here, with Debian's python3-uno.

share.xlsx is not made here: it is what LWE cut from the sheet Sales of plan.xlsx.
"""
import struct
import subprocess
import tempfile
import time
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import uno
from com.sun.star.awt import Rectangle
from com.sun.star.beans import PropertyValue
from com.sun.star.connection import NoConnectException
from com.sun.star.lang import Locale
from com.sun.star.table import CellAddress

Uno = Any  # UNO objects have no static types.
FILTERS = {".xlsx": "Calc MS Excel 2007 XML", ".docx": "MS Word 2007 XML", ".pdf": "writer_pdf_Export",
           ".csv": "Text - txt - csv (StarCalc)"}


def options(**values: object) -> tuple[PropertyValue, ...]:
    return tuple(PropertyValue(Name=name, Value=value) for name, value in values.items())


def connect(profile: str) -> Uno:
    pipe = f"pipe,name={Path(profile).name};urp;"
    subprocess.Popen(["soffice", f"-env:UserInstallation=file://{profile}", "--headless", f"--accept={pipe}"])
    local = uno.getComponentContext()
    resolver = local.ServiceManager.createInstanceWithContext("com.sun.star.bridge.UnoUrlResolver", local)
    for _ in range(240):
        try:
            context = resolver.resolve(f"uno:{pipe}StarOffice.ComponentContext")
            return context.ServiceManager.createInstanceWithContext("com.sun.star.frame.Desktop", context)
        except NoConnectException:
            time.sleep(0.5)
    raise SystemExit("LibreOffice did not start")


def save(desktop: Uno, source: str, name: str, edit: Callable[[Uno], None]) -> None:
    url = source if ":" in source else Path(source).resolve().as_uri()
    document = desktop.loadComponentFromURL(url, "_blank", 0, options(Hidden=True))
    edit(document)
    more = {"FilterOptions": "59,34,1"} if name.endswith(".csv") else {}  # semicolons, Windows-1252
    document.storeToURL(Path(name).resolve().as_uri(), options(FilterName=FILTERS[Path(name).suffix], **more))
    document.close(True)


def at(book: Uno, place: str) -> Uno:
    sheet, cells = place.split("!")
    return book.Sheets.getByName(sheet).getCellRangeByName(cells)


def enter(book: Uno, place: str, *rows: tuple[str, ...]) -> None:
    at(book, place).setFormulaArray(rows)


def note(book: Uno, place: str, text: str) -> None:
    cell = at(book, place)
    cell.Spreadsheet.Annotations.insertNew(cell.CellAddress, text)


def plan(book: Uno) -> None:
    book.Sheets.getByIndex(0).Name = "Summary"
    book.Sheets.insertNewByName("Sales", 1)
    book.Sheets.insertNewByName("Payroll", 2)
    book.DocumentProperties.Title = "Secret title"
    enter(book, "Payroll!A1:B2", ("Secret Smith", "987654"), ("Secret Jones", "876543"))
    at(book, "Payroll!A1").NumberFormat = book.NumberFormats.addNew('0 "Secret bonus"', Locale())
    book.NamedRanges.addNewByName("SecretPay", "$Payroll.$B$1", CellAddress(), 0)
    book.NamedRanges.addNewByName("Amounts", "$Sales.$B$2:$B$4", CellAddress(), 0)
    enter(book, "Sales!A1:C8", ("Line", "Amount", "Doubled"), ("Travel", "100", "=B2*2"), ("Fairs", "200", "=B3*2"),
          ("Gifts", "300", "=B4*2"), ("Total", "=SUM(B2:B4)", "=SUM(Amounts)"), ("Pay", "=Payroll.B1", "=SecretPay"),
          ("With pay", "=B6+B5", ""), ("Each", "", ""))
    at(book, "Sales!B8:B9").setArrayFormula("=Payroll.B1:B2")
    at(book, "Sales!A1:C1").CharWeight = 150
    at(book, "Sales!B2:B5").NumberFormat = book.NumberFormats.addNew("#,##0.00 [$€-407]", Locale())
    amounts = at(book, "Sales!B2:B4")
    rule = amounts.Validation
    rule.Type = uno.Enum("com.sun.star.sheet.ValidationType", "DECIMAL")
    rule.setOperator(uno.Enum("com.sun.star.sheet.ConditionOperator", "GREATER"))
    rule.setFormula1("1")
    amounts.Validation = rule
    colours = amounts.ConditionalFormat
    colours.addNew(options(Operator=uno.Enum("com.sun.star.sheet.ConditionOperator", "GREATER"), Formula1="250", StyleName="Bad"))
    amounts.ConditionalFormat = colours
    note(book, "Sales!A4", "Secret note")
    enter(book, "Summary!A1:B2", ("Sales", "=Sales.B5"), ("Payroll", "=SUM(Payroll.B1:B2)"))
    book.Sheets.getByIndex(0).Charts.addNewByName("Chart", Rectangle(6000, 0, 8000, 5000), (at(book, "Sales!A2:B4").RangeAddress,), False, True)


def insert_line(book: Uno) -> None:
    book.Sheets.getByName("Sales").Rows.insertByIndex(2, 1)
    enter(book, "Sales!A3:C3", ("Hotels", "50", "=B3*2"))
    at(book, "Sales!B2").Value = 111
    at(book, "Sales!B2").CharWeight = 150


def colour_and_add_sheet(book: Uno) -> None:
    at(book, "Sales!B4").Value = 333
    at(book, "Sales!B2").CellBackColor = 0xFFFF00
    enter(book, "Sales!D4", ("=B4/B5",))
    book.Sheets.insertNewByName("Remarks", 3)
    enter(book, "Remarks!A1:B1", ("Gifts are", "=Sales.B4"))
    book.Sheets.getByName("Payroll").Name = "Staff pay"


def clash(book: Uno) -> None:
    at(book, "Sales!B2").Value = 999
    note(book, "Sales!A2", "Why so much?")
    book.Sheets.getByName("Sales").Rows.removeByIndex(3, 1)


def insert_column(book: Uno) -> None:
    book.Sheets.getByName("Sales").Columns.insertByIndex(1, 1)
    enter(book, "Sales!B1:B2", ("Owner",), ("Eva",))


def swap_lines(book: Uno) -> None:
    enter(book, "Sales!A2:B4", ("Fairs", "200"), ("Gifts", "300"), ("Travel", "100"))


def write(text: Uno, *paragraphs: str) -> None:
    for i, words in enumerate(paragraphs):
        if i:
            text.Text.insertControlCharacter(text.Text.End, 0, False)
        text.Text.insertString(text.Text.End, words, False)


def find(text: Uno, words: str) -> Uno:
    search = text.createSearchDescriptor()
    search.SearchString = words
    return text.findFirst(search)


def footnote(text: Uno, after: str, words: str) -> None:
    added = text.createInstance("com.sun.star.text.Footnote")
    text.Text.insertTextContent(find(text, after).End, added, False)
    added.String = words


def report(text: Uno) -> None:
    write(text, "Annual report", "Sales rose in spring.", "Costs fell in autumn.", "First aim", "Second aim", "The outlook is fair.", "")
    find(text, "Annual report").ParaStyleName = "Heading 1"
    for item in ("First aim", "Second aim"):
        find(text, item).NumberingStyleName = "Numbering 123"
    footnote(text, "fair.", "Weather permitting.")
    table = text.createInstance("com.sun.star.text.TextTable")
    table.initialize(2, 2)
    text.Text.insertTextContent(text.Text.End, table, False)
    table.setDataArray((("North", "ten"), ("South", "twenty")))


def picture(text: Uno, where: Uno) -> None:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    with tempfile.NamedTemporaryFile(suffix=".png") as file:
        file.write(b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", 1, 1, 8, 2, 0, 0, 0))
                   + chunk(b"IDAT", zlib.compress(b"\0\xff\0\0")) + chunk(b"IEND", b""))
        file.flush()
        image = text.createInstance("com.sun.star.text.TextGraphicObject")
        image.GraphicURL, image.Width, image.Height = Path(file.name).as_uri(), 1000, 1000
        image.AnchorType = uno.Enum("com.sun.star.text.TextContentAnchorType", "AS_CHARACTER")
        text.Text.insertTextContent(where, image, False)


def edit_sales(text: Uno) -> None:
    find(text, "rose").String = "soared"
    footnote(text, "spring.", "By a tenth.")
    find(text, "spring").HyperLinkURL = "https://example.org/spring"
    find(text, "First aim").String = "First aim, restated"
    text.TextTables.getByIndex(0).getCellByName("B1").String = "eleven"


def edit_costs(text: Uno) -> None:
    find(text, "fell").CharWeight = 150
    picture(text, find(text, "autumn.").End)
    text.Text.insertControlCharacter(find(text, "Second aim").End, 0, False)
    text.Text.insertString(find(text, "The outlook").Start, "Risks\r", False)
    find(text, "Risks").ParaStyleName = "Heading 2"
    text.TextTables.getByIndex(0).getCellByName("A1").String = "Far north"
    page = text.StyleFamilies.getByName("PageStyles").getByName("Standard")
    page.FooterIsOn = True
    page.FooterText.String = "Draft"
    comment = text.createInstance("com.sun.star.text.textfield.Annotation")
    comment.Author, comment.Content = "Cy", "Check this."
    text.Text.insertTextContent(find(text, "Costs").End, comment, False)


def main() -> None:
    with tempfile.TemporaryDirectory() as profile:
        desktop = connect(profile)
        calc, writer = "private:factory/scalc", "private:factory/swriter"
        try:
            save(desktop, calc, "plan.xlsx", plan)
            for name, edit in {"bob": insert_line, "cy": colour_and_add_sheet, "dan": clash, "eva": insert_column,
                               "femi": swap_lines, "resaved": lambda _: None}.items():
                save(desktop, "plan.xlsx", f"plan-{name}.xlsx", edit)
            if Path("share.xlsx").exists():
                save(desktop, "share.xlsx", "share-bob.xlsx", insert_line)
            save(desktop, writer, "report.docx", report)
            for name, edit in {"bob": edit_sales, "cy": edit_costs, "resaved": lambda _: None,
                               "dan": lambda text: find(text, "rose").setString("stalled")}.items():
                save(desktop, "report.docx", f"report-{name}.docx", edit)
            save(desktop, calc, "stock-bob.csv", lambda book: enter(
                book, "Sheet1!A1:C4", ("Article", "Name", "Count"), ("C3", "Crème; fine", "30"), ("B2", "Nuts", "25"), ("A1", "Bolts", "10")))
            for word in ("one", "two"):
                save(desktop, writer, f"../../concat/testdata/{word}.pdf", lambda text, word=word: write(text, f"Chapter {word}"))
        finally:
            desktop.terminate()
            time.sleep(2)


if __name__ == "__main__":
    main()
