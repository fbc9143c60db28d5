"""Starting, changing and leaving a job."""

from fractions import Fraction

import craftwright as cw
from craftwright import commands as c
from tests.support import do
from tests.workshop.campaign.steps import add_builder, add_crafter, person, why_not, work


def dagger(**fields):
    return c.Start(who="Brand", name="dagger", **fields)


def obstacle(campaign, start):
    """Return why a job could not be worked at once, as the planner's page asks before it starts one."""
    with campaign.view() as view:
        return view.bench.command(start.verb, start).obstacle(view)


def test_a_start_tells_the_size_place_helpers_and_materials(workshop):
    told = workshop.do(dagger(assistants=["Isolde"])).lines[0]
    assert told.endswith("0 of about 35 h at Forge, with Isolde. Materials: 3d.")
    queued = workshop.do(dagger(stars=2, queue=True)).lines[0]
    assert (queued.endswith("0 of about 35 h."), person(workshop).coin) == (True, 237)


def test_a_workshop_fitted_for_other_work_is_used_with_a_warning(workshop):
    start = c.Start(who="Brand", name="spade", workshop="Loft")
    warning = "Loft is fitted for Fletching, not Metalcraft, but its stars count."
    assert workshop.forecast(start).card.notes[0] == warning
    assert warning in workshop.do(start).lines[0]
    assert not any("fitted" in note for note in workshop.forecast(dagger()).card.notes)


def test_the_cheapest_workshop_is_chosen_and_then_the_best(workshop):
    for name, stars, rent in (("Hall", 5, 1), ("Smithy", 4, 0), ("Shed", 1, 0)):
        workshop.do(c.AddWorkshop(name=name, stars=stars, kinds=["weaponcraft"], rent=rent))
    assert " at Smithy" in workshop.do(dagger()).lines[0]


def test_a_missing_workshop_is_refused_with_what_the_gm_can_do(workshop):
    club = why_not(workshop, c.Start(who="Isolde", name="club"))
    assert "Club needs a workshop for Woodworking, and none is at hand. The GM can fit Forge for it," in club
    workshop.do(c.OpenDowntime(days=1, no_workshops=True))
    bench = why_not(workshop, c.Start(who="Isolde", name="bench"))
    assert "Bench needs a workshop, and none is at hand. The GM can add one," in bench
    assert "Forge is not at hand in this downtime." in str(obstacle(workshop, dagger(workshop="Forge")))
    assert obstacle(workshop, dagger(workshop="Forge", queue=True)) is None


def test_a_start_is_refused_for_each_thing_that_it_cannot_use(workshop):
    do(workshop, c.Hire(name="Twins", ml=50, wage=0, count=2), c.Hire(name="Tam", ml=50, wage=0))
    for start, cause in [
        (dagger(assistants=["Tam", "Tam"]), "Someone is named twice"),
        (dagger(proxies={"mineralogy": "Brand"}), "Someone is named twice"),
        (dagger(assistants=["Twins"]), "Twins is a crew, and an assistant is one person."),
        (dagger(proxies={"mineralogy": "Isolde"}), "Isolde has no mineralogy to supply."),
        (dagger(workshop="Forge", stars=3), "This job has no use for that workshop."),
        (dagger(smith="Tam"), "Dagger takes no bought parts."),
        (dagger(designer="Tam"), "Dagger has no design."),
        (c.Start(who="Isolde", name="fence", workshop="Loft"), "This job has no use for that workshop."),
        (c.Start(who="Isolde", name="fence", crew=["Brand"]), "Brand has no Woodworking."),
        (c.Start(who="Isolde", name="fence", crew=["Tam"], assistants=["Tam"]), "Someone is named twice"),
    ]:
        assert cause in why_not(workshop, start)


def test_materials_that_are_not_listed_must_be_given(workshop):
    add_crafter(workshop, "Odo", drawing=50)
    start = c.Start(who="Odo", name="drawing", design=cw.Design(area=1))
    assert "What the materials of Drawing cost is not listed." in why_not(workshop, start)


def test_the_least_that_rolled_materials_can_cost_must_be_in_the_purse(workshop):
    add_crafter(workshop, "Odo", coin=39, jewelcraft=50)
    ring = c.Start(who="Odo", name="ring", design=cw.Design(material="silver"))
    assert "The materials cost at least 3s 4d, and Odo has 3s 3d." in str(obstacle(workshop, ring))
    workshop.do(c.Adjust(who="Odo", coin="+1", reason="a gift"))
    assert obstacle(workshop, ring) is None
    workshop.do(ring)
    job = person(workshop, "Odo").jobs[0]
    assert (job.progress, job.fraction) == ("its size is still to be rolled", 0)


def test_hours_from_paper_go_up_to_the_longest_that_the_job_can_take(workshop):
    assert "Dagger takes 52½ h at the very most." in why_not(workshop, dagger(worked=53))
    workshop.do(dagger(worked=52.5))
    job = person(workshop).jobs[0]
    assert (job.progress, job.fraction, person(workshop).coin) == ("52½ of about 52½ h", 1, 240)
    workshop.do(c.EditJob(job="1", worked=7))
    assert person(workshop).jobs[0].fraction == 0.2


def test_a_player_needs_agreement_for_what_makes_a_job_easier(workshop):
    isolde = workshop.as_player("Isolde")

    def waits_for(name, **fields):
        return isolde.preview(c.Start(who="Isolde", name=name, **fields)).needs

    assert waits_for("standard arrow") == []
    assert waits_for("standard arrow", smith="Brand") == ["character:1"]
    assert waits_for("standard arrow", design=cw.Design(options={"bought-heads": 70})) == ["gm"]
    assert waits_for("pewter goblet", design=cw.Design(cast=False)) == ["gm"]
    assert waits_for("spade", design=cw.Design(cast=True)) == []
    workshop.do(c.Hire(name="Tam", ml=50, wage=0))
    assert waits_for("standard arrow", smith="Tam") == []


def test_doses_are_shared_out_between_full_batches_and_one_for_the_rest(workshop):
    add_crafter(workshop, "Odo", herblore=64)
    do(
        workshop,
        c.AddItem(who="Odo", name="mild herb", count=30),
        c.Start(who="Odo", name="mild potion", count=7),
    )
    do(workshop, *(c.Start(who="Odo", name="mild potion", count=count) for count in (6, 4, 2, None)))
    assert person(workshop, "Odo").jobs[0].progress == "0 of 10 minutes"
    with workshop.view() as view:
        assert [job.article.batch for job in view.jobs()] == [3, 3, 1, 3, 3, 3, 1, 2, 3]


def test_a_job_moves_and_takes_a_modifier_until_it_is_tested(workshop):
    do(workshop, c.AddWorkshop(name="Hall", stars=5, kinds=["weaponcraft"], rent=1), dagger())
    assert "moved to Hall" in workshop.do(c.EditJob(job="1", workshop="Hall", modifier=-10)).summary
    assert workshop.forecast("1").eml == 62
    work(workshop, hours=25, dice="11,5,5,5")
    assert "is rolled. Undo it first" in why_not(workshop, c.EditJob(job="1", modifier=5))
    workshop.do(c.EditWorkshop(workshop="Hall", stars=1))
    work(workshop)
    assert workshop.item("dagger").item.quality == 13


def test_a_job_that_needs_no_workshop_cannot_be_moved_to_one(workshop):
    workshop.do(c.Start(who="Brand", name="fire pot"))
    assert "needs no workshop." in why_not(workshop, c.EditJob(job="1", workshop="Forge"))


def test_only_the_helper_who_leaves_is_taken_off_the_job(workshop):
    do(
        workshop,
        *(c.Hire(name=name, ml=ml, wage=0) for name, ml in (("Tam", 40), ("Wat", 70), ("Hob", 60))),
        dagger(assistants=["Isolde", "Tam"], proxies={"mineralogy": "Wat", "metalcraft": "Hob"}),
    )
    work(workshop, hours=1)
    assert workshop.do(c.Leave(who="Isolde", job="1")).summary.endswith("Its EML is now 91.")
    assert workshop.do(c.Leave(who="Wat", job="1")).summary.endswith("Its EML is now 76.")
    assert list(person(workshop).jobs[0].helpers.values()) == ["Tam", "Hob"]
    assert "Wat is not helping" in why_not(workshop, c.Leave(who="Wat", job="1"))


def test_a_crew_may_leave_only_before_the_work_begins_and_a_designer_never(workshop):
    add_builder(workshop)
    do(workshop, *(c.Hire(name=name, ml=70, wage=0) for name in ("Tam", "Wat", "Hob")))
    workshop.do(c.Start(who="Odo", name="small mill", crew=["Tam", "Wat"], designer="Hob"))
    assert "Hob is the designer" in why_not(workshop, c.Leave(who="Hob", job="1"))
    workshop.do(c.Leave(who="Tam", job="1"))
    assert list(person(workshop, "Odo").jobs[0].helpers.values()) == ["Wat", "Hob"]
    work(workshop, "Odo", hours=1)
    assert "its time is reckoned by its crew" in why_not(workshop, c.Leave(who="Wat", job="1"))


def test_a_crafter_may_be_their_own_designer_and_one_of_the_crew(workshop):
    add_builder(workshop)
    workshop.do(c.Start(who="Odo", name="small mill", crew=["Odo"], designer="Odo"))
    with workshop.view() as view:
        assert (view.jobs()[0].designer, view.jobs()[0].crew) == (None, ("character:3",))


def test_a_repair_takes_one_of_the_crafters_own_unless_told_otherwise(workshop):
    for name in ("Isolde", "Brand"):
        do(workshop, c.AddItem(who=name, name="spear", count=3), c.Damage(who=name, item="spear", count=3))
    workshop.do(c.Repair(who="Brand", item="spear"))
    finished = work(workshop, dice="11,1,9,9,9,9")
    assert "1 of 1 lost point restored" in " ".join(finished.lines)
    assert sorted((item.count, item.lost) for item in workshop.items("Brand").items) == [(1, 0), (2, 1)]
    assert (person(workshop).hours_worked, person(workshop).coin) == (8, 239)


def test_a_repair_gives_back_only_the_points_that_it_restores(workshop):
    do(workshop, c.AddItem(who="Brand", name="spear"), c.Damage(who="Brand", item="spear", points=3))
    for dice, lost in (("11,9,9,9,9,9", 3), ("11,1,9,9,9,9", 2), ("11,1,1,1,1,1", 0)):
        workshop.do(c.Repair(who="Brand", item="spear"))
        work(workshop, dice=dice)
        assert workshop.item("spear").item.lost == lost


def test_a_complexity_is_taken_only_for_a_lock_that_has_none(workshop):
    add_crafter(workshop, "Odo", lockcraft=70, metalcraft=50)
    for name in ("lock", "spade"):
        do(workshop, c.AddItem(who="Odo", name=name, quality=8), c.Damage(who="Odo", item=name))
    assert "needs no Complexity" in why_not(workshop, c.Repair(who="Odo", item="spade", complexity=3))
    workshop.do(c.Repair(who="Odo", item="lock", complexity=3, stars=3))
    odo = person(workshop, "Odo")
    assert (odo.jobs[0].progress, odo.coin) == ("0 of about 10 h", 240 - Fraction(1, 2))
