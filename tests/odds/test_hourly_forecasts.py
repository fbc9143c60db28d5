from collections import defaultdict
from fractions import Fraction
from statistics import fmean, stdev

import icepool
import numpy as np
import pytest

import craftwright as cw
from benchmarks.chains import steps_to_finish
from craftwright.rulesets.hourly.odds import forecast as solver
from craftwright.rulesets.hourly.odds import spectrum
from tests.odds import brute

ODD_RULES = cw.File(
    "odd.toml",
    b'extends = "hourly"\nattempt_cost = 2\n'
    b"work = { complete_failure = 1, partial = 2, success = 7 }\n"
    b'bad_things = { injury_slight = 2, waste_dice = "d4", tools_cost = 3 }',
)


def craft(price, bonus=1, **options):
    return cw.hourly_craft("bow", price, edu=bonus, dex=bonus, **options)


def house(rules):
    return cw.File("p.toml", f'extends = "hourly"\n{rules}'.encode())


def odds(job, things="", **goal):
    return cw.forecast(job, cw.Choices(bad_thing=things, **goal))


def assert_same(distribution, pairs):
    expected = defaultdict(float)
    for value, chance in pairs:
        expected[value] += chance
    found = dict(zip(distribution.values, distribution.chances, strict=True))
    assert max(abs(found.get(v, 0) - expected[v]) for v in {*found, *expected}) < 1e-11
    assert distribution.mean == pytest.approx(sum(v * p for v, p in expected.items()), rel=1e-10, abs=1e-11)


JOBS = {
    "plain": lambda: craft(7),
    "doubled": lambda: craft(13, downtime=True),
    "half done": lambda: craft(50, done=44, excelled=True, slight=2),
    "favoured and marred": lambda: craft(6, marred=True, favour=1),
    "at a choice": lambda: craft(5, 2).advance("complete-failure"),
    "at the waste dice": lambda: craft(4, 2).advance("complete-failure").advance("waste"),
    "2d10": lambda: craft(4, 6, preset="2d10"),
    "salvage": lambda: cw.hourly_salvage("pot", 20, "dented", edu=1, dex=1, downtime=True),
    "gathering": lambda: cw.hourly_gather(4, edu=0, dex=0),
    "gathering's last choice": lambda: cw.hourly_gather(1, edu=0, dex=0).advance("complete-failure"),
    "house rules": lambda: craft(12, 0, pack=ODD_RULES),
    "long leaps": lambda: craft(
        55, 3, pack=house("work = { partial = 9, success = 20, complete_success = 50 }")
    ),
}


@pytest.mark.parametrize("things", ["injury", "mar,waste", "tools", "noise", "mar,injury"])
@pytest.mark.parametrize("name", JOBS)
def test_forecasts_match_brute_force(name, things):
    job = JOBS[name]()
    start, ended = job.progress, brute.endings(job, brute.standing(things))
    found = odds(job, things, within_hours=6, budget=16, mint=job.plan.activity == "craft")
    assert_same(found.hours, ((p.hours - start.hours, chance) for p, chance in ended.items()))
    assert_same(found.cost, ((p.cost - start.cost, chance) for p, chance in ended.items()))
    if found.gained:
        assert_same(found.gained, ((p.work - start.work, chance) for p, chance in ended.items()))
    mint = {p for p in ended if cw.HourlyJob(job.plan, p).mint}
    within = {p for p in ended if p.hours <= 6 and p.cost <= 16}
    assert found.p_mint == pytest.approx(sum(map(ended.get, mint)), abs=1e-10)
    assert found.p_within == pytest.approx(sum(map(ended.get, within)), abs=1e-10)
    if job.plan.activity == "craft":
        assert found.p_goal == pytest.approx(sum(map(ended.get, within & mint)), abs=1e-10)


@pytest.mark.parametrize(
    ("price", "bonus", "things", "hours", "budget", "mint"),
    [
        (20, 0, "mar,waste", 24, 40, False),
        (300, 1, "tools", 210, 380, False),
        (300, 1, "mar,waste", 205, 390, False),
        (60, 0, "waste", 60, 170, True),
    ],
)
def test_the_joint_chance_is_the_same_by_states_and_by_frequencies(
    monkeypatch, price, bonus, things, hours, budget, mint
):
    def chance():
        return odds(craft(price, bonus), things, within_hours=hours, budget=budget, mint=mint).p_goal

    by_states = chance()
    monkeypatch.setattr(solver, "FEW_STATES", 0)
    assert 0.1 < by_states < 0.9
    assert chance() == pytest.approx(by_states, abs=1e-11)


def test_a_long_job_matches_stepping_hour_by_hour():
    price, plan = 12_000, craft(1).plan
    live, finished = {0: np.eye(1, price + 5)[0], -1: np.zeros(price + 5)}, [0.0]
    rolls = {
        edge: [(float(p), plan.work[o], -(o == "complete-failure")) for o, p in plan.chances(edge).items()]
        for edge in live
    }
    while len(finished) < 9_800:
        after = {edge: np.zeros(price + 5) for edge in live}
        for edge, grid in live.items():
            for chance, work, to in rolls[edge]:
                after[to][work : work + price] += chance * grid[:price]
        finished.append(after[0][price:].sum())
        live = {edge: np.where(grid > 1e-30, grid, 0) for edge, grid in after.items()}
    assert_same(odds(craft(price)).hours, enumerate(finished))


def test_a_million_coppers_have_the_mean_that_the_pace_gives():
    small, double, huge = (odds(craft(price), "mar,waste") for price in (1000, 2000, 10**6))
    for figure in ("mean_hours", "mean_cost_cp"):
        at = getattr(small, figure)
        assert getattr(huge, figure) == pytest.approx(at + (getattr(double, figure) - at) * 999, rel=1e-10)
    assert sum(huge.hours.chances) == pytest.approx(1, abs=1e-10)


def test_a_rare_dear_mishap_is_not_lost_from_the_tail():
    pack = cw.File("p.toml", b'extends = "hourly"\nbad_things.tools_cost = 1000')
    job = craft(3, 2, favour=2, pack=pack)
    assert_same(
        odds(job, "tools").cost,
        ((p.cost, chance) for p, chance in brute.endings(job, brute.standing("tools"), 12_000).items()),
    )


def test_huge_waste_dice_cost_what_their_totals_do():
    job = craft(1, 50, pack=house('bad_things.waste_dice = "6d100"')).advance("complete-failure")
    cost = 6 @ icepool.d100 + 1
    assert_same(odds(job, "waste").cost, ((n, float(cost.probability(n))) for n in cost.outcomes()))


def test_a_joint_chance_is_as_exact_in_doubles_as_in_the_widest_float(monkeypatch):
    job = craft(10**6)
    alone = odds(job, "tools")
    goal = {"within_hours": int(alone.mean_hours), "budget": int(alone.mean_cost_cp)}
    quick = odds(job, "tools", **goal).p_goal
    monkeypatch.setattr(spectrum, "_DOUBLE_CHANCE", 0)
    assert 0.1 < quick < 0.5
    assert quick == pytest.approx(odds(job, "tools", **goal).p_goal, abs=1e-9)


def test_odds_that_would_take_too_long_are_refused_but_status_gives_the_mean(tmp_path):
    pack = house("work = { partial = 1, success = 49, complete_success = 50 }\ndowntime_factor = 1")
    with pytest.raises(cw.TooLarge, match="smaller job"):
        odds(craft(10**6, pack=pack))
    game = cw.Campaign.new(tmp_path / "game.craft", "hourly", pack=pack)
    game.do(cw.commands.AddCharacter(name="Mira", edu=1, dex=1))
    game.do(cw.commands.Start(who="Mira", name="ship", price=10**6, queue=True))
    line = game.status().characters[0].jobs[0]
    assert line.forecast.startswith("About")
    assert line.mean_hours_left == pytest.approx(500 * odds(craft(2000, pack=pack)).mean_hours, rel=0.02)


def test_advice_that_never_settles_says_how_it_is_judged():
    pack = house('presets.2d6 = { dice = "6d100", bands = [220, 280, 380, 590] }')
    assert "too long to solve" in cw.advise(craft(30_000, pack=pack), cw.Choices(mint=True)).card.lead


def test_hours_match_icepool():
    def hour(work, slight):
        if work >= 20:
            return work, slight
        total = (icepool.d6.lowest(3, 2) if slight else 2 @ icepool.d6) + 1
        return total.map(lambda t: (min(20, work + (5 if t >= 12 else 3 if t >= 10 else t >= 7)), t <= 4))

    times = steps_to_finish(hour, (0, False), 90)
    assert_same(
        odds(craft(20), "injury").hours,
        ((n, float(Fraction(q, times.denominator()))) for n, q in times.items()),
    )


@pytest.mark.parametrize("things", ["mar,waste", "best"])
def test_forecasts_match_seeded_play(things):
    job, choices = craft(25, 0), cw.Choices(bad_thing=things, within_hours=26, budget=60)
    played, found = (
        [cw.play(job, seed=seed, choices=choices) for seed in range(300)],
        cw.forecast(job, choices),
    )
    costs = [r.materials_cp + r.coin_cp for r in played]
    samples = {
        found.mean_hours: [r.hours for r in played],
        found.mean_cost_cp: costs,
        found.p_within: [r.hours <= 26 and cost <= 60 for r, cost in zip(played, costs, strict=True)],
    }
    for expected, sample in samples.items():
        assert abs(fmean(sample) - expected) < 4 * stdev(sample) / len(sample) ** 0.5


def test_the_lead_is_a_sentence_that_a_player_can_use():
    assert odds(craft(100)).card.lead == "Making it saves about 27 cp, and takes about 9 days."


def test_each_chart_holds_all_of_the_chance():
    for job in (craft(3), craft(100), craft(10**5), craft(1, 20), cw.hourly_gather(8, edu=0, dex=0)):
        charts = odds(job, "waste").card.charts
        assert charts
        assert all(sum(bar.chance for bar in chart.bars) == pytest.approx(1) for chart in charts)


def test_waiting_for_downtime_helps_most():
    assert [row[0] for row in odds(craft(100)).card.tables[-1].rows] == [
        "As it stands",
        "Done in a downtime",
        "+1 EDU and DEX",
    ]


@pytest.mark.parametrize(
    ("job", "goal", "why"),
    [
        (craft(100), {"within_hours": 19}, "takes 20 hours"),
        (craft(100), {"budget": 19}, "costs 20 cp"),
        (craft(100, marred=True), {"mint": True}, "marred"),
        (craft(100, -1), {"mint": True}, "cannot roll one"),
    ],
)
def test_an_impossible_goal_gets_a_plain_answer(job, goal, why):
    found = odds(job, **goal)
    assert found.p_goal == 0
    assert why in found.impossible in found.card.lead
    assert why in cw.advise(job, cw.Choices(**goal)).card.lead
