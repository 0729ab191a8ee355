-- What keeps lists, the grid and the outbox quick when fuzzing has stored many cases and bugs.

DROP INDEX outcomes_outcome;
DROP INDEX outcomes_verdict;
CREATE INDEX outcomes_kind ON outcomes (build_id, outcome, verdict, at);

CREATE INDEX exceptions_verdict ON exceptions (verdict, build_id) WHERE verdict <> 'ok';

-- The exceptions again, in the grid's order, so that a filtered page is one walk along them.
CREATE TABLE named_exceptions (
    origin   TEXT NOT NULL,
    name     TEXT NOT NULL,
    case_id  INTEGER NOT NULL,
    build_id INTEGER NOT NULL,
    outcome  TEXT NOT NULL,
    verdict  TEXT NOT NULL,
    PRIMARY KEY (origin, name, case_id, build_id)
) WITHOUT ROWID;

INSERT INTO named_exceptions
    SELECT origin, name, id, build_id, outcome, verdict FROM exceptions JOIN cases ON id = case_id;

CREATE TRIGGER exception_named AFTER INSERT ON exceptions
BEGIN
    INSERT INTO named_exceptions
        SELECT origin, name, id, new.build_id, new.outcome, new.verdict
        FROM cases WHERE id = new.case_id;
END;

CREATE TRIGGER exception_unnamed AFTER DELETE ON exceptions
BEGIN
    DELETE FROM named_exceptions WHERE build_id = old.build_id
        AND (origin, name, case_id) = (SELECT origin, name, id FROM cases WHERE id = old.case_id);
END;

CREATE TRIGGER case_renamed AFTER UPDATE OF origin, name ON cases
BEGIN
    UPDATE named_exceptions SET origin = new.origin, name = new.name
        WHERE (origin, name, case_id) = (old.origin, old.name, old.id);
END;

-- Which cases have a row in `latest`, as bits, so that two builds can be compared without it.
CREATE TABLE coverage (
    build_id INTEGER NOT NULL,
    block    INTEGER NOT NULL, -- a case's id / 64
    bits     INTEGER NOT NULL, -- 1 << id % 64 for each
    PRIMARY KEY (build_id, block)
) WITHOUT ROWID;

INSERT INTO coverage
    SELECT build_id, case_id / 64, 1 << case_id % 64 FROM latest WHERE true
    ON CONFLICT DO UPDATE SET bits = bits | excluded.bits;

CREATE TRIGGER case_covered AFTER INSERT ON latest
BEGIN
    INSERT INTO coverage VALUES (new.build_id, new.case_id / 64, 1 << new.case_id % 64)
        ON CONFLICT DO UPDATE SET bits = bits | excluded.bits;
END;

CREATE TRIGGER case_uncovered AFTER DELETE ON latest
BEGIN
    UPDATE coverage SET bits = bits & ~(1 << old.case_id % 64)
        WHERE build_id = old.build_id AND block = old.case_id / 64;
    DELETE FROM coverage WHERE build_id = old.build_id AND block = old.case_id / 64 AND bits = 0;
END;

-- As before, but what each tracker was sent today is counted once, and not for every message.
DROP VIEW messages;
CREATE VIEW messages AS
    SELECT o.*, e.kind, e.at, e.build_id, t.paused_until, CASE
        WHEN o.state <> 'pending' THEN NULL
        WHEN NOT t.configured THEN 'the tracker is no longer configured'
        WHEN b.status = 'ignored' THEN 'the bug is ignored'
        WHEN b.status = 'duplicate' THEN 'the bug is a duplicate'
        WHEN t.drivers <> '[]'
            AND NOT EXISTS (SELECT 1 FROM audience a WHERE a.bug_id = b.id AND a.tracker = t.name)
            THEN 'the tracker no longer takes this driver'
        WHEN b.needs_approval AND NOT t.skips_approval
            THEN 'the case needs approval: bugctl approve ' || b.id
        WHEN EXISTS (SELECT 1 FROM outbox p WHERE p.bug_id = b.id AND p.tracker = t.name
                         AND p.event_id < o.event_id AND p.state = 'pending')
            THEN 'an earlier message about the bug goes first'
        WHEN e.kind <> 'fixed' AND t.name IN (
                SELECT name FROM trackers c WHERE daily_cap <= (
                    SELECT count(*) FROM outbox s JOIN events k ON k.id = s.event_id
                    WHERE s.tracker = c.name AND s.state = 'sent' AND k.kind <> 'fixed'
                        AND s.settled_at > unixepoch() - 86400))
            THEN 'the daily cap of ' || t.daily_cap || ' is reached'
        END AS hold
    FROM outbox o
    JOIN events e ON e.id = o.event_id
    JOIN bugs b ON b.id = o.bug_id
    JOIN trackers t ON t.name = o.tracker;
