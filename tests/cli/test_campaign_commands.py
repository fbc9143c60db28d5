from pathlib import Path

from tests.support import data, ok, refused


def play(*lines):
    return [ok(f"-c g.craft {line}") for line in lines]


def test_the_fixed_interface():
    assert "our assumption" in ok("new g.craft --rules hourly")
    play(
        "character add Mira --edu 1 --dex 2 --coin 500 --materials 300",
        "start Mira bow --price 100",
        "work Mira --hours 2 --bad-thing tools --dice 1,1,6,6",
    )

    def mira():
        return [
            data("-c g.craft status")["characters"][0][key]
            for key in ("name", "coin", "materials", "hours_worked")
        ]

    assert mira() == ["Mira", 490, 298, 2]
    assert "6 + 6 + 1 bonus = 13. [typed roll 2]" in " ".join(play("log --rolls")[0].split())
    play("undo", "verify", "export out.json")
    ok("restore out.json new.craft")
    assert mira() == ["Mira", 500, 300, 0]
    assert data("-c new.craft status") == data("-c g.craft status")


def test_an_hourly_evening():
    ok("new g.craft --rules hourly --bands 4,6,9,11 --name Millbrook")
    play(
        "character add Mira --edu 1 --dex 2 --coin 5gp",
        "character add Tobin --edu 0 --dex 0 --real-dice",
        "character edit Tobin --name Tob --virtual-dice",
        "source add Wood --suits bow,staff",
        "source edit wood --in-community",
        "article Staff --price 8",
        "downtime open '1 week' --friendly --tools --place Town",
        "buy Mira --materials 2sp",
        "buy Mira staff",
        "give Mira Tob staff --coin 20",
        "damage Tob staff --condition broken",
        "mend Tob staff --price 2",
        "use Tob staff",
        "item add Tob sword --value 1gp --condition dented",
        "item edit sword --name Sting",
        "salvage Tob sting",
        "gather Tob wood --hours 2",
        "job 2 --first --bad-thing injury",
        "start Mira bow --price 1gp --done 90 --worked 50",
        "adjust Mira --favour 1 --coin -5 --reason 'an offering'",
        "odds bow --within 52",
    )
    assert data("-c g.craft work Mira --dice 1,1,1")["prompts"][0]["purpose"] == "bad-thing"
    assert data("-c g.craft advise bow")["best"] == "injury"
    play(
        "answer Mira best",
        "answer Mira 3 3 3",  # The injury adds a die.
        "correct Mira 6,6,6",
        "work --bad-thing injury --seed 1",
        "sell Mira bow --price 9sp",
        "item remove staff",
        "downtime close",
        "pass 3",
        "source remove wood",
    )
    assert (
        "Spent 20 cp on materials, 20 cp on gifts, 8 cp on purchases and 5 cp on adjustments."
        in play("log --money --character mira")[0]
    )
    assert play("report")[0].startswith("**Millbrook: downtime 1**")
    assert data("-c g.craft status")["day"] == 11
    play("ledger out.csv")
    assert Path("out.csv").read_text(encoding="utf-8-sig") == play("ledger")[0]


def test_a_workshop_evening():
    ok("new g.craft --rules workshop")
    play(
        "character add Brand --skill weaponcraft=72,metalcraft=61 --coin £2",
        "shop add Forge --stars 2 --kind weaponcraft",
        "shop edit forge --stars 3",
        "hire Tam --ml 48 --wage 2d",
        "hireling edit Tam --wage 1d",
        "hire Bo --ml 50 --wage 0",
        "configure --name Stonebridge",
    )
    assert "lacks Mineralogy" in refused("-c g.craft start Brand dagger")
    assert data("-c g.craft start Brand dagger --proxy mineralogy=Tam --assistant Bo --odds")["eml"] == 77
    play(
        "start Brand dagger --proxy mineralogy=Tam --assistant Bo --count 2",
        "leave Bo 1",
        "abandon 2",
        "hireling remove Bo",
    )
    assert "EML 72 = 72 + 5 Metalcraft − 5 Mineralogy" in play("work Brand --fast 1 --dice 35,1,1,9")[0]
    play("damage Brand dagger", "repair Brand dagger --field", "work Brand --seed 1")
    assert "Made at Forge in 3 days 1½ h" in play("item show dagger")[0]
    assert "It is worth 6s" in refused("-c g.craft sell Brand dagger")
    assert data("-c g.craft rank Brand")["articles"]
    assert "no use for “edu”" in refused("-c g.craft character add Mira --edu 1 --dex 1")
    (brand,) = data("-c g.craft status")["characters"]
    # The dagger took 31½ h and gained a point of quality. Its repair took 3½ h, and left no job waiting.
    assert (brand["hours_worked"], brand["jobs"]) == (35, [])
    (dagger,) = data("-c g.craft items")["items"]
    assert (dagger["quality"], dagger["lost"]) == (12, 0)
    assert "The campaign is sound" in play("verify")[0]


def test_house_rules_from_a_starter_to_a_campaign():
    ok("pack new house.toml --rules hourly")
    assert data("pack check house.toml")["changes"] == []
    path = Path("house.toml")
    path.write_text(
        path.read_text(encoding="utf-8")
        .replace("# partial = 1", "partial = 2")
        .replace('# "Hunting', '"Hunting'),
        encoding="utf-8",
    )
    assert (
        data("hourly craft 'hunting bow' --edu 0 --dex 0 --pack house.toml --done 298 --dice 4,4")["work"]
        == 300
    )
    assert data("pack balance house.toml --against hourly")["moved"]["ordinary"]["+0"] > 0
    ok("new g.craft --rules hourly")
    play("pack adopt house.toml", "character add Mira --edu 0 --dex 0", "start Mira 'hunting bow'")
    assert "adopts Our house rules" in play("log")[0]
    assert "workshop rules are needed" in refused(
        "workshop odds club --skill woodworking=50 --stars 1 --pack house.toml"
    )
    assert data("pack schema hourly")["properties"]["extends"]["const"] == "hourly"
