"""Reading a wish list into one want for each job, and starting the plan for it."""

import pytest

import craftwright as cw
from craftwright import commands as c
from craftwright.campaign.commands.wants import read_wish_list
from tests.campaign.commands.asking import cause, needs, notes, said, status


def read(game, *lines):
    """Return each want's name and price, and the notes."""
    with game.view() as view:
        wants, remarks = read_wish_list(view, lines)
    return [(want.name, want.price) for want in wants], remarks


def test_a_price_is_for_each_unless_it_says_in_all(hourly):
    note = (
        "“2 x bow=60” is read as 2 × bow at 60 cp each, which makes 120 cp. "
        "If 60 cp is the price of them all, write “in all” after it."
    )
    assert read(hourly, "bow=60") == ([("bow", 60)], [])
    assert read(hourly, "2 x bow=60", "2 x bow=60") == ([("bow", 60)] * 4, [note])
    assert read(hourly, "2 x bow=60 each") == ([("bow", 60)] * 2, [])
    assert read(hourly, "3 x bow=60 in all") == ([("bow", 20)] * 3, [])
    with pytest.raises(cw.Illegal, match="61 cp does not divide evenly among 3"):
        read(hourly, "3 x bow=61 in all")
    with pytest.raises(cw.Malformed, match="“bow each” has no price"):
        read(hourly, "bow each")


def test_arrows_are_wanted_and_priced_by_the_batch(workshop):
    assert read(workshop, "12 x standard arrow=2 each") == ([("Standard Arrow", 24)], [])
    wants, (note,) = read(workshop, "13 x standard arrow=3")
    assert wants == [("Standard Arrow", 3)] * 2
    assert "is read as 24 × Standard Arrow at 3d for each batch of 12, which makes 6d." in note


def test_a_list_holds_sixty_jobs_however_they_are_counted(hourly):
    hourly.do(c.AddSet(name="Kit", wants=["cup=1"]))
    assert len(read(hourly, "59 x bow=5", "cup=1")[0]) == len(read(hourly, "60 x kit")[0]) == 60
    for lines in (["60 x bow=5", "cup=1"], ["61 x kit"]):
        with pytest.raises(cw.TooLarge, match="at most 60 jobs"):
            read(hourly, *lines)


def test_a_sets_name_stands_for_its_lines_unless_it_is_priced_or_an_article(hourly):
    hourly.do(c.AddSet(name="archer's kit", wants=["cup=1", "pot=2"]))
    assert read(hourly, "Archer's kit")[0] == [("cup", 1), ("pot", 2)]
    assert read(hourly, "archer's kit=9")[0] == [("archer's kit", 9)]
    with hourly.view() as view:
        wants, _ = read_wish_list(view, ["archer's kit for Tobin", "gift for Nobody=3"])
    assert [(want.name, want.owner) for want in wants] == [
        ("cup", "character:2"),
        ("pot", "character:2"),
        ("gift for Nobody", None),
    ]
    hourly.do(c.SetArticle(name="Archer's kit", price=7))
    assert [name for name, _ in read(hourly, "archer's kit")[0]] == ["Archer's kit"]


def test_a_bracket_that_is_read_as_part_of_a_name_is_pointed_out(hourly):
    note = "In “sword (old)=9”, “(old)” is read as part of the name."
    assert read(hourly, "sword (old)=9") == ([("sword (old)", 9)], [note])


@pytest.fixture
def stocked(hourly):
    """A party that has a cup and a pot already, so that a plan for them takes no search."""
    for name in ("cup", "pot"):
        hourly.do(c.SetArticle(name=name, price=5))
        hourly.do(c.AddItem(who="Mira", name=name))
    return hourly


def test_a_players_plan_needs_the_gm_only_if_it_drops_wants(stocked):
    def plan(*wants):
        return stocked.outfit(*wants, within="1 day").command

    stocked.do(plan("cup"))
    assert needs(stocked, "Mira", plan("cup", "pot")) == []
    assert needs(stocked, "Mira", plan("pot")) == ["gm"]
    assert "It replaces the party's wish list, which would lose cup." in notes(stocked, plan("pot"))


def test_a_plan_starts_once_and_again_after_its_list_is_dropped(stocked):
    assert cause(stocked, c.DropWishes()) == "No wish list is kept."
    plan = stocked.outfit("cup", within="1 day")
    assert [bool(stocked.start_plan(plan).command) for _ in range(2)] == [True, False]
    assert stocked.start_plan(stocked.outfit("cup", within="2 days")).command
    assert (said(stocked, c.DropWishes()), status(stocked).wishes) == ("The wish list is dropped.", None)
    assert stocked.start_plan(stocked.outfit("cup", within="2 days")).command


def test_a_plan_is_out_of_date_once_its_crafter_takes_another_job(hourly):
    plan = hourly.outfit("cup=2 (make only)", within="2 days", choices={"bad_thing": "injury"})
    assert hourly.check(plan.command) is None
    hourly.do(c.Start(who="Mira", name="bow", price=5))
    assert cause(hourly, plan.command) == "Time or work has moved on since this plan was made."


def test_a_sets_name_is_never_split_into_a_count_and_a_name(hourly):
    hourly.do(c.AddSet(name="2 x kit", wants=["cup=1"]))
    assert read(hourly, "2 x kit")[0] == [("cup", 1)]
