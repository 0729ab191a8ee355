-- Drivers, cases, outcomes and bugs. Times are Unix seconds.

-- A state directory. Row 1 is this one; merging adds the others.
CREATE TABLE hosts (
    id   INTEGER PRIMARY KEY,
    uid  TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL
);
INSERT INTO hosts VALUES (1, lower(hex(randomblob(16))), '');

CREATE TABLE builds (
    id          INTEGER PRIMARY KEY,
    driver      TEXT NOT NULL,
    digest      TEXT NOT NULL,
    version     TEXT NOT NULL,
    description TEXT NOT NULL, -- JSON
    first_seen  INTEGER NOT NULL,
    UNIQUE (driver, digest)
);

-- What a host was like when it first met a build.
CREATE TABLE machines (
    build_id    INTEGER NOT NULL REFERENCES builds,
    host_id     INTEGER NOT NULL DEFAULT 1 REFERENCES hosts,
    description TEXT NOT NULL, -- JSON
    PRIMARY KEY (build_id, host_id)
);

-- The build that each driver of this host had when last seen.
CREATE TABLE drivers (
    name     TEXT PRIMARY KEY,
    build_id INTEGER NOT NULL REFERENCES builds,
    present  INTEGER NOT NULL
);

CREATE TABLE cases (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    digest   TEXT NOT NULL UNIQUE,
    name     TEXT NOT NULL,
    origin   TEXT NOT NULL, -- shipped, given, added, generated, variant, reduced
    private  INTEGER NOT NULL, -- may leave the machine only with approval
    size     INTEGER NOT NULL, -- of the source, in bytes, without white space
    added_at INTEGER, -- set by `bugctl add`: the case is part of every sweep
    suspect  INTEGER NOT NULL DEFAULT 0, -- the machine went down while it ran
    seed     INTEGER,
    switches TEXT,
    text     TEXT -- NULL for a generated case that only its seed and switches stand for
);
CREATE INDEX cases_added ON cases (added_at) WHERE added_at IS NOT NULL;
CREATE INDEX cases_suspect ON cases (id) WHERE suspect;
CREATE INDEX cases_variant ON cases (id) WHERE origin = 'variant';

-- Files that the last sweep could not load.
CREATE TABLE unreadable (
    path    TEXT PRIMARY KEY,
    message TEXT NOT NULL,
    at      INTEGER NOT NULL
);

-- Cases in flight. A row from another boot marks a suspect.
CREATE TABLE running (
    case_id INTEGER PRIMARY KEY REFERENCES cases ON DELETE CASCADE,
    boot_id TEXT NOT NULL
);

CREATE TABLE sweeps (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    started_at INTEGER NOT NULL,
    ended_at   INTEGER NOT NULL,
    cases      INTEGER NOT NULL
);

-- Ids only grow, so that a merge can remember how far it has read.
CREATE TABLE outcomes (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    case_id     INTEGER NOT NULL REFERENCES cases,
    build_id    INTEGER NOT NULL REFERENCES builds,
    host_id     INTEGER NOT NULL DEFAULT 1 REFERENCES hosts,
    at          INTEGER NOT NULL,
    outcome     TEXT NOT NULL,
    phase       TEXT,
    verdict     TEXT NOT NULL,
    detail      TEXT NOT NULL,
    runs        INTEGER NOT NULL,
    failures    INTEGER NOT NULL,
    duration_ms INTEGER NOT NULL,
    previous    TEXT, -- the outcome before, of this case and driver, if it was another
    bug_id      INTEGER REFERENCES bugs
);
CREATE INDEX outcomes_at ON outcomes (at);
CREATE INDEX outcomes_case ON outcomes (case_id);
CREATE INDEX outcomes_changed ON outcomes (at) WHERE previous IS NOT NULL;
CREATE INDEX outcomes_outcome ON outcomes (outcome) WHERE outcome <> 'pass';
CREATE INDEX outcomes_verdict ON outcomes (verdict) WHERE verdict <> 'ok';

-- The newest outcome of each case on each build.
CREATE TABLE latest (
    case_id    INTEGER NOT NULL,
    build_id   INTEGER NOT NULL,
    outcome_id INTEGER NOT NULL UNIQUE REFERENCES outcomes ON DELETE CASCADE,
    PRIMARY KEY (case_id, build_id)
) WITHOUT ROWID;

-- Counts every outcome ever stored, so old rows can go and totals need no scan.
CREATE TABLE tallies (
    build_id INTEGER NOT NULL REFERENCES builds,
    day      INTEGER NOT NULL, -- its first second, in UTC
    outcome  TEXT NOT NULL,
    verdict  TEXT NOT NULL,
    count    INTEGER NOT NULL,
    PRIMARY KEY (build_id, day, outcome, verdict)
) WITHOUT ROWID;

CREATE TRIGGER outcome_stored AFTER INSERT ON outcomes
BEGIN
    INSERT INTO latest VALUES (new.case_id, new.build_id, new.id)
        ON CONFLICT (case_id, build_id) DO UPDATE SET outcome_id = new.id;
    INSERT INTO tallies VALUES (new.build_id, new.at / 86400 * 86400, new.outcome, new.verdict, 1)
        ON CONFLICT DO UPDATE SET count = count + 1;
END;

-- A case that shows a bug, with what is known about it. Each bug has at least one.
CREATE TABLE reproducers (
    id          INTEGER PRIMARY KEY,
    bug_id      INTEGER NOT NULL REFERENCES bugs,
    build_id    INTEGER NOT NULL REFERENCES builds, -- that the evidence is from
    host_id     INTEGER NOT NULL DEFAULT 1 REFERENCES hosts,
    original_id INTEGER NOT NULL REFERENCES cases,
    reduced_id  INTEGER REFERENCES cases,
    approved_at INTEGER,
    outcome     TEXT NOT NULL,
    phase       TEXT,
    title       TEXT NOT NULL,
    runs        INTEGER NOT NULL,
    failures    INTEGER NOT NULL,
    duration_ms INTEGER NOT NULL,
    evidence    TEXT, -- JSON
    summary     TEXT, -- JSON, of the reduction
    settled     TEXT, -- the original with the agreed results written in, if it lacked some
    partial     TEXT, -- the best case of a reduction that has not ended
    tokens      INTEGER -- of the original, for when that reduction resumes
);
CREATE INDEX reproducers_bug ON reproducers (bug_id);

-- A duplicate keeps its own keys, hits and reproducers, and they count for the bug that it points
-- to. So a join can be undone.
CREATE TABLE bugs (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    driver        TEXT NOT NULL,
    status        TEXT NOT NULL
        CHECK (status IN ('new', 'open', 'fixed', 'regressed', 'duplicate', 'ignored')),
    duplicate_of  INTEGER REFERENCES bugs, -- never itself a duplicate
    absorbed      INTEGER NOT NULL DEFAULT 0, -- became a duplicate by itself, before it was opened
    host_id       INTEGER NOT NULL DEFAULT 1 REFERENCES hosts,
    first_seen    INTEGER NOT NULL,
    last_seen     INTEGER NOT NULL,
    last_good     INTEGER REFERENCES builds,
    first_bad     INTEGER NOT NULL REFERENCES builds,
    fixed_in      INTEGER REFERENCES builds,
    tested_on     INTEGER REFERENCES builds, -- a retest is due when the driver has another
    retest_asked  INTEGER NOT NULL DEFAULT 0,
    retested      TEXT, -- what the last retest found: passes, fails, unsettled
    attempts      INTEGER NOT NULL DEFAULT 0, -- reductions in a row that ended in an error
    stalled       INTEGER NOT NULL DEFAULT 0, -- new, and not reduced until it fails again
    note          TEXT, -- what the last retest or reduction had to say
    -- The rest follows from the reproducers and hits, and is here so that a list needs no join.
    reproducer_id  INTEGER REFERENCES reproducers,
    outcome        TEXT NOT NULL,
    phase          TEXT,
    title          TEXT NOT NULL,
    hits           INTEGER NOT NULL DEFAULT 0,
    needs_approval INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX bugs_status ON bugs (status, driver);
CREATE INDEX bugs_asked ON bugs (id) WHERE retest_asked;
CREATE INDEX bugs_duplicates ON bugs (duplicate_of) WHERE duplicate_of IS NOT NULL;

-- Each bug with itself and its duplicates.
CREATE VIEW members (bug_id, member_id) AS
    SELECT id, id FROM bugs
    UNION ALL
    SELECT duplicate_of, id FROM bugs WHERE duplicate_of IS NOT NULL;

CREATE TABLE keys (
    driver TEXT NOT NULL,
    key    TEXT NOT NULL,
    bug_id INTEGER NOT NULL REFERENCES bugs,
    UNIQUE (driver, key)
);
CREATE INDEX keys_bug ON keys (bug_id);

CREATE TABLE hits (
    bug_id  INTEGER NOT NULL REFERENCES bugs,
    case_id INTEGER NOT NULL REFERENCES cases,
    host_id INTEGER NOT NULL DEFAULT 1 REFERENCES hosts,
    at      INTEGER NOT NULL,
    PRIMARY KEY (bug_id, case_id, host_id)
) WITHOUT ROWID;
CREATE INDEX hits_case ON hits (case_id);

-- The builds that a bug has been seen on. None of them can be the one that fixes it.
CREATE TABLE bad_builds (
    bug_id   INTEGER NOT NULL REFERENCES bugs,
    build_id INTEGER NOT NULL REFERENCES builds,
    PRIMARY KEY (bug_id, build_id)
) WITHOUT ROWID;

-- Trackers hear of opened, and after that of fixed and regressed.
CREATE TABLE events (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    bug_id   INTEGER NOT NULL REFERENCES bugs,
    kind     TEXT NOT NULL, -- found, opened, fixed, regressed, duplicate, ignored, reopened, approved
    at       INTEGER NOT NULL,
    build_id INTEGER REFERENCES builds,
    host_id  INTEGER NOT NULL DEFAULT 1 REFERENCES hosts,
    detail   TEXT
);
CREATE INDEX events_bug ON events (bug_id);

-- What the daemon is doing now.
CREATE TABLE activity (
    id          INTEGER PRIMARY KEY CHECK (id = 1),
    at          INTEGER NOT NULL,
    description TEXT NOT NULL -- JSON
);
