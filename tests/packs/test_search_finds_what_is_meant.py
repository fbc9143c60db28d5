"""A search offers the thing that was meant, and not one that is only spelt like it."""

import pytest

import craftwright as cw


def found(text):
    return [article.name for article in cw.articles(text).articles]


def test_beer_finds_ale_and_nothing_else():
    assert found("beer") == ["Ale"]


@pytest.mark.parametrize("word", ["armor", "Armour"])
def test_armour_leaves_out_clothes_and_leads_with_metal(word):
    names = found(word)
    assert {"Mail Hauberk", "Gambeson Coat", "Leather Vest"} <= set(names)
    assert not {"Straw Hat", "Silk Robe", "Linen Cap"} & set(names)
    assert names[0].startswith("Plate")


@pytest.mark.parametrize(("word", "last"), [("hat", "Hatchet"), ("arrow", "Wheelbarrow")])
def test_whole_words_come_before_parts_of_words(word, last):
    assert found(word)[-1] == last
