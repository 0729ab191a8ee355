-- Grows a state directory that has a few real bugs to 5,000 bugs, on four drivers with five builds
-- each, over 100 days. Its outcomes are those of @sweeps sweeps of 2,500 cases, and of @generated
-- generated cases on the newest builds. A tenth are not passes, and the drivers fail independently.
-- It then prints the facts that the answers are checked against, worked out the slow way.
PRAGMA cache_size = -500000;
BEGIN;

CREATE TEMP TABLE real AS SELECT row_number() OVER () - 1 AS n, * FROM reproducers;

INSERT INTO builds (driver, digest, version, description, first_seen)
    SELECT driver, lower(hex(randomblob(16))), '0.' || value, description,
        unixepoch() - (5 - value) * 20 * 86400
    FROM builds, generate_series(0, 3);
-- 0 to 3 are the oldest builds of the four drivers, and 16 to 19 the newest.
CREATE TEMP TABLE slots (n INTEGER PRIMARY KEY, build_id, driver);
INSERT INTO slots
    SELECT row_number() OVER (ORDER BY substr(version, 1, 2) <> '0.', version, driver) - 1, id, driver
    FROM builds;

-- Only the first 5,000 cases, which show the bugs, have a text. It is as long as a generated one.
INSERT INTO cases (id, digest, name, origin, private, size, seed, text)
    SELECT 1000 + value, lower(hex(randomblob(16))),
        iif(value < 2500, 'case-' || lower(hex(randomblob(6))), 'seed-' || value),
        iif(value < 2500, 'given', 'generated'), false, 200, iif(value < 2500, NULL, value),
        iif(value < 5000, (SELECT text || printf('// %.6000c', 'x') FROM cases WHERE id = 1), NULL)
    FROM generate_series(0, 2500 + @generated - 1);

-- Of ten bugs, six are open, three fixed and one ignored.
INSERT INTO bugs (id, driver, status, first_seen, last_seen, first_bad, last_good, fixed_in,
                  tested_on, outcome, phase, title, hits)
    SELECT value, s.driver, iif(value % 10 < 6, 'open', iif(value % 10 < 9, 'fixed', 'ignored')),
        unixepoch() - (5000 - value) * 1728, unixepoch() - value % 977 * 3600, s.build_id,
        (SELECT build_id FROM slots WHERE n = s.n - 4),
        iif(value % 10 IN (6, 7, 8), d.build_id, NULL), d.build_id, r.outcome, r.phase,
        r.title || ' ' || lower(hex(randomblob(4))), 1 + value % 13
    FROM generate_series((SELECT max(id) + 1 FROM bugs), 5000)
    JOIN slots s ON s.n = value / 10 % 16 JOIN drivers d ON d.name = s.driver
    JOIN real r ON r.n = value % (SELECT count(*) FROM real);
INSERT INTO reproducers (id, bug_id, build_id, original_id, outcome, phase, title, runs, failures,
                         duration_ms, evidence, summary)
    SELECT b.id, b.id, b.first_bad, 1000 + b.id % 5000, b.outcome, b.phase, b.title,
        2, 2, 30, r.evidence, r.summary
    FROM bugs b JOIN real r ON r.n = b.id % (SELECT count(*) FROM real) WHERE b.reproducer_id IS NULL;
INSERT INTO keys SELECT driver, 'signature ' || id, id, 'signature' FROM bugs WHERE reproducer_id IS NULL;
INSERT INTO bad_builds SELECT id, first_bad FROM bugs WHERE reproducer_id IS NULL
    UNION SELECT id, tested_on FROM bugs WHERE reproducer_id IS NULL AND status <> 'fixed';
-- A common bug, 4000, is hit by a tenth of the generated cases.
UPDATE bugs SET hits = @generated / 10 WHERE id = 4000;
INSERT INTO hits (bug_id, case_id, at)
    SELECT b.id, 1000 + (b.id * 13 + value * 7) % (2500 + @generated), first_seen
    FROM bugs b, generate_series(1, b.hits) WHERE reproducer_id IS NULL;
INSERT INTO events (bug_id, kind, at, build_id)
    SELECT id, column1, first_seen, first_bad FROM bugs, (VALUES ('found'), ('opened'), ('fixed'))
    WHERE reproducer_id IS NULL AND (column1 <> 'fixed' OR status = 'fixed') ORDER BY id;
UPDATE bugs SET reproducer_id = id WHERE reproducer_id IS NULL;

-- A tracker has had the messages of the first 1,000 bugs, and its daily cap holds the rest back.
INSERT INTO trackers VALUES ('team', true, 'place', '[]', 50, false, 0);
INSERT INTO outbox (event_id, bug_id, tracker, state, attempts, settled_at, place)
    SELECT id, bug_id, 'team', iif(bug_id > 1000, 'pending', 'sent'), bug_id <= 1000,
        iif(bug_id > 1000, NULL, at), 'place'
    FROM events WHERE kind <> 'found';

-- In time order, each case on the four drivers.
WITH runs (c, slot, at) AS (
    SELECT value / 4 % 2500, value / 10000 * 5 / @sweeps * 4 + value % 4,
        unixepoch() - 100 * 86400 + value * 80 * 86400 / (@sweeps * 10000)
    FROM generate_series(0, @sweeps * 10000 - 1)
    UNION ALL
    SELECT 2500 + value / 4, 16 + value % 4,
        unixepoch() - 20 * 86400 + value * 19 * 86400 / (@generated * 4)
    FROM generate_series(0, @generated * 4 - 1))
INSERT INTO outcomes (case_id, build_id, at, outcome, verdict, detail, runs, failures, duration_ms,
                      previous, bug_id)
    SELECT 1000 + c, s.build_id, at,
        CASE WHEN luck < 3 THEN 'wrong' WHEN luck < 5 THEN 'crash' WHEN luck < 10 THEN 'skip'
            ELSE 'pass' END,
        CASE WHEN luck = 0 THEN 'inconclusive' WHEN luck < 5 THEN 'driver-bug' ELSE 'ok' END,
        iif(luck < 5, 'argument 0, element 3: expected 21, got 20 (1 of 16 differ)', ''),
        1, luck < 5, 30, iif(luck < 5 AND c < 2500, 'pass', NULL),
        iif(luck BETWEEN 1 AND 4, 1 + c % 5000, NULL)
    FROM (SELECT *, (c * 20 + slot) * (c * 20 + slot + 7919) % 1000003 % 100 AS luck FROM runs)
    CROSS JOIN slots s ON s.n = slot;
COMMIT;

CREATE TEMP TABLE newest (slot, case_id, id, outcome, verdict, PRIMARY KEY (slot, case_id))
    WITHOUT ROWID;
INSERT INTO newest SELECT n, case_id, max(o.id), outcome, verdict
    FROM outcomes o NOT INDEXED JOIN slots USING (build_id) GROUP BY 1, 2;
CREATE TEMP VIEW pairs AS SELECT a.slot AS a, b.slot AS b, a.outcome AS was, b.outcome AS now
    FROM newest a JOIN newest b USING (case_id) WHERE was <> now;
CREATE TEMP TABLE failing AS SELECT DISTINCT name FROM newest CROSS JOIN cases c ON c.id = case_id
    WHERE slot >= 16 AND origin = 'generated' AND outcome <> 'pass';
SELECT json_object(
    'outcomes', (SELECT count(*) FROM outcomes),
    'generated', @generated,
    'last_generated', (SELECT max(name) FROM cases WHERE origin = 'generated'),
    'failing', (SELECT count(*) FROM failing),
    'last_failing', (SELECT max(name) FROM failing),
    'inconclusive', (SELECT count(*) FROM newest WHERE slot >= 16 AND verdict = 'inconclusive'),
    'builds', (SELECT json_group_array(build_id) FROM slots),
    'between_drivers', (SELECT count(*) FROM pairs WHERE a = 16 AND b = 17),
    'between_versions', (SELECT count(*) FROM pairs WHERE a = 12 AND b = 16),
    'unsent', (SELECT count(*) FROM outbox WHERE state = 'pending'));
