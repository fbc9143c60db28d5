"""What correcting a roll does to a job's hours, costs and item."""

import pytest

import craftwright as cw
from craftwright import commands as c
from craftwright.campaign.work.rework import NeedsAnswer
from tests.support import do
from tests.workshop.campaign.steps import add_builder, add_crafter, person, why_not, work

# For Brand's dagger, 11 is SV 7 with three diamonds, and 100 is SV 5 with one, in half as long again.
SOUND, SLOW = "11,9,9,9", "100,9"


def correct(campaign, dice, name="Brand", roll=1):
    return campaign.do(c.Correct(who=name, dice=dice, roll=roll))


def hours_and_coin(campaign, name="Brand"):
    found = person(campaign, name)
    return found.hours_worked, found.coin


def start(campaign, **fields):
    campaign.do(c.Start(who="Brand", name="dagger", choices={"fast": 0}, **fields))


def test_more_or_fewer_hours_cost_the_wages_and_rent_of_the_time(workshop):
    do(workshop, c.Hire(name="Tam", ml=50, wage=20), c.EditWorkshop(workshop="Forge", rent=10))
    start(workshop, assistants=["Tam", "Isolde"])
    work(workshop, hours=10)
    work(workshop, dice=SOUND)
    do(workshop, c.EditHireling(hireling="Tam", wage=99), c.EditWorkshop(workshop="Forge", rent=99))
    correct(workshop, "100")
    assert hours_and_coin(workshop) == (52.5, 240 - 3 - 105 - 52.5)
    assert person(workshop, "Isolde").hours_worked == 52.5
    with workshop.view() as view:
        job = view.maybe("job:1")
    assert (job.worked, job.wages, job.rent, job.gone) == (52.5, 105, 52.5, True)
    correct(workshop, "11")
    assert hours_and_coin(workshop) == (35, 240 - 3 - 70 - 35)


def test_a_correction_that_the_purse_cannot_meet_is_refused(workshop):
    workshop.do(c.Hire(name="Tam", ml=50, wage=50))
    start(workshop, assistants=["Tam"])
    work(workshop, dice=SOUND)  # That leaves 62d, and 17½ h more would cost 87½d.
    assert "would take 2s 1½d more than Brand has now" in why_not(
        workshop, c.Correct(who="Brand", dice="100", roll=1)
    )


@pytest.mark.parametrize(("hours", "jobs_left", "worked"), [(34, 1, 34), (35, 0, 35), (40, 0, 35)])
def test_a_job_under_way_is_finished_if_the_right_roll_needs_no_more_hours(
    workshop, hours, jobs_left, worked
):
    start(workshop, recipient="Isolde")
    work(workshop, hours=hours, dice=SLOW)
    done = workshop.do(c.Correct(who="Brand", dice="99", roll=1, then=["9"]))
    brand, items = person(workshop), workshop.items("Isolde").items
    assert (len(brand.jobs), brand.hours_worked) == (jobs_left, worked)
    assert ([item.quality for item in items], len(done.results)) == ([11] * (1 - jobs_left), 1 - jobs_left)


def test_a_job_under_way_keeps_its_hours_when_it_turns_out_longer(workshop):
    start(workshop)
    work(workshop, hours=30, dice=SOUND)
    correct(workshop, "100")
    assert (person(workshop).jobs[0].progress, person(workshop).hours_worked) == ("30 of 52½ h", 30)


def test_a_job_that_waits_for_dice_asks_for_the_right_number(workshop):
    start(workshop)
    work(workshop, dice="11", real=True)
    correct(workshop, "99")
    assert person(workshop).jobs[0].prompt.count == 2


def test_a_finished_job_with_no_time_for_its_delay_goes_back_on_the_bench(workshop):
    workshop.do(c.OpenDowntime(days=4))
    start(workshop)
    work(workshop, dice=SOUND)
    correct(workshop, "100")
    assert (person(workshop).jobs[0].progress, workshop.items().items) == ("35 of 52½ h", [])


def test_a_job_whose_item_has_moved_on_takes_its_delay_from_today(workshop):
    workshop.do(c.OpenDowntime(days=4))
    start(workshop)
    work(workshop, dice=SOUND)
    do(workshop, c.CloseDowntime(), c.Give(who="Brand", to="Isolde", item="dagger"))
    correct(workshop, "100")
    assert (person(workshop).hours_worked, person(workshop).jobs) == (52.5, [])


def test_only_what_the_roll_decides_is_changed_on_the_item(workshop):
    start(workshop)
    work(workshop, dice="11,1,1,1")
    workshop.do(c.EditItem(item="dagger", name="Sting", lost=13))
    correct(workshop, "9,9,9", roll=2)
    item = workshop.item("sting").item
    assert (item.value, item.quality_as_made, item.lost) == (24, 11, 11)


def test_what_is_left_of_a_batch_gets_its_share_of_the_new_value(workshop):
    workshop.do(c.Start(who="Isolde", name="light broad arrow"))
    work(workshop, "Isolde", dice="1,9,9")
    assert "still has" not in " ".join(correct(workshop, "9,8", "Isolde", roll=2).lines)
    workshop.do(c.Use(who="Isolde", item="light broad arrow", count=4))
    told = " ".join(correct(workshop, "1,9", "Isolde", roll=2).lines)
    assert "Only the 8 that the party still has are changed." in told
    assert [(item.count, item.value) for item in workshop.items().items] == [(8, 2)]


def test_a_brew_is_taken_away_or_brought_back_unless_it_has_changed_hands(workshop):
    add_crafter(workshop, "Odo", brewing=15)
    workshop.do(c.Start(who="Odo", name="ale", stars=3))
    work(workshop, "Odo", dice="11,1,1")
    correct(workshop, "99", "Odo")
    assert workshop.items().items == []
    correct(workshop, "11", "Odo")
    workshop.do(c.Give(who="Odo", to="Brand", item="ale"))
    refusal = why_not(workshop, c.Correct(who="Odo", dice="99", roll=1))
    assert "makes nothing, but the finished Ale now belongs to Brand." in refusal


@pytest.fixture
def repairing(workshop):
    """Brand's spear has lost 3 points, and takes 24 h to repair."""
    do(workshop, c.AddItem(who="Brand", name="spear"), c.Damage(who="Brand", item="spear", points=3))
    do(workshop, c.OpenDowntime(days=3), c.Repair(who="Brand", item="spear", choices={"fast": 0}))
    return workshop


@pytest.mark.parametrize(
    ("typed", "set_by_gm", "right", "lost"),
    [
        ("9,9,9,9,9", 3, "1,9,9,9,9", 2),
        ("1,1,1,9,9", 1, "9,9,9,9,9", 3),
        ("9,9,9,9,9", 1, "1,1,1,1,1", 0),
        ("1,1,1,9,9", 10, "9,9,9,9,9", 11),
    ],
)
def test_a_repair_changes_by_the_difference_within_the_items_quality(
    repairing, typed, set_by_gm, right, lost
):
    work(repairing, dice=f"11,{typed}")
    if repairing.item("spear").item.lost != set_by_gm:
        repairing.do(c.EditItem(item="spear", lost=set_by_gm))
    correct(repairing, right, roll=2)
    assert repairing.item("spear").item.lost == lost


def test_a_repair_under_way_has_restored_nothing_yet(repairing):
    work(repairing, hours=20, dice="11,1,1,1,1,1")
    correct(repairing, "1,9,9,9,9", roll=2)
    assert repairing.item("spear").item.lost == 3


@pytest.mark.parametrize(
    ("since", "reopened"),
    [
        (c.Configure(fate=True), True),
        (c.Use(who="Brand", item="spear", count=1), False),
        (c.Repair(who="Isolde", item="spear", proxies={"mineralogy": "Brand"}), False),
    ],
)
def test_a_repair_with_no_time_for_its_delay_is_reopened_only_if_the_item_is_free(repairing, since, reopened):
    work(repairing, dice="11,1,9,9,9,9")
    do(repairing, c.CloseDowntime(), since)
    correct(repairing, "100")
    brand = person(repairing)
    assert (len(brand.jobs), brand.hours_worked) == ((1, 24) if reopened else (0, 36))


def test_a_structures_materials_follow_the_corrected_test(workshop):
    add_crafter(workshop, "Odo", woodworking=70, coin=300)
    workshop.do(c.Start(who="Odo", name="fence"))
    work(workshop, "Odo", dice="11")
    correct(workshop, "100", "Odo")  # SV 5 takes a fifth longer, and costs a tenth more.
    assert hours_and_coin(workshop, "Odo") == (288, 36)


def test_materials_that_were_still_owed_are_not_taken_by_a_correction(workshop):
    add_crafter(workshop, "Odo", woodworking=50, coin=240)
    workshop.do(c.Start(who="Odo", name="fence"))
    work(workshop, "Odo", dice="99")
    correct(workshop, "11", "Odo")
    assert hours_and_coin(workshop, "Odo") == (120, 0)


@pytest.mark.parametrize(("hours", "design", "making"), [(8, 8, 0), (10, 9, 0), (13, 9, 3), (None, 9, 16)])
def test_a_shorter_design_gives_the_designer_their_hours_back(workshop, hours, design, making):
    add_builder(workshop)
    add_builder(workshop, "Ada")
    workshop.do(c.Hire(name="Masons", ml=70, wage=4, count=84))
    workshop.do(c.Start(who="Odo", name="small mill", crew=["Masons"], designer="Ada"))
    work(workshop, "Odo", hours=hours, dice="11,1,1,9" + ("" if hours else ",11"))
    correct(workshop, "1,1,1", "Odo", roll=2)  # A third success cuts a tenth off the design.
    assert (person(workshop, "Ada").hours_worked, person(workshop, "Odo").hours_worked) == (design, making)


def test_a_longer_design_is_paid_at_the_designers_wage(workshop):
    add_builder(workshop)
    do(workshop, c.Hire(name="Hob", ml=70, wage=30), c.Hire(name="Masons", ml=70, wage=4, count=84))
    workshop.do(c.Start(who="Odo", name="small mill", crew=["Masons"], designer="Hob"))
    work(workshop, "Odo", hours=12, dice="11,1,1,1")
    assert hours_and_coin(workshop, "Odo") == (3, 2000 - 960 - 27)
    correct(workshop, "1,1,9", "Odo", roll=2)
    assert hours_and_coin(workshop, "Odo") == (3, 2000 - 960 - 30)


def test_rolls_made_before_a_job_changed_hands_still_count(workshop):
    add_crafter(workshop, "Odo", jewelcraft=40)
    add_crafter(workshop, "Ada", jewelcraft=40)
    workshop.do(c.Start(who="Odo", name="ring", design=cw.Design(material="copper")))
    work(workshop, "Odo", hours=1, dice="3,3,1,1,1")  # 6 oz, and 3 days.
    workshop.do(c.EditJob(job="1", crafter="Ada"))
    work(workshop, "Ada", dice="11")
    correct(workshop, "12", "Ada")
    assert (person(workshop, "Ada").hours_worked, workshop.item("ring").item.value) == (29, 6)


def test_a_delay_falls_on_the_whole_team_where_all_the_hours_came_from_paper(workshop):
    start(workshop, worked=35, assistants=["Isolde"])
    work(workshop, dice=SOUND)
    correct(workshop, "100")
    assert (hours_and_coin(workshop), person(workshop, "Isolde").hours_worked) == ((17.5, 240), 17.5)


def test_a_finished_job_must_be_given_the_dice_that_it_newly_needs(workshop):
    start(workshop)
    work(workshop, dice="99,9,9")
    assert "needs something new" in why_not(workshop, c.Correct(who="Brand", dice="11", roll=1))


def test_a_reopened_repair_takes_back_what_it_restored(repairing):
    work(repairing, dice="11,1,1,1,9,9")
    correct(repairing, "100")
    assert (repairing.item("spear").item.lost, person(repairing).jobs[0].progress) == (3, "24 of 36 h")


@pytest.mark.parametrize(("hours", "can_wait"), [("24.5", True), ("30", False)])
def test_a_roll_that_was_missed_can_wait_only_if_no_work_followed_it(workshop, hours, can_wait):
    add_crafter(workshop, "Odo", weaponcraft=50, metalcraft=50, mineralogy=50)
    workshop.do(c.Start(who="Odo", name="dagger", choices={"fast": 0}))
    work(workshop, "Odo", hours=hours, dice="90")  # That earns no diamonds, so no masterwork dice follow.
    better = c.Correct(who="Odo", dice="11", roll=1)
    if can_wait:
        workshop.do(better)
        assert person(workshop, "Odo").jobs[0].prompt.kind == "roll"
    else:
        with pytest.raises(NeedsAnswer):
            workshop.do(better)
