"""The timeline says who is busy on which days, and agrees with the jobs' forecasts."""

import pytest

from craftwright.app.demo import make_demos
from craftwright.app.reports.plan_timeline import plan_timeline
from craftwright.rulesets import commands as c
from craftwright.rulesets.combined import Choices


def lanes(campaign, name):
    return next(row.lanes for row in campaign.status().timeline.rows if row.name == name)


def work(campaign, hours):
    campaign.do(c.Work(who="Mira", hours=hours, dice=",".join(["4,4"] * hours)))


@pytest.fixture
def downtime(hourly):
    hourly.do(c.OpenDowntime(days=10, friendly=True, tools=True))
    return hourly


def test_there_is_no_timeline_without_a_downtime_or_work(hourly):
    assert hourly.status().timeline is None


def test_someone_with_no_work_is_free_for_the_whole_downtime(downtime):
    (free,) = lanes(downtime, "Tobin")
    assert (free.kind, free.likely, free.text) == ("free", (1, 10), "now, for 10 days")


def test_work_done_is_drawn_and_undo_takes_it_away(downtime):
    downtime.do(c.Start(who="Mira", name="Bow", price=100))
    work(downtime, 12)
    assert lanes(downtime, "Mira")[0].done == [(1, 2)]
    downtime.do(c.Undo())
    assert lanes(downtime, "Mira")[0].done == []


def test_parts_of_an_hour_count_towards_the_days_worked(workshop):
    workshop.do(c.OpenDowntime(days=10))
    workshop.do(c.Start(who="Brand", name="broadsword"))
    for hours in (9.5, 1):
        workshop.do(c.Work(who="Brand", hours=hours))
    assert lanes(workshop, "Brand")[0].done == [(1, 1), (1, 2)]


def test_days_that_a_correction_gives_back_are_not_drawn(downtime):
    downtime.do(c.Start(who="Mira", name="Bow", price=20))
    work(downtime, 9)
    assert lanes(downtime, "Mira")[0].done == [(1, 2)]
    downtime.do(c.Correct(who="Mira", dice="6,5", roll=1))
    assert lanes(downtime, "Mira")[0].done == [(1, 1)]


def test_an_earlier_downtimes_work_is_not_drawn(downtime):
    downtime.do(c.Start(who="Mira", name="Bow", price=100))
    work(downtime, 4)
    downtime.do(c.CloseDowntime())
    downtime.do(c.OpenDowntime(days=5, friendly=True, tools=True))
    assert downtime.status().timeline.first_day == 11
    assert lanes(downtime, "Mira")[0].done == []


def test_a_job_that_outlasts_the_downtime_leaves_no_free_days(downtime):
    downtime.do(c.Start(who="Mira", name="Armour", price=600))
    (lane,) = lanes(downtime, "Mira")
    assert lane.is_at_risk and lane.text == "unlikely to end in this downtime"
    assert downtime.status().timeline.place(lane.likely[1]) == 100


def test_a_deadline_is_marked_on_its_last_day(downtime):
    downtime.do(c.Start(who="Mira", name="Bow", price=100, choices=Choices(within_hours="2 days")))
    lane = lanes(downtime, "Mira")[0]
    assert lane.deadline_day == 2 and lane.is_at_risk


def test_a_long_queue_is_drawn_in_a_few_lanes(downtime):
    for number in range(8):
        downtime.do(c.Start(who="Mira", name=f"Peg {number}", price=4, queue=True))
    titles = [lane.title for lane in lanes(downtime, "Mira")]
    assert titles == ["Peg 0", "Peg 1", "Peg 2", "5 more", "Free"]


def test_the_demos_show_every_kind_of_lane_and_agree_with_the_forecasts(tmp_path):
    kinds = set()
    for campaign in make_demos(tmp_path):
        status = campaign.status()
        timings = {job.number: job.timing for person in status.characters for job in person.jobs}
        for lane in status.timeline.lanes:
            kinds.add(lane.kind)
            if lane.job and lane.likely:
                ends = timings[lane.job].end_days
                assert (lane.likely[1], lane.spread) == (ends[50], (ends[10], ends[90]))
        assert any(lane.deadline_day for lane in status.timeline.lanes)
    assert kinds == {"own", "joint", "order", "free"}


def test_the_status_card_has_a_line_of_marks_for_each_person(downtime):
    table = next(table for table in downtime.status().card.tables if table.title == "Timeline")
    assert table.rows[1] == ("Tobin", "·" * 10, "now, for 10 days")


def test_a_status_without_its_card_has_the_same_figures(downtime):
    downtime.do(c.Start(who="Mira", name="Bow", price=100))
    whole, bare = downtime.status(), downtime.status(card=False)
    assert whole.card.tables and not bare.card.tables
    assert bare.model_dump(exclude={"card"}) == whole.model_dump(exclude={"card"})


def test_a_plan_is_drawn_against_its_deadline(downtime):
    downtime.do(c.SetArticle(name="Lantern", price=35))
    plan = downtime.outfit("Lantern")
    (lane,) = plan_timeline(plan, downtime.status()).lanes
    assert (lane.title, lane.likely[1], lane.deadline_day) == ("Lantern", plan.lines[0].finish_day, 10)
