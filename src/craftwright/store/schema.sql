-- Format version 3. `entries` and `events` are the log; every other table can be rebuilt from them.

CREATE TABLE entries (
    seq INTEGER PRIMARY KEY,
    command INTEGER NOT NULL,
    receipt TEXT UNIQUE,
    data TEXT NOT NULL
);
CREATE INDEX entries_by_command ON entries (command);

-- Most events are rolls, so a throw has columns of its own: `answer` is a name, or a byte for each face.
-- `facts` and `edits` are JSON, for the events that have more.
CREATE TABLE events (
    seq INTEGER PRIMARY KEY,
    entry INTEGER NOT NULL,
    command INTEGER NOT NULL,
    kind TEXT NOT NULL,
    text TEXT NOT NULL,
    day INTEGER NOT NULL,
    downtime INTEGER,
    who TEXT NOT NULL,
    job TEXT,
    purpose TEXT,
    answer BLOB,
    source TEXT,
    sides INTEGER,
    turn INTEGER,
    again INTEGER,
    outcome TEXT,
    facts TEXT,
    edits TEXT
);
CREATE INDEX events_by_entry ON events (entry);
CREATE INDEX events_by_job ON events (job) WHERE job IS NOT NULL;
CREATE INDEX events_by_turn ON events (who, turn) WHERE turn IS NOT NULL;

CREATE TRIGGER entries_stay BEFORE DELETE ON entries BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
CREATE TRIGGER entries_stand BEFORE UPDATE ON entries BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
CREATE TRIGGER events_stay BEFORE DELETE ON events BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
CREATE TRIGGER events_stand BEFORE UPDATE ON events BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;

-- `active` is the entry that last did, undid or redid the command; NULL for one that cannot be undone.
CREATE TABLE commands (
    number INTEGER PRIMARY KEY,
    verb TEXT NOT NULL,
    summary TEXT NOT NULL,
    undone_by INTEGER,
    corrected_by INTEGER,
    active INTEGER
);
CREATE INDEX commands_by_activity ON commands (undone_by IS NULL, active) WHERE active IS NOT NULL;

-- `seen` is the last command to have written the record when this one first touched it.
CREATE TABLE touches (
    command INTEGER NOT NULL,
    record TEXT NOT NULL,
    wrote INTEGER NOT NULL,
    seen INTEGER,
    PRIMARY KEY (command, record)
) WITHOUT ROWID;
CREATE INDEX touches_by_record ON touches (record, wrote, command);

-- `data` is NULL for a record whose making was undone, so that its number is never given again.
-- `words` and `trade` are what a search of the articles looks in.
CREATE TABLE records (
    id TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    number INTEGER,
    gone INTEGER,
    owner TEXT,
    words TEXT,
    trade TEXT,
    data TEXT
);
CREATE INDEX records_by_owner ON records (kind, gone, owner);
CREATE INDEX records_by_number ON records (kind, number) WHERE number IS NOT NULL;
