-- What lets state directories be merged in any order, any number of times and by any route.

-- A row is known everywhere by its host and the id that it got there. home_id is that id, or NULL
-- if the row was written here.
ALTER TABLE outcomes ADD COLUMN home_id INTEGER;
ALTER TABLE bugs ADD COLUMN home_id INTEGER;
ALTER TABLE events ADD COLUMN home_id INTEGER;
CREATE INDEX outcomes_home ON outcomes (host_id, coalesce(home_id, id));
CREATE INDEX bugs_home ON bugs (host_id, coalesce(home_id, id));

-- A host's outcomes up to the home id that is its mark are in the tallies, even if they have gone.
ALTER TABLE hosts ADD COLUMN merged_mark INTEGER NOT NULL DEFAULT 0;
CREATE VIEW marks (host_id, mark) AS
    SELECT id, iif(id <> 1, merged_mark,
        (SELECT ifnull(max(seq), 0) FROM sqlite_sequence WHERE name = 'outcomes'))
    FROM hosts;

-- Happened elsewhere, and is only history: no tracker hears of it from here.
ALTER TABLE events ADD COLUMN hearsay INTEGER NOT NULL DEFAULT 0;
-- Written by a merge. Any other merge works out its own, so it is not passed on.
ALTER TABLE events ADD COLUMN derived INTEGER NOT NULL DEFAULT 0;

-- What has happened to each bug and its duplicates, on any host.
CREATE VIEW history AS
    SELECT m.bug_id, member_id, id, coalesce(home_id, id) AS home_id, host_id, kind, at, build_id,
        detail
    FROM members m JOIN events e ON e.bug_id = m.member_id WHERE NOT derived;

-- Bugs whose join was undone by hand. Each undoing and redoing adds a turn, so they stay apart
-- while the count is odd, and the higher of two counts is the later decision.
CREATE TABLE partings (
    bug_id   INTEGER NOT NULL REFERENCES bugs,
    other_id INTEGER NOT NULL REFERENCES bugs,
    turns    INTEGER NOT NULL,
    PRIMARY KEY (bug_id, other_id)
) WITHOUT ROWID;

-- The part of each tally that came from another host.
CREATE TABLE shares (
    build_id INTEGER NOT NULL REFERENCES builds,
    day      INTEGER NOT NULL,
    outcome  TEXT NOT NULL,
    verdict  TEXT NOT NULL,
    host_id  INTEGER NOT NULL REFERENCES hosts,
    count    INTEGER NOT NULL,
    PRIMARY KEY (build_id, day, outcome, verdict, host_id)
) WITHOUT ROWID;

CREATE VIEW host_tallies (build_id, day, outcome, verdict, host_id, count) AS
    SELECT * FROM shares
    UNION ALL
    SELECT build_id, day, outcome, verdict, 1, t.count - ifnull(sum(s.count), 0)
    FROM tallies t LEFT JOIN shares s USING (build_id, day, outcome, verdict)
    GROUP BY 1, 2, 3, 4;

DROP TRIGGER outcome_stored;
DROP TRIGGER exception_stored;

CREATE TRIGGER outcome_counted AFTER INSERT ON outcomes
BEGIN
    INSERT INTO tallies VALUES (new.build_id, new.at / 86400 * 86400, new.outcome, new.verdict, 1)
        ON CONFLICT DO UPDATE SET count = count + 1;
    INSERT INTO shares
        SELECT new.build_id, new.at / 86400 * 86400, new.outcome, new.verdict, new.host_id, 1
        WHERE new.host_id <> 1
        ON CONFLICT DO UPDATE SET count = count + 1;
END;

-- A merged outcome may be older than the one that is here.
CREATE TRIGGER outcome_is_latest AFTER INSERT ON outcomes
WHEN new.home_id IS NULL OR NOT EXISTS (
    SELECT 1 FROM latest l JOIN outcomes o ON o.id = l.outcome_id
    WHERE l.case_id = new.case_id AND l.build_id = new.build_id AND o.at > new.at)
BEGIN
    INSERT INTO latest VALUES (new.case_id, new.build_id, new.id)
        ON CONFLICT (case_id, build_id) DO UPDATE SET outcome_id = new.id;
    DELETE FROM exceptions WHERE build_id = new.build_id AND case_id = new.case_id;
    INSERT INTO exceptions SELECT new.build_id, new.case_id, new.id, new.outcome, new.verdict
        WHERE new.outcome <> 'pass' OR new.verdict <> 'ok';
END;
