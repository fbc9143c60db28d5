from fractions import Fraction

import pytest

import craftwright as cw
from craftwright import commands as c
from tests.support import refused, run, who
from tests.web.serving import client_for, submit


def rows(campaign, name="Mira"):
    return [(item.name, item.count, item.value) for item in campaign.items(name).items]


@pytest.fixture
def bags(hourly):
    for _ in range(4):
        hourly.do(c.AddItem(who="Mira", name="Bag", value=10))
    hourly.do(c.AddItem(who="Mira", name="Bag", count=2, value=20))
    return hourly


def test_purchases_and_mending_round_up_and_sales_down(workshop):
    workshop.do(c.Buy(who="Isolde", name="dagger", price="1.1d"))
    assert who(workshop, "Isolde").coin == 98.75
    workshop.do(c.Damage(who="Isolde", item="1", points=1))
    workshop.do(c.Mend(who="Isolde", item="1", price="0.01d"))
    workshop.do(c.Sell(who="Isolde", item="1", price="1.2d"))
    assert who(workshop, "Isolde").coin == 99.5


@pytest.mark.parametrize(
    "command",
    [
        c.Give(who="Brand", to="stash", coin="1.1d"),
        c.Adjust(who="Brand", coin="+1.1d", reason="luck"),
        c.AddCharacter(name="Tam", coin="1.1d"),
    ],
)
def test_typed_coin_finer_than_the_smallest_is_refused(workshop, command):
    with pytest.raises(cw.Illegal, match="Make it 1d or 1¼d"):
        workshop.do(command)


def test_a_crumb_of_coin_is_not_shown_as_nothing(workshop):
    assert workshop.status().rules.coins.show(Fraction(1, 300)) == "under 0.01d"


def test_retiring_names_what_is_held_and_how_to_hand_it_over(bags):
    with pytest.raises(cw.Illegal, match=r"in coin.*in materials and 6 × Bag #1") as refusal:
        bags.do(c.Remove(character="Mira"))
    assert "--" not in str(refusal.value)
    assert "--coin all --materials all" in refused(f"-c {bags.path} character remove Mira")
    bags.do(c.Give(who="Mira", to="Tobin", coin="all", materials="All", item="1", stack=True))
    bags.do(c.Remove(character="Mira"))
    assert (who(bags, "Tobin").coin, who(bags, "Tobin").materials) == (500, 300)


def test_identical_items_are_one_row_and_go_together_by_name(bags):
    assert rows(bags) == [("Bag", 6, 60)]
    bags.do(c.Give(who="Mira", to="Tobin", item="bag", count=5))
    assert (rows(bags), rows(bags, "Tobin")) == ([("Bag", 1, 10)], [("Bag", 5, 50)])
    bags.do(c.Use(who="Tobin", item="bag", count=1))
    bags.do(c.Sell(who="Tobin", item="3", price=1))
    assert "sells 3 × Bag" in bags.do(c.Sell(who="Tobin", item="bag", price=9)).lines[0]
    assert rows(bags, "Tobin") == []


def test_an_items_page_sells_and_gives_from_its_stack_and_shows_the_salvage(bags):
    client, _ = client_for(bags)
    assert "Salvage destroys them at once, for 4 cp of materials each" in client.get("/items/2").text
    assert "Nothing happens until you confirm it" in submit(client, "/items/2", "salvage").text
    submit(client, "/items/2", "give", to="Tobin", count="2")
    submit(client, "/items/3", "sell", price="40", count="4")
    submit(client, "/items", "give", who="Mira", to="Tobin", coin="all")
    assert (rows(bags), rows(bags, "Tobin"), who(bags, "Tobin").coin) == ([], [("Bag", 2, 20)], 540)


def test_items_that_differ_are_told_apart(bags):
    bags.do(c.Damage(who="Mira", item="2", condition="dented"))
    with pytest.raises(cw.Ambiguous, match=r"1 \(Mira, ×5, intact.*2 \(Mira, ×1, dented"):
        bags.do(c.Sell(who="Mira", item="bag", price=9))
    bags.do(c.Use(who="Mira", item="3", stack=True, count="all"))
    assert [item.numbers for item in bags.items().items] == [[2]]


def test_a_proposed_sale_leaves_out_what_joins_the_stack_later(bags):
    bags.as_player("Mira").do(c.Sell(who="Mira", item="bag", price=60))
    bags.do(c.AddItem(who="Mira", name="Bag", value=10))
    bags.do(c.Approve(proposal="1"))
    assert rows(bags) == [("Bag", 1, 10)]


def test_salvage_shows_its_pool_which_is_then_all_that_the_item_is_worth(bags):
    assert bags.item("bag").item.salvage == 4
    assert "will yield 4 cp" in bags.do(c.Salvage(who="Mira", item="bag")).lines[0]
    assert rows(bags) == [("Bag", 1, 4), ("Bag", 5, 50)]
    bags.do(c.Abandon(job="1"))
    with pytest.raises(cw.Malformed, match="worth 4 cp"):
        bags.do(c.Sell(who="Mira", item="1"))


@pytest.mark.parametrize(
    ("suits", "item", "serves"),
    [
        ("bows", "Elbow guard", False),
        ("bow", "Longbow", False),
        ("caps", "Cape", False),
        ("long bow", "Short bow", False),
        ("bows", "Hunting bow", True),
        ("knives, staves", "Knife", True),
        ("knives, staves", "Oak staff", True),
        ("box", "Boxes", True),
        ("long bows", "Longbow", True),
        ("longbow", "Long bow", True),
    ],
)
def test_stock_suits_whole_words_singular_or_plural(hourly, suits, item, serves):
    hourly.do(c.AddSource(name="Old wood", suits=suits))
    hourly.do(c.Adjust(who="Tobin", materials=30, source="Old wood", reason="found"))
    hourly.do(c.Start(who="Tobin", name=item, price=100))
    refusal = run(f"-c {hourly.path} work Tobin --hours 1 --seed 1").stderr
    assert (not refusal) == serves
    assert ("30 cp from Old wood suits only" in refusal and "--allow 'Old wood'" in refusal) != serves


def test_a_hindrance_names_what_the_rest_of_the_job_needs(hourly):
    start = c.Start(who="Tobin", name="bow", price=100)
    expected = hourly.forecast(start).mean_cost_cp
    hourly.do(start)
    wait = str(hourly.check(c.Work(who="Tobin")))
    assert int(wait.partition("needs about ")[2].split()[0]) == pytest.approx(expected, abs=2)


def test_gathering_can_aim_for_an_amount(hourly):
    hourly.do(c.AddSource(name="Old wood"))
    gather = c.Gather(who="Tobin", source="Old wood", amount=8)
    assert hourly.forecast(gather).mean_hours > 2
    hourly.do(gather)
    hourly.do(c.Work(who="Tobin", hours=1, dice="6,6"))
    assert who(hourly, "Tobin").jobs[0].progress == "5 of 8 cp gathered"
    hourly.do(c.Work(who="Tobin", dice="6,6"))
    assert (who(hourly, "Tobin").materials, who(hourly, "Tobin").jobs) == (10, [])


@pytest.mark.parametrize("aim", [{}, {"hours": 1, "amount": 5}, {"amount": 0}])
def test_gathering_needs_one_aim(hourly, aim):
    hourly.do(c.AddSource(name="Old wood"))
    with pytest.raises(cw.Refusal, match="amount"):
        hourly.do(c.Gather(who="Tobin", source="Old wood", **aim))
