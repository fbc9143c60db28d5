"""What the log says about one job."""

from types import SimpleNamespace

import pytest

from craftwright import commands as c
from craftwright.campaign.state.events import Correction, Edit, Event, Throw
from craftwright.campaign.work.job_history import JobHistory, returned_time
from tests.sketches import ANN, BO

JOB, OTHER = "job:1", "job:2"


def history(*events):
    return JobHistory(SimpleNamespace(storage=SimpleNamespace(job_events=lambda *_: enumerate(events))), JOB)


def event(kind, job=JOB, **fields):
    return Event(kind, "", 1, job=job, **fields)


def answer(said, turn=None, job=JOB):
    return event("roll", job, throw=Throw("attempt", said, "typed", ANN, turn=turn))


def stint(hours, *who, downtime=1, job=JOB):
    return event("stint", job, hours=hours, who=who or (ANN,), downtime=downtime)


def correction(*replaced, job=JOB, hours=0):
    return event("correction", job, correction=Correction(replaced, hours={ANN: hours}))


def close(downtime=1, unused=None):
    return event("downtime", None, downtime=downtime, unused=unused)


def test_a_correction_replaces_a_roll_with_the_choices_that_followed_it():
    events = answer("a", 1), answer("b"), answer("c", 2), answer("d"), answer("e", 3, OTHER), correction(1)
    assert [each.throw.answer for each in history(*events, answer("f", 1)).answers] == ["c", "d", "f"]


def test_a_history_begins_at_the_jobs_last_handover():
    named = event("start", edits={JOB: Edit(None, {"name": "Bow"})})
    own = [event("handover"), answer("b", 1), stint(2, BO)]
    found = history(named, event("handover"), answer("a", 1), stint(5), *own, event("handover", OTHER))
    assert (found.own, found.recent) == (own, {BO: 2})
    assert [documents[JOB] for _, documents in found.walk()] == [{"name": "Bow"}] * 4


@pytest.mark.parametrize(
    ("events", "downtime", "recent", "unused"),
    [
        ([stint(2), stint(3, ANN, BO), stint(9, job=OTHER)], 1, {ANN: 5, BO: 3}, None),
        ([stint(5), correction(hours=-2), correction(job=OTHER, hours=9)], 1, {ANN: 3}, None),
        ([stint(5), correction(hours=-9)], 1, {ANN: 0}, None),
        ([stint(5), close(unused={ANN: 4})], 1, {}, {ANN: 4}),
        ([stint(5), close(unused={ANN: 4}), correction(hours=3)], 1, {}, {ANN: 1}),
        ([stint(5), close(unused={ANN: 4}), correction(hours=5)], 1, {}, {ANN: 0}),
        ([stint(5), close(unused={ANN: 4}), close(2, {ANN: 8})], 1, {}, {ANN: 4}),
        ([stint(5, downtime=2), close(1, {ANN: 8})], 2, {}, {}),
        ([stint(5), close()], 1, {}, {}),
        ([stint(5), close(unused={ANN: 4}), stint(1, downtime=2)], 2, {ANN: 1}, None),
        ([stint(5, downtime=None), event("time", None), correction(hours=3)], None, {}, None),
        ([stint(5, downtime=None), close(None, {ANN: 4})], None, {}, None),
    ],
)
def test_the_hours_that_a_job_has_had_lately_and_those_that_went_unused(events, downtime, recent, unused):
    found = history(*events)
    assert (found.downtime, found.recent, found.unused) == (downtime, recent, unused)


def test_a_character_with_time_left_is_told_that_the_job_they_helped_with_has_ended(workshop):
    def news():
        with workshop.view() as view:
            return [(each.to, each.text) for each in returned_time(view)]

    workshop.do(c.Hire(name="Tam", ml=50, wage=1))
    workshop.do(c.OpenDowntime(days=1))
    workshop.do(c.Start(who="Brand", name="dagger", assistants=["Isolde", "Tam"]))
    assert news() == []
    workshop.do(c.Abandon(job="1"))
    freed = "Brand's work on Dagger was abandoned. Any of your time that it did not use is free again."
    assert news() == [(BO, freed)]
    workshop.do(c.Adjust(who="Isolde", hours=10, reason="an errand"))
    assert news() == []
