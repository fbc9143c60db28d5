import re
import subprocess

import pytest

from tests.support import CRAFTWRIGHT, ENVIRONMENT, SMITH_OPTIONS, data, ok, refused

SWORD = f"workshop craft broadsword {SMITH_OPTIONS} --stars 3"
BOW = "hourly craft bow --edu 1 --dex 2"


def test_a_sword_is_told_like_a_chat_card():
    text = ok(f"{SWORD} --assistant 55 --assistant 64 --fast 2 --dice 35,2,9")
    assert "It took 19 days 2 h and 1s of materials. It is worth £1 6s." in text
    assert "EML 82 = 72 + 5 Metalcraft − 5 Mineralogy + 10 help" in text


def test_json_has_plain_numbers_and_null_for_the_unknown():
    found = data("workshop craft 'belt and claw spanner' --skill metalcraft=40 --stars 1 --cast --dice 1")
    assert (found["hours"], found["materials_d"], found["value_d"]) == (12.5, 3, None)
    assert data("hourly odds bow --price 9 --edu 1 --dex 1")["p_within"] is None


def test_the_whole_distribution_is_one_option_away():
    assert sum(data("hourly odds bow --price 9 --edu 1 --dex 1 --full")["p_hours"].values()) == pytest.approx(
        1
    )


def test_a_name_stays_text_in_markdown_and_on_a_terminal():
    line = "hourly craft '[red]@everyone **x** <b> http://a.b' --price 1 --edu 1 --dex 1 --dice 6,6"
    assert ok(line).startswith("[red]@everyone **x** <b> http://a.b")
    assert ok(f"{line} --markdown").startswith(
        "**\\[red\\]@\u200beveryone \\*\\*x\\*\\* \\<b\\> http:\u200b//a.b"
    )


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (SWORD.replace("broadsword", "brodsword"), "Did you mean “Broadsword”"),
        (SWORD.replace("broadsword", "sword"), "more than one article"),
        ("workshop craft broadsword --skill weaponcraft=72 --stars 3", "lacks Metalcraft and Mineralogy"),
        ("workshop craft club --skill woodworking --stars 3", "weaponcraft=72"),
        ("workshop craft club --skill woodworking=7x --stars 3", "must be a whole number"),
        ("workshop craft club --skill woodworking=50 --skill Woodworking=60 --stars 3", "given twice"),
        ("workshop craft club --skill woodworking=50", "(--stars)"),
        (f"{SWORD} --assistant 20", "at least ML 36"),
        (f"{SWORD} --dice 101", "cannot show"),
        (f"{SWORD} --dice 35 --json", "4d10"),
        (f"{SWORD} --dice 90,1,1", "left over"),
        (f"{SWORD} --dice 35 --seed 1", "seed"),
        (f"{SWORD} --fast -1", "best"),
        ("workshop repair broadsword --lost 2 --field --skill weaponcraft=50", "workshop"),
        ("workshop repair broadsword --lost 0 --field --skill weaponcraft=50", "lost nothing"),
        (f"{BOW} --price 0", "at least 1 cp"),
        (f"{BOW} --price 999999999999", "10,000,000 cp"),
        (f"{BOW} --price '3 groats'", "unknown unit"),
        (BOW, "no price"),
        (f"{BOW} --price 5 --bad-thing mars", "Did you mean “mar”"),
        (f"{BOW} --price 5 --outcomes partial --json", "outcomes ran out"),
        (f"{BOW} --price 5 --preset 3d6", "2d6"),
        ("hourly craft bow --price 5 --edu -6 --dex 2", "never make progress"),
        ("hourly odds bow --price 5 --edu -6 --dex 2", "never make progress"),
        ("hourly gather --hours 2.5 --edu 1 --dex 1", "whole"),
        ("workshop craft --stars 3", "Missing argument"),
        ("status", "-c FILE"),
    ],
)
def test_bad_input_is_refused_with_its_cause_and_remedy(line, words):
    assert words in refused(line)


def test_articles_can_be_browsed_and_searched():
    assert len(data("articles")["articles"]) > 250
    assert {a["trade"] for a in data("articles --trade ceramics")["articles"]} == {"pottery"}
    hauberk = data("articles hauberk mail")["articles"][0]
    assert [hauberk[k] for k in ("name", "materials_d", "hours", "price", "cap")] == [
        "Mail Hauberk",
        144,
        1632,
        960,
        5,
    ]
    assert "Complexity" in ok("articles lock")


def test_the_bare_command_says_what_to_try_first():
    assert "craftwright serve --demo" in ok("")


@pytest.mark.parametrize(
    "name",
    [
        "hourly craft",
        "hourly gather",
        "hourly salvage",
        "hourly odds",
        "hourly advise",
        "workshop craft",
        "workshop repair",
        "workshop odds",
        "workshop advise",
        "workshop rank",
        "articles",
    ],
)
def test_the_examples_in_help_run(name):
    wide = subprocess.run(
        [*CRAFTWRIGHT, *name.split(), "--help"],
        env=ENVIRONMENT | {"COLUMNS": "300", "NO_COLOR": "1"},
        capture_output=True,
        text=True,
        check=True,
    )
    examples = [
        line
        for line in re.findall(r"^ +craftwright (.+?) *$", wide.stdout, re.MULTILINE)
        if "--real" not in line
    ]
    assert examples
    assert all(data(line)["card"]["title"] for line in examples)


@pytest.mark.parametrize(
    ("typed", "offered"), [("craftwright wor", "workshop"), ("craftwright workshop craft broa", "broadsword")]
)
def test_the_shell_completes_commands_and_articles(typed, offered):
    asked = {
        "_CRAFTWRIGHT_COMPLETE": "complete_bash",
        "COMP_WORDS": typed,
        "COMP_CWORD": str(typed.count(" ")),
    }
    assert (
        offered
        in subprocess.run(
            CRAFTWRIGHT, env=ENVIRONMENT | asked, capture_output=True, text=True, check=True
        ).stdout.split()
    )
