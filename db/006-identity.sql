-- Keys get a kind. One that joins bugs belongs to one bug; a construct, to every bug that has it.
ALTER TABLE keys RENAME TO untyped_keys;
DROP INDEX keys_bug;

CREATE TABLE keys (
    driver TEXT NOT NULL,
    key    TEXT NOT NULL,
    bug_id INTEGER NOT NULL REFERENCES bugs,
    kind   TEXT NOT NULL, -- fix, signature, culprit, shared, hang, kernel, case, construct
    UNIQUE (driver, key, bug_id)
);
CREATE INDEX keys_bug ON keys (bug_id);

-- Until now, only its spelling told what a key was.
INSERT INTO keys
    SELECT driver, key, bug_id, CASE
        WHEN key GLOB 'case:*' THEN 'case'
        WHEN key GLOB '* in kernel *' AND length(key) - instr(key, ' in kernel ') = 42 THEN 'kernel'
        WHEN key GLOB 'crash in * from *' OR substr(key, 1, instr(key, ' from '))
            IN ('wrong code ', 'crash ', 'hang ', 'build-error ', 'api-error ') THEN 'construct'
        WHEN key GLOB 'hang in *' THEN 'hang'
        ELSE 'signature' END
    FROM untyped_keys ORDER BY rowid;
DROP TABLE untyped_keys;

CREATE INDEX reproducers_reduced ON reproducers (reduced_id) WHERE reduced_id NOT NULL;

-- The name of the file that it was last read from, without its folder.
ALTER TABLE cases ADD COLUMN file TEXT;
CREATE INDEX cases_file ON cases (file) WHERE file NOT NULL;
-- The line that makes it invalid, counted from the end of its text, where the header moves nothing.
ALTER TABLE cases ADD COLUMN flaw INTEGER;

-- The files that cases were added from. Adding one again, with the same flags, replaces its case.
CREATE TABLE additions (
    path    TEXT NOT NULL,
    flags   TEXT NOT NULL,
    case_id INTEGER NOT NULL REFERENCES cases ON DELETE CASCADE,
    PRIMARY KEY (path, flags)
) WITHOUT ROWID;
CREATE INDEX additions_case ON additions (case_id);

-- When it was removed or replaced. A merge does not bring back what was added before then.
ALTER TABLE cases ADD COLUMN removed_at INTEGER;

-- What blame found. A reproducer with no culprit has yet to be blamed.
ALTER TABLE reproducers ADD COLUMN culprit TEXT; -- JSON
ALTER TABLE reproducers ADD COLUMN versions TEXT; -- JSON
-- Those of the bug's reproducer, so that a list needs no join.
ALTER TABLE bugs ADD COLUMN stage TEXT;
ALTER TABLE bugs ADD COLUMN pass TEXT;

-- A fault in a library that two drivers share is one bug, with a duplicate in the other driver.
CREATE INDEX keys_shared ON keys (key) WHERE kind = 'shared';
DROP VIEW audience;
CREATE VIEW audience (bug_id, tracker) AS
    SELECT b.id, t.name FROM bugs b, trackers t
    WHERE t.configured AND (t.drivers = '[]' OR EXISTS (
        SELECT 1 FROM json_each(t.drivers) WHERE value = b.driver
            OR value IN (SELECT driver FROM bugs WHERE duplicate_of = b.id)));
