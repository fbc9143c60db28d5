"""A result says what happened, in coins that exist, and the money report misses nothing that was spent."""

import re
from fractions import Fraction

import pytest

from craftwright import commands as c
from tests.support import who
from tests.web.serving import client_for, submit


def dagger(campaign, dice):
    campaign.do(c.Start(who="Brand", name="Dagger", choices={"fast": 0}))
    return campaign.do(c.Work(who="Brand", dice=dice))


def begin_repair(campaign, **how):
    campaign.do(c.AddItem(who="Brand", name="Broadsword", reason="Found"))
    campaign.do(c.Damage(who="Brand", item="Broadsword", points=1))
    campaign.do(c.Repair(who="Brand", item="Broadsword", choices={"fast": 0}, **how))


@pytest.mark.parametrize(
    ("dice", "outcome", "result", "reason"),
    [
        ("71,1,2,9", "fine", "Masterwork, +1 quality, +1 impact.", ""),
        ("71,9,9,9", "sound", "Sound.", "The masterwork rolls all missed."),
    ],
)
def test_only_work_that_gained_something_is_called_masterwork(workshop, dice, outcome, result, reason):
    done = dagger(workshop, dice)
    (job,) = done.finished
    assert (job.outcome, job.result, job.reason[: len(reason) or None]) == (outcome, result, reason)
    assert done.results[0].lead.startswith(result)
    assert ("masterwork" in job.item.state) == (outcome == "fine")
    assert bool(workshop.item("Dagger").card.notes) == (outcome == "sound")


def test_flawed_work_says_what_it_lacked(workshop):
    workshop.do(c.EditCharacter(who="Brand", skills={"weaponcraft": 20}))
    done = dagger(workshop, "99")
    assert done.went_badly
    assert done.finished[0].outcome == "flawed"
    assert done.finished[0].reason.endswith("and sound work needs 3.")


def test_a_repair_that_restores_nothing_is_drawn_as_a_failure(workshop):
    begin_repair(workshop)
    workshop.do(c.Work(who="Brand", dice="71"))
    client, _ = client_for(workshop)
    faces = {f"answer.{die}": "10" for die in range(1, workshop.status().prompts[0].count + 1)}
    page = submit(client, "/bench/1", "answer", **faces).text
    assert 'class="panel ended failed"' in page
    assert "The repair failed, and restored nothing." in page
    assert ">Finished<" not in page


def test_a_gathering_that_finds_nothing_is_a_failure(hourly):
    hourly.do(c.AddSource(name="Wood"))
    hourly.do(c.Gather(who="Mira", source="Wood", hours=1))
    (job,) = hourly.do(c.Work(who="Mira", dice="2,2")).finished
    assert (job.outcome, job.result) == ("failed", "The work brought in nothing.")


@pytest.mark.parametrize("seed", range(4))
def test_a_card_shows_the_coins_that_left_the_purse(workshop, seed):
    workshop.do(c.Hire(name="Lad", ml=40, wage="3f"))
    workshop.do(c.EditWorkshop(workshop="Forge", rent="1f"))
    before = who(workshop, "Brand").coin
    begin_repair(workshop, assistants=["Lad"])
    done = workshop.do(c.Work(who="Brand", seed=seed))
    paid, coins = before - who(workshop, "Brand").coin, workshop.status().rules.coins
    shown = [fact.value for fact in done.results[0].facts if fact.label in ("Materials", "Wages", "Rent")]
    assert done.finished[0].cost == paid == sum(map(coins.read, shown))
    assert "." not in "".join(shown)


def test_an_estimate_is_in_coins_that_exist(workshop):
    coins = workshop.status().rules.coins
    assert [coins.estimate(cost) for cost in (0, 0.01, 2.4, 26.4)] == ["0d", "¼d", "2½d", "2s 2d"]


def test_the_money_report_counts_the_stock_that_a_job_used(hourly):
    hourly.do(c.Start(who="Mira", name="Knife", price=20))
    hourly.do(c.Work(who="Mira", seed=1, choices={"bad_thing": "waste"}))
    used, money = 300 - who(hourly, "Mira").materials, hourly.money(who="Mira")
    assert used > 0
    assert (money.materials_used, money.materials_by_job) == (used, {"Knife #1": -used})
    assert money.card.lead == (
        f"Used {used} cp of materials. Spent no coin. "
        f"That leaves 500 cp in coin and {300 - used} cp of materials."
    )
    assert hourly.money(who="Tobin").materials_used == Fraction(0)


@pytest.mark.parametrize("choices", [{}, {"within_hours": "17 days"}, {"fast": 3}])
def test_a_stalled_job_has_one_cost(workshop, choices):
    workshop.do(c.Hire(name="Lad", ml=40, wage="1s"))
    workshop.do(c.Start(who="Brand", name="Broadsword", assistants=["Lad"], choices=choices))
    workshop.do(c.Adjust(who="Brand", coin=f"-{who(workshop, 'Brand').coin}", reason="Robbed"))
    brand = workshop.status(forecasts=True).characters[0]
    cost = re.search(r"should cost about (.+?),", brand.queue)[1]
    assert brand.jobs[0].waits.endswith(f": about {cost} in wages. Find about {cost} more.")


def test_a_jobs_line_gives_its_time_and_one_chance(workshop):
    workshop.do(c.Start(who="Brand", name="Broadsword"))
    (job,) = workshop.status(forecasts=True).characters[0].jobs
    assert re.fullmatch(r"About \d+ days to go\. \d+% chance of better quality\.", job.forecast)


def test_a_change_of_dice_is_told_as_a_sentence(hourly):
    told = [hourly.do(c.EditCharacter(who="Mira", real_dice=real)).summary for real in (True, False)]
    assert told == ["Mira will now roll their own dice.", "Craftwright will now roll for Mira."]


def test_the_bench_names_the_last_rolls_outcome(hourly):
    hourly.do(c.Start(who="Mira", name="Knife", price=20))
    hourly.do(c.Work(who="Mira", hours=1, dice="4,2"))
    page = client_for(hourly)[0].get("/bench/1").text
    assert 'Partial success, +1 cp of work</b> <span class="hint">Rolled 4 + 2 + 1 bonus = 7</span>' in page
