-- Grows a state directory that has a few real bugs to 1,000,000 outcomes and 5,000 bugs: four
-- drivers with five builds each, over 100 days. A tenth of the outcomes are not passes. @cases
-- different cases share them: few, as after many sweeps, or many, as after fuzzing.
BEGIN;

CREATE TEMP TABLE real AS SELECT row_number() OVER () - 1 AS n, * FROM reproducers;

INSERT INTO builds (driver, digest, version, description, first_seen)
    SELECT driver, lower(hex(randomblob(16))), '0.' || value, description,
        unixepoch() - (5 - value) * 20 * 86400
    FROM builds, generate_series(0, 3);
CREATE TEMP TABLE slots (n INTEGER PRIMARY KEY, build_id, driver);
INSERT INTO slots
    SELECT row_number() OVER (ORDER BY substr(version, 1, 2) <> '0.', version, driver) - 1, id, driver
    FROM builds;

INSERT INTO cases (id, digest, name, origin, private, size, text)
    SELECT 1000 + value, lower(hex(randomblob(16))), 'case-' || lower(hex(randomblob(6))),
        iif(value < 2500, 'given', 'generated'), false, 200,
        iif(value < 5000, (SELECT text FROM cases WHERE id = 1), NULL)
    FROM generate_series(0, @cases - 1);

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
    SELECT b.id, b.id, b.first_bad, 1000 + b.id % min(@cases, 5000), b.outcome, b.phase, b.title,
        2, 2, 30, r.evidence, r.summary
    FROM bugs b JOIN real r ON r.n = b.id % (SELECT count(*) FROM real) WHERE b.reproducer_id IS NULL;
INSERT INTO keys SELECT driver, 'signature ' || id, id FROM bugs WHERE reproducer_id IS NULL;
INSERT INTO bad_builds SELECT id, first_bad FROM bugs WHERE reproducer_id IS NULL
    UNION SELECT id, tested_on FROM bugs WHERE reproducer_id IS NULL AND status <> 'fixed';
INSERT INTO hits (bug_id, case_id, at)
    SELECT b.id, 1000 + (b.id * 13 + value) % @cases, first_seen
    FROM bugs b JOIN generate_series(1, 13) ON value <= hits WHERE reproducer_id IS NULL;
INSERT INTO events (bug_id, kind, at, build_id)
    SELECT id, column1, first_seen, first_bad FROM bugs, (VALUES ('found'), ('opened'), ('fixed'))
    WHERE reproducer_id IS NULL AND (column1 <> 'fixed' OR status = 'fixed') ORDER BY id;
UPDATE bugs SET reproducer_id = id WHERE reproducer_id IS NULL;

-- A tracker has had every message, but for those of the last 500 bugs.
INSERT INTO trackers VALUES ('team', true, 'place', '[]', 50, false, 0);
INSERT INTO outbox (event_id, bug_id, tracker, state, attempts, settled_at, place)
    SELECT id, bug_id, 'team', iif(bug_id > 4500, 'pending', 'sent'), 1,
        iif(bug_id > 4500, NULL, at), 'place'
    FROM events WHERE kind <> 'found';

-- In time order: each case runs on the four drivers, and every 200,000 outcomes they are updated.
INSERT INTO outcomes (case_id, build_id, at, outcome, verdict, detail, runs, failures, duration_ms,
                      previous, bug_id)
    SELECT 1000 + c, s.build_id, unixepoch() - 3600 - (1000000 - i) * 864 / 100,
        CASE WHEN luck < 3 THEN 'wrong' WHEN luck < 5 THEN 'crash' WHEN luck < 10 THEN 'skip'
            ELSE 'pass' END,
        CASE WHEN luck = 0 THEN 'inconclusive' WHEN luck < 5 THEN 'driver-bug' ELSE 'ok' END,
        iif(luck < 5, 'argument 0, element 3: expected 21, got 20 (1 of 16 differ)', ''),
        1, luck < 5, 30, iif(luck < 5 AND i % 50 = 0, 'pass', NULL),
        iif(luck BETWEEN 1 AND 4, 1 + c % 5000, NULL)
    FROM (SELECT value AS i, value / 4 % @cases AS c,
              (value / 4 % @cases * 7919 + value % 4 * 31 + value / 200000 * 3) % 100 AS luck
          FROM generate_series(0, 999999))
    CROSS JOIN slots s ON s.n = i / 200000 * 4 + i % 4;
COMMIT;
PRAGMA wal_checkpoint(TRUNCATE);
