import re
import tomllib
from fractions import Fraction

import jsonschema
import pytest

import craftwright as cw
from tests.support import ROOT

EXAMPLES = sorted((ROOT / "examples").glob("*.toml"))
BELLS = ROOT / "examples/bellfounders.toml"
FOUNDER = {"bellfounding": 60, "metalcraft": 50, "singing": 50}


def pack(text, ruleset="workshop", encoding="utf-8"):
    return cw.open_pack(cw.File("house.toml", f'extends = "{ruleset}"\n{text}'.encode(encoding)))


def test_a_pack_adds_a_whole_trade_with_its_own_expense_flaw_and_cap():
    def bell(dice, ml=60, **design):
        return cw.play(
            cw.workshop_craft(
                "handbell", FOUNDER | {"bellfounding": ml}, stars=5, pack=BELLS, design=cw.Design(**design)
            ),
            dice=dice,
        )

    fine, cracked = bell("1,1,1,1", 70, cast=True), bell("90,3", 50, options={"inscribed": None})
    assert (fine.materials_d, fine.hours, fine.mws) == (9, 30, 2)
    assert "+½ leagues of carry" in fine.card.lead
    assert (cracked.result, cracked.quality_change, cracked.hours, cracked.materials_d) == (
        "flawed",
        -3,
        72,
        Fraction(99, 10),
    )


def test_a_pack_changes_dice_coins_and_the_day():
    job = cw.hourly_craft("snowshoes", edu=0, dex=0, downtime=True, pack=ROOT / "examples/frontier.toml")
    assert cw.play(job, dice="6,6,6,6,6,6").card.lead == "Finished in 2 h for 2 bits. It is Mint."


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_pack_is_read_however_it_was_saved(encoding):
    assert pack('[articles]\r\n"kûrbúl helm".price = "£1 2½d"\r\n', encoding=encoding).article(
        "Kurbul Helm"
    ).price == Fraction(485, 2)


def test_false_removes_an_entry():
    assert pack("articles.Whip = false").listed("whip") is None


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[test]\nasistants = 3", "test.asistants: There is no such key. Did you mean `assistants`?"),
        ("[calender]\nday_hours = 3", "Did you mean `calendar`?"),
        (
            "[articles.Pin]\ntrade = 'metalwork'\nmaterials = 1\nhuors = 2",
            "articles.Pin.huors: There is no such key. Did you mean `hours`?",
        ),
        (
            "[trades.weapon]\ncap = { les = 3 }",
            "trades.weapon.cap.les: There is no such key. Did you mean `less`?",
        ),
        ("[trades.x]\nexpense = { kind = 'by-magic' }", "trades.x.expense.kind: It must be “listed”"),
        ("[trades.x]\ntest = 'X'", "trades.x.expense: It is missing"),
        ("[coins.s]\nvalu = 3", "Did you mean `value`?"),
        ("[articles.Pin]\ntrade = 'metalwrk'", "Did you mean “metalwork”"),
        ("[articles.Pin]\nprice = 3\nhours = 2", "articles.Pin.trade"),
        ("[articles.Pin]\ntrade = 'metalwork'", "articles.Pin.materials"),
        ("articles.Daggr.price = 3", "Or did you mean “Dagger”?"),
        ("trades.weapons.sound = 3", "Or did you mean “weapon”?"),
        ("articles.Club.price = '3 groats'", "articles.Club.price"),
        ("calendar.day_hours = 0", "calendar.day_hours: “0” will not do. It must be at least 1."),
        ("calendar.day_hours = 'long'", "whole number"),
        ("calendar.day_hours = true", "calendar.day_hours"),
        ("masterwork.value = [1, 2]", "need 6 entries"),
        ("masterwork.fast_cut = 0.5", "take no time"),
        ("casting.time = inf", "casting.time"),
        ("trades.bow.flaw.dice = '9d9999'", "2d6"),
        ("trades.weapon = false", "no trade called “weapon”"),
        ("coins.d = false", "value = 1"),
        ("name = 3", "name: It must be text"),
        ("articles = 3", "articles:"),
        ("[test\n", "not valid TOML"),
        ("a = " + "[" * 900, "deep"),
        ("a" + ".a" * 50 + " = 1", "deep"),
    ],
)
def test_a_mistake_is_reported_with_its_file_key_and_remedy(text, words):
    with pytest.raises(cw.Refusal) as refusal:
        pack(text)
    assert str(refusal.value).startswith("house.toml")
    assert words in str(refusal.value)


@pytest.mark.parametrize(
    "data", [b"", b"extends = 'd20'", b"extends = [1]", b"\x89PNG\r\n\x1a\n\0\0", b"#" * 3_000_000]
)
def test_what_is_no_pack_is_refused(data):
    with pytest.raises(cw.Refusal, match=r"house\.toml"):
        cw.open_pack(cw.File("house.toml", data))


@pytest.mark.parametrize("ruleset", ["hourly", "workshop"])
def test_the_starter_changes_nothing_and_its_suggestions_all_load(ruleset):
    text = cw.starter_pack(ruleset)
    assert cw.check_pack(cw.File("a.toml", text.encode())).changes == []
    head, _, rest = text.partition("extends")
    changes = cw.check_pack(
        cw.File("a.toml", (head + "extends" + re.sub(r"(?m)^# ", "", rest)).encode())
    ).changes
    assert {change.key.partition(".")[0] for change in changes} <= {"articles", "trades", "presets", "coins"}


@pytest.mark.parametrize(
    "path", [*EXAMPLES, *(ROOT / "src/craftwright/packs/builtin").glob("*.toml")], ids=lambda path: path.name
)
def test_the_schema_accepts_real_packs_and_not_a_typo(path):
    document = tomllib.loads(path.read_text(encoding="utf-8"))
    schema = cw.pack_schema(document.get("extends") or document["ruleset"])
    jsonschema.validate(document, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(document | {"calendar": {"day_huors": 3}}, schema)


def test_the_balance_report_finds_losses_and_what_moves():
    report = cw.balance(
        pack("articles.Dagger.materials = 500\ntrades.pottery.expense.materials_a_day = 4"),
        against="workshop",
    )
    assert {"Tent, Conical", "Dagger"} <= set(report.losses)
    assert report.profit_a_day["pottery"]["ML 90"] > report.profit_a_day["pottery"]["ML 30"]
    assert (report.moved["pottery"]["ML 50"] < 0, report.moved["glass"]["ML 50"]) == (True, 0)
    assert [(c.key, c.before, c.after) for c in report.changes] == [
        ("trades.pottery.expense.materials_a_day", 3, 4),
        ("articles.Dagger.materials", 3, 500),
    ]
