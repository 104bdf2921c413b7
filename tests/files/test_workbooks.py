import io
import zipfile
from pathlib import Path

import pytest

from kgcache.errors import InvalidInput, TooLarge
from tests.files.reading import asked, parsed, read, workbook

SHELF = [["Stock in May"], [], [None, "No.", "Product", "Category"], [None, 1, "apple", "fruit"]]
SHELF += [[None, 2, 1984, "book"], [None, 3, " crème ", "dairy"], [None, "Total", 3]]


def rewritten(data, old, new):
    with zipfile.ZipFile(io.BytesIO(data)) as source:
        parts = {name: source.read(name).replace(old, new) for name in source.namelist()}
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as target:
        for name, part in parts.items():
            target.writestr(name, part)
    return out.getvalue()


def test_a_sheet_reads_as_its_csv_does():
    data = workbook(Empty=[], Shelf=SHELF, About=[["Drawn up by", "Ada"]] * 9)
    found = read("objects", data)
    assert found.parsed["objects"] == ["apple", "1984", "crème"]
    assert found.notes[0] == "Left out these sheets (1): 'About'."
    assert parsed("samples", data) == [("apple", "fruit"), ("1984", "book"), ("crème", "dairy")]


@pytest.mark.parametrize("name", ["shelf.xls", "shelf.xlsb"])
def test_the_binary_formats_read_alike(name):
    """The two files hold the table in `SHELF`, as xlwt and pyxlsbwriter save it."""
    data = Path(__file__).with_name(name).read_bytes()
    assert parsed("samples", data) == [("apple", "fruit"), ("1984", "book"), ("crème", "dairy")]
    with pytest.raises(InvalidInput, match="workbook"):
        read("samples", data[: len(data) // 2])


def test_cells_lose_what_lines_do_and_rows_may_head_sections():
    data = workbook(Sheet=[["Item", "Qty"], ["Fruit:"], ["🍎 apple", 1], ["Tools:"], ["2x saw", 2], ["etc."]])
    assert parsed("samples", data) == [("apple", "Fruit"), ("saw", "Tools")]


def test_names_on_another_sheet_are_asked_about():
    data = workbook(Food=[["name"], ["apple"], ["pear"]], Tools=[["name"], ["saw"]])
    assert asked("objects", data) == "sheet"
    assert parsed("objects", data, sheet="tools") == ["saw"]
    assert parsed("objects", data, sheet="(all)") == ["apple", "pear", "saw"]


def test_sheets_with_their_columns_in_another_order_are_not_mixed_up():
    data = workbook(A=[["name", "category"], ["apple", "fruit"]], B=[["category", "name"], ["tool", "saw"]])
    with pytest.raises(InvalidInput, match="headings"):
        read("objects", data, sheet="(all)")


@pytest.mark.parametrize(
    ("old", "new"),
    [(b'r="B2"', b'r="XFD1048576"'), (b'r="B2"', b'r="Z200000"'), (b"fruit", b"x" * 40_000_000)],
    ids=["the last cell", "a far cell", "a long text"],
)
def test_a_small_workbook_may_not_unpack_to_much(old, new):
    data = rewritten(workbook(Sheet=[["name", "category"], ["apple", "fruit"]]), old, new)
    assert len(data) < 200_000
    with pytest.raises(TooLarge, match="workbook"):
        read("objects", data)


def open_document(rows):
    spaces = (
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text")
    )
    sheet = f'<office:spreadsheet><table:table table:name="S">{rows}</table:table></office:spreadsheet>'
    content = f"<office:document-content {' '.join(spaces)}><office:body>{sheet}</office:body>"
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", content + "</office:document-content>")
    return out.getvalue()


def test_an_open_document_sheet_is_read_and_its_repeated_cells_count():
    cell = '<table:table-cell office:value-type="string" {}><text:p>apple</text:p></table:table-cell>'
    row = f"<table:table-row {{}}>{cell}</table:table-row>"
    assert parsed("objects", open_document(row.format("", ""))) == ["apple"]
    repeated = row.format('table:number-rows-repeated="90000"', 'table:number-columns-repeated="900"')
    with pytest.raises(TooLarge):
        read("objects", open_document(repeated))


def test_an_archive_or_a_damaged_workbook_says_so():
    data = workbook(Sheet=[["apple"]])
    for bad in (data[:-40], rewritten(data, b"<sheetData>", b"<sheetData><row r='x'>")):
        with pytest.raises(InvalidInput, match="archive, or a workbook that cannot be read"):
            read("objects", bad)
