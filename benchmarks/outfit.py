import random
import time
from concurrent.futures import ProcessPoolExecutor
from math import ceil
from multiprocessing import get_context
from statistics import mean
from types import SimpleNamespace

import numpy as np

import craftwright as cw
from benchmarks.timing import seconds
from craftwright import commands as c
from craftwright.app.outfit.report import plan_report  # noqa: F401  (so that importing it is not timed)
from craftwright.app.outfit.request import Outfit
from craftwright.app.outfit.situation import Situation
from craftwright.planner.problem import Load, cost_of
from craftwright.planner.readiness import readiness

SEEDS, CONFIDENCE, SCENARIOS, PEER_SECONDS = range(5), 0.9, 1000, 10
SIZES = (4, 12, 0.5), (5, 16, 2), (8, 40, 3)
SKILLS = ["weaponcraft", "metalcraft", "woodworking", "hideworking", "textilecraft", "fletching"]


def hourly(campaign, rng, crafters, wants):
    for n in range(crafters):
        campaign.do(
            c.AddCharacter(name=f"Crafter {n}", edu=rng.randint(1, 2), dex=rng.randint(1, 2), coin=10**4)
        )
    return [f"thing {n}={rng.randint(20, 200)}" for n in range(wants)]


def workshop(campaign, rng, crafters, wants):
    for n in range(crafters):
        trades = [SKILLS[(2 * n + k) % len(SKILLS)] for k in range(2)] + [rng.choice(SKILLS)]
        skills = {trade: rng.randint(50, 90) for trade in trades}
        campaign.do(c.AddCharacter(name=f"Crafter {n}", skills=skills, coin=10**4))
    campaign.do(c.Hire(name="Tam", ml=rng.randint(40, 70), wage="1d"))
    campaign.do(c.AddWorkshop(name="Shed", stars=2, kinds=SKILLS))
    campaign.do(c.AddWorkshop(name="Forge", stars=4, kinds=SKILLS[:2], rent="1d"))
    names = [a.name for a in campaign.pack.articles.values() if a.price and (a.hours or 0) in range(10, 401)]
    worth_making = []
    while len(worth_making) < wants:
        drawn = rng.sample(names, wants)
        problem = problem_of(campaign, drawn, "1 day")
        for n, (name, price) in enumerate(zip(drawn, problem.prices, strict=True)):
            if any(p.cost < price and p.fills > 0.95 for p in problem.prospects_of(n)):
                worth_making.append(name)
    return worth_making[:wants]


def problem_of(campaign, wants, within):
    with campaign.view() as view:
        situation = Situation(view, Outfit(wants=wants, within=within))
    return situation.problem()


def party(folder, rules, crafters, count, seed):
    """A campaign, its wants, and the days in which it could do 70% to 140% of their mean hours."""
    rng = random.Random(f"{rules.__name__} {crafters} {seed}")
    campaign = cw.Campaign.new(folder / f"{rules.__name__}-{crafters}-{seed}.craft", rules.__name__)
    wants = rules(campaign, rng, crafters, count)
    problem = problem_of(campaign, wants, "1 day")
    hours = sum(mean(p.hours.mean for p in problem.prospects_of(n)) for n in range(count))
    return campaign, wants, f"{ceil(rng.uniform(0.7, 1.4) * hours / crafters / problem.ways[0].hours)} days"


def _timed(path, wants, within):
    campaign, start = cw.Campaign(path), time.perf_counter()
    plan = campaign.outfit(*wants, within=within, confidence=CONFIDENCE)
    took, made = time.perf_counter() - start, mean(line.how == "make" for line in plan.lines)
    gap = plan.mean_cost / plan.bound - 1 if plan.bound else np.inf
    return SimpleNamespace(
        took=took, cost=plan.mean_cost, proved=plan.optimal and plan.reaches, gap=gap, made=made
    )


def cold(campaign, wants, within):
    """The library call, in a new process that has nothing cached."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_timed, campaign.path, wants, within).result()


def sampled(problem, seed):
    """CP-SAT's cheapest plan that is in time often enough, its seconds, and whether they ran out."""
    from ortools.sat.python import cp_model  # Here, so that the new processes need not import it.

    rng, model, wants = np.random.default_rng(seed), cp_model.CpModel(), range(len(problem.prices))
    dot = cp_model.LinearExpr.weighted_sum
    makes = {way: [model.new_bool_var("") for _ in wants] for way in problem.ways}
    used = {way: model.new_bool_var("") for way in problem.ways}
    late = [model.new_bool_var("") for _ in range(SCENARIOS)]
    model.add(sum(late) <= round(SCENARIOS * (1 - CONFIDENCE)))
    for want in wants:
        model.add_at_most_one(row[want] for row in makes.values())
    for ways in problem.makers:
        model.add_exactly_one(used[way] for way in ways)
    # A want has one draw of luck in each scenario, whoever makes it.
    luck, savings = rng.random((len(wants), SCENARIOS)), []
    for way, row in makes.items():
        hours = []
        for made, prospect, price, draws in zip(row, way.prospects, problem.prices, luck, strict=True):
            model.add_implication(made, used[way])
            savings.append((price - prospect.cost) * made)
            places = np.searchsorted(np.cumsum(prospect.hours.chances) * prospect.fills, draws)
            hours.append(np.append(prospect.hours.values, way.hours + 1)[places])
        for is_late, taken in zip(late, np.array(hours, int).T.tolist(), strict=True):
            model.add(dot(row, taken) <= int(way.hours)).only_enforce_if(~is_late)
    model.maximize(sum(savings))
    solver, ended = cp_model.CpSolver(), []
    solver.parameters.max_time_in_seconds = PEER_SECONDS
    took, plan = seconds(lambda: ended.append(solver.solve(model))), None
    if ended[0] in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        loads = (Load(way, tuple(n for n in wants if solver.value(row[n]))) for way, row in makes.items())
        plan = tuple(load for load in loads if load.wants)
    return plan, took, ended[0] != cp_model.OPTIMAL


def against_cp_sat(parties, ours):
    ratios, dearer, stopped = [], [], 0
    for seed, case, mine in zip(SEEDS, parties, ours, strict=True):
        problem = problem_of(*case)
        plan, took, is_stopped = sampled(problem, seed)
        ratios.append(took / mine.took)
        stopped += is_stopped
        if plan is not None and readiness(problem, plan).chance >= CONFIDENCE:
            dearer.append(cost_of(problem, plan) / mine.cost - 1)
    text = f"{min(ratios):.0f}× at least (it hit its {PEER_SECONDS} s limit on {stopped} of {len(ratios)}); "
    text += f"{len(dearer)} of its plans truly meet the chance"
    if dearer:
        text += f", and cost {min(dearer):.1%} to {max(dearer):.1%} more"
    met = min(ratios) >= 10 and min(dearer, default=0) > -1e-9
    return f"The party's plan, against CP-SAT on {SCENARIOS:,} scenarios", text, "10×; never dearer", met


def measure(folder):
    for rules in (hourly, workshop):
        for crafters, count, limit in SIZES:
            parties = [party(folder, rules, crafters, count, seed) for seed in SEEDS]
            found = [cold(*case) for case in parties]
            took, gap = max(one.took for one in found), max(one.gap for one in found)
            proved, made = sum(one.proved for one in found), sorted(one.made for one in found)
            if count <= 16:
                quality, target, met = (
                    f"{proved} of {len(found)} proved optimal",
                    "proved",
                    proved == len(found),
                )
            else:
                quality, target, met = f"within {gap:.1%} of its bound", "2%", gap <= 0.02
            yield (
                f"The party's plan, {rules.__name__}: {crafters} crafters, {count} wants",
                f"{took:.2f} s; {quality} ({made[0]:.0%} to {made[-1]:.0%} made)",
                f"{limit} s; {target}",
                took < limit and met,
            )
            if rules is hourly and count == 12:
                yield against_cp_sat(parties, found)
