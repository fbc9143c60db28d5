import shutil
from pathlib import Path

import pytest

import craftwright as cw
from craftwright import commands as c
from tests.support import SMITH, state, who
from tests.web.serving import client_for, confirm, submit


@pytest.fixture(params=["hourly", "workshop"])
def town(request):
    campaign = request.getfixturevalue(request.param)
    figures = {"edu": 1, "dex": 1} if request.param == "hourly" else {"skills": SMITH}
    campaign.do(c.AddCharacter(name="Ann", coin=300, **figures))
    campaign.do(c.AddArtisan(name="Osric", fee="1.5", **figures))
    return campaign


def order(**more):
    return c.Commission(**{"who": "Ann", "name": "Dagger", "by": "Osric", "price": 40, "seed": 1} | more)


def test_a_commission_takes_the_fee_and_none_of_the_partys_time(town):
    town.do(order())
    status, item = town.status(), town.item("1").item
    assert (status.day, who(town, "Ann").coin) == (1, 240)
    assert (item.state, item.value, item.quality) == (f"on order, due on day {item.due}", None, None)
    assert [each.due for each in status.on_order] == [item.due]


def test_an_item_on_order_is_out_of_reach_until_it_is_due(town):
    town.do(order())
    sale = c.Sell(who="Ann", item="1", price=1)
    for command in (sale, c.Use(who="Ann", item="1"), c.Give(who="Ann", to="stash", item="1")):
        with pytest.raises(cw.Illegal, match="on order"):
            town.do(command)
    town.do(c.PassTime(days=town.item("1").item.due - 1))
    assert town.item("1").item.value is not None
    town.do(sale)


def test_commissions_wait_for_earlier_ones(hourly):
    hourly.do(c.AddCharacter(name="Ann", edu=0, dex=0, coin=300))
    hourly.do(c.AddArtisan(name="Osric", edu=1, dex=1))
    for _ in range(3):
        hourly.do(order())
    first, _, last = (item.due - 1 for item in hourly.items("Ann").items)
    assert first < last <= 3 * first


def test_an_artisan_mends_an_item_until_it_is_whole(town):
    town.do(c.AddItem(who="Ann", name="Dagger", value=20))
    damage = {"condition": "dented"} if town.status().ruleset == "hourly" else {"points": 2}
    town.do(c.Damage(who="Ann", item="1", **damage))
    town.do(order(name=None, price=None, mend="1"))
    town.do(c.PassTime(days=town.item("1").item.due - 1))
    # One and a half times a quarter of 20, or times two tenths of the listed 24; each is rounded up.
    fee = 8 if town.status().ruleset == "hourly" else 7.25
    assert (town.item("1").item.damaged, who(town, "Ann").coin) == (False, 300 - fee)


def test_a_players_own_price_waits_for_the_gm(town):
    assert town.as_player("Ann").do(order(seed=None)).proposed
    assert who(town, "Ann").coin == 300


@pytest.mark.parametrize("change", [{"price": 400}, {"name": None}, {"mend": "1"}, {"by": "Nobody"}])
def test_a_refused_commission_changes_nothing(town, change):
    before = state(town)
    with pytest.raises(cw.Refusal):
        town.do(order(**change))
    assert state(town) == before


def test_the_pages_add_an_artisan_and_order_from_them(hourly):
    client, _ = client_for(hourly)
    submit(client, "/desk", "add-artisan", name="Osric", edu="1", dex="1")
    confirm(client, submit(client, "/items", "commission", who="Mira", name="Bow", by="Osric", price="100"))
    assert "It is on order" in client.get("/items/1").text
    assert "Remove Osric" in client.get("/desk").text


def add_bob(campaign):
    figures = {"edu": 1, "dex": 1} if campaign.status().ruleset == "hourly" else {"skills": SMITH}
    campaign.do(c.AddCharacter(name="Bob", coin=3000, **figures))


def work_days(campaign, name, days):
    """Keep someone busy for exactly so many days."""
    campaign.do(c.Adjust(who=name, hours=f"+{days} days", reason="errands"))


def due_day(campaign, name="Ann"):
    return campaign.items(name).items[-1].due


def news(campaign):
    return [each.text for each in campaign.status(forecasts=False).deliveries]


def test_the_preview_gives_the_fee_and_the_day_that_is_then_promised(town):
    preview = town.preview(order(seed=None))
    town.do(order(seed=None))
    assert preview.coin == {"Ann": -60}
    assert f"due on day {due_day(town)}." in preview.summary


def test_the_promised_day_depends_on_no_one_else(town):
    add_bob(town)
    town.do(c.OpenDowntime(days=90))
    alone = town.preview(order()).summary
    work_days(town, "Bob", 20)
    town.do(order(who="Bob"))
    assert town.preview(order()).summary == alone
    town.do(order())
    assert due_day(town, "Bob") == due_day(town) + 20


def test_another_players_days_do_not_bring_a_delivery_but_the_clients_own_do(town):
    add_bob(town)
    town.do(c.OpenDowntime(days=90))
    town.do(order())
    due = due_day(town)
    work_days(town, "Bob", 80)
    assert (due_day(town), news(town)) == (due, [])
    work_days(town, "Ann", due - 1)
    assert due_day(town) is None and len(news(town)) == 1


def test_nothing_stored_tells_how_it_will_come_out(town):
    town.do(order(seed=None))
    with town.view() as view:
        stored = view.storage.document("item:1")
    assert stored.keys() <= {"id", "name", "owner", "maker", "day", "how", "due", "commission"}
    assert "seed" not in stored["commission"]


def test_a_delivery_is_in_the_log_and_the_report_and_is_news_until_it_is_dismissed(town):
    town.do(c.OpenDowntime(days=90))
    town.do(order())
    due = due_day(town)
    done = town.do(c.CloseDowntime())
    [text] = news(town)
    assert text.startswith("Osric delivers Dagger to Ann") and text in done.lines
    assert text in town.log().model_dump_json()
    assert f"Day {due}: {text}" in town.report().model_dump_json()
    town.do(c.Dismiss())
    assert news(town) == [text]
    town.as_player("Ann").do(c.Dismiss())
    town.do(c.PassTime(days=1))
    assert news(town) == []
    town.verify()


def test_undo_takes_a_delivery_back_and_redo_brings_the_same_item(town):
    town.do(order(seed=None))
    due = due_day(town)
    town.do(c.PassTime(days=90))
    delivered = town.item("1").item
    town.do(c.Undo())
    assert (due_day(town), news(town)) == (due, [])
    town.do(c.Redo())
    assert town.item("1").item == delivered


def test_an_order_can_be_undone_after_another_player_has_acted(town):
    add_bob(town)
    first = town.do(order()).command
    town.do(order(who="Bob"))
    town.do(c.Undo(command=first))
    assert who(town, "Ann").coin == 300


def test_an_order_is_made_as_agreed_even_if_the_artisan_has_left(town):
    town.do(order())
    town.do(c.PassTime(days=90))
    expected = town.item("1").item
    town.do(c.Undo())
    town.do(c.Remove(artisan="Osric"))
    town.do(c.PassTime(days=90))
    assert town.item("1").item == expected


def test_a_commission_waits_in_the_town_where_it_was_ordered(town):
    for name in ("Millbrook", "Stonegate"):
        town.do(c.AddTown(name=name))
    town.do(c.EditArtisan(artisan="Osric", town="Millbrook"))
    town.do(c.Travel(town="Millbrook"))
    town.do(order())
    town.do(c.Travel(town="Stonegate", days=90))
    assert (town.item("1").item.state, news(town)) == ("ready to collect in Millbrook", [])
    with pytest.raises(cw.Illegal, match="Osric is in Millbrook"):
        town.do(order())
    town.do(c.Travel(town="Millbrook", days=5))
    assert [each.day for each in town.status().deliveries] == [96]


@pytest.mark.parametrize("name", ["3 daggers", "dagger=40", "dagger (make only)"])
def test_a_count_or_a_price_never_becomes_part_of_the_name(town, name):
    with pytest.raises(cw.Malformed, match="in its name"):
        town.do(order(name=name))


def test_part_of_a_batch_that_the_gm_removed_is_not_delivered(workshop):
    workshop.do(c.AddArtisan(name="Osric", skills={"fletching": 80, "woodworking": 80, "metalcraft": 80}))
    workshop.do(c.Commission(who="Brand", name="standard arrow", by="Osric"))
    workshop.do(c.EditItem(item="1", count=5, remove=True))
    workshop.do(c.PassTime(days=30))
    assert [item.count for item in workshop.items().items] == [7]


def test_a_plan_counts_on_the_promised_day(hourly):
    hourly.do(c.AddArtisan(name="Osric", edu=1, dex=1, fee="0.1"))
    plan = hourly.outfit("bow=100 (for Mira)", within="12 days")
    assert plan.lines[0].how == "commission"
    hours = plan.lines[0].mean_hours
    hourly.start_plan(plan)
    assert hours == int(hours) and due_day(hourly, "Mira") == 1 + -(-hours // 8)


@pytest.mark.parametrize("ruleset", ["hourly", "workshop"])
def test_an_order_from_format_2_arrives_as_it_was_rolled(ruleset, tmp_path):
    fixtures = Path(__file__).parents[1] / "store" / "fixtures" / "v2"
    game = cw.Campaign(shutil.copy(fixtures / f"{ruleset}.craft", tmp_path / "old.craft"))
    waiting = {each.item for each in game.status(forecasts=False).on_order}
    assert waiting and all(game.item(item).item.value is None for item in waiting)
    if game.status(forecasts=False).downtime:
        game.do(c.CloseDowntime())
    game.do(c.PassTime(days=400))
    assert {each.item for each in game.status(forecasts=False).deliveries} == waiting
    assert all(game.item(item).item.value for item in waiting)
    game.verify()


def test_the_clients_page_shows_a_delivery_until_it_is_dismissed(hourly):
    hourly.do(c.AddArtisan(name="Osric", edu=1, dex=1))
    hourly.do(c.Adjust(who="stash", coin="+100", reason="loot"))
    hourly.do(order(who="stash"))
    hourly.do(c.PassTime(days=90))
    client, _ = client_for(hourly)
    assert "Got it" in (page := client.get("/items").text) and "Osric delivers Dagger" in page
    submit(client, "/items", "got-it")
    assert "Got it" not in client.get("/items").text


def test_the_wish_list_gives_the_same_chance_for_an_order_whatever_its_dice(hourly):
    hourly.do(c.AddArtisan(name="Osric", edu=0, dex=0, fee="0.1"))
    plan = hourly.outfit("bow=20 (mint, for Mira)", within="20 days", confidence=0.05)
    assert plan.lines[0].how == "commission" and 0.01 < plan.p_ready < 0.99
    for _ in range(3):
        hourly.start_plan(plan)
        assert hourly.status().wishes.p_ready == pytest.approx(plan.p_ready)
        assert hourly.outfit().p_ready == pytest.approx(plan.p_ready)
        hourly.do(c.Undo())


def test_a_confirmation_is_asked_again_when_the_due_day_has_moved(town):
    seen = town.preview(order())
    assert f"due on day {seen.items[0].due}." in seen.summary
    town.do(c.PassTime(days=3))
    with pytest.raises(cw.Illegal, match=f"due on day {seen.items[0].due + 3}"):
        town.do(order(), terms=seen.terms)
    assert who(town, "Ann").coin == 300


def test_a_waiting_commission_shows_its_present_due_day(town):
    due = town.preview(order()).items[0].due + 3
    town.as_player("Ann").do(order(seed=None))
    town.do(c.PassTime(days=3))
    (proposal,) = town.status().proposals
    assert f"due on day {due}." in proposal.summary
    town.do(c.Approve(proposal=str(proposal.number)))
    assert town.item("1").item.due == due


def test_an_artisan_turns_down_mending_whose_last_points_are_beyond_them(workshop):
    workshop.do(c.AddArtisan(name="Osric", skills=dict.fromkeys(SMITH, 30)))
    workshop.do(c.AddItem(who="Brand", name="dagger"))
    workshop.do(c.Damage(who="Brand", item="dagger", points=7))
    # The deadline is hopeless for seven points. For a few, chasing it spends the diamonds on speed.
    hurried = c.Commission(who="Brand", by="Osric", mend="dagger", choices=cw.Choices(within_hours=20))
    with pytest.raises(cw.Illegal, match="is beyond Osric"):
        workshop.do(hurried)
    workshop.do(c.Commission(who="Brand", by="Osric", mend="dagger"))
