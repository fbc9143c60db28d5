"""What the commands for towns, travel and markets accept, and what they say."""

from fractions import Fraction

from craftwright import commands as c
from tests.campaign.commands.asking import cause, refusal, said, status


def test_a_town_is_added_and_renamed_but_never_called_everywhere(hourly):
    assert said(hourly, c.AddTown(name="Ash", friendly=True)).startswith("New town: Ash (friendly")
    assert said(hourly, c.EditTown(town="Ash", name="Oak")) == "Ash: name now Oak."
    assert said(hourly, c.EditTown(town="Oak", tools=True)) == "Oak: “tools” is now on."
    for command in (c.AddTown(name="Everywhere"), c.EditTown(town="Oak", name="Everywhere")):
        assert refusal(hourly, command) == (
            "“Everywhere” is the word for things that belong to no town.",
            "name",
        )


def test_a_journey_needs_one_new_destination_and_no_open_downtime(workshop):
    assert said(workshop, c.AddTown(name="Ash")) == "New town: Ash."
    for command in (c.Travel(), c.Travel(town="Ash", away=True)):
        assert refusal(workshop, command) == ("A journey needs one destination.", "town")
    assert cause(workshop, c.Travel(away=True)) == "The party is already out of town."
    workshop.do(c.Travel(town="Ash"))
    assert cause(workshop, c.Travel(town="Ash")) == "The party is already in Ash."
    workshop.do(c.OpenDowntime(days=1))
    assert cause(workshop, c.Travel(away=True)) == "The party cannot travel while a downtime is open."


def test_a_journey_tells_of_leaving_the_days_and_arriving(hourly):
    for name in ("Ash", "Oak"):
        hourly.do(c.AddTown(name=name))
    for journey, text in (
        ({"town": "Ash"}, "The party reaches Ash on day 1."),
        ({"town": "Oak", "days": "0"}, "The party leaves Ash. The party enters Oak."),
        ({"away": True}, "The party leaves Oak."),
    ):
        assert said(hourly, c.Travel(**journey)) == text
    done = hourly.do(c.Travel(town="Ash", days=3))
    assert done.summary == "The party reaches Ash on day 4."
    assert done.lines == ["The party sets out.", "3 days pass. It is day 4.", "The party enters Ash."]


def test_a_market_pays_from_one_to_a_hundred_percent(hourly):
    for pays, share in (("1%", Fraction(1, 100)), ("100%", 1), ("50", Fraction(1, 2))):
        hourly.do(c.SetMarket(pays=pays, takes=3))
        assert status(hourly).market.pays == share
    for pays in ("0.995%", "100.5%"):
        assert refusal(hourly, c.SetMarket(pays=pays)) == ("A market pays from 1% to 100% of value.", "pays")
    assert refusal(hourly, c.SetMarket(pays=1)) == ("“1” could mean 1% or the whole value.", "pays")


def test_a_new_market_needs_both_terms_and_a_closed_one_has_none(hourly):
    both = "A market needs the share that it pays, and how many it takes."
    assert refusal(hourly, c.SetMarket(pays="50%")) == (both, "takes")
    assert refusal(hourly, c.SetMarket(takes=3)) == (both, "pays")
    assert refusal(hourly, c.SetMarket(goods=False)) == (both, "pays")
    assert refusal(hourly, c.SetMarket(close=True, takes=3)) == ("A closed market has no terms.", "close")
    assert cause(hourly, c.SetMarket(close=True)) == "That would change nothing about the market."


def test_a_markets_terms_change_one_at_a_time(hourly):
    hourly.do(c.SetMarket(pays="50%", takes=3))
    hourly.do(c.SetMarket(goods=False))
    assert refusal(hourly, c.SetMarket(takes="-3"))[1] == "takes"
    hourly.do(c.SetMarket(takes="-2"))
    assert dict(status(hourly).market) == {"pays": Fraction(1, 2), "takes": 1, "sells": False}


def test_changing_the_general_market_says_when_this_town_has_its_own(hourly):
    hourly.do(c.AddTown(name="Ash"))
    hourly.do(c.Travel(town="Ash"))
    terms = "pays 50% of value and takes 3 of an article a week from each seller."
    assert said(hourly, c.SetMarket(pays="50%", takes=3)) == f"The market {terms}"
    assert said(hourly, c.SetMarket(pays="50%", takes=3, town="Ash")) == f"The market in Ash {terms}"
    told = said(hourly, c.SetMarket(close=True))
    assert told == "The market closes. Ash has a market of its own, which stays as it is."
