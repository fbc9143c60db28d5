"""Working a job: who spends which hours, what is paid and when, and why the work stops."""

from fractions import Fraction

import pytest

import craftwright as cw
from craftwright import commands as c
from tests.support import do
from tests.workshop.campaign.steps import add_builder, add_crafter, house_rules, person, work


def dagger(**fields):
    return c.Start(who="Brand", name="dagger", **fields)


def leave_with(campaign, coin, name="Brand"):
    campaign.do(c.Adjust(who=name, coin=f"-{float(person(campaign, name).coin - coin)}", reason="dice"))


def logged(campaign, kind):
    return [event.text for event in campaign.log(limit=99).events if event.kind == kind]


def ask(campaign, question):
    """Put one of the bench's questions about the first job."""
    with campaign.view() as view:
        return getattr(view.bench, question)(view, view.jobs()[0])


@pytest.fixture
def costly(workshop):
    """Tam costs 1d an hour, and the Forge ½d."""
    do(workshop, c.Hire(name="Tam", ml=50, wage=10), c.EditWorkshop(workshop="Forge", rent=5))
    return workshop


def test_a_stint_tells_its_hours_company_wages_and_rent(costly):
    costly.do(dagger(assistants=["Tam", "Isolde"]))
    work(costly, hours=4)
    assert logged(costly, "stint") == [
        "Brand works 4 h on Dagger #1 with Tam and Isolde: 4 of about 35 h. Wages: 4d. Rent: 2d."
    ]
    assert (person(costly).coin, person(costly, "Isolde").hours_worked) == (231, 4)


def test_a_job_done_alone_is_logged_from_its_materials_to_its_item(workshop):
    workshop.do(dagger(queue=True, note="For Ann", recipient="Isolde"))
    work(workshop, dice="11,1,9,9")
    assert logged(workshop, "payment") == ["Brand pays 3d on materials for Dagger #1."]
    assert logged(workshop, "stint") == [
        "Brand works 24½ h on Dagger #1: 24½ of about 35 h.",
        "Brand works 10½ h on Dagger #1: 35 of 35 h.",
    ]
    assert logged(workshop, "finish") == ["Brand finishes Dagger #1: masterwork, +1 quality. It is item 1."]
    item = workshop.items("Isolde").items[0]
    assert (item.note, item.how, item.day) == ("For Ann", "Made at Forge in 3 days 5 h", 4)


def test_a_job_costs_its_materials_wages_and_rent_in_whole_coins(costly):
    costly.do(dagger(assistants=["Tam"]))
    work(costly, hours=0.25)
    with costly.view() as view:
        assert view.jobs()[0].cost == 240 - person(costly).coin == Fraction(7, 2)
    assert ask(costly, "job_size").cost_a_day == 15


def test_work_stops_on_the_last_whole_hour_that_is_paid_for(costly):
    costly.do(dagger(assistants=["Tam"]))
    work(costly, hours=0.5)
    leave_with(costly, 4)
    work(costly)
    assert (person(costly).hours_worked, person(costly).coin) == (3, Fraction(1, 4))


def test_the_last_coin_pays_for_the_last_half_hour_before_the_test(costly):
    costly.do(dagger(assistants=["Tam"], worked=24))
    leave_with(costly, Fraction(3, 4))
    assert work(costly, real=True).prompts[0].purpose == "test"
    assert (person(costly).coin, person(costly).jobs[0].progress) == (0, "24½ of about 35 h")


def test_a_stalled_job_says_what_the_rest_costs_and_what_is_lacking(costly):
    costly.do(dagger(assistants=["Tam"]))
    work(costly, hours=25, dice="11,9,9,9")
    leave_with(costly, 1)
    lacking = "Brand cannot pay for the rest of Dagger #1: about 1s 3d in wages and rent."
    assert str(ask(costly, "hindrance")) == f"{lacking} Find about 1s 2d more."
    costly.do(c.EditWorkshop(workshop="Forge", rent=0))
    assert ask(costly, "hindrance") is None
    leave_with(costly, 0)
    assert str(ask(costly, "hindrance")).endswith("about 10d in wages. Find about 10d more.")
    do(costly, c.EditWorkshop(workshop="Forge", rent=5), c.EditHireling(hireling="Tam", wage=0))
    assert str(ask(costly, "hindrance")).endswith("about 5d in rent. Find about 5d more.")


def test_a_queued_job_needs_exactly_its_materials(workshop):
    workshop.do(dagger(queue=True))
    leave_with(workshop, 3)
    assert ask(workshop, "hindrance") is None
    leave_with(workshop, 1)
    assert str(ask(workshop, "hindrance")).endswith(" #1: 3d of materials. Find 2d more.")
    workshop.do(c.EditWorkshop(workshop="Forge", rent=5))
    assert "in materials and rent." in str(ask(workshop, "hindrance"))


def test_a_workshop_is_needed_for_the_hours_but_not_for_a_roll_that_is_due(workshop):
    do(workshop, dagger(worked=24), c.OpenDowntime(days=1, no_workshops=True))
    assert "Dagger #1 needs Forge, which is not at hand." in str(ask(workshop, "hindrance"))
    workshop.do(c.EditJob(job="1", worked=24.5))
    assert ask(workshop, "hindrance") is None


def test_a_workshop_left_behind_is_named_with_its_town(workshop):
    do(workshop, c.AddTown(name="Ashby"), c.AddTown(name="Brill"), c.Travel(town="Ashby", days=0))
    do(workshop, c.EditWorkshop(workshop="Forge", town="Ashby"), dagger(), c.Travel(town="Brill", days=1))
    assert "needs Forge, which is in Ashby." in str(ask(workshop, "hindrance"))


def test_a_job_follows_its_crafters_skill_until_the_test(workshop):
    do(workshop, dagger(), c.EditCharacter(who="Brand", skills={"weaponcraft": 80}))
    assert workshop.forecast("1").eml == 80
    work(workshop, hours=25, dice="11,9,9,9,9")
    workshop.do(c.EditCharacter(who="Brand", skills={"weaponcraft": 0}))
    assert (ask(workshop, "hindrance"), ask(workshop, "job").plan.target.eml) == (None, 80)


def test_a_crafter_who_loses_the_skill_cannot_go_on(workshop):
    do(workshop, dagger(), c.EditCharacter(who="Brand", skills={"weaponcraft": 0}))
    assert "Weaponcraft" in str(ask(workshop, "hindrance"))
    with pytest.raises(cw.Illegal, match="Weaponcraft"):
        work(workshop)


def test_the_most_that_a_job_can_still_take_allows_for_a_critical_failure(costly):
    costly.do(dagger(assistants=["Tam"], queue=True))
    assert ask(costly, "most_needed") == (52.5, 3 + 52.5 * 1.5)
    work(costly, hours=10)
    assert ask(costly, "most_needed") == (42.5, 42.5 * 1.5)
    costly.do(c.EditJob(job="1", worked=52.5))
    assert ask(costly, "most_needed") == (0, 0)


def test_the_odds_keep_wages_and_rent_apart(costly):
    odds = costly.forecast(dagger(assistants=["Tam"]))
    assert odds.mean_wages_d == pytest.approx(odds.mean_hours)
    assert odds.mean_profit_d == pytest.approx(odds.mean_value_d - 3 - 1.5 * odds.mean_hours)


def test_a_hired_designer_is_paid_for_the_design_and_a_crew_from_the_listed_cost(workshop):
    add_builder(workshop)
    do(workshop, c.Hire(name="Hob", ml=70, wage=20), c.Hire(name="Masons", ml=70, wage=4, count=84))
    workshop.do(c.Start(who="Odo", name="small mill", crew=["Masons"], designer="Hob"))
    work(workshop, "Odo", dice="11,9,9,9,11")
    assert logged(workshop, "payment") == [
        f"Odo pays for Mill, small #1. Wages: {sum_}." for sum_ in ("1s 2d", "6d")
    ]
    assert logged(workshop, "stint")[0].startswith("Hob works 7 h on Mill, small #1: 7 of about 30 h.")
    assert (person(workshop, "Odo").hours_worked, person(workshop, "Odo").coin) == (20, 2000 - 960 - 20)
    assert workshop.item("small mill").item.state == ""


def test_a_designer_is_free_from_the_downtime_after_the_design_is_drawn(workshop):
    add_builder(workshop)
    add_builder(workshop, "Ada")
    workshop.do(c.Start(who="Odo", name="small mill", designer="Ada"))

    def helpers_after(hours, **dice):
        work(workshop, "Odo", hours=hours, **dice)
        do(workshop, c.CloseDowntime(), c.OpenDowntime(days=1))
        return list(person(workshop, "Odo").jobs[0].helpers.values())

    workshop.do(c.OpenDowntime(days=1))
    assert helpers_after(1) == ["Ada"]
    assert helpers_after(9, dice="11,9,9,9") == []
    assert (person(workshop, "Ada").hours_worked, person(workshop, "Odo").hours_worked) == (10, 0)


def test_a_structure_that_goes_well_gives_back_some_materials(workshop):
    add_crafter(workshop, "Odo", woodworking=90)
    workshop.do(c.Start(who="Odo", name="fence"))
    work(workshop, "Odo", dice="11")
    assert logged(workshop, "payment") == ["Odo saves 2s on materials for Fence #1."]
    assert (person(workshop, "Odo").coin, workshop.item("fence").item.how) == (24, "Made in 19 days 2 h")


def test_a_failed_lock_is_junk_and_a_failed_brew_leaves_nothing(workshop):
    add_crafter(workshop, "Odo", brewing=15, lockcraft=25, metalcraft=50)
    lock = c.Start(who="Odo", name="lock", design=cw.Design(complexity=1), stars=3)
    do(workshop, lock, c.Start(who="Odo", name="ale", stars=3))
    work(workshop, "Odo", dice="11,1,1,99")
    assert [item.name for item in workshop.items().items] == ["Lock (junk)"]
    assert logged(workshop, "finish")[1] == "Odo finishes Ale #2: it came to nothing."


def rent_notes(campaign, job):
    return [note for note in campaign.forecast(job, cw.Choices(fast=0)).card.notes if "would earn" in note]


def test_a_rented_workshop_is_advised_only_where_it_earns_more_after_its_rent(workshop):
    workshop.do(c.AddWorkshop(name="Hall", stars=5, kinds=["weaponcraft"], rent=1))
    there, here = (workshop.forecast(dagger(workshop=shop), cw.Choices(fast=0)) for shop in ("Hall", "Forge"))

    def advice(pays, prices):
        earned = ((o.mean_profit_d - o.mean_value_d * (1 - pays)) / o.mean_hours * 10 for o in (there, here))
        more, less = map(workshop.rules.coins.show, earned)
        return [f"Hall would earn more after its rent: about {more} a day{prices}, against {less}."]

    assert rent_notes(workshop, dagger()) == advice(1, "")
    assert rent_notes(workshop, dagger(workshop="Hall")) == rent_notes(workshop, dagger(stars=1)) == []
    workshop.do(c.SetMarket(pays="60%", takes=3))
    assert rent_notes(workshop, dagger()) == advice(0.6, " at the market's prices")
    workshop.do(c.EditWorkshop(workshop="Hall", rent=60))
    assert rent_notes(workshop, dagger()) == []


def test_no_workshop_is_advised_for_a_tested_job_or_a_thing_with_no_price(workshop):
    workshop.do(c.AddWorkshop(name="Hall", stars=5, kinds=["weaponcraft", "metalcraft"], rent=1))
    assert rent_notes(workshop, c.Start(who="Brand", name="belt and claw spanner", workshop="Forge")) == []
    workshop.do(dagger())
    work(workshop, dice="11", real=True)
    assert rent_notes(workshop, "1") == []


def test_a_job_done_alone_leaves_the_coin_that_a_booked_job_may_need(workshop):
    do(workshop, c.EditWorkshop(workshop="Forge", rent=10), c.OpenDowntime(days=20))
    do(workshop, dagger(), dagger(assistants=["Isolde"]))
    leave_with(workshop, Fraction("56.5"))  # The booked job may take 52½ h, at 1d each.
    assert "waits for coin that Brand's booked jobs may need." in work(workshop, job="1").waits[0]
    assert (person(workshop).hours_worked, person(workshop).coin) == (4, 52.5)


def test_a_missing_workshop_is_named_even_while_coin_is_reserved(costly):
    do(
        costly,
        dagger(),
        c.OpenDowntime(days=20, workshops=["Loft"]),
        dagger(assistants=["Isolde", "Tam"], stars=3),
    )
    with pytest.raises(cw.Illegal, match="needs Forge, which is not at hand"):
        work(costly, job="1")


def test_ingredients_are_needed_to_begin_and_are_taken_once(workshop):
    add_crafter(workshop, "Odo", herblore=64)
    workshop.do(c.Start(who="Odo", name="mild potion", queue=True))
    assert "Mild herb" in str(ask(workshop, "hindrance"))
    with pytest.raises(cw.Illegal, match="Mild herb"):
        work(workshop, "Odo")
    workshop.do(c.AddItem(who="Odo", name="mild herb", count=7))
    work(workshop, "Odo", hours="5 min")
    assert person(workshop, "Odo").jobs[0].progress == "5 of 10 minutes"
    work(workshop, "Odo", dice="41,4")
    assert [(item.name, item.count) for item in workshop.items().items] == [
        ("Mild herb", 4),
        ("Mild potion", 3),
    ]


def test_a_crew_whose_wages_are_not_in_the_listed_cost_is_paid_by_the_head(workshop):
    house_rules(workshop, "trades.structure.expense.includes_wages = false")
    workshop.do(c.Hire(name="Joiners", ml=60, wage=2, count=4))
    workshop.do(c.Adjust(who="Isolde", coin="+200", reason="a loan"))
    workshop.do(c.Start(who="Isolde", name="fence", crew=["Joiners"]))
    work(workshop, "Isolde", hours=10)
    assert person(workshop, "Isolde").coin == 300 - 240 - 8


def test_whoever_supplies_a_skill_works_on_the_design_too(workshop):
    add_builder(workshop)
    workshop.do(c.Hire(name="Miller", ml=70, wage=10))
    workshop.do(c.Start(who="Odo", name="small mill", proxies={"milling": "Miller"}))
    work(workshop, "Odo", hours=2)
    assert logged(workshop, "stint")[0].endswith("with Miller: 2 of about 1,690 h. Wages: 2d.")


def test_a_design_follows_its_designers_skill_until_it_is_rolled(workshop):
    add_builder(workshop)
    do(workshop, c.Hire(name="Hob", ml=70, wage=0), c.Start(who="Odo", name="small mill", designer="Hob"))
    workshop.do(c.EditHireling(hireling="Hob", ml=80))
    work(workshop, "Odo", hours=8, dice="11,9,9,9,9")
    workshop.do(c.EditHireling(hireling="Hob", ml=20))
    assert set(ask(workshop, "job").plan.hands.designer.values()) == {80}
    assert "is rolled." in str(workshop.check(c.EditJob(job="1", modifier=5)))


def test_fate_is_asked_about_for_one_job_or_for_the_whole_table(workshop):
    do(workshop, dagger(fate=True))
    assert ask(workshop, "job").plan.hands.fate
    do(workshop, c.Abandon(job="1"), dagger())
    assert not ask(workshop, "job").plan.hands.fate
    workshop.do(c.Configure(fate=True))
    assert (ask(workshop, "job").plan.hands.fate, workshop.status().fate) == (True, True)


def test_a_roll_is_logged_with_its_faces_and_a_choice_with_its_word(workshop):
    workshop.do(dagger())
    work(workshop, fast=2, dice="11,9")
    assert [event.throw.answer for event in workshop.log().events if event.throw] == [(11,), "2", (9,)]


def test_a_job_has_a_verdict_once_nothing_is_left_to_roll(workshop):
    workshop.do(dagger())
    assert ask(workshop, "verdict") is None
    work(workshop, hours=25, dice="11,1,9,9")
    assert ask(workshop, "verdict").text == "Masterwork, +1 quality."


def test_a_repair_of_several_is_told_with_their_count_and_gets_no_advice_on_rent(workshop):
    do(workshop, c.AddItem(who="Brand", name="spear", count=2), c.Damage(who="Brand", item="spear", count=2))
    workshop.do(c.AddWorkshop(name="Hall", stars=5, kinds=["weaponcraft"], rent=1))
    workshop.do(c.Repair(who="Brand", item="spear", count=2))
    assert rent_notes(workshop, "1") == []
    work(workshop, dice="11,1,9,9,9,9")
    assert logged(workshop, "finish")[0].startswith("Brand finishes repairing 2 × Spear")
    assert [(item.count, item.lost) for item in workshop.items().items] == [(2, 0)]


def test_a_repair_never_leaves_an_item_better_than_it_was_made(workshop):
    do(workshop, c.AddItem(who="Brand", name="dagger"), c.Damage(who="Brand", item="dagger", points=2))
    workshop.do(c.Repair(who="Brand", item="dagger"))
    workshop.do(c.EditItem(item="dagger", lost=1))
    work(workshop, dice="11,1,1,1,1,1")
    assert workshop.item("dagger").item.lost == 0
