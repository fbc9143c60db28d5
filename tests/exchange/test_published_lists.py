import io

import openpyxl
import pytest

import craftwright as cw
from craftwright.app.imports import preview
from tests.exchange.test_price_lists import prices, read, xlsx


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.md", "Wares\n\n| Item | Cost |\n|--|--:|\n| **Awl** | 2 sp |", ("Awl", 20)),
        ("a.json", '[{"name": "Awl", "cost": {"quantity": 2, "unit": "sp"}}]', ("Awl", 20)),
        ("a.csv", "Tool_Name,cp,sp,gp\nAwl,1,,2", ("Awl", 201)),
        ("a.csv", "Name,GP\nAwl,0.2", ("Awl", 20)),
        ("a.csv", "Name,Price\nTar,2 s.p./lb", ("Tar (per lb)", 20)),
        ("a.csv", "Name,Price\nAwl,2 sp\n\nCart,Wheels\nWain,4", ("Awl", 20)),
    ],
)
def test_other_layouts_are_read(name, content, expected):
    assert prices(content, name) == [expected]


def test_a_bare_fraction_asks_for_the_coin_even_when_skipping():
    with pytest.raises(cw.Ambiguous, match="which coin"):
        read("Name,Price\nAwl,3\nPin,0.5", skip_unclear=True)
    hints = {"coin": "gp", "name_column": "ding", "price_column": "preis"}
    assert prices("Ding,Preis\nAwl,3\nPin,0.5", **hints) == [("Awl", 300), ("Pin", 50)]


def test_an_error_cell_is_unclear_and_no_heading():
    book = xlsx([["Name", "Price"], ["Awl", "#REF!"], ["Pin", 2]])
    assert "#REF!" in read(book, "a.xlsx", skip_unclear=True).unclear[0]


def test_other_sheets_put_bare_numbers_in_doubt_unless_hidden():
    book = openpyxl.Workbook()
    for sheet, heading in ((book.active, "Price"), (book.create_sheet("Old"), "Price (gp)")):
        sheet.append(["Name", heading])
        sheet.append([sheet.title, 3])
    book.save(shown := io.BytesIO())
    with pytest.raises(cw.Ambiguous, match="which coin"):
        read(shown.getvalue(), "a.xlsx")
    book["Old"].sheet_state = "hidden"
    book.save(hidden := io.BytesIO())
    assert prices(hidden.getvalue(), "a.xlsx") == [("Sheet", 3)]
    assert "“Old” is hidden" in read(hidden.getvalue(), "a.xlsx").notes[1]


def test_the_preview_has_every_row_and_what_is_overwritten(hourly):
    hourly.store(hourly.read(cw.File("a.csv", b"Name,Price\nPin 1,2")))
    rows = "Name,Price\n" + "".join(f"Pin {n},3\n" for n in range(50))
    overwritten, *rest = preview(hourly.read(cw.File("a.csv", rows.encode())), hourly.pack).tables
    assert overwritten.rows == (("Pin 1", "2 cp", "3 cp"),)
    assert sum(len(table.rows) for table in rest) == 50
