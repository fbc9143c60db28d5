"""Starting, changing and abandoning jobs: the limits, and what people are told."""

from craftwright import commands as c
from craftwright.campaign.commands import jobs
from craftwright.campaign.commands.bench import bench_of
from tests.campaign.commands.asking import add_shield_recipe, cause, needs, notes, refusal, said
from tests.support import SMITH, character


def bow(**more):
    return c.Start(**{"who": "Mira", "name": "bow", "price": 30} | more)


def shield(**more):
    return c.Start(who="Mira", name="shield", **more)


def queue(game, name):
    return [job.name for job in character(game, name).jobs]


def test_up_to_a_hundred_jobs_start_at_once_and_work_on_paper_is_for_one(hourly):
    assert refusal(hourly, bow(count=101)) == ("That is 101 jobs, and 100 can be started at once.", "count")
    for count in (2, 100):
        assert refusal(hourly, bow(count=count, done=3)) == (
            "Work done on paper belongs to one job.",
            "count",
        )
    assert hourly.check(bow(count=1, done=3)) is None


def test_a_crafter_with_a_full_queue_takes_no_more_jobs(hourly, monkeypatch):
    monkeypatch.setattr(jobs, "MAX_JOBS", 2)
    hourly.do(bow(count=2))
    hourly.do(bow(who="Tobin", name="cup"))
    for command in (bow(), c.EditJob(job="cup", crafter="Mira")):
        assert cause(hourly, command) == "Mira has 2 jobs already."


def test_only_the_first_of_several_jobs_starts_and_the_rest_are_queued(hourly):
    assert hourly.preview(bow()).summary == "Mira starts bow."
    assert hourly.preview(bow(count=2)).summary == "Mira starts 2 × bow."
    started = hourly.do(bow(count=3)).lines + hourly.do(bow(queue=True)).lines
    assert [line.partition(":")[0] for line in started] == [
        "Mira starts bow #1",
        "Mira queues bow #2",
        "Mira queues bow #3",
        "Mira queues bow #4",
    ]


def test_a_count_rounds_up_to_whole_batches_and_helpers_are_named(workshop):
    for count, jobs_started in ((12, ""), (13, "2 × ")):
        shown = workshop.preview(c.Start(who="Isolde", name="standard arrow", count=count))
        assert shown.summary == f"Isolde starts {jobs_started}Standard Arrow."
    shown = workshop.preview(c.Start(who="Brand", name="dagger", assistants=["Isolde"]))
    assert shown.summary == "Brand starts Dagger, with help from Isolde."


def test_what_is_made_to_sell_needs_a_market_and_is_not_for_someone_else(hourly):
    hourly.do(bow())
    for command in (bow(sell=True), c.EditJob(job="bow", sell=True)):
        assert cause(hourly, command) == "There is no market to sell at."
    hourly.do(c.SetMarket(pays="50%", takes=3))
    assert refusal(hourly, bow(sell=True, recipient="Tobin")) == (
        "It cannot be both sold and handed on.",
        "recipient",
    )
    assert said(hourly, c.EditJob(job="bow", sell=True)) == "bow #1: to be sold."
    assert said(hourly, c.EditJob(job="bow", sell=False)) == "bow #1: to be kept."
    hourly.do(c.AddItem(who="Mira", name="cup", value=100))
    hourly.do(c.Salvage(who="Mira", item="cup"))
    assert cause(hourly, c.EditJob(job="2", sell=True)).endswith("makes nothing to sell.")


def test_the_preview_of_a_recipe_says_what_is_bought_used_and_held(hourly):
    def remarks(command):
        starts = ("Mira first buys", "The job then", "Mira must hold", "Each queued", "Mira's queue will")
        return [line for line in hourly.preview(command).lines if line.startswith(starts)]

    add_shield_recipe(hourly)
    hold, each = (
        "Mira must hold Rivets until the work is done.",
        "Each queued job uses 3 × Scale when its turn comes.",
    )
    buys, uses = "Mira first buys 3 × Scale and Rivets.", "The job then uses up 3 × Scale."
    stops = "Mira's queue will stop if these are still missing."
    assert remarks(shield(buy_missing=True)) == [buys, uses, hold]
    assert remarks(shield(buy_missing=True, queue=True)) == [buys, hold, each]
    assert remarks(shield(buy_missing=True, done=3)) == ["Mira first buys Rivets.", hold]
    assert remarks(shield(queue=True)) == [hold, each, stops]
    hourly.do(c.AddItem(who="Mira", name="rivets"))
    hourly.do(c.AddItem(who="Mira", name="scale", count=6))
    assert (
        remarks(shield())
        == remarks(shield(buy_missing=True))
        == remarks(shield(queue=True, done=3))
        == [hold]
    )
    assert remarks(shield(count=2)) == [hold, each]
    assert remarks(shield(count=3)) == [hold, each, stops]
    assert hourly.preview(shield()).needs_confirming
    assert remarks(bow(queue=True)) == []


def test_what_is_missing_is_bought_for_every_job_and_the_summary_is_the_start(hourly):
    add_shield_recipe(hourly)
    assert hourly.check(shield()).to_type == "Add --buy-missing or --queue."
    done = hourly.do(shield(count=3, buy_missing=True))
    assert done.summary.startswith("Mira starts Shield #1")
    assert character(hourly, "Mira").coin == 500 - 9 * 12 - 5
    assert "Its ingredients are lost: 3 × Scale." in notes(hourly, c.Abandon(job="1"))
    assert not any("ingredients" in line for line in notes(hourly, c.Abandon(job="2")))


def test_what_no_one_sells_must_come_from_someone_or_somewhere_else(hourly):
    add_shield_recipe(hourly, found=["scale"])
    assert hourly.check(shield(buy_missing=True)).remedy == "Get it some other way first."
    hourly.do(c.AddItem(who="Tobin", name="scale", count=3))
    fault = hourly.check(shield(buy_missing=True))
    assert fault.cause.startswith("Scale cannot be bought.")
    assert (fault.remedy, fault.field) == ("Have it handed over first.", "buy_missing")


def test_passing_a_job_on_says_who_pays_what_they_need_and_who_gets_the_item(hourly):
    add_shield_recipe(hourly)
    hourly.do(shield(queue=True, recipient="Mira"))
    hourly.do(bow())
    assert refusal(hourly, c.EditJob(job="bow", crafter="Mira")) == (
        "bow #2 is Mira's job already.",
        "crafter",
    )
    pays = "Tobin pays for the rest of the work. Nothing is refunded to Mira."
    assert notes(hourly, c.EditJob(job="bow", crafter="Tobin"))[-2:] == [pays, "The item goes to Tobin."]
    assert notes(hourly, c.EditJob(job="shield", crafter="Tobin"))[-3:] == [
        pays,
        "Tobin must hold Rivets to work on it.",
        "The item goes to Mira.",
    ]
    assert needs(hourly, "Mira", c.EditJob(job="bow", crafter="Tobin")) == ["character:2"]
    assert needs(hourly, "Tobin", c.EditJob(job="bow", crafter="Tobin")) == ["character:1"]


def test_a_job_put_first_leads_its_queue_and_cannot_be_put_first_twice(hourly):
    for name in ("bow", "cup", "pot"):
        hourly.do(bow(name=name))
    assert cause(hourly, c.EditJob(job="bow", first=True)) == "That would change nothing about bow #1."
    assert said(hourly, c.EditJob(job="pot", first=True, reason="rush")) == "pot #3: put first (rush)."
    hourly.do(c.EditJob(job="cup", first=True))
    hourly.do(bow(name="axe"))
    assert queue(hourly, "Mira") == ["cup", "pot", "bow", "axe"]


def test_going_ahead_of_a_job_with_helpers_needs_only_those_it_delays(workshop):
    workshop.do(c.Start(who="Brand", name="dagger", assistants=["Isolde"]))
    for name in ("spear", "shortsword"):
        workshop.do(c.Start(who="Brand", name=name, queue=True))
    assert needs(workshop, "Brand", c.EditJob(job="spear", first=True)) == ["character:2"]
    assert needs(workshop, "Brand", c.EditJob(job="spear", choices={"fast": 0})) == []
    for job in ("shortsword", "spear"):
        workshop.do(c.EditJob(job=job, first=True))
    assert queue(workshop, "Brand") == ["Spear", "Shortsword", "Dagger"]


def test_new_standing_choices_give_a_deadline_and_can_be_dropped(hourly):
    hourly.do(bow())
    assert (
        said(hourly, c.EditJob(job="bow", choices={"bad_thing": "waste"})) == "bow #1: new standing choices."
    )
    told = said(hourly, c.EditJob(job="bow", choices={"within_hours": 16}))
    assert told.startswith("bow #1: new standing choices, due by ")
    assert said(hourly, c.EditJob(job="bow", ask=True)) == "bow #1: new standing choices."
    assert cause(hourly, c.EditJob(job="bow", ask=True)) == "That would change nothing about bow #1."


def test_an_adjustment_withdraws_the_question_and_a_change_of_order_does_not(hourly):
    hourly.do(bow())
    hourly.do(c.Work(who="Mira", real=True))
    assert hourly.do(c.EditJob(job="bow", choices={"bad_thing": "waste"})).prompts
    assert not hourly.do(c.EditJob(job="bow", done=5, reason="help")).prompts


def test_a_job_is_abandoned_only_once_its_bad_thing_is_settled(hourly):
    hourly.do(bow())
    hourly.do(c.Work(who="Mira", dice="4,4,1,1", hours=2))
    assert cause(hourly, c.Abandon(job="bow")) == "bow #1 has a Bad Thing to settle."
    hourly.do(c.Answer(who="Mira", answer="tools"))
    assert said(hourly, c.Abandon(job="bow")) == "Mira abandons bow #1 after 2 hours."
    assert queue(hourly, "Mira") == []


def test_planned_jobs_have_the_numbers_and_places_that_they_then_get(hourly):
    hourly.do(bow())
    with hourly.view() as view:
        planned = bench_of(view).command("start", bow(count=3)).all_planned(view)
    hourly.do(bow(count=3))
    with hourly.view() as view:
        started = view.jobs()
    assert [(job.id, job.rank) for job in started] == [(f"job:{n}", n) for n in (1, 2, 3, 4)]
    assert [(job.id, job.rank) for job in planned] == [(job.id, job.rank) for job in started[1:]]


def test_a_smaller_last_batch_needs_fewer_ingredients(workshop):
    workshop.do(c.AddCharacter(name="Ada", skills={"herblore": 64}, coin=200))
    for count, most in ((6, ""), (7, "up to ")):
        shown = workshop.preview(c.Start(who="Ada", name="mild potion", count=count, buy_missing=True))
        assert f"Ada first buys {count} × Mild herb." in shown.notes
        assert f"Each queued job uses {most}3 × Mild herb when its turn comes." in shown.notes


def test_a_job_is_passed_on_and_put_first_in_one_command(hourly):
    hourly.do(bow())
    hourly.do(bow(who="Tobin", name="cup"))
    assert said(hourly, c.EditJob(job="bow", crafter="Tobin", first=True)).endswith("bow #1: put first.")
    assert queue(hourly, "Tobin") == ["bow", "cup"]


def test_a_helper_agrees_to_a_new_crafter_and_a_tested_job_stays_with_its_own(workshop):
    workshop.do(c.AddCharacter(name="Tam", skills=SMITH, coin=50))
    workshop.do(c.Start(who="Brand", name="dagger", assistants=["Isolde"], choices={"fast": 0}))
    handover = c.EditJob(job="dagger", crafter="Tam")
    assert sorted(needs(workshop, "Brand", handover)) == ["character:2", "character:3"]
    workshop.do(c.Work(who="Brand", dice="09"))
    assert cause(workshop, handover).startswith("The test of Dagger #1 has been rolled")


def test_a_deadline_that_stays_the_same_is_not_told_again(hourly):
    hourly.do(bow(choices={"within_hours": 16}))
    told = said(hourly, c.EditJob(job="bow", choices={"within_hours": 16, "bad_thing": "waste"}))
    assert told == "bow #1: new standing choices."


def test_going_first_asks_no_one_whose_job_is_not_ahead(workshop):
    workshop.do(c.Start(who="Brand", name="dagger", assistants=["Isolde"]))
    workshop.do(c.Start(who="Brand", name="spear", queue=True))
    workshop.do(c.EditJob(job="spear", first=True))
    workshop.do(c.AddCharacter(name="Tam", skills=SMITH))
    workshop.do(c.Start(who="Brand", name="shortsword", assistants=["Tam"], queue=True))
    assert needs(workshop, "Brand", c.EditJob(job="dagger", first=True)) == []


def test_an_hourly_start_says_how_much_work_there_is(hourly):
    assert said(hourly, bow()) == "Mira starts bow #1: 0 of 30 cp."
