import pytest

import craftwright as cw

PACK = cw.open_pack("workshop")


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("kurbul helm", "Kûrbúl Helm"),
        ("pewter goblet", "Goblet, pewter"),
        ("BROADSWORD", "Broadsword"),
        ("small keep", "Keep, small"),
        ("kurbul 3/4 helm", "Kûrbúl ¾-Helm"),
        ("longbow 3lb", "Longbow, 3 lb"),
        ("plate half-helm", "Plate Halfhelm"),
        ("ring", "Ring"),
    ],
)
def test_names_match_whatever_their_case_accents_punctuation_or_order(typed, name):
    assert PACK.article(typed).name == name


def test_a_near_miss_is_refused_with_a_suggestion():
    with pytest.raises(cw.Unknown, match="Did you mean “Broadsword”"):
        PACK.article("brodsword")


def test_a_name_that_fits_several_is_refused_with_them():
    with pytest.raises(cw.Ambiguous, match=r"Longbow, 2 lb.*Longbow, 4 lb"):
        PACK.article("longbow")


def test_part_of_a_name_is_never_taken_for_the_whole():
    with pytest.raises(cw.Unknown, match="Goblet, pewter"):
        PACK.article("goblet")


def test_names_that_differ_only_in_a_sign_or_a_script_stay_apart():
    rows = "name,price\nSword +1,5\nSword -1,6\nSword 1,7\n剣,8\n弓,9\n🗡,10\n"
    assert len(cw.read_prices(cw.File("a.csv", rows.encode()), "hourly").articles) == 6


@pytest.mark.parametrize("name", ["", "  ", "a\x1b[2Jb", "x" * 500, "a\u202eb"])
def test_a_name_must_be_plain_text(name):
    with pytest.raises(cw.Refusal) as refusal:
        cw.hourly_craft(name, 10, edu=1, dex=1)
    assert refusal.value.field == "name"


LOOSE = {
    "helmet": "Plate Helm",
    "chainmail": "Mail Hauberk",
    "chain mail": "Mail Hauberk",
    "armor": "Scale Vest",
    "leather armor": "Leather Vest",
    "silver ring": "Ring",
    "plate helmit": "Plate Helm",
    "pewter goblit": "Goblet, pewter",
}


def test_a_search_forgives_other_names_and_slips(workshop):
    for typed, name in LOOSE.items():
        for found in cw.articles(typed), workshop.articles(typed):
            assert name in [article.name for article in found.articles], typed
            assert "Dagger" not in [article.name for article in found.articles], typed


def test_another_name_is_suggested_and_never_taken():
    with pytest.raises(cw.Unknown, match="Did you mean “Ring”"):
        PACK.article("silver ring")


def test_a_pack_adds_other_names_of_its_own():
    pack = cw.open_pack(cw.File("p.toml", b'extends = "workshop"\nother_names.seax = "dagger"'))
    assert [article.name for article in cw.articles("seax", pack=pack).articles] == ["Dagger"]
