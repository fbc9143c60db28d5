"""The commands that the hourly rules add to the shared ones, or extend."""

from craftwright.campaign.commands.time import BaseConfigure
from craftwright.rulesets.hourly.campaign import aftermath, artisans, jobs, party

COMMANDS = (
    *(party.HourlyAddTown, party.HourlyEditTown),
    *(jobs.HourlyStart, jobs.Gather, jobs.Salvage, jobs.HourlyEditJob, jobs.HourlyWorkOrder),
    *(jobs.AddSource, jobs.EditSource, party.HourlyRemove, BaseConfigure, party.HourlyOpenDowntime),
    *(party.HourlyAddCharacter, party.HourlyEditCharacter, party.HourlyAdjust, party.HourlySetArticle),
    *(party.HourlyAddItem, party.HourlyEditItem, party.HourlyBuy, party.BuyMaterials, party.HourlyGive),
    *(aftermath.ClearNoise, aftermath.ClearSlight),
    *(party.HourlyUse, party.HourlyDamage, party.HourlyMend),
    *(artisans.HourlyAddArtisan, artisans.HourlyEditArtisan, artisans.HourlyCommission),
)
