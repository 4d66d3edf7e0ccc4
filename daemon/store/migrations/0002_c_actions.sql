CREATE TABLE actions (
    id INTEGER PRIMARY KEY,
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    uid TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,  -- command, read or change
    time REAL NOT NULL,
    target TEXT NOT NULL,  -- the command line, or the file's path within the repository
    failed INTEGER,  -- NULL until a command has ended
    -- Of a failure. Until a command has ended, the commit messages in it.
    excerpt TEXT NOT NULL DEFAULT '',
    follows INTEGER NOT NULL DEFAULT 0,  -- the latest message at the time, for when times are equal
    examined INTEGER NOT NULL DEFAULT 0  -- a failure, for its cure
);
CREATE INDEX actions_by_session ON actions (session);
CREATE INDEX actions_to_examine ON actions (time) WHERE failed AND NOT examined;

-- Each failure that a cure was found in, or was for.
CREATE TABLE cure_cases (
    memory INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    failure INTEGER NOT NULL REFERENCES actions ON DELETE CASCADE,
    worked INTEGER,  -- NULL if it was not tried
    wrong TEXT NOT NULL,  -- these three as in tasks.work.cures.Cure, if it worked
    way TEXT NOT NULL,
    is_setup INTEGER NOT NULL,
    PRIMARY KEY (memory, failure)
) WITHOUT ROWID;
CREATE INDEX cure_cases_by_failure ON cure_cases (failure);

-- A case rests on the commands after its failure, and quotes them. So when one of them ends, is
-- rewritten or is erased, the failures before it are examined again.
CREATE TRIGGER command_changed AFTER UPDATE OF target, failed, excerpt ON actions BEGIN
    UPDATE actions SET examined = 0 WHERE examined AND id IN (SELECT id FROM actions
        WHERE session = old.session AND id <= old.id AND kind != 'read' ORDER BY id DESC LIMIT 41);
    DELETE FROM cure_cases WHERE new.target != old.target AND failure IN (
        SELECT id FROM actions WHERE session = old.session AND failed AND NOT examined);
END;

CREATE TRIGGER command_deleted AFTER DELETE ON actions WHEN old.kind = 'command' BEGIN
    UPDATE actions SET examined = 0 WHERE examined AND id IN (SELECT id FROM actions
        WHERE session = old.session AND id < old.id AND kind != 'read' ORDER BY id DESC LIMIT 40);
    DELETE FROM cure_cases WHERE failure IN (SELECT id FROM actions
        WHERE session = old.session AND id < old.id AND kind != 'read' ORDER BY id DESC LIMIT 40);
END;
