"""Once the GM names the months, every screen shows dates, and dates can be typed."""

import html
import re

import pytest

import craftwright as cw
from craftwright import commands as c
from tests.bot.server import on_a_server
from tests.bot.test_playing import hourly_table
from tests.support import SMITH, data, ok, refused
from tests.web.serving import client_for, submit

CALENDAR = c.EditCalendar(months="Thaw 30, Sowing 31, Midsummer 1", starts="12 Thaw 720")
NUMBERED_DAY = re.compile(r".{0,30}(?<!\d )(?<! a )\b[Dd]ays? \d.{0,30}")  # Not “2 days 4 h” or “a day 1s”.


def date(campaign):
    return campaign.status(forecasts=False).date


def test_naming_the_months_moves_no_time_and_can_be_undone(hourly):
    hourly.do(c.PassTime(days=20))
    hourly.do(CALENDAR)
    assert (hourly.status().day, date(hourly)) == (21, "2 Sowing 720")
    hourly.do(c.Undo())
    assert date(hourly) == "day 21"


def test_todays_date_fixes_the_start_even_in_an_earlier_year(hourly):
    hourly.do(c.PassTime(days=20))
    hourly.do(c.EditCalendar(months=CALENDAR.months, today="2 Thaw 720"))
    assert (date(hourly), hourly.log().events[0].date) == ("2 Thaw 720", "14 Sowing 719")


@pytest.mark.parametrize(
    ("months", "start"), [("Melt 30, Sowing 31", "12 Melt 720"), ("Yule 1, Thaw 20", "12 Thaw 720")]
)
def test_changing_the_months_keeps_the_starting_date(hourly, months, start):
    hourly.do(CALENDAR)
    hourly.do(c.EditCalendar(months=months))
    assert date(hourly) == start


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"months": "Thaw 5"}, "Give a new starting date as well"),
        ({"starts": "12 Thaw"}, "would change nothing"),
        ({"starts": "1 Thaw", "today": "2 Thaw"}, "Give only one"),
        ({"numbered": True, "today": "2 Thaw"}, "Leave one out"),
    ],
)
def test_a_calendar_that_makes_no_sense_is_refused(hourly, fields, said):
    hourly.do(CALENDAR)
    assert said in str(hourly.check(c.EditCalendar(**fields)))


def test_only_the_gm_names_the_months(hourly):
    assert "Only the GM" in str(hourly.as_player("Mira").check(CALENDAR))


def test_the_terminal_sets_the_calendar_and_filters_the_log_by_date(hourly):
    game = f"-c {hourly.path}"
    assert "no names yet" in refused(f"{game} calendar --starts '1 Thaw'")
    ok(f"{game} calendar --months 'Thaw 30' --months 'Sowing 31' --starts '30 Thaw'")
    ok(f"{game} pass 2")
    ok(f"{game} buy Mira rope --price 5")
    by_date = data(f"{game} log --day 'sowing 2'")["events"]
    assert by_date == data(f"{game} log --day 3")["events"]
    assert (by_date[-1]["kind"], by_date[-1]["date"]) == ("buy", "2 Sowing")
    assert hourly.ledger().splitlines()[-1].endswith(',"2 Sowing"')
    ok(f"{game} calendar --numbered")
    assert "Day 3." in ok(f"{game} status")


def test_the_desk_sets_the_calendar_and_keeps_names_as_text(hourly):
    client, _ = client_for(hourly)
    submit(client, "/desk", "calendar", months="<i>Thaw 30, Sowing 31", starts="3 Sowing 9")
    assert date(hourly) == "3 Sowing 9"
    submit(client, "/desk", "calendar", months="<i>Thaw 30, Sowing 31", starts="3 Sowing 9", today="4 i thaw")
    assert "<h1>4 &lt;i&gt;Thaw 9</h1>" in client.get("/").text
    assert "It has 31 days" in client.get("/log?day=40+Sowing").text


@pytest.fixture(params=["hourly", "workshop"])
def busy(request):
    """A campaign with dates, in which everything that has a day is going on."""
    campaign = request.getfixturevalue(request.param)
    campaign.do(CALENDAR)
    if request.param == "hourly":
        crafter, smith = "Mira", {"edu": 1, "dex": 1}
        campaign.do(c.SetArticle(name="dagger", price=24))
    else:
        crafter, smith = "Brand", {"skills": SMITH}
    campaign.do(c.AddArtisan(name="Osric", **smith))
    campaign.do(c.OpenDowntime(days=2))
    campaign.do(c.Buy(who=crafter, name="rope", price=2))
    campaign.do(c.CloseDowntime())
    campaign.do(c.PassTime(days=1))
    campaign.do(c.OpenDowntime(days=20))
    campaign.do(c.Commission(who=crafter, name="dagger", by="Osric"))
    choices = cw.Choices(within_hours="25 Thaw")
    campaign.do(c.Start(who=crafter, name="dagger", choices=choices))
    campaign.do(campaign.outfit("3 daggers", within="2 Sowing").command)
    return campaign


def test_no_screen_shows_a_numbered_day(busy):
    client, _ = client_for(busy)
    pages = [
        "/",
        "/desk",
        "/log",
        "/town",
        "/report?number=1",
        "/items",
        "/items/1",
        "/outfit",
        "/bench/1",
        "/job/1",
    ]
    shown = {}
    for page in pages:
        response = client.get(page)
        assert response.status_code == 200, page
        shown[page] = html.unescape(re.sub(r"<[^>]*>", " ", response.text))
    for line in (
        "status",
        "log",
        "report 1",
        "items",
        "item show 1",
        "odds 1",
        "outfit",
        "downtime close --preview",
    ):
        shown[line] = ok(f"-c {busy.path} {line}")
    assert [(where, found) for where, text in shown.items() for found in NUMBERED_DAY.findall(text)] == []
    assert "15 Thaw 720" in shown["/"]
    assert "From 12 Thaw 720 to 13 Thaw 720" in shown["report 1"]


@on_a_server
async def test_discord_sets_the_calendar_and_shows_dates(server):
    await hourly_table(server)
    await server.say(server.gm, "gm calendar", months="Thaw 30, Sowing 31", starts="12 Thaw 720")
    assert "12 Thaw 720" in (await server.say(server.ann, "status")).text
