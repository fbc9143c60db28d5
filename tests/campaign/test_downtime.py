"""A downtime's hours: who has them, what is booked, and where work stops."""

import pytest

import craftwright as cw
from craftwright import commands as c
from tests.support import data, ok, state, who

SLOW = cw.Choices(fast=0)


@pytest.fixture
def smiths(tmp_path):
    game = cw.Campaign.new(tmp_path / "smiths.craft", "workshop")
    for name in "ABC":
        game.do(c.AddCharacter(name=name, skills={"metalcraft": 60}, coin="£5"))
    game.do(c.AddWorkshop(name="Shop", stars=3))
    game.do(c.OpenDowntime(days=10))
    return game


def item(name, hours, **more):
    design = cw.Design(trade="metalwork", hours=hours, materials=4, price=60)
    return c.Start(name=name, design=design, choices=SLOW, **more)


def hours(game):
    return [person.hours_worked for person in game.status().characters]


def test_a_helper_who_works_first_leaves_the_booked_hours(smiths):
    smiths.do(item("share", 60, who="A", assistants=["B"]))
    smiths.do(item("kit", 50, who="B"))
    assert (who(smiths, "B").hours_booked, who(smiths, "B").helping[0].title) == (90, "share #1")
    assert "90 h of B's time is booked, and waits on share #1" in smiths.do(c.Work(who="B")).waits[0]
    idle = smiths.do(c.Work(who="B"))
    assert (idle.command, hours(smiths), who(smiths, "B").jobs[0].waits) == (None, [0, 10, 0], idle.waits[0])
    smiths.do(c.Work(who="A", dice="41,9,9"))
    assert (who(smiths, "B").hours_booked, who(smiths, "B").hours_left) == (0, 30)
    smiths.do(c.Work(who="B", dice="41,9,9"))
    assert hours(smiths) == [60, 100, 0]
    assert "Unused: A 40 h and C 100 h." in smiths.do(c.CloseDowntime()).summary


def test_three_pairs_cannot_all_work_at_once(smiths):
    for crafter, helper in ("AB", "BC", "CA"):
        smiths.do(item(f"{crafter}'s", 40, who=crafter, assistants=[helper]))
    for crafter in "AB":
        smiths.do(c.Work(who=crafter, dice="41,9,9"))
    assert "no more hours together" in smiths.do(c.Work(who="C")).waits[0]
    assert hours(smiths) == [60, 80, 60]


def test_a_later_pair_uses_the_days_in_which_both_are_free(smiths):
    smiths.do(c.AddCharacter(name="D", skills={"metalcraft": 60}))
    for crafter, helper, time in (("A", "B", 70), ("B", "C", 10), ("C", "D", 90)):
        smiths.do(item(f"{crafter}'s", time, who=crafter, assistants=[helper]))
    for crafter in "ABC":
        smiths.do(c.Work(who=crafter, dice="41,9,9"))
    assert hours(smiths) == [70, 80, 100, 90]


def test_going_before_a_booked_job_needs_its_peoples_consent(smiths):
    smiths.do(item("share", 90, who="A", assistants=["B"]))
    smiths.do(item("kit", 20, who="B"))
    assert smiths.as_player("B").do(c.EditJob(job="kit", first=True)).proposed
    smiths.as_player("A").do(c.Approve(proposal="1"))
    smiths.do(c.Work(who="B", dice="41,9,9"))
    assert hours(smiths) == [0, 20, 0]


def test_a_crafter_can_work_part_days(smiths):
    smiths.do(item("share", 80, who="A"))
    smiths.do(c.Work(who="A", hours="2 days"))
    smiths.as_player("A").do(c.EditCharacter(who="A", day_hours=4))
    assert who(smiths, "A").hours_left == 32
    smiths.do(c.Work(who="A", hours="1 day"))
    assert (who(smiths, "A").hours_worked, who(smiths, "A").day) == (24, 4)
    assert "at most 10 hours" in str(smiths.check(c.EditCharacter(who="A", day_hours=11)))


def test_a_deadline_in_days_is_in_the_crafters_own_days(smiths):
    smiths.do(c.EditCharacter(who="A", day_hours=5))
    smiths.do(item("share", 60, who="A"))
    chances = [smiths.forecast("share", cw.Choices(within_hours=f"{n} days")).p_within for n in (8, 12)]
    assert chances == pytest.approx([0, 0.92])


@pytest.mark.parametrize("seed", range(6))
def test_the_best_bad_thing_leaves_enough_to_finish(hourly, seed):
    hourly.do(c.AddCharacter(name="Wren", edu=1, dex=2, materials=115))
    hourly.do(c.Start(who="Wren", name="shield", price=150, choices=cw.Choices(within_hours=96)))
    hourly.do(c.Work(who="Wren", seed=seed, choices=cw.Choices(bad_thing="best")))
    wren = who(hourly, "Wren")
    if seed in (2, 4):  # These dice are too slow even though every copper goes on work, and none on waste.
        assert wren.hours_worked == 115
    else:
        assert wren.jobs == []


def test_a_roll_is_kept_when_the_job_is_too_large_to_solve(hourly):
    goal = cw.Choices(bad_thing="best", within_hours=1600, budget=1700)
    hourly.do(c.Start(who="Mira", name="plate", price="15 gp", choices=goal))
    done = hourly.do(c.Work(who="Mira", hours=1, dice="1,1"))
    assert ("Complete failure." in done.lines[0], done.prompts) == (True, [])
    assert who(hourly, "Mira").hours_worked == 1


def test_status_gives_each_jobs_day_and_chance_and_start_warns(smiths):
    assert smiths.do(item("one", 50, who="A")).warnings == []
    assert smiths.do(item("two", 40, who="A")).warnings == []
    assert "does not fit this downtime" in smiths.do(item("three", 40, who="A", queue=True)).warnings[0]
    crafter = data(f"-c {smiths.path} status")["characters"][0]
    # One roll in 100/9 is a critical failure at EML 60, which adds half to the time.
    assert [job["p_done"] for job in crafter["jobs"]] == pytest.approx([1, 0.92**2, 0])
    assert [job["finish_day"] for job in crafter["jobs"]] == [5, 9, 13]
    assert (crafter["queue_hours"], crafter["queue_fits"]) == (pytest.approx(130 * 1.04), False)


def test_a_long_sum_of_hours_is_exact():
    dice = cw.Distribution.of((n / 4, 1 / 100) for n in range(100))
    total = dice.plus(dice)
    assert total.values == [n / 4 for n in range(199)]
    assert total.chances == pytest.approx([(100 - abs(n - 99)) / 10_000 for n in range(199)])


def test_a_batch_is_one_row_and_ends_in_one_summary(smiths):
    assert len(smiths.do(item("nail", 2, who="A", count=22)).lines) <= 3
    assert "21 × nail #2–22" in ok(f"-c {smiths.path} status")
    told = ok(f"-c {smiths.path} work A --seed 1")
    assert "A finishes 22 × nail" in told
    assert told.count("\n") < 12


@pytest.fixture
def asked(hourly):
    hourly.do(c.Start(who="Mira", name="ship", price=900))
    hourly.do(c.OpenDowntime(days="1 week"))
    hourly.do(c.Work(who="Mira", outcomes="partial,complete-failure"))
    return hourly


@pytest.mark.parametrize("reopened", [False, True])
def test_an_order_dies_with_its_downtime(asked, reopened):
    asked.do(c.CloseDowntime())
    if reopened:
        asked.do(c.OpenDowntime(days=9))
    done = asked.do(c.Answer(who="Mira", answer="injury", always=True))
    assert (who(asked, "Mira").hours_worked, done.prompts, "downtime that is over" in done.waits[0]) == (
        2,
        [],
        True,
    )
    assert "That downtime is over" in str(asked.check(c.Work(who="Mira", downtime=1)))


def test_an_hour_that_was_asked_for_is_not_asked_once_the_downtime_is_over(asked):
    assert asked.do(c.Answer(who="Mira", answer="injury")).prompts[0].kind == "roll"
    asked.do(c.CloseDowntime())
    assert asked.status().prompts == []


def test_one_undo_takes_back_a_day_and_all_its_answers(hourly):
    hourly.do(c.Start(who="Mira", name="ship", price=900))
    before = state(hourly)
    done = hourly.do(c.Work(who="Mira", hours=5, real=True))
    while done.prompts:
        answer = "complete-failure" if done.prompts[0].kind == "roll" else "injury"
        done = hourly.as_player("Mira").do(c.Answer(who="Mira", answer=answer, prompt=done.prompts[0].id))
    assert who(hourly, "Mira").hours_worked == 5
    hourly.do(c.Undo())
    assert state(hourly) == before


def test_a_roll_is_corrected_through_the_stints_that_followed(hourly):
    hourly.do(c.Start(who="Mira", name="ship", price=900))
    hourly.do(c.Work(who="Mira", hours=1, dice="3,3"))
    hourly.do(c.Work(who="Mira", hours=2, dice="3,3,3,3"))
    hourly.do(c.Work(who="Mira", hours=1, real=True))
    for roll, progress in ((1, "7 of"), (3, "11 of"), (2, "15 of")):
        done = hourly.do(c.Correct(who="Mira", dice="6,6", roll=roll))
        assert who(hourly, "Mira").jobs[0].progress.startswith(progress)
        assert (who(hourly, "Mira").hours_worked, len(done.prompts)) == (3, 1)
    hourly.do(c.Answer(who="Mira", answer="3,3"))
    assert (who(hourly, "Mira").hours_worked, hourly.status().prompts) == (4, [])
    assert hourly.verify()


def test_a_roll_is_corrected_although_its_question_outlasted_the_downtime(asked):
    asked.do(c.CloseDowntime())
    asked.do(c.Correct(who="Mira", dice="success"))
    assert asked.status().prompts == []


def test_a_sale_is_undone_past_a_gift_unless_its_coin_is_gone(hourly):
    hourly.do(c.AddItem(who="Tobin", name="pot"))
    hourly.do(c.Adjust(who="Tobin", coin="+5", reason="found"))
    sale = hourly.do(c.Sell(who="Tobin", item="pot", price=20)).command
    hourly.do(c.Give(who="Tobin", to="Mira", coin=5))
    hourly.do(c.Give(who="Tobin", to="Mira", coin=1))
    assert "1 cp more than Tobin has" in str(hourly.check(c.Undo(command=sale)))
    hourly.do(c.Undo())
    hourly.do(c.Undo(command=sale))
    assert (who(hourly, "Tobin").coin, hourly.items().items[0].name, bool(hourly.verify())) == (
        0,
        "pot",
        True,
    )


def test_nothing_is_given_back_to_someone_who_has_retired(hourly):
    hourly.do(c.Adjust(who="Tobin", coin="+5", reason="found"))
    gift = hourly.do(c.Give(who="Tobin", to="Mira", coin=5)).command
    hourly.do(c.Remove(character="Tobin"))
    assert "Tobin leaves" in str(hourly.check(c.Undo(command=gift)))


def test_an_empty_purse_names_what_the_rest_of_the_job_needs(smiths):
    smiths.do(c.Hire(name="Tam", ml=50, wage="£1"))
    smiths.do(item("share", 80, who="A", assistants=["Tam"]))
    wait = smiths.do(c.Work(who="A")).waits[0]
    # The usual time costs £3 2s. The forecast also allows for a critical failure's delay.
    assert "about £3 7s 7d in wages. Find about £3 5s 11d more" in wait
    assert "should cost about £3 7s 7d" in smiths.status(forecasts=True).characters[0].queue
    smiths.do(c.Adjust(who="A", coin="+£3 4d", reason="lent"))
    card = smiths.do(c.Work(who="A", dice="41,9,9")).results[0]
    assert (who(smiths, "A").coin, "£8 in wages" in card.lead) == (0, True)
