-- Times are seconds since the epoch. `uid` is the id that a transcript or an export gives.

CREATE TABLE meta (key TEXT PRIMARY KEY, value) WITHOUT ROWID;

CREATE TABLE scopes (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE);
INSERT INTO scopes (id, name) VALUES (1, 'global');

-- What was forgotten in a project stays so after the project gains a remote.
CREATE TABLE former_names (name TEXT PRIMARY KEY, scope INTEGER NOT NULL REFERENCES scopes);

-- Which project a working directory belongs to, kept after the folder is gone.
CREATE TABLE folders (
    path TEXT PRIMARY KEY,
    scope INTEGER NOT NULL REFERENCES scopes
) WITHOUT ROWID;

CREATE TABLE files (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    path BLOB NOT NULL UNIQUE,
    stamp TEXT NOT NULL,  -- inode, size and times when last seen
    modified REAL NOT NULL,
    cursor TEXT,
    skipped INTEGER NOT NULL DEFAULT 0,
    place INTEGER,  -- in the line for capture, 0 first; NULL when there is nothing to read
    ignored TEXT  -- the session and folder that an ignore file keeps out, as JSON
);
CREATE INDEX files_to_capture ON files (place, modified, path) WHERE place IS NOT NULL;

CREATE TABLE sessions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    uid TEXT NOT NULL UNIQUE,
    scope INTEGER NOT NULL REFERENCES scopes,
    client TEXT NOT NULL,
    cwd TEXT,
    path TEXT,
    last_time REAL NOT NULL DEFAULT 0,
    last_turn INTEGER NOT NULL DEFAULT 0,
    ended INTEGER NOT NULL DEFAULT 0,
    unsummarized_from INTEGER,  -- a turn; NULL when the summaries are up to date
    forked_from INTEGER,
    forked_at REAL
);
CREATE INDEX sessions_by_scope ON sessions (scope, last_time);
CREATE INDEX sessions_to_summarize ON sessions (last_time) WHERE unsummarized_from IS NOT NULL;

CREATE TABLE messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    uid TEXT NOT NULL,
    turn INTEGER NOT NULL,  -- consecutive messages of the assistant share one
    role TEXT NOT NULL,
    kind TEXT NOT NULL,
    time REAL NOT NULL,
    extracted INTEGER NOT NULL DEFAULT 0,
    text TEXT NOT NULL,
    UNIQUE (uid, session)
);
CREATE INDEX messages_in_order ON messages (session, turn);
CREATE INDEX messages_to_extract ON messages (time) WHERE NOT extracted;

-- What ranking needs of a passage or a memory. The two share these ids, which are never reused.
CREATE TABLE items (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    scope INTEGER NOT NULL REFERENCES scopes,
    session INTEGER REFERENCES sessions ON DELETE SET NULL,
    turn INTEGER NOT NULL,
    source INTEGER NOT NULL,  -- items.Source
    time REAL NOT NULL,
    length INTEGER NOT NULL,  -- in terms
    start INTEGER NOT NULL,  -- of a passage in its message, in characters
    asks INTEGER NOT NULL,  -- it ends on a question
    unspaced INTEGER NOT NULL,  -- it is in Chinese, Japanese or Korean
    embedded INTEGER NOT NULL DEFAULT 0,
    states INTEGER REFERENCES memories ON DELETE SET NULL  -- a choice that was later changed
);
CREATE INDEX items_by_choice ON items (states) WHERE states IS NOT NULL;
CREATE INDEX items_by_scope ON items (scope);
CREATE INDEX items_by_session ON items (session, turn);
CREATE INDEX items_to_embed ON items (time) WHERE NOT embedded;

CREATE TABLE passages (
    id INTEGER PRIMARY KEY REFERENCES items ON DELETE CASCADE,
    message INTEGER NOT NULL REFERENCES messages ON DELETE CASCADE,
    stop INTEGER NOT NULL
);
CREATE INDEX passages_by_message ON passages (message);

CREATE TABLE memories (
    id INTEGER PRIMARY KEY REFERENCES items ON DELETE CASCADE,
    uid TEXT NOT NULL UNIQUE,
    type TEXT NOT NULL,
    status TEXT NOT NULL DEFAULT 'active',
    superseded_by INTEGER REFERENCES memories ON DELETE SET NULL,
    origin TEXT NOT NULL,  -- user, assistant, llm, or manual once a person wrote or edited it
    message INTEGER REFERENCES messages ON DELETE SET NULL,
    importance REAL NOT NULL,
    confidence REAL NOT NULL,
    pinned INTEGER NOT NULL DEFAULT 0,
    times_said INTEGER NOT NULL DEFAULT 1,
    last_said REAL NOT NULL,
    access_count INTEGER NOT NULL DEFAULT 0,
    last_used REAL NOT NULL,
    stored REAL NOT NULL,  -- here; before that it had no chance of being used
    changed REAL NOT NULL DEFAULT 0,  -- when a person last changed it
    expires REAL,
    compared INTEGER NOT NULL DEFAULT 1,  -- with the other memories, which takes the model
    traced INTEGER NOT NULL DEFAULT 1,  -- once superseded, to the passages that state it
    wording INTEGER NOT NULL,  -- a checksum of the text as first said, which an edit leaves alone
    key TEXT,
    tags TEXT NOT NULL,  -- a JSON list
    situation TEXT NOT NULL,
    text TEXT NOT NULL
);
CREATE INDEX memories_by_message ON memories (message) WHERE message IS NOT NULL;
CREATE INDEX memories_by_successor ON memories (superseded_by) WHERE superseded_by IS NOT NULL;
CREATE INDEX memories_by_key ON memories (key) WHERE key IS NOT NULL;
CREATE INDEX memories_by_expiry ON memories (expires) WHERE expires IS NOT NULL AND status = 'active';
CREATE INDEX memories_pinned ON memories (changed) WHERE pinned;
CREATE INDEX memories_to_compare ON memories (id) WHERE NOT compared;
CREATE INDEX memories_to_trace ON memories (id) WHERE NOT traced;
CREATE INDEX memories_to_refine ON memories (last_said) WHERE type = 'summary' AND origin = 'assistant';
CREATE INDEX memories_by_wording ON memories (wording);
CREATE INDEX items_that_are_memories ON items (scope, time) WHERE source >= 2;

-- Every message that a memory came from.
CREATE TABLE sources (
    memory INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    message INTEGER NOT NULL REFERENCES messages ON DELETE CASCADE,
    PRIMARY KEY (memory, message)
) WITHOUT ROWID;
CREATE INDEX sources_by_message ON sources (message);

CREATE TABLE vectors (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    item INTEGER NOT NULL UNIQUE REFERENCES items ON DELETE CASCADE,
    scope INTEGER NOT NULL,
    vector BLOB NOT NULL  -- int8, of the model named in meta
);
CREATE INDEX vectors_by_scope ON vectors (scope);

-- An item's terms, each followed by _ and its scope's id, so that a project's postings and
-- statistics are its own however large the others are.
CREATE VIRTUAL TABLE keywords USING fts5 (terms, tokenize = "ascii tokenchars '_'", columnsize = 0);
CREATE VIRTUAL TABLE postings USING fts5vocab (keywords, instance);

-- What the index in memory has yet to drop.
CREATE TABLE removed (seq INTEGER PRIMARY KEY AUTOINCREMENT, item INTEGER NOT NULL);

CREATE TABLE injections (
    id INTEGER PRIMARY KEY,
    session TEXT NOT NULL,  -- a uid: hooks run before the transcript exists
    item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    time REAL NOT NULL,
    occasion TEXT NOT NULL  -- brief, prompt, or transcript when we only saw it come back
);
CREATE INDEX injections_by_session ON injections (session, time);
CREATE INDEX injections_by_item ON injections (item);

-- When a conversation was last compacted.
CREATE TABLE windows (session TEXT PRIMARY KEY, start REAL NOT NULL) WITHOUT ROWID;

CREATE TRIGGER passage_deleted AFTER DELETE ON passages BEGIN
    DELETE FROM items WHERE id = old.id;
END;

CREATE TRIGGER item_deleted AFTER DELETE ON items BEGIN
    DELETE FROM keywords WHERE rowid = old.id;
    INSERT INTO removed (item) VALUES (old.id);
END;

-- For the viewer's activity.
CREATE INDEX injections_by_time ON injections (time, session, occasion);
