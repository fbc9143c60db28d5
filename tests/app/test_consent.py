import re

import pytest

import craftwright as cw
from craftwright import commands as c
from tests.support import ok, who


@pytest.fixture
def mira(hourly):
    mira = hourly.as_player("Mira")
    mira.do(c.Buy(who="Mira", name="ring", price="2 gp"))
    return mira


def test_another_price_goes_back_to_the_player(hourly, mira):
    shown = hourly.status().proposals[0]
    assert hourly.do(c.Approve(proposal="1", price="4 gp")).pending
    (offer,) = hourly.status().proposals
    assert (offer.waits_for, who(hourly, "Mira").coin) == ("Mira", 500)
    assert offer.detail.startswith("Mira buys ring for 400 cp")
    assert "have changed" in str(mira.check(c.Approve(proposal="1", terms=shown.terms)))
    mira.do(c.Approve(proposal="1", terms=offer.terms))
    assert who(hourly, "Mira").coin == 100
    assert [(a.to, a.text[:11]) for a in hourly.status().answers] == [(("gm",), "Mira agrees")]


def test_the_same_price_in_other_coins_is_no_change(hourly, mira):
    hourly.do(c.Approve(proposal="1", price="20 sp"))
    assert who(hourly, "Mira").coin == 300


def test_a_price_that_cannot_be_paid_is_refused(hourly, mira):
    assert "needs 1,900 cp" in str(hourly.check(c.Approve(proposal="1", price="19 gp")))


def test_a_helper_agrees_again_to_another_price(workshop):
    workshop.as_player("Brand").do(c.Start(who="Brand", name="dagger", price="30d", assistants=["Isolde"]))
    workshop.as_player("Isolde").do(c.Approve(proposal="1"))
    workshop.do(c.Approve(proposal="1", price="3s"))
    assert workshop.status().proposals[0].waits_for == "Brand and Isolde"


def test_agreeing_for_an_absent_player_is_its_own_act(hourly, mira):
    hourly.do(c.Approve(proposal="1", price="4 gp"))
    assert "absent player" in str(hourly.check(c.Approve(proposal="1")))
    assert isinstance(hourly.as_player("Tobin").check(c.Approve(proposal="1", absent="Mira")), cw.Forbidden)
    ok("-c hourly.craft approve 1 --for Mira")
    assert "for Mira, who is absent" in hourly.status().answers[0].text
    assert who(hourly, "Mira").coin == 100


def test_an_answer_is_news_until_its_hearer_dismisses_it(hourly, mira):
    hourly.do(c.Decline(proposal="1"))
    hourly.do(c.PassTime(days=1))
    assert hourly.status().answers[0].text.startswith("The GM declines proposal 1")
    mira.do(c.Give(who="Mira", to="Tobin", coin=1))
    hourly.do(c.Dismiss())
    (answer,) = hourly.status().answers
    assert answer.text in str(mira.status().card) and answer.text not in str(hourly.status().card)
    mira.do(c.Buy(who="Mira", name="pin", price=1))
    hourly.do(c.Decline(proposal="2"))
    mira.do(c.Dismiss(up_to=answer.entry))
    assert [each.number for each in hourly.status().answers] == [2]
    assert "declines proposal 2" in hourly.do(c.Undo()).summary


def test_reading_an_answer_is_not_in_the_log(hourly, mira):
    hourly.do(c.Decline(proposal="1"))
    log, feed = hourly.log(limit=2), hourly.events()
    mira.do(c.Dismiss())
    assert not hourly.status().answers
    assert (hourly.log(limit=2), hourly.events()) == (log, feed)


def test_what_cannot_be_carried_out_lapses(hourly, mira):
    mira.do(c.Give(who="Mira", to="Tobin", coin=400))
    assert (hourly.status().proposals, hourly.status().answers[0].lapsed) == ([], True)
    assert "has lapsed" in str(hourly.check(c.Approve(proposal="1")))
    hourly.do(c.Undo())
    assert len(hourly.status().proposals) == 1
    hourly.do(c.Redo())
    mira.do(c.Buy(who="Mira", name="pin", price=1))
    mira.do(c.Give(who="Mira", to="stash", materials=1))
    hourly.do(c.Give(who="Tobin", to="Mira", coin=400))
    assert [p.number for p in hourly.status().proposals] == [2]
    assert hourly.verify()


def test_proposed_work_does_not_lapse_while_it_can_be_done(hourly):
    hourly.do(c.Start(who="Mira", name="bow", price=50))
    hourly.as_player("Mira").do(c.Work(who="Mira", hours="2 days", seed=1))
    assert len(hourly.status().proposals) == 1


@pytest.mark.parametrize(
    ("command", "said"),
    [
        (c.Sell(who="Isolde", item="item:1", price=1), "belongs to Brand"),
        (c.Sell(who="Brand", item="item:11", price=1), "Item #11 is no longer here"),
        (c.Give(who="Brand", to="character:9", coin=1), "Character #9 is no longer here"),
        (c.Abandon(job="job:4"), "Job #4 is no longer here"),
        (c.Approve(proposal="proposal:4"), "Proposal #4 is no longer here"),
        (c.Work(who="workshop:1"), "Forge is no character"),
    ],
)
def test_a_refusal_shows_no_record_id(workshop, command, said):
    workshop.do(c.AddItem(who="Brand", name="spear"))
    refusal = str(workshop.check(command))
    assert said in refusal
    assert not re.search(r"[a-z]:\d", refusal)


def test_a_proposal_lapses_when_its_listed_price_moves(hourly):
    hourly.do(c.SetArticle(name="cup", price=10))
    hourly.do(c.AddArtisan(name="Odo", edu=1, dex=1))
    assert hourly.as_player("Mira").do(c.Commission(who="Mira", by="Odo", name="cup", seed=1)).proposed
    assert len(hourly.status().proposals) == 1
    hourly.do(c.SetArticle(name="cup", price=90))
    assert "price has changed" in str(hourly.check(c.Approve(proposal="1")))
