"""The types that stand for every ruleset at once: the public `Choices`, and the reports' fields."""

from craftwright.rulesets.hourly.campaign import records as hourly
from craftwright.rulesets.hourly.options import BadThingChoice, HourlyChoices, HourlySetup
from craftwright.rulesets.workshop.campaign import records as workshop
from craftwright.rulesets.workshop.options import FastChoice, WorkshopChoices


class Choices(WorkshopChoices, HourlyChoices):
    """Standing choices, and the goal that "best" and the advice aim for."""


class PlanChoices(FastChoice, BadThingChoice):
    """The standing choices that the party's plan can be held to."""


class AnySetup(HourlySetup):
    """The options of a new campaign."""


class CharacterFacts(workshop.WorkshopCharacterFacts, hourly.HourlyCharacterFacts):
    pass


class ItemFacts(workshop.WorkshopItemFacts, hourly.HourlyItemFacts):
    pass


class CampaignFacts(workshop.WorkshopCampaignFacts, hourly.HourlyCampaignFacts):
    pass
