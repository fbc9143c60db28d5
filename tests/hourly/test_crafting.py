import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

import craftwright as cw
from tests.support import straight_and_resumed


def craft(price=100, **options):
    return cw.hourly_craft("bow", price, **{"edu": 0, "dex": 0} | options)


def play(job, things="", **options):
    return cw.play(job, choices=cw.Choices(bad_thing=things), **options)


@pytest.mark.parametrize(("edu", "dex"), [(1, 3), (3, 1)])
def test_the_worse_stat_is_added(edu, dex):
    assert craft(edu=edu, dex=dex).step([3, 4])[1].total == 8


@pytest.mark.parametrize(
    ("options", "lows"),
    [({}, [5, 7, 10, 12]), ({"preset": "2d10"}, [9, 13, 20, 24]), ({"bands": "4,6,8,11"}, [4, 6, 8, 11])],
)
def test_each_band_begins_at_its_total(options, lows):
    plan, names = (
        craft(**options).plan,
        ["complete-failure", "failure", "partial", "success", "complete-success"],
    )
    assert [plan.outcome(low) for low in lows] == names[1:]
    assert [plan.outcome(low - 1) for low in lows] == names[:-1]


@pytest.mark.parametrize("bands", ["5,7,10", "7,5,10,12", "5,5,10,12", "a,b,c,d"])
def test_bands_must_be_four_rising_totals(bands):
    with pytest.raises(cw.Malformed, match="5,7,10,12"):
        craft(bands=bands)


@pytest.mark.parametrize(
    ("slight", "favour", "faces", "total"),
    [
        (1, 0, [6, 2, 3], 5),
        (0, 1, [6, 2, 3], 9),
        (2, 0, [6, 5, 1, 2], 3),
        (2, 1, [6, 2, 3], 5),
        (1, 1, [6, 2], 8),
    ],
)
def test_slight_and_favour_stack_and_cancel(slight, favour, faces, total):
    after, attempt = craft(slight=slight, favour=favour).step(faces)
    assert (attempt.total, after.progress.edge) == (total, 0)


@pytest.mark.parametrize(
    ("outcome", "work"),
    [("complete-success", 5), ("success", 3), ("partial", 1), ("failure", 0), ("complete-failure", 0)],
)
@pytest.mark.parametrize("factor", [1, 2])
def test_an_attempt_costs_an_hour_and_a_penny_and_only_its_work_doubles(outcome, work, factor):
    progress = craft(downtime=factor == 2).advance(outcome).progress
    assert (progress.hours, progress.materials, progress.coin, progress.work) == (1, 1, 0, work * factor)


def test_the_item_is_done_when_work_reaches_the_price():
    result = play(craft(4), outcomes="success,success")
    assert (result.hours, result.work, result.mint) == (2, 6, False)
    assert "amateurish" in result.card.lead


def test_mint_follows_a_complete_success_unless_declined():
    assert play(craft(5), dice="6,6").mint
    assert not play(craft(5, take_mint=False), dice="6,6").mint


@pytest.mark.parametrize(
    "outcomes", ["complete-success,complete-failure,partial", "complete-failure,complete-success,partial"]
)
def test_marring_rules_out_mint_before_or_after(outcomes):
    assert not play(craft(6), "mar", outcomes=outcomes).mint


@pytest.mark.parametrize(
    ("thing", "dice", "materials", "coin"),
    [
        ("injury", "1,1,6,6,6", 2, 0),
        ("waste", "1,1,2,3,4,6,6", 11, 0),
        ("tools", "1,1,6,6", 2, 10),
        ("noise", "1,1,6,6", 2, 0),
        ("mar", "1,1,6,6", 2, 0),
    ],
)
def test_each_bad_thing_costs_what_it_says(thing, dice, materials, coin):
    result = play(craft(5), thing, dice=dice)
    assert (result.materials_cp, result.coin_cp, result.bad_things) == (materials, coin, {thing: 1})


def test_an_item_is_marred_once_and_then_the_next_choice_or_injury_is_taken():
    twice = "complete-failure,complete-failure,partial"
    assert play(craft(1), "mar,tools", outcomes=twice).bad_things == {"mar": 1, "tools": 1}
    assert play(craft(1), "mar", outcomes=twice).bad_things == {"mar": 1, "injury": 1}
    with pytest.raises(cw.Illegal, match="injury, waste, tools, noise"):
        craft(marred=True).advance("complete-failure").advance("mar")


def test_an_unattended_job_takes_injury_and_says_so():
    result = play(craft(1), outcomes="complete-failure,partial")
    assert result.bad_things == {"injury": 1}
    assert "injury" in result.card.notes[0]


def test_waste_dice_are_virtual_when_outcomes_are_typed():
    assert (
        2 + 3 <= play(craft(1), "waste", outcomes="complete-failure,partial", seed=1).materials_cp <= 2 + 18
    )


def test_gathering_uses_no_materials_and_cannot_mar():
    result = play(cw.hourly_gather(3, edu=0, dex=0), "mar", dice="1,1,6,5,5,3,4")
    assert (result.gained_cp, result.materials_cp, result.mint, result.bad_things) == (
        4,
        0,
        None,
        {"injury": 1},
    )


def test_a_failure_in_the_last_hour_of_gathering_is_still_paid_for():
    assert play(cw.hourly_gather(1, edu=0, dex=0), "waste", dice="1,1,6,6,6").materials_cp == 18


@pytest.mark.parametrize(
    ("condition", "pool"),
    [
        ("destroyed", 9),
        ("damaged", 19),
        ("broken", 39),
        ("dented", 59),
        ("intact", 79),
        ("mint", 99),
        ("dented,damaged", 19),
    ],
)
def test_the_salvage_pool_is_the_lowest_share_rounded_down(condition, pool):
    assert play(cw.hourly_salvage("sword", 199, condition, edu=1, dex=1), seed=1).gained_cp == pool


def test_an_empty_pool_is_refused():
    with pytest.raises(cw.Illegal, match="nothing to salvage"):
        cw.hourly_salvage("spoon", 19, "destroyed", edu=1, dex=1)


@given(st.integers(20, 300), st.booleans(), st.integers(-2, 4), st.integers(0, 10**6))
def test_salvage_never_exceeds_its_pool(price, downtime, bonus, seed):
    gained = []
    job = cw.hourly_salvage("sword", price, "dented", edu=bonus, dex=bonus, downtime=downtime)
    play(job, seed=seed, watch=lambda job, _: gained.append(job.progress.work))
    assert max(gained) == gained[-1] == price * 3 // 10


@given(st.integers(1, 30), st.integers(0, 10**6))
def test_a_job_saved_and_loaded_at_every_step_ends_the_same(price, seed):
    straight, resumed = straight_and_resumed(craft(price, favour=1), seed)
    assert resumed == straight


def test_a_crafter_who_can_never_progress_is_refused():
    with pytest.raises(cw.Illegal, match="never make progress"):
        play(craft(edu=-6))
    assert play(craft(3, edu=-6), outcomes="success").hours == 1


@pytest.mark.parametrize(("price", "edu"), [(10**7 + 1, 1), (10**12, 1), (10**6, -5)])
def test_a_job_past_the_limits_is_refused(price, edu):
    with pytest.raises(cw.TooLarge):
        play(craft(price, edu=edu))


def test_too_few_or_too_many_faces_are_refused():
    with pytest.raises(cw.Illegal, match="needs 3d6"):
        play(craft(5), dice="1,1")
    with pytest.raises(cw.Malformed, match="left over"):
        play(craft(5), dice="6,6,1")


def test_a_long_job_shows_notable_hours_unless_the_log_is_asked_for():
    brief, whole = (play(craft(300, edu=1, dex=1), seed=1, log=log) for log in (False, True))
    assert len(brief.card.tables[0].rows) < 20 < brief.hours <= len(whole.card.tables[0].rows)


def test_memory_does_not_grow_with_the_job():
    def peak(price):
        job = craft(price, edu=1, dex=1)
        tracemalloc.start()
        play(job, seed=1)
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(200) + 200_000 > peak(20_000)
