"""What is typed is read as a person means it, or is refused. Nothing in it is dropped."""

from itertools import permutations

import pytest

import craftwright as cw
from craftwright import commands as c
from craftwright.campaign.commands.wants import read_wants
from craftwright.engine.options import nested, options_of
from tests.support import SMITH, SMITH_OPTIONS, data, ok, refused, state, who

HOURLY, WORKSHOP = "-c hourly.craft", "-c workshop.craft"


@pytest.mark.parametrize(
    ("typed", "ml"),
    [
        *((plus, 74) for plus in ("weaponcraft=+2", "Weaponcraft +2", "weaponcraft+2", "weaponcraft + 2")),
        *((minus, 70) for minus in ("weaponcraft=-2", "Weaponcraft −2", "weaponcraft-=2")),
        ("weaponcraft+=2", 74),
        ("weaponcraft=2", 2),
    ],
)
def test_a_signed_skill_is_so_much_more_or_less(workshop, typed, ml):
    assert f"now {ml}" in ok(f"{WORKSHOP} character edit Brand --skill '{typed}'")
    assert who(workshop, "Brand").skills == {"Weaponcraft": ml, "Metalcraft": 61, "Mineralogy": 48}


@pytest.fixture
def town(workshop):
    workshop.do(c.Hire(name="Tam", ml=50, wage="2d"))
    workshop.do(c.AddArtisan(name="Osric", skills=SMITH, stars=3))
    workshop.do(c.SetMarket(pays="50%", takes=3))
    workshop.do(c.AddItem(who="Brand", name="Rod", quality=10))
    workshop.do(c.Damage(who="Brand", item="Rod", points=2))
    workshop.do(c.AddItem(who="Brand", name="Rock"))
    return workshop


@pytest.mark.parametrize(
    ("line", "step", "level"),
    [
        ("hireling edit Tam --ml ", "+5", 55),
        ("shop edit Forge --stars ", "+1", 4),
        ("shop edit Forge --stars ", "-1", 2),
        ("artisan edit Osric --stars ", "+1", 4),
        ("artisan edit Osric --skill metalcraft=", "+4", 65),
        ("market --takes ", "+2", 5),
        ("item edit Rod --quality ", "+1", 11),
        ("item edit Rod --lost ", "-1", 1),
        ("character edit Brand --day-hours ", "-2", 8),
    ],
)
def test_a_step_does_what_the_level_that_it_leads_to_does(town, line, step, level):
    ok(f"{WORKSHOP} {line}{level}")
    expected = state(town)
    town.do(c.Undo())
    assert state(town) != expected
    ok(f"{WORKSHOP} {line}{step}")
    assert state(town) == expected


def test_favours_add_up_but_a_signed_stat_is_the_stat(hourly):
    ok(f"{HOURLY} adjust Mira --favour +1 --reason luck")
    assert "favour now 2" in ok(f"{HOURLY} adjust Mira --favour +1 --coin +5 --hours +1 --reason luck")
    ok(f"{HOURLY} character edit Mira --dex +1 --edu -1")
    assert (who(hourly, "Mira").edu, who(hourly, "Mira").dex) == (-1, 1)


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("character edit Brand --skill masonry=+2", "no figure yet"),
        ("character add Ann --skill masonry=+2", "no figure yet"),
        ("item edit Rock --quality +1", "no figure yet"),
        ("character edit Brand --skill weaponcraft=-72", "from 72 to 0"),
        ("character edit Brand --skill 'weaponcraft - 2'", "could be a minus sign"),
        ("shop edit Forge --stars +3", "from 3 to 6"),
        ("shop add Shed --stars +1", "plus sign"),
        ("hire Bo --ml +5 --wage 1d", "plus sign"),
        ("item add Brand Sword --quality +1", "plus sign"),
        ("artisan edit Osric --fee +0.5", "plus sign"),
        ("hireling edit Tam --wage +1d", "plus sign"),
        ("start Brand dagger --quality +1", "plus sign"),
        ("workshop odds dagger --stars 3 --skill weaponcraft=+2", "plus sign"),
        (f"workshop odds dagger --stars 3 {SMITH_OPTIONS} --assistant +10", "plus sign"),
        ("log --money --limit 3", "sums"),
        ("market --pays 1", "1% or the whole value"),
        ("outfit dagger --within 4", "4 hours or 4 days"),
        ("work Brand --no-buy", "no use for “buy”"),
        ("downtime open 7 --tools", "no use for “tools”"),
        ("downtime open 7 --friendly", "no use for “friendly”"),
        ("commission Brand dagger --by Osric --fast 1 --min-quality +1", "cannot also aim"),
        (f"workshop rank --stars 3 {SMITH_OPTIONS} --designer masonry=50", "no price to rank by"),
        (f"workshop rank --stars 3 {SMITH_OPTIONS} --fate", "no roll"),
    ],
)
def test_what_cannot_be_read_as_meant_is_refused(town, line, why):
    before = state(town)
    assert why in refused(f"{WORKSHOP} {line}")
    assert state(town) == before


def test_no_command_drops_a_plus_sign_from_a_whole_number():
    """A new option is held to this too, unless it is added to the scales that run below zero."""
    kept_as_the_value = set()
    for command in c.VERBS.values():
        options = options_of(command)
        needed = {each.path: "1" for each in options if each.field.is_required()}
        for option in (each for each in options if int in each.kinds):
            try:
                value = command.model_validate(nested(needed | {option.path: "+1"}))
            except cw.Refusal:
                continue
            for name in option.path:
                value = getattr(value, name)
            if value == 1:
                kept_as_the_value.add(option.path[-1])
    assert kept_as_the_value == {"edu", "dex", "modifier", "shift"}


@pytest.mark.parametrize("option", ["--mint", "--within 9", "--budget 5", "--noise-price 1"])
def test_an_hourly_artisan_refuses_a_goal(hourly, option):
    ok(f"{HOURLY} artisan add Osric --edu 2 --dex 2")
    assert "cannot aim" in refused(f"{HOURLY} commission Mira cup --price 5 --by Osric {option}")


def test_a_source_is_not_adjusted_without_its_materials(hourly):
    ok(f"{HOURLY} source add Wood")
    assert "only to change its materials" in refused(
        f"{HOURLY} adjust Mira --source Wood --coin 5 --reason x"
    )


def test_a_workshop_artisan_aims_for_a_goal(town):
    def due(options):
        ok(f"{WORKSHOP} commission Brand broadsword --by Osric --seed 1 {options}")
        day = town.status().on_order[0].due
        town.do(c.Undo())
        return day

    assert due("--within '19 days'") == due("--within '19 days' --fast best") < due("")


def wants(game, *texts):
    with game.view() as view:
        return read_wants(view, texts)


def test_the_parts_of_a_want_come_in_any_order(hourly):
    expected = wants(hourly, "2 x bow=60 (mint, for Mira)")
    for parts in permutations(["=60", "(mint)", "x2", "for Mira"]):
        assert wants(hourly, " ".join(["bow", *parts])) == expected, parts


@pytest.mark.parametrize(
    ("typed", "name", "count", "price"),
    [
        *(
            (text, "shield", 2, 45)
            for text in ("2 shields=45", "2x shield=45", "2×shield=45", "shield x2=45")
        ),
        *((text, "shield", 2, 45) for text in ("two shields = 45 cp each", "2 shields=90 in all")),
        ("3 knives=2sp", "knife", 3, 20),
        ("2 axes=9", "axe", 2, 9),
        ("4 torches=1", "torch", 4, 1),
        ("2 coils of rope=5", "coil of rope", 2, 5),
        ("a shield=45", "shield", 1, 45),
        ("2 dozen nails=1", "nail", 24, 1),
        ("sword +1=500", "sword +1", 1, 500),
        ("+1 sword=500", "+1 sword", 1, 500),
        ("arrows=20", "arrows", 1, 20),
        ("10 foot pole=4", "10 foot pole", 1, 4),
        ("two handed axe=40", "two handed axe", 1, 40),
        ("2x4 plank=1", "2x4 plank", 1, 1),
        ("2 x 3 legged stool=6", "3 legged stool", 2, 6),
        ("rope (50 ft)=5", "rope (50 ft)", 1, 5),
        ("gift for the reeve=5", "gift for the reeve", 1, 5),
        ('"mint tea"=5', "mint tea", 1, 5),
    ],
)
def test_an_unlisted_want_is_read_as_it_was_meant(hourly, typed, name, count, price):
    assert [(w.name, w.price, w.mint) for w in wants(hourly, typed)] == [(name, price, False)] * count


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("bow (mnit)=60", "“mnit” is not something"),
        ("bow (mint, shiny)=60", "“shiny” is not something"),
        ("2 x bow=60 x3", "count in two ways"),
        ("2 bows=45 in all", "does not divide evenly"),
        ("1000000 bows=1", "at most 60"),
        ("0 bows=45", "names nothing"),
    ],
)
def test_an_unclear_want_is_refused(hourly, typed, why):
    with pytest.raises(cw.Refusal, match=why):
        wants(hourly, typed)


def test_every_listed_name_is_read_whole_with_or_without_other_parts(workshop):
    for name in ("12 Days Brew", "Flask (for oil)", "Plank x2", "Mint Cordial"):
        workshop.do(c.SetArticle(name=name, design=cw.Design(trade="metalwork", materials=1, hours=1)))
    with workshop.view() as view:
        for name in [article.name for article in view.pack.articles.values()]:
            for text in ("{}", "1 {} (for Brand)", "{} (make only)=9"):
                assert [want.name for want in read_wants(view, [text.format(name)])] == [name]


@pytest.mark.parametrize(
    ("typed", "same_as"),
    [
        ("3 daggers", "3 x dagger"),
        ("knives x2 (+1)", "2 x knife (+1)"),
        ("dagger +1", "dagger (+1)"),
        ("+1 dagger", "dagger (+1)"),
        ("dagger (quality=12)=30", "dagger=30 (quality 12)"),
        ("a dozen standard arrows", "standard arrow"),
        ("24 standard arrows=2 each", "24 x standard arrow=24"),
        ("2 suits of mail", "2 x suit of mail"),
        ("50 × longbow 50", "50 x Longbow 50"),
    ],
)
def test_listed_articles_and_sets_are_found_in_the_plural(workshop, typed, same_as):
    assert wants(workshop, typed) == wants(workshop, same_as)


def test_the_plan_says_how_it_read_a_price_or_a_bracket(hourly):
    def notes(want):
        return " ".join(data(f"{HOURLY} outfit '{want}' --within '4 days'")["card"]["notes"])

    assert "2 × shield at 45 cp each, which makes 90 cp" in notes("2 shields=45")
    assert "is read as" not in notes("2 shields=45 each")
    assert "“(50 ft)” is read as part of the name" in notes("rope (50 ft)=5")


def test_a_number_alone_is_in_the_unit_that_its_option_names(hourly):
    ok(f"{HOURLY} downtime open 14")
    ok(f"{HOURLY} start Mira bow --price 100 --within-hours 70")
    ok(f"{HOURLY} work Mira --hours 2 --dice 6,6,6,6")
    assert who(hourly, "Mira").hours_left == 14 * 8 - 2
    assert hourly.outfit("cup=9", within=32).p_ready == hourly.outfit("cup=9", within="4 days").p_ready
