"""A typed name means what a person means by it, for new things and for things that they hold."""

import pytest

import craftwright as cw
from craftwright import commands as c
from tests.campaign.test_stacks import cost, counts


def held(campaign, who):
    return [(item.name.lower(), item.count) for item in campaign.items(who).items]


@pytest.mark.parametrize("name", ["3 daggers", "3 x dagger", "three daggers", "dagger x3"])
def test_a_count_in_a_name_is_read_as_the_count(workshop, name):
    workshop.do(c.Buy(who="Brand", name=name, price=3))
    workshop.do(c.AddItem(who="Isolde", name=name))
    assert held(workshop, "Brand") == held(workshop, "Isolde") == [("dagger", 3)]


@pytest.mark.parametrize("name", ["10 foot pole", "Sword (old)", "3 legged stool", "A Fine Hat", "sword +1"])
def test_an_ordinary_name_is_kept(hourly, name):
    hourly.do(c.AddItem(who="Mira", name=name))
    hourly.do(c.Start(who="Mira", name=name, price=20))
    assert held(hourly, "Mira") == [(name.lower(), 1)]


@pytest.mark.parametrize(("name", "advice"), [("2 shields", "--count"), ("bow (mint)", "--mint")])
def test_a_job_is_not_named_after_a_count_or_a_condition(hourly, name, advice):
    with pytest.raises(cw.Refusal, match=advice):
        hourly.do(c.Start(who="Mira", name=name, price=45))


def test_mending_all_mends_each_at_its_own_cost(workshop):
    workshop.do(c.AddItem(who="Brand", name="dagger", count=5))
    workshop.do(c.Damage(who="Brand", item="dagger"))
    workshop.do(c.Damage(who="Brand", item="dagger", points=2))
    assert cost(workshop, c.Mend(who="Brand", item="dagger", count="all")) == 7.25
    assert counts(workshop, "Brand") == (5, 0)


def test_items_that_differ_only_in_the_price_paid_are_taken_oldest_first(hourly):
    for price in (8, 12):
        hourly.do(c.Buy(who="Mira", name="arrow", count=4, price=price))
    hourly.do(c.Damage(who="Mira", item="arrow", condition="dented"))
    assert [item.value for item in hourly.items("Mira").items if item.damaged] == [2]
    hourly.do(c.Damage(who="Mira", item="arrow", condition="dented", count=5))
    assert counts(hourly, "Mira") == (2, 6)


def test_a_count_does_not_choose_between_sound_and_damaged_items(workshop):
    workshop.do(c.AddItem(who="Brand", name="dagger", count=5))
    workshop.do(c.Damage(who="Brand", item="dagger"))
    with pytest.raises(cw.Refusal, match="Give its number"):
        workshop.do(c.Sell(who="Brand", item="dagger", count=2, price="2s"))
