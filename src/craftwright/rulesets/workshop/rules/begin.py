"""Choosing the class of job that carries out a plan."""

from craftwright.rulesets.workshop.rules.build import BuildJob
from craftwright.rulesets.workshop.rules.craft import CraftJob
from craftwright.rulesets.workshop.rules.effect_job import EffectJob
from craftwright.rulesets.workshop.rules.job import Answers, WorkshopJob
from craftwright.rulesets.workshop.rules.plan import WorkshopPlan
from craftwright.rulesets.workshop.rules.repair import FieldRepair, WorkshopRepair


def job_for(plan: WorkshopPlan, answers: Answers | None = None) -> WorkshopJob:
    if plan.activity == "craft" and plan.trade.effect:
        return EffectJob(plan, answers or {})
    if plan.activity == "craft":
        return (BuildJob if plan.is_built else CraftJob)(plan, answers or {})
    return (FieldRepair if plan.activity == "field-repair" else WorkshopRepair)(plan, answers or {})
