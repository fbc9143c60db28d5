"""Files that version 0.2.0 wrote still open, and play on as they did then.

`fixtures/v2/make.py` shows what is in them, and `expected.json` holds what that version said of them.
Neither is ever regenerated.
"""

import json
import shutil
from pathlib import Path

import pytest

import craftwright as cw
from craftwright import commands as c
from craftwright.app.server.channels import Channels
from craftwright.campaign.state.records import Item
from tests.store.figures import assert_holds, figures, outline
from tests.support import ok
from tests.web.serving import client_for

FIXTURES = Path(__file__).parent / "fixtures" / "v2"
# An item whose masterwork rolls gained nothing is now called sound. The log keeps the words that it had.
EXPECTED = json.loads(
    (FIXTURES / "expected.json")
    .read_bytes()
    .replace(b'"state": "masterwork in name only (no better than an ordinary one)', b'"state": "sound')
)
RULESETS = ("hourly", "workshop")
GAME = "game.craft"

# The workshop's proposed plan replaces the party's wish list, which now needs the GM's agreement too.
EXPECTED["workshop"]["sequels"]["agreeing to the plan"]["commands"].append("approve 7")
for recorded in (
    EXPECTED["workshop"]["figures"],
    *(s["changes"] for s in EXPECTED["workshop"]["sequels"].values()),
):
    for proposal in recorded.get("proposals", []):
        if proposal["number"] == 7:
            proposal["needs"].append("gm")

# Each campaign has a proposed correction, which used to lapse with later play. A correction now changes
# only its own job, so the proposal stays open as it was, after the others that playing on leaves open.
for name, correction in (("hourly", 7), ("workshop", 6)):
    EXPECTED[name]["sequels"]["playing on"]["changes"]["proposals"] += [
        proposal for proposal in EXPECTED[name]["figures"]["proposals"] if proposal["number"] == correction
    ]

# A new commission is not rolled until it is delivered, and it takes up only its own client's queue.
for name, item, fee in (("hourly", "item 9", "20 cp"), ("workshop", "item 12", "1s 8d")):
    changes = EXPECTED[name]["sequels"]["agreeing to the commission"]["changes"]
    changes[item]["how"] = f"Made to order for {fee}"
    del changes["artisans"]

either_ruleset = pytest.mark.parametrize("ruleset", RULESETS)


@pytest.fixture
def game(ruleset):
    return cw.Campaign(shutil.copy(FIXTURES / f"{ruleset}.craft", GAME))


def assert_whole(game, ruleset):
    assert_holds(figures(game), EXPECTED[ruleset]["figures"])
    log = [[e.command, e.day, e.text, e.void] for e in game.log(limit=10_000).events]
    assert log == EXPECTED[ruleset]["log"]
    game.verify()


@either_ruleset
def test_everything_in_the_campaign_is_there_and_comes_through_a_new_export(game, ruleset):
    assert_whole(game, ruleset)
    game.export("again.json")
    assert_whole(cw.Campaign.restore("again.json", "again.craft"), ruleset)


@either_ruleset
@pytest.mark.parametrize("name", ["{}.craft", "{}-export.json"])
def test_a_backup_or_an_export_is_restored_whole(ruleset, name):
    assert_whole(cw.Campaign.restore(FIXTURES / name.format(ruleset), GAME), ruleset)


@pytest.mark.parametrize(
    ("ruleset", "name"), [(ruleset, name) for ruleset in RULESETS for name in EXPECTED[ruleset]["sequels"]]
)
def test_play_goes_on_and_open_proposals_can_be_agreed_to(game, ruleset, name):
    sequel = EXPECTED[ruleset]["sequels"][name]
    for line in sequel["commands"]:
        ok(f"-c {GAME} {line} --json")
    # A sequel records only what it changed, and null for an item that has gone.
    after = EXPECTED[ruleset]["figures"] | sequel["changes"]
    gone = [key for key in after if key.startswith("item ") and after[key] is None]
    assert_holds(figures(game), {key: value for key, value in after.items() if key not in gone})
    game.verify()


@either_ruleset
def test_every_command_is_undone_and_redone(game, ruleset):
    trail = EXPECTED[ruleset]["undoing"]
    for expected in trail[1:]:
        game.do(c.Undo())
        assert outline(game) == expected
    assert game.check(c.Undo()) is not None
    game.verify()
    for expected in reversed(trail[:-1]):
        game.do(c.Redo())
        assert outline(game) == expected
    assert_holds(figures(game), EXPECTED[ruleset]["figures"])
    game.verify()


@either_ruleset
def test_each_link_still_acts_for_its_own_character_only(game, ruleset):
    client, _ = client_for(game, Path(shutil.copy(FIXTURES / f"{ruleset}-links.json", "links.json")))
    links = EXPECTED[ruleset]["seats"]["links"]
    players = [name for name in links if name not in ("GM", "Gone")]

    def may_give(holder, giver):
        body = {"who": giver, "to": "stash", "coin": 1}
        headers = {"Authorization": f"Bearer {links[holder]}"}
        return client.post("/api/commands/give", json=body, headers=headers).is_success

    for holder in links:
        allowed = [giver for giver in players[:3] if may_give(holder, giver)]
        assert allowed == [giver for giver in players[:3] if holder in ("GM", giver)], holder


@either_ruleset
def test_each_discord_user_keeps_their_seat(game, ruleset):
    seats = EXPECTED[ruleset]["seats"]
    Path("discord").mkdir()
    shutil.copy(FIXTURES / "channels.db", "discord")
    channels = Channels(Path("discord"), game)
    binding = channels.bound(seats["channel"])
    assert channels.campaign(binding, seats["gm"]).seat == game.seat
    for name, user in seats["users"].items():
        if name == "Gone":
            with pytest.raises(cw.Forbidden):
                channels.campaign(binding, user).status()
        else:
            assert channels.campaign(binding, user).seat == game.as_player(name).seat
    channels.close()


@either_ruleset
def test_a_pack_gives_the_rules_that_it_gave(game, ruleset):
    pack = cw.open_pack(FIXTURES / f"{ruleset}-house.toml")
    rules = pack.rules.model_dump()
    if ruleset == "workshop":
        # The built-in rules have gained these. A campaign keeps the rules that it had.
        trades = rules["trades"]
        del rules["other_names"]["beer"], trades["potion"], trades["incendiary"]
        for trade in ("brewing", "winemaking"):
            for herb in ("mild-herb", "strong-herb", "great-herb"):
                del trades[trade]["options"][herb]
    assert rules == game.rules.model_dump()
    assert pack.listed("Eel trap") == game.pack.listed("Eel trap") is not None


@pytest.mark.parametrize("name", EXPECTED["jobs"])
def test_a_saved_job_plays_on(name):
    recorded = EXPECTED["jobs"][name]
    job = cw.load_job(recorded["saved"])
    for answer in recorded["answers"]:
        job = job.advance(answer)
    assert job.need is None
    assert_holds(cw.play(job).model_dump(mode="json"), recorded["result"])


@either_ruleset
def test_an_old_purchase_is_known_to_have_been_bought(game):
    with game.view() as view:
        items = view.all(Item) + view.all(Item, gone=True)
    assert {(item.was_bought, "Bought" in item.how) for item in items} == {(True, True), (False, False)}
