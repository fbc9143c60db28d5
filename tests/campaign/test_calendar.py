"""The GM moves the calendar: granted time, hours at camp, extensions, and ways out of a run of real dice."""

import pytest

import craftwright as cw
from craftwright import commands as c
from tests.bot.server import on_a_server
from tests.bot.test_playing import hourly_table
from tests.support import data, ok, who
from tests.web.serving import client_for, submit


@pytest.fixture
def mira(hourly):
    """Mira's player, with a bow on her bench."""
    hourly.do(c.Start(who="Mira", name="bow", price=100, choices={"bad_thing": "injury"}))
    return hourly.as_player("Mira")


def test_work_between_downtimes_waits_for_the_gm_and_says_how_long_it_takes(hourly, mira):
    hours = round(who(hourly, "Mira").jobs[0].mean_hours_left)
    assert mira.do(c.Work(who="Mira", job="bow")).proposed
    status = hourly.status()
    assert (status.day, who(hourly, "Mira").hours_worked) == (1, 0)
    assert f"should take about {hours} hours" in status.proposals[0].detail
    assert f"from day 1 to about day {1 + hours // 8}." in status.proposals[0].detail
    hourly.do(c.Approve(proposal="1"))
    assert [item.name for item in hourly.items().items] == ["bow"]


def test_a_workshop_proposal_gives_its_hours(workshop):
    workshop.do(c.Start(who="Brand", name="Broadsword"))
    workshop.as_player("Brand").do(c.Work(who="Brand", hours=4))
    assert "4 hours" in workshop.status().proposals[0].detail


@pytest.mark.parametrize("grant", [c.Configure(free_time=True), c.OpenDowntime(days=2)])
def test_work_in_granted_or_free_time_acts_at_once(hourly, mira, grant):
    hourly.do(grant)
    assert not mira.do(c.Work(who="Mira", hours=3)).proposed
    assert who(hourly, "Mira").hours_worked == 3


def test_a_job_started_later_is_not_part_of_what_the_gm_agreed_to(hourly, mira):
    mira.do(c.Work(who="Mira", real=True))
    hourly.do(c.Start(who="Mira", name="hauberk", price=1500))
    hourly.do(c.Approve(proposal="1"))
    assert not mira.do(c.Work(who="Mira")).proposed  # It only asks the same question again.
    mira.do(c.Answer(who="Mira", answer="roll the rest"))
    assert [job.progress for job in who(hourly, "Mira").jobs] == ["0 of 1,500 cp"]


def test_a_proposal_to_work_lapses_when_a_downtime_opens(hourly, mira):
    mira.do(c.Work(who="Mira", hours=3))
    hourly.do(c.OpenDowntime(days=2))
    assert not hourly.status().proposals


def test_a_lapsed_proposal_to_work_does_not_come_back_when_the_downtime_closes(hourly, mira):
    mira.do(c.Work(who="Mira", hours=3))
    hourly.do(c.OpenDowntime(days=2))
    hourly.do(c.CloseDowntime())
    assert not hourly.status().proposals
    with pytest.raises(cw.Illegal, match="A downtime has opened since then"):
        hourly.do(c.Approve(proposal="1"))
    assert mira.do(c.Work(who="Mira", hours=3)).proposed
    hourly.do(c.Approve(proposal="2"))
    assert who(hourly, "Mira").hours_worked == 3


def test_undoing_the_downtime_brings_a_proposal_to_work_back(hourly, mira):
    mira.do(c.Work(who="Mira", hours=3))
    hourly.do(c.OpenDowntime(days=2))
    hourly.do(c.Undo())
    assert [proposal.number for proposal in hourly.status().proposals] == [1]


def test_work_that_cannot_go_on_is_not_said_to_need_no_hours(workshop):
    workshop.do(c.Hire(name="Wat", ml=50, wage="£50"))
    workshop.do(c.Start(who="Brand", name="Broadsword", assistants=["Wat"]))
    shown = cw.to_markdown(workshop.status().card)
    assert "None of the work can go on for now." in shown
    assert "about 0 hours" not in shown


def test_the_report_of_an_evening_at_camp_names_its_one_day(hourly):
    hourly.do(c.OpenDowntime(days="3 hours", place="camp"))
    hourly.do(c.CloseDowntime())
    assert hourly.report().card.lead.endswith(" Day 1.")


def test_hours_at_camp_end_with_the_next_morning(hourly, mira):
    assert hourly.do(c.OpenDowntime(days="3 hours", place="camp")).summary.startswith(
        "Downtime begins: 3 hours at camp"
    )
    mira.do(c.Work(who="Mira"))
    assert (who(hourly, "Mira").hours_worked, who(hourly, "Tobin").hours_left) == (3, 3)
    hourly.do(c.CloseDowntime())
    hourly.do(c.OpenDowntime(days=1))
    assert (hourly.status().day, who(hourly, "Mira").hours_left) == (2, 8)


def test_an_extension_gives_everyone_more_time_and_is_in_the_report(hourly, mira):
    hourly.do(c.OpenDowntime(days=1))
    mira.do(c.Work(who="Mira"))
    assert "It now ends on day 4." in hourly.do(c.ExtendDowntime(days="2 days 4h")).summary
    assert [each.hours_left for each in hourly.status().characters] == [20, 28]
    hourly.do(c.Undo())
    assert who(hourly, "Mira").hours_left == 0
    ok(f"-c {hourly.path} downtime extend 2")
    hourly.do(c.CloseDowntime())
    assert hourly.report().card.lead.startswith("3 days")
    assert data(f"-c {hourly.path} status")["day"] == 4


@pytest.mark.parametrize("time", ["0", "30 min", "36500", "soon"])
def test_a_bad_extension_changes_nothing(hourly, time):
    hourly.do(c.OpenDowntime(days=1))
    with pytest.raises(cw.Refusal):
        hourly.do(c.ExtendDowntime(days=time))
    assert who(hourly, "Mira").hours_left == 8


def test_only_the_gm_extends_and_only_an_open_downtime(hourly, mira):
    assert "No downtime is open" in str(hourly.check(c.ExtendDowntime(days=1)))
    hourly.do(c.OpenDowntime(days=1))
    assert "Only the GM" in str(mira.check(c.ExtendDowntime(days=1)))


def test_before_closing_the_gm_sees_who_has_hours_or_a_question_left(hourly, mira):
    hourly.do(c.OpenDowntime(days=1))
    mira.do(c.Work(who="Mira", dice="4,4,5,5"))
    left = ["Mira has 6 hours left.", "Mira has a question to answer about bow.", "Tobin has 8 hours left."]
    assert hourly.status().loose_ends == left
    assert set(left) <= set(hourly.preview(c.CloseDowntime()).lines)


def test_stopping_keeps_the_hours_that_were_rolled_and_frees_the_rest(hourly, mira):
    hourly.do(c.OpenDowntime(days=1))
    mira.do(c.Work(who="Mira", dice="4,4,5,5"))
    assert not mira.do(c.Answer(who="Mira", answer="Stop")).prompts
    assert (who(hourly, "Mira").hours_worked, who(hourly, "Mira").hours_left) == (2, 6)
    hourly.do(c.Undo())
    assert hourly.status().prompts and who(hourly, "Mira").hours_worked == 2


def test_stopping_does_not_escape_a_bad_thing(hourly):
    hourly.do(c.Start(who="Mira", name="bow", price=100))
    hourly.do(c.Work(who="Mira", hours=8, dice="1,1"))
    assert "Choose first" in str(hourly.check(c.Answer(who="Mira", answer="roll the rest")))
    assert hourly.do(c.Answer(who="Mira", answer="stop")).prompts[0].kind == "choice"
    assert not hourly.do(c.Answer(who="Mira", answer="injury")).prompts
    assert who(hourly, "Mira").hours_worked == 1


def test_the_rest_is_rolled_without_changing_whose_dice_are_usual(hourly, mira):
    hourly.do(c.EditCharacter(who="Mira", real_dice=True))
    hourly.do(c.Work(who="Mira", hours=8, dice="4,4"))
    ok(f"-c {hourly.path} answer Mira roll the rest")
    assert (who(hourly, "Mira").hours_worked, who(hourly, "Mira").real_dice) == (8, True)
    assert not hourly.status().prompts


def test_a_workshop_job_can_be_stopped_at_its_test_and_rolled_later(workshop):
    workshop.do(c.Start(who="Brand", name="Dagger", choices={"fast": 0}))
    assert workshop.do(c.Work(who="Brand", real=True)).prompts
    assert not workshop.do(c.Answer(who="Brand", answer="stop")).prompts
    workshop.do(c.Work(who="Brand", real=True))
    assert workshop.do(c.Answer(who="Brand", answer="rest")).finished


def test_an_items_day_does_not_depend_on_how_far_another_player_has_got(hourly, mira):
    hourly.do(c.OpenDowntime(days=5))
    mira.do(c.Work(who="Mira", hours=24))
    hourly.do(c.AddItem(who="Tobin", name="Rope"))
    assert [item.day for item in hourly.items("Tobin").items] == [1]


def test_the_pages_grant_hours_extend_them_and_stop_the_dice(hourly, mira):
    client, _ = client_for(hourly)
    assert "Tobin has 4 hours left." in submit(client, "/desk", "camp", days="4 hours").text
    assert "Tobin has 12 hours left." in submit(client, "/desk", "extend", days="1").text
    submit(client, "/bench/1", "work", real="true", hours="1 day")
    submit(client, "/bench/1", "stop")
    assert not hourly.status().prompts
    submit(client, "/bench/1", "work", real="true", hours="1 day")
    submit(client, "/bench/1", "roll-the-rest")
    assert who(hourly, "Mira").hours_worked == 8


@on_a_server
async def test_discord_extends_a_downtime_and_stops_or_rolls_the_rest(server):
    await hourly_table(server)
    server.campaign.do(c.Start(who="Mira", name="bow", price=100, choices={"bad_thing": "injury"}))
    before = who(server.campaign, "Mira").hours_left
    await server.say(server.gm, "gm extend", days="1")
    await server.say(server.ann, "work", hours="5", real=True)
    await server.press(server.ann, "Stop here")
    assert not server.campaign.status().prompts
    await server.say(server.ann, "work", hours="5", real=True)
    await server.press(server.ann, "Roll the rest for me")
    assert who(server.campaign, "Mira").hours_left == before + 8 - 5
