"""Every command, with the options of every ruleset. A campaign refuses those that its own has no use for."""

from pydantic import Field

from craftwright.campaign.commands.base import Command
from craftwright.campaign.commands.correct import Correct
from craftwright.campaign.commands.dates import EditCalendar
from craftwright.campaign.commands.goods import BaseMend, NoteItem, Sell
from craftwright.campaign.commands.history import Redo, Undo
from craftwright.campaign.commands.jobs import Abandon
from craftwright.campaign.commands.market import SetMarket
from craftwright.campaign.commands.outfit import AddSet, DropWishes
from craftwright.campaign.commands.proposals import Approve, Decline, Dismiss
from craftwright.campaign.commands.recipes import SetRecipe
from craftwright.campaign.commands.sharing import Share
from craftwright.campaign.commands.time import CloseDowntime, ExtendDowntime, PassTime
from craftwright.campaign.commands.towns import Travel
from craftwright.campaign.commands.work import Answer
from craftwright.rulesets.combined import Choices
from craftwright.rulesets.hourly.campaign import artisans as hourly_artisans
from craftwright.rulesets.hourly.campaign import jobs as hourly_jobs
from craftwright.rulesets.hourly.campaign import party as hourly
from craftwright.rulesets.hourly.campaign.aftermath import ClearNoise, ClearSlight
from craftwright.rulesets.hourly.campaign.jobs import AddSource, EditSource, Gather, Salvage
from craftwright.rulesets.hourly.campaign.party import BuyMaterials
from craftwright.rulesets.workshop.campaign import artisans as workshop_artisans
from craftwright.rulesets.workshop.campaign import jobs as workshop_jobs
from craftwright.rulesets.workshop.campaign import party as workshop
from craftwright.rulesets.workshop.campaign.jobs import Leave, Repair
from craftwright.rulesets.workshop.campaign.party import AddWorkshop, EditHireling, EditWorkshop, Hire
from craftwright.rulesets.workshop.campaign.party import Rank as Rank
from craftwright.rulesets.workshop.campaign.using import WorkshopUse


class AddCharacter(workshop.WorkshopAddCharacter, hourly.HourlyAddCharacter):
    examples = hourly.HourlyAddCharacter.examples + workshop.WorkshopAddCharacter.examples


class EditCharacter(workshop.WorkshopEditCharacter, hourly.HourlyEditCharacter): ...


class Adjust(hourly.HourlyAdjust): ...


class Remove(workshop.WorkshopRemove, hourly.HourlyRemove): ...


class Configure(workshop.WorkshopConfigure): ...


class OpenDowntime(workshop.WorkshopOpenDowntime, hourly.HourlyOpenDowntime): ...


class AddTown(hourly.HourlyAddTown): ...


class EditTown(hourly.HourlyEditTown): ...


class SetArticle(workshop.WorkshopSetArticle): ...


class AddItem(workshop.WorkshopAddItem, hourly.HourlyAddItem): ...


class EditItem(workshop.WorkshopEditItem, hourly.HourlyEditItem): ...  # type: ignore[misc]


class Buy(hourly.HourlyBuy): ...


class Give(hourly.HourlyGive): ...


class Use(WorkshopUse): ...


class Damage(workshop.WorkshopDamage, hourly.HourlyDamage): ...  # type: ignore[misc]


class Mend(BaseMend): ...


class AddArtisan(workshop_artisans.WorkshopAddArtisan, hourly_artisans.HourlyAddArtisan):
    examples = hourly_artisans.HourlyAddArtisan.examples + workshop_artisans.WorkshopAddArtisan.examples


class EditArtisan(workshop_artisans.WorkshopEditArtisan, hourly_artisans.HourlyEditArtisan): ...  # type: ignore[misc]


class Commission(workshop_artisans.WorkshopCommission, hourly_artisans.HourlyCommission):  # type: ignore[misc]
    choices: Choices = Field(default_factory=Choices)


class Start(workshop_jobs.WorkshopStart, hourly_jobs.HourlyStart):  # type: ignore[misc]
    choices: Choices = Field(default_factory=Choices)


class EditJob(workshop_jobs.WorkshopEditJob, hourly_jobs.HourlyEditJob):  # type: ignore[misc]
    choices: Choices | None = None


class Work(workshop_jobs.WorkshopWorkOrder, hourly_jobs.HourlyWorkOrder):
    choices: Choices = Field(default_factory=Choices)


VERBS: dict[str, type[Command]] = {
    command.verb: command
    for command in (
        *(AddCharacter, EditCharacter, Adjust, Hire, EditHireling, AddWorkshop, EditWorkshop, AddSource),
        *(EditSource, Remove, Configure, OpenDowntime, CloseDowntime, PassTime, Approve, Decline),
        *(SetArticle, AddItem, EditItem, Buy, BuyMaterials, Sell, Give, Use, Damage, Mend, SetMarket),
        *(SetRecipe, Share, NoteItem, ClearNoise, ClearSlight),
        *(AddTown, EditTown, Travel),
        ExtendDowntime,
        *(AddArtisan, EditArtisan, Commission, AddSet, DropWishes, EditCalendar),
        *(
            Start,
            Gather,
            Salvage,
            Repair,
            Work,
            Answer,
            Correct,
            EditJob,
            Leave,
            Abandon,
            Undo,
            Redo,
            Dismiss,
        ),
    )
}
