"""Previews, and the agreements that rest on them."""

import random

import pytest

import craftwright as cw
from craftwright import commands as c
from tests.support import SMITH, state, who


@pytest.fixture
def broken_spear(workshop):
    workshop.do(c.AddCharacter(name="Wen", skills=SMITH))
    workshop.do(c.AddItem(who="Isolde", name="spear"))
    workshop.do(c.Damage(who="Isolde", item="spear"))
    workshop.as_player("Brand").do(c.Repair(who="Brand", item="spear", field=True))
    return workshop


def test_a_repair_lapses_when_the_item_changes_hands(broken_spear):
    assert broken_spear.status().proposals[0].waits_for == "Isolde"
    isolde = broken_spear.as_player("Isolde")
    isolde.do(c.Give(who="Isolde", to="Wen", item="spear"))
    with pytest.raises(cw.Illegal, match="now concerns Wen"):
        isolde.do(c.Approve(proposal="1"))
    assert who(broken_spear, "Brand").jobs == []


def test_a_lapse_is_news_until_it_is_dismissed_and_then_it_is_final(broken_spear):
    brand = broken_spear.as_player("Brand")
    broken_spear.do(c.Give(who="Isolde", to="Wen", item="spear"))
    brand.do(c.Dismiss(up_to=brand.status().answers[0].entry))
    broken_spear.do(c.Undo())
    assert (brand.status().proposals, brand.status().answers) == ([], [])


def test_a_lapse_is_still_news_after_another_proposal(broken_spear):
    broken_spear.do(c.Give(who="Isolde", to="Wen", item="spear"))
    broken_spear.as_player("Brand").do(c.Buy(who="Brand", name="pin", price=1))
    assert "now concerns Wen" in broken_spear.status().answers[0].text


def test_a_helper_is_told_her_hours_and_they_are_enough(workshop):
    workshop.do(c.Configure(free_time=True))
    brand = workshop.as_player("Brand")
    start = c.Start(who="Brand", name="dagger", assistants=["Isolde"])
    preview = brand.preview(start)
    assert (preview.waits_for, preview.most_hours) == ("Isolde", {"Isolde": 52.5})
    brand.do(start)
    assert "It takes up to 53 hours of Isolde's time." in workshop.status().proposals[0].lines
    workshop.as_player("Isolde").do(c.Approve(proposal="1"))
    brand.do(c.Work(who="Brand", dice="100,10", choices=cw.Choices(fast=0)))  # The slowest result.
    assert who(workshop, "Isolde").hours_worked == 52.5


def test_a_plan_names_the_helper_whom_it_asks(workshop):
    brand = workshop.as_player("Brand")
    plan = brand.outfit("dagger (quality +1)", within="20 days")
    preview = brand.preview(plan.command)
    assert "Isolde" in preview.waits_for
    assert any("of Isolde's time" in line for line in preview.lines)


def test_replacing_the_wish_list_waits_for_the_gm(hourly):
    mira = hourly.as_player("Mira")
    hourly.start_plan(hourly.outfit("cup=5 (for Mira)", within="9 days"))
    plan = mira.outfit("bowl=5 (for Mira, make only)", within="9 days")
    preview = mira.preview(plan.command)
    assert "gm" in preview.needs
    assert "It replaces the party's wish list, which would lose cup." in preview.lines
    assert mira.start_plan(plan).proposed


def test_a_job_whose_price_has_changed_does_not_start_on_old_terms(hourly):
    mira, start = hourly.as_player("Mira"), c.Start(who="Mira", name="bow")
    hourly.do(c.SetArticle(name="bow", price=20))
    shown = mira.preview(start)
    hourly.do(c.SetArticle(name="bow", price=400))
    with pytest.raises(cw.Changed, match="400 cp") as refusal:
        mira.do(start, terms=shown.terms)
    assert who(hourly, "Mira").jobs == []
    mira.do(start, terms=refusal.value.preview.terms)
    assert len(who(hourly, "Mira").jobs) == 1


def test_terms_survive_what_other_players_do_and_a_retry(hourly):
    hourly.do(c.SetArticle(name="bow", price=20))
    buy = c.Buy(who="Mira", name="bow")
    shown = hourly.preview(buy)
    hourly.do(c.AddItem(who="Tobin", name="bow"))
    for _ in range(2):
        hourly.do(buy, terms=shown.terms, request_id="once")
    assert who(hourly, "Mira").coin == 480


def test_an_undo_on_old_terms_does_not_take_back_a_later_command(hourly):
    shown = hourly.preview(c.Undo())
    hourly.do(c.Configure(name="Later"))
    with pytest.raises(cw.Changed):
        hourly.do(c.Undo(), terms=shown.terms)


def test_a_preview_rolls_no_dice(hourly, monkeypatch):
    hourly.do(c.Start(who="Mira", name="bow", price=100))
    hourly.do(c.AddArtisan(name="Odo", edu=1, dex=1, fee=2))
    before = state(hourly)
    monkeypatch.setattr(random.Random, "random", lambda _: pytest.fail("A die was rolled."), raising=False)
    work = hourly.preview(c.Work(who="Mira", hours=8, seed=1))
    assert (work.dice_decide, work.most_hours, work.coin) == (True, {"Mira": 8}, {})
    order = hourly.preview(c.Commission(who="Mira", name="cup", price=30, by="Odo"))
    assert (order.coin, order.needs_confirming) == ({"Mira": -60}, True)
    assert state(hourly) == before


def test_a_preview_of_typed_dice_is_certain(hourly):
    hourly.do(c.Start(who="Mira", name="bow", price=100))
    preview = hourly.preview(c.Work(who="Mira", hours=2, dice="4,4,6,6"))
    assert (preview.dice_decide, preview.hours, preview.materials) == (False, {"Mira": 2}, {"Mira": -2})


def test_another_player_can_act_while_advice_is_worked_out(hourly, monkeypatch):
    from craftwright.rulesets.hourly.odds.advisor import Advisor

    choose, gifts = Advisor.choose, []

    def choose_after_another_write(self, job):
        if not gifts:  # This would wait for ever if the lock were held.
            gifts.append(cw.Campaign(hourly.path).do(c.Adjust(who="Tobin", coin=5, reason="luck")))
        return choose(self, job)

    monkeypatch.setattr(Advisor, "choose", choose_after_another_write)
    hourly.do(c.Start(who="Mira", name="bow", price=9, choices=cw.Choices(bad_thing="best")))
    hourly.do(c.Work(who="Mira", hours=3, outcomes="complete-failure,complete-failure,partial"))
    assert (len(gifts), who(hourly, "Tobin").coin, who(hourly, "Mira").hours_worked) == (1, 5, 3)
    assert hourly.verify()


def test_the_lines_do_not_repeat_the_summary(hourly):
    preview = hourly.preview(c.Start(who="Mira", name="bow", price=100))
    assert preview.summary == "Mira starts bow."
    assert preview.lines == ["To finish, the rolls must add up to its price: 100 cp of work."]


def test_a_job_that_changes_hands_ends_for_one_crafter_and_starts_for_the_other(hourly):
    hourly.do(c.Start(who="Mira", name="bow", price=20))
    jobs = hourly.preview(c.EditJob(job="bow", crafter="Tobin")).jobs
    assert [(job.who, job.change) for job in jobs] == [("Mira", "ends"), ("Tobin", "starts")]
