DROP INDEX memories_to_refine;
CREATE INDEX messages_to_refine ON messages (session) WHERE refined = 0 AND role = 'user';
