import datetime
import io
import zipfile
from fractions import Fraction

import openpyxl
import pytest
from odf import opendocument, table, text

import craftwright as cw
from craftwright import commands as c
from tests.support import data, refused, shared, state, who

EXPECTED = [("Oak shield", 300), ("Twine, 20 ft", 100), ("Crème jug", 45), ("Siege tower", 150_000)]
CLEAN = 'name,price\nOak shield,300\n"Twine, 20 ft",100\nCrème jug,45\nSiege tower,150000\n'


def read(content, name="list.csv", rules="hourly", **options):
    return cw.read_prices(
        cw.File(name, content if isinstance(content, bytes) else content.encode()), rules, **options
    )


def prices(*args, **options):
    return [(article.name, article.price) for article in read(*args, **options).articles]


def xlsx(rows, at=None, number_format=None):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    if at:
        book.active[at] = "stray"
    if number_format:
        book.active["B2"].number_format = number_format
    book.save(out)
    return out.getvalue()


def ods(rows, repeat=1):
    document, sheet, out = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Prices"), io.BytesIO()
    for values in rows:
        sheet.addElement(row := table.TableRow(numberrowsrepeated=repeat))
        for value in values:
            row.addElement(
                cell := table.TableCell(valuetype="string")
                if isinstance(value, str)
                else table.TableCell(valuetype="float", value=value)
            )
            cell.addElement(text.P(text=str(value)))
    document.spreadsheet.addElement(sheet)
    document.write(out)
    return out.getvalue()


ROWS = [
    ["Market day"],
    [],
    ["Notes", "Item Name", "Cost (gp)"],
    ["", "Arms"],
    ["new", "Oak shield", 3],
    ["", "Twine, 20 ft", "1"],
    ["", "Crème jug", 0.45],
    ["", "Siege tower", "1,500 gp"],
]
FORMS = {
    "clean.csv": CLEAN,
    "bom.csv": CLEAN.encode("utf-8-sig"),
    "windows.csv": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "mac.csv": CLEAN.replace("\n", "\r"),
    "unicode.txt": (
        "Name\tValue\nOak shield\t3 gp\nTwine, 20 ft\t1 gold\nCrème jug\t4 sp 5 cp\nSiege tower\t1,500 gp\n"
    ).encode("utf-16"),
    "continental.csv": (
        "sep=;\nITEM;Price in GP\nOak shield;3\nTwine, 20 ft;1\nCrème jug;0,45\nSiege tower;1 500\n"
    ),
    "pipes.txt": (
        "name | price_sp | weight\nOak shield | 30 | 6\nTwine, 20 ft | 10 |\nCrème jug | 4.5 |\n"
        "Siege tower | 15,000 |\n"
    ),
    "titled.csv": (
        "Prices, autumn; all stalls\n\nItem,Item type,Price,Price notes\nArms,,,\nOak shield,a,300,x\n"
        '\n"Twine, 20 ft",b,100\nItem,Item type,Price,Price notes\nCrème jug,c,45\n'
        'Siege tower,d,"150,000"\noak shield,a,3 gp\nTotal,,150445\n'
    ),
    "units.csv": (
        'name,price\n,(gp)\nOak shield,3\n"Twine, 20 ft",1\nCrème jug,4.5E-01\nSiege tower,1.50E+03\n'
    ),
    "book.xlsx": xlsx(ROWS),
    "book.ods": ods(ROWS),
}


@pytest.mark.parametrize("name", FORMS)
def test_a_list_reads_the_same_however_it_was_saved(name):
    assert prices(FORMS[name], name) == EXPECTED


def test_nothing_is_passed_over_in_silence():
    assert read(FORMS["titled.csv"]).notes == [
        "No coin is named, so bare numbers were read as cp. If that is wrong, give their coin.",
        "Left out from the table at row 3: column “Item type” and column “Price notes”.",
        "Left out from the table at row 8: column “Item type”.",
        "Passed over as headings or totals: row 1 (“Prices, autumn; all stalls”), row 4 (“Arms”) and "
        "row 12 (“Total”).",
        "Counted once, as exact repeats: row 11.",
    ]


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("Cage,2-5 sp", "row 6 (“Cage”): “2-5 sp” is a range"),
        ("Relic,—", "no price"),
        ("Relic,varies", "cannot be read"),
        ("Relic", "no price"),
        (",12", "name is empty"),
        ("Boat,1,500 gp", "more cells than the header"),
        ("Boat,1.500 gp", "group thousands"),
        ("Pin,0.5 cp", "whole coins"),
        ("Debt,-4", "below zero"),
        ("oak shield,350", "rows 2 and 6: one name"),
    ],
)
def test_an_unclear_row_is_named_with_its_cause_and_can_be_left_out(row, words):
    with pytest.raises(cw.Ambiguous) as refusal:
        read(CLEAN + row)
    assert words in str(refusal.value)
    assert refusal.value.field == "skip_unclear"
    assert prices(CLEAN + row, skip_unclear=True) == EXPECTED["oak" in row :]


def bomb():
    out = io.BytesIO()
    with (
        zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("content.xml", "w") as member,
    ):
        for _ in range(210):
            member.write(bytes(1_000_000))
    return out.getvalue()


REFUSED = {
    "empty.csv": (lambda: "", "no header"),
    "prose.txt": (lambda: "Dear diary,\nnothing today.", "no header"),
    "header.csv": (lambda: "name,price\n", "no priced rows"),
    "two.csv": (lambda: "name,cost,value\na,1,2", "could each be the price"),
    "dollars.csv": (lambda: "name,price (USD)\na,1", "not a known coin"),
    "cut.csv": (lambda: 'name,price\na,1\n"b, c', "cut short"),
    "cut.xlsx": (lambda: xlsx(ROWS)[:2000], "not a whole"),
    "picture.png": (lambda: b"\x89PNG\r\n\0\0", "not a whole"),
    "picture.csv": (lambda: b"\x89PNG\r\n\x1a\n\0\0\0", "not a text file"),
    "date.xlsx": (lambda: xlsx([["name", "price"], ["a", datetime.date(2020, 2, 5)]]), "a date"),
    "format.xlsx": (
        lambda: xlsx([["name", "price"], ["a", 3]], number_format='0 "gp"'),
        "only a cell format",
    ),
    "far.xlsx": (lambda: xlsx(ROWS, "XFD1000000"), "spans more than"),
    "repeated.ods": (lambda: ods([["name", "price"]], 10**8), "spans more than"),
    "bomb.ods": (bomb, "unpacks"),
    "long.csv": (lambda: "name,price\n" + "a,1\n" * 200_001, "200,000 rows"),
    "huge.csv": (lambda: bytes(21_000_000), "larger than 20 MB"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_what_is_not_a_whole_price_list_is_refused(name):
    content, words = REFUSED[name]
    with pytest.raises(cw.Refusal) as refusal:
        read(content(), name)
    assert words in str(refusal.value)


def test_a_workshop_list_takes_its_figures_or_its_trades_or_the_catalogues():
    rows = (
        "Article;Trade;Price;Materials;Time (days)\nBuckle;metalwork;1s 6d;2½d;½\nMug;Ceramics;9d;;\n"
        "broadsword;;£1;;\nOddity;;3d;;\n"
    )
    found = [
        (a.name, a.price, a.materials_d, a.hours, a.missing)
        for a in read(rows.encode("cp1252"), rules="workshop").articles
    ]
    assert found == [
        ("Buckle", 18, Fraction(5, 2), 5, None),
        ("Mug", 9, Fraction(9, 2), 15, None),
        ("Broadsword", 240, 12, 240, None),
        ("Oddity", 3, None, None, "trade"),
    ]


def test_an_import_is_whole_repeatable_and_can_be_undone(hourly, tmp_path):
    before = state(hourly)
    (tmp_path / "good.csv").write_text(CLEAN, encoding="utf-8")
    (tmp_path / "bad.csv").write_text("name,price\nCage,2-5 sp\nNet,4", encoding="utf-8")
    assert "bad.csv, row 2" in refused(f"-c {hourly.path} import good.csv bad.csv")
    assert state(hourly) == before
    assert len(data(f"-c {hourly.path} import good.csv")["articles"]) == 4
    assert data(f"-c {hourly.path} import good.csv")["command"] is None
    hourly.do(c.Start(who="Mira", name="creme jug"))
    assert who(hourly, "Mira").jobs[0].progress == "0 of 45 cp"
    hourly.do(c.Undo())
    hourly.do(c.Undo())
    assert (state(hourly), hourly.articles().total) == (before, 0)


def test_an_article_without_its_trade_asks_for_it_when_it_is_first_made(workshop):
    workshop.store(workshop.read(cw.File("a.csv", b"name,price\nBuckle,6")))
    assert workshop.check(c.Start(who="Brand", name="buckle")).field == "trade"
    workshop.do(c.SetArticle(name="buckle", design=cw.Design(trade="metalwork", materials=1, hours=2)))
    assert workshop.forecast(c.Start(who="Brand", name="buckle")).mean_value_d > 6


@pytest.mark.parametrize("name", ["clean", "titled", "semicolons"])
def test_the_reference_hourly_lists(name):
    found = data(f"read-prices {shared(f'samples/price-lists/{name}.csv')} --rules hourly")["articles"]
    assert [(a["name"], a["price"]) for a in found] == [
        ("Longbow", 300),
        ("Rope, 50 ft", 100),
        ("Café stool", 45),
        ("Plate armour", 150_000),
    ]


@pytest.mark.parametrize("name", ["workshop", "workshop-cp1252"])
def test_the_reference_workshop_lists(name):
    found = data(f"read-prices {shared(f'samples/price-lists/{name}.csv')} --rules workshop")["articles"]
    assert [(a["price"], a["materials_d"], a["hours"]) for a in found] == [
        (18, 2.5, 5),
        (600, 240, 240),
        (9, 4.5, 15),
    ]


def test_the_reference_unclear_list():
    message = refused(f"read-prices {shared('samples/price-lists/unclear.csv')} --rules hourly")
    assert all(
        words in message
        for words in ("row 3", "range", "row 4", "no price", "rows 2 and 5", "--skip-unclear")
    )


@pytest.mark.parametrize(
    "content",
    [
        "Item,Cost,Unit\nRope,1,gp\nBread,2,\n",
        "Item,Cost,Currency\nRope,10,SP\nBread,2,cp\n",
        "All prices in gp\nItem,Price\nRope,1\nBread,2 cp\n",
        "Item,Price (gp)\nRope,1\n\nItem,Weight,Price (cp)\nBread,9,2\n",
    ],
)
def test_a_unit_is_honoured_wherever_it_is_stated(content):
    assert prices(content) == [("Rope", 100), ("Bread", 2)]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("Item,Price,Notes\nPlate,1,500 gp\n", "cut in two"),
        ("Item,Price,Notes\nPlate,2,000\n", "cut in two"),
        ('Item,Price\n"Nails,5\nRope,1\nPole",3\n', "stray quotation"),
        (xlsx([["name", "price (gp)"], ["a", 5]], number_format='0 "sp"'), "only a cell format"),
        (xlsx([["name", "price"], ["a", "=2*3"], ["b", 1]]), "never calculated"),
    ],
    ids=range(5),
)
def test_what_could_be_misread_is_refused(content, words):
    with pytest.raises(cw.Refusal) as refusal:
        read(content)
    assert words in str(refusal.value)
