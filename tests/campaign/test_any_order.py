"""The same queues and dice give the same downtime, whoever works first."""

import random
import shutil
from contextlib import suppress

import pytest

import craftwright as cw
from craftwright import commands as c

NAMES = ["Ann", "Bo", "Cy", "Di"]
SKILLS = dict.fromkeys(["metalcraft", "weaponcraft", "mineralogy", "jewelcraft", "lockcraft"], 60)
SKILLS |= {"woodworking": 60, "masonry": 60, "engineering": 60}
ARTICLES = ["ploughshare", "surgical kit", "dagger", "pewter goblet", "fence", "lock", "ring"]
DESIGNS = {"lock": cw.Design(complexity=2), "ring": cw.Design(trade="jewellery", material="silver")}
CHOICES = {"workshop": cw.Choices(fast=1), "hourly": cw.Choices(bad_thing="mar,waste")}


def party(ruleset, rng):
    game = cw.Campaign.new(f"{ruleset}.craft", ruleset)
    for name in NAMES:
        if ruleset == "hourly":
            game.do(c.AddCharacter(name=name, edu=1, dex=rng.randint(0, 2), coin=rng.choice([0, 30, 500])))
        else:
            game.do(c.AddCharacter(name=name, skills=SKILLS, coin=rng.choice([12, 40, 150, 5000])))
        if rng.random() < 0.3:
            game.do(c.EditCharacter(who=name, day_hours=rng.randint(3, 7)))
    if ruleset == "hourly":
        game.do(c.AddSource(name="Wood"))
    else:
        game.do(c.AddWorkshop(name="Shop", stars=3, kinds=["weaponcraft", "metalcraft", "lockcraft"]))
        game.do(c.Hire(name="Tam", ml=50, wage="3¼d"))
    return game


def a_job(ruleset, rng):
    name = rng.choice(NAMES)
    if ruleset == "hourly":
        if rng.random() < 0.3:
            return c.Gather(who=name, source="Wood", hours=rng.randint(2, 20))
        return c.Start(who=name, name="pot", price=rng.randint(5, 60), queue=rng.random() < 0.5)
    article = rng.choice(ARTICLES)
    helpers = rng.sample([n for n in [*NAMES, "Tam"] if n != name], rng.choice([0, 0, 1, 1, 2]))
    team = {"crew" if article == "fence" else "assistants": helpers}
    if article == "fence" and helpers[1:]:
        article, team = "large cottage", {"designer": helpers[0], "crew": helpers[1:]}
    design = DESIGNS.get(article, cw.Design())
    return c.Start(who=name, name=article, design=design, queue=rng.random() < 0.5, **team)


def outcome(game):
    status = game.status(forecasts=False)
    people = [(p.coin, p.materials, p.hours_worked, p.hours_left) for p in status.characters]
    jobs = sorted((job.number, job.progress, job.queued) for p in status.characters for job in p.jobs)
    items = sorted((i.owner, i.name, i.state, i.count, i.value or 0) for i in game.items().items)
    return people, jobs, items


def work_in_turns(game, ruleset, seed, rng):
    """Everyone works when they please, for a while or for all they can, until no one can do more."""

    def works(name, hours=None):
        with suppress(cw.Illegal):
            return game.do(c.Work(who=name, hours=hours, seed=seed, choices=CHOICES[ruleset])).command

    for _ in range(rng.randint(0, 6)):
        works(rng.choice(NAMES), rng.randint(1, 30))
    while sum(bool(works(name)) for name in rng.sample(NAMES, 4)):
        pass


def replay(ruleset, seed, downtimes, orders, town=False):
    rng = random.Random(seed)
    together = party(ruleset, rng)
    if town:
        together.do(c.SetMarket(pays="70%", takes=1))
        if ruleset == "workshop":
            together.do(c.EditWorkshop(workshop="Shop", rent="2¾d"))
    apart = [cw.Campaign(shutil.copy(together.path, f"{n}.craft")) for n in range(orders)]
    for _ in range(downtimes):
        days = rng.randint(3, 25)
        place = {"friendly": rng.random() < 0.7, "tools": True}
        setting = [c.OpenDowntime(days=days, **(place if ruleset == "hourly" else {}))]
        setting += [a_job(ruleset, rng) for _ in range(rng.randint(4, 9))]
        if town:
            setting = [s.model_copy(update={"sell": True}) if isinstance(s, c.Start) else s for s in setting]
        for game in (together, *apart):
            for command in setting:
                with suppress(cw.Illegal):  # Some cannot pay for what they start.
                    game.do(command)
        before = together.status(forecasts=False).characters
        with suppress(cw.Illegal):
            together.do(c.Work(seed=seed, choices=CHOICES[ruleset]))
        for was, now in zip(before, together.status(forecasts=False).characters, strict=True):
            assert now.hours_worked - was.hours_worked + now.hours_left == days * now.day_hours
            assert now.hours_booked == 0
        for game in apart:
            work_in_turns(game, ruleset, seed, rng)
            assert outcome(game) == outcome(together)
        for game in (together, *apart):
            game.do(c.CloseDowntime())
        assert all(outcome(game) == outcome(together) for game in apart)
    return together, apart


@pytest.mark.parametrize("seed", range(12))
def test_any_order_of_work_gives_what_the_whole_party_would(seed):
    together, _ = replay("workshop" if seed % 4 else "hourly", seed, downtimes=1, orders=2)
    assert any(person.hours_worked for person in together.status(forecasts=False).characters)


@pytest.mark.parametrize("seed", range(4))
def test_selling_and_rent_leave_the_order_of_work_deciding_nothing(seed):
    together, _ = replay("workshop" if seed else "hourly", seed, downtimes=2, orders=2, town=True)
    assert any("at market for" in line.text for line in together.log(limit=10_000).events)


@pytest.mark.parametrize("ruleset", CHOICES)
def test_four_players_over_three_downtimes_in_shuffled_orders(ruleset):
    together, apart = replay(ruleset, 2027, downtimes=3, orders=3)
    assert sum(item.count for item in together.items().items) >= 5
    assert all(game.verify() for game in apart)
    assert len({tuple(line.text for line in game.log(limit=10_000).events) for game in apart}) == 3
