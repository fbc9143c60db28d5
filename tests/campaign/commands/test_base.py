"""The wording that many commands share."""

import pytest

from craftwright.campaign.commands.base import value_text


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ({"fletching": 64, "Tam": None}, "fletching 64, Tam"),
        (("bow", "staff"), "bow, staff"),
        ([], "none"),
        (True, "yes"),
        (False, "no"),
        (0, "0"),
    ],
)
def test_a_value_is_written_as_people_would_say_it(value, text):
    assert value_text(value) == text
