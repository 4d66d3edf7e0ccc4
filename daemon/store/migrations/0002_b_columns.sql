ALTER TABLE files RENAME COLUMN stamp TO signature;
ALTER TABLE files RENAME COLUMN place TO rank;
ALTER TABLE files ADD COLUMN problem TEXT;  -- why nothing could be read from it

ALTER TABLE messages ADD COLUMN author TEXT NOT NULL DEFAULT 'person';
UPDATE messages SET author = 'assistant' WHERE role = 'assistant';

-- Its passages are those that today's code would cut.
ALTER TABLE messages ADD COLUMN split INTEGER NOT NULL DEFAULT 1;
CREATE INDEX messages_to_split ON messages (time) WHERE NOT split;

-- `extracted` is now 0 for a new message, and -1 for one that older code has read.
DROP INDEX messages_to_extract;
CREATE INDEX messages_to_extract ON messages (extracted, time) WHERE extracted < 1;

-- 1 once an LLM has been shown it; 2 if the LLM's verdict stands in place of the local one.
ALTER TABLE messages ADD COLUMN refined INTEGER NOT NULL DEFAULT 0;
UPDATE messages SET refined = 1 WHERE id IN (
    SELECT s.message FROM sources s JOIN memories m ON m.id = s.memory WHERE m.origin = 'llm');

-- The edited memory whose old wording this passage states.
ALTER TABLE items ADD COLUMN corrected_by INTEGER REFERENCES memories ON DELETE SET NULL;
CREATE INDEX items_by_correction ON items (corrected_by) WHERE corrected_by IS NOT NULL;

ALTER TABLE memories ADD COLUMN suggested INTEGER NOT NULL DEFAULT 0;
ALTER TABLE memories ADD COLUMN activities TEXT NOT NULL DEFAULT '[]';  -- what a rule is for
ALTER TABLE memories ADD COLUMN dismissals INTEGER NOT NULL DEFAULT 0;  -- "not useful"
ALTER TABLE memories ADD COLUMN missing_file TEXT;  -- one that it names, and that has gone

-- The exact words that a memory came from. Offsets would not outlast erasing other words.
CREATE TABLE quotes (
    memory INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    message INTEGER NOT NULL REFERENCES messages ON DELETE CASCADE,
    text TEXT NOT NULL,
    PRIMARY KEY (memory, message, text)
) WITHOUT ROWID;
CREATE INDEX quotes_by_message ON quotes (message);

-- What an injection said, and why. Both go when the item does.
ALTER TABLE injections ADD COLUMN text TEXT;
ALTER TABLE injections ADD COLUMN reasons TEXT;  -- JSON: the probability, and the score's parts
