"""The manual's page of limits gives the numbers that the code enforces."""

import re

from craftwright.app import backups
from craftwright.app.background.worker_pool import WorkLimits
from craftwright.app.outfit import deadline, situation
from craftwright.app.server import channels, joining
from craftwright.app.server.limits import Limits
from craftwright.bot import embeds, uploads
from craftwright.campaign.commands import jobs, proposals, time, wants
from craftwright.campaign.work import stint
from craftwright.core import dates, files, names, numbers
from craftwright.core.files import MEGABYTE
from craftwright.exchange import sheets
from craftwright.packs import load
from craftwright.rulesets.hourly.odds import advisor, chain, followed, limited, report, spectrum, unlimited
from craftwright.rulesets.hourly.rules import figures
from craftwright.rulesets.workshop import foundry
from craftwright.rulesets.workshop.odds import endings
from craftwright.rulesets.workshop.rules import skill_test
from craftwright.store import archive
from craftwright.web import guard, links, scheduler
from tests.support import ROOT

SERVER, WORKERS = Limits(), WorkLimits()

# Each row of the page, with the numbers in its “Limit” column, in order.
ENFORCED = {
    "An hourly price": [figures.MAX_PRICE],
    "An hourly job's expected length": [chain.MAX_JOB_HOURS],
    "EDU and DEX": [figures.MAX_STAT],
    "Slights and favours": [figures.MAX_EDGE],
    "An ML or a modifier": [skill_test.MAX_ML],
    "A shift": [skill_test.MAX_SHIFT],
    "Any amount": [numbers.MAX_AMOUNT],
    "A name": [names.MAX_NAME],
    "A reason": [names.MAX_REMARK],
    "A calendar": [dates.MAX_MONTHS, dates.MAX_MONTH_DAYS],
    "A downtime": [time.MAX_DAYS],
    "Work in one command": [stint.MAX_ROLLED_HOURS],
    "One character's jobs": [jobs.MAX_JOBS],
    "The party's plan": [wants.MAX_JOBS, situation.MAX_MAKERS, deadline.MAX_HOURS],
    "A price list": [
        sheets.MAX_BYTES / MEGABYTE,
        sheets.MAX_UNPACKED / MEGABYTE,
        sheets.MAX_ROWS,
        sheets.MAX_CELLS,
    ],
    "A Foundry file": [foundry.MAX_BYTES / MEGABYTE, foundry.MAX_DEPTH],
    "Files in one import": [files.MAX_FILES],
    "A pack": [load.MAX_BYTES / MEGABYTE, load.MAX_LINE, load.MAX_DEPTH],
    "An export that you restore": [archive.MAX_BYTES / MEGABYTE],
    "One hourly figure": [spectrum._MAX_SECONDS, spectrum.MAX_FREQUENCIES, spectrum.MAX_WINDOW],
    "Advice for the least cost, or for Mint": [unlimited.MAX_DISTANCES],
    "Advice with a deadline or a budget": [limited.MAX_STATES, limited.MAX_HOURS_SOLVED],
    "Odds that follow the advice": [
        followed.MAX_FOLLOWED_HOURS,
        followed.MAX_LIMITED_HOURS,
        report._ADVISED_WITHIN,
    ],
    "The same odds in a campaign": [followed.QUICK_HOURS, followed.QUICK_HOURS_WITH_BUDGET],
    "Advice in a doubled downtime": [advisor.MAX_DOUBLED_HOURS],
    "Workshop odds": [endings.MAX_ENDINGS],
    "An hourly forecast in `status`": [spectrum._MAX_ROUGH_SECONDS],
    "A workshop forecast in `status`": [endings.MAX_ENDINGS],
    "The body of a request": [guard.MAX_BODY / 1_000, guard.MAX_UPLOAD / MEGABYTE],
    "One player's requests": [guard.MAX_RUNNING, scheduler._SLOW_FOR_A_SEAT, guard.MAX_OPEN],
    "One player's open proposals": [proposals.MAX_OPEN],
    "People waiting to be let in": [joining.MOST_WAITING],
    "GMs besides the first": [links.MOST_OTHER_GMS],
    "Time": [WORKERS.seconds],
    "Memory, on Linux": [WORKERS.megabytes],
    "Groups with long work under way": [WORKERS.long_places],
    "Waiting": [WORKERS.requests_of_a_group, WORKERS.requests, WORKERS.seconds],
    "Campaigns": [SERVER.campaigns],
    "Campaigns started without an invitation": [
        SERVER.uninvited_campaigns_an_hour,
        SERVER.address_campaigns_an_hour,
    ],
    "One campaign's file": [SERVER.campaign_megabytes],
    "Its copies": [backups.KEPT_DAYS, SERVER.spare_copies],
    "Free disk": [SERVER.free_megabytes],
    "An upload": [SERVER.upload_megabytes - SERVER.campaign_megabytes, SERVER.group_uploads_at_once],
    "Requests": [SERVER.seat_requests_a_minute, SERVER.group_requests_a_minute],
    "Campaigns in one Discord server": [channels.MAX_CAMPAIGNS],
    "A campaign's GMs in Discord": [channels.MAX_GMS],
    "An attached file": [uploads.MAX_MEGABYTES],
    "One reply": [embeds._MESSAGES],
    "A button": [channels.MAX_KEPT],
}


def test_every_row_of_the_limits_page_has_the_numbers_that_the_code_enforces():
    page = (ROOT / "docs/reference/limits.md").read_text(encoding="utf-8")
    written = {
        what: [float(number) for number in re.findall(r"\d+(?:\.\d+)?", limit.replace(",", ""))]
        for what, limit in re.findall(r"^\| (?!What \||---)(.+?) \| (.+?) \|", page, re.MULTILINE)
    }
    assert written == ENFORCED
