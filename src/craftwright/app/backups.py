"""The few dated backups that a server keeps of each campaign."""

import re
from datetime import date
from pathlib import Path

from craftwright.app.campaign import Campaign
from craftwright.core.files import disk_errors

KEPT = 7


def keep_backup(campaign: Campaign, today: date) -> None:
    """Make the day's backup, unless the campaign is as it was at the last one, and drop the oldest."""
    path = campaign.path
    folder = path.with_name(f"{path.name}.backups")
    target = folder / f"{today}.craft"
    with disk_errors(folder):
        folder.mkdir(exist_ok=True)
        older = sorted(filter(_is_dated, folder.iterdir()))
        if target in older or (older and older[-1].stat().st_mtime > path.stat().st_mtime):
            return
        campaign.backup(target)
        for old in older[: 1 - KEPT]:
            old.unlink(missing_ok=True)


def _is_dated(path: Path) -> bool:
    return re.fullmatch(r"\d{4}-\d\d-\d\d\.craft", path.name) is not None
