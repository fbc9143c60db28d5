"""The wish list follows what the party really has, keeps its deadline, and tells time from money."""

import html
import re

import pytest

import craftwright as cw
from craftwright import commands as c
from tests.app.test_outfit import INJURY, party
from tests.support import data, who
from tests.web.serving import client_for, hidden


def hows(plan):
    return [line.how for line in plan.lines]


def test_what_was_finished_late_is_not_bought_again(workshop):
    workshop.start_plan(workshop.outfit("dagger (make only)", within="1 day", no_helpers=True))
    workshop.do(c.Work(who="Brand", seed=1))
    assert workshop.items().items[0].day > 2
    plan = workshop.outfit()
    assert (hows(plan), plan.command.steps) == (["have"], ())
    assert plan.card.lead == "The party has everything on the list."


def test_a_thing_that_the_gm_hands_over_takes_its_job_off_the_queue():
    game = party([1], days=20)
    game.start_plan(game.outfit("bow=60 (make only)", "helm=30 (make only)", choices=INJURY))
    game.do(c.AddItem(who="Mira", name="Helm", value=30))
    assert game.status().wishes.have == 1
    game.start_plan(game.outfit())
    assert [job.name for job in who(game, "Mira").jobs] == ["bow"]


def test_a_cheap_thing_does_not_pass_for_a_dear_one():
    game = party([1], days=20)
    game.do(c.AddItem(who="Mira", name="bow", value=5))
    game.do(c.Start(who="Mira", name="bow", price=5))
    assert hows(game.outfit("bow=300", within="1 day")) == ["buy"]
    assert sorted(hows(game.outfit("3 x bow=5", within="1 h", confidence=0.01))) == ["buy", "have", "make"]


def test_each_thing_goes_to_the_want_that_only_it_can_serve():
    game = party([1])
    game.do(c.AddItem(who="Mira", name="bow", value=300))
    game.do(c.AddItem(who="Mira", name="bow", value=5))
    assert hows(game.outfit("bow=5", "bow=300")) == ["have", "have"]


def test_a_thing_for_someone_must_be_theirs_or_come_from_the_stash():
    game = party([1, 0])
    game.do(c.AddItem(who="Mira", name="cup", value=5))
    assert hows(game.outfit("cup=5 (for Tobin)")) != ["have"]
    game.do(c.AddItem(who="stash", name="cup", value=15, count=3))
    game.start_plan(game.outfit("cup=5 (for Tobin)", "2 x cup=5 (for Mira)"))
    held = [sum(item.count for item in game.items(name).items) for name in ("Mira", "Tobin", "stash")]
    assert (held, game.status().wishes.have, who(game, "Mira").coin) == ([2, 1, 1], 3, 500)


def test_arrows_are_counted_and_missed_once_they_are_used(workshop):
    workshop.start_plan(workshop.outfit("24 x standard arrow (for Brand)", within="1 h"))
    workshop.do(c.Give(who="Brand", to="Isolde", item="standard arrow", count=5))
    assert (workshop.status().wishes.have, workshop.status().wishes.wanted) == (1, 2)


@pytest.mark.parametrize(
    ("wants", "options"),
    [(["bow=60", "cup=5"], {}), (["cup=5"], {"add": True})],
    ids=["typed again", "added"],
)
def test_adding_a_line_leaves_the_deadline_where_it_is(wants, options):
    game = party([1], days=30)
    game.start_plan(game.outfit("bow=60", within="10 days"))
    game.do(c.Work(who="Mira", hours=16, seed=1))
    game.start_plan(game.outfit(*wants, **options))
    assert (game.status().wishes.due_day, game.status().wishes.wanted) == (11, 2)
    moved = game.outfit(within="10 days")
    assert "It moves the deadline from the end of day 10 to the end of day 12." in moved.card.notes
    assert game.outfit(within="day 20").due_day == 21


def test_the_form_does_not_send_the_old_length_of_time_again():
    game = party([1], days=30)
    game.start_plan(game.outfit("bow=60", within="10 days"))
    page = client_for(game)[0].get("/outfit").text
    assert "keep the deadline, which is the end of day 10" in page
    assert 'value="10 days"' not in page


def test_a_deadline_does_not_depend_on_how_far_someone_else_has_got():
    game = party([1, 0], days=30)
    game.do(c.Start(who="Mira", name="cart", price=400, choices=cw.Choices(**INJURY)))
    game.do(c.Work(who="Mira", hours=80, seed=1))
    seats = game, game.as_player("Tobin"), game.as_player("Mira")
    assert [seat.outfit("cup=5", within="4 days").due_day for seat in seats] == [5, 5, 15]


def test_a_list_leaves_the_status_once_its_day_is_past():
    game = party([1])
    game.start_plan(game.outfit("bow=60"))
    game.do(c.CloseDowntime())
    assert str(game.status().wishes) == "Time ran out at the end of day 4. The party has 0 of 1."
    game.do(c.OpenDowntime(days=1))
    game.do(c.CloseDowntime())
    assert game.status().wishes is None
    assert "It was due by the end of day 4" in client_for(game)[0].get("/outfit").text
    game.start_plan(game.outfit(within="20 days"))
    assert game.status().wishes.due_day == 26


def test_an_unrelated_job_does_not_claim_the_partys_coin():
    game = party([1, 0], coin=40)
    game.do(c.Start(who="Mira", name="coach", price=1000))
    plan = game.outfit("knife=25 (for Tobin)", within="1 h")
    assert (hows(plan), plan.p_ready) == (["buy"], 1)


def test_an_unrelated_job_takes_time_but_none_of_the_budget():
    game = party([1], days=60)
    asked = {"budget": 12, "confidence": 0.1, "choices": INJURY}
    alone = game.outfit("knife=25 (make only)", **asked)
    game.do(c.Start(who="Mira", name="cart", price=200, choices=cw.Choices(**INJURY)))
    assert 0.1 < alone.p_money < 0.9
    assert game.outfit("knife=25 (make only)", **asked).p_money == pytest.approx(alone.p_money)


def test_a_plan_over_its_budget_is_still_in_time():
    plan = party([1]).outfit("bow=60", within="1 h", budget=48)
    assert (plan.p_in_time, plan.p_money, plan.p_ready, plan.more_coin) == (1, 0, 0, 12)
    assert plan.card.lead.startswith(
        "This plan is done by the end of day 1. It costs 60 cp. That is 12 cp over"
    )


def test_every_row_of_the_trade_off_can_be_picked_and_started():
    game, wants = party([1, 0], days=4), ("bow=85 (make only)", "shield=45", "helm=30")
    best = game.outfit(*wants, confidence=0.999)
    assert not best.reaches
    assert len(best.tradeoffs) > 1
    for row in best.tradeoffs:
        plan = game.outfit(*wants, confidence=0.999, pick=row.pick)
        assert (plan.p_ready, plan.mean_cost) == pytest.approx((row.p_ready, row.mean_cost))
        game.start_plan(plan)
        assert game.status().wishes.p_ready == pytest.approx(row.p_ready, abs=1e-8)
        assert game.outfit().mean_cost <= row.mean_cost + 1e-6
        game.do(c.Undo())
    with pytest.raises(cw.Illegal, match="There is no plan 9"):
        game.outfit(*wants, pick=9)


def test_a_row_can_be_picked_at_the_terminal_and_on_the_page():
    game = party([1])
    last = game.outfit("bow=60").tradeoffs[-1].pick
    assert data(f"-c {game.path} outfit bow=60 --pick {last}")["lines"][0]["how"] == "buy"
    client = client_for(game)[0]
    page = client.get("/outfit", params={"plan": "1", "wants": "bow=60"}).text
    link = html.unescape(re.search(rf'href="([^"#]*)#result">See plan {last}', page)[1])
    client.post(f"/outfit{link}", data=hidden(client.get(f"/outfit{link}").text, "start"))
    assert [item.name for item in game.items().items] == ["bow"]


def test_a_much_cheaper_plan_that_is_nearly_as_likely_is_pointed_out():
    game = party([1, 0])
    plan = game.outfit("bow=75 (make only, for Mira)", "knife=26", choices=INJURY)
    cheap = plan.tradeoffs[0]
    assert (plan.reaches, hows(plan)) == (False, ["make", "buy"])
    assert plan.p_ready - 0.02 < cheap.p_ready < plan.p_ready
    assert any(note.startswith("Plan 1 is nearly as likely") for note in plan.card.notes)


def test_changing_a_lines_terms_keeps_the_deadline_and_drops_nothing():
    game = party([1], days=20)
    game.start_plan(game.outfit("bow=60", within="5 days"))
    plan = game.outfit("Bow=60 (for Mira)")
    assert plan.due_day == game.outfit().due_day
    assert "It changes what the wish list asks of bow." in plan.card.notes
    assert not any("would lose" in note for note in plan.card.notes)


def test_an_artisan_is_planned_for_where_the_market_has_nothing_to_sell():
    game = party([1], days=20)
    game.do(c.AddArtisan(name="Osric", edu=2, dex=2, fee="0.1"))
    game.do(c.SetMarket(pays="50%", takes=3, goods=False))
    plan = game.outfit("bow=60")
    assert [line.who for line in plan.lines] == ["Osric"]
    game.start_plan(plan)
    assert game.status().wishes.have == 1


def test_a_plan_that_lacks_materials_does_not_blame_the_purse():
    game = party([1], days=20, friendly=False)
    card = game.outfit("bow=60 (make only)").card
    assert "The chance that the materials last is 0%." in card.lead
    assert "Materials are not sold here" in " ".join(card.notes)


def test_a_budgets_shortfall_says_what_was_already_spent():
    game = party([1], days=20)
    game.start_plan(game.outfit("bow=60", within="1 h"))
    lead = game.outfit("helm=30", add=True, budget=10).card.lead
    assert "That is 80 cp over the budget, counting the 60 cp already spent." in lead
