"""The commands that the workshop rules add to the shared ones, or extend."""

from craftwright.campaign.commands import goods, people
from craftwright.campaign.commands.towns import BaseAddTown, BaseEditTown
from craftwright.rulesets.workshop.campaign import artisans, jobs, party
from craftwright.rulesets.workshop.campaign.using import WorkshopUse

COMMANDS = (
    *(BaseAddTown, BaseEditTown),
    *(jobs.WorkshopStart, jobs.Repair, jobs.WorkshopEditJob, jobs.WorkshopWorkOrder, jobs.Leave),
    *(party.WorkshopAddCharacter, party.WorkshopEditCharacter, people.BaseAdjust, party.WorkshopRemove),
    *(party.Hire, party.EditHireling, party.AddWorkshop, party.EditWorkshop, party.WorkshopSetArticle),
    *(party.WorkshopConfigure, party.WorkshopOpenDowntime, party.WorkshopAddItem, party.WorkshopEditItem),
    *(goods.BaseBuy, goods.BaseGive, WorkshopUse, party.WorkshopDamage, party.WorkshopMend),
    *(artisans.WorkshopAddArtisan, artisans.WorkshopEditArtisan, artisans.WorkshopCommission),
)
