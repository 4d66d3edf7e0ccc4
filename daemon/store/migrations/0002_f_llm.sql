DROP INDEX memories_to_refine;
CREATE INDEX messages_to_refine ON messages (session) WHERE refined = 0 AND role = 'user';

-- Claude Code's notes, as they were when last read.
CREATE TABLE notes (path BLOB PRIMARY KEY, signature TEXT NOT NULL) WITHOUT ROWID;
