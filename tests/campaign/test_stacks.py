"""A stack is several items: actions take a count, costs follow it, and how items arrived never shows."""

import random
from fractions import Fraction

import pytest

import craftwright as cw
from craftwright import commands as c
from craftwright.rulesets.workshop.campaign.records import WorkshopRecord
from tests.support import SMITH


def rows(campaign, who=None):
    items = campaign.items(who).items
    return sorted((i.owner_name, i.name, i.state, i.count, i.value or 0) for i in items)


def counts(campaign, who):
    """How many items are sound, and how many are damaged."""
    items = campaign.items(who).items
    return tuple(sum(i.count for i in items if i.damaged == damaged) for damaged in (False, True))


def person(campaign, who):
    return next(each for each in campaign.status(forecasts=False).characters if each.name == who)


def cost(campaign, command):
    before = person(campaign, command.who).coin
    campaign.do(command)
    return before - person(campaign, command.who).coin


@pytest.fixture
def smithy(workshop):
    workshop.do(c.Adjust(who="Brand", coin="£50", reason="wealth"))
    workshop.do(c.AddArtisan(name="Osric", skills={**SMITH, "fletching": 80, "woodworking": 60}))
    return workshop


def test_damage_takes_one_sound_item_and_mending_returns_it_to_the_stack(smithy):
    smithy.do(c.Buy(who="Brand", name="dagger", count=50))
    before = rows(smithy)
    smithy.do(c.Damage(who="Brand", item="dagger"))
    assert counts(smithy, "Brand") == (49, 1)
    smithy.do(c.Damage(who="Brand", item="dagger", count=3))
    assert counts(smithy, "Brand") == (46, 4)
    one = cost(smithy, c.Mend(who="Brand", item="dagger"))
    assert counts(smithy, "Brand") == (47, 3)
    assert (one, cost(smithy, c.Mend(who="Brand", item="dagger", count="all"))) == (2.5, 7.25)
    assert rows(smithy) == before
    smithy.do(c.Give(who="Brand", to="Isolde", item="1"))
    assert counts(smithy, "Isolde") == (50, 0)


def test_a_name_that_could_mean_sound_or_damaged_items_is_not_guessed_for_a_sale(smithy):
    smithy.do(c.Buy(who="Brand", name="dagger", count=5))
    smithy.do(c.Damage(who="Brand", item="dagger"))
    with pytest.raises(cw.Refusal, match=r"Give its number: 1 \(Brand, ×4.* or 2 \(Brand, ×1"):
        smithy.do(c.Sell(who="Brand", item="dagger", price=10))
    with pytest.raises(cw.Refusal, match="has only 1 × Dagger"):
        smithy.do(c.Mend(who="Brand", item="dagger", count=2))


@pytest.mark.parametrize(
    ("count", "hours", "materials", "paid"),
    [(None, Fraction(1, 6), 1 / 60, 0.25), (12, 2, 0.2, 0.25), (24, 4, 0.4, 0.5)],
)
def test_repairing_one_arrow_takes_a_twelfth_of_what_a_dozen_take(smithy, count, hours, materials, paid):
    for _ in range(3):
        smithy.do(c.AddItem(who="Isolde", name="standard arrow"))
    smithy.do(c.Damage(who="Isolde", item="standard arrow", count=30))
    before = person(smithy, "Isolde").coin
    smithy.do(c.Repair(who="Isolde", item="standard arrow", count=count))
    (job,) = smithy.do(c.Work(who="Isolde", seed=1, choices={"fast": 0})).finished
    with smithy.view() as view:
        used = view.get(WorkshopRecord, job.job).paid
    assert (job.hours, float(used)) == (hours, pytest.approx(materials))
    assert job.cost == paid == before - person(smithy, "Isolde").coin
    assert job.item.count == (count or 1)


def test_a_repair_mends_only_the_items_on_its_bench(smithy):
    for _ in range(5):
        smithy.do(c.Buy(who="Brand", name="dagger"))
    smithy.do(c.Damage(who="Brand", item="dagger", count=4))
    smithy.do(c.Repair(who="Brand", item="dagger", count=3, field=True))
    smithy.do(c.Work(who="Brand", dice="11"))
    assert counts(smithy, "Brand") == (4, 1)


def test_salvage_destroys_only_as_many_as_it_is_told_and_yields_for_each(hourly):
    hourly.do(c.Buy(who="Mira", name="spear", count=5, price=60))
    hourly.do(c.Salvage(who="Mira", item="spear"))
    hourly.do(c.Salvage(who="Mira", item="spear", count=3))
    done = hourly.do(c.Work(who="Mira", outcomes=["complete-success"] * 4))
    assert [job.gained for job in done.finished] == [4, 12]
    assert rows(hourly) == [("Mira", "spear", "intact", 1, 12)]


@pytest.mark.parametrize(
    ("condition", "fee"), [("dented", 20), ("broken", 40), ("damaged", 60), ("destroyed", 70)]
)
def test_an_hourly_artisan_charges_for_the_part_that_was_lost(hourly, condition, fee):
    hourly.do(c.AddArtisan(name="Osric", edu=1, dex=1, fee="1.5"))
    hourly.do(c.AddItem(who="Mira", name="axe", count=3, value=240, conditions=[condition]))
    assert cost(hourly, c.Commission(who="Mira", mend="axe", by="Osric", count=2)) == 2 * fee * 1.5
    assert sorted((i.count, i.due) for i in hourly.items().items) == [(1, None), (2, 3)]


@pytest.mark.parametrize(
    ("name", "points", "count", "fee"),
    [("broadsword", 1, 1, 15.75), ("broadsword", 3, 2, 93.75), ("standard arrow", 5, 6, 0.75)],
)
def test_a_workshop_artisan_charges_a_tenth_for_each_lost_point(smithy, name, points, count, fee):
    smithy.do(c.Buy(who="Brand", name=name, count=12))
    smithy.do(c.Damage(who="Brand", item=name, points=points, count="all"))
    assert cost(smithy, c.Commission(who="Brand", mend=name, count=count, by="Osric", seed=1)) == fee


def proposal(campaign, who, command):
    campaign.as_player(who).do(command)
    return campaign.status(forecasts=False).proposals[-1]


def test_a_proposed_sale_shows_the_listed_price_the_damage_and_a_suggested_price(smithy):
    smithy.do(c.Buy(who="Brand", name="broadsword"))
    smithy.do(c.Damage(who="Brand", item="broadsword", points=3))
    shown = proposal(smithy, "Brand", c.Sell(who="Brand", item="broadsword", price="12s")).model_dump_json()
    for words in ("listed price is 13s", "quality 9 of 12", "suggested price is 9s 9d"):
        assert words in shown
    smithy.do(c.SetMarket(pays="50%", takes=3))
    assert cost(smithy, c.Sell(who="Brand", item="broadsword")) == -58.5


def test_a_player_mends_at_the_usual_fee_only_once_the_gm_agrees(smithy):
    smithy.do(c.Buy(who="Brand", name="broadsword"))
    smithy.do(c.Damage(who="Brand", item="broadsword"))
    coin, number = (
        person(smithy, "Brand").coin,
        proposal(smithy, "Brand", c.Mend(who="Brand", item="1")).number,
    )
    assert counts(smithy, "Brand") == (0, 1)
    smithy.do(c.Approve(proposal=str(number)))
    assert (counts(smithy, "Brand"), coin - person(smithy, "Brand").coin) == ((1, 0), 15.75)


def test_a_drink_past_its_date_is_sold_only_with_the_gms_agreement(smithy):
    smithy.do(c.AddArtisan(name="Edda", skills={"brewing": 95, "herblore": 60}))
    smithy.do(c.SetMarket(pays="100%", takes=9))
    for seed in (1, 2):
        smithy.do(c.Commission(who="Brand", name="ale", by="Edda", seed=seed))
    smithy.do(c.PassTime(days=str(max(i.due for i in smithy.items().items) - 1)))
    smithy.as_player("Brand").do(c.Sell(who="Brand", item="2"))
    assert not smithy.status(forecasts=False).proposals
    smithy.do(c.PassTime(days="400"))
    assert "past its date" in proposal(smithy, "Brand", c.Sell(who="Brand", item="1")).model_dump_json()
    assert len(rows(smithy)) == 1


def test_editing_some_of_a_stack_leaves_the_rest_alone(hourly):
    for _ in range(2):
        hourly.do(c.AddItem(who="Mira", name="cup", count=3, value=10))
    hourly.do(c.EditItem(item="cup", count=4, name="goblet", value=100))
    assert [row[1:] for row in rows(hourly)] == [
        ("cup", "intact", 2, Fraction(20, 3)),
        ("goblet", "intact", 4, 100),
    ]
    with pytest.raises(cw.Refusal, match="change nothing"):
        hourly.do(c.EditItem(item="goblet", count=1, value=25))


def _random_action(rng, who, other, is_hourly):
    """One action, as a function of the item's name or number."""
    count, seed = rng.choice([None, None, 1, 2, 2, 3, 7, 60, "all"]), rng.randrange(1000)
    some = count or 1  # With no count, a number deliberately means what arrived under it.
    harm = {"condition": rng.choice(["dented", "broken"])} if is_hourly else {"points": rng.choice([1, 2])}
    field, standing = rng.random() < 0.3, {"bad_thing": ["injury"]} if is_hourly else {"fast": 0}
    actions = [
        *[lambda item: c.Damage(who=who, item=item, count=count, **harm)] * 3,
        *[lambda item: c.Mend(who=who, item=item, count=count)] * 2,
        lambda item: c.Commission(who=who, mend=item, by="Osric", count=count, seed=seed),
        *[lambda item: c.Use(who=who, item=item, count=count if count in (1, 2) else None)] * 2,
        lambda item: c.Sell(who=who, item=item, count=some if some != "all" else 4),
        lambda item: c.Give(who=who, to=other, item=item, count=some),
        lambda item: c.EditItem(item=item, count=some, value=seed),
        lambda item: c.Work(who=who, hours=8, seed=seed, choices=standing),
        lambda item: c.PassTime(days="3"),
        lambda item: c.Undo(),
        lambda item: (
            c.Salvage(who=who, item=item, count=count)
            if is_hourly
            else c.Repair(who=who, item=item, count=count, field=field)
        ),
    ]
    return rng.choice(actions)


def _snapshot(campaign):
    people = campaign.status(forecasts=False).characters
    return rows(campaign), [(p.coin, p.materials, p.hours_worked, len(p.jobs)) for p in people]


@pytest.mark.parametrize("ruleset", ["hourly", "workshop"])
def test_buying_fifty_at_once_is_the_same_as_buying_them_one_at_a_time(request, tmp_path, ruleset):
    is_hourly = ruleset == "hourly"
    start = request.getfixturevalue("hourly" if is_hourly else "smithy")
    people = ["Mira", "Tobin"] if is_hourly else ["Brand", "Isolde"]
    if is_hourly:
        start.do(c.SetArticle(name="Dagger", price=7))
        start.do(c.AddArtisan(name="Osric", edu=1, dex=1))
    start.do(c.SetMarket(pays="50%", takes=20))
    start.backup(tmp_path / "singly.craft")
    singly = cw.Campaign(tmp_path / "singly.craft")
    start.do(c.Buy(who=people[0], name="dagger", count=50))
    for _ in range(50):
        singly.do(c.Buy(who=people[0], name="dagger"))
    rng, done = random.Random(17), set()
    for step in range(150):
        pair, listed = (start, singly), start.items().items
        row = rng.choice(listed)
        action = _random_action(rng, row.owner_name, people[row.owner_name == people[0]], is_hourly)
        twins = [i for i in listed if (i.owner, i.state) == (row.owner, row.state)]
        by_name, outcomes = rng.random() < 0.4 or len(twins) > 1, []
        for campaign in pair:
            same = next(i for i in campaign.items(row.owner_name).items if i.state == row.state)
            command = action("dagger" if by_name else str(same.number))
            if command.verb == "undo" and step < 20:
                continue
            try:
                campaign.do(command)
                outcomes.append(None)
                done.add(command.verb)
            except cw.Refusal as refusal:
                outcomes.append((type(refusal), refusal.field))
        assert outcomes[:1] == outcomes[1:], command
        assert _snapshot(start) == _snapshot(singly), command
    assert done >= {"damage", "mend", "commission", "use", "sell", "give", "edit-item", "work"}
    assert done & {"salvage", "repair"}
    start.verify()


def test_a_corrected_repair_changes_every_item_that_it_was_for(smithy):
    smithy.do(c.EditCharacter(who="Brand", skills={"weaponcraft": 20}))
    for _ in range(3):
        smithy.do(c.Buy(who="Brand", name="dagger"))
    smithy.do(c.Damage(who="Brand", item="dagger", count="all"))
    smithy.do(c.Repair(who="Brand", item="dagger", count=2, field=True))
    smithy.do(c.Work(who="Brand", dice="11"))
    assert counts(smithy, "Brand") == (2, 1)
    smithy.do(c.Correct(who="Brand", dice="100"))
    assert counts(smithy, "Brand") == (0, 3)
