"""Whether a command is refused, carried out, proposed or shown again, by who gives it and what they saw."""

import pytest

import craftwright as cw
from craftwright import commands as c
from craftwright.app.previews.preview import Changed
from craftwright.app.running import AT_ONCE, decide
from craftwright.campaign.state.records import GM
from craftwright.campaign.state.rehearsal import Rehearsal

MIRA = "character:1"
GIFT, WITHDRAWAL = c.Give(who="Mira", to="stash", coin=1), c.Give(who="stash", to="Mira", coin=1)


@pytest.fixture(scope="module")
def party(tmp_path_factory):
    party = cw.Campaign.new(tmp_path_factory.mktemp("party") / "party.craft", "hourly")
    for name in ("Mira", "Tobin", "Gone"):
        party.do(c.AddCharacter(name=name, edu=0, dex=0, coin=9 if name == "Mira" else 0))
    party.do(c.Remove(character="Gone"))
    party.do(GIFT)
    return party


@pytest.mark.parametrize(
    ("seat", "command", "cause"),
    [
        (MIRA, c.Undo(), "Only the GM can do that."),
        (MIRA, c.EditCharacter(who="Mira", edu=3), "Only the GM can"),
        (MIRA, c.BuyMaterials(who="Tobin", amount=1), "You act only for Mira."),
        ("character:3", c.AddSource(name="Wood"), "Your character is no longer in the campaign."),
        ("character:4", c.AddSource(name="Wood"), "Your character is no longer in the campaign."),
    ],
)
def test_a_seat_is_told_why_it_may_not_give_a_command(party, seat, command, cause):
    with party.view() as view, pytest.raises(cw.Forbidden, match=cause):
        decide(view, seat, command)


@pytest.mark.parametrize(
    ("seat", "command", "shown", "verb"),
    [
        (MIRA, GIFT, None, "give"),
        (MIRA, GIFT, AT_ONCE, "give"),
        (MIRA, WITHDRAWAL, None, "propose"),
        (GM, WITHDRAWAL, None, "give"),
        (GM, WITHDRAWAL, AT_ONCE, "give"),
    ],
)
def test_only_what_needs_agreement_becomes_a_proposal(party, seat, command, shown, verb):
    with party.view() as view:
        assert decide(view, seat, command, shown)[0] == verb


@pytest.mark.parametrize(
    ("seat", "command", "shown"), [(MIRA, WITHDRAWAL, AT_ONCE), (MIRA, GIFT, "stale"), (GM, GIFT, "stale")]
)
def test_a_command_is_shown_again_if_it_is_not_what_was_accepted(party, seat, command, shown):
    with party.view() as view, pytest.raises(Changed):
        decide(view, seat, command, shown)


def test_a_command_goes_ahead_on_the_terms_of_its_preview(party):
    for command, verb in ((GIFT, "give"), (WITHDRAWAL, "propose")):
        terms = party.as_player("Mira").preview(command).terms
        with party.view() as view:
            assert decide(view, MIRA, command, terms)[0] == verb


def test_a_command_with_no_dice_to_use_is_a_dry_run(party):
    with party.view() as view:
        assert [decide(view, GM, GIFT, None, dice)[1].dry_run for dice in (None, Rehearsal())] == [
            True,
            False,
        ]
