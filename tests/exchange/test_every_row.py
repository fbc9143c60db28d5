"""Every row and column of a price list is either read or named as left out."""

import random
import re
from fractions import Fraction

import pytest

import craftwright as cw
from craftwright.exchange.columns import Hints
from craftwright.exchange.prices import read_price_list, tables_of
from craftwright.exchange.tables import TableChoice
from craftwright.packs.load import resolve
from tests.exchange.test_price_lists import prices, read
from tests.support import shared

THREE_COINS = "Name,gold,silver,tin\nAwl,0,2,6\nSaw,1,0,4"


def pointed(text, tables, rules="hourly"):
    found = read_price_list(cw.File("a.csv", text.encode()), resolve(None, rules), Hints(tables=tables))
    return [(article.name, article.price) for article in found.articles]


def random_table(rng, serial):
    """Return a table's rows, each article's right price, and the heading of its column of other numbers."""
    extra = f"Girth{next(serial)}"
    head = [
        rng.choice(["Item", "Name", "Beast"]),
        rng.choice(["Price", "Cost (sp)", "Fee", "Price/day"]),
        extra,
    ]
    order = rng.choice([(0, 1), (0, 1, 2), (0, 2, 1), (2, 0, 1), (1, 0)])
    rows, right = [head] if rng.random() < 0.9 else [], {}
    for _ in range(rng.randint(1, 4)):
        name, count = f"Ware{next(serial)}", rng.randint(1, 99)
        price = rng.choice([f"{count} sp"] * 5 + ["", "varies", "2-5 sp", "—"])
        rows.append([name, price, rng.choice(["", "7", "12"])])
        right[name] = count * 10
    has_numbers = 2 in order and rows[0] is head and any(row[2] for row in rows[1:])
    return [[row[index] for index in order] for row in rows], right, extra if has_numbers else None


@pytest.mark.parametrize("suffix", ["csv", "md"])
def test_every_row_and_column_of_numbers_is_read_or_named_but_never_both(suffix):
    for seed in range(150):
        rng = random.Random(seed)
        serial = (a + b + "x" for a in "abcdefghij" for b in "abcdefghij")
        blocks, right, extras = [[["Item", "Price"], ["Anchor", "1 sp"]]], {"Anchor": 10}, []
        for _ in range(rng.randint(1, 3)):
            rows, more, extra = random_table(rng, serial)
            blocks.insert(rng.randint(0, len(blocks)), rows)
            right |= more
            extras += [extra] if extra else []
        if suffix == "csv":
            text = "\n\n".join("\n".join(map(",".join, rows)) for rows in blocks)
        else:
            lines = [[f"|{'|'.join(row)}|" for row in rows] for rows in blocks]
            text = "\n\n".join("\n".join([top, "|-|-|", *rest]) for top, *rest in lines)
        found = read(text, f"a.{suffix}", skip_unclear=True, coin="cp")
        got = {article.name.split()[0]: article.price for article in found.articles}
        named = set(re.findall(r"\w+", " ".join([*found.notes, *found.unclear])))
        for number in re.findall(r"^row (\d+)", "\n".join(found.unclear), re.MULTILINE):
            named.update(re.findall(r"Ware\w+", text.splitlines()[int(number) - 1]))
        for name, price in right.items():
            assert (name in got) != (name in named), (seed, name, text)
            assert got.get(name, price) == price, (seed, name, text)
        assert named >= set(extras), (seed, text)


@pytest.mark.parametrize(
    "text", [THREE_COINS, "Name,gold,tin\nAwl,1,6", "Item,Price,,\n,gp,sp,tin\nAwl,0,2,6"]
)
def test_a_column_that_may_be_another_coin_is_asked_about_even_when_skipping(text):
    with pytest.raises(cw.Ambiguous, match="may be a coin") as refusal:
        read(text, skip_unclear=True)
    assert refusal.value.field == "columns"


@pytest.mark.parametrize(("role", "awl", "saw"), [("cp", 26, 104), ("1/2 cp", 23, 102), ("ignore", 20, 100)])
def test_the_user_says_what_a_column_of_coins_is_worth(role, awl, saw):
    assert pointed(THREE_COINS, {1: TableChoice({"Tin": role})}) == [("Awl", awl), ("Saw", saw)]


def test_a_table_in_doubt_is_shown_with_its_columns_and_its_question():
    (table,) = tables_of(cw.File("a.csv", THREE_COINS.encode()), resolve(None, "hourly"), Hints())
    assert [column.role for column in table.columns] == ["name", "gp", "sp", ""]
    assert (table.columns[3].samples, table.rows_read) == (("6", "4"), 0)
    assert "“tin”" in table.question


def test_each_table_takes_its_own_choices():
    text = "Item,Price\nAwl,2\n\nWurf,Ding,Preis\n1,Saw,3\n\nItem,Price\nPin,4"
    tables = {
        1: TableChoice(coin="SP"),
        2: TableChoice({"ding": "name", "3": "price"}, "gp"),
        3: TableChoice(is_left_out=True),
    }
    assert pointed(text, tables) == [("Awl", 20), ("Saw", 300)]


@pytest.mark.parametrize(
    ("tables", "words"),
    [
        ({2: TableChoice()}, "no table 2"),
        ({1: TableChoice({"9": "name"})}, "no column “9”"),
        ({1: TableChoice({"tin": "colour"})}, "cannot hold “colour”"),
        ({1: TableChoice(coin="ducat")}, "not a known coin"),
        ({1: TableChoice(is_left_out=True)}, "Every table"),
    ],
)
def test_a_choice_that_does_not_fit_the_file_is_refused(tables, words):
    with pytest.raises(cw.Malformed, match=words):
        pointed(THREE_COINS, tables)


def test_a_list_with_no_header_is_read_by_column_numbers():
    assert prices("Awl,2\nSaw,3", name_column="1", price_column="2", coin="sp") == [("Awl", 20), ("Saw", 30)]


@pytest.mark.parametrize(
    ("written", "pence"),
    [("2/6", 30), ("3/-", 36), ("-/9", 9), ("2s/6d", 30), ("£1/2/6", 270), ("1/6½", 18.5), ("1/2d", 0.5)],
)
def test_shillings_and_pence_may_be_written_with_a_stroke(written, pence):
    assert prices(f"Item,Price\nCrock,{written}", rules="workshop") == [("Crock", pence)]


def test_one_stroke_four_is_read_as_the_rest_of_its_table_shows():
    assert prices("Item,Price\nCrock,1/4\nTub,3/- (oak)", rules="workshop") == [
        ("Crock", 16),
        ("Tub (oak)", 36),
    ]
    assert prices("Item,Price (d)\nCrock,1/4", rules="workshop") == [("Crock", Fraction(1, 4))]
    with pytest.raises(cw.Ambiguous, match="1/4d or 1s 4d"):
        read("Item,Price\nCrock,1/4", rules="workshop")


@pytest.mark.parametrize(
    "text",
    [
        "Item,Cost,Item,Cost\nAwl,2 sp,Saw,1 gp\n,,Pin,4 cp",
        "Item,Price (sp),,Tool,Cost (cp)\nAwl,2,,Saw,100\n,,,Pin,4",
        "Cost,Item,Cost,Item\n2 sp,Awl,1 gp,Saw\n,,4 cp,Pin",
    ],
)
def test_tables_may_stand_side_by_side(text):
    assert prices(text) == [("Awl", 20), ("Saw", 100), ("Pin", 4)]


def test_a_title_with_two_coins_puts_only_bare_numbers_in_doubt():
    text = "Prices in shillings and pence\nItem,Price\nCrock,2s 6d"
    assert prices(text, rules="workshop") == [("Crock", 30)]
    with pytest.raises(cw.Ambiguous, match="more than one coin"):
        read(text + "\nTub,3", rules="workshop")


def test_a_price_in_the_prose_between_tables_is_named():
    found = read("|Item|Price|\n|-|-|\n|Awl|2 sp|\n\nA saw is 1 gp.\n\nOpen on 3 days.", "a.md")
    assert found.notes == ["Passed over as headings or totals: row 5 (“A saw is 1 gp.”)."]


@pytest.mark.parametrize(
    ("name", "rules", "expected"),
    [
        ("first-table.md", "hourly", {"Hammock (per night)": 10, "Stool": 9, "Porter": 3}),
        ("per-person.md", "hourly", {"Stool": 9, "Ferry (per person)": 2}),
        ("sub-rows.md", "hourly", {"Cider, Jug": 6, "Cider, Cup": 1}),
        ("solidus.csv", "workshop", {"Eel trap": 30, "Stool": 36, "Lantern": 48, "Cart": 288}),
        ("prose-coins.md", "workshop", {"Eel trap": 30, "Stool": 9}),
        ("combat-skill.csv", "workshop", {"Eel spear": 24, "Maul": 12}),
        ("side-by-side.md", "workshop", {"Stool": 9, "Bench": 24}),
    ],
)
def test_the_reference_lists(name, rules, expected):
    found = cw.read_prices(shared(f"samples/price-lists/{name}"), rules)
    assert {article.name: article.price for article in found.articles} == expected


@pytest.mark.parametrize(
    ("name", "words"),
    [("third-coin.csv", "“bronze”"), ("range-in-note.csv", "range"), ("no-headings.md", "by number")],
)
def test_the_reference_lists_that_need_an_answer(name, words):
    with pytest.raises(cw.Refusal, match=words):
        cw.read_prices(shared(f"samples/price-lists/{name}"), "hourly")


def test_a_list_of_dashed_names_is_not_read_as_kinds_of_the_first():
    assert prices("Item,Price\n- Rope,1 sp\n- Saw,2 sp") == [("Rope", 10), ("Saw", 20)]


@pytest.mark.parametrize("name", ['" fine', "〃", "Do., fine", "ditto"])
def test_a_ditto_is_not_stored_as_a_name(name):
    text = f'|Item|Price|\n|-|-|\n|Wine|2 sp|\n|{name}|9 sp|\n|"Lucky" dice|1 sp|\n|Dory|3 sp|'
    found = read_price_list(cw.File("a.md", text.encode()), resolve(None, "hourly"), Hints())
    assert [article.name for article in found.articles] == ["Wine", '"Lucky" dice', "Dory"]
    assert "ditto of the row above" in found.problems[0]


def test_a_left_out_column_is_named_by_number_if_another_has_its_heading():
    file = cw.File("a.csv", b"Item,Price,Price\nAwl,1 sp,2 sp")
    found = read_price_list(file, resolve(None, "hourly"), Hints(price="2"))
    assert found.notes == ["Left out: column 3 (“Price”)."]
