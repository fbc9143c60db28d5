"""What the market pays and takes, and what a seller is told."""

from fractions import Fraction

import pytest

from craftwright.campaign.goods import market
from craftwright.campaign.goods.stacks import Picked
from craftwright.campaign.state.records import Item, Market, Town
from tests.sketches import ANN, BO, STASH, refusal

HALF = Market(pays=Fraction(1, 2), takes=3)


def sell(sketch, item, count=1):
    return market.take_to_market(sketch, HALF, Picked([item], count))


def test_a_market_is_described_in_a_phrase():
    assert market.market_text(HALF) == "pays 50% of value and takes 3 of an article a week from each seller"
    assert market.market_text(Market(pays=1, takes=1, sells=False)).endswith(
        "seller, and has nothing to sell"
    )


@pytest.mark.parametrize(("days", "a_day"), [(None, 3 / 7), (1, 3), (7, 3 / 7), (8, 6 / 8), (15, 9 / 15)])
def test_a_downtime_allows_a_weeks_sales_for_each_week_begun(sketch, days, a_day):
    if days:
        sketch.open_downtime(days)
    assert market.sales_a_day(sketch, HALF) == a_day


def test_the_limit_is_for_each_seller_article_and_town_market(sketch):
    vases = sketch.item(count=9, value=45)
    assert (sell(sketch, vases, 1), sell(sketch, vases, 1)) == (2, 2)
    assert str(refusal(sell, sketch, vases, 2)) == (
        "The market takes only 1 more of Vase from Ann this week. Sell fewer, or give an agreed price."
    )
    sell(sketch, vases)
    sketch.set("campaign", town=sketch.add(Town, name="Kaldor").id)
    assert str(refusal(sell, sketch, vases)) == (
        "The market takes no more of Vase from Ann this week. Wait, or give an agreed price."
    )
    assert sell(sketch, sketch.item("Pot", value=2)) == sell(sketch, sketch.item(owner=BO, value=2)) == 1
    sketch.set("town:1", market=HALF)
    assert sell(sketch, vases, 3) == 7
    lowered = HALF.model_copy(update={"takes": 1})
    assert "takes no more" in refusal(market.take_to_market, sketch, lowered, Picked([vases], 1)).cause


@pytest.mark.parametrize(("day", "week"), [(1, 1), (7, 1), (8, 2), (14, 2), (15, 3)])
def test_a_week_of_sales_is_seven_days_from_day_1(sketch, day, week):
    sketch.set("campaign", day=day)
    sell(sketch, sketch.item(value=2))
    assert sketch.character("Ann").sold_in == f"week {week}"


def test_each_character_sells_in_the_week_that_their_own_work_has_reached(sketch):
    sketch.set(BO, spent_to=Fraction(56))
    for owner in (ANN, BO, STASH):
        sell(sketch, sketch.item(owner=owner, value=2))
    assert [sketch.maybe(who).sold_in for who in (ANN, BO, STASH)] == ["week 1", "week 2", "week 2"]


def test_nothing_is_sold_for_nothing_or_without_a_market(sketch):
    assert refusal(market.check_open, sketch).cause == "There is no market to sell at."
    for value in (None, 1):
        assert "would pay nothing for Vase" in refusal(sell, sketch, sketch.item(value=value)).cause
    sketch.set("campaign", market=HALF)
    market.check_open(sketch)


@pytest.mark.parametrize(
    ("name", "fields", "count", "remarks"),
    [
        ("Vase", {}, 1, ["Vase has no listed price."]),
        ("Vase", {"value": 12}, 1, ["The value is 4 cp."]),
        ("Rivet set", {}, 1, ["The listed price is 25 cp."]),
        ("Rivet set", {"value": 75}, 2, ["The listed price is 50 cp for 2."]),
        ("Rivet set", {"value": 60}, 2, ["The listed price is 50 cp for 2.", "The value is 40 cp for 2."]),
        ("Rivet set", {"value": 90}, 1, ["The listed price is 25 cp.", "The value is 30 cp."]),
        ("Vase", {"conditions": ["dented"]}, 1, ["Vase has no listed price.", "Vase is damaged: dented."]),
        (
            "Vase",
            {"conditions": ["dented"], "value": 30},
            2,
            [
                "The value when undamaged is 20 cp for 2.",
                "Vase is damaged: dented.",
                "With that damage, the suggested price is 15 cp for 2.",
            ],
        ),
        (
            "Vase",
            {"conditions": ["dented"], "value": 30, "pool": 9},
            3,
            [
                "The value is 9 cp for 3.",
                "Vase is damaged: dented, 9 cp left to salvage.",
                "With that damage, the suggested price is 9 cp for 3.",
            ],
        ),
    ],
)
def test_what_is_said_about_a_price(sketch, name, fields, count, remarks):
    assert market.sale_remarks(sketch, Picked([sketch.item(name, count=3, **fields)], count)) == remarks


def test_the_gm_must_agree_to_the_sale_of_what_is_damaged_or_old(forge_sketch):
    forge_sketch.set("campaign", day=4)
    items = [forge_sketch.item(value=4, **fields) for fields in ({"keeps": 3}, {"lost": 1}, {"keeps": 2})]
    whys = [market.why_gm_must_agree(forge_sketch, item) for item in items]
    assert whys == ["", "it is damaged", "it is past its date"]
    assert market.sale_remarks(forge_sketch, Picked(items[2:], 1)) == [
        "The value is 4d.",
        "Vase is past its date.",
    ]


@pytest.mark.parametrize(
    ("fields", "told", "coin", "left"),
    [
        ({"value": 10}, "Ann sells Vase #1 at market for 5 cp.", 105, 0),
        ({"value": 30, "count": 3}, "Ann sells 3 × Vase #1 at market for 15 cp.", 115, 0),
        (
            {"value": 50, "count": 5},
            "Ann sells 3 × Vase #1 at market for 15 cp. It will not take the other 2.",
            115,
            2,
        ),
        ({"value": 1}, "Ann keeps Vase #1: the market would pay nothing for it.", 100, 1),
        ({"value": 3, "count": 9}, "Ann keeps Vase #1: the market would pay nothing for it.", 100, 9),
        ({"value": 10, "maker": BO}, "Ann keeps Vase #1: it has changed hands, or is on a bench.", 100, 1),
        (
            {"conditions": ["dented"]},
            "Ann keeps Vase #1: it is damaged, so a sale needs the GM's word.",
            100,
            1,
        ),
    ],
)
def test_what_a_job_made_is_sold_or_kept_with_a_reason(sketch, fields, told, coin, left):
    sketch.set("campaign", market=HALF)
    market.offer(sketch, sketch.new_job(sell=True, gone=True, item=sketch.item(**{"maker": ANN} | fields).id))
    assert (sketch.told, sketch.character("Ann").coin) == ([told], coin)
    assert sum(item.count for item in sketch.all(Item) if not item.offered_by) == left


def test_a_job_sells_only_an_item_that_it_was_told_to_and_only_at_a_market(sketch):
    vase = sketch.item(value=10, maker=ANN)
    for fields in ({"sell": True}, {"item": vase.id}, {"sell": True, "item": vase.id}):
        market.offer(sketch, sketch.new_job(gone=True, **fields))
    assert sketch.told == ["Ann keeps Vase #1: there is no market here."]


def test_a_downtimes_goods_are_sold_in_the_order_that_their_jobs_began(sketch):
    sketch.set("campaign", market=HALF.model_copy(update={"takes": 1}))
    sketch.open_downtime(1)
    vases = [sketch.item(value=10, maker=ANN) for _ in range(4)]
    for vase in reversed(vases[:3]):
        market.offer(sketch, sketch.new_job(sell=True, gone=True, item=vase.id))
    sketch.new_job("Salvage", item=vases[0].id)
    market.sell_offered(sketch)
    assert sketch.told[2:] == [
        "Vase #1 goes to market when the downtime closes.",
        "Ann sells Vase #3 at market for 5 cp.",
        "Ann keeps Vase #2: the market takes no more in this downtime.",
        "Ann keeps Vase #1: it has changed hands, or is on a bench.",
    ]
