"""The parts of one line of a wish list."""

import pytest

from craftwright.campaign.goods.want_text import WantReader
from tests.sketches import refusal

KNOWN = {"bow", "arrow", "sword", "rope (50 ft)", "longbow 50"}
READER = WantReader(lambda name: name.replace("× ", "") in KNOWN, lambda name: name == "Mira")


@pytest.mark.parametrize(
    ("line", "name", "parts"),
    [
        ("a bow", "bow", {"count": 1}),
        ("twelve arrows", "arrow", {"count": 12}),
        ("two dozen arrows", "arrow", {"count": 24}),
        ("a dozen eggs", "egg", {"count": 12}),
        ("2 eggs", "egg", {"count": 2}),
        ("1 pile of eggs", "pile of eggs", {"count": 1}),
        ("one tongs", "tongs", {"count": 1}),
        ("1 beads", "beads", {"count": 1}),
        ("2 x eggs", "eggs", {"count": 2}),
        ("arrows", "arrow", {}),
        ("arrows=20", "arrows", {"price": "20"}),
        ("3 arrows = 20 in all", "arrow", {"count": 3, "price": "20", "price_is_for": "all"}),
        ("bow=6 each (mint)", "bow", {"price": "6", "price_is_for": "each", "mint": True}),
        ("bow=2 gp", "bow", {"price": "2 gp"}),
        ("bow=6 +1", "bow", {"price": "6 +1"}),
        ("bow=6=7", "bow", {"price": "6=7"}),
        ("bow (make, quality=12)", "bow", {"make_only": True, "quality": "12"}),
        ("bow (+1 quality)", "bow", {"quality": "+1"}),
        ("bow (for Tobin)", "bow", {"owner": "Tobin"}),
        ("bow for Mira", "bow", {"owner": "Mira"}),
        ("food for thought", "food for thought", {}),
        ("sword +1", "sword", {"quality": "+1"}),
        ("wand +1", "wand +1", {}),
        ("10 foot pole", "10 foot pole", {}),
        ("2 x 3 legged stool", "3 legged stool", {"count": 2}),
        ("2 x bow x2", "bow", {"count": 2}),
        ("50 × longbow", "longbow", {"count": 50}),
        ("50×longbow", "longbow", {"count": 50}),
        ("longbow×50", "longbow", {"count": 50}),
        ("longbow × 50", "longbow", {"count": 50}),
        ('2 x "mint tea"', "mint tea", {"count": 2}),
        ("rope (50 ft)", "rope (50 ft)", {}),
        ("cap (red) (wool)=3", "cap (red) (wool)", {"price": "3", "bracket": "red"}),
    ],
)
def test_a_line_is_split_into_its_parts(line, name, parts):
    assert READER.read(line) == {"name": name} | parts


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "“” names nothing."),
        ("0 x bow", "“0 x bow” names nothing."),
        ("2 x bow x3", "“2 x bow x3” gives the count in two ways."),
        ("bow=6 each total", "“bow=6 each total” gives the price in two ways."),
        ("cap (red, blue)", "“red” is not something to ask of “cap”."),
        ("cap (mnt)=3", "“mnt” is not something to ask of “cap”."),
        ("cap (x2, red)=3", "“red” is not something to ask of “cap”."),
        ("bow=6 (red)", "“red” is not something to ask of “bow”."),
        ("(red) cap", "“red” is not something to ask of “(red) cap”."),
        ("long (mint) bow", "“(mint)” must come before or after a whole name."),
    ],
)
def test_a_line_that_cannot_be_read_is_refused_with_the_reason(line, cause):
    assert refusal(READER.read, line).cause == cause
