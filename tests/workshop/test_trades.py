import csv
import re
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import craftwright as cw
from tests.support import ROOT, shared, straight_and_resumed

SKILLS = (
    "weaponcraft metalcraft mineralogy woodworking hideworking textilecraft fletching timbercraft "
    "ceramics glassworking lockcraft jewelcraft drawing masonry engineering milling mathematics shipwright "
    "herblore"
)
ARTICLES = cw.articles().articles
OFF_THE_LADDER = ("structure", "ship", "potion", "incendiary")
LISTED = [entry for entry in ARTICLES if entry.hours and entry.trade not in OFF_THE_LADDER]


def job(name, ml=50, stars=3, **design):
    skills = dict.fromkeys(SKILLS.split(), 50) | {
        cw.open_pack("workshop")
        .rules.tests_of(cw.Design(**design).article_in(cw.open_pack("workshop"), name))[0]
        .tested.lower(): ml
    }
    return cw.workshop_craft(name, skills, stars=stars, design=cw.Design(**design))


def make(name, dice, ml=40, fast=0, **design):
    return cw.play(job(name, ml, **design), dice=dice, choices=cw.Choices(fast=fast))


@pytest.mark.parametrize(
    ("name", "design", "materials", "hours", "value"),
    [
        ("broadsword", {}, 12, 240, 156),
        ("broadsword", {"cast": True}, 12, 300, 156),
        ("pewter goblet", {}, Fraction(5, 4), Fraction(25, 4), 3),
        ("wooden chest", {}, Fraction(4, 5), 60, 18),
        ("ceramic bowl", {}, 3, 10, 6),
        ("tile", {}, Fraction(1, 2), Fraction(5, 3), 1),
        ("hourglass", {}, Fraction(125, 2), 250, 150),
        ("stained window", {"area": 5}, 25, 100, 60),
        ("drawing", {"area": 3}, None, 12, None),
        ("drawing", {"area": 3, "materials": "2d", "price": "1s"}, 2, 12, 12),
        ("wool carpet", {"options": {"decorated": None}}, 36, 120, 216),
        ("standard arrow", {}, 2, 20, Fraction(66, 25)),
        ("standard arrow", {"options": {"bought-heads": 50}}, 4, 10, Fraction(66, 25)),
        ("mail hauberk", {}, 144, 1632, 960),
        ("leather cap", {}, Fraction(112, 5), 24, 32),
        ("leather cloak", {}, Fraction(941, 25), Fraction(2823, 20), Fraction(941, 10)),
        ("belt and claw spanner", {}, 3, 10, None),
        ("cloak pin", {"trade": "metalwork", "materials": "2½d", "hours": 5}, Fraction(5, 2), 5, None),
        ("bronze mirror", {"trade": "metalwork", "materials": 4, "hours": 8}, 4, 10, None),
        ("stool", {"trade": "ceramics", "price": "9d"}, Fraction(9, 2), 15, 9),
        ("stool", {"trade": "woodwork", "price": 6, "weight": "15 lb"}, Fraction(1, 2), 20, 6),
        (
            "gorget",
            {"trade": "armour", "material": "plate", "covers": {"neck": 1, "shoulder": 2}},
            15,
            170,
            100,
        ),
        ("ring", {"material": "silver", "ounces": 3, "days": 11, "stones": ["pearl=8"]}, 700, 110, 820),
        ("ring", {"material": "brass", "ounces": 3, "days": 4}, 1, 50, 3),
    ],
)
def test_sound_work_costs_what_its_trade_reckons(name, design, materials, hours, value):
    result = make(name, "11", **design)
    assert (result.result, result.materials_d, result.hours, result.value_d) == (
        "sound",
        materials,
        hours,
        value,
    )


@pytest.mark.parametrize(
    ("design", "field"),
    [
        ({"trade": "metalwork"}, "materials"),
        ({"trade": "metalwork", "materials": 1}, "hours"),
        ({"trade": "woodwork", "price": 6}, "weight"),
        ({"trade": "pottery"}, "price"),
    ],
)
def test_an_unlisted_article_needs_its_own_figures(design, field):
    with pytest.raises(cw.Illegal) as refusal:
        job("whatsit", **design)
    assert refusal.value.field == field


@pytest.mark.parametrize(
    "design", [{"options": {"decorated": None}}, {"complexity": 3}, {"stones": ["ruby=1"]}]
)
def test_what_a_trade_has_no_use_for_is_refused(design):
    with pytest.raises(cw.Illegal, match="weapon trade"):
        job("dagger", **design)


def test_time_factors_multiply():
    assert make("wool carpet", "90", 70, 1, cast=True, options={"decorated": None}).hours == 60 * Fraction(
        5, 4
    ) * 2 * Fraction(3, 2) * Fraction(9, 10)


@pytest.mark.parametrize(
    ("ml", "grade", "diamonds"),
    [(29, "flawed", 0), (30, "sound", 0), (49, "sound", 0), (50, "masterwork", 1), (120, "masterwork", 5)],
)
def test_the_ladder(ml, grade, diamonds):
    result = cw.play(job("crowbar", ml).advance([1]), seed=1)
    assert (result.result, result.diamonds) == (grade, diamonds)


@pytest.mark.parametrize(
    ("mws", "quality", "modifier"), [(0, 0, 0), (1, 1, 0), (2, 1, 1), (3, 2, 1), (4, 2, 2), (5, 3, 2)]
)
def test_successes_read_on_the_masterwork_table(mws, quality, modifier):
    result = make("battlesword", [1] + [3] * mws + [4] * (5 - mws), 90)
    assert (result.mws, result.quality_change, result.modifier_change, result.value_d) == (
        mws,
        quality,
        modifier,
        240 * (mws + 1),
    )


def test_at_most_three_diamonds_buy_time_and_the_rest_are_rolled():
    result = make("broadsword", "1,1,1", 90, fast=5)
    assert (result.hours, result.mws, result.materials_d) == (168, 2, 12)


@pytest.mark.parametrize(
    ("name", "cap"),
    [
        ("club", 1),
        ("stick", 0),
        ("longbow 2 lb", 2),
        ("standard bolt", 2),
        ("padded cap", 1),
        ("gambeson coat", 2),
        ("kurbul helm", 3),
        ("scale vest", 4),
        ("ring vest", 5),
        ("crowbar", 5),
    ],
)
def test_each_trade_has_its_cap(name, cap):
    assert make(name, "1,1,1,1,1,1", 90).mws == cap


@pytest.mark.parametrize(
    ("name", "ml", "dice", "quality", "modifier"),
    [
        ("dagger", 20, "1", -1, -1),
        ("dagger", 10, "90", -4, -4),
        ("mail vest", 10, "1", -1, -1),
        ("mail vest", 10, "91", -2, -2),
        ("longbow 2 lb", 20, "1,2", -2, -2),
        ("longbow 2 lb", 10, "91,2", -4, -4),
        ("standard bolt", 20, "1,1", -1, -1),
        ("crowbar", 20, "1", -1, 0),
        ("crowbar", 10, "91", -2, 0),
        ("lever spanner", 20, "1", -1, -1),
        ("lenses", 10, "91", -1, 0),
    ],
)
def test_a_flaw_costs_what_its_trade_says_and_quality_stops_at_zero(name, ml, dice, quality, modifier):
    result = make(name, dice, ml)
    assert (result.result, result.quality_change, result.modifier_change) == ("flawed", quality, modifier)
    base = (article := cw.open_pack("workshop").article(name)).quality or 10
    assert result.value_d == article.price * (base + quality) / base


def test_a_modifier_is_told_in_its_trades_units():
    assert "+30 ft range" in make("longbow 3 lb", "1,1,1", 60).card.lead
    assert "+10% draw" in make("lever spanner", "1,1,1", 60).card.lead


def test_unknown_figures_are_said_to_be_so():
    result = make("belt and claw spanner", "1,1", 50)
    assert (result.value_d, result.quality, result.quality_change) == (None, None, 1)
    assert [("quality is unknown" in note, "price is unknown" in note) for note in result.card.notes] == [
        (True, False),
        (False, True),
    ]


@pytest.mark.parametrize(
    ("chosen", "ml", "dice", "complexity", "value", "hours"),
    [
        (3, 40, "1", 3, 24, 100),
        (7, 40, "1", 4, 36, 450),
        (7, 60, "1,3,7", 5, 72, 450),
        (5, 60, "1,1,1", 5, 72, 240),
        (2, 20, "90,3,4", 0, 0, Fraction(365, 2)),
    ],
)
def test_a_lock_reaches_what_the_work_allows(chosen, ml, dice, complexity, value, hours):
    result = make("lock", dice, ml, complexity=chosen)
    assert (result.complexity, result.value_d, result.hours, result.quality_change) == (
        complexity,
        value,
        hours,
        0,
    )


@pytest.mark.parametrize("complexity", [None, 0, 10])
def test_a_lock_needs_a_complexity_from_its_table(complexity):
    with pytest.raises(cw.Refusal) as refusal:
        job("lock", complexity=complexity)
    assert refusal.value.field == "complexity"


def test_masterwork_multiplies_a_jewels_form_alone():
    assert make("ring", "1,1", 50, material="silver", ounces=3, days=11, stones=["pearl=8"]).value_d == 1000


def test_a_jewels_weight_and_days_are_rolled_first_unless_chosen():
    result = make("brooch", "1,2,3,4,4,11", material="silver")
    assert (result.materials_d, result.hours) == (60, 110)


def build(name, dice, crew=50, **skills):
    usual = {"masonry": 50, "woodworking": 50, "engineering": 40, "mathematics": 50}
    return cw.play(cw.workshop_craft(name, usual | skills, crew=crew), dice=dice)


def test_a_small_keep():
    result = build("small keep", "1,1")
    assert (result.sv, result.design_hours, result.hours - result.design_hours, result.materials_d) == (
        5,
        150,
        1728,
        192 * 240 + 120,
    )


@pytest.mark.parametrize(
    ("ml", "time", "cost"),
    [
        (10, 14, 13),
        (20, 14, 13),
        (30, 13, 12),
        (40, 13, 12),
        (50, 12, 11),
        (60, 11, 10),
        (70, 10, 10),
        (80, 9, 10),
        (110, 8, 9),
    ],
)
def test_one_table_scales_a_structures_time_and_cost(ml, time, cost):
    result = build("fence", "1", crew=1, woodworking=ml)
    assert (result.hours, result.materials_d) == (24 * time, 24 * cost)


def test_a_critical_failure_adds_nothing_more_to_a_structure():
    assert build("fence", "90", crew=1, woodworking=70).hours == 240 * Fraction(6, 5)


def test_a_design_helps_or_hinders_the_building():
    assert build("small keep", "1,1", engineering=20).sv == 4
    inspired = build("small keep", "1,1,2,3,5,6,1", engineering=90)
    assert (inspired.sv, inspired.design_hours) == (7, 120)


def test_a_crew_is_tested_on_its_average_rounded_down():
    assert build("stone wall", "1", crew=[(1, 60), (2, 44)], masonry=0).eml == 49


def repair(name, dice, lost, ml=72, **options):
    skills = {"weaponcraft": ml, "metalcraft": 50, "mineralogy": 50, "woodworking": ml}
    return cw.play(
        cw.workshop_repair(name, skills, lost=lost, **options),
        dice=dice,
        choices=cw.Choices(fast=(options.get("stars") == 1 and 2) or 0),
    )


def test_a_field_repair_needs_no_secondaries_and_takes_exactly_a_tenth():
    result = cw.play(
        cw.workshop_repair("broadsword", {"weaponcraft": 94}, lost=1, field=True),
        dice="95",
        choices=cw.Choices(fast=3),
    )
    assert (result.eml, result.level, result.hours, result.materials_d, result.restored) == (
        94,
        "CF",
        24,
        0,
        1,
    )
    assert repair("pewter goblet", "1", 1, field=True).hours == Fraction(1, 2)


def test_a_field_repair_fails_below_sv_one():
    assert repair("broadsword", "90", 1, 29, field=True).restored == 0


def test_a_field_repair_of_two_points_is_refused():
    with pytest.raises(cw.Illegal, match="Repair it in a workshop"):
        repair("broadsword", "1", 2, field=True)


def test_a_workshop_repair_adds_two_and_ignores_the_cap():
    result = repair("stick", "1,1,1,1,1,1", 3, stars=5)
    assert (result.sv, result.restored, result.hours, result.materials_d) == (9, 3, 3, Fraction(3, 10))


def test_a_workshop_repair_feels_delay_and_speed():
    assert repair("broadsword", "90,9", 1, stars=1).hours == 24 * Fraction(3, 2) * Fraction(4, 5)


@given(
    st.sampled_from(LISTED), st.integers(1, 130), st.integers(1, 5), st.integers(0, 3), st.integers(0, 10**6)
)
def test_no_cap_is_passed(entry, ml, stars, fast, seed):
    result = cw.play(job(entry.name, ml, stars), seed=seed, choices=cw.Choices(fast=fast))
    assert result.mws <= min(entry.cap, result.diamonds - result.fast)
    assert (result.quality or 0) >= 0


@given(st.integers(1, 12), st.integers(1, 130), st.integers(1, 5), st.integers(0, 10**6))
def test_repair_never_passes_the_undamaged_rating(lost, ml, stars, seed):
    mending = cw.workshop_repair("staff", {"woodworking": ml}, lost=lost, stars=stars)
    assert 0 <= cw.play(mending, seed=seed).restored <= lost


@given(
    st.sampled_from(
        [
            ("dagger", {}),
            ("longbow 2 lb", {}),
            ("lock", {"complexity": 6}),
            ("ring", {"material": "gold"}),
            ("small mill", {}),
        ]
    ),
    st.integers(1, 110),
    st.integers(0, 10**6),
)
def test_a_job_saved_and_loaded_at_every_step_ends_the_same(article, ml, seed):
    name, design = article
    job = cw.workshop_craft(
        name, dict.fromkeys(SKILLS.split(), ml), stars=3, fate=True, design=cw.Design(**design)
    )
    straight, resumed = straight_and_resumed(job, seed)
    assert cw.play(resumed) == cw.play(straight)


def test_every_listed_article_can_be_made():
    skills = dict.fromkeys([*SKILLS.split(), "brewing"], 60)
    assert all(
        cw.play(cw.workshop_craft(entry.name, skills, stars=3), seed=1).hours > 0
        for entry in ARTICLES
        if entry.hours
    )


def test_the_catalogue_has_the_reference_figures():
    pack = cw.open_pack("workshop")
    columns = {
        "materials_d": "materials",
        "hours": "hours",
        "price_d": "price",
        "base_quality": "quality",
        "weight_lb": "weight",
        "coverage": "coverage",
    }
    for row in csv.DictReader(shared("figures/articles.csv").read_text(encoding="utf-8").splitlines()):
        article = pack.article(row["article"])
        assert [getattr(article, field) for field in columns.values()] == [
            Fraction(row[c]) if row[c] else None for c in columns
        ]
        assert (article.trade, str(pack.rules.tests_of(article)[0]), article.batch) == (
            row["kind"],
            row["test"],
            int(row["batch"] or 1),
        )
        assert pack.rules.is_cast(article) == bool(row["cast"])
    for row in csv.DictReader(shared("figures/structures.csv").read_text(encoding="utf-8").splitlines()):
        article = pack.article(row["structure"])
        assert (article.worker_months, article.materials, article.design_days or "") == (
            int(row["worker_months"]),
            240 * int(row["cost_pounds"]),
            row["design_days"] and int(row["design_days"]),
        )
        assert (str(pack.rules.tests_of(article)[0]), str(article.design_test or "")) == (
            row["test"],
            row["design_test"],
        )


def test_the_engine_names_no_trade_skill_or_article():
    names = {*cw.open_pack("workshop").rules.trades, *SKILLS.split(), "broadsword", "arrow"} - {
        "structure",
        "drawing",
    }
    for package in ("rules", "odds"):
        paths = list((ROOT / "src/craftwright/rulesets/workshop" / package).rglob("*.py"))
        assert paths, package
        for path in paths:
            assert not re.findall(rf"\b({'|'.join(names)})\b", path.read_text(encoding="utf-8").lower()), path
