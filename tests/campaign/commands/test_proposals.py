"""Proposing, agreeing, declining and reading the news, and the prices that the GM's word adds."""

import pytest

import craftwright as cw
from craftwright import commands as c
from craftwright.campaign.commands import proposals
from tests.campaign.commands.asking import cause, needs, notes, refusal, said, status

RING = c.Buy(who="Mira", name="ring", price=20)
BUYS = "Mira buys ring for 20 cp."


@pytest.fixture
def mira(hourly):
    return hourly.as_player("Mira")


def news(game):
    return [(answer.text, answer.to) for answer in status(game).answers]


def prices(game):
    return {article.name: article.price for article in game.pack.articles.values()}


def test_a_proposal_is_made_once_and_only_so_many_are_open(mira, monkeypatch):
    monkeypatch.setattr(proposals, "MAX_OPEN", 2)
    assert mira.do(RING).summary == f"Mira proposes (#1): {BUYS} It waits for the GM."
    assert cause(mira, RING) == "You have proposed that already."
    mira.do(c.Buy(who="Mira", name="ring", price=21))
    assert cause(mira, c.Buy(who="Mira", name="ring", price=22)) == "You have 2 proposals open."


def test_only_those_concerned_settle_a_proposal_and_its_owner_withdraws_it(hourly, mira):
    mira.do(RING)
    tobin = hourly.as_player("Tobin")
    for game, command in ((tobin, c.Decline), (tobin, c.Approve), (mira, c.Approve)):
        assert cause(game, command(proposal="1")) == "That proposal is not yours to settle."
    absent = hourly.check(c.Approve(proposal="1", absent="Tobin"))
    assert str(absent) == "Proposal 1 waits for the GM. It needs nothing of Tobin."
    assert said(mira, c.Decline(proposal="1")) == f"Mira withdraws proposal 1: {BUYS}"
    assert news(hourly) == []


def test_a_player_declines_the_gms_price_and_the_gm_is_told(hourly, mira):
    mira.do(RING)
    offer = "Mira buys ring for 30 cp. The GM changed the price from 20 cp to 30 cp."
    told = said(hourly, c.Approve(proposal="1", price=30))
    assert told == f"The GM offers other terms for proposal 1: {offer} It still waits for Mira."
    mira.do(c.Decline(proposal="1"))
    assert news(hourly) == [(f"Mira declines proposal 1: {offer}", ("gm",))]


def test_the_gm_sets_a_price_and_agrees_for_an_absent_player_at_once(hourly, mira):
    mira.do(RING)
    done = hourly.do(c.Approve(proposal="1", price=30, absent="Mira"))
    assert (done.pending, done.summary) == (False, "Mira buys ring #1 for 30 cp.")
    assert news(hourly)[0][0].startswith("The GM agrees to proposal 1 for Mira, who is absent. Mira buys")
    assert prices(hourly) == {"ring": 30}


def test_a_proposal_with_no_price_cannot_be_given_one(hourly, mira):
    mira.do(c.Give(who="Mira", to="stash", coin=10))
    mira.do(c.Give(who="stash", to="Mira", coin=4))
    assert refusal(hourly, c.Approve(proposal="1", price=3)) == ("Proposal 1 has no price.", "price")
    assert hourly.preview(c.Approve(proposal="1")).summary == "The GM agrees to proposal 1."


def test_a_proposal_lapses_when_its_player_leaves_or_a_downtime_opens(hourly, mira):
    hourly.do(c.Start(who="Mira", name="bow", price=30))
    mira.do(c.Work(who="Mira", hours=2))
    mira.do(RING)
    hourly.do(c.OpenDowntime(days=1))
    assert (
        cause(hourly, c.Approve(proposal="1")) == "Proposal 1 has lapsed. A downtime has opened since then."
    )
    assert hourly.check(c.Approve(proposal="2")) is None
    hourly.do(c.Remove(character="Mira", heir="Tobin"))
    assert (
        cause(hourly, c.Approve(proposal="2")) == "Proposal 2 has lapsed. Mira is no longer in the campaign."
    )


def test_a_proposal_lapses_when_its_price_changes(hourly, mira):
    hourly.do(c.SetArticle(name="bow", price=10))
    hourly.do(c.AddArtisan(name="Osric", edu=1, dex=1))
    mira.do(c.Commission(who="Mira", name="bow", by="Osric", seed=1))
    hourly.do(c.EditArtisan(artisan="Osric", fee=2))
    assert cause(hourly, c.Approve(proposal="1")).endswith("The price has changed since it was proposed.")


def test_a_later_due_day_must_be_seen_before_it_is_agreed_to(hourly, mira):
    hourly.do(c.AddArtisan(name="Osric", edu=1, dex=1))
    mira.do(c.Commission(who="Mira", name="bow", by="Osric", price=1))
    (shown,) = status(hourly).proposals
    hourly.do(c.PassTime(days=3))
    stale = hourly.check(c.Approve(proposal="1", terms=shown.terms))
    assert stale.cause == "The terms of proposal 1 have changed since you saw them."
    assert stale.remedy.endswith("It is due on day 5.")


def test_a_lapsed_proposal_comes_back_until_its_player_has_let_it_go(hourly, mira):
    def lose_and_regain_the_coin(between):
        hourly.do(c.Adjust(who="Mira", coin="-490", reason="theft"))
        between()
        hourly.do(c.Adjust(who="Mira", coin="+490", reason="found"))
        return hourly.check(c.Approve(proposal="1"))

    seen = hourly.version + 1
    mira.do(RING)
    assert lose_and_regain_the_coin(lambda: mira.do(c.Dismiss(up_to=seen))) is None
    lapse = lose_and_regain_the_coin(lambda: mira.do(c.Dismiss(up_to=hourly.version)))
    assert lapse.cause == "Proposal 1 has lapsed. Mira has let it go."
    mira.do(RING)
    assert news(hourly) == []


def test_a_lapse_that_was_not_read_is_still_news_after_a_new_proposal(hourly, mira):
    mira.do(RING)
    hourly.do(c.Adjust(who="Mira", coin="-490", reason="theft"))
    assert mira.do(c.Buy(who="Mira", name="pin", price=1)).summary.startswith("Mira proposes (#2)")
    ((text, to),) = news(hourly)
    assert (text.endswith(f"It was: {BUYS}"), to) == (True, ("character:1",))


def test_news_is_read_up_to_an_entry_and_only_by_its_reader(hourly, mira):
    for number in "123":
        mira.do(RING)
        hourly.do(c.Decline(proposal=number))
    first = min(answer.entry for answer in status(hourly).answers)
    assert hourly.as_player("Tobin").do(c.Dismiss()).command is None
    assert said(mira, c.Dismiss(up_to=first)) == "Mira has read the news."
    assert sorted(answer.number for answer in status(hourly).answers) == [2, 3]
    mira.do(c.Dismiss())
    assert (news(hourly), mira.do(c.Dismiss(up_to=first)).command) == ([], None)


def test_an_agreed_price_is_listed_for_one_item_if_that_is_whole_coins(hourly, mira):
    for name, price in (("cup", 12), ("pin", 10), ("rag", 0)):
        purchase = c.Buy(who="Mira", name=name, count=3, price=price)
        promised = [line for line in notes(mira, purchase) if "catalogue" in line]
        assert promised == (
            ["If the GM agrees, the catalogue will list cup at 4 cp from now on."] if name == "cup" else []
        )
        mira.do(purchase)
    assert said(hourly, c.Approve(proposal="1")).endswith("The catalogue now lists cup at 4 cp.")
    for number in "23":
        hourly.do(c.Approve(proposal=number))
    assert prices(hourly) == {"cup": 4}


def test_typing_the_listed_price_needs_no_agreement(workshop):
    def arrows(**order):
        return needs(workshop, "Brand", c.Buy(who="Brand", name="standard arrow", **order))

    assert arrows(price="2.64") == arrows(count=24, price="5.28") == []
    assert arrows(count=24, price="2.64") == ["gm"]
    for price, waits_for in ((24, []), (25, ["gm"])):
        assert needs(workshop, "Brand", c.Start(who="Brand", name="dagger", price=price)) == waits_for


def test_what_is_not_for_sale_needs_the_gm_even_at_its_listed_price(hourly):
    hourly.do(c.SetArticle(name="Shield", price=20))
    hourly.do(c.SetRecipe(name="Shield", ingredients=["Scale"], new={"Scale": 12}, found=["Scale"]))
    assert needs(hourly, "Mira", c.Buy(who="Mira", name="scale", price=12)) == ["gm"]


def test_an_agreed_price_outlasts_a_change_of_pack(hourly, mira):
    mira.do(RING)
    hourly.do(c.Approve(proposal="1"))
    hourly.adopt(cw.File("house.toml", b'extends = "hourly"\nattempt_cost = 2'))
    assert prices(hourly) == {"ring": 20}


def test_a_proposal_comes_to_need_the_gm_if_its_price_is_no_longer_the_listed_one(workshop):
    workshop.as_player("Brand").do(c.Start(who="Brand", name="dagger", price=24, assistants=["Isolde"]))
    assert status(workshop).proposals[0].waits_for == "Isolde"
    workshop.do(c.SetArticle(name="dagger", price=30))
    told = said(workshop.as_player("Isolde"), c.Approve(proposal="1"))
    assert told == "Isolde agrees to proposal 1. It still waits for the GM."


def test_a_design_with_no_price_is_listed_by_its_name_alone(workshop):
    design = {"trade": "metalwork", "materials": 1, "hours": 2}
    shown = notes(workshop.as_player("Brand"), c.Start(who="Brand", name="Pin", design=design, queue=True))
    assert "If the GM agrees, the catalogue will list Pin from now on." in shown


def test_a_delivery_is_news_until_its_own_client_has_read_it(hourly, mira):
    hourly.do(c.AddArtisan(name="Osric", edu=1, dex=1))
    hourly.do(c.Commission(who="Mira", name="pin", by="Osric", price=1, seed=1))
    hourly.do(c.PassTime(days=1))
    assert hourly.preview(c.Dismiss()).summary == "Nothing would change."
    mira.do(c.Dismiss())
    assert status(hourly).deliveries == []


def test_an_answer_from_an_older_file_is_news_for_a_hundred_entries_unless_it_was_the_owners(hourly, mira):
    def told(number):
        with hourly.view() as view:
            return proposals.told_of(view, view.maybe(f"proposal:{number}").model_copy(update={"tell": None}))

    for number, game in (("1", mira), ("2", hourly)):
        mira.do(RING)
        game.do(c.Decline(proposal=number))
    assert (told(1), told(2)) == ((), ("character:1",))
    for _ in range(99):
        mira.do(c.Give(who="Mira", to="Tobin", coin=1))
    assert told(2) == ("character:1",)
    hourly.do(c.PassTime(days=1))
    assert told(2) == ()


def test_the_answer_to_an_accepted_offer_still_says_that_the_price_was_changed(hourly, mira):
    mira.do(RING)
    hourly.do(c.Approve(proposal="1", price=30))
    mira.do(c.Approve(proposal="1"))
    assert news(hourly)[0][0].endswith("The GM changed the price from 20 cp to 30 cp.")


def test_only_a_new_name_at_a_price_in_whole_farthings_is_promised_to_the_catalogue(workshop):
    def promises(name, price, count=None):
        shown = notes(workshop.as_player("Brand"), c.Buy(who="Brand", name=name, price=price, count=count))
        return [line.partition("will list ")[2] for line in shown if "will list" in line]

    assert promises("gong", 3, count=2) == ["gong at 1½d from now on."]
    assert promises("gong", 1, count=3) == promises("gong", 0) == []
    shown = notes(workshop.as_player("Brand"), c.Start(who="Brand", name="dagger", price=25))
    assert not any("will list" in line for line in shown)


def test_returned_time_is_news_until_the_helper_has_read_it(workshop):
    workshop.do(c.OpenDowntime(days=9))
    workshop.do(c.Start(who="Brand", name="dagger", assistants=["Isolde"]))
    workshop.do(c.Abandon(job="dagger"))
    assert workshop.as_player("Brand").do(c.Dismiss()).command is None
    workshop.as_player("Isolde").do(c.Dismiss())
    assert status(workshop).returned_time == []
