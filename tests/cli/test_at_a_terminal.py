import shlex

import pexpect

from craftwright import commands as c
from tests.support import CRAFTWRIGHT, ENVIRONMENT, SMITH_OPTIONS, who


def talk(line, *turns):
    return talk_through(line, turns)


def talk_through(line, turns):
    """Wait for each text, and type its reply. Returns what came after the last, and the exit status."""
    child = pexpect.spawn(
        CRAFTWRIGHT[0],
        CRAFTWRIGHT[1:] + shlex.split(line),
        env=ENVIRONMENT | {"NO_COLOR": "1", "TERM": "dumb"},
        encoding="utf-8",
        timeout=60,
        dimensions=(40, 200),
    )
    for expected, reply in turns:
        child.expect_exact(expected)
        child.sendintr() if reply is None else child.sendline(reply)
    child.expect(pexpect.EOF)
    child.close()
    assert "Traceback" not in child.before
    return child.before, child.exitstatus


def test_each_die_and_choice_is_asked_for_and_asked_again_after_a_typo():
    text, code = talk(
        f"workshop craft broadsword {SMITH_OPTIONS} --stars 3 --real",
        ("Roll d100", "135"),
        ("cannot show", "35"),
        ("For the most value", "7"),
        ("Choose from", "2"),
        ("Roll 2d10", "2"),
        ("Give 2 faces", "2 0"),
    )
    assert ("19 days 2 h" in text, "+1 quality" in text, code) == (True, True, 0)


def test_when_typed_faces_run_out_only_the_rest_are_asked_for():
    text, _ = talk(
        "hourly craft bow --price 5 --edu 0 --dex 0 --dice 1,1,6",
        ("Which Bad Thing", "tools"),
        ("Roll d6", "6"),
    )
    assert "Finished in 2 h for 12 cp. It is Mint." in text


def test_a_choice_can_be_made_once_for_the_whole_job():
    text, _ = talk(
        "hourly craft bow --price 200 --edu 0 --dex 0 --seed 1", ("Which Bad Thing", "tools always")
    )
    assert "Finished in" in text


def test_an_outcome_can_be_typed_instead_of_dice():
    assert (
        "It is Mint"
        in talk("hourly craft bow --price 5 --edu 0 --dex 0 --real", ("Roll 2d6", "complete success"))[0]
    )


def test_quitting_at_a_prompt_gives_no_free_reroll(workshop):
    workshop.do(c.Start(who="Brand", name="dagger"))
    talk(f"-c {workshop.path} work Brand", ("diamond", None))
    rolled = [line.throw.answer for line in workshop.log().events if line.throw]
    talk(f"-c {workshop.path} work Brand", ("diamond", "1"))
    assert [
        line.throw.answer for line in workshop.log().events if line.throw and line.throw.purpose == "test"
    ] == rolled
    assert len(workshop.items().items) == 1


def test_undo_takes_back_a_command_together_with_its_answers(hourly):
    hourly.do(c.Start(who="Mira", name="bow", price=100))
    talk(
        f"-c {hourly.path} work Mira --hours 3 --dice 1,1,6,6",
        ("Which Bad Thing", "tools"),
        ("Roll 2d6", "3 4"),
    )
    assert (who(hourly, "Mira").coin, who(hourly, "Mira").jobs[0].progress) == (490, "6 of 100 cp")
    hourly.do(c.Undo())
    assert (who(hourly, "Mira").coin, who(hourly, "Mira").hours_worked) == (500, 0)


def test_a_helper_gets_the_rest_of_the_downtime_once_the_question_is_answered(workshop):
    workshop.do(c.OpenDowntime(days=10))
    workshop.do(c.Start(who="Brand", name="dagger", assistants=["Isolde"]))
    workshop.do(c.Start(who="Isolde", name="club", stars=1, choices={"fast": 0}))
    talk(f"-c {workshop.path} work --seed 1", ("diamond", "0"))
    assert {item.name for item in workshop.items().items} == {"Dagger", "Club"}


def test_a_sale_asks_its_price(workshop):
    workshop.do(c.AddItem(who="Brand", name="dagger"))
    talk(
        f"-c {workshop.path} sell Brand dagger",
        ("worth 2s. For how much?", "lots"),
        ("cannot be read", "1s 6d"),
    )
    assert who(workshop, "Brand").coin == 258


def test_an_import_shows_what_it_understood_and_asks_for_what_is_missing(workshop, tmp_path):
    (tmp_path / "list.csv").write_text("name,price\nCloak pin,18\n")
    talk(
        f"-c {workshop.path} import list.csv",
        ("its trade?", "metalwork"),
        ("its materials?", "2½d"),
        ("its hours?", "5"),
        ("Store this?", "yes"),
    )
    assert workshop.articles("cloak pin").articles[0].hours == 5


def test_a_long_job_shows_a_progress_bar():
    child = pexpect.spawn(
        CRAFTWRIGHT[0],
        [
            *CRAFTWRIGHT[1:],
            *[
                "hourly",
                "craft",
                "ship",
                "--price",
                "10000000",
                "--edu",
                "1",
                "--dex",
                "1",
                "--bad-thing",
                "injury",
            ],
        ],
        env=ENVIRONMENT | {"TERM": "xterm"},
        encoding="utf-8",
        timeout=60,
    )
    assert child.expect(["Working.*%", pexpect.EOF]) == 0
    child.close(force=True)


def test_a_commission_shows_its_fee_and_asks_unless_it_is_told_not_to(hourly):
    hourly.do(c.AddArtisan(name="Osric", edu=1, dex=1, fee="1.5"))
    line = f"-c {hourly.path} commission Mira helm --price 40 --by Osric"
    text, code = talk(line, ("Mira pays 60 cp", "perhaps"), ("answer yes or no", "no"))
    assert ("Nothing was changed" in text, code, who(hourly, "Mira").coin) == (True, 1, 500)
    talk(f"{line} --yes")
    talk(f"{line} --json")
    assert who(hourly, "Mira").coin == 380


def test_a_price_that_changes_while_the_terminal_waits_is_shown_again(hourly):
    hourly.do(c.SetArticle(name="helm", price=20))

    def turns():
        yield "Mira pays 20 cp", "perhaps"
        hourly.do(c.SetArticle(name="helm", price=400))
        yield "answer yes or no", "yes"
        yield "Mira pays 400 cp", "yes"

    talk_through(f"-c {hourly.path} buy Mira helm", turns())
    assert who(hourly, "Mira").coin == 100


def test_salvage_asks_before_it_destroys(hourly):
    hourly.do(c.AddItem(who="Mira", name="sword", value=100))
    talk(f"-c {hourly.path} salvage Mira sword", ("Go ahead?", "no"))
    assert not who(hourly, "Mira").jobs
