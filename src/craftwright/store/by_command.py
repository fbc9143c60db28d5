"""Read the log a command at a time, and skip the bulk of its rolls."""

from craftwright.campaign.state.storage import LoggedCommand
from craftwright.store.rows import EVENT_COLUMNS, event_of
from craftwright.store.tables import Logged, Tables


def latest_commands(
    tables: Tables, who: str | None, job: str | None, day: int | None, before: int | None, limit: int
) -> list[LoggedCommand]:
    """Return the latest commands, newest first, that have an event which matches these filters."""
    query = """SELECT number, verb, summary, undone_by, corrected_by FROM commands
        WHERE number < ?4 AND (?2 IS NULL OR number IN (SELECT command FROM events WHERE job = ?2))
        AND EXISTS (
            SELECT 1 FROM entries n CROSS JOIN events e INDEXED BY events_by_entry ON e.entry = n.seq
            WHERE n.command = number AND kind != 'read' AND (?1 IS NULL OR instr(who || ' ', ?1 || ' '))
            AND (?2 IS NULL OR job = ?2) AND (?3 IS NULL OR day = ?3)
        ) ORDER BY number DESC LIMIT ?5"""
    values = who, job, day, before or tables.last_command() + 1, limit
    return [LoggedCommand(*row) for row in tables.connection.execute(query, values)]


def command_events(tables: Tables, command: LoggedCommand, most_rolls: int) -> list[Logged]:
    """Return a command's events, oldest first, but only each job's latest rolls.

    Edits can be large, so they come only with an event that shows a record's number, as in "Axe #3".
    """
    query = f"""SELECT seq, {EVENT_COLUMNS}, CASE WHEN instr(text, '#') THEN edits END
    FROM events WHERE seq IN (
        SELECT seq FROM (
            SELECT e.seq, kind, facts, row_number() OVER (PARTITION BY job, kind ORDER BY e.seq DESC) AS nth
            FROM entries n CROSS JOIN events e ON e.entry = n.seq WHERE n.command = ?
        ) WHERE kind NOT IN ('roll', 'mishap') OR facts IS NOT NULL OR nth <= ?
    ) ORDER BY seq"""
    void = "corrected" if command.corrected_by else None
    if command.undone_by:
        void = "undone"
    rows = tables.connection.execute(query, (command.number, most_rolls))
    return [Logged(row[0], command.number, void, event_of(row[1:])) for row in rows]
