-- `ignored` is now a list, with each session and folder of the file that was kept out.
UPDATE files SET ignored = NULL;

-- A repository on disk, by which a changed remote is told from a folder that was used again.
CREATE TABLE checkouts (
    identity TEXT PRIMARY KEY,
    name TEXT NOT NULL,  -- that it gave its project when last seen
    scope INTEGER NOT NULL REFERENCES scopes
) WITHOUT ROWID;

-- The user said that the project of this name is part of another.
ALTER TABLE former_names ADD COLUMN merged INTEGER NOT NULL DEFAULT 0;

-- When a conversation was last heard in each of its folders, ignored ones too.
CREATE TABLE visits (
    session TEXT NOT NULL,  -- a uid
    folder TEXT NOT NULL,
    time REAL NOT NULL,
    PRIMARY KEY (session, folder)
) WITHOUT ROWID;
CREATE INDEX visits_by_time ON visits (time);

-- When a hook last said that a conversation had ended, which may be before any of it is read.
CREATE TABLE endings (session TEXT PRIMARY KEY, time REAL NOT NULL) WITHOUT ROWID;

-- Digests of how long prompts begin and end, by which a template is known.
CREATE TABLE edges (
    digest INTEGER NOT NULL,
    message INTEGER NOT NULL REFERENCES messages ON DELETE CASCADE,
    prompt INTEGER NOT NULL,  -- a digest of the whole
    set_apart INTEGER NOT NULL DEFAULT 0,  -- the message no longer holds these words
    PRIMARY KEY (digest, message)
) WITHOUT ROWID;
CREATE INDEX edges_by_message ON edges (message);
