"""Odds that reckon a jewel's sizes or a flaw's depth, against playing out each total."""

from collections import Counter, defaultdict
from itertools import product

import pytest

import craftwright as cw
from craftwright import commands
from craftwright.rulesets.workshop.odds.endings import endings, hours_and_means
from craftwright.rulesets.workshop.options import goal_of

SMALL = """
test = { die = 4, critical_every = 2, lowest = 2, highest = 2 }
masterwork.die = 3
trades.jewellery.expense = { ounces = "2d3", days = "2d4" }
"""
HUGE = 'trades.jewellery.expense = { ounces = "6d100", days = "6d100" }\n'


def pack(text):
    return cw.File("p.toml", f'extends = "workshop"\n{text}'.encode())


def ring(text, ml=60, **size):
    design = cw.Design(material="silver", stones=["pearl=6"], **size)
    return cw.workshop_craft("ring", {"jewelcraft": ml}, stars=1, design=design, pack=pack(text))


def each_throw(job, choices, chance=1.0):
    need = job.need
    if need is None:
        yield job.result, chance
    elif isinstance(need, cw.Choice):
        answer = cw.advise(job, choices).best if choices.fast == "best" else str(choices.fast)
        yield from each_throw(job.advance(answer), choices, chance)
    else:
        throws = Counter(tuple(sorted(f)) for f in product(range(1, need.sides + 1), repeat=need.count))
        for faces, ways in throws.items():
            yield from each_throw(job.advance(faces), choices, chance * ways / throws.total())


def gathered(pairs):
    chances = defaultdict(float)
    for thing, chance in pairs:
        chances[thing] += chance
    return chances


JOBS = {
    "fine": lambda: ring(SMALL),
    "weighed": lambda: ring(SMALL).advance([1, 3]),
    "days chosen": lambda: ring(SMALL, days="4.5"),
    "junk": lambda: ring(SMALL + 'ladder.flaw = { kind = "junk", dice = "2d3" }', ml=40),
    "rolled flaw": lambda: ring(SMALL + 'ladder.flaw = { kind = "rolled", dice = "2d3" }', ml=40, quality=4),
}
CHOICES = [
    {"fast": 1},
    {"fast": "best", "per_day": True},
    {"fast": "best", "within_hours": 45},
    {"fast": "best", "within_hours": 56, "per_day": True, "quality": "+1"},
]


@pytest.mark.parametrize("name", JOBS)
@pytest.mark.parametrize("fields", CHOICES)
def test_every_ending_has_the_chance_that_playing_each_throw_gives(name, fields):
    job, choices = JOBS[name](), cw.Choices(**fields)
    plain, asked = gathered(each_throw(job, choices)), (job, choices.fast, goal_of(job, choices))
    assert gathered(endings(*asked).results) == pytest.approx(plain, abs=1e-13)

    hours, means = hours_and_means(*asked)
    expected = gathered((float(result.hours), chance) for result, chance in plain.items())
    assert dict(zip(hours.values, hours.chances, strict=True)) == pytest.approx(expected, abs=1e-13)
    assert means.finer == pytest.approx(sum(p for result, p in plain.items() if result.quality_change > 0))

    merged = endings(*asked, apart=())
    for figure in ("hours", "materials", "value"):
        mean = sum(getattr(result, figure) * chance for result, chance in plain.items())
        assert getattr(merged, figure).mean == pytest.approx(mean, rel=1e-12)


def test_the_best_split_for_value_a_day_follows_the_rolled_weight():
    job, choices = ring(SMALL), cw.Choices(fast="best", per_day=True)
    fast = defaultdict(set)
    for result, _ in endings(job, "best", goal_of(job, choices)).results:
        fast[result.diamonds].add(result.fast)
    assert len(fast[2]) > 1


def test_a_jewel_of_huge_dice_has_a_status_and_its_odds_say_what_to_do(tmp_path):
    game = cw.Campaign.new(tmp_path / "game.craft", "workshop", pack=pack(HUGE))
    game.do(commands.AddCharacter(name="Ysa", skills={"jewelcraft": 60}))
    game.do(commands.AddWorkshop(name="Bench", stars=3))
    game.do(commands.Start(who="Ysa", name="ring", queue=True, design=cw.Design(material="gold")))
    # 303 days of 10 hours, and half as long again on the 8 critical failures in 100.
    assert game.status().characters[0].jobs[0].mean_hours_left == pytest.approx(3030 * 1.04)
    with pytest.raises(cw.TooLarge, match="ounces or days"):
        cw.forecast(ring(HUGE))
    assert cw.forecast(ring(HUGE, ounces=3)).mean_hours == pytest.approx(3030 * 1.04)
