"""What restoring a backup would do. It is not a command, so it is worked out by comparing two copies."""

from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from craftwright.app.campaign import Campaign
from craftwright.app.reports.status import Status
from craftwright.core.card import Card, Table
from craftwright.core.errors import Malformed
from craftwright.core.files import scratch_file
from craftwright.core.model import Number, Report
from craftwright.store.copies import is_database
from craftwright.store.database import Damaged
from craftwright.store.replace import check_replaceable, check_same_campaign


class RestorePreview(Report):
    """What a restore would do. `coin` is what each holder would gain, if the present file can be read."""

    summary: str
    lines: list[str]
    coin: dict[str, Number]


class _Copy(NamedTuple):
    uid: str
    status: Status
    last_command: str


def _read(path: Path) -> _Copy:
    """Read a campaign or an export from a temporary copy, so that the file is never upgraded or changed."""
    with scratch_file() as copy:
        status = (campaign := Campaign.restore(path, copy)).status(forecasts=False)
        with campaign.view() as view:
            (last,) = view.storage.entries_between(status.version - 1, status.version)
            return _Copy(view.settings.uid, status, last.summary)


def _coin_gained(before: Status, after: Status) -> dict[str, Fraction]:
    names, gains = {}, dict[str, Fraction]()
    for sign, status in ((1, after), (-1, before)):
        for holder in (*status.characters, status.stash):
            names[holder.id] = holder.name
            gains[holder.id] = gains.get(holder.id, Fraction(0)) + sign * Fraction(holder.coin)
    return {names[holder]: gain for holder, gain in gains.items() if gain}


def preview_restore(backup: Path, path: Path) -> RestorePreview:
    """Say what putting a backup or an export at this path would do, or raise its refusal.

    Args:
        backup: The copy to go back to.
        path: The campaign's file, which need not exist.

    Returns:
        How far back the backup goes, and whose coin would change.
    """
    old, coin = _read(backup), dict[str, Fraction]()
    summary = f"This {'replaces' if path.exists() else 'makes'} {path}, from {backup}."
    lines = [f"The backup is at {old.status.date}, and ends with: {old.last_command}"]
    if path.exists():
        check_replaceable(backup, path)
        try:
            present = _read(path)
        except Malformed as refusal:
            if is_database(path) and not isinstance(refusal, Damaged):
                raise
            lines.append("The present file is damaged, so the two cannot be compared.")
        else:
            check_same_campaign(present.uid, old.uid, path)
            coin, show = _coin_gained(present.status, old.status), old.status.rules.coins.show
            lines.append(f"The campaign is at {present.status.date}, and ends with: {present.last_command}")
            for name, gain in coin.items():
                lines.append(f"{name} would have {show(abs(gain))} {'more' if gain > 0 else 'less'}.")
        lines.append("The present file would be kept beside it.")
    card = Card("Preview", summary, tables=(Table("", ("",), tuple((line,) for line in lines)),))
    return RestorePreview(card=card, summary=summary, lines=lines, coin=coin)
