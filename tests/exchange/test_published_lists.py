import pytest

import craftwright as cw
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
