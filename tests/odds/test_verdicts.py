"""An odds card opens by saying whether to make the article or buy it."""

import pytest

import craftwright as cw
from craftwright import commands as c
from craftwright.core.numbers import percent


@pytest.mark.parametrize(
    ("chance", "shown"),
    [
        (0, "0%"),
        (0.009, "under 1%"),
        (0.01, "1%"),
        (0.279, "28%"),
        (0.99, "99%"),
        (0.994, "over 99%"),
        (1, "100%"),
    ],
)
def test_a_chance_is_a_whole_percentage_and_a_doubt_is_never_a_certainty(chance, shown):
    assert percent(chance) == shown


def test_a_poor_crafter_is_told_to_buy():
    odds = cw.forecast(cw.hourly_craft("bow", 100, edu=0, dex=0), cw.Choices(bad_thing="tools"))
    assert odds.card.lead.startswith("Buying it is cheaper")
    assert odds.mean_cost_cp > 100


def test_a_saving_does_not_hide_a_likely_flaw():
    odds = cw.forecast(cw.workshop_craft("staff", {"woodworking": 25}, stars=3))
    assert odds.p_flawed > 0.5
    assert odds.card.lead.endswith("be flawed.")


def test_wages_count_against_making_it(workshop):
    workshop.do(c.Hire(name="Dear", ml=60, wage="£1"))
    assert workshop.forecast(c.Start(who="Brand", name="dagger")).card.lead.startswith("Making it saves")
    helped = workshop.forecast(c.Start(who="Brand", name="dagger", assistants=["Dear"]))
    assert helped.card.lead.startswith("Buying it is cheaper")


@pytest.mark.parametrize(
    ("rules", "job"),
    [
        ("hourly", {"who": "Mira", "name": "shield", "price": 60}),
        ("workshop", {"who": "Brand", "name": "dagger"}),
    ],
)
def test_overdue_odds_say_once_that_the_deadline_has_passed(request, rules, job):
    campaign = request.getfixturevalue(rules)
    campaign.do(c.Start(**job, choices={"within_hours": "12 days"}))
    campaign.do(c.PassTime(days=27))
    card = campaign.forecast(job["name"]).card
    assert card.lead.startswith("Its deadline has passed.")
    assert " ".join([card.lead, *map(str, card.facts)]).count("day 12") == 1
