import sys

import d20
import icepool

import craftwright as cw
from benchmarks.chains import steps_to_finish
from benchmarks.timing import CRAFTWRIGHT, peak_megabytes, process, seconds, side_by_side
from craftwright.rulesets.hourly.odds.forecast import Forecast
from craftwright.rulesets.hourly.options import HourlyGoal

SKILLS = (
    "weaponcraft metalcraft mineralogy woodworking hideworking textilecraft fletching timbercraft "
    "ceramics glassworking lockcraft"
)


def craft(price):
    return cw.hourly_craft("bow", price, edu=1, dex=1)


def against_icepool():
    def hours():
        return Forecast(craft(200), ["injury"], HourlyGoal()).hours

    def outcome(total):
        return (5 if total >= 12 else 3 if total >= 10 else int(total >= 7)), total <= 4

    rolls = {False: (2 @ icepool.d6 + 1).map(outcome), True: (icepool.d6.lowest(3, 2) + 1).map(outcome)}

    def hour(work, slight):
        return (
            (work, slight)
            if work >= 200
            else rolls[slight].map(lambda gain, hurt: (min(200, work + gain), hurt), star=True)
        )

    # icepool is run as far as the last hour that our distribution lists.
    ours, found = hours(), []
    theirs = seconds(lambda: found.append(steps_to_finish(hour, (0, False), ours.values[-1])))
    (times,) = found
    gap = max(abs(float(times.probability(n)) - p) for n, p in zip(ours.values, ours.chances, strict=True))
    (mine,) = side_by_side(hours, rounds=301)
    text = (
        f"{mine * 1e3:.2f} ms against {theirs:.1f} s: "
        f"{theirs / mine:,.0f}× (icepool keeps exact fractions; largest difference {gap:.0e})"
    )
    return "Hours of a 200 cp job, against icepool", text, "10,000×", theirs / mine >= 10_000 and gap < 1e-9


def measure(folder):
    yield against_icepool()

    line = [*CRAFTWRIGHT, "hourly", "odds", "bow", "--edu", "1", "--dex", "1", "--price"]
    numpy, small, huge = side_by_side(
        process(sys.executable, "-c", "import numpy"), process(*line, 1000), process(*line, 10**6)
    )
    yield (
        "`hourly odds` process, 1,000 cp",
        f"{small:.2f} s: {small / numpy:.1f}× `import numpy`",
        "5×",
        small <= 5 * numpy,
    )
    peak = peak_megabytes(*line, "1000000")
    yield (
        "`hourly odds` process, 1,000,000 cp",
        f"{huge:.2f} s: {huge / small:.2f}× that; {peak:.0f} MB",
        "1.5×; 150 MB",
        huge <= 1.5 * small and peak < 150,
    )

    job = craft(70_000)
    attempts = cw.play(job, seed=1).hours
    ours, theirs = side_by_side(
        lambda: cw.play(job, seed=1), lambda: [d20.roll("2d6+1").total for _ in range(attempts)], rounds=5
    )
    yield (
        "Unattended play, against `d20`",
        f"{attempts / ours:,.0f} attempts a second against {attempts / theirs:,.0f} rolls",
        "as many",
        ours <= theirs,
    )

    goal = cw.Choices(mint=True, within_hours=370, budget=450)
    (advice,) = side_by_side(lambda: cw.advise(craft(500), goal), rounds=5)
    yield "Advice: 500 cp, Mint, 370 h and 450 cp", f"{advice:.2f} s", "1 s", advice < 1

    skills = dict.fromkeys(SKILLS.split(), 72)
    whole = process(
        *CRAFTWRIGHT, "workshop", "rank", "--stars", 3, "--skill", ",".join(f"{skill}=72" for skill in skills)
    )
    ranking, command = side_by_side(lambda: cw.rank(skills, stars=3), whole)
    yield (
        "Ranking the whole catalogue",
        f"{ranking:.2f} s ({command:.2f} s as a whole process)",
        "0.5 s",
        ranking < 0.5,
    )
