"""The party's plan, against a search of every plan and against play."""

import random
import shutil
from functools import cache, reduce
from itertools import product
from math import prod, sqrt

import numpy as np
import pytest
from fastapi.testclient import TestClient

import craftwright as cw
from craftwright import commands as c
from craftwright.app.server.seats import Seats
from craftwright.web.application import create_app
from craftwright.web.site import Site
from tests.support import SMITH, data, refused, state, who
from tests.web.serving import confirm

INJURY = {"bad_thing": "injury"}
FOUR = "bow=60", "shield=45", "helm=30", "knife=25"


def party(bonuses, days=4, coin=500, **place):
    game = cw.Campaign.new("party.craft", "hourly")
    for name, bonus in zip(("Mira", "Tobin", "Wren"), bonuses, strict=False):
        game.do(c.AddCharacter(name=name, edu=bonus, dex=bonus, coin=coin))
    game.do(c.OpenDowntime(days=days, **(place or {"friendly": True, "tools": True})))
    return game


def test_the_worked_example():
    game = party([1, 0])
    before = state(game)
    plan = data(f'-c {game.path} outfit {" ".join(FOUR)} --within "4 days" --bad-thing injury')
    assert [(line["name"], line["how"], line["who"]) for line in plan["lines"]] == [
        ("bow", "make", "Mira"),
        ("shield", "buy", None),
        ("helm", "make", "Tobin"),
        ("knife", "buy", None),
    ]
    assert (plan["p_ready"], plan["mean_cost"]) == pytest.approx((0.9418995824, 110.7102062), abs=1e-7)
    assert (plan["optimal"], state(game)) == (True, before)


@cache
def hours_of(price, bonus):
    odds = cw.forecast(cw.hourly_craft("x", price, edu=bonus, dex=bonus, downtime=True), INJURY)
    return np.bincount(list(odds.hours.values), odds.hours.chances), odds.mean_hours


def every_plan(prices, bonuses, hours, budget):
    """The chance and cost of each way to share the wants out. With injuries, an hour costs 1 cp."""
    for makers in product([None, *range(len(bonuses))], repeat=len(prices)):
        bought = sum(price for price, maker in zip(prices, makers, strict=True) if maker is None)
        jobs = [
            [hours_of(p, b) for p, m in zip(prices, makers, strict=True) if m == n]
            for n, b in enumerate(bonuses)
        ]
        in_time = [
            reduce(np.convolve, (chances for chances, _ in own), np.ones(1))[: hours + 1] for own in jobs
        ]
        chance = reduce(np.convolve, in_time)[: max(budget - bought + 1, 0)].sum()
        yield chance, bought + sum(mean for own in jobs for _, mean in own)


@pytest.mark.parametrize("seed", range(16))
def test_no_plan_is_better(seed):
    rng = random.Random(seed)
    prices, bonuses = (
        [rng.randint(10, 70) for _ in range(5)],
        [rng.randint(0, 2) for _ in range(rng.randint(1, 3))],
    )
    days, confidence = rng.randint(2, 6), rng.choice([0.6, 0.9, 0.99])
    budget = int(sum(prices) * rng.uniform(0.35, 0.8)) if seed % 2 else 10_000
    wants = [f"thing {n}={price}" for n, price in enumerate(prices)]
    plan = party(bonuses, days).outfit(*wants, budget=budget, confidence=confidence, choices=INJURY)
    plans = list(every_plan(prices, bonuses, days * 8, budget))
    if costs := [cost for chance, cost in plans if chance >= confidence]:
        assert (plan.reaches, plan.mean_cost) == (True, pytest.approx(min(costs)))
    else:
        assert (plan.reaches, plan.p_ready) == (False, pytest.approx(max(plans)[0], abs=2e-6))
    assert any((plan.p_ready, plan.mean_cost) == pytest.approx(each, abs=1e-8) for each in plans)


@pytest.mark.parametrize("seed", range(0, 16, 2))
def test_no_plan_is_better_where_the_search_must_look_ahead(seed, monkeypatch):
    # A list that is hard enough for this is too long to check against every plan.
    monkeypatch.setattr("craftwright.planner.small._FIRST_PAIRS", 1)
    test_no_plan_is_better(seed)


def test_no_workshop_plan_is_better(workshop):
    wants, days = ["dagger", "spear", "mace", "club"], 14
    workshop.do(c.EditCharacter(who="Isolde", skills={"mineralogy": 30}))
    prices = [workshop.articles(name).articles[0].price for name in wants]
    odds = {
        (name, maker): workshop.forecast(c.Start(who=maker, name=name, choices=cw.Choices(fast=3)))
        for name, maker in product(wants, ("Brand", "Isolde"))
        if not workshop.check(c.Start(who=maker, name=name))
    }
    assert all(each.p_flawed == 0 for (_, maker), each in odds.items() if maker == "Brand")
    best = sum(prices)
    for makers in product([None, "Brand"], repeat=4):
        made = [odds.get((name, maker)) for name, maker in zip(wants, makers, strict=True) if maker]
        if None not in made:
            ends = product(*(each.hours.as_table().items() for each in made))
            chance = sum(prod(p for _, p in end) for end in ends if sum(h for h, _ in end) <= days * 10)
            cost = sum(price for price, maker in zip(prices, makers, strict=True) if not maker)
            best = min(best, cost + sum(each.mean_materials_d for each in made)) if chance >= 0.9 else best
    workshop.do(c.Give(who="Isolde", to="Brand", coin="all"))
    workshop.do(c.Remove(character="Isolde"))
    plan = workshop.outfit(*wants, within=f"{days} days")
    assert (plan.optimal, plan.mean_cost) == (True, pytest.approx(float(best)))
    assert best < sum(prices)


def share_ready(game, plan, plays):
    game.start_plan(plan)
    assert game.status().wishes.p_ready == pytest.approx(plan.p_ready, abs=1e-8)
    ready = 0
    for seed in range(plays):
        played = cw.Campaign(shutil.copy(game.path, "played.craft"))
        played.do(c.Work(seed=seed))
        wishes = played.status().wishes
        ready += wishes.have == wishes.wanted
    assert 0.15 < plan.p_ready < 0.85
    assert abs(ready / plays - plan.p_ready) < 3.2 * sqrt(plan.p_ready * (1 - plan.p_ready) / plays)


def test_an_hourly_plan_with_thin_purses_is_ready_as_often_as_it_says():
    game = party([1, 0], days=5, coin=42)
    plan = game.outfit("bow=60 (mint)", "shield=45", "helm=30", "knife=25", confidence=0.5)
    share_ready(game, plan, 200)


def test_a_workshop_plan_with_a_helper_is_ready_as_often_as_it_says(workshop):
    workshop.do(c.Hire(name="Tam", ml=60, wage="1¼d"))
    workshop.do(c.OpenDowntime(days=11))
    plan = workshop.outfit("dagger (+1)", "spear (make only)", "standard arrow (make only)")
    assert any("with" in line.terms for line in plan.lines)
    share_ready(workshop, plan, 120)


def test_a_long_list_is_planned_near_its_bound():
    rng, game = random.Random(1), party([0, 1, 2], days=12, coin=5000)
    plan = game.outfit(*(f"thing {n}={rng.randint(15, 120)}" for n in range(24)), choices=INJURY)
    assert plan.p_ready >= 0.9
    assert plan.bound <= plan.mean_cost <= 1.02 * plan.bound < plan.buy_all


@pytest.mark.parametrize("seed", range(3))
def test_a_long_lists_bound_is_never_above_the_best_plan(seed):
    rng, game = random.Random(seed), party([0, 1, 2], days=8, coin=5000)
    wants = [f"thing {n}={rng.choice([20, 45, 45, 90, 130])}" for n in range(14)]
    proved = game.outfit(*wants, choices=INJURY)
    # No one could make these in time, so they lengthen the list and add only their prices.
    padded = game.outfit(*wants, *(f"coach {n}=1000" for n in range(3)), choices=INJURY)
    assert proved.optimal
    assert 0.9 * proved.mean_cost < padded.bound - 3000 <= proved.mean_cost + 1e-6


def test_each_way_to_close_the_gap_would():
    game, wants = party([1], days=40), ["bow=60 (make only)", "helm=30 (make only)"]
    short = game.outfit(*wants, within="3 days", choices=INJURY)
    assert (short.reaches, short.more_coin, short.without) == (False, None, "bow")
    for days, reaches in ((3 + short.more_days, True), (2 + short.more_days, False)):
        assert game.outfit(*wants, within=f"{days} days", choices=INJURY).reaches is reaches
    poor = game.outfit(*wants, budget=20, choices=INJURY)
    for budget, reaches in ((20 + poor.more_coin, True), (19 + poor.more_coin, False)):
        assert game.outfit(*wants, budget=budget, choices=INJURY).reaches is reaches


def test_a_plan_is_one_command_and_is_started_once():
    game = party([1, 0])
    game.do(c.Give(who="Tobin", to="Mira", coin="all"))
    before, wants = state(game), ("bow=60", "shield=45 (for Tobin)", "helm=30 (for Mira)", "knife=25")
    game.start_plan(game.outfit(*wants, choices=INJURY))
    assert (who(game, "Tobin").coin, [item.owner_name for item in game.items().items]) == (
        32,
        ["Tobin", "Party stash"],
    )
    assert game.start_plan(game.outfit(*wants, choices=INJURY)).command is None
    game.do(c.Undo())
    assert state(game) == before
    game.do(c.Redo())
    game.do(c.Work(seed=1))
    assert ([item.name for item in game.items("Mira").items], bool(game.verify())) == (["bow", "helm"], True)


def test_a_players_plan_is_a_proposal_to_those_concerned():
    game = party([1, 0])
    mira = game.as_player("Mira")
    assert mira.start_plan(mira.outfit(*FOUR, choices=INJURY)).proposed
    assert game.status().proposals[0].waits_for == "Tobin and the GM"
    game.as_player("Tobin").do(c.Approve(proposal="1"))
    assert game.status().wishes is None
    game.do(c.Approve(proposal="1"))
    assert game.status().wishes.wanted == 4


def test_a_proposed_plan_is_refused_once_its_people_have_moved_on():
    game = party([1, 0])
    game.as_player("Mira").start_plan(game.outfit("bow=60"))
    game.do(c.Start(who="Mira", name="cart", price=200))
    assert "has moved on" in str(game.check(c.Approve(proposal="1")))


def test_the_list_outlasts_its_downtime():
    game = party([1])
    game.start_plan(game.outfit("bow=60"))
    game.do(c.CloseDowntime())
    assert game.status().wishes.p_ready == 0
    with pytest.raises(cw.Illegal, match="was due by the end of day 4"):
        game.outfit()
    assert game.outfit(within="20 days").reaches


def test_a_plan_hands_over_farthings_and_names_what_it_cannot_pay(workshop):
    workshop.start_plan(workshop.outfit("25 x standard arrow", "rope=1¼d", within="1 h"))
    assert [item.count for item in workshop.items().items] == [36, 1]
    with pytest.raises(cw.Illegal, match="lacks £"):
        workshop.start_plan(workshop.outfit("suit of mail", within="1 h"))


def test_what_came_out_flawed_is_planned_again(workshop):
    workshop.do(c.EditCharacter(who="Brand", skills=dict.fromkeys(SMITH, 40)))
    workshop.start_plan(
        workshop.outfit("dagger (make only)", "club", within="30 days", no_helpers=True, confidence=0.5)
    )
    workshop.do(c.Work(who="Brand", job="dagger", dice="100", hold_dice=True))
    while prompts := workshop.status().prompts:
        workshop.do(c.Answer(who="Brand", answer="virtual", prompt=prompts[0].id))
    wishes = workshop.status().wishes
    assert (wishes.p_ready, wishes.missing) == (0, ["Dagger"])
    workshop.start_plan(workshop.outfit())
    assert (workshop.status().wishes.missing, workshop.status().wishes.due_day) == ([], 31)


def test_jobs_under_way_take_their_time_and_serve_their_wants():
    game = party([1])
    game.do(c.Start(who="Mira", name="bow", price=60, choices=cw.Choices(**INJURY)))
    plan = game.outfit("bow=60", "shield=45", choices=INJURY)
    assert [(line.how, line.terms) for line in plan.lines] == [("make", "under way"), ("buy", "")]
    assert plan.p_ready == pytest.approx(hours_of(60, 1)[0][:33].sum())


def test_where_nothing_is_sold_stock_is_shared_out():
    game = party([1, 1], days=10, place="The wilds")
    game.do(c.Adjust(who="stash", materials="+200", reason="loot"))
    plan = game.outfit("bow=60", "shield=60")
    assert ({line.who for line in plan.lines}, plan.reaches) == ({"Mira", "Tobin"}, True)
    game.start_plan(plan)
    assert (
        game.status().stash.materials
        < 200
        == sum(each.materials for each in (game.status().stash, *game.status().characters))
    )


def test_a_commission_and_a_rent_are_weighed(workshop):
    workshop.do(c.AddArtisan(name="Osric", skills=SMITH, stars=3, fee="0.5"))
    workshop.do(c.EditWorkshop(workshop="Forge", rent="6s"))
    plan = workshop.outfit("dagger", within="10 days")
    assert (plan.lines[0].how, plan.mean_cost) == ("commission", 12)
    workshop.start_plan(plan)
    assert workshop.status().wishes.missing == []


def test_every_shipped_set_can_be_planned_and_a_campaign_can_add_one(workshop, hourly):
    workshop.do(c.Adjust(who="stash", coin="+£50", reason="loot"))
    workshop.do(c.AddSet(name="Knives", wants=["2 x knife", "dagger (for Brand)"]))
    for game in (workshop, hourly):
        assert len(sets := game.sets().sets) >= 2
        assert all(game.outfit(name, within="9 days").reaches for name in sets)
    lines = workshop.outfit("2 x knives", within="1 h").lines
    assert [(line.name, line.count) for line in lines] == [("Knife", 2), ("Dagger", 1)] * 2


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("outfit --within 8h", "Nothing is wanted"),
        ("outfit bow=60", "No deadline"),
        ("outfit bow --within 8h", "like bow=60"),
        ("outfit 'bow=60 (shiny)' --within 8h", "“shiny” is not something"),
        ("outfit 'bow=60 (+1)' --within 8h", "has no quality"),
        ("outfit '61 x bow=60' --within 8h", "at most 60"),
        ("outfit bow=60 --within 8h --confidence 90", "not a chance"),
        ("outfit bow=60 --within 8h --fast 1", "no use for “fast”"),
    ],
)
def test_a_list_that_makes_no_sense_is_refused(hourly, line, words):
    assert words in refused(f"-c {hourly.path} {line}")


def test_a_search_can_be_stopped(hourly):
    def stop():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        hourly.outfit("bow=60", within="9 days", watch=stop)


def test_a_stale_page_does_not_start_another_plan():
    game, asked = party([1, 0]), {"wants": "\r\n".join(FOUR), "plan": "1"}
    with TestClient(create_app(Site(Seats(game))), base_url="http://127.0.0.1") as client:
        token = client.post("/api/outfit", json={"wants": FOUR}).json()["token"]
        assert token in client.get("/outfit", params=asked).text
        game.do(c.EditCharacter(who="Tobin", edu=3, dex=3))
        assert (
            "so has the best plan" in client.post("/outfit", params=asked, data=asked | {"token": token}).text
        )
        game.do(c.Undo())
        # The plan is the one shown again. This form carries no preview, so it is confirmed before it starts.
        check = client.post("/outfit", params=asked, data=asked | {"token": token})
        assert "Check this first" in check.text
        assert not any(character.jobs for character in game.status().characters)
        assert "The wish list" in confirm(client, check).text
        assert any(character.jobs for character in game.status().characters)
