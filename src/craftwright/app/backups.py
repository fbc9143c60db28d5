"""The dated backups that a server keeps of each campaign, and the warning when it cannot."""

import re
import shutil
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import date
from math import inf
from pathlib import Path

from pydantic import ValidationError

from craftwright.app.background.worker_pool import Abandoned, Asker, Busy
from craftwright.app.background.workers import asking, in_worker
from craftwright.core.errors import Malformed, Refusal, TooLarge, Unknown
from craftwright.core.files import (
    File,
    PathLike,
    disk_errors,
    folder_like,
    free_path,
    marks,
    note_beside,
    scratch_file,
    write_note,
)
from craftwright.core.locks import NamedLocks
from craftwright.core.model import Model
from craftwright.store.archive import SoundFile, restore
from craftwright.store.connection import notices
from craftwright.store.copies import check_file, checked_copy, continues, end_of_log, place_copy
from craftwright.store.database import TooNew
from craftwright.store.replace import replace_campaign

KEPT_DAYS = 7
REFRESH_SECONDS = 60
_REST_PER_SECOND_OF_WORK = 30
_SECONDS_AT_START = 2
_SECONDS_AT_END = 30  # A service manager kills a server that is slow to stop. The next run does the rest.
_CLOCK_MARGIN = 10  # Seconds. A campaign may change while it is being copied.
_DATED = re.compile(r"\d{4}-\d\d-\d\d(-before-restore(-\d+)?)?\.craft")
# What follows a campaign's file name in the names of its copies, notes and journals.
_COMPANION = r"(\.(backups|numbers|warning|replaced-[^.]+|format-[^.]+)|-journal(-kept[^.]*)?|-recovery)"
# Held while a server backs a campaign up, so that one being deleted does not get a new backup.
_backing_up = NamedLocks()


class BackupWarning(Model):
    """Why a campaign's latest backup failed. `last_good` is the newest backup that passes its checks."""

    campaign: Path
    cause: str
    is_damaged: bool
    last_good: Path | None = None

    @property
    def headline(self) -> str:
        if self.is_damaged:
            return "The campaign's file is damaged, so backups have stopped."
        return "The campaign could not be backed up."

    def __str__(self) -> str:
        """The warning, with the remedy for someone at a terminal."""
        if not self.is_damaged:
            return f"{self.headline} {self.cause}"
        found = f"The last good backup is {self.last_good}." if self.last_good else "No dated backup is good."
        command = f'craftwright restore "{self.last_good or "BACKUP"}" "{self.campaign}" --replace'
        return f"{self.headline} {self.cause} {found} To put a backup back, run: {command}"


def _folder(path: Path) -> Path:
    return path.with_name(f"{path.name}.backups")


def dated_backups(path: Path) -> list[Path]:
    """Return the backups that servers have kept of the campaign at this path, newest first."""
    found = (each for each in _folder(path).glob("*.craft") if _DATED.fullmatch(each.name))
    return sorted(found, reverse=True)


@in_worker
def checked_bytes(path: Path) -> bytes:
    """Return a copy of a campaign's file, or refuse it if it is damaged."""
    with checked_copy(path) as copy:
        return copy.read_bytes()


def sound_file(source: File | Path) -> SoundFile:
    """Do the slow part of restoring a backup or an export: check it, and make a campaign file of it."""
    return source if isinstance(source, SoundFile) else _restored(source)


@in_worker
def _restored(source: File | Path) -> SoundFile:
    with scratch_file() as copy:
        restore(source, copy)
        return SoundFile(source.name, copy.read_bytes())


def _bytes_to_keep(path: Path) -> bytes:
    """Return a checked copy. If the workers refuse the task it is done here, as a backup must be made."""
    with suppress(Busy, TooLarge):
        return checked_bytes(path)
    with checked_copy(path) as copy:
        return copy.read_bytes()


def keep_backup(path: Path, today: date) -> None:
    """Bring the day's backup up to date, and drop those that are older than the last seven days of play.

    The copy is checked first. If it fails, every backup stays as it is, and `backup_warning` says why.

    Raises:
        Refusal: If the campaign is damaged, or the copy cannot be written.
    """
    try:
        with disk_errors(_folder(path)), scratch_file() as copy:
            copy.write_bytes(_bytes_to_keep(path))
            _add_backup(path, copy, today)
    except Refusal as refusal:
        _leave_warning(path, refusal)
        raise
    _clear_warning(path)


@contextmanager
def remembering_damage(path: Path) -> Iterator[None]:
    """Leave a warning for the GM if copying the campaign in this block finds it damaged."""
    try:
        yield
    except Refusal as refusal:
        if _is_damage(refusal) and not _is_sound(path):
            _leave_warning(path, refusal)
        raise


def _is_damage(refusal: Refusal) -> bool:
    return isinstance(refusal, Malformed) and not isinstance(refusal, TooNew)


def _leave_warning(path: Path, refusal: Refusal) -> None:
    warning = BackupWarning(campaign=path.absolute(), cause=str(refusal), is_damaged=False)
    if _is_damage(refusal):
        last_good = next(filter(_is_sound, dated_backups(path.absolute())), None)
        warning = warning.model_copy(
            update={"cause": refusal.cause, "is_damaged": True, "last_good": last_good}
        )
    if not write_note(note_beside(path, "warning"), warning.model_dump_json(), like=path):
        _warnings[path.resolve()] = warning


def _add_backup(path: Path, copy: Path, today: date) -> None:
    folder, older = _folder(path), dated_backups(path)
    if older and end_of_log(older[0]) == end_of_log(copy):
        return
    folder_like(folder, path)
    target = folder / f"{today}.craft"
    if (end := end_of_log(target)) and not continues(copy, end):
        # An earlier backup was put back today. This one may be the only copy of the play since then.
        target.rename(free_path(folder, f"{today}-before-restore", ".craft"))
    place_copy(copy, target, like=path, overwrite=True)
    backups = dated_backups(path)
    # Today's is spared even if a wrong clock once left backups with later dates.
    days = {str(today), *sorted({each.name[:10] for each in backups})[-KEPT_DAYS:]}
    for each in backups:
        if each.name[:10] not in days:
            each.unlink(missing_ok=True)


def _is_sound(path: Path) -> bool:
    try:
        check_file(path)
    except Refusal:
        return False
    return True


# A full disk stops the warning's note from being written too, so a server then remembers it.
_warnings: dict[Path, BackupWarning] = {}


def backup_warning(path: PathLike, *, check_again: bool = False) -> BackupWarning | None:
    """Return why the latest dated backup of a campaign failed, or None if it did not.

    Args:
        path: The campaign's file.
        check_again: Whether to check that a damaged file has not been replaced since. That can take seconds.
    """
    path = Path(path)
    try:
        warning = BackupWarning.model_validate_json(note_beside(path, "warning").read_bytes())
    except (OSError, ValidationError):
        return _warnings.get(path.resolve()) if _warnings else None
    if check_again and warning.is_damaged and _is_sound(path):
        _clear_warning(path)
        return None
    return warning


def _clear_warning(path: Path) -> None:
    _warnings.pop(path.resolve(), None)
    with suppress(OSError):
        note_beside(path, "warning").unlink()


def put_back(backup: File | PathLike, path: PathLike) -> Path | None:
    """Put a backup or an export in the place of its campaign, even one that is in use or damaged.

    Args:
        backup: The copy to go back to. It is checked first, and is never changed.
        path: The campaign's file.

    Returns:
        Where the old file is kept, beside the campaign, or None if there was no file.
    """
    kept = replace_campaign(backup, path)
    _clear_warning(Path(path))
    return kept


def _companions(path: Path) -> list[Path]:
    """Return everything that Craftwright has put beside a campaign's file."""
    pattern = re.compile(rf"\.?{re.escape(path.name)}{_COMPANION}")
    return [each for each in path.parent.iterdir() if pattern.fullmatch(each.name)]


def delete_with_backups(path: Path) -> None:
    """Delete a campaign's file, its backups, the files that they replaced, and its hidden notes."""
    with _backing_up[path.resolve()], disk_errors(path):
        # The file goes last, so that nothing is left out of sight if this is cut short.
        for each in [*_companions(path), path]:
            if each.is_dir() and not each.is_symlink():
                shutil.rmtree(each)
            else:
                each.unlink(missing_ok=True)
        _clear_warning(path)


def drop_spare_copies(path: Path, keep: int) -> None:
    """Delete all but the newest few of the copies that are made each time a backup is put back."""
    with _backing_up[path.resolve()], disk_errors(path):
        replaced = [each for each in _companions(path) if each.name.startswith(f"{path.name}.replaced-")]
        overtaken = [each for each in dated_backups(path) if "-before-restore" in each.name]
        for copies in (replaced, overtaken):
            for each in sorted(copies, key=lambda copy: copy.stat().st_mtime_ns)[:-keep]:
                each.unlink()


def _has_later_backup(path: Path) -> bool:
    """Return whether a backup was made since the campaign's file last changed."""
    changed = path.stat().st_ctime
    return any(backup.stat().st_mtime > changed + _CLOCK_MARGIN for backup in dated_backups(path)[:1])


class _Keeper:
    """Backs up campaigns as they change."""

    def __init__(self, paths: Callable[[], Iterable[Path]]) -> None:
        self._paths = paths
        self._checked: dict[Path, object] = {}
        self._last_warning: dict[Path, str] = {}

    def back_up_changed(self, stop: threading.Event | None = None, seconds: float = inf) -> None:
        """Back up each campaign that has changed, giving up after so many seconds.

        With `stop`, it rests after each copy so that play comes first, and ends when that is set.
        """
        give_up = time.monotonic() + seconds
        for path in self._paths():
            began = time.monotonic()
            with _backing_up[path.resolve()], suppress(OSError, Unknown):  # The file has been moved away.
                if self._checked.get(path) == (now := marks(path)):
                    continue
                if _has_later_backup(path) or self._back_up(path):
                    self._checked[path] = now
            ended = time.monotonic()
            if ended > give_up or (stop and stop.wait(_REST_PER_SECOND_OF_WORK * (ended - began))):
                return

    def _back_up(self, path: Path) -> bool:
        """Back up a campaign, and log any new failure. Return False if it is worth trying again soon."""
        try:
            keep_backup(path, date.today())
        except Refusal as refusal:
            if (text := str(backup_warning(path) or refusal)) != self._last_warning.get(path):
                notices.warning("%s", text)
            self._last_warning[path] = text
            return isinstance(refusal, Malformed)
        self._last_warning.pop(path, None)
        return True

    def run(self, stop: threading.Event) -> None:
        with suppress(Abandoned), asking(Asker(self, has_left=stop.is_set)):
            while not stop.wait(REFRESH_SECONDS):
                self.back_up_changed(stop)


def interrupt_when_told_to_stop() -> None:
    """Treat `kill` and a closed terminal as Ctrl-C, so that the last backup is made."""
    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)  # Windows has no SIGHUP.
        if number and signal.getsignal(number) is not signal.SIG_IGN:  # `nohup` ignores it on purpose.
            signal.signal(number, signal.default_int_handler)


@contextmanager
def keeping_backups(paths: Callable[[], Iterable[Path]]) -> Iterator[None]:
    """Back up each of these campaigns now, as it changes, and once more when the block ends."""
    keeper, stop = _Keeper(paths), threading.Event()
    keeper.back_up_changed(seconds=_SECONDS_AT_START)
    threading.Thread(target=keeper.run, args=[stop], daemon=True).start()
    try:
        yield
    finally:
        stop.set()
        keeper.back_up_changed(seconds=_SECONDS_AT_END)
