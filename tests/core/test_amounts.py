from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import craftwright as cw

HOURLY, WORKSHOP = cw.open_pack("hourly").rules, cw.open_pack("workshop").rules


@pytest.mark.parametrize(
    ("text", "cp"),
    [
        ("300", 300),
        ("3 gp 5 cp", 305),
        ("3gp5cp", 305),
        ("3 GP, 5 CP", 305),
        ("3 gp and 5 cp", 305),
        ("1,500 gp", 150_000),
        ("1 500 gp", 150_000),
        ("1\u00a0500", 1500),
        ("2 gold", 200),
        ("2 gold pieces", 200),
        ("0,45 gp", 45),
        ("4 sp. 5 cp.", 45),
        ("½ gp", 50),
        ("gp 3", 300),
        ("1,000,000", 10**6),
        ("1.500,50 gp", 150_050),
        ("1,500.50 gp", 150_050),
        (" 12 ", 12),
    ],
)
def test_hourly_money_is_read_as_players_write_it(text, cp):
    assert HOURLY.money(text) == cp


@pytest.mark.parametrize(
    ("text", "pence"),
    [
        ("£2 10s", 600),
        ("£2 10s 6d", 606),
        ("2½d", Fraction(5, 2)),
        ("2 1/2d", Fraction(5, 2)),
        ("¾d", Fraction(3, 4)),
        ("1s 6d", 18),
        ("1s6d", 18),
        ("3f", Fraction(3, 4)),
        ("£1.5", 360),
        ("£ 2", 480),
        ("2£", 480),
        ("2.64", Fraction(66, 25)),
        ("1s 2½d", Fraction(29, 2)),
        ("£1,000", 240_000),
        ("2 shillings", 24),
        ("£1 100d", 340),
        ("£2 ½d", Fraction(961, 2)),
        ("£2 6½d", Fraction(973, 2)),
    ],
)
def test_workshop_money_is_read_as_players_write_it(text, pence):
    assert WORKSHOP.money(text) == pence


@pytest.mark.parametrize(
    "text",
    [
        "",
        "gp",
        "-5",
        "3 zorkmids",
        "2-5 sp",
        "3 gp 5",
        "1e9",
        "nan",
        "1/0",
        "2/6",
        "0,450",
        "9" * 200,
        "5 5",
        "gp25cp",
        "²",
    ],
)
def test_unreadable_money_is_refused_with_a_remedy(text):
    with pytest.raises(cw.Refusal) as refusal:
        HOURLY.money(text)
    assert refusal.value.remedy


def test_hourly_money_is_whole():
    with pytest.raises(cw.Illegal, match="whole"):
        HOURLY.money("2½ cp")


@given(st.integers(0, 4_000_000))
def test_any_sum_in_farthings_is_read_back_as_it_is_shown(farthings):
    assert WORKSHOP.money(WORKSHOP.coins.show(Fraction(farthings, 4))) == Fraction(farthings, 4)


@pytest.mark.parametrize(
    ("pence", "text"),
    [
        (0, "0d"),
        (Fraction(5, 2), "2½d"),
        (46_200, "£192 10s"),
        (Fraction(66, 25), "2.64d"),
        (11.999999, "1s"),
    ],
)
def test_money_is_shown_in_the_games_coins(pence, text):
    assert WORKSHOP.coins.show(pence) == text


@pytest.mark.parametrize(
    ("text", "hours"),
    [
        ("8", 8),
        ("3 days", 30),
        ("2d 4h", 24),
        ("1½ days", 15),
        ("3 weeks", 210),
        ("1 month", 240),
        ("30 min", Fraction(1, 2)),
    ],
)
def test_time_is_read_in_working_days(text, hours):
    assert WORKSHOP.hours(text) == hours


def test_an_hourly_day_has_eight_hours():
    assert HOURLY.hours("2 days") == 16


@given(st.text(max_size=30) | st.text("0123456789 ,./£½dsgpf-", max_size=12))
def test_any_text_is_money_or_a_refusal(text):
    try:
        assert WORKSHOP.money(text) >= 0
    except cw.Refusal as refusal:
        assert refusal.cause


@pytest.mark.parametrize(
    ("pence", "text"),
    [(250, "£1 0s 10d"), (Fraction("489.6"), "£2 0s 9.6d"), (360, "£1 10s"), (240, "£1"), (10, "10d")],
)
def test_pence_never_stand_where_shillings_are_expected(pence, text):
    assert WORKSHOP.coins.show(pence) == text
    assert WORKSHOP.money(text) == pence
