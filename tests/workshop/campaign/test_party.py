"""Characters, hirelings, workshops and items: what each command says, and where its limits lie."""

from fractions import Fraction

import craftwright as cw
from craftwright import commands as c
from tests.support import do
from tests.workshop.campaign.steps import add_crafter, house_rules, person, why_not, work


def tables(campaign, question):
    with campaign.view() as view:
        found = getattr(view.bench, question)(view)
    return {table.title: table for table in (found[1] if question == "campaign_facts" else found)}


def test_a_skill_keeps_its_first_spelling_and_goes_at_ml_0(workshop):
    workshop.do(c.EditCharacter(who="Brand", skills={"WEAPONCRAFT": "+2", "mineralogy": 0, "brewing": 1}))
    assert person(workshop).skills == {"Weaponcraft": 74, "Metalcraft": 61, "Brewing": 1}
    workshop.do(c.EditCharacter(who="Brand", skills={"metalcraft": "-60"}))
    assert person(workshop).skills["Metalcraft"] == 1
    assert "ML of metalcraft" in why_not(workshop, c.EditCharacter(who="Brand", skills={"metalcraft": "-1"}))


def test_the_four_best_skills_are_named_and_the_rest_counted(workshop):
    assert (
        person(workshop, "Isolde").abilities == "Fletching 64, Woodworking 58, Weaponcraft 55, Metalcraft 30"
    )
    workshop.do(c.EditCharacter(who="Isolde", skills={"brewing": 60}))
    best = "Fletching 64, Brewing 60, Woodworking 58, Weaponcraft 55"
    assert person(workshop, "Isolde").abilities == f"{best}, 1 more"


def test_hiring_says_how_many_and_at_what_wage(workshop):
    assert workshop.do(c.Hire(name="Tam", ml=55, wage="3d")).summary == "Tam is hired: ML 55, at 3d a day."
    hired = workshop.do(c.Hire(name="Twins", ml=40, wage="2d", count=2))
    assert hired.summary == "Twins is hired: 2 workers of ML 40, at 2d a day each."
    assert tables(workshop, "amenities")["Hired help"].rows == (
        ("Tam", "ML 55", "3d a day"),
        ("Twins (2 people)", "ML 40", "2d a day each"),
    )
    rows = tables(workshop, "campaign_facts")["Hirelings"].rows
    assert rows == (("Tam", "55", "1", "3d"), ("Twins", "40", "2", "2d"))


def test_a_hirelings_ml_and_wage_change_separately(workshop):
    workshop.do(c.Hire(name="Tam", ml=55, wage="3d"))
    assert "wage now 1s" in workshop.do(c.EditHireling(hireling="Tam", wage="12d")).summary
    assert "wage" not in workshop.do(c.EditHireling(hireling="Tam", ml="-54")).summary
    assert "Tam's ML" in why_not(workshop, c.EditHireling(hireling="Tam", ml="-1"))
    assert [(tam.ml, tam.wage) for tam in workshop.status().hirelings] == [(1, 12)]


def test_workshops_are_listed_best_first_with_their_rent(workshop):
    assert tables(workshop, "campaign_facts")["Workshops"].rows[0] == ("Forge", "3", "Weaponcraft")
    shed = workshop.do(c.AddWorkshop(name="Shed", stars=1))
    assert shed.summary == "New workshop: Shed, 1 star, for general work."
    hall = workshop.do(c.AddWorkshop(name="Hall", stars=5, kinds=["weaponcraft", "Weaponcraft"], rent="6d"))
    assert hall.summary == "New workshop: Hall, 5 stars, for Weaponcraft, at 6d a day."
    assert tables(workshop, "campaign_facts")["Workshops"].rows[2:] == (
        ("Shed", "1", "general", "0d"),
        ("Hall", "5", "Weaponcraft", "6d"),
    )
    workshop.do(c.OpenDowntime(days=1, workshops=["Hall", "Forge", "Shed"]))
    assert tables(workshop, "amenities")["Workshops"].rows == (
        ("Hall", "5 stars", "6d a day", "Weaponcraft"),
        ("Loft", "4 stars", "not open to you in this downtime", "Fletching"),
        ("Forge", "3 stars", "free", "Weaponcraft"),
        ("Shed", "1 star", "free", "general work"),
    )


def test_a_workshops_stars_step_between_1_and_5_and_a_new_rent_is_told_once(workshop):
    assert "rent" not in workshop.do(c.EditWorkshop(workshop="Forge", stars="-2", rent=0)).summary
    assert "stars" in why_not(workshop, c.EditWorkshop(workshop="Forge", stars="-1"))
    told = workshop.do(c.EditWorkshop(workshop="Loft", stars="+1", rent="4d")).summary
    assert (told.count("rent"), "rent now 4d a day" in told) == (1, True)
    assert "stars" in why_not(workshop, c.EditWorkshop(workshop="Loft", stars="+1"))
    assert "stars" in why_not(workshop, c.AddWorkshop(name="Palace", stars=6))
    assert [(shop.stars, shop.rent) for shop in workshop.status().workshops] == [(1, 0), (5, 4)]


def test_a_downtime_says_which_workshops_are_at_hand(workshop):
    both = c.OpenDowntime(days=1, workshops=["Forge"], no_workshops=True)
    assert "Some workshops are at hand, or none is." in why_not(workshop, both)
    assert "at hand" not in workshop.do(c.OpenDowntime(days=1)).summary
    one = do(workshop, c.CloseDowntime(), c.OpenDowntime(days=1, workshops=["Forge"]))
    assert ", with Forge at hand" in one.summary
    none = do(workshop, c.CloseDowntime(), c.OpenDowntime(days=1, no_workshops=True))
    assert ", with no workshop at hand" in none.summary


def test_damage_adds_up_until_no_quality_is_left(workshop):
    first = do(workshop, c.AddItem(who="Brand", name="dagger"), c.Damage(who="Brand", item="dagger"))
    assert "down 1 point of quality" in first.summary
    assert "down 3 points" in workshop.do(c.Damage(who="Brand", item="dagger", points=2)).summary
    assert workshop.item("dagger").item.state == "quality 8 of 11"
    too_much = c.Damage(who="Brand", item="dagger", points=9)
    assert "has only 8 points of quality left." in why_not(workshop, too_much)
    workshop.do(c.Damage(who="Brand", item="dagger", points=8))
    assert workshop.item("dagger").item.quality == 0
    workshop.do(c.Mend(who="Brand", item="dagger", price=1))
    assert workshop.item("dagger").item.state == "quality 11"


def test_a_thing_of_unknown_quality_can_be_damaged_but_a_drink_cannot(workshop):
    do(workshop, c.AddItem(who="Brand", name="Idol"), c.Damage(who="Brand", item="idol", points=30))
    assert workshop.item("idol").item.state == "30 points lost"
    workshop.do(c.AddItem(who="Brand", name="ale"))
    assert "has no quality to lose." in why_not(workshop, c.Damage(who="Brand", item="ale"))


def test_an_item_can_be_set_to_have_lost_all_its_quality_but_no_more(workshop):
    do(workshop, c.AddItem(who="Brand", name="dagger"), c.EditItem(item="dagger", lost=11))
    for edit in (c.EditItem(item="dagger", lost="+1"), c.EditItem(item="dagger", quality=10)):
        assert "cannot have lost more than its quality" in why_not(workshop, edit)
    workshop.do(c.EditItem(item="dagger", lost="-11", quality="+1"))
    assert workshop.item("dagger").item.state == "quality 12"
    assert "lost" in why_not(workshop, c.EditItem(item="dagger", lost="-1"))


def test_a_damaged_items_price_and_mending_fee_follow_its_lost_points(workshop):
    do(
        workshop,
        c.AddItem(who="Brand", name="standard arrow", count=6, value=50),
        c.AddItem(who="Brand", name="Idol", count=2, value=40, quality=8),
        c.AddItem(who="Brand", name="Charm", value=30),
        c.AddItem(who="Brand", name="Pebble"),
        *(c.EditItem(item=name, lost=2) for name in ("standard arrow", "idol", "charm", "pebble")),
    )
    with workshop.view() as view:
        items = view.all(view.bench.kinds["item"])
        assert [item.suggested_price(view.rules) for item in items] == [40, 30, 30, None]
        assert [item.mending_fee(view.rules) for item in items] == [Fraction("0.044"), 4, 6, None]
        assert items[0].mending_fee(view.rules, Fraction(15)) == 3


def test_a_listed_article_keeps_its_name_and_other_figures_when_one_is_set(workshop):
    workshop.do(c.SetArticle(name="DAGGER", price=30))
    dagger = workshop.pack.listed("dagger")
    assert (dagger.name, dagger.price, dagger.quality) == ("Dagger", 30, 11)


def test_an_items_state_says_how_it_came_out(workshop):
    workshop.do(c.Start(who="Brand", name="dagger", count=2))
    work(workshop, dice="11,9,9,9,11,1,1,9")
    plain, fine = workshop.items().items
    assert (plain.state, fine.state) == ("sound, quality 11", "masterwork, quality 12, +1 impact")
    assert ["did not improve it" in str(workshop.item(number).card) for number in "12"] == [True, False]


def test_the_state_of_things_with_no_listed_quality(workshop):
    add_crafter(workshop, "Odo", brewing=25, lockcraft=50, metalcraft=50, ceramics=25)
    do(
        workshop,
        c.Start(who="Odo", name="ale", stars=3),
        c.Start(who="Odo", name="lock", design=cw.Design(complexity=2), stars=3),
        c.Start(who="Odo", name="brick", stars=3),
    )
    work(workshop, "Odo", dice="11,1,2,99,11")
    assert [item.state for item in workshop.items().items] == [
        "poor, kept until day 5",
        "sound, Complexity 2",
        "flawed, −1 quality",
    ]


def test_a_batch_keeps_through_its_last_day(workshop):
    add_crafter(workshop, "Odo", brewing=45)
    workshop.do(c.Start(who="Odo", name="ale", stars=3))
    work(workshop, "Odo", dice="11,1,1")  # Finished on day 2, it keeps for 2 days.
    workshop.do(c.PassTime(days=4 - workshop.status().day))
    assert (workshop.status().day, workshop.item("ale").item.state) == (4, "sound, keeps until day 4")
    workshop.do(c.PassTime(days=1))
    assert workshop.item("ale").item.state == "sound, kept until day 4"


def test_an_artisan_needs_a_skill_and_keeps_what_is_not_edited(workshop):
    assert "An artisan needs a skill." in why_not(workshop, c.AddArtisan(name="Osric"))
    added = workshop.do(c.AddArtisan(name="Osric", skills={"metalcraft": 70}))
    assert "Metalcraft 70, 3 stars" in added.summary
    workshop.do(c.EditArtisan(artisan="Osric", stars="+1", skills={"brewing": 40}))
    with workshop.view() as view:
        assert view.all(view.bench.kinds["artisan"])[0].abilities == "Metalcraft 70, Brewing 40, 4 stars"


def test_an_item_whose_trade_has_left_the_rules_cannot_be_repaired(workshop):
    trade = '[trades.carving]\ntest = "Woodworking"\nexpense = { kind = "listed" }\n'
    house_rules(workshop, trade + '[articles.Idol]\ntrade = "carving"\nmaterials = 1\nhours = 5\nquality = 5')
    do(workshop, c.AddItem(who="Isolde", name="idol"), c.Damage(who="Isolde", item="idol"))
    house_rules(workshop, "")
    assert "The carving trade is no longer in the rules." in why_not(
        workshop, c.Repair(who="Isolde", item="idol")
    )
