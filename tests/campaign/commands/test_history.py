"""What undo and redo say, and when they refuse."""

from craftwright import commands as c
from tests.campaign.commands.asking import cause, refusal, said
from tests.support import character


def test_only_a_command_in_force_is_undone_and_only_an_undone_one_is_redone(hourly):
    assert cause(hourly, c.Redo()) == "There is nothing to redo."
    assert refusal(hourly, c.Undo(command=99)) == ("There is no command 99.", "command")
    assert cause(hourly, c.Undo(command=1)).startswith("Command 1 cannot be undone or redone:")
    gift = hourly.do(c.Give(who="Mira", to="Tobin", coin=5)).command
    assert (
        str(hourly.check(c.Redo(command=gift)))
        == "That is in force already. The log shows what has been undone."
    )
    hourly.do(c.Undo())
    assert (
        str(hourly.check(c.Undo(command=gift)))
        == "That is undone already. The log shows what has been undone."
    )


def test_undo_and_redo_say_which_way_the_coin_goes(hourly):
    hourly.do(c.Give(who="Mira", to="Tobin", coin=5))
    gift = "“Mira gives Tobin 5 cp”"
    assert hourly.preview(c.Undo()).summary == f"This will take back {gift}."
    assert said(hourly, c.Undo()) == f"Undid {gift}. Mira gets back 5 cp. Tobin gives up 5 cp."
    assert hourly.preview(c.Redo()).summary == f"This will put back {gift}."
    assert said(hourly, c.Redo()) == f"Redid {gift}. Mira pays 5 cp. Tobin gets 5 cp."
    assert character(hourly, "Tobin").coin == 5


def test_the_preview_of_an_undo_is_tied_to_its_command(hourly):
    hourly.do(c.AddTown(name="Ash"))
    first = hourly.preview(c.Undo()).terms
    hourly.do(c.AddTown(name="Oak"))
    assert hourly.preview(c.Undo()).terms != first


def test_a_blocked_undo_lists_the_latest_eight_commands_in_its_way(hourly):
    added = hourly.do(c.AddItem(who="Mira", name="cup")).command

    def blockers_after_notes(numbers):
        for number in numbers:
            hourly.do(c.NoteItem(item="cup", note=f"n{number}"))
        return [line.strip() for line in cause(hourly, c.Undo(command=added)).strip().splitlines()]

    def lines(*numbers):
        return [f"{added + number}: “cup #1: noted “n{number}””" for number in numbers]

    heading = "“Mira gains cup #1” cannot be undone, because these touch the same things:"
    assert blockers_after_notes(range(1, 9)) == [heading, *lines(8, 7, 6, 5, 4, 3, 2, 1)]
    assert blockers_after_notes([9]) == [heading, *lines(9, 8, 7, 6, 5, 4, 3, 2), "and 1 more"]


def test_a_redo_waits_for_the_undone_command_that_it_was_built_on(hourly):
    added = hourly.do(c.AddItem(who="Mira", name="cup")).command
    noted = hourly.do(c.NoteItem(item="cup", note="Mine")).command
    for _ in range(2):
        hourly.do(c.Undo())
    why = cause(hourly, c.Redo(command=noted))
    assert ("cannot be redone" in why, f"{added}: “Mira gains cup #1” (undone)" in why) == (True, True)
