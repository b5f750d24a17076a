CREATE TABLE projects (id TEXT PRIMARY KEY, name TEXT NOT NULL, remote TEXT NOT NULL) WITHOUT ROWID;

-- Days are local calendar days, as YYYY-MM-DD. Moments are Unix seconds.
CREATE TABLE engrams (
  n INTEGER PRIMARY KEY AUTOINCREMENT,
  project TEXT NOT NULL, id TEXT NOT NULL, state TEXT NOT NULL, kind TEXT NOT NULL, source TEXT NOT NULL,
  model TEXT NOT NULL, pinned INTEGER NOT NULL,
  cue TEXT NOT NULL, domain TEXT NOT NULL, tags TEXT NOT NULL, text TEXT NOT NULL, details TEXT NOT NULL,
  evidence TEXT NOT NULL, evidence_count INTEGER NOT NULL, successes INTEGER NOT NULL, failures INTEGER NOT NULL,
  base REAL NOT NULL, created TEXT NOT NULL, last_used TEXT NOT NULL, last_observed TEXT NOT NULL, archived TEXT NOT NULL,
  UNIQUE (id, project)
);
CREATE INDEX engrams_by_project ON engrams (project, state, pinned, kind, source, model, domain, evidence_count, base, last_used);
CREATE TABLE scores (
  engram INTEGER NOT NULL REFERENCES engrams ON DELETE CASCADE, day TEXT NOT NULL, base REAL NOT NULL,
  PRIMARY KEY (engram, day)
) WITHOUT ROWID;

CREATE TABLE observations (
  n INTEGER PRIMARY KEY AUTOINCREMENT,
  project TEXT NOT NULL, key TEXT NOT NULL, session TEXT NOT NULL, source TEXT NOT NULL, event TEXT NOT NULL,
  tool TEXT NOT NULL, at INTEGER NOT NULL, mined INTEGER NOT NULL,
  extracted INTEGER, -- null while pending
  text TEXT NOT NULL,
  UNIQUE (project, key)
);
CREATE INDEX observations_pending ON observations (project) WHERE extracted IS NULL;
CREATE INDEX observations_by_project ON observations (project);
CREATE INDEX observations_by_session ON observations (project, session);

-- Both indexes hold the stems that words.go makes, and no text.
CREATE VIRTUAL TABLE engram_words USING fts5(cue, body, content = '', contentless_delete = 1, tokenize = 'ascii');
CREATE VIRTUAL TABLE observation_words USING fts5(body, content = '', contentless_delete = 1, tokenize = 'ascii');
CREATE TRIGGER engram_deleted AFTER DELETE ON engrams BEGIN DELETE FROM engram_words WHERE rowid = old.n; END;
CREATE TRIGGER observation_deleted AFTER DELETE ON observations BEGIN DELETE FROM observation_words WHERE rowid = old.n; END;

-- The candidates of an extraction that has not been judged yet, as JSON.
CREATE TABLE batches (project TEXT PRIMARY KEY, batch TEXT NOT NULL);
-- Decisions, failures, retrievals, pushes and reviews, as JSON.
CREATE TABLE events (project TEXT NOT NULL, kind TEXT NOT NULL, at INTEGER NOT NULL, body TEXT NOT NULL);
CREATE INDEX events_by_kind ON events (project, kind, at);
-- How far each transcript has been mined.
CREATE TABLE transcripts (path TEXT PRIMARY KEY, project TEXT NOT NULL, mined INTEGER NOT NULL);
