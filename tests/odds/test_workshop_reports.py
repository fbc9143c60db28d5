import random
from statistics import fmean, stdev

import pytest

import craftwright as cw
from craftwright import commands as c
from tests.support import SMITH, who

REPAIRS = {
    "workshop": (2, lambda lost: cw.workshop_repair("broadsword", SMITH, lost=lost, stars=2)),
    "field": (1, lambda lost: cw.workshop_repair("staff", {"woodworking": 15}, lost=lost, field=True)),
}


def sword():
    return cw.workshop_craft("broadsword", SMITH, stars=3)


def played(job, dice):
    while need := job.need:
        is_choice = isinstance(need, cw.Choice)
        job = job.advance("0" if is_choice else [dice.randint(1, need.sides) for _ in range(need.count)])
    return job.result


@pytest.mark.parametrize("kind", REPAIRS)
def test_the_means_to_make_it_whole_agree_with_play(kind):
    (most, repair), dice, runs = REPAIRS[kind], random.Random(1), []
    jobs = {lost: repair(lost) for lost in range(1, most + 1)}
    for _ in range(1500):
        lost, results = most, []
        while lost:
            results.append(played(jobs[lost], dice))
            lost -= results[-1].restored
        runs.append((len(results), sum(r.hours for r in results), sum(r.materials for r in results)))
    odds = cw.forecast(jobs[most])
    means = odds.mean_attempts_to_whole, odds.mean_hours_to_whole, odds.mean_cost_to_whole_d
    for mean, seen in zip(means, zip(*runs, strict=True), strict=True):
        assert mean == pytest.approx(fmean(seen), abs=4 * stdev(seen) / len(seen) ** 0.5)
    assert odds.card.lead.startswith("To make it whole takes")


def test_a_repair_that_can_never_succeed_says_so():
    odds = cw.forecast(cw.workshop_repair("staff", {"woodworking": 15}, lost=2, stars=3))
    assert (odds.can_be_whole, odds.mean_attempts_to_whole) == (False, None)
    assert "never make it whole" in odds.card.lead


def test_with_a_goal_the_card_follows_the_advice_and_the_fixed_keys_do_not():
    unsaid, best, slow = (
        cw.forecast(sword(), cw.Choices(within_hours=200, fast=fast)) for fast in (None, "best", 0)
    )
    assert unsaid.p_goal_advised == best.p_goal > slow.p_goal == unsaid.p_goal
    assert (unsaid.card, unsaid.mean_hours) == (best.card, slow.mean_hours)
    assert "%, following the advice on diamonds" in unsaid.card.lead


def test_a_deadline_counts_the_work_queued_first(workshop):
    workshop.do(c.Start(who="Brand", name="broadsword", count=2))
    alone = cw.forecast(sword()).hours
    odds = workshop.forecast("2", cw.Choices(within_hours=480, fast=0))
    assert odds.p_within == odds.p_goal == pytest.approx(alone.plus(alone).at_most(480))
    assert 0 < odds.p_goal < 1
    assert "whatever the dice" in workshop.forecast("2", cw.Choices(within_hours=400)).card.lead


def test_only_unpaid_materials_are_still_to_pay(workshop):
    workshop.do(c.Start(who="Brand", name="broadsword", count=2))
    assert [job.mean_cost_left for job in who(workshop, "Brand").jobs] == pytest.approx([0, 12])


def test_a_jewel_keeps_its_description_and_an_empty_masterwork_says_so(workshop):
    workshop.do(c.AddCharacter(name="Gem", skills={"jewelcraft": 60}, coin="£10"))
    design = cw.Design(material="silver", ounces=3, days=2, stones=["pearl=8"])
    workshop.do(c.Start(who="Gem", name="ring", design=design, stars=3))
    card = workshop.do(c.Work(who="Gem", choices=cw.Choices(fast=0), dice="31,9,9")).results[0]
    item = workshop.item("ring").item
    assert item.description == "3 oz silver, set with pearl (8 carats)"
    assert item.description in [fact.value for fact in card.facts]
    assert item.state == f"{item.description}, sound"
    assert card.lead.startswith("Sound.")
    assert card.notes[0].startswith("The masterwork rolls all missed.")


def test_profit_is_charted_only_when_the_cost_varies():
    ring = cw.workshop_craft("ring", {"jewelcraft": 60}, stars=3, design=cw.Design(material="silver"))
    assert "Profit" in [chart.title for chart in cw.forecast(ring).card.charts]
    assert [chart.title for chart in cw.forecast(sword()).card.charts] == ["Quality", "Time"]
