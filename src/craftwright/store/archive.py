"""The export: a whole campaign as JSON."""

import json
import stat
from collections.abc import Iterator
from pathlib import Path

from craftwright.core.errors import Malformed
from craftwright.core.files import (
    MEGABYTE,
    File,
    PathLike,
    copy_permissions,
    creating,
    disk_errors,
    scratch_file,
)
from craftwright.store.copies import checked_copy, is_database, log_mark, place_copy, replaces_export
from craftwright.store.database import Damaged, check_version, explained, new_database
from craftwright.store.replay import FORMAT_VERSION, reading_a_log
from craftwright.store.rows import EVENT
from craftwright.store.tables import Tables

FORMAT = "craftwright-campaign"
MAX_BYTES = 500 * MEGABYTE


class SoundFile(File):
    """A campaign file that `restore` has just made, so it need not be checked again."""


def export_lines(tables: Tables) -> Iterator[str]:
    """Yield the export a line at a time: first the log, and then the records."""
    uid = tables.view().settings.uid
    heading = {"format": FORMAT, "version": FORMAT_VERSION, "uid": uid} | log_mark(tables)
    yield json.dumps(heading).removesuffix("}") + ',\n"log": ['
    for n, (entry, events) in enumerate(tables.all_entries()):
        head = entry.model_dump_json(exclude_defaults=True).removesuffix("}")
        yield f'{"," if n else ""}\n{head},"events":['
        for m, event in enumerate(events):
            yield f"{',' if m else ''}\n {EVENT.dump_json(event, exclude_defaults=True).decode()}"
        yield "]}"
    yield '\n],\n"records": {'
    for n, (record_id, text) in enumerate(tables.all_texts()):
        yield f"{',' if n else ''}\n{json.dumps(record_id)}: {text}"
    yield "\n}}\n"


def export(tables: Tables, path: PathLike, like: Path) -> None:
    """Write the export. It may replace an earlier export of this campaign, and nothing else."""
    earlier = replaces_export(tables, tables.view().settings.uid, path)
    with creating(path, earlier, like) as draft, draft.open("w", encoding="utf-8", newline="\n") as out:
        out.writelines(export_lines(tables))


def restore(source: File | PathLike, path: PathLike) -> None:
    """Make a new campaign file from an export, or from another campaign file."""
    like = None if isinstance(source, File) else source
    try:
        if isinstance(source, SoundFile):
            with disk_errors(path), scratch_file() as copy:
                copy.write_bytes(source.data)
                place_copy(copy, path, like)
        elif is_database(source):
            with checked_copy(source, upgrade=True) as copy:
                place_copy(copy, path, like)
        else:
            _restore_export(source, path, like)
    except Damaged as damaged:
        damaged.remedy = "Nothing was restored. Try an earlier backup."
        raise
    if like is not None:
        with disk_errors(path):  # A backup may be read-only, but a campaign is for playing.
            copy_permissions(like, Path(path), stat.S_IWUSR)


def _restore_export(source: File | PathLike, path: PathLike, like: PathLike | None) -> None:
    from craftwright.store.upgrades import upgrade_log

    file = File.read(source, MAX_BYTES)
    try:
        document = json.loads(file.data)
    except (ValueError, RecursionError):
        document = None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        cause = f"{file.name} is not a whole Craftwright export or campaign."
        raise Malformed(cause, "Choose a backup or an export that Craftwright made.")
    check_version(file.name, document.get("version"))
    with new_database(path, like) as tables, explained(file.name), reading_a_log():
        log = ((entry, entry.pop("events")) for entry in document["log"])
        upgrade_log(document["version"], log, document["records"].items(), tables)
