-- Both of OpenCode's schemas, with the columns that matter to us.
PRAGMA journal_mode = WAL;
CREATE TABLE credential (id text PRIMARY KEY, value text);
CREATE TABLE session (id text PRIMARY KEY, parent_id text, directory text, title text, permission text, time_created integer, time_updated integer);
CREATE TABLE message (id text PRIMARY KEY, session_id text, time_created integer, time_updated integer, data text);
CREATE INDEX message_session ON message (session_id, time_created, id);
CREATE TABLE part (id text PRIMARY KEY, message_id text, time_updated integer, data text);
CREATE INDEX part_message ON part (message_id, id);
CREATE TABLE session_v2 (id text PRIMARY KEY, parent_id text, directory text, title text, permission text, time_created integer, time_updated integer);
CREATE TABLE session_message (id text PRIMARY KEY, session_id text, type text, seq integer, time_created integer, time_updated integer, data text);
CREATE INDEX session_message_type ON session_message (session_id, type, seq);
CREATE INDEX session_message_time ON session_message (session_id, time_created, id);
