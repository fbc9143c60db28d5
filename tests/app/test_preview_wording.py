"""Previews and proposals say what will really happen, in words that a player can follow."""

import pytest

import craftwright as cw
from craftwright import commands as c
from tests.support import SMITH, ok


def cup(campaign, dice, price=6):
    campaign.do(c.Start(who="Mira", name="cup", price=price))
    campaign.do(c.Work(who="Mira", dice=dice))


def told(campaign, command):
    return " ".join(campaign.preview(command).lines)


def test_hours_saved_in_a_closed_downtime_are_not_said_to_come_back(hourly):
    hourly.do(c.OpenDowntime(days=5))
    cup(hourly, ",".join(["4,4"] * 8), price=8)
    fix = c.Correct(who="Mira", dice="6,6", roll=1)
    assert "Mira gets back" in told(hourly, fix)
    hourly.do(c.CloseDowntime())
    assert "gets back" not in told(hourly, fix)
    assert "less than the log says" in told(hourly, fix)


def test_a_reopened_job_is_not_said_to_start(hourly):
    cup(hourly, "6,6,4,4")
    lines = hourly.preview(c.Correct(who="Mira", dice="3,3", roll=1)).lines
    assert "Mira's work on cup is reopened." in lines and "starts" not in " ".join(lines)


def test_a_proposed_correction_names_the_job_and_both_rolls(workshop):
    workshop.do(c.Start(who="Brand", name="dagger", assistants=["Isolde"]))
    workshop.do(c.Work(who="Brand", dice="35", choices=cw.Choices(fast=3)))
    workshop.as_player("Brand").do(c.Correct(who="Brand", dice="100", then=["0"]))
    (proposal,) = workshop.status().proposals
    assert proposal.summary == "Brand's roll 1, for Dagger, changes from 35 to 100."
    assert proposal.lines[0].startswith("Before:") and "35" in proposal.lines[0]
    after = next(line for line in proposal.lines if line.startswith("After:"))
    assert "100" in after and "critical failure" in after.lower()
    assert len(set(proposal.lines)) == len(proposal.lines)


def test_a_commission_to_mend_says_that_the_item_is_left(workshop):
    workshop.do(c.AddArtisan(name="Osric", skills=SMITH))
    workshop.do(c.AddItem(who="Brand", name="broadsword"))
    workshop.do(c.Damage(who="Brand", item="broadsword"))
    text = told(workshop, c.Commission(who="Brand", mend="broadsword", by="Osric"))
    assert "Brand leaves Broadsword" in text and "with Osric to be mended." in text


def test_a_lapse_says_what_changed(workshop):
    workshop.do(c.AddItem(who="Brand", name="broadsword"))
    workshop.do(c.Damage(who="Brand", item="broadsword"))
    workshop.as_player("Brand").do(c.Sell(who="Brand", item="broadsword", price=90))
    workshop.do(c.Damage(who="Brand", item="broadsword"))
    with pytest.raises(cw.Illegal, match=r"now take Broadsword \(.+\), instead of Broadsword \(.+\)"):
        workshop.do(c.Approve(proposal="1"))


def test_a_job_and_its_item_are_not_given_two_numbers(hourly):
    cup(hourly, "6,6,4,4")
    hourly.do(c.Give(who="Mira", to="Tobin", item="cup"))
    cause = hourly.check(c.Correct(who="Mira", dice="3,3", roll=1)).cause
    assert "the finished cup now belongs to Tobin" in cause and "#" not in cause


def test_a_proposed_price_has_its_unit_and_an_unknown_proposal_lists_the_open_ones(hourly):
    cup(hourly, "6,6,4,4")
    hourly.as_player("Mira").do(c.Sell(who="Mira", item="cup", price=90))
    assert "For the GM to allow: price 90 cp." in hourly.status().proposals[0].lines
    assert hourly.check(c.Approve(proposal="99")).remedy == "Give the number of an open one: 1."


def test_a_preview_of_closing_one_downtime_does_not_close_the_next(hourly):
    hourly.do(c.OpenDowntime(days=3))
    shown = hourly.preview(c.CloseDowntime())
    hourly.do(c.CloseDowntime(), terms=shown.terms)
    hourly.do(c.OpenDowntime(days=3))
    with pytest.raises(cw.Illegal, match="Things have changed"):
        hourly.do(c.CloseDowntime(), terms=shown.terms)
    assert hourly.status().downtime


def test_proposed_work_says_that_it_has_costs_and_a_product(hourly):
    hourly.do(c.Start(who="Mira", name="bow", price=100))
    hourly.as_player("Mira").do(c.Work(who="Mira"))
    (share,) = hourly.status().proposals[0].shares
    assert (share.takes[1:], share.gives) == (
        ["Any materials and coin that the work uses"],
        ["Progress on bow"],
    )


def test_the_gms_own_offer_does_not_ask_the_gm_to_agree(hourly):
    hourly.as_player("Mira").do(c.Start(who="Mira", name="bow", price=100))
    assert "For the GM to allow" in hourly.status().proposals[0].detail
    hourly.do(c.Approve(proposal="1", price=60))
    assert [line for line in hourly.status().proposals[0].lines if "GM" in line] == []


def test_dice_for_a_test_after_the_downtime_are_not_said_to_lack_hours_now(workshop):
    workshop.do(c.OpenDowntime(days=14))
    workshop.do(c.Start(who="Brand", name="broadsword"))
    with pytest.raises(cw.Malformed, match="would stop before they were needed"):
        workshop.do(c.Work(who="Brand", dice="35,2,9"))


def test_a_summary_is_not_repeated_under_itself(hourly):
    assert ok(f"-c {hourly.path} character remove Mira --heir Tobin").count("leaves the campaign") == 1


@pytest.mark.parametrize(
    ("right", "said"), [("35", "earns 4 diamonds, instead of 3"), ("52", "follow from the corrected roll")]
)
def test_correcting_the_test_of_an_unfinished_job_is_said_to_matter(workshop, right, said):
    workshop.do(c.Start(who="Brand", name="dagger"))
    workshop.do(c.Work(who="Brand", dice="51", real=True))
    fix = c.Correct(who="Brand", dice=right)
    assert said in told(workshop, fix)
    assert said in " ".join(workshop.do(fix).lines)


def test_work_with_real_dice_until_it_is_done_has_one_figure_for_its_hours(workshop):
    workshop.do(c.Start(who="Brand", name="dagger"))
    (share,) = workshop.as_player("Brand").preview(c.Work(who="Brand", real=True)).shares
    assert [phrase.startswith("About") for phrase in share.takes if "hours" in phrase] == [True]
