"""A year-long campaign in each ruleset. Every month the party travels to the next of three towns."""

from collections import Counter
from itertools import cycle

import pytest

import craftwright as cw
from craftwright import commands as c
from tests.support import SMITH, state, who

MONTHS = [
    "Thaw",
    "Sowing",
    "Blossom",
    "Hay",
    "Sun",
    "Sheaf",
    "Apple",
    "Vintage",
    "Mist",
    "Frost",
    "Dark",
    "Wolf",
]
PAYS = {"Kaldor": 50, "Tashal": 80, "Olokand": 30}
ABILITIES = {"hourly": {"edu": 1, "dex": 2}, "workshop": {"skills": SMITH}}
CHOICES = {"hourly": cw.Choices(bad_thing="injury"), "workshop": cw.Choices(fast=0)}


def found(path, ruleset):
    game = cw.Campaign.new(path, ruleset)
    game.do(c.EditCalendar(months=[", ".join(f"{month} 30" for month in MONTHS)], starts="1 Thaw 720"))
    for name in ("Ann", "Bo"):
        game.do(c.AddCharacter(name=name, coin=5000, **ABILITIES[ruleset]))
    game.do(c.AddItem(who="Ann", name="Vase", count=12, value=1200))
    for stars, (town, pays) in enumerate(PAYS.items(), 2):
        if ruleset == "hourly":
            game.do(c.AddTown(name=town, friendly=town != "Olokand", tools=town == "Kaldor"))
            game.do(c.AddSource(name=f"{town} wood", town=town))
        else:
            game.do(c.AddTown(name=town))
            game.do(c.AddWorkshop(name=f"{town} forge", stars=stars, kinds=["weaponcraft"], town=town))
        game.do(c.AddArtisan(name=f"{town} smith", town=town, **ABILITIES[ruleset]))
        game.do(c.SetMarket(pays=f"{pays}%", takes=1, town=town))
    if ruleset == "hourly":
        game.do(c.SetArticle(name="Dagger", price=20))
    return game


def queue_jobs(game, ruleset, town, name):
    """One player's fortnight: a dagger of their own, after some gathering where the rules have that."""
    player = game.as_player(name)
    if ruleset == "hourly":
        player.do(c.Gather(who=name, source=f"{town} wood", amount=40))
    player.do(c.Start(who=name, name="Dagger", queue=True))


def check_only_this_town_is_offered(game, ruleset, town):
    status = game.status(forecasts=False)
    places = status.sources if ruleset == "hourly" else status.workshops
    assert [each.name.split()[0] for each in (*places, *status.artisans)] == [town, town]
    if ruleset == "hourly":
        assert status.downtime.endswith("work is doubled") == (town == "Kaldor")
    before = who(game, "Ann").coin
    game.as_player("Ann").do(c.Sell(who="Ann", item="Vase", count=1))
    assert who(game, "Ann").coin - before == PAYS[town]


def play_the_year(path, ruleset, order):
    game = found(path, ruleset)
    for number, (month, town) in enumerate(zip(MONTHS, cycle(PAYS))):
        assert f"reaches {town} on 6 {month} 720" in str(game.do(c.Travel(town=town, days=5)))
        # Each order is placed as the party leaves, so it waits for the next visit, three months later.
        assert len(game.status(forecasts=False).on_order) == min(number, 2)
        game.do(c.OpenDowntime(days=14))
        check_only_this_town_is_offered(game, ruleset, town)
        for name in sorted(order):  # A job's seeded dice go by its number.
            queue_jobs(game, ruleset, town, name)
        for name in order:
            game.do(c.Work(who=name, seed=number + 1, choices=CHOICES[ruleset]))
            assert who(game, name).jobs == []
        game.do(c.CloseDowntime())
        game.do(c.Commission(who="Bo", name="Dagger", by=f"{town} smith", seed=number + 1))
        game.do(c.Travel(away=True, days=11))
    return game


def outcome(game):
    """Everyone's purse, hours and belongings, without the numbers that depend on who acted first."""
    people = {each.name: (each.coin, each.materials, each.hours_worked) for each in game.status().characters}
    return people, Counter((i.owner_name, i.name, i.state, i.value, i.count) for i in game.items().items)


@pytest.mark.parametrize("ruleset", ABILITIES)
def test_a_year_in_three_towns_comes_out_the_same_whoever_acts_first(ruleset):
    game = play_the_year("year.craft", ruleset, ["Ann", "Bo"])
    assert outcome(game) == outcome(play_the_year("again.craft", ruleset, ["Bo", "Ann"]))

    status, log = game.status(), game.log(limit=10_000).events
    assert (status.day, status.downtimes, len(status.on_order)) == (361, 12, 3)
    assert "1 Thaw 721" in status.card.lead
    deliveries = sorted((line.day, line.text.split()[0]) for line in log if line.kind == "delivery")
    assert deliveries == list(zip(range(96, 361, 30), cycle(PAYS)))
    assert sum(item.count for item in game.items().items if item.name == "Dagger") == 36

    game.verify()
    replayed = cw.Campaign.restore(cw.File("export", game.export_text().encode()), "replayed.craft")
    assert state(replayed) == state(game)


@pytest.mark.parametrize("ruleset", ABILITIES)
def test_a_job_outlives_its_crafter_and_is_finished_in_another_town(ruleset):
    game = found("heir.craft", ruleset)
    game.do(c.OpenDowntime(days=1, place="Kaldor"))
    game.do(c.Start(who="Ann", name="Dagger"))
    game.do(c.Work(who="Ann", hours=1, seed=1, choices=CHOICES[ruleset]))
    game.do(c.CloseDowntime())
    game.do(c.Remove(character="Ann", heir="Bo"))
    game.do(c.OpenDowntime(days=14, place="Tashal"))
    if ruleset == "workshop":
        game.do(c.EditJob(job="Dagger", workshop="Tashal forge"))
    game.do(c.Work(who="Bo", seed=1, choices=CHOICES[ruleset]))
    assert {item.name for item in game.items("Bo").items} == {"Vase", "Dagger"}
    game.verify()
