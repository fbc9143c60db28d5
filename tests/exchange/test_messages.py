"""Markdown in parts that fit a Discord message."""

import re

from hypothesis import given
from hypothesis import strategies as st

import craftwright as cw
from craftwright.core.card import Card, Figure, Table
from tests.support import data, ok

WORDS = st.sampled_from(["Z", "Z ", "🗡", "*", "\\", "```", "@everyone ", "<@1>", "\n", "{}"])
TEXTS = st.lists(st.tuples(WORDS, st.sampled_from([1, 9, 1001, 2500])), max_size=3).map(
    lambda runs: "".join(word * count for word, count in runs)
)


@given(TEXTS, TEXTS, st.integers(0, 300))
def test_every_part_fits_and_stands_alone_and_nothing_is_lost(text, other, rows):
    tables = (
        Table(other, ("Name", "Count"), (("Z🗡🗡🗡🗡", "12"),) * rows),
        Table("", ("A", "B"), ((text, other),)),
    )
    card = Card(text, other, (Figure(other, text),), (Figure("EML", text),), tables=tables, notes=(text,))
    messages = cw.to_messages(card)
    for message in messages:
        assert 0 < len(message.encode("utf-16-le")) <= 4000
        bare = re.sub(r"\\[^\w\s]|\\_", "", message)
        assert "\\" not in re.sub(r"(?ms)^```$.*?^```$", "", bare)
        assert message.splitlines().count("```") % 2 == 0
        assert not re.search("@(?!\u200b)", message)
    for mark in "Z🗡@":
        if mark not in other:
            assert "".join(messages).count(mark) == cw.to_markdown(card).count(mark)


def test_a_card_that_fits_is_one_message(workshop):
    card = workshop.status().card
    assert cw.to_messages(card) == [cw.to_markdown(card).rstrip("\n")]


def test_a_long_table_repeats_its_heading_in_whole_code_blocks():
    table = Table("Stock", ("Name", "Count"), tuple((f"Thing {n}", "1") for n in range(400)))
    messages = cw.to_messages(Card("Items", tables=(table,)))
    blocks = [block for message in messages for block in re.findall(r"(?s)```\n(.*?)\n```", message)]
    assert len(blocks) > 1
    assert {block.split()[0] for block in blocks} == {"Name"}
    assert re.findall(r"Thing (\d+)", "".join(blocks)) == [str(n) for n in range(400)]


def test_the_command_line_parts_a_long_card(hourly):
    for number in range(60):
        hourly.do(cw.commands.AddCharacter(name=f"Apprentice number {number}", edu=0, dex=0))
    line, messages = f"-c {hourly.path} status --markdown", cw.to_messages(hourly.status().card)
    assert len(messages) > 1
    assert re.split(r"\n\n--- message \d+ of \d+ ---\n\n", ok(line).rstrip("\n")) == messages
    assert data(line)["messages"] == messages
