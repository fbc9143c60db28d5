"""A pack's sets name things that exist, and one thing is listed once."""

import pytest

import craftwright as cw

NO_COWL = '[articles]\n"Mail Cowl" = false\n'


def pack(text):
    return cw.File("house.toml", f'extends = "workshop"\n{text}'.encode())


def test_a_built_in_set_that_names_a_removed_article_fails_the_check():
    with pytest.raises(cw.Refusal, match=r"Suit of mail.*Mail Cowl.*removes"):
        cw.check_pack(pack(NO_COWL))


def test_a_packs_own_set_is_read_as_a_wish_list():
    with pytest.raises(cw.Refusal, match=r"Kit.*removes"):
        cw.check_pack(pack('[articles]\nClub = false\n[sets]\nKit = ["2 clubs (make only)"]'))


def test_the_set_can_be_dropped_with_the_article():
    changes = cw.check_pack(pack(NO_COWL + '[sets]\n"Suit of mail" = false')).changes
    assert {change.key for change in changes} == {"articles.Mail Cowl", "sets.Suit of mail"}


def test_a_set_may_name_what_it_prices_or_what_a_campaign_may_import():
    assert cw.check_pack(pack('[articles]\nClub = false\n[sets]\nKit = ["club=6", "Moon rope"]')).changes


@pytest.mark.parametrize(
    ("second", "first"),
    [
        ("Knight's Shield", "Knight shield"),
        ("Ball & Chain Flail", "Ball and chain"),
        ("Mace, Wood Handle", "Mace"),
    ],
)
def test_a_twin_is_a_second_name(second, first):
    built_in = cw.open_pack(pack(""))
    assert built_in.listed(second).name == first
    assert second not in [article.name for article in built_in.articles.values()]


def test_a_pack_that_changes_a_second_name_gets_an_article_of_that_name():
    house = cw.open_pack(pack('[articles."Knight\'s Shield"]\nprice = 70'))
    assert (house.listed("Knight's Shield").price, house.listed("Knight's Shield").hours) == (70, 100)
    assert house.listed("Knight shield").price == 60
