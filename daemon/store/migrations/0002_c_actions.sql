CREATE TABLE actions (
    id INTEGER PRIMARY KEY,
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    uid TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,  -- command, read or change
    time REAL NOT NULL,
    target TEXT NOT NULL,  -- the command line, or the file's path
    failed INTEGER,  -- NULL until a command has ended
    excerpt TEXT NOT NULL DEFAULT ''  -- of a failure
);
CREATE INDEX actions_by_session ON actions (session);
