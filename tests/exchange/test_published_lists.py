import io
import zipfile

import openpyxl
import pytest

import craftwright as cw
from tests.exchange.test_price_lists import ods, prices, read, xlsx
from tests.support import shared


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.md", "Wares\n\n| Item | Cost |\n|--|--:|\n| **Awl** | 2 sp |", ("Awl", 20)),
        ("a.json", '[{"name": "Awl", "cost": {"quantity": 2, "unit": "sp"}}]', ("Awl", 20)),
        ("a.csv", "Tool_Name,cp,sp,gp\nAwl,1,,2", ("Awl", 201)),
        ("a.csv", "Price,Name\n2 sp,Awl", ("Awl", 20)),
        ("a.csv", "Prices by name\nItem;Cost\nAwl;2 sp", ("Awl", 20)),
        (
            "a.md",
            "| Item | Cost |\n|--|--|\n| [Awl \\| bodkin](http://example.org/awl) | `2 sp`* |",
            ("Awl | bodkin", 20),
        ),
        ("a.json", '{"wares": [{"name": "Awl", "price": "2 sp"}]}', ("Awl", 20)),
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


def test_rows_that_overwrite_come_first_with_the_figures_that_they_replace(workshop):
    rows = "Name,Price\n" + "".join(f"Pin {n},3\n" for n in range(50)) + "Broadsword,1s"
    read = workshop.read(cw.File("a.csv", rows.encode()))
    assert read.overwrites == {"Broadsword": "price 13s"}
    assert "overwrites 1 listed article" in read.card.lead
    assert [row[:3] for row in read.card.tables[0].rows[:2]] == [
        ("Broadsword", "1s", "price 13s"),
        ("Pin 0", "3d", ""),
    ]


def test_a_later_table_may_head_its_names_as_it_likes():
    found = read(
        "Item,Cost,Weight\nAwl,2 sp,1\n\nArmor,Weight,Cost\nPadded,8,5 gp\n\nBoats,Kind,Oars\nSkiff,open,2"
    )
    assert [(article.name, article.price) for article in found.articles] == [("Awl", 20), ("Padded", 500)]
    assert found.notes == [
        "Left out from the table at row 1: column “Weight”.",
        "Left out from the table at row 4: column “Weight”.",
        "The table at row 7 (“Boats, Kind, Oars”) has no price column, and was passed over. "
        "Row 8 was left out: “Skiff, open, 2”.",
    ]


def test_a_first_table_with_an_unknown_heading_is_never_taken_for_a_title():
    assert prices("Wares\nWeapon,Cost\nClub,1 sp\n\nItem,Cost\nAwl,2 sp") == [("Club", 10), ("Awl", 20)]
    text = "Wares\nRoll,Weapon,Cost\n1,Club,1 sp\n\nItem,Cost\nAwl,2 sp"
    with pytest.raises(cw.Ambiguous, match="“Roll”, “Weapon” and “Cost”"):
        read(text)
    assert prices(text, name_column="Weapon") == [("Club", 10), ("Awl", 20)]


def test_bare_numbers_are_in_doubt_beside_a_table_that_is_all_in_gold():
    with pytest.raises(cw.Ambiguous, match="which coin"):
        read("Name,Price\nRope,1\n\nName,Price\nSword,15 gp", skip_unclear=True)
    assert prices("Name,Price\nRope,1\nSword,15 gp") == [("Rope", 1), ("Sword", 1500)]


@pytest.mark.parametrize("row", ["Gem,50 gp+", "#REF!,5 gp", "#N/A,5 gp"])
def test_an_open_price_or_an_error_for_a_name_is_unclear(row):
    found = read(f"Name,Price\n{row}\nAwl,2 sp", skip_unclear=True)
    assert ([article.name for article in found.articles], len(found.unclear)) == (["Awl"], 1)


def test_no_column_is_asked_for_where_no_answer_would_help():
    with pytest.raises(cw.Refusal) as refusal:
        read("Rope\nTent")
    assert refusal.value.field is None


def test_a_new_price_leaves_what_is_said_of_an_article(tmp_path):
    ours = b'extends = "hourly"\narticles.Bow = { price = 9, description = "Yew.", other_names = ["Arc"] }'
    campaign = cw.Campaign.new(tmp_path / "a.craft", "hourly", pack=cw.File("p.toml", ours))
    campaign.store(campaign.read(cw.File("a.json", b'{"wares": [{"name": "Bow", "price": 12}]}')))
    bow = campaign.pack.article("arc")
    assert (bow.price, bow.description) == (12, "Yew.")
    campaign.do(cw.commands.SetArticle(name="bow", price=15))
    bow = campaign.pack.article("arc")
    assert (bow.name, bow.price, bow.description) == ("Bow", 15, "Yew.")


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (
            "a.csv",
            "Arms (prices in gp)\nItem,Price\nAxe,1\n\nFood (prices in cp)\nItem,Price\nAle,4",
            [100, 4],
        ),
        (
            "a.csv",
            "Prices in gp\nItem,Price\nAxe,1\nRings in silver\nBand,2\nFood (sp)\nAle,4",
            [100, 200, 40],
        ),
        (
            "a.md",
            "Prices in gp\n\n|Item|Price|\n|-|-|\n|Axe|1|\n\n## Prices in sp\n\n|Item|Price|\n|-|-|\n|Ale|4|",
            [100, 40],
        ),
        ("a.csv", "Name,Gold\nMira,120\n\nItem,Price\nAxe,1 gp", [100]),
        ("a.csv", "Shop name,Thorn,Price level,high\nItem,Weight,Price\nAxe,3,1 gp", [100]),
        ("a.csv", "Item,GP,SP,CP\nAxe,1,10,100\nAle,0,1,1", [100, 11]),
        ("a.csv", "Item,Price,,\n,gp,sp,cp\nAxe,2,5,5", [255]),
    ],
)
def test_each_table_is_read_by_its_own_titles_and_coins(name, text, expected):
    assert [price for _, price in prices(text, name)] == expected


@pytest.mark.parametrize("header", ["Item,£,s,d", "Item,Pounds,Shillings,Pence"])
def test_the_games_own_coins_may_head_columns(header):
    assert prices(f"{header}\nBell,2,10,0\nPin,,1,6", rules="workshop") == [("Bell", 600), ("Pin", 18)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "Item,Price,Currency\n\nRelic,,gp\nAwl,2,sp"),
        ("a.csv", "No,Item,Price\n1,Awl,2 sp\n\nWeapon,Damage,Price\nAxe,1d8,10 gp"),
        ("a.md", "|Item|Cost|\n|-|-|\n|Awl|2 sp|\n\n|Roll|Gem|Value|\n|-|-|-|\n|1|Agate|10 gp|"),
        ("a.md", "|Item|Cost|\n|-|-|\n|Awl|2 sp|\n|Tent|2 gp<br>4 gp|"),
    ],
)
def test_what_cannot_be_told_is_named_and_never_guessed(name, text):
    found = read(text, name, skip_unclear=True)
    assert ([article.name for article in found.articles], len(found.unclear)) == (["Awl"], 1)


def test_a_shops_name_is_not_taken_for_the_articles():
    for header in ("Gear,Maker Name,Price", "Shop Name,Gear,Price"):
        with pytest.raises(cw.Refusal, match="“Gear”") as refusal:
            read(f"{header}\nAwl,Bob's,2 sp")
        assert refusal.value.field == "name_column"
    assert prices("ID,Gear Name,Price\n7,Awl,2 sp") == [("Awl", 20)]


def test_broken_json_is_refused_with_its_line():
    with pytest.raises(cw.Malformed, match="line 2"):
        read('[{"name": "Awl", "price": 2}\n{"name": "Pin"}]', "a.json")


def test_a_column_that_is_not_there_is_named():
    with pytest.raises(cw.Malformed, match=r"no column headed “Nom”.*“Ding” and “Preis”"):
        read("Liste\nDing,Preis\nAwl,3", name_column="Nom", price_column="Preis")


def test_an_error_cell_as_libreoffice_saves_it_is_unclear():
    cell = b'<table:table-cell office:value-type="string"><text:p>#REF!'
    saved = cell.replace(b'"string"', b'"string" office:string-value="" calcext:value-type="error"')
    book = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(ods([["Name", "Price"], ["Awl", "#REF!"], ["Pin", 2]]))) as old,
        zipfile.ZipFile(book, "w") as new,
    ):
        assert cell in old.read("content.xml")
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(cell, saved))
    assert "#REF!" in read(book.getvalue(), "a.ods", skip_unclear=True).unclear[0]


PO_AND_PA = cw.File("fr.toml", b'extends = "hourly"\ncoins.gp.names = ["po"]\ncoins.sp.names = ["pa"]')


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("bare.csv", {}, [650, 2400]),
        ("bare.csv", {"coin": "gp"}, [65_000, 240_000]),
        ("bare-decimals.csv", {"coin": "gp"}, [300, 40, 200]),
        ("coin-columns.csv", {}, [40, 25, 3500, 2050]),
        ("coin-heading.csv", {}, [600, 20]),
        ("prefixed.csv", {}, [40, 6]),
        ("two-names.csv", {"name_column": "name_english"}, [200, 50]),
        ("table.md", {}, [3, 200]),
        ("notes.csv", {"skip_unclear": True}, [20, 4, 50]),
        ("other-coins.csv", {}, [3000, 100, 400]),
        ("french.csv", {"name_column": "Objet", "price_column": "Prix", "pack": PO_AND_PA}, [300, 50]),
        ("list.json", {}, [40, 100]),
        ("second-table.csv", {}, [200, 80]),
        ("blank-price.csv", {}, [3]),
    ],
)
def test_the_reference_lists(name, options, expected):
    found = cw.read_prices(shared(f"samples/price-lists/{name}"), "hourly", **options)
    assert [article.price for article in found.articles] == expected
