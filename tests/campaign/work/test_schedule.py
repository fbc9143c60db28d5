"""Sharing out a downtime of 100 hours between jobs with helpers and people's own jobs."""

import copy
import itertools
import random
from fractions import Fraction

import pytest

import craftwright as cw
from craftwright.campaign.state.records import Character
from craftwright.campaign.work.schedule import Allowance, Schedule
from tests.sketches import ANN, BO, CY

DI, ED = "character:4", "character:5"


class Bookings:
    """A party whose jobs need just the hours and coin that a test says."""

    def __init__(self, sketch):
        self.sketch, self._needs, self._stuck = sketch, {}, {}
        sketch.add(Character, name="Di"), sketch.add(Character, name="Ed")
        sketch.open_downtime(10)
        sketch.bench = copy.copy(sketch.bench)
        sketch.bench.most_needed = lambda view, job: self._needs[job.id]
        sketch.bench.hindrance = lambda view, job: self._stuck[job.id]

    def job(self, owner, *helpers, needs=0, coin=0, worked=0, stuck=None, **fields):
        job = self.sketch.new_job(owner=owner, assistants=helpers, **fields)
        self._needs[job.id], self._stuck[job.id] = (Fraction(needs), Fraction(coin)), stuck
        for person in map(self.sketch.maybe, job.people if worked else ()):
            shared = person.shared | {job.id: Fraction(worked)}
            self.sketch.change(person, shared=shared, shared_in=1, spent_to=person.spent_to + worked)
        return job

    @property
    def schedule(self):
        return Schedule(self.sketch)

    def allowed(self, job):
        allowance = self.schedule.allowance(job)
        return allowance.hours, allowance.reserve, allowance.waits, allowance.why.cause


@pytest.fixture
def party(forge_sketch):
    return Bookings(forge_sketch)


def test_between_downtimes_nothing_is_limited_or_reserved(party):
    job = party.job(ANN, BO, needs=30)
    party.sketch.set("campaign", downtime=None)
    assert (party.schedule.allowance(job), party.schedule.held(BO)) == (Allowance(), 0)


def test_peoples_own_jobs_get_what_a_joint_job_cannot_need(party):
    joint = party.job(ANN, BO, needs=30, coin=7)
    assert [party.allowed(job) for job in (joint, party.job(ANN), party.job(BO), party.job(CY))] == [
        (100, 0, False, "Ann has no hours left in this downtime."),
        (70, 7, True, "30 h of Ann's time is booked, and waits on Bow #1."),
        (70, 0, True, "30 h of Bo's time is booked, and waits on Bow #1."),
        (100, 0, False, "Cy has no hours left in this downtime."),
    ]
    assert (party.schedule.booked(joint), party.schedule.booked(party.job(BO))) == (30, 0)


def test_a_later_joint_job_waits_and_reserves_what_it_may_yet_get(party):
    party.job(ANN, BO, needs=30, coin=7, worked=20)
    later = party.job(CY, BO, needs=90)
    assert party.allowed(later) == (50, 0, True, "Bow #2 waits for Ann to work on Bow #1.")
    assert (party.schedule.booked(later), party.schedule.held(BO), party.schedule.held(CY)) == (80, 80, 80)
    assert party.allowed(party.job(BO)) == (0, 0, True, "80 h of Bo's time is booked, and waits on Bow #1.")


def test_until_the_dice_decide_each_persons_bookings_are_taken_not_to_overlap(party):
    party.job(ANN, BO, needs=30, coin=7)
    assert party.allowed(party.job(ANN, BO, needs=30, coin=2))[:3] == (40, 7, True)
    assert party.allowed(party.job(ANN, BO))[:3] == (0, 9, True)


def test_a_helpers_short_days_stretch_a_joint_job(party):
    for who in (BO, DI):
        party.sketch.set(who, day_hours=5)
    first = party.job(ANN, BO, needs=20, worked=10)
    assert party.allowed(first) == (45, 0, False, "Ann needs Bo, who has no hours left in this downtime.")
    # It may take 50 hours of the clock, and so leaves 25 hours of work at half pace.
    assert party.allowed(party.job(DI, ANN))[0] == 25
    assert party.allowed(party.job(CY, ANN))[0] == 50


def test_the_hours_that_a_joint_job_has_had_are_not_given_again_to_a_new_helper(party):
    job = party.job(ANN, BO, needs=95, worked=20)
    party.sketch.set(ANN, spent_to=Fraction(0))
    job = party.sketch.change(job, assistants=(CY,))
    assert (party.allowed(job)[0], party.schedule.booked(job)) == (80, 80)


def test_finished_jobs_leave_only_the_hours_in_which_everyone_was_free(party):
    party.job(ANN, BO, worked=30, gone=True), party.job(BO, CY, worked=20, gone=True)
    job = party.job(ANN, CY, needs=60)
    cause = "The people of Bow #3 have no more hours together in this downtime."
    assert (party.allowed(job), party.schedule.booked(job)) == ((50, 0, False, cause), 50)
    assert party.allowed(party.job(BO)) == (50, 0, False, "Bo has no hours left in this downtime.")


def test_a_later_downtime_has_only_its_own_hours_to_share(party):
    party.sketch.set("campaign", hour=Fraction(300))
    party.job(ANN, BO, worked=30, gone=True), party.job(BO, CY, worked=20, gone=True)
    assert party.allowed(party.job(ANN, CY, needs=60))[0] == 50


@pytest.mark.parametrize(("worked", "allowed"), [(10, (80, 0, True)), (0, (90, 0, False))])
def test_waiting_passes_on_through_a_job_that_took_time(party, worked, allowed):
    party.job(ANN, BO, needs=30), party.job(BO, CY, worked=worked, gone=worked > 0)
    party.job(DI, ED, worked=10, gone=True)
    assert party.allowed(party.job(CY, DI))[:3] == allowed
    assert party.allowed(party.job(CY))[2] is False


def test_a_job_that_cannot_go_on_reserves_nothing_unless_coin_may_come_free(party):
    no_coin = cw.Illegal("No coin.")
    party.job(ANN, BO, needs=5, coin=3, stuck=no_coin), party.job(ANN, BO, needs=0, coin=3)
    assert party.allowed(party.job(ANN))[:3] == (100, 0, False)
    party.job(ANN, BO, needs=10, coin=1), party.job(ANN, BO, needs=5, coin=3, stuck=no_coin)
    assert party.allowed(party.job(ANN))[:3] == (85, 4, True)


@pytest.mark.parametrize("seed", range(4))
def test_joint_jobs_take_the_earliest_hours_in_which_all_their_people_are_free(party, seed):
    chance, busy = random.Random(seed), {who: set() for who in (ANN, BO, CY, DI, ED)}
    for _ in range(12):
        one, other = chance.sample(list(busy), 2)
        hours = [hour for hour in range(100) if hour not in busy[one] | busy[other]][: chance.randint(1, 7)]
        party.job(one, other, worked=len(hours), gone=True)
        busy[one].update(hours), busy[other].update(hours)
    for one, other in itertools.combinations(busy, 2):
        assert party.allowed(party.job(one, other))[0] == 100 - len(busy[one] | busy[other])


def test_a_job_does_not_wait_for_another_that_could_give_it_no_more_time(party):
    party.job(ANN, BO, needs=30)
    party.sketch.set(CY, spent_to=Fraction(30))
    assert party.allowed(party.job(BO, CY)) == (70, 0, False, "Bo has no hours left in this downtime.")
