"""The export: a whole campaign as JSON."""

import json
from collections.abc import Iterator

from craftwright.campaign.events import Entry, Inconsistent
from craftwright.core.errors import Malformed
from craftwright.core.files import MEGABYTE, File, PathLike, creating
from craftwright.core.model import Document
from craftwright.store.copies import is_database, log_mark, replaces_export, restore_backup
from craftwright.store.database import check_version, explained, new_database
from craftwright.store.replay import FORMAT_VERSION, reading_a_log, replay
from craftwright.store.rows import EVENT, loads
from craftwright.store.tables import Tables

FORMAT = "craftwright-campaign"
MAX_BYTES = 500 * MEGABYTE


def export_lines(tables: Tables) -> Iterator[str]:
    """The export, a line at a time: the log, then the records that it comes to."""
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


def export(tables: Tables, path: PathLike) -> None:
    """Write the export. It may replace an earlier export of this campaign, and nothing else."""
    earlier = replaces_export(tables, tables.view().settings.uid, path)
    with creating(path, overwrite=earlier) as draft, draft.open("w", encoding="utf-8", newline="\n") as out:
        out.writelines(export_lines(tables))


def restore(source: File | PathLike, path: PathLike) -> None:
    """Make a new campaign file from an export, or from another campaign file."""
    if is_database(source):
        restore_backup(source, path)
        return
    file = File.read(source, MAX_BYTES)
    try:
        document = json.loads(file.data)
    except (ValueError, RecursionError):
        document = None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise Malformed(f"{file.name} is not a whole Craftwright export or campaign.", "Give a whole one.")
    check_version(file.name, document.get("version"))
    with new_database(path) as tables, explained(file.name), reading_a_log():
        _fill(tables, document)


def _fill(tables: Tables, export: Document) -> None:
    log = ((entry, entry.pop("events")) for entry in export["log"])
    if export["version"] < FORMAT_VERSION:
        from craftwright.store.upgrades import upgrade_log

        upgrade_log(export["version"], log, export["records"].items(), tables)
        return
    entries = ((Entry.model_validate(entry), map(EVENT.validate_python, events)) for entry, events in log)
    replay(entries, tables)
    if {record_id: loads(text) for record_id, text in tables.all_texts()} != export["records"]:
        raise Inconsistent("its records are not what its log comes to")
