"""Using potions and pots, and what is said about them."""

from craftwright import commands as c
from tests.support import do
from tests.workshop.campaign.steps import add_crafter, house_rules, why_not, work


def add_pots(campaign, count=1, **fields):
    campaign.do(c.AddItem(who="Brand", name="fire pot", count=count, **fields))


def use(name="fire pot", **fields):
    return c.Use(who="Brand", item=name, **fields)


def test_a_pot_has_its_full_effect_up_to_its_target_number(workshop):
    add_pots(workshop, 3, effect=6, note="for the gate")
    told = workshop.do(use(count=2, dice="6,7")).lines[0]
    assert told.startswith(
        "Brand uses 2 × Fire pot (for the gate). The typed d10 shows 6 against Target Number 6: "
    )
    full, weak = told.split(" The typed d10 shows 7 ")
    assert ("d4 + 4" in full, "d4 + 2" in weak, workshop.item("fire pot").item.count) == (True, True, 1)


def test_twenty_pots_can_be_rolled_for_at_once_and_each_takes_one_die(workshop):
    add_pots(workshop, 21, effect=6)
    assert "Use up to 20 at a time." in why_not(workshop, use(count=21))
    assert "Each one that is used takes one die." in why_not(workshop, use(dice="1,2"))
    assert workshop.do(use(count=20, seed=1)).lines[0].count("The d10 shows") == 20


def test_dice_are_refused_where_nothing_is_rolled(workshop):
    add_pots(workshop)
    do(workshop, c.AddItem(who="Brand", name="mild potion", effect=3), c.AddItem(who="Brand", name="dagger"))
    for name in ("fire pot", "mild potion", "dagger"):
        assert "Nothing is rolled when" in why_not(workshop, use(name, dice="3"))
    unknown = workshop.item("fire pot").item
    assert (unknown.state, unknown.use_die) == ("Target Number unknown", None)
    assert "Its Target Number is not known." in workshop.do(use()).lines[0]
    assert workshop.do(use("mild potion")).lines[0] == "Brand uses Mild potion. Bonus or penalty 3."


def test_someone_who_rolls_real_dice_is_asked_for_them_unless_told_otherwise(workshop):
    add_pots(workshop, 4, effect=6)
    workshop.do(c.EditCharacter(who="Brand", real_dice=True))
    assert "Give what each die shows" in why_not(workshop, use())
    for command in (use(real=False), use(seed=1)):
        assert "The d10 shows" in workshop.do(command).lines[0]
    workshop.do(c.Configure(virtual_only=True))
    assert "The d10 shows" in workshop.do(use()).lines[0]


def test_a_player_cannot_type_dice_where_only_virtual_ones_count(workshop):
    add_pots(workshop, effect=6)
    workshop.do(c.Configure(virtual_only=True))
    brand = workshop.as_player("Brand")
    for command in (use(dice="1"), use(real=True)):
        assert "virtual" in why_not(brand, command)
    assert "The d10 shows" in brand.do(use()).lines[0]


def test_a_preview_says_what_a_pot_does_and_rolls_only_typed_dice(workshop):
    add_pots(workshop, effect=6)
    virtual, typed = workshop.preview(use()), workshop.preview(use(dice="3"))
    assert (virtual.dice_decide, typed.dice_decide) == (True, False)
    assert any(line.startswith("Roll a d10. On 6 or less") for line in virtual.lines)


def test_a_seed_gives_the_same_rolls_again(workshop):
    add_pots(workshop, 20, effect=6)
    assert workshop.do(use(count=10, seed=5)).lines == workshop.do(use(count=10, seed=5)).lines


def test_only_a_potion_past_its_date_is_left_to_the_gm(workshop):
    add_crafter(workshop, "Odo", herblore=64)
    do(workshop, c.AddItem(who="Odo", name="mild herb", count=3), c.Start(who="Odo", name="mild potion"))
    work(workshop, "Odo", dice="41,4")  # Made on day 1, it keeps for 10 days.
    drink = c.Use(who="Odo", item="mild potion")
    assert "kept only" not in workshop.do(drink).lines[0]
    told = do(workshop, c.PassTime(days=11), drink).lines[0]
    assert told.endswith("It kept only until day 11, so the GM decides whether it still works.")


def test_a_pot_keeps_the_rule_that_it_was_made_under(workshop):
    workshop.do(c.Start(who="Brand", name="fire pot"))
    work(workshop, dice="70")
    house_rules(workshop, "trades.incendiary.effect.use_die = 20")
    pot = workshop.item("fire pot").item
    assert (pot.state, pot.effect, pot.may_be_dud, pot.use_die) == (
        "Target Number 2, may be a dud",
        2,
        True,
        10,
    )
    assert workshop.do(use(dice="3")).lines[0].endswith("it is a dud.")


def test_only_a_thing_with_an_effect_can_be_given_one(workshop):
    assert "is not a thing that has an effect." in why_not(
        workshop, c.AddItem(who="Brand", name="dagger", effect=0)
    )
    add_pots(workshop)
    do(workshop, c.AddItem(who="Brand", name="dagger"), c.EditItem(item="fire pot", effect=0))
    assert "is not a thing that has an effect." in why_not(workshop, c.EditItem(item="dagger", effect=0))
    assert (workshop.item("fire pot").item.state, workshop.item("dagger").item.when_used) == (
        "Target Number 0",
        "",
    )


def test_a_failed_batch_from_an_artisan_does_nothing(workshop):
    workshop.do(c.AddArtisan(name="Osric", skills={"herblore": 1, "brewing": 1}))
    workshop.do(c.AddItem(who="Brand", name="mild herb"))
    do(
        workshop,
        *(c.Commission(who="Brand", name=name, by="Osric", seed=1) for name in ("mild potion", "ale")),
    )
    workshop.do(c.PassTime(days=9))
    potion, ale = workshop.items().items
    assert (potion.state, potion.when_used, ale.state) == (
        "came to nothing",
        "It does nothing.",
        "came to nothing",
    )
