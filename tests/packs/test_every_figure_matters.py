"""Each key of the schema is changed in turn, and some result must change with it."""

import json
import tomllib
from functools import cache

import pytest

import craftwright as cw
from craftwright import commands as c

SKILLS = dict.fromkeys(
    [
        "weaponcraft",
        "metalcraft",
        "mineralogy",
        "woodworking",
        "hideworking",
        "textilecraft",
        "fletching",
        "timbercraft",
        "ceramics",
        "glassworking",
        "lockcraft",
        "jewelcraft",
        "drawing",
        "masonry",
        "engineering",
        "mathematics",
        "brewing",
        "herblore",
    ],
    50,
)


def made(name, dice=(), ml=50, fast=0, crew=(), assistants=(), **design):
    def result(pack):
        skills = (
            SKILLS
            | dict.fromkeys(
                [
                    "weaponcraft",
                    "fletching",
                    "textilecraft",
                    "lockcraft",
                    "masonry",
                    "engineering",
                    "jewelcraft",
                ],
                ml,
            )
            | {"timbercraft": 70}
        )
        job = cw.workshop_craft(
            name, skills, stars=5, pack=pack, crew=crew, assistants=assistants, design=cw.Design(**design)
        )
        return (
            cw.play(job, dice=dice, choices=cw.Choices(fast=fast)).card
            if dice
            else cw.forecast(job, cw.Choices(fast=fast))
        )

    return lambda pack: (lambda r: r if dice else (r.model_dump(exclude={"card"}), r.card.lead))(result(pack))


def mended(**options):
    return lambda pack: cw.forecast(
        cw.workshop_repair("dagger", SKILLS | {"weaponcraft": 25}, pack=pack, **options)
    ).model_dump(exclude={"card"})


def hourly(things="", **options):
    return lambda pack: (
        cw.forecast(
            cw.hourly_craft("bow", "1 gp 2 silver", edu=1, dex=1, pack=pack, **options),
            cw.Choices(bad_thing=things),
        ).card.lead
    )


def in_campaign(*commands):
    def result(pack):
        campaign = cw.Campaign.new(f"{len(MADE)}.craft", pack.rules.ruleset, pack=pack)
        MADE.append(campaign)
        return [campaign.do(command).summary for command in commands], campaign.status().characters

    return result


MADE = []
ANN = c.AddCharacter(name="Ann", skills=SKILLS, coin="£9")
SWORD, FINE, FLAWED, BADLY = (
    made("broadsword"),
    made("battlesword", ml=90, fast=1),
    made("mail vest", ml=20),
    made("wool carpet", ml=10),
)
HELPED, KEEP, JEWEL = (
    made("dagger", assistants=[30, 90]),
    made("small keep", ml=90, crew=9),
    made("ring", material="silver", stones=["pearl=2"]),
)

# The new value of each key, and the result that it should move.
HOURLY = {
    "preset": ("2d10", hourly()),
    "presets.2d6.dice": ("2d8", hourly()),
    "presets.2d6.bands": ([4, 6, 9, 11], hourly()),
    "attempt_cost": (2, hourly()),
    "downtime_factor": (3, hourly(downtime=True)),
    "materials_price": (
        2,
        in_campaign(c.AddCharacter(name="Ann", edu=0, dex=0, coin=9), c.BuyMaterials(who="Ann", amount=2)),
    ),
    **{
        f"work.{outcome}": (7, hourly())
        for outcome in ("complete_failure", "failure", "partial", "success", "complete_success")
    },
    "bad_things.injury_slight": (3, hourly()),
    "bad_things.waste_dice": ("d4", hourly("waste")),
    "bad_things.tools_cost": (3, hourly("tools")),
    **{
        f"salvage.{name}": (
            0.9,
            lambda pack, name=name: cw.hourly_salvage("x", 100, name, edu=0, dex=0, pack=pack).remaining,
        )
        for name in ("destroyed", "damaged", "broken", "dented", "intact", "mint")
    },
    "calendar.day_hours": (5, hourly()),
    **{
        f"calendar.{span}_days": (
            5,
            lambda pack, span=span: cw.hourly_gather(f"1 {span}", edu=0, dex=0, pack=pack).remaining,
        )
        for span in ("week", "month")
    },
    "coins.gp.value": (50, hourly()),
    "coins.sp.names": (["argent"], hourly()),
    "coins.sp.shown": ("{} sp", hourly()),
    "articles.bow.price": (7, lambda pack: cw.hourly_craft("bow", edu=0, dex=0, pack=pack).remaining),
}
WORKSHOP = {
    "plausible_earnings": (
        5,
        lambda pack: len(cw.rank({"textilecraft": 50}, stars=3, pack=pack).implausible),
    ),
    "calendar.day_hours": (8, made("mail vest")),
    "calendar.week_days": (5, made("dagger", hours="1 week")),
    "calendar.month_days": (20, KEEP),
    "coins.s.value": (10, SWORD),
    "coins.s.names": (["bob"], made("dagger", price="2 bob")),
    "coins.s.shown": ("{}/-", SWORD),
    "test.die": (80, SWORD),
    "test.critical_every": (4, SWORD),
    "test.index_step": (9, FINE),
    "test.secondary_par": (4, SWORD),
    "test.secondary_step": (9, made("longbow 2 lb")),
    "test.lowest": (30, FLAWED),
    "test.highest": (60, FINE),
    "test.assistants": (1, HELPED),
    "test.assistant_share": (0.9, HELPED),
    "test.assistance": (4, HELPED),
    **{f"test.values.{level}": (3, SWORD) for level in ("CF", "MF", "MS", "CS")},
    "ladder.sound": (4, SWORD),
    "ladder.masterwork": (6, SWORD),
    "ladder.severe": (2, FLAWED),
    "ladder.severe_factor": (3, FLAWED),
    "ladder.flaw.points": (0, BADLY),
    "ladder.flaw.kind": ("per-step", made("wool carpet", ml=20)),
    "ladder.failure_time": (3, SWORD),
    "masterwork.die": (6, FINE),
    "masterwork.stars": (4, FINE),
    "masterwork.diamonds": (4, FINE),
    "masterwork.fast_cut": (0.2, FINE),
    "masterwork.fast_diamonds": (0, FINE),
    **{f"masterwork.{row}": ([1, 3, 5, 7, 9, 11], FINE) for row in ("quality", "modifier", "value")},
    "casting.time": (2, made("pewter goblet")),
    "casting.metals": (["tin"], made("tin plate")),
    "repair.field_points": (2, mended(lost=2, field=True)),
    "repair.field_time": (0.5, mended(lost=1, field=True)),
    "repair.field_sv": (2, mended(lost=1, field=True)),
    **{f"repair.{figure}": (1, mended(lost=2, stars=3)) for figure in ("bonus", "time", "materials")},
    "trades.weapon.test": ("Drawing", FINE),
    "trades.weapon.workshop": (
        "any",
        in_campaign(ANN, c.AddWorkshop(name="Shed", stars=1), c.Start(who="Ann", name="dagger")),
    ),
    "trades.weapon.flaw.points": (2, made("dagger", ml=20)),
    "trades.bow.flaw.dice": ("d4", made("longbow 2 lb", ml=10)),
    "trades.lock.flaw.dice": ("d4", made("lock", ml=10, complexity=1)),
    "trades.weapon.cap.less": (12, FINE),
    "trades.projectile.cap.successes": (1, made("standard arrow", ml=90)),
    **{
        f"trades.bow.modifier.{key}": (value, made("longbow 3 lb", "1,1,1", 60))
        for key, value in (("name", "reach"), ("per_point", 10), ("unit", "yd"))
    },
    **{
        f"trades.projectile.options.bought-heads.{key}": (
            value,
            made("standard arrow", options={"bought-heads": 90}, test="Fletching (Metalcraft)"),
        )
        for key, value in (("time", 3), ("materials", 3), ("supplies", "Drawing"))
    },
    "trades.weapon.has_quality": (False, FINE),
    "trades.weapon.masterwork_rolls": (False, FINE),
    "trades.winemaking.success_value": (9, made("wine")),
    "trades.brewing.flaw.share": (0.25, made("ale", "1,1,1", test="Weaponcraft", ml=20)),
    "articles.Ale.keeps": ("3 + 2d2", made("ale", "99,1,1")),
    "trades.potion.effect.name": ("Vigour", made("mild potion")),
    "trades.potion.effect.lowest_sv": (5, made("mild potion")),
    "trades.potion.batch_size.divide_by": (1, made("mild potion")),
    "trades.potion.keeps_plus_index": (False, made("mild potion", "11,1")),
    "trades.potion.options.more": (
        {"ingredient": "Mild herb", "sv": 1, "up_to": 2},
        made("mild potion", options=["more=2"]),
    ),
    "trades.incendiary.effect.use_die": (20, made("fire pot")),
    "trades.incendiary.effect.duds": (False, made("fire pot")),
    **{
        f'articles."Fire pot".{key}': (value, made("fire pot", "11"))
        for key, value in (
            ("effect_per_sv", "1/2"),
            ("full_effect", "it roars"),
            ("weak_effect", "it smokes"),
        )
    },
    **{
        f"trades.brewing.options.mild-herb.{key}": (value, made("ale", options=["mild-herb"]))
        for key, value in (("sv", -2), ("secondary", "Timbercraft"), ("ingredient", "Great herb"))
    },
    "trades.metalwork.prices_casting": (True, made("pewter goblet")),
    **{
        f"trades.weapon.{key}": (value, SWORD)
        for key, value in (("sound", 4), ("masterwork", 4), ("failure_time", 3), ("failure_penalty", 1))
    },
    **{
        f"trades.woodwork.expense.{key}": (7, made("bench"))
        for key in ("price", "hours", "materials_a_day", "materials_a_pound")
    },
    "trades.pottery.expense.per_area": (True, made("tile", area=3)),
    "trades.drawing.expense.hours": (7, made("drawing")),
    **{
        f"trades.armour.expense.materials.Mail.{key}": (value, made("mail vest", ml=70))
        for key, value in (("rate", 900), ("cap", 1), ("test", "Textilecraft (Timbercraft)"))
    },
    **{
        f"trades.armour.expense.labour.Weaponcraft.{key}": (0.5, made("mail vest"))
        for key in ("materials_share", "day_rate")
    },
    "trades.armour.expense.locations.neck": (0.1, made("mail vest", covers={"neck": 1})),
    **{
        f"trades.lock.expense.{key}": (value, made("lock", complexity=6))
        for key, value in (("costs", [7] * 9), ("hours", [7] * 9), ("plain", 2), ("markup", 2))
    },
    **{
        f"trades.jewellery.expense.{key}": (value, made("ring", material="silver", **chosen))
        for key, value, chosen in (("ounces", "d4", {"days": 1}), ("days", "d4", {"ounces": 1}))
    },
    **{
        f"trades.jewellery.expense.{key}": (
            0.5,
            made("ring", material="silver", stones=["pearl=2"], ounces=1, days=1),
        )
        for key in ("cost_share", "materials.silver", "stones.pearl")
    },
    "trades.structure.expense.results": ([{"sv": 1, "time": 1, "cost": 1}], KEEP),
    "trades.structure.expense.design_skill": ("Timbercraft", KEEP),
    "trades.structure.expense.design_penalty": (0, made("small keep", ml=30)),
    "trades.structure.expense.design_bonuses": (1, KEEP),
    "test.past_critical": (
        1,
        lambda pack: (
            cw.play(
                cw.workshop_craft("spade", SKILLS, stars=3, shift=4, pack=pack),
                seed=1,
                choices=cw.Choices(fast=0),
            ).sv
        ),
    ),
    "ladder.flaw_lowers_value": (False, made("dagger", ml=10)),
    "ladder.usual_quality": (4, made("thing", ml=10, trade="weapon", price=50, materials=1, hours=5)),
    "trades.ship.options.foreign.excludes": (
        [],
        lambda pack: (
            cw.workshop_craft(
                "cog",
                {"shipwright": 90, "woodworking": 50},
                design=cw.Design(options=["foreign", "border"]),
                pack=pack,
            ).plan.target.eml
        ),
    ),
    "trades.projectile.options.bought-heads.ml": (-20, made("standard arrow", options={"bought-heads": 90})),
    "trades.structure.expense.tested": ("master", made("small keep", crew="9@20")),
    "trades.structure.expense.includes_wages": (
        False,
        in_campaign(
            ANN,
            c.Hire(name="Gang", ml=50, wage="1f", count=2),
            c.Start(who="Ann", name="fence", crew=["Gang"]),
            c.Work(who="Ann", hours=10),
        ),
    ),
    "trades.structure.expense.design_cut": (0.2, KEEP),
    "trades.structure.expense.tested_at": (
        0.25,
        in_campaign(ANN, c.Start(who="Ann", name="fence"), c.Work(who="Ann", real=True)),
    ),
    **{
        f"articles.Battlesword.{key}": (value, FINE)
        for key, value in (
            ("trade", "metalwork"),
            ("test", "Drawing"),
            ("price", 7),
            ("materials", 7),
            ("hours", 7),
            ("quality", 9),
            ("cast", True),
        )
    },
    "articles.Dagger.other_tests": (
        ["Drawing"],
        lambda pack: cw.workshop_craft("dagger", {"drawing": 50}, stars=1, pack=pack).plan.target.eml,
    ),
    "articles.Dagger.batch": (3, made("dagger", "90")),
    "articles.Bench.weight": (7, made("bench")),
    'articles."Window, plain".area': (7, made("plain window")),
    **{
        f'articles."Mail Vest".{key}': (value, made("mail vest"))
        for key, value in (("material", "Cloth"), ("coverage", 0.1), ("covers.neck", 1))
    },
    "articles.Lock.complexity": (3, made("lock")),
    **{
        f"articles.Ring.{key}": (
            value,
            made("ring", "1,1,1,1,1,90", material="silver")
            if key == "stones"
            else made("ring", material="silver", **{other: 1}),
        )
        for key, value, other in (
            ("ounces", 2, "days"),
            ("days", 2, "ounces"),
            ("stones", [{"name": "ruby", "carats": 1}], ""),
        )
    },
    **{
        f'articles."Keep, small".{key}': (value, KEEP)
        for key, value in (("worker_months", 7), ("design_days", 7), ("design_test", "Drawing"))
    },
}
CHANGES = {"hourly": HOURLY, "workshop": WORKSHOP}


def toml(value):
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{key} = {toml(v)}' for key, v in value.items())} }}"
    return f"[{', '.join(map(toml, value))}]" if isinstance(value, list) else json.dumps(value)


def outcome(result, pack):
    try:
        return result(pack)
    except cw.Refusal:
        return "refused"


@pytest.mark.parametrize(
    ("ruleset", "key"), [(ruleset, key) for ruleset, changes in CHANGES.items() for key in changes]
)
def test_changing_a_figure_changes_a_result(ruleset, key):
    value, result = CHANGES[ruleset][key]
    extra = "\nladder.flaw.points = 1" if key == "ladder.flaw.kind" else ""
    changed = cw.open_pack(cw.File("p.toml", f'extends = "{ruleset}"\n{key} = {toml(value)}{extra}'.encode()))
    assert outcome(result, changed) != outcome(result, cw.open_pack(ruleset))


# The hourly rules list no articles, so these keys are tried on a listed dagger, by a player.
LISTED = "articles.Dagger.price = 20\narticles.Tooth = { price = 3, craftable = false }"
CRAFTER = {"hourly": c.AddCharacter(name="Ann", edu=0, dex=0, coin=99, materials=99), "workshop": ANN}
FORGE = {"hourly": [], "workshop": [c.AddWorkshop(name="Forge", stars=3, kinds=["weaponcraft"])]}
START, BUY = c.Start(who="Ann", name="Dagger"), c.Buy(who="Ann", name="Dagger")
MAKING_AND_BUYING = {
    "articles.Dagger.ingredients": (["Tooth"], START),
    "articles.Dagger.tools": (["Tooth"], START),
    "articles.Dagger.craftable": (False, START),
    "articles.Dagger.for_sale": (False, BUY),
    "articles.Dagger.scarce": (True, BUY),
}


@pytest.mark.parametrize("ruleset", CHANGES)
@pytest.mark.parametrize("key", MAKING_AND_BUYING)
def test_a_recipe_or_a_restriction_stops_what_a_player_could_do_before(ruleset, key):
    value, command = MAKING_AND_BUYING[key]

    def goes_ahead(file, change=""):
        pack = cw.open_pack(cw.File("p.toml", f'extends = "{ruleset}"\n{LISTED}\n{change}'.encode()))
        campaign = cw.Campaign.new(file, ruleset, pack=pack)
        for each in (CRAFTER[ruleset], *FORGE[ruleset]):
            campaign.do(each)
        player = campaign.as_player("Ann")
        return player.check(command) is None and not player.do(command).proposed

    assert goes_ahead("before.craft")
    assert not goes_ahead("after.craft", f"{key} = {toml(value)}")


@cache
def schema_of(ruleset):
    return cw.pack_schema(ruleset)


def keys(ruleset, node, document=None):
    """Every key that the schema has, as (table, key); or only those that a document sets."""
    if "$ref" in node:
        node = schema_of(ruleset)["$defs"][node["$ref"].rpartition("/")[2]]
    found = set().union(*(keys(ruleset, option, document) for option in node.get("anyOf", ())))
    for part, values in (("additionalProperties", dict), ("items", list)):
        if isinstance(node.get(part), dict) and isinstance(document, values | None):
            inner = [None] if document is None else document.values() if values is dict else document
            found |= set().union(*(keys(ruleset, node[part], each) for each in inner))
    for name, child in node.get("properties", {}).items():
        if document is None or (isinstance(document, dict) and name in document):
            found |= {(node["title"], name)} | keys(ruleset, child, document and document[name])
    return found


@pytest.mark.parametrize("ruleset", CHANGES)
def test_no_figure_of_the_schema_is_left_untried(ruleset):
    changes = CHANGES[ruleset] | MAKING_AND_BUYING
    documents = [tomllib.loads(f"{key} = {toml(value)}") for key, (value, _) in changes.items()]
    tried = set().union(*(keys(ruleset, schema_of(ruleset), document) for document in documents))
    untried = {name for _, name in keys(ruleset, schema_of(ruleset)) - tried}
    assert untried <= {"extends", "name", "ruleset", "kind", "sets", "other_names", "description"}
