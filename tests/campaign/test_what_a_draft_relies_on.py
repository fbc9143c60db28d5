"""Which ways of reading a record make undo depend on it."""

import pytest

from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.records import Stash


@pytest.fixture
def draft(hourly):
    with hourly.view() as view:
        yield Draft(view)


def test_a_draft_relies_on_a_record_that_it_reads_by_id(draft):
    draft.get(Stash, "stash")
    assert draft.relied_on == {"stash"}


def test_a_draft_does_not_rely_on_lists_or_on_the_stored_campaign(draft):
    assert draft.all(Stash) == [draft.as_stored().get(Stash, "stash")]
    assert draft.relied_on == set()


def test_only_looking_keeps_what_was_relied_on_before_and_adds_nothing(draft):
    draft.rely_on("campaign")
    with draft.only_looking():
        draft.get(Stash, "stash")
    assert draft.relied_on == {"campaign"}
