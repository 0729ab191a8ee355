-- For a case that failed in fuzzing: the source that gave it, and, if it is an equivalent variant
-- of one that passed, a sentence that says so.
ALTER TABLE cases ADD COLUMN source TEXT;
ALTER TABLE cases ADD COLUMN equivalence TEXT;

-- What each source has given on each driver of this host. A merge takes none of it.
CREATE TABLE yields (
    driver    TEXT NOT NULL,
    source    TEXT NOT NULL,
    kernels   INTEGER NOT NULL,
    discarded INTEGER NOT NULL,
    failures  INTEGER NOT NULL,
    repeats   INTEGER NOT NULL,
    causes    INTEGER NOT NULL,
    ms        INTEGER NOT NULL,
    cause_at  INTEGER, -- of the last new one
    PRIMARY KEY (driver, source)
) WITHOUT ROWID;

-- The run of fuzzing that wrote last.
CREATE TABLE fuzzing (
    id      INTEGER PRIMARY KEY CHECK (id = 1),
    at      INTEGER NOT NULL,
    summary TEXT NOT NULL -- JSON
);
