"""Editing, adjusting and retiring characters, and sharing out the stash."""

import craftwright as cw
from craftwright import commands as c
from tests.campaign.commands.asking import cause, notes, refusal, said, status
from tests.support import character


def test_a_character_works_from_one_hour_to_a_full_day(hourly):
    def edit(hours):
        return c.EditCharacter(who="Mira", day_hours=hours)

    assert refusal(hourly, edit(9)) == ("A working day is at most 8 hours.", "day_hours")
    assert cause(hourly, edit(8)) == "That would change nothing about Mira."
    assert refusal(hourly, edit("-8"))[1] == "day_hours"
    assert said(hourly, edit("-7")) == "Mira: now works 1 hour a day."
    assert said(hourly, edit(8)) == "Mira: now works 8 hours a day."
    hourly.adopt(cw.File("long.toml", b'extends = "hourly"\n[calendar]\nday_hours = 10'))
    hourly.do(c.OpenDowntime(days=1))
    assert character(hourly, "Mira").hours_left == 10


def test_a_change_of_dice_is_a_sentence_alone_or_one_change_among_others(hourly):
    for edit, text in (
        ({"real_dice": True, "reason": "new dice"}, "Mira will now roll their own dice (new dice)."),
        ({"real_dice": False}, "Craftwright will now roll for Mira."),
        ({"real_dice": True, "day_hours": 6}, "Mira: now works 6 hours a day, rolls their own dice."),
        ({"real_dice": True, "day_hours": 5}, "Mira: now works 5 hours a day."),
        ({"real_dice": False, "name": "Mia"}, "Mira: name now Mia, Craftwright rolls the dice."),
    ):
        assert said(hourly, c.EditCharacter(who="Mira", **edit)) == text


def test_an_adjustment_of_coin_has_a_sign(hourly):
    for coin, shown, left in (("+1", "+1 cp", 501), ("-2 sp", "-20 cp", 481), ("−1", "-1 cp", 480)):
        told = said(hourly, c.Adjust(who="Mira", coin=coin, reason="dice"))
        assert (told.replace("−", "-"), character(hourly, "Mira").coin) == (
            f"Mira: coin {shown} (dice).",
            left,
        )


def test_hours_are_adjusted_within_what_is_left_and_what_was_spent(hourly):
    def adjust(hours):
        return c.Adjust(who="Mira", hours=hours, reason="errand")

    hourly.do(c.EditCharacter(who="Mira", day_hours=4))
    hourly.do(c.PassTime(days=3))
    hourly.do(c.OpenDowntime(days=2))
    assert said(hourly, adjust("+3")) == "Mira: +3 h spent (errand)."
    assert refusal(hourly, adjust("+6")) == ("Mira has only 5 h of this downtime left.", "hours")
    assert refusal(hourly, adjust("-4")) == ("Mira has spent only 3 h.", "hours")
    assert hourly.check(adjust("+5")) is None
    hourly.do(adjust("-3"))
    assert character(hourly, "Mira").hours_left == 8


def test_someone_with_belongings_is_told_how_to_give_them_away(hourly):
    hourly.do(c.AddItem(who="Tobin", name="cup", count=2))
    purse, items = (hourly.check(c.Remove(character=name)) for name in ("Mira", "Tobin"))
    assert purse.cause == "Mira still has belongings: 500 cp in coin and 300 cp in materials."
    assert purse.to_type == "Add --heir NAME, or use `give Mira stash --coin all --materials all`."
    assert items.cause == "Tobin still has belongings: 2 × cup #1."
    assert items.to_type == "Add --heir NAME, or use `give Tobin stash NUMBER --count all` for each item."


def test_one_thing_is_removed_at_a_time_and_only_a_character_has_an_heir(hourly):
    hourly.do(c.AddTown(name="Ash"))
    for command in (c.Remove(), c.Remove(town="Ash", character="Tobin")):
        assert cause(hourly, command) == "One thing is removed at a time."
    assert refusal(hourly, c.Remove(town="Ash", heir="Mira")) == ("Only a character has an heir.", "heir")
    assert not hourly.preview(c.Remove(character="Tobin")).needs_confirming
    assert hourly.preview(c.Remove(character="Tobin", heir="Mira")).needs_confirming
    done = hourly.do(c.Remove(character="Tobin", heir="Mira"))
    assert done.summary == "Tobin leaves the campaign. Everything goes to Mira."
    assert hourly.log(who="Mira").events[-1].text == done.summary
    done = hourly.do(c.Remove(character="Mira", heir="stash"))
    assert done.summary == "Mira leaves the campaign. Everything goes to the stash."
    assert cause(hourly, c.Share()) == "There is no one to share it among."


def test_no_one_and_nothing_that_a_job_needs_is_removed(workshop):
    workshop.do(c.Start(who="Brand", name="dagger", assistants=["Isolde"]))
    assert [
        str(workshop.check(c.Remove(**named))) for named in ({"character": "Isolde"}, {"workshop": "Forge"})
    ] == [
        "Isolde is needed for Dagger #1. Finish or abandon that job first, or name an heir.",
        "Forge is needed for Dagger #1. Finish or abandon that job first.",
    ]
    goes_on, taken = "The work on Dagger goes on without Isolde.", "takes over the work on Dagger."
    helper = " ".join(notes(workshop, c.Remove(character="Isolde", heir="Brand")))
    crafter = " ".join(notes(workshop, c.Remove(character="Brand", heir="Isolde")))
    assert (goes_on in helper, taken in helper) == (True, False)
    assert ("goes on without" in crafter, f"Isolde {taken}" in crafter) == (False, True)


def test_the_stash_is_shared_evenly_and_keeps_the_remainder(hourly):
    assert refusal(hourly, c.Share()) == ("The stash has no coin to share.", "coin")
    hourly.do(c.Give(who="Mira", to="stash", coin=21))
    assert cause(hourly, c.Share(coin=22)) == "The stash has only 21 cp."
    assert cause(hourly, c.Share(coin=1)) == "1 cp is too little to give everyone a coin."
    assert hourly.preview(c.Share(coin=21)).coin == hourly.preview(c.Share(coin=" All")).coin
    assert said(hourly, c.Share(coin=7)) == "Mira and Tobin each get 3 cp from the stash. It keeps 15 cp."
    hourly.do(c.Remove(character="Tobin", heir="stash"))
    assert said(hourly, c.Share()) == "Mira gets 18 cp from the stash."
    assert (character(hourly, "Mira").coin, status(hourly).stash.coin) == (500, 0)


def test_a_proposal_to_share_all_leaves_out_coin_that_comes_later(hourly):
    hourly.do(c.Give(who="Mira", to="stash", coin=20))
    hourly.as_player("Tobin").do(c.Share())
    hourly.do(c.Give(who="Mira", to="stash", coin=50))
    hourly.do(c.Approve(proposal="1"))
    assert (character(hourly, "Tobin").coin, status(hourly).stash.coin) == (10, 50)
