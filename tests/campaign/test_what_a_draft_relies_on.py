"""Which ways of reading a record make undo depend on it."""

import pytest

from craftwright import commands as c
from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.records import Stash


@pytest.fixture
def draft(hourly):
    with hourly.view() as view:
        yield Draft(view)


def test_a_draft_relies_on_a_record_that_it_reads_by_id(draft):
    draft.get(Stash, "stash")
    assert draft.records_read == {"stash"}


def test_a_draft_does_not_rely_on_lists_or_on_the_stored_campaign(draft):
    assert draft.all(Stash) == [draft.as_stored().get(Stash, "stash")]
    assert draft.records_read == set()


def test_only_looking_keeps_what_was_relied_on_before_and_adds_nothing(draft):
    draft.maybe("campaign")
    with draft.only_looking():
        draft.get(Stash, "stash")
    assert draft.records_read == {"campaign"}


MIRA, SETTINGS, RULES = "present:character:1", "campaign", "rules"


@pytest.mark.parametrize(
    ("command", "depends_on"),
    [
        (c.AddTown(name="Millbrook"), {SETTINGS, RULES}),
        (c.Give(who="Mira", to="stash", coin=1), {SETTINGS, RULES, MIRA, "present:stash"}),
        (c.Buy(who="Mira", name="rope", price=1), {SETTINGS, RULES, MIRA, "article:rope"}),
        (c.Start(who="Mira", name="bow", price=10), {SETTINGS, RULES, MIRA, "article:bow"}),
    ],
    ids=lambda value: getattr(value, "verb", ""),
)
def test_what_a_command_depends_on_without_changing_it(hourly, command, depends_on):
    hourly.do(command)
    with hourly.view() as view:
        ((entry, _),) = view.storage.entries(view.storage.last_command())
    assert set(entry.uses) == depends_on
