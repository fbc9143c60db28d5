import json
from fractions import Fraction

import pytest

import craftwright as cw
from craftwright import commands as c
from tests.support import ROOT, data, ok, refused, run, shared, state, who

STATS = {"_stats": {"systemId": "sohl"}}


def part(kind, name, **system):
    return {"_id": name, "name": name, "type": kind, "system": {"shortcode": name.lower(), **system}}


def file(document):
    return cw.File("export.json", json.dumps(STATS | document).encode())


def actor(*items, name="Hild"):
    scores = [
        part("attribute", code, scoreBase=score) for code, score in {"dex": 14, "str": 11, "wil": 13}.items()
    ]
    return file({"_id": "a1", "name": name, "type": "being", "system": {}, "items": [*scores, *items]})


def skill(name, ml=None, formula="", **more):
    return part("skill", name, masteryLevelBase=ml, skillBaseFormula=formula, initSkillMult=2, **more)


def test_a_skills_ml_is_stored_or_else_derived():
    skills = [
        skill("Stored", 47),
        skill("Nil", 0, "sb(attr.dex, attr.str)"),
        skill("Up", None, "sb(attr.dex, attr.str)"),
        skill("Down", None, "sb(attr.str, attr.dex)"),
        skill("Three", None, "sb(attr.dex, attr.str, attr.wil)"),
        skill("Absent", None, "sb(attr.dex, attr.aur)"),
        skill("Child", parentSkillCode="stored", adoptParentMasteryLevel=True),
    ]
    assert cw.read_foundry(actor(*skills)).characters[0].skills == {
        "stored": 47,
        "nil": 0,
        "up": 26,
        "down": 24,
        "three": 26,
        "absent": 14,
        "child": 47,
    }


def test_coin_is_counted_and_is_not_gear():
    person = cw.read_foundry(
        actor(
            part("miscgear", "Pence", quantity=7, valueBase=1),
            part("miscgear", "Gold Crown", quantity=2, valueBase=240),
            part("weapongear", "Dagger", valueBase=24),
        )
    ).characters[0]
    assert (person.coin, person.gear) == (487, ["Dagger"])


def test_reading_an_actor_again_updates_it_and_duplicates_nothing(workshop):
    gear = [
        part("weapongear", name, valueBase=24, durabilityBase=11, qualityBase=1)
        for name in ("Dagger", "Club", "Knife")
    ]
    first = actor(skill("Weaponcraft", 40), skill("Metalcraft", 30), *gear)
    workshop.store(workshop.read(first))
    once = state(workshop)
    assert (workshop.store(workshop.read(first)).command, state(workshop)) == (None, once)
    workshop.do(c.EditCharacter(who="Hild", name="Hilda", skills={"metalcraft": 35}))
    workshop.do(c.Give(who="Hilda", to="Brand", item="club"))
    workshop.store(
        workshop.read(
            actor(
                skill("Weaponcraft", 44),
                skill("Metalcraft", 30),
                *gear[:2],
                part("miscgear", "Pence", quantity=5, valueBase=1),
            )
        )
    )
    hilda = who(workshop, "Hilda")
    assert (hilda.skills, hilda.coin, len(workshop.status().characters)) == (
        {"Weaponcraft": 44, "Metalcraft": 35},
        5,
        3,
    )
    assert [(i.name, i.owner_name, i.quality) for i in workshop.items().items] == [
        ("Dagger", "Hilda", 12),
        ("Club", "Brand", 12),
    ]


def test_armour_is_reckoned_from_what_it_covers():
    covers = {
        "flexible": ["lshldloc", "rshldloc"],
        "rigid": ["thrxloc"],
        "facing": [{"location": "thrxloc", "side": "front"}],
    }
    entry = cw.read_foundry(
        file(part("armorgear", "Gilt Bib", valueBase=500, material="Plate", locations=covers))
    ).articles[0]
    assert (entry.price, entry.materials_d, entry.hours, entry.test) == (
        500,
        347,
        306,
        "Weaponcraft (Metalcraft, Mineralogy)",
    )


def test_a_listed_item_takes_its_trade_and_a_dozen_is_priced_as_a_dozen():
    arrow, other = cw.read_foundry(
        file(part("projectilegear", "Standard Arrow", valueBase=0.22)),
        file(part("miscgear", "Whistle", valueBase=2)),
    ).articles
    assert (arrow.price, arrow.batch, arrow.materials_d, arrow.hours) == (Fraction(66, 25), 12, 2, 20)
    assert (other.price, other.missing) == (2, "trade")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (
            file({"name": "Axe", "type": "weapon", "system": {}, "_stats": {"systemId": "dnd5e"}}).data,
            "dnd5e",
        ),
        (actor().data[:80], "cut short"),
        (b"[1, 2]", "not a Foundry"),
        (b'{"name": "x", "type": "module"}', "sohl"),
        (b"[" * 100_000, "deep"),
        (b"[" * 50 + b"]" * 50, "deep"),
        (b" " * 11_000_000, "10 MB"),
        (actor(skill("Odd", "many")).data, "masteryLevelBase"),
        (file(part("miscgear", "Debt", valueBase=-1)).data, "valueBase"),
    ],
    ids=range(9),
)
def test_what_is_not_a_whole_sohl_document_is_refused(content, words):
    with pytest.raises(cw.Refusal) as refusal:
        cw.read_foundry(cw.File("export.json", content))
    assert words in str(refusal.value)


def test_the_systems_own_files(workshop):
    folder = shared("samples/foundry")
    found = data(f"read-foundry {folder}")
    armour = [a for a in found["articles"] if a["trade"] == "armour"]
    assert len(armour) == 311
    assert all(a["hours"] > 0 and 0 < a["materials_d"] < a["price"] for a in armour)
    listed = {entry.name: entry for entry in cw.articles(trade="armour").articles}
    assert all(
        a["hours"] == pytest.approx(float(listed[a["name"]].hours)) for a in armour if a["name"] in listed
    )
    assert [
        (p["coin"], p["skills"]["sling"]) for p in found["characters"] if p["name"].startswith("Brunj")
    ] == [(2, 55)]
    assert data(f"-c {workshop.path} import {folder}")["command"]
    assert data(f"-c {workshop.path} import {folder}")["command"] is None
    assert len(workshop.status().characters) == 7


def kit(pence=2, darts=20):
    return actor(
        part("miscgear", "Pence", quantity=pence, valueBase=1),
        part("weapongear", "Dart", quantity=darts, valueBase=1, durabilityBase=9),
        part("weapongear", "Knife", valueBase=6, durabilityBase=10),
    )


def test_only_the_files_changes_are_applied(workshop):
    workshop.store(workshop.read(kit()))
    workshop.do(c.Sell(who="Hild", item="dart", count=8, price=56))
    workshop.do(c.Give(who="Hild", to="Brand", item="dart", count=4))
    workshop.do(c.EditItem(item="knife", quality=14))
    played = state(workshop)
    assert (workshop.store(workshop.read(kit())).command, state(workshop)) == (None, played)
    workshop.store(workshop.read(kit(pence=5, darts=22), keep="both"))
    held = {i.name: (i.count, i.quality) for i in workshop.items().items if i.owner_name == "Hild"}
    assert (who(workshop, "Hild").coin, held) == (61, {"Dart": (10, 9), "Knife": (1, 14)})
    workshop.verify()


def test_gear_with_new_ids_is_the_same_gear(workshop):
    workshop.store(workshop.read(kit()))
    workshop.do(c.Give(who="Hild", to="Brand", item="dart", count=4))
    workshop.do(c.EditItem(item="knife", name="Sting", quality=14))
    items, copied = (
        workshop.items().items,
        kit().data.replace(b'"_id": "Dart', b'"_id": "x').replace(b'"_id": "Kn', b'"_id": "y'),
    )
    workshop.store(workshop.read(cw.File("copy.json", copied)))
    assert workshop.items().items == items


def test_an_item_that_was_entered_on_the_sheet_is_not_brought_back_twice(workshop):
    workshop.store(workshop.read(actor()))
    workshop.do(c.AddItem(who="Hild", name="Broadsword", value=624, quality=14))
    sword = part("weapongear", "Broadsword", valueBase=624, durabilityBase=12, qualityBase=2)
    assert "the file's Broadsword is Broadsword #1" in workshop.store(workshop.read(actor(sword))).lines[0]
    assert [(i.count, i.quality) for i in workshop.items("Hild").items] == [(1, 14)]
    workshop.store(workshop.read(actor()))
    assert workshop.items("Hild").items == []


def gear(source, name, count=1, value=1, durability=9, gain=0):
    piece = part(
        "weapongear", name, quantity=count, valueBase=value, durabilityBase=durability, qualityBase=gain
    )
    return piece | {"_id": source}


def held(campaign):
    return sorted((item.name, item.count, item.quality) for item in campaign.items("Hild").items)


def test_several_lots_that_were_made_here_count_towards_the_sheets_stack(workshop):
    workshop.store(workshop.read(actor(gear("a", "Dart", 12))))
    for _ in range(2):
        workshop.do(c.AddItem(who="Hild", name="Dart", count=6, value=6, quality=9))
    workshop.store(workshop.read(actor(gear("a", "Dart", 24))))
    assert held(workshop) == [("Dart", 24, 9)]


def test_a_split_stack_restores_nothing_that_was_sold(workshop):
    workshop.store(workshop.read(actor(gear("a", "Dart", 20))))
    workshop.do(c.Sell(who="Hild", item="dart", count=8, price=8))
    workshop.store(workshop.read(actor(gear("a", "Dart", 5), gear("b", "Dart", 15))))
    assert held(workshop) == [("Dart", 12, 9)]
    workshop.store(workshop.read(actor(gear("b", "Dart", 15)), keep="both"))
    assert held(workshop) == [("Dart", 7, 9)]


def test_a_looted_plain_one_is_not_taken_for_a_masterwork_made_here(workshop):
    workshop.store(workshop.read(actor()))
    workshop.do(c.AddItem(who="Hild", name="Dagger", value=72, quality=12))
    workshop.store(workshop.read(actor(gear("a", "Dagger"))))
    assert held(workshop) == [("Dagger", 1, 9), ("Dagger", 1, 12)]
    workshop.store(workshop.read(actor(gear("a", "Sting"))))
    assert held(workshop) == [("Dagger", 1, 12), ("Sting", 1, 9)]
    workshop.store(workshop.read(actor()))
    assert held(workshop) == [("Dagger", 1, 12)]


def test_coin_that_the_first_release_took_for_gear_becomes_coin():
    game = cw.Campaign.restore(ROOT / "tests/store/fixtures/v1/crowns-export.json", "hild.craft")
    assert (who(game, "Hild").coin, len(game.items().items)) == (0, 1)
    game.store(
        game.read(actor(part("miscgear", "Hidden gold", shortcode="gldcrwn", quantity=2, valueBase=240)))
    )
    assert (who(game, "Hild").coin, game.items().items) == (480, [])


def test_a_namesake_is_joined_only_when_asked(workshop):
    coin, brand = who(workshop, "Brand").coin, actor(skill("Cookery", 40), name="Brand")
    assert workshop.read(brand).namesakes == ["Brand"]
    with pytest.raises(cw.Ambiguous, match="same person"):
        workshop.store(workshop.read(brand))
    workshop.store(workshop.read(brand, namesakes={"brand": "same"}))
    assert (who(workshop, "Brand").coin, who(workshop, "Brand").skills["Cookery"]) == (coin, 40)
    assert workshop.store(workshop.read(brand)).command is None


def test_a_namesake_who_is_someone_else_joins_apart(workshop, tmp_path):
    (tmp_path / "brand.json").write_bytes(actor(skill("Cookery", 40), name="Brand").data)
    assert "--namesake" in run(f"-c {workshop.path} import brand.json").stderr
    assert "no actor" in refused(f"-c {workshop.path} import brand.json --namesake Zed=same")
    ok(f"-c {workshop.path} import brand.json --namesake Brand=other")
    assert who(workshop, "Brand (Foundry)").skills == {"Cookery": 40}
    assert "Cookery" not in who(workshop, "Brand").skills
    assert data(f"-c {workshop.path} import brand.json")["command"] is None


def test_the_preview_tells_what_a_second_reading_changes(workshop):
    workshop.store(workshop.read(kit()))
    assert workshop.read(kit()).changes == ["The file of Hild is as it was last read, so nothing changes."]
    assert workshop.read(kit(pence=5, darts=22)).changes == [
        "Hild is brought up to date: coin from 2d to 5d, Dart from 20 to 22."
    ]


def test_renamed_coin_masterworks_and_older_releases():
    cases = shared("samples/foundry-cases")
    hob = cw.read_foundry(cases / "renamed-coin.json").characters[0]
    assert (hob.coin, hob.gear) == (487, [])
    assert cw.read_foundry(cases / "masterwork-broadsword.json").articles == []
    listed = next(a for a in cw.articles(trade="armour").articles if a.name == "Mail Hauberk")
    assert cw.read_foundry(cases / "hauberk-0.7.0.json").articles[0].hours == listed.hours
    stats = {"systemId": "sohl", "systemVersion": "0.5.6"}
    with pytest.raises(cw.Refusal, match=r"0\.5\.6"):
        cw.read_foundry(file({"name": "Old", "type": "entity", "system": {}, "_stats": stats}))


def test_a_finished_items_card_lists_the_sheets_figures(workshop):
    workshop.do(c.OpenDowntime(days=30))
    workshop.do(c.Start(who="Brand", name="dagger", choices={"fast": 0}))
    workshop.do(c.Work(who="Brand", dice="09,1,1,9"))
    shown = workshop.item("dagger")
    sheet = dict(shown.card.tables[0].rows)
    assert int(sheet["Quality"]) + int(sheet["Durability"]) == shown.item.quality
    assert Fraction(sheet["Value for one, in pence"]) == shown.item.value
    assert "Modifier" in sheet
