CREATE INDEX memories_to_embed ON items (source, time) WHERE NOT embedded AND source = 2;
CREATE INDEX sessions_by_time ON sessions (last_time);
