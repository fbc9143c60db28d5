-- Format version 1. `entries` and `events` are the log; every other table can be rebuilt from them.
CREATE TABLE entries (
    seq INTEGER PRIMARY KEY,
    command INTEGER NOT NULL,
    receipt TEXT UNIQUE,
    data TEXT NOT NULL
);
CREATE INDEX entries_by_command ON entries (command);

CREATE TABLE events (
    seq INTEGER PRIMARY KEY,
    entry INTEGER NOT NULL,
    command INTEGER NOT NULL,
    kind TEXT NOT NULL,
    day INTEGER NOT NULL,
    downtime INTEGER,
    who TEXT NOT NULL,
    job TEXT,
    roller TEXT,
    turn INTEGER,
    typed INTEGER NOT NULL,
    data TEXT NOT NULL,
    edits TEXT NOT NULL
);
CREATE INDEX events_by_entry ON events (entry);
CREATE INDEX events_by_job ON events (job) WHERE job IS NOT NULL;
CREATE INDEX events_of_catalogue ON events (seq) WHERE kind IN ('campaign', 'rules', 'article', 'import', 'undo', 'redo');
CREATE INDEX events_by_turn ON events (roller, turn) WHERE turn IS NOT NULL;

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
CREATE TABLE records (
    id TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    number INTEGER,
    gone INTEGER,
    owner TEXT,
    data TEXT
);
CREATE INDEX records_by_owner ON records (kind, gone, owner);
CREATE INDEX records_by_number ON records (kind, number);
