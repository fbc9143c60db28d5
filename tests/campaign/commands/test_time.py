"""Opening, extending and closing a downtime, letting days pass, and naming the months."""

from craftwright import commands as c
from tests.campaign.commands.asking import cause, notes, refusal, said, status
from tests.support import character


def test_only_whole_days_within_the_limit_can_pass(hourly):
    assert refusal(hourly, c.PassTime(days=0)) == ("0 days will not do.", "days")
    assert cause(hourly, c.PassTime(days=36_501)) == "36,501 days will not do."
    assert cause(hourly, c.PassTime(days="12 hours")).endswith("days will not do.")
    assert hourly.check(c.PassTime(days=36_500)) is None
    assert said(hourly, c.PassTime(days=1)) == "1 day passes. It is day 2."
    assert said(hourly, c.PassTime(days="2 weeks")) == "14 days pass. It is day 16."


def test_a_downtime_lasts_from_an_hour_to_a_hundred_years(hourly):
    for length in ("1 hour", 36_500):
        assert hourly.check(c.OpenDowntime(days=length)) is None
    for length in (0, "1.5 hours", "292001 hours"):
        why, field = refusal(hourly, c.OpenDowntime(days=length))
        assert (why.endswith("will not do."), field) == (True, "days")
    hourly.do(c.OpenDowntime(days=36_499))
    assert hourly.check(c.ExtendDowntime(days=1)) is None
    assert refusal(hourly, c.ExtendDowntime(days="9 hours"))[1] == "days"


def test_one_downtime_is_open_at_a_time(hourly):
    for command in (c.CloseDowntime(), c.ExtendDowntime(days=1)):
        assert cause(hourly, command) == "No downtime is open."
    assert said(hourly, c.OpenDowntime(days=2)).startswith("Downtime begins: 2 days")
    for command in (c.OpenDowntime(days=1), c.PassTime(days=1)):
        assert cause(hourly, command) == "A downtime is open."
    hourly.do(c.CloseDowntime())
    hourly.do(c.OpenDowntime(days=1))
    assert (status(hourly).downtime_number, status(hourly).day) == (2, 3)


def test_a_downtime_of_odd_hours_is_extended_and_covers_whole_days(hourly):
    opened = said(hourly, c.OpenDowntime(days="11 hours", place="camp"))
    assert opened.startswith("Downtime begins: 1 day and 3 hours at camp")
    assert "towns" not in opened
    for more, words, last_day, hours in (
        ("5 hours", "5 hours", 2, 16),
        ("1 hour", "1 hour", 3, 17),
        (2, "2 days", 5, 33),
    ):
        text = f"The downtime is extended by {words}. It now ends on day {last_day}."
        assert said(hourly, c.ExtendDowntime(days=more)) == text
        assert character(hourly, "Mira").hours_left == hours
    hourly.do(c.CloseDowntime())
    assert status(hourly).day == 6
    assert hourly.log(limit=1).events[-1].day == 5


def test_closing_names_the_unused_hours_and_each_persons_own_questions(hourly):
    hourly.do(c.OpenDowntime(days=1))
    hourly.do(c.Start(who="Mira", name="bow", price=30))
    hourly.do(c.Work(who="Mira", real=True))
    hourly.do(c.Adjust(who="Tobin", hours="+7", reason="errand"))
    assert notes(hourly, c.CloseDowntime())[-4:] == [
        "Mira has 8 hours left.",
        "Mira has a question to answer about bow.",
        "Tobin has 1 hour left.",
        "Any hours that have not been used are lost.",
    ]
    assert hourly.do(c.CloseDowntime()).summary == "Downtime ends. Unused: Mira 8 h and Tobin 1 h."


def test_closing_says_so_when_nothing_is_lost(hourly):
    hourly.do(c.OpenDowntime(days=1))
    for name in ("Mira", "Tobin"):
        hourly.do(c.Adjust(who=name, hours="+8", reason="errand"))
    assert "Everyone has used their hours, and no question is waiting." in notes(hourly, c.CloseDowntime())
    assert said(hourly, c.CloseDowntime()) == "Downtime ends."


def test_a_downtimes_place_moves_the_party_only_if_it_is_given(hourly):
    hourly.do(c.AddTown(name="Millbrook"))
    assert "leaves" not in said(hourly, c.OpenDowntime(days=1, place="millbrook"))
    hourly.do(c.CloseDowntime())
    assert said(hourly, c.OpenDowntime(days=1)).startswith("Downtime begins: 1 day at Millbrook")
    hourly.do(c.CloseDowntime())
    told = said(hourly, c.OpenDowntime(days=1, place="Camp"))
    assert told.endswith("Camp is not one of the towns, so the party leaves Millbrook.")


def test_settings_are_logged_only_where_they_change(hourly):
    told = said(hourly, c.Configure(name="Vale", virtual_only=True, free_time=False))
    assert told == "Vale: name now Vale, “virtual only” is now on."
    assert said(hourly, c.Configure(virtual_only=False)) == "Vale: “virtual only” is now off."
    assert cause(hourly, c.Configure(name="Vale")) == "That would change nothing about Vale."


def test_the_calendar_refuses_options_that_contradict_or_change_nothing(hourly):
    months = "Thaw 30, Sowing 31"
    for options, fault in (
        ({"numbered": True, "months": months}, ("Numbered days have no months or dates.", "numbered")),
        (
            {"starts": "1 Thaw", "today": "2 Thaw"},
            ("The starting date and today's date fix each other.", "today"),
        ),
        ({"today": "2 Thaw"}, ("The months have no names yet.", "months")),
        ({"numbered": True}, ("That would change nothing. It is day 1.", None)),
    ):
        assert refusal(hourly, c.EditCalendar(**options)) == fault
    for field in ("starts", "today"):
        assert refusal(hourly, c.EditCalendar(months=months, **{field: "40 Thaw"}))[1] == field


def test_a_date_is_fixed_by_the_first_day_or_by_today(hourly):
    hourly.do(c.PassTime(days=4))
    year = "The year has 61 days, in 2 months."
    assert said(hourly, c.EditCalendar(months="Thaw 30, Sowing 31")) == f"It is 5 Thaw. {year}"
    assert said(hourly, c.EditCalendar(starts="28 Thaw")) == f"It is 2 Sowing. {year}"
    assert said(hourly, c.EditCalendar(today="28 Thaw")) == f"It is 28 Thaw. {year}"
    assert said(hourly, c.EditCalendar(numbered=True)) == "It is day 5. The days are numbered again."


def test_the_clock_runs_on_from_the_end_of_a_downtime(hourly):
    hourly.do(c.PassTime(days=1))
    hourly.do(c.OpenDowntime(days=3))
    hourly.do(c.Adjust(who="Mira", hours="+24", reason="errand"))
    hourly.do(c.CloseDowntime())
    hourly.do(c.Adjust(who="Tobin", hours="+9", reason="errand"))
    assert [each.day for each in status(hourly).characters] == [5, 6]
