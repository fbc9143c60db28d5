"""Correcting a roll from the log's page and through the API."""

import pytest

from craftwright import commands as c
from tests.support import who
from tests.web.serving import client_for, confirm, hidden


@pytest.fixture
def worked(hourly):
    hourly.do(c.Start(who="Mira", name="bow", price=30))
    hourly.do(c.Work(who="Mira", hours=3, dice="4,4,4,4,5,5"))
    hourly.do(c.Work(who="Mira", hours=1, seed=1, choices={"bad_thing": "noise"}))
    return hourly


def test_the_log_asks_for_what_is_newly_needed_and_then_shows_the_difference(worked):
    client = client_for(worked)[0]
    line = next(line for line in worked.log().events if line.throw and line.throw.turn == 2)
    form, page = f"correct-{line.command}-{line.seq}", client.get("/log")
    assert page.text.count("<summary>Correct roll") == 3
    for typed, shown in (
        ({}, "Which Bad Thing"),
        ({"then.0": "waste"}, "Roll 3d6"),
        ({"then.1": "1 2 3"}, "6 cp"),
    ):
        page = client.post("/log", data=hidden(page.text, form) | {"dice": "1, 1"} | typed)
        assert shown in page.text
    assert who(worked, "Mira").materials == 296
    assert confirm(client, page).text.count("<summary>Correct roll") == 4
    assert who(worked, "Mira").materials == 290


def test_the_api_says_in_data_what_a_correction_still_needs(worked):
    client, fields = client_for(worked)[0], {"who": "Mira", "dice": "1,1", "roll": 2}
    asked = client.post("/api/commands/correct", json=fields | {"then": "waste"}).json()
    assert (asked["field"], asked["need"]["count"], asked["accepted"]) == ("then", 3, ["waste"])
    assert client.post("/api/commands/correct", json=fields | {"then": "waste,1,2,3"}).is_success
