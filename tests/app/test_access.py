import pytest

import craftwright as cw
from craftwright import commands as c
from tests.support import who


@pytest.mark.parametrize(
    "command",
    [
        c.Adjust(who="Brand", coin="+5", reason="because"),
        c.Undo(),
        c.Redo(),
        c.OpenDowntime(days=1),
        c.Configure(virtual_only=False),
        c.AddItem(who="Brand", name="dagger"),
        c.AddCharacter(name="Alt"),
        c.EditCharacter(who="Brand", skills={"weaponcraft": 99}),
        c.Work(),
        c.Work(who="Isolde"),
        c.Start(who="Isolde", name="bench"),
        c.Give(who="Isolde", to="Brand", coin=1),
        c.Abandon(job="1"),
        c.EditJob(job="1", first=True),
        c.EditJob(job="2", worked=30),
        c.Buy(who="stash", name="dagger"),
    ],
    ids=lambda command: command.verb,
)
def test_a_player_acts_only_for_their_own_character_and_cannot_adjust_or_undo(workshop, command):
    workshop.do(c.Start(who="Isolde", name="bench"))
    workshop.do(c.Start(who="Brand", name="dagger"))
    with pytest.raises(cw.Forbidden):
        workshop.as_player("Brand").do(command)


def test_a_player_cannot_take_the_gms_seat_or_files(workshop):
    brand = workshop.as_player("Brand")
    for action in (
        lambda: brand.as_player("Isolde"),
        brand.backup,
        brand.export_text,
        lambda: brand.adopt("workshop"),
        lambda: brand.read("x.csv"),
    ):
        with pytest.raises(cw.Forbidden):
            action()


@pytest.mark.parametrize(
    "command",
    [
        c.Start(who="Brand", name="dagger", stars=5),
        c.Start(who="Brand", name="dagger", modifier=10),
        c.Start(who="Brand", name="dagger", shift=1),
        c.Start(who="Brand", name="dagger", price="£9"),
        c.Start(who="Brand", name="dagger", design={"hours": 1}),
        c.Start(who="Brand", name="dagger", worked=30),
        c.Work(who="Brand", seed=1),
        c.Sell(who="Brand", item="spear", price="£5"),
        c.Buy(who="Brand", name="lance", price=0),
        c.Hire(name="Tam", ml=90, wage=0),
        c.AddWorkshop(name="Mine", stars=5),
        c.Give(who="stash", to="Brand", coin=1),
        c.EditJob(job="1", modifier=20),
    ],
    ids=lambda command: command.verb,
)
def test_what_is_the_gms_to_set_waits_as_a_proposal(workshop, command):
    for each in (
        c.AddItem(who="Brand", name="spear"),
        c.Give(who="Isolde", to="stash", coin=5),
        c.Start(who="Brand", name="dagger"),
    ):
        workshop.do(each)

    def snapshot():
        return (
            workshop.status().model_dump(exclude={"card", "version", "proposals"}),
            workshop.forecast("1").eml,
            workshop.items().items,
        )

    brand, before = workshop.as_player("Brand"), snapshot()
    assert brand.do(command).proposed
    assert snapshot() == before
    with pytest.raises(cw.Forbidden):
        brand.do(c.Approve(proposal="1"))
    workshop.do(c.Approve(proposal="1"))
    assert (snapshot() != before, workshop.status().proposals) == (True, [])


def test_ordinary_work_needs_no_ones_leave(workshop):
    workshop.do(c.Configure(free_time=True))
    brand = workshop.as_player("Brand")
    for command in (
        c.Start(who="Brand", name="dagger"),
        c.Work(who="Brand", choices={"fast": 0}),
        c.Buy(who="Brand", name="club"),
        c.Give(who="Brand", to="stash", item="dagger"),
    ):
        assert not brand.do(command).proposed


def test_assisting_needs_the_assistants_consent_as_well_as_any_word_of_the_gms(workshop):
    workshop.as_player("Brand").do(c.Start(who="Brand", name="dagger", assistants=["Isolde"], modifier=5))
    workshop.do(c.Approve(proposal="1"))
    assert (workshop.status().proposals[0].waits_for, who(workshop, "Brand").jobs) == ("Isolde", [])
    workshop.as_player("Isolde").do(c.Approve(proposal="1"))
    assert workshop.forecast("dagger").eml == 82


def test_what_a_source_suits_is_proposed_and_can_be_declined(hourly):
    assert hourly.as_player("Mira").do(c.AddSource(name="Wood", suits=["sword"])).proposed
    with pytest.raises(cw.Forbidden):
        hourly.as_player("Tobin").do(c.Decline(proposal="1"))
    hourly.do(c.Decline(proposal="1"))
    assert (hourly.status().sources, hourly.status().proposals) == ([], [])


def test_a_shift_after_the_roll_is_proposed_but_no_shift_is_not(workshop):
    workshop.do(c.Start(who="Brand", name="dagger", fate=True))
    workshop.do(c.Work(who="Brand", dice="90"))
    brand = workshop.as_player("Brand")
    assert brand.do(c.Answer(who="Brand", answer="2")).proposed
    assert not brand.do(c.Answer(who="Brand", answer="0")).proposed
    assert "moved on" in str(workshop.check(c.Approve(proposal="1")))


def test_a_players_correction_waits_for_the_gm(hourly):
    hourly.do(c.Configure(free_time=True))
    hourly.do(c.Start(who="Mira", name="bow", price=50))
    mira = hourly.as_player("Mira")
    mira.do(c.Work(who="Mira", hours=1, dice="3,3"))
    assert mira.do(c.Correct(who="Mira", dice="6,6")).proposed
    hourly.do(c.Approve(proposal="1"))
    assert who(hourly, "Mira").jobs[0].progress == "5 of 50 cp"
    assert hourly.verify()


def test_the_gm_can_require_virtual_dice(hourly):
    hourly.do(c.Start(who="Mira", name="bow", price=50))
    hourly.do(c.Work(who="Mira", hours=1, real=True))
    hourly.do(c.Configure(virtual_only=True))
    mira = hourly.as_player("Mira")
    for command in (
        c.Work(who="Mira", dice="6,6"),
        c.Work(who="Mira", outcomes="success"),
        c.Answer(who="Mira", answer="6,6"),
        c.Answer(who="Mira", answer="success"),
    ):
        assert isinstance(mira.check(command), cw.Forbidden)
    mira.do(c.Answer(who="Mira", answer="virtual"))
    assert who(hourly, "Mira").hours_worked == 1


def test_the_gm_can_agree_to_a_sale_at_another_price(workshop):
    workshop.do(c.AddItem(who="Brand", name="spear"))
    brand, sale = workshop.as_player("Brand"), c.Sell(who="Brand", item="spear", price="£5")
    brand.do(sale)
    assert "already" in str(brand.check(sale))
    workshop.do(c.Approve(proposal="1", price="2s"))
    brand.do(c.Approve(proposal="1"))
    assert who(workshop, "Brand").coin == 264
