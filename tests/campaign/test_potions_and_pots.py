"""Potions and pots in a campaign: making, keeping, using, ordering and selling them."""

import random
from fractions import Fraction

import pytest

import craftwright as cw
from craftwright import commands as c
from tests.support import ok, state, who


@pytest.fixture
def game(tmp_path):
    campaign = cw.Campaign.new(tmp_path / "game.craft", "workshop")
    campaign.do(c.AddCharacter(name="Ada", skills={"herblore": 64, "brewing": 50}, coin=200))
    campaign.do(c.AddCharacter(name="Tam", skills={"mineralogy": 45, "herblore": 20}, coin=200))
    campaign.do(c.AddItem(who="Ada", name="mild herb", count=9))
    return campaign


def held(game, name, what):
    return [item for item in game.items(name).items if what in item.name]


def brew(game, dice, **options):
    game.do(c.Start(who="Ada", name="mild potion", **options))
    game.do(c.Work(who="Ada", dice=dice))


def make_pots(game, roll, count=3):
    game.do(c.Start(who="Tam", name="fire pot", count=count))
    game.do(c.Work(who="Tam", dice=str(roll)))


def use_pot(game, **options):
    game.do(c.Use(who="Tam", item="fire pot", **options))
    return game.log().events[-1].text


def test_a_job_makes_as_many_doses_as_the_index_allows_from_one_herb_each(game):
    brew(game, "41,4")
    (potion,) = held(game, "Ada", "potion")
    assert (potion.count, potion.effect, potion.keeps_until, potion.value) == (3, 6, 11, 48)
    assert (held(game, "Ada", "herb")[0].count, who(game, "Ada").coin) == (6, 200)
    assert who(game, "Ada").hours_worked == pytest.approx(Fraction(1, 6))
    ok("-c game.craft verify")


@pytest.mark.parametrize(("count", "jobs"), [(1, 1), (2, 1), (7, 3)])
def test_a_count_makes_exactly_that_many_doses(game, count, jobs):
    game.do(c.Start(who="Ada", name="mild potion", count=count))
    assert len(who(game, "Ada").jobs) == jobs
    game.do(c.Work(who="Ada", dice=",".join(["41,4"] * jobs)))
    assert [item.count for item in held(game, "Ada", "Mild")] == [9 - count, count]


@pytest.mark.parametrize(
    ("dice", "note", "rows"), [("42,4", "", 1), ("35,4", "", 2), ("41,5", "", 2), ("41,4", "Sleep", 2)]
)
def test_potions_stack_only_with_the_same_effect_date_and_purpose(game, dice, note, rows):
    brew(game, "41,4")
    brew(game, dice, note=note)
    assert len(held(game, "Ada", "potion")) == rows


def test_a_potion_that_comes_to_nothing_loses_its_herb(game):
    game.do(c.Give(who="Ada", to="Tam", item="mild herb", count=1))
    game.do(c.Start(who="Tam", name="mild potion"))
    game.do(c.Work(who="Tam", dice="95"))
    assert (game.items("Tam").items, who(game, "Tam").jobs) == ([], [])


def test_a_batch_cannot_pass_to_someone_who_could_not_make_so_many(game):
    game.do(c.Start(who="Ada", name="mild potion"))
    with pytest.raises(cw.Refusal, match="at most 1"):
        game.do(c.EditJob(job="mild potion", crafter="Tam"))


def test_correcting_the_roll_changes_the_effect(game):
    brew(game, "41,4")
    game.do(c.Correct(who="Ada", roll=1, dice="35"))
    assert held(game, "Ada", "potion")[0].effect == 7


def test_using_a_potion_spends_one_dose_and_warns_when_it_is_old(game):
    brew(game, "41,4", note="Against fever")
    game.do(c.PassTime(days=20))
    game.do(c.Use(who="Ada", item="mild potion"))
    said = game.log().events[-1].text
    assert all(words in said for words in ("Against fever", "Bonus or penalty 6", "kept only until"))
    assert held(game, "Ada", "potion")[0].count == 2


def test_pots_are_one_days_work_and_their_card_says_what_they_do(game):
    make_pots(game, 70, count=5)
    (pots,) = held(game, "Tam", "pot")
    assert (pots.count, pots.effect, pots.may_be_dud) == (5, 2, True)
    assert (who(game, "Tam").coin, who(game, "Tam").hours_worked) == (140, 10)
    facts = {fact.label: fact.value for fact in game.item(str(pots.number)).card.facts}
    assert "On 2 or less" in facts["When used"] and "dud" in facts["When used"]


@pytest.mark.parametrize(
    ("made_on", "face", "outcome"), [(41, 4, "d4 + 4"), (41, 5, "d4 + 2"), (70, 2, "d4 + 4"), (70, 0, "dud")]
)
def test_using_a_pot_rolls_against_its_target_number(game, made_on, face, outcome):
    make_pots(game, made_on)
    assert outcome in use_pot(game, dice=str(face))
    assert held(game, "Tam", "pot")[0].count == 2


def test_each_pot_gets_a_virtual_die_and_undo_returns_them(game):
    make_pots(game, 41)
    before = game.items().items
    for seed in random.Random(1).sample(range(1000), 5):
        said = use_pot(game, count="all", seed=seed)
        faces = [int(part.split()[0]) for part in said.split("d10 shows ")[1:]]
        assert (len(faces), said.count("d4 + 4")) == (3, sum(face <= 4 for face in faces))
        game.do(c.Undo())
        assert game.items().items == before


def test_a_preview_of_using_a_pot_rolls_nothing(game):
    make_pots(game, 41)
    preview = game.preview(c.Use(who="Tam", item="fire pot"))
    assert preview.dice_decide and "shows" not in preview.model_dump_json()


@pytest.mark.parametrize("dice", [{"dice": "11"}, {"dice": "3,4"}, {"dice": "3", "count": 2}, {"real": True}])
def test_the_wrong_dice_spend_no_pot(game, dice):
    make_pots(game, 41)
    before = state(game)
    with pytest.raises(cw.Refusal) as refused:
        use_pot(game, **dice)
    assert (refused.value.field, state(game)) == ("dice", before)


def test_a_player_types_no_die_where_the_gm_requires_virtual_dice(game):
    make_pots(game, 41)
    game.do(c.Configure(virtual_only=True))
    with pytest.raises(cw.Refusal, match="virtual dice"):
        use_pot(game.as_player("Tam"), dice="1")


def test_the_gm_gives_a_found_pot_its_target_number(game):
    game.do(c.AddItem(who="Tam", name="fire pot"))
    assert held(game, "Tam", "pot")[0].state == "Target Number unknown"
    game.do(c.EditItem(item="fire pot", effect=7))
    assert "d4 + 4" in use_pot(game, dice="7")
    with pytest.raises(cw.Refusal, match="has an effect"):
        game.do(c.AddItem(who="Tam", name="dagger", effect=3))


def test_a_herb_in_a_brew_is_used_up(game):
    game.do(c.Start(who="Ada", name="ale", stars=3, design={"options": ["mild-herb"]}))
    assert held(game, "Ada", "herb")[0].count == 8


@pytest.mark.parametrize(
    "command",
    [
        c.Buy(who="Ada", name="2 great herbs"),
        c.Start(who="Ada", name="great potion", buy_missing=True),
        c.Sell(who="Ada", item="mild potion"),
    ],
)
def test_a_player_needs_the_gm_to_buy_herbs_or_sell_potions(game, command):
    brew(game, "41,4")
    game.do(c.SetMarket(pays="50%", takes=3))
    game.as_player("Ada").do(command)
    assert (len(game.status().proposals), who(game, "Ada").coin) == (1, 200)


@pytest.mark.parametrize(("count", "doses"), [(None, 1), (3, 3)])
def test_an_artisan_makes_the_doses_that_are_ordered(game, count, doses):
    game.do(c.AddArtisan(name="Wren", skills={"herblore": 70}))
    game.do(c.Commission(who="Ada", name="mild potion", by="Wren", count=count, seed=1))
    game.do(c.PassTime(days=2))
    (potion,) = held(game, "Ada", "potion")
    assert potion.count == doses and 5 <= potion.effect <= 8
    assert (held(game, "Ada", "herb")[0].count, who(game, "Ada").coin) == (9 - doses, 200 - 15 * doses)


def test_rank_counts_a_whole_batch_and_needs_no_workshop(game):
    potion = next(each for each in game.rank("Ada").implausible if "Mild potion" in each.name)
    assert potion.value == pytest.approx(48)
