"""Files that version 0.1.0 wrote still open, and play on as they did then.

`fixtures/v1/expected.json` holds what that version said of them. Neither it nor they are ever regenerated.
`changed.json` overlays what the changelog has altered: rounding, stacks, descriptions and the order of jobs.
"""

import csv
import io
import json
import shutil
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest

import craftwright as cw
from craftwright import commands as c
from tests.store.figures import assert_holds, outline
from tests.support import data, ok, who

FIXTURES = Path(__file__).parent / "fixtures" / "v1"


def overlaid(old, new):
    if isinstance(old, dict) and isinstance(new, dict):
        return old | {key: overlaid(old.get(key), value) for key, value in new.items()}
    return new


EXPECTED = overlaid(
    *(json.loads((FIXTURES / name).read_bytes()) for name in ("expected.json", "changed.json"))
)
RULESETS = ("hourly", "workshop")
GAME = "game.craft"

# These corrections were recorded when a whole order to work was played again. Now only its job changes.
CORRECTED = {
    # The critical failure makes the job 50 h. Aldous has still worked 28 h, and not the 30 h of his order.
    "correction of an old roll": {
        "Aldous": {
            "hours_worked": 28,
            "hours_left": 560 - 28,
            "day": 103,
            "jobs": [
                {
                    "number": 16,
                    "name": "Boar spear",
                    "progress": "28 of 50 h",
                    "queued": False,
                    "helpers": {},
                    "prompt": None,
                }
            ],
        }
    },
    # The design takes 36 h and not 40 h, so Maud gets 4 h back. The 20 h of building and their wages stand,
    # so her coin changes only by the 15d of her undone gift.
    "correction of an old design roll": {
        "Maud": {
            "coin": 1888 + 15,
            "hours_worked": 36 + 20,
            "hours_left": 560 - 56,
            "day": 106,
            "jobs": [
                {
                    "number": 12,
                    "name": "Cottage, large",
                    "progress": "56 of about 436 h",
                    "queued": False,
                    "helpers": {"hireling:2": "Carpenters"},
                    "prompt": None,
                }
            ],
        },
        "money": EXPECTED["workshop"]["standing"]["money"],
    },
}
for title, changes in CORRECTED.items():
    corrected = EXPECTED["workshop"]["sequels"][title]
    corrected["changes"] = overlaid(corrected["changes"], changes)

either_ruleset = pytest.mark.parametrize("ruleset", RULESETS)


@pytest.fixture(params=["file", "export"])
def game(request, ruleset):
    """A copy of the old campaign, or its old export restored."""
    if request.param == "export":
        return cw.Campaign.restore(FIXTURES / f"{ruleset}-export.json", GAME)
    shutil.copy(FIXTURES / f"{ruleset}.craft", GAME)
    return cw.Campaign(GAME)


def snapshot(path=GAME):
    """Status, items and money, with an entry for each character and item."""
    status, items = data(f"-c {path} status"), data(f"-c {path} items")["items"]
    characters = status.pop("characters")
    return {
        **status,
        "characters": [character["name"] for character in characters],
        **{character["name"]: character for character in characters},
        "items": [item["number"] for item in items],
        **{f"item {item['number']}": item for item in items},
        "money": data(f"-c {path} log --money"),
    }


def history(path=GAME):
    """The log, the ledger's totals and both downtime reports."""
    game, totals = cw.Campaign(path), Counter()
    for _, _, holder, what, amount, *_ in list(csv.reader(io.StringIO(game.ledger())))[1:]:
        totals[f"{holder}: {what}"] += Fraction(amount)
    return {
        "log": [[e.command, e.day, e.text, e.void] for e in game.log(limit=10_000).events],
        "ledger": {account: float(total) for account, total in totals.items()},
        "reports": [report_lines(game.report(number).card) for number in (1, 2)],
    }


def report_lines(card):
    rows = [f"{table.title}: {row[0]}" for table in card.tables for row in table.rows]
    return [card.title, card.lead, *rows, *card.notes]


def assert_sound(game, recorded):
    """It stands as recorded, verifies, and comes through a new export whole."""
    assert_holds(snapshot(), recorded)
    game.verify()
    game.export("again.json")
    cw.Campaign.restore("again.json", "again.craft").verify()
    assert_holds(snapshot("again.craft"), recorded)
    assert history("again.craft") == history()


@either_ruleset
def test_everything_in_an_old_campaign_is_there(game, ruleset):
    assert_holds(history(), EXPECTED[ruleset]["history"])
    assert_sound(game, EXPECTED[ruleset]["standing"])


@pytest.mark.parametrize(
    ("ruleset", "name"), [(ruleset, name) for ruleset in RULESETS for name in EXPECTED[ruleset]["sequels"]]
)
def test_an_old_campaign_plays_on(game, ruleset, name):
    sequel = EXPECTED[ruleset]["sequels"][name]
    for line in sequel["commands"]:
        ok(f"-c {GAME} {line} --json")
    # A sequel records only what it changed, and null for an item that has gone.
    after = EXPECTED[ruleset]["standing"] | sequel["changes"]
    gone = [key for key in after if key.startswith("item ") and after[key] is None]
    assert_sound(game, {key: value for key, value in after.items() if key not in gone})


@pytest.mark.parametrize("ruleset", ["hourly"])
def test_an_old_seeded_order_works_the_hours_that_it_had_left(game):
    assert who(game, "Oswin").hours_worked == 5
    game.do(c.Answer(who="Oswin", answer="injury", always=True))
    oswin = who(game, "Oswin")
    assert (oswin.hours_worked, oswin.materials, oswin.jobs[0].prompt) == (12, 288, None)
    game.verify()


@either_ruleset
def test_an_old_prompt_is_answered_by_the_id_that_it_was_asked_with(game, ruleset):
    answer = c.Answer(**EXPECTED[ruleset]["answer"])
    assert game.do(answer).command
    assert game.check(answer) is not None


@either_ruleset
def test_old_commands_are_undone_back_to_the_founding_and_redone(game, ruleset):
    trail = EXPECTED[ruleset]["undoing"]
    for expected in trail[1:]:
        game.do(c.Undo())
        assert outline(game) == expected
    assert game.check(c.Undo()) is not None
    game.verify()
    for expected in reversed(trail[:-1]):
        game.do(c.Redo())
        assert outline(game) == expected
    assert_sound(game, EXPECTED[ruleset]["standing"])


@pytest.mark.parametrize(
    ("ruleset", "name"),
    [
        ("hourly", "hourly-prices.csv"),
        ("workshop", "workshop-prices.csv"),
        ("workshop", "workshop-actor.json"),
    ],
)
def test_repeating_an_old_import_adds_nothing(game, ruleset, name):
    game.store(game.read(FIXTURES / name))
    assert_holds(snapshot(), EXPECTED[ruleset]["standing"])
    assert sorted(article.name for article in game.articles().articles) == EXPECTED[ruleset]["articles"]


@pytest.mark.parametrize("ruleset", ["workshop"])
def test_a_changed_actor_updates_the_old_character_and_duplicates_no_gear(game):
    game.do(c.EditCharacter(who="Hild", name="Hilda"))
    text = (FIXTURES / "workshop-actor.json").read_text(encoding="utf-8")
    changed = text.replace('"masteryLevelBase": 44', '"masteryLevelBase": 48')
    game.store(game.read(cw.File("hild.json", changed.encode())))
    assert who(game, "Hilda").skills == {"Weaponcraft": 48, "Metalcraft": 45}
    assert [item.number for item in game.items().items] == EXPECTED["workshop"]["standing"]["items"]
    assert len(game.status().characters) == len(EXPECTED["workshop"]["standing"]["characters"])


def need_of(job):
    need = job.need
    if isinstance(need, cw.Choice):
        return {"purpose": need.purpose, "options": list(need.options)}
    return {"purpose": need.purpose, "count": need.count, "sides": need.sides}


def ending(job, answers):
    for answer in answers:
        job = job.advance(answer)
    assert job.need is None
    return cw.play(job).model_dump(mode="json")


@pytest.mark.parametrize("name", EXPECTED["jobs"])
def test_an_old_saved_job_plays_on(name):
    recorded = EXPECTED["jobs"][name]
    job = cw.load_job((FIXTURES / "jobs" / f"{name}.json").read_text(encoding="utf-8"))
    for loaded in (job, cw.load_job(cw.dump_job(job))):
        assert need_of(loaded) == recorded["need"]
        assert_holds(ending(loaded, recorded["answers"]), recorded["result"])


@either_ruleset
def test_adopting_a_pack_takes_up_what_is_new_and_keeps_the_dice(game, ruleset):
    dice = getattr(game.rules, "preset", None)
    if game.status().downtime:
        game.do(c.CloseDowntime())
    game.adopt(cw.File("house.toml", cw.starter_pack(ruleset).encode()))
    assert game.sets().sets
    if ruleset == "hourly":
        assert (game.rules.preset, game.rules.money("1 pp")) == (dice, 1000)
    else:
        assert (game.rules.test.past_critical, game.rules.ladder.flaw_lowers_value) == (0, True)
        assert game.rules.trades["structure"].expense.includes_wages
        assert game.pack.listed("cog") and game.pack.listed("mead")
    game.verify()


def test_an_open_proposal_for_three_dozen_arrows_still_makes_three_dozen():
    game = cw.Campaign.restore(FIXTURES / "arrows-export.json", GAME)
    game.do(c.Approve(proposal="1"))
    assert len(who(game, "Isolde").jobs) == 3
