"""From a plan to the kind of job that carries it out."""

from craftwright.workshop.build import BuildJob
from craftwright.workshop.craft import CraftJob
from craftwright.workshop.job import Answers, Job
from craftwright.workshop.plan import Plan
from craftwright.workshop.repair import FieldRepair, WorkshopRepair


def job_for(plan: Plan, answers: Answers | None = None) -> Job:
    if plan.activity == "craft":
        return (BuildJob if plan.is_built else CraftJob)(plan, answers or {})
    return (FieldRepair if plan.activity == "field-repair" else WorkshopRepair)(plan, answers or {})
