"""The hourly rules' own commands: what each changes, what it says, and what it refuses."""

from fractions import Fraction

import pytest

from craftwright import commands as c
from craftwright.rulesets.hourly.campaign.records import HourlyItem
from tests.hourly.at_the_table import (
    DEAR_MATERIALS,
    TOWN,
    WILDS,
    add_ace,
    house_rules,
    job_record,
    logged,
    purse,
    refusal,
    said,
    work,
)
from tests.support import character, do

SHARES = "[salvage]\nmint = 0.6\nintact = 0.5\ndented = 0.4\nbroken = 0.2\ndamaged = 0.15\ndestroyed = 0.1"
BOTH_STATS = "Give both EDU and DEX, such as 1 and 2."
ONE_AIM = (
    "Gathering needs either its hours or an amount. Give one of the two, like 8 hours or an amount of 50."
)
GATHERABLE = "That amount cannot be gathered. Give from 1 cp to 10,000,000 cp."
NO_DAMAGE = "That names no damage. Give dented, broken, damaged or destroyed."
ONE_THING = "Buy one thing at a time. Name an item, or give the materials alone."


def item(campaign, number=1):
    with campaign.view() as view:
        return view.get(HourlyItem, f"item:{number}")


def test_each_refusal_names_its_cause_its_remedy_and_the_field_at_fault(hourly):
    do(
        hourly,
        c.AddSource(name="Wood"),
        c.AddItem(who="Mira", name="spear", value=100),
        c.AddItem(who="Mira", name="shield", value=100),
        c.AddItem(who="Mira", name="pebble"),
        c.Salvage(who="Mira", item="shield"),
    )
    refusals = [
        (c.AddCharacter(name="Pip", dex=1), f"Pip has no EDU. {BOTH_STATS}", "edu"),
        (c.AddCharacter(name="Pip", edu=1), f"Pip has no DEX. {BOTH_STATS}", "dex"),
        (c.AddArtisan(name="Osric"), f"Osric has no EDU. {BOTH_STATS}", "edu"),
        (
            c.Adjust(who="Mira", source="Wood", coin="+1", reason="x"),
            "A source is named only to change its materials. Give the change.",
            "materials",
        ),
        (c.SetArticle(name="Lute"), "Lute has no price. Give its price.", "price"),
        (c.Buy(who="Mira", materials=0), "That buys nothing. Give an amount above 0.", "amount"),
        (c.Buy(who="Mira", materials=5, name="rope"), ONE_THING, "materials"),
        (c.Buy(who="Mira", materials=5, price=5), ONE_THING, "materials"),
        (c.Use(who="Mira", item="shield"), "shield #2 is destroyed. It can only be salvaged.", "item"),
        (c.Damage(who="Mira", item="spear"), NO_DAMAGE, "condition"),
        (c.Damage(who="Mira", item="spear", condition="mint"), NO_DAMAGE, "condition"),
        (
            c.Salvage(who="Mira", item="pebble"),
            "pebble #3 has no price to salvage by. The GM can give it a value.",
            "item",
        ),
        (c.Gather(who="Mira", source="Wood"), ONE_AIM, "hours"),
        (c.Gather(who="Mira", source="Wood", hours=1, amount=1), ONE_AIM, "hours"),
        (c.Gather(who="Mira", source="Wood", amount=0), GATHERABLE, "amount"),
        (
            c.EditJob(job="1", done=5),
            "Only crafting has work product to adjust. Adjust the crafter's materials instead.",
            "done",
        ),
        (
            c.EditItem(item="shield", value=5),
            "shield #2 is marked for salvage, and is worth only what is left to recover. "
            "Adjust its owner's materials instead.",
            "value",
        ),
        (c.ClearSlight(who="Mira"), "Mira has no slight. There is nothing to clear.", "who"),
    ]

    assert [refusal(hourly, command) for command, *_ in refusals] == [each[1:] for each in refusals]
    assert refusal(hourly, c.EditItem(item="shield", name="scrap")) is None


def test_any_amount_from_one_coin_to_the_highest_price_can_be_gathered(hourly):
    house_rules(hourly, "[work]\ncomplete_success = 50")
    add_ace(hourly)
    hourly.do(c.AddSource(name="Wood"))

    assert refusal(hourly, c.Gather(who="Ace", source="Wood", amount=1)) is None
    assert refusal(hourly, c.Gather(who="Ace", source="Wood", amount=10_000_000)) != (GATHERABLE, "amount")
    assert refusal(hourly, c.Gather(who="Ace", source="Wood", amount=10_000_001))[1] == "amount"


def test_a_gathering_is_named_after_the_start_of_a_long_name(hourly):
    do(hourly, c.AddSource(name="w" * 101), c.Gather(who="Mira", source="w" * 101, amount=8))
    work(hourly, "Mira", 1, "6,6")

    (job,) = character(hourly, "Mira").jobs
    assert (job.name, job.progress, job.fraction) == (
        f"Gathering at {'w' * 100}",
        "5 of 8 cp gathered",
        5 / 8,
    )


def test_a_new_character_has_no_materials_unless_given_some(hourly):
    do(hourly, c.AddCharacter(name="Pip", edu=-1, dex=0, materials=None), c.EditCharacter(who="Pip", dex=3))

    assert (purse(hourly, "Pip"), character(hourly, "Pip").abilities) == ((0, 0), "EDU −1, DEX +3")


def test_the_gm_sets_and_steps_a_characters_marks(hourly):
    def marks_after(**change):
        hourly.do(c.Adjust(who="Mira", reason="so it goes", **change))
        return character(hourly, "Mira").marks, character(hourly, "Mira").tools_owed

    assert marks_after(slight=2, favour="+1", tools_damaged=True) == (
        ["2 slights", "1 favour", "damaged tools"],
        10,
    )
    assert marks_after(slight="-2", favour="+9") == (["10 favours", "damaged tools"], 10)
    assert marks_after(tools_damaged=False) == (["10 favours"], 0)
    assert refusal(hourly, c.Adjust(who="Mira", slight="-1", reason="x"))[1] == "slight"
    assert refusal(hourly, c.Adjust(who="Mira", favour="+1", reason="x"))[1] == "favour"


def test_materials_are_bought_at_their_price_and_only_among_friends(hourly):
    house_rules(hourly, DEAR_MATERIALS)

    assert hourly.do(c.Buy(who="Mira", materials=20)).summary == "Mira buys 20 cp of materials."
    assert purse(hourly, "Mira") == (440, 320)
    hourly.do(WILDS)
    assert refusal(hourly, c.Buy(who="Mira", materials=1))[0] == (
        "Materials are sold only in a friendly community, and this is not one. Gather or salvage them."
    )


def test_a_giver_parts_with_plain_materials_before_restricted_ones(hourly):
    do(
        hourly,
        c.AddSource(name="Wood", suits=["bow"]),
        c.Adjust(who="Mira", source="Wood", materials="+9", reason="cut"),
        c.Give(who="Mira", to="Tobin", materials=304),
    )

    with hourly.view() as view:
        assert view.character("Tobin").purse == {"materials": 300, "source:1": 4}
    assert purse(hourly, "Mira") == (500, 5)


def test_an_article_keeps_its_listed_name_when_its_price_changes(hourly):
    do(hourly, c.SetArticle(name="Lute", price=40), c.SetArticle(name="lute", design={"price": 60}))

    assert [(each.name, each.price) for each in hourly.pack.articles.values()] == [("Lute", 60)]


@pytest.mark.parametrize(
    ("conditions", "kept", "price", "salvage"),
    [
        ([], ("intact",), 200, 50),
        (["mint"], ("mint",), 200, 60),
        (["mint", "intact"], ("intact",), 200, 50),
        (["mint", "dented"], ("dented",), 160, 40),
        (["dented", "broken"], ("broken", "dented"), 80, 20),
    ],
)
def test_damage_lowers_a_price_as_much_as_it_lowers_the_salvage(hourly, conditions, kept, price, salvage):
    house_rules(hourly, SHARES)
    spears = HourlyItem(
        id="item:1", name="spear", owner="character:1", count=2, value=200, conditions=kept, day=1, how=""
    )
    rules = hourly.rules
    hourly.do(c.AddItem(who="Mira", name="spear", value=100, conditions=conditions))

    assert (item(hourly).conditions, hourly.items().items[0].salvage) == (kept, salvage)
    assert (spears.is_damaged, spears.suggested_price(rules)) == (price < 200, price)
    assert (spears.salvage_pool(rules), spears.salvage_pool(rules, 2)) == (salvage, 2 * salvage)
    assert spears.mending_fee(rules) == (200 - price) / 2
    assert spears.mending_fee(rules, Fraction(400)) == (200 - price) * 2


@pytest.mark.parametrize("shares", ["intact = 0.0", "intact = 0.1\ndented = 0.4"])
def test_damage_never_raises_a_price_whatever_the_house_rules(hourly, shares):
    house_rules(hourly, f"[salvage]\n{shares}")
    hourly.do(c.AddItem(who="Mira", name="spear", value=100, conditions=["dented"]))

    assert (item(hourly).suggested_price(hourly.rules), item(hourly).mending_fee(hourly.rules)) == (100, 0)


def test_an_items_state_follows_its_use_damage_and_editing(hourly):
    hourly.do(c.AddItem(who="Mira", name="spear", value=100, conditions=["mint"]))
    assert hourly.items().items[0].state == "Mint"

    assert "which is Mint no longer" in hourly.do(c.Use(who="Mira", item="spear")).summary
    assert "Mint" not in hourly.do(c.Use(who="Mira", item="spear")).summary
    hourly.do(c.Damage(who="Mira", item="spear", condition="dented"))
    assert "broken, dented" in hourly.do(c.Damage(who="Mira", item="spear", condition="broken")).summary
    hourly.do(c.EditItem(item="spear", value=90))
    assert hourly.items().items[0].state == "broken, dented"
    hourly.do(c.EditItem(item="spear", conditions=[]))
    assert hourly.items().items[0].state == "intact"


@pytest.mark.parametrize(("count", "pool", "subject"), [(None, 5, "the item is"), (2, 10, "the items are")])
def test_salvage_makes_one_heap_that_shrinks_as_it_is_worked(hourly, count, pool, subject):
    house_rules(hourly, SHARES)
    hourly.do(c.AddItem(who="Mira", name="spear", value=30, count=3))

    done = hourly.do(c.Salvage(who="Mira", item="spear", count=count))
    assert f"{subject} destroyed, and will yield {pool} cp of materials" in said(done)
    work(hourly, "Mira", 1, "5,5")

    heap = next(each for each in hourly.items().items if "destroyed" in each.state)
    assert (heap.count, heap.state) == (count or 1, f"destroyed, {pool - 3} cp left to salvage")
    assert (heap.salvage, heap.suggested_price) == (pool - 3, pool - 3)
    assert sum(each.count for each in hourly.items().items) == 3
    assert (job_record(hourly).gained, job_record(hourly).makes_item) == (3, False)


def test_a_heap_of_separate_items_is_worth_them_all(hourly):
    for _ in range(2):
        hourly.do(c.AddItem(who="Mira", name="spear", value=10))

    hourly.do(c.Salvage(who="Mira", item="spear", count=2))

    with hourly.view() as view:
        assert [(heap.count, heap.value) for heap in view.all(HourlyItem)] == [(2, 20)]


def test_the_gm_changes_a_jobs_work_debt_and_sources(hourly):
    do(
        hourly,
        c.AddSource(name="Wood"),
        c.AddSource(name="Mine"),
        c.Start(who="Mira", name="bow", price=30, allow=["Wood"]),
    )

    done = hourly.do(c.EditJob(job="bow", allow=["Mine", "Wood"], done=12, owed=4, take_mint=False))

    record = job_record(hourly)
    assert "may use materials from Wood and Mine" in done.summary
    assert (record.work, record.owed, record.take_mint, record.allowed) == (
        12,
        4,
        False,
        ("source:1", "source:2"),
    )


def test_a_jobs_cost_is_its_materials_and_its_coin(hourly):
    hourly.do(c.Start(who="Mira", name="bow", price=30))
    work(hourly, "Mira", 2, "1,1,5,5", "tools")

    record = job_record(hourly)
    assert (record.cost, record.gained, record.hours_done, record.makes_item) == (12, 0, 2, True)


def test_sources_are_listed_with_what_they_suit_and_where_they_are(hourly):
    wood = hourly.do(c.AddSource(name="Wood", suits=["bow", "staff"], in_community=True))
    mine = hourly.do(c.AddSource(name="Mine"))

    def rows():
        with hourly.view() as view:
            return view.bench.amenities(view)[0].rows

    assert wood.summary == "New source: Wood, which suits bow and staff."
    assert mine.summary == "New source: Mine, which suits anything."
    assert rows() == (
        ("Wood", "bow and staff", "in the community"),
        ("Mine", "anything", "outside the community"),
    )
    with hourly.view() as view:
        assert view.bench.campaign_facts(view)[1][1].rows == (
            ("Wood", "bow and staff", "yes"),
            ("Mine", "anything", "no"),
        )


@pytest.mark.parametrize(
    ("friendly", "tools", "factor", "words"),
    [
        (True, True, 2, "a friendly community and proper tools, so work is doubled"),
        (True, True, 3, "a friendly community and proper tools, so work counts 3 times"),
        (True, True, 1, "a friendly community and proper tools, so work is not doubled"),
        (True, False, 2, "a friendly community and no proper tools, so work is not doubled"),
        (False, True, 2, "no friendly community and proper tools, so work is not doubled"),
    ],
)
def test_a_downtime_says_what_its_conditions_do_to_work(hourly, friendly, tools, factor, words):
    house_rules(hourly, f"downtime_factor = {factor}")

    assert f", with {words}" in said(hourly.do(c.OpenDowntime(days=1, friendly=friendly, tools=tools)))


@pytest.mark.parametrize(
    ("friendly", "tools", "words"),
    [(True, False, "friendly, no proper tools"), (False, True, "not friendly, proper tools")],
)
def test_a_town_says_what_it_offers(hourly, friendly, tools, words):
    hourly.do(c.AddTown(name="Millbrook", friendly=friendly, tools=tools))

    with hourly.view() as view:
        assert view.bench.town_conditions(view.maybe("town:1")) == words


def test_noise_is_counted_dated_and_cleared_a_part_at_a_time(hourly):
    def heard():
        return [(each.job, each.text) for each in hourly.status(forecasts=False).noises]

    for name in "bow", "knife", "pin":
        hourly.do(c.Start(who="Mira", name=name, price=90))
    work(hourly, "Mira", 1, "1,1", "noise", job="knife")
    work(hourly, "Mira", 8, "1,1," * 2 + "4,4," * 5 + "1,1", "noise", job="bow")
    assert sorted(heard()) == [
        (1, "Mira's work on bow drew unwanted attention 3 times, most recently on day 2."),
        (2, "Mira's work on knife drew unwanted attention on day 1."),
    ]
    assert (
        refusal(hourly, c.ClearNoise(job="pin"))[0] == "pin #3 has no noise to deal with. Choose job 2 or 1."
    )

    done = hourly.do(c.ClearNoise(job="bow", times=1))
    assert done.summary == "The GM has dealt with the noise from Mira's bow."
    assert [each.times for each in hourly.status(forecasts=False).noises] == [1, 2]
    hourly.do(c.ClearNoise(times=5))
    assert heard() == []


def test_a_slight_cannot_be_cleared_partway_through_the_roll_that_uses_it(hourly):
    do(hourly, c.Start(who="Mira", name="bow", price=30), c.Adjust(who="Mira", slight=1, reason="hurt"))
    hourly.do(c.Work(who="Mira", hours=1, dice="3,3", hold_dice=True))

    assert refusal(hourly, c.ClearSlight(who="Mira")) == (
        "Mira is partway through a roll for bow #1. That roll uses the slight, so finish it.",
        "who",
    )


def test_clearing_a_slight_leaves_a_waiting_choice_as_it_is(hourly):
    hourly.do(c.Start(who="Mira", name="bow", price=30))
    work(hourly, "Mira", 1, "1,1")
    hourly.do(c.Adjust(who="Mira", slight=1, reason="hurt"))
    before = job_record(hourly).prompt

    done = hourly.do(c.ClearSlight(who="Mira"))

    assert (done.summary, job_record(hourly).prompt) == ("Mira has used the slight on another roll.", before)


@pytest.mark.parametrize(("price", "hours"), [(1, 1), (10, 1), (11, 2), (100, 10)])
def test_an_artisan_promises_whole_hours_of_doubled_work(hourly, price, hours):
    hourly.do(c.AddArtisan(name="Osric", edu=20, dex=21))

    with hourly.view() as view:
        job = view.bench.artisan_job(view, view.maybe("artisan:1"), "bow", Fraction(price))
        assert view.bench.promised_hours(job, {}) == hours


def test_an_artisan_takes_no_instructions_and_no_endless_job(hourly):
    do(hourly, TOWN, c.AddArtisan(name="Osric", edu=20, dex=20, fee="0.0001"))

    def refused(price=10, **choices):
        return refusal(hourly, c.Commission(who="Mira", by="Osric", name="bow", price=price, choices=choices))

    assert refused(bad_thing="injury") is None
    assert refused(bad_thing="tools") == (
        "An artisan takes every Bad Thing as an injury. Leave it out.",
        "bad_thing",
    )
    assert refused(budget=5)[1] == "budget"
    assert refused(1_000_010) == (
        "One command rolls at most 100,000 hours. Order something smaller.",
        "price",
    )


def test_a_bad_thing_is_logged_as_noise_or_as_a_mishap(hourly):
    hourly.do(c.Start(who="Mira", name="bow", price=30))
    work(hourly, "Mira", 1, "1,1", "noise")
    work(hourly, "Mira", 1, "1,1,2,3,4", "waste")

    assert [event.throw.answer for event in logged(hourly, "noise")] == ["noise"]
    assert {event.throw.answer for event in logged(hourly, "mishap")} == {"waste", (2, 3, 4)}
    assert {event.throw.answer for event in hourly.latest_rolls("job:1", 9) if event.caption} == {
        (1, 1),
        (2, 3, 4),
    }


def test_an_artisan_takes_a_day_to_mend_each_item(hourly):
    hourly.do(c.AddArtisan(name="Osric", edu=1, dex=1))
    hourly.do(c.AddItem(who="Mira", name="spear", value=30, count=3, conditions=["dented"]))

    hourly.do(c.Commission(who="Mira", by="Osric", mend="spear", count=3))

    assert [(each.count, each.due) for each in hourly.items().items] == [(3, 4)]
