from collections import Counter
from fractions import Fraction
from itertools import product
from statistics import fmean, stdev

import icepool
import pytest

import craftwright as cw
from tests.support import SMITH


def every_ending(job, fast, chance=1.0):
    """Every face of every die, one throw at a time."""
    need = job.need
    if need is None:
        yield job.result, chance
    elif isinstance(need, cw.Choice):
        yield from every_ending(job.advance(str(min(fast, len(need.options) - 1))), fast, chance)
    else:
        throws = Counter(
            tuple(sorted(faces)) for faces in product(range(1, need.sides + 1), repeat=need.count)
        )
        for faces, ways in throws.items():
            yield from every_ending(job.advance(faces), fast, chance * ways / throws.total())


def sword(**options):
    return cw.workshop_craft("broadsword", SMITH, stars=3, **options)


JOBS = {
    "weapon": lambda: cw.workshop_craft("dagger", SMITH | {"weaponcraft": 55}, stars=2),
    "flawed bow": lambda: cw.workshop_craft(
        "longbow 2 lb", {"fletching": 25, "woodworking": 50, "timbercraft": 50}, stars=3
    ),
    "lock": lambda: cw.workshop_craft(
        "lock", {"lockcraft": 45, "metalcraft": 50}, stars=4, design=cw.Design(complexity=6)
    ),
    "jewel": lambda: cw.workshop_craft(
        "ring", {"jewelcraft": 40}, stars=3, design=cw.Design(material="silver", days=9, stones=["opal=2"])
    ),
    "structure": lambda: cw.workshop_craft(
        "large cottage", {"woodworking": 50, "engineering": 40, "mathematics": 60}, crew=12
    ),
    "repair": lambda: cw.workshop_repair("staff", {"woodworking": 40}, lost=2, stars=4),
    "field repair": lambda: cw.workshop_repair("staff", {"woodworking": 15}, lost=1, field=True),
}


@pytest.mark.parametrize("name", JOBS)
def test_forecasts_match_every_face_of_every_die(name):
    job = JOBS[name]()
    ends, deadline = list(every_ending(job, 1)), job.usual_hours * Fraction(11, 10)
    found = cw.forecast(job, cw.Choices(fast=1, within_hours=float(deadline)))

    def mean(figure):
        return (
            None
            if figure(ends[0][0]) is None
            else pytest.approx(sum(float(figure(r)) * p for r, p in ends), rel=1e-11, abs=1e-11)
        )

    assert found.mean_hours == mean(lambda r: r.hours)
    assert found.mean_value_d == mean(lambda r: r.value)
    assert found.mean_materials_d == mean(lambda r: r.materials)
    assert found.mean_restored == mean(lambda r: r.restored)
    assert found.p_flawed == mean(lambda r: r.grade == "flawed")
    assert found.p_within == mean(lambda r: r.hours <= deadline)
    assert found.p_mws == [mean(lambda r, n=n: r.mws == n) for n in range(6)]
    assert sum(n * p for n, p in found.p_modifier_change.items()) == mean(lambda r: r.modifier_change)


def test_successes_match_icepool():
    sv = icepool.d100.map(lambda roll: 7 + (roll % 5 == 0 if roll <= 72 else -1 - (roll % 5 == 0)))
    mws = ((sv - 4 - 1) @ (icepool.d10 <= 3)).clip(0, 4)
    assert cw.forecast(sword(), cw.Choices(fast=1)).p_mws == pytest.approx(
        [float(mws.probability(n)) for n in range(6)], abs=1e-12
    )


def test_forecasts_match_seeded_play():
    job, choices = sword(), cw.Choices(fast="best", within_hours=220)
    values = [float(cw.play(job, seed=seed, choices=choices).value_d) for seed in range(400)]
    assert abs(fmean(values) - cw.forecast(job, choices).mean_value_d) < 4 * stdev(values) / 20


@pytest.mark.parametrize(
    ("goal", "score"),
    [
        ({}, lambda ends: sum(r.value * p for r, p in ends)),
        ({"per_day": True}, lambda ends: sum(r.value / r.hours * p for r, p in ends)),
        ({"quality": 13}, lambda ends: sum(p for r, p in ends if r.quality_change >= 1)),
        (
            {"within_hours": 200, "quality": "+1"},
            lambda ends: sum(p for r, p in ends if r.hours <= 200 and r.quality_change >= 1),
        ),
    ],
)
@pytest.mark.parametrize("stars", [1, 3])
def test_the_advised_split_is_the_best_of_all_splits(goal, score, stars):
    job = cw.workshop_craft("broadsword", SMITH, stars=stars).advance([11])
    scores = [score(list(every_ending(job, fast))) for fast in range(4)]
    assert int(cw.advise(job, cw.Choices(**goal)).best) == scores.index(max(scores))


def test_a_deadline_spends_no_more_diamonds_than_it_needs():
    assert cw.advise(sword().advance([35]), cw.Choices(within_hours="20 days")).best == "2"


def test_diamonds_that_the_cap_makes_useless_go_on_speed():
    assert cw.advise(cw.workshop_craft("stick", {"woodworking": 90}, stars=5).advance([1])).best == "3"


def test_a_goal_that_cannot_be_met_is_said_to_be_so():
    assert "No split" in cw.advise(sword().advance([35]), cw.Choices(within_hours=100)).card.lead
    assert "whatever the dice" in cw.forecast(sword(), cw.Choices(within_hours=100)).card.lead
    assert "best split" in cw.forecast(sword(), cw.Choices(within_hours=200, fast=0)).card.lead


def test_what_would_help_most_is_ranked():
    assert [row[0] for row in cw.forecast(sword()).card.tables[-1].rows[:2]] == [
        "+10 Weaponcraft",
        "One more star",
    ]


EVERYTHING = dict.fromkeys(
    ["weaponcraft", "metalcraft", "mineralogy", "textilecraft", "hideworking", "lockcraft", "woodworking"], 65
)


def test_the_ranking_agrees_with_each_articles_own_odds():
    ranking = cw.rank(EVERYTHING, stars=3, fast=1)
    profits = [p.profit_a_day for p in ranking.articles]
    assert profits == pytest.approx(sorted(profits, reverse=True))
    for prospect in ranking.articles[::7]:
        name, _, complexity = prospect.name.partition(", Complexity ")
        design = cw.Design(complexity=int(complexity) if complexity else None)
        found = cw.forecast(cw.workshop_craft(name, EVERYTHING, stars=3, design=design), cw.Choices(fast=1))
        assert prospect.profit_a_day == pytest.approx(found.mean_profit_d / found.mean_hours * 10)


def test_implausible_prices_are_listed_apart():
    ranking = cw.rank(EVERYTHING, stars=3)
    assert ranking.implausible[0].name == "Purse, silk"
    assert "Purse, silk" not in [p.name for p in ranking.articles]


def test_the_ranking_keeps_within_the_skills_days_and_coin_at_hand():
    found = cw.rank(SMITH, stars=3, days=5, coin="4d").articles
    assert "Dagger" in [p.name for p in found]
    assert all(
        p.hours <= 50 and p.materials <= 4 and p.trade in ("weapon", "armour", "metalwork", "spanner")
        for p in found
    )


SMALL_JEWELS = cw.File(
    "p.toml", b'extends = "workshop"\ntrades.jewellery.expense = { ounces = "d4", days = "d12" }'
)


@pytest.mark.parametrize(
    ("skills", "options", "words"),
    [
        (SMITH, {"crew": 5}, "crew"),
        (SMITH, {"assistants": [10]}, "not qualified"),
        ({"minerology": 48}, {}, "Did you mean Mineralogy"),
    ],
)
def test_the_ranking_refuses_what_a_job_would(skills, options, words):
    with pytest.raises(cw.Refusal, match=words):
        cw.rank(skills, stars=3, **options)


@pytest.mark.parametrize("goal", [{}, {"per_day": True}, {"within_hours": 95}])
def test_a_rolled_jewels_odds_are_those_of_each_size_in_turn(goal):
    pack = cw.open_pack(SMALL_JEWELS)

    def odds(**size):
        design = cw.Design(material="silver", stones=["pearl=3"], **size)
        job = cw.workshop_craft("ring", {"jewelcraft": 60}, stars=1, design=design, pack=pack)
        return cw.forecast(job, cw.Choices(fast="best", **goal))

    each = [odds(ounces=ounces, days=days) for ounces in range(1, 5) for days in range(1, 13)]
    assert odds().mean_value_d == pytest.approx(fmean(found.mean_value_d for found in each))
    assert odds().mean_hours == pytest.approx(fmean(found.mean_hours for found in each))
