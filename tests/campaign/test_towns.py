"""Towns: the party is in one place at a time, and can use only what is there."""

import pytest

import craftwright as cw
from craftwright import commands as c
from tests.support import SMITH, data, ok, refused, state, who
from tests.web.serving import client_for, submit

INJURY = cw.Choices(bad_thing="injury")
STEADY = cw.Choices(fast=0)


@pytest.fixture
def smiths():
    game = cw.Campaign.new("smiths.craft", "workshop")
    game.do(c.AddCharacter(name="Ann", skills=SMITH, coin=1000))
    for town, stars in (("Kaldor", 5), ("Tashal", 2)):
        game.do(c.AddTown(name=town))
        game.do(c.AddWorkshop(name=f"{town} forge", stars=stars, kinds=["weaponcraft"], town=town))
    game.do(c.Travel(town="Kaldor"))
    return game


@pytest.fixture
def woods(hourly):
    hourly.do(c.AddTown(name="Kaldor", friendly=True, tools=True))
    hourly.do(c.AddTown(name="Tashal"))
    hourly.do(c.AddSource(name="Yew grove", town="Kaldor"))
    hourly.do(c.Travel(town="Kaldor"))
    return hourly


def names(records):
    return [record.name for record in records]


def test_a_downtime_in_another_town_uses_that_towns_workshop(smiths):
    smiths.do(c.OpenDowntime(days=5, place="tashal"))
    status = smiths.status()
    assert (status.town, status.downtime) == ("Tashal", "5 days at Tashal")
    assert (names(status.workshops), names(status.workshops_elsewhere)) == (
        ["Tashal forge"],
        ["Kaldor forge"],
    )
    with pytest.raises(cw.Illegal, match="Kaldor forge is in Kaldor, and the party is in Tashal"):
        smiths.do(c.Start(who="Ann", name="dagger", workshop="Kaldor forge"))
    assert "Tashal forge" in str(smiths.do(c.Start(who="Ann", name="dagger")))
    assert "Kaldor" not in ok("-c smiths.craft rank Ann --json")


def test_what_belongs_to_no_town_is_everywhere(smiths):
    smiths.do(c.EditWorkshop(workshop="Tashal forge", town="Everywhere"))
    assert names(smiths.status().workshops) == ["Kaldor forge", "Tashal forge"]
    smiths.do(c.Travel(away=True))
    assert names(smiths.status().workshops) == ["Tashal forge"]


def test_a_half_made_job_waits_for_its_workshop_or_moves_to_another(smiths):
    smiths.do(c.Start(who="Ann", name="broadsword"))
    smiths.do(c.Work(who="Ann", hours=2, seed=1, choices=STEADY))
    assert "Broadsword #1 is on hold" in smiths.preview(c.Travel(town="Tashal")).lines[0]
    smiths.do(c.Travel(town="Tashal", days=3))
    assert "Kaldor forge, which is in Kaldor" in who(smiths, "Ann").jobs[0].waits
    smiths.do(c.Start(who="Ann", name="dagger"))
    smiths.do(c.Work(who="Ann", seed=1, choices=STEADY))
    assert names(who(smiths, "Ann").jobs) == ["Broadsword"]
    smiths.do(c.EditJob(job="broadsword", workshop="Tashal forge"))
    smiths.do(c.Work(who="Ann", seed=1, choices=STEADY))
    assert who(smiths, "Ann").jobs == []


def test_gathering_stops_when_the_party_leaves_and_goes_on_when_it_is_back(woods):
    woods.do(c.Gather(who="Tobin", source="Yew grove", hours=8, choices=INJURY))
    woods.do(c.Work(who="Tobin", hours=3, seed=1))
    woods.do(c.Travel(town="Tashal"))
    with pytest.raises(cw.Illegal, match="Yew grove is in Kaldor"):
        woods.do(c.Work(who="Tobin", seed=1))
    with pytest.raises(cw.Illegal, match="Yew grove is in Kaldor"):
        woods.do(c.Gather(who="Mira", source="Yew grove", hours=1))
    woods.do(c.Travel(town="Kaldor"))
    woods.do(c.Work(who="Tobin", seed=1))
    assert who(woods, "Tobin").hours_worked == 8


def test_a_job_on_hold_has_no_end_day_and_delays_no_other(woods):
    woods.do(c.Gather(who="Mira", source="Yew grove", hours=80, choices=INJURY))
    woods.do(c.Start(who="Mira", name="peg", price=2, choices=INJURY))
    assert [job.finish_day for job in who(woods, "Mira").jobs] == [10, 11]
    woods.do(c.Travel(town="Tashal"))
    assert [job.finish_day for job in who(woods, "Mira").jobs] == [None, 1]


def test_no_one_is_left_rolling_for_an_hour_at_a_source_in_another_town(woods):
    woods.do(c.Gather(who="Tobin", source="Yew grove", hours=8))
    woods.do(c.Work(who="Tobin", real=True))
    woods.do(c.Travel(town="Tashal"))
    assert woods.status().prompts == []


def test_a_town_remembers_whether_it_is_friendly(woods):
    def opened(**options):
        woods.do(c.OpenDowntime(days=1, **options))
        text = woods.status().downtime
        woods.do(c.CloseDowntime())
        return text

    assert opened().endswith("at Kaldor, with a friendly community and proper tools, so work is doubled")
    assert "a friendly community and no proper tools" in opened(tools=False)
    assert "no friendly community" in opened(place="Tashal")
    assert "work is doubled" in opened(place="Kaldor")


def test_an_unfriendly_town_sells_no_materials_between_downtimes_either(woods):
    woods.do(c.Travel(town="Tashal"))
    with pytest.raises(cw.Illegal, match="friendly community"):
        woods.do(c.BuyMaterials(who="Mira", amount=5))
    woods.do(c.EditTown(town="Tashal", friendly=True))
    woods.do(c.BuyMaterials(who="Mira", amount=5))
    assert who(woods, "Mira").materials == 305


def test_a_downtime_somewhere_that_is_no_town_leaves_the_town(smiths):
    assert "the party leaves Kaldor" in str(smiths.do(c.OpenDowntime(days=2, place="The marsh")))
    assert (smiths.status().town, smiths.status().workshops) == (None, [])


def test_each_market_has_its_own_prices_and_limit(smiths):
    smiths.do(c.AddItem(who="Ann", name="Vase", count=10, value=1000))
    smiths.do(c.SetMarket(pays="50%", takes=1, town="Kaldor"))
    smiths.do(c.SetMarket(pays="20%", takes=1))
    sale = c.Sell(who="Ann", item="Vase", count=1)
    smiths.do(sale)
    assert who(smiths, "Ann").coin == 1050
    smiths.do(c.Travel(town="Tashal"))
    smiths.do(sale)
    assert who(smiths, "Ann").coin == 1070
    smiths.do(c.Travel(town="Kaldor"))
    with pytest.raises(cw.Illegal, match="no more of Vase"):
        smiths.do(sale)


def test_only_the_artisans_of_this_town_take_orders(smiths):
    smiths.do(c.AddArtisan(name="Osric", skills=SMITH, town="Tashal"))
    order = c.Commission(who="Ann", name="dagger", by="Osric")
    assert smiths.status().artisans == []
    with pytest.raises(cw.Illegal, match="Osric is in Tashal"):
        smiths.do(order)
    assert "now in Kaldor" in str(smiths.do(c.EditArtisan(artisan="Osric", town="Kaldor")))
    assert names(smiths.status().artisans) == ["Osric"]
    assert smiths.check(order) is None


def test_a_journey_takes_its_days_and_one_undo_takes_it_back(smiths):
    before = state(smiths)
    smiths.do(c.Travel(town="Tashal", days="4 days"))
    assert (smiths.status().day, smiths.status().town) == (5, "Tashal")
    smiths.do(c.Undo())
    assert state(smiths) == before


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("travel Kaldor", "already in Kaldor"),
        ("travel Tashall", "Did you mean “Tashal”"),
        ("travel", "one destination"),
        ("travel Tashal --away", "one destination"),
        ("travel Tashal --days 1.5", "whole days"),
        ("town add kaldor", "is taken"),
        ("town add Everywhere", "belong to no town"),
        ("town remove Tashal", "still has Tashal forge"),
        ("shop add Shed --stars 1 --town Atlantis", "Atlantis"),
        ("downtime open 3 --place Tashal --workshop 'Kaldor forge'", "is in Kaldor"),
    ],
)
def test_a_mistake_is_explained_and_changes_nothing(smiths, line, message):
    before = state(smiths)
    assert message in " ".join(refused(f"-c smiths.craft {line}").split())
    assert state(smiths) == before


def test_only_the_gm_moves_the_party_and_not_during_a_downtime(smiths):
    with pytest.raises(cw.Forbidden):
        smiths.as_player("Ann").do(c.Travel(town="Tashal"))
    smiths.do(c.OpenDowntime(days=3))
    with pytest.raises(cw.Illegal, match="downtime is open"):
        smiths.do(c.Travel(town="Tashal"))


def test_an_empty_town_can_be_removed_while_the_party_is_in_it(smiths):
    ok("-c smiths.craft shop edit 'Kaldor forge' --town Tashal")
    ok("-c smiths.craft town remove Kaldor")
    status = data("-c smiths.craft status")
    assert status["town"] is None
    assert [town["has"] for town in status["towns"]] == [["Kaldor forge", "Tashal forge"]]


def test_the_gm_runs_towns_from_the_desk(woods):
    with client_for(woods)[0] as client:
        submit(client, "/desk", "town-new", name="Olokand", friendly="true", tools="true")
        submit(client, "/desk", "set-market-3", pays="40%", takes="2")
        submit(client, "/desk", "source-1", town="town:3")
        submit(client, "/desk", "travel", town="town:3", days="2")
        submit(client, "/desk", "open", days="3")
    status = woods.status()
    assert (status.town, status.day, status.market.takes) == ("Olokand", 3, 2)
    assert names(status.sources) == ["Yew grove"]
    assert status.downtime.endswith("work is doubled")


@pytest.mark.parametrize("place", ["Tashl", "tahsal", "Tashall"])
def test_a_misspelt_town_is_refused_with_a_suggestion(woods, place):
    before = state(woods)
    assert "Did you mean “Tashal”?" in refused(f"-c {woods.path} downtime open 5 --place {place}")
    assert state(woods) == before


@pytest.mark.parametrize("place", ["camp", "the Tashal road"])
def test_a_place_unlike_any_town_takes_the_party_out_of_town(woods, place):
    woods.do(c.OpenDowntime(days=1, place=place))
    assert not woods.status().town
