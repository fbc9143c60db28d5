"""The log as a story, and what undo says."""

import pytest

import craftwright as cw
from craftwright import commands as c
from tests.support import SMITH
from tests.web.serving import client_for, hidden


def lines(story):
    return [line for day in story.days for line in day.lines]


@pytest.fixture
def worked(hourly):
    hourly.do(c.Start(who="Mira", name="axe", price=500))
    hourly.do(c.Work(who="Mira", hours=3, dice="4,4,4,4,4,4"))
    return hourly


def test_work_is_one_line_with_its_rolls_and_coin_inside(worked):
    line = lines(worked.story())[-1]
    assert line.text == "Mira works 3 hours on axe."
    assert [roll.throw.turn for roll in line.rolls] == [1, 2, 3]
    assert line.coin == ["Mira uses 3 cp of materials."]


def test_work_with_real_dice_is_told_by_what_was_done_and_not_by_its_questions(hourly):
    hourly.do(c.Start(who="Mira", name="axe", price=500))
    hourly.do(c.Work(who="Mira", hours=2, real=True))
    assert lines(hourly.story())[-1].text == "Mira gets ready to work on axe."
    for _ in range(2):
        hourly.do(c.Answer(who="Mira", answer="4 4"))
    assert lines(hourly.story())[-1].text == "Mira works 2 hours on axe."
    assert "waits for" not in str(hourly.story().card) + str(hourly.log().card)
    said = hourly.do(c.Undo()).summary
    assert said == "Undid Mira's 2 hours of work on axe. Mira gets back 2 cp of materials."


def test_long_work_keeps_its_whole_cost_but_only_its_last_rolls(hourly):
    hourly.do(c.Start(who="Mira", name="axe", price=500))
    hourly.do(c.Work(who="Mira", hours=30, dice=",".join("4" * 60)))
    line = lines(hourly.story())[-1]
    assert line.coin == ["Mira uses 30 cp of materials."]
    assert line.has_more_rolls and [roll.throw.turn for roll in line.rolls] == list(range(21, 31))


def test_the_bench_shows_the_whole_cost_of_work_that_took_several_days(worked):
    worked.do(c.Work(who="Mira", hours=16, dice=",".join("4" * 32)))
    lately = client_for(worked)[0].get("/bench/1").text.partition("<h2>Lately</h2>")[2]
    assert "In all: Mira −16 cp materials" in lately


def test_an_undo_is_told_after_the_work_that_it_took_back(worked):
    worked.do(c.Work(who="Mira", hours=16, dice=",".join("4" * 32)))
    worked.do(c.Undo())
    work, undo = worked.story().days[-1].lines
    assert work.void == "undone" and undo.text.startswith("Undid Mira's 16 hours")


def test_undo_says_what_it_will_take_back_and_redo_what_it_put_back(worked):
    what = "Mira's 3 hours of work on axe"
    assert worked.story().undo.what == what and worked.story().redo is None
    assert what in worked.preview(c.Undo()).summary
    worked.do(c.Undo())
    assert worked.story().redo.what == what
    assert [line.void for line in lines(worked.story()) if line.rolls] == ["undone"]
    assert worked.do(c.Redo()).summary == f"Redid {what}. Mira uses 3 cp of materials."


def test_a_refused_undo_names_what_is_in_its_way(worked):
    with pytest.raises(cw.Refusal, match="Mira's 3 hours of work on axe"):
        worked.do(c.Undo(command=worked.story().undo.command - 1))


def test_the_story_can_be_told_after_a_job_is_undone_from_its_start(worked):
    worked.do(c.Undo())
    worked.do(c.Undo())
    assert [line.void for line in lines(worked.story())][-4:].count("undone") == 2


def test_a_filter_hides_other_people_but_undo_still_names_their_work(workshop):
    workshop.do(c.Start(who="Brand", name="broadsword"))
    workshop.do(c.AddCharacter(name="Wren", skills=SMITH, coin=100))
    workshop.do(c.Start(who="Wren", name="dagger"))
    workshop.do(c.Work(hours=5))
    story = workshop.story(who="Brand")
    assert not any("Wren" in line.text for line in lines(story))
    assert "Wren's 5 hours" in lines(story)[-1].reversal.what


def test_pages_hold_every_line_once_and_days_are_in_order(worked):
    worked.do(c.Work(who="Mira", hours=9, dice=",".join("4" * 18)))
    worked.do(c.Give(who="Mira", to="Tobin", coin=5))
    whole, paged, before = worked.story(), [], None
    while not paged or before:
        page = worked.story(before=before, limit=2)
        paged, before = paged + lines(page), page.earlier
    assert sorted(line.seq for line in paged) == sorted(line.seq for line in lines(whole))
    assert [day.day for day in whole.days] == [1, 2]


def test_a_correction_is_one_line_and_marks_the_work_that_it_changed(worked):
    worked.do(c.Correct(who="Mira", dice="5,5"))
    work, correction = lines(worked.story())[-2:]
    assert (work.void, correction.void) == ("corrected", None)


def test_undo_on_a_stale_page_takes_back_only_what_it_named(worked):
    client, command = client_for(worked)[0], worked.story().undo.command
    page = client.get("/log").text
    assert "Undo will take back Mira&#39;s 3 hours of work on axe." in page
    worked.do(c.AddCharacter(name="Wren", edu=0, dex=0))
    assert "Undid Mira&#39;s 3 hours" in client.post("/log", data=hidden(page, f"undo-{command}")).text
    assert "Wren" in [character.name for character in worked.status().characters]
    assert client.get("/log?rolls=1&job=&who=Mira").text.count("typed roll") == 3


def test_like_jobs_that_were_started_together_are_one_line(hourly):
    hourly.do(c.Start(who="Mira", name="nail", price=2, count=5))
    assert lines(hourly.story())[-1].text == "Mira takes on 5 × nail."


@pytest.mark.parametrize("name", ["Sword", "Sword #1", "Key to room #12"])
def test_the_log_page_drops_an_items_number_and_keeps_its_whole_name(hourly, name):
    hourly.do(c.AddItem(who="Tobin", name="Sword", value=5))
    hourly.do(c.AddItem(who="Mira", name=name, value=5))
    client = client_for(hourly)[0]
    assert f"<span>Mira gains {name}." in client.get("/log").text
    hourly.do(c.Undo())
    assert f"<s>Mira gains {name}.</s>" in client.get("/log").text


def test_the_log_page_keeps_a_number_that_is_part_of_a_jobs_name(hourly):
    hourly.do(c.Start(who="Mira", name="Sword #1", price=5))
    hourly.do(c.Work(who="Mira", hours=1, dice="6,6"))
    line = lines(hourly.story())[-1]
    assert line.text.endswith(" It is item 1.")
    assert line.plain_text == line.text.removesuffix(" It is item 1.").replace("#1 #1", "#1")
    assert "finishes Sword #1:" in line.plain_text


def test_a_proposal_is_shown_on_pages_without_its_number_or_its_items(hourly):
    hourly.do(c.AddItem(who="Mira", name="Sword #1", value=5))
    hourly.as_player("Mira").do(c.Sell(who="Mira", item="item:1", price=900))
    (proposal,) = hourly.status().proposals
    assert "Sword #1 #1" in proposal.summary
    assert proposal.plain_summary == proposal.summary.replace("Sword #1 #1", "Sword #1")
    assert lines(hourly.story())[-1].plain_text.startswith(f"Mira proposes: {proposal.plain_summary}")


def test_the_log_page_leaves_out_the_number_of_an_item_made_in_a_workshop(workshop):
    workshop.do(c.Start(who="Brand", name="Dagger"))
    workshop.do(c.Work(who="Brand", dice="35,2,9,3,7", choices={"fast": 0}))
    line = lines(workshop.story())[-1]
    assert line.text.endswith("+1 impact. It is item 1.")
    assert line.plain_text == "Brand finishes Dagger: masterwork, +1 quality, +1 impact."
