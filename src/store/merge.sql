-- The attached source, as the merge reads it: each view has the ids of this database in place of
-- the source's, or NULL for a row that has not been taken yet. `theirs` is an id of the source.

CREATE TEMP VIEW IF NOT EXISTS host_map AS
    SELECT s.id AS theirs, m.id AS ours FROM source.hosts s JOIN main.hosts m USING (uid);

CREATE TEMP VIEW IF NOT EXISTS build_map AS
    SELECT s.id AS theirs, m.id AS ours
    FROM source.builds s JOIN main.builds m USING (driver, digest);

CREATE TEMP VIEW IF NOT EXISTS case_map AS
    SELECT s.id AS theirs, m.id AS ours FROM source.cases s JOIN main.cases m USING (digest);

CREATE TEMP VIEW IF NOT EXISTS their_machines AS
    SELECT (SELECT ours FROM build_map WHERE theirs = build_id) AS build_id,
        (SELECT ours FROM host_map WHERE theirs = host_id) AS host_id, description
    FROM source.machines;

CREATE TEMP VIEW IF NOT EXISTS their_bugs AS
    SELECT id AS theirs, coalesce(home_id, id) AS home_id,
        (SELECT ours FROM host_map WHERE theirs = host_id) AS host_id,
        (SELECT ours FROM build_map WHERE theirs = last_good) AS last_good,
        (SELECT ours FROM build_map WHERE theirs = first_bad) AS first_bad,
        driver, first_seen, last_seen, stalled, note, outcome, phase, title
    FROM source.bugs;

CREATE TEMP VIEW IF NOT EXISTS their_reproducers AS
    SELECT bug_id AS their_bug, id AS theirs,
        (SELECT ours FROM case_map WHERE theirs = original_id) AS original_id,
        (SELECT ours FROM case_map WHERE theirs = reduced_id) AS reduced_id,
        (SELECT ours FROM build_map WHERE theirs = build_id) AS build_id,
        (SELECT ours FROM host_map WHERE theirs = host_id) AS host_id,
        approved_at, outcome, phase, title, runs, failures, duration_ms, evidence, summary, settled,
        partial, tokens, culprit, versions
    FROM source.reproducers;

-- Copies of one state directory give the same id to different bugs: their first cases differ.
CREATE TEMP VIEW IF NOT EXISTS bug_map AS
    SELECT s.theirs, m.id AS ours FROM their_bugs s CROSS JOIN main.bugs m
    WHERE m.host_id = s.host_id AND coalesce(m.home_id, m.id) = s.home_id AND m.driver = s.driver
        AND (SELECT original_id FROM main.reproducers WHERE bug_id = m.id ORDER BY id) =
            (SELECT original_id FROM their_reproducers r WHERE their_bug = s.theirs
             ORDER BY r.theirs);

CREATE TEMP VIEW IF NOT EXISTS their_hits AS
    SELECT bug_id AS their_bug, (SELECT ours FROM case_map WHERE theirs = case_id) AS case_id,
        (SELECT ours FROM host_map WHERE theirs = host_id) AS host_id, at
    FROM source.hits;

-- The detail of a join starts with the id of a bug, which means nothing here.
CREATE TEMP VIEW IF NOT EXISTS their_events AS
    SELECT bug_id AS their_bug, id AS theirs, coalesce(home_id, id) AS home_id,
        (SELECT ours FROM host_map WHERE theirs = host_id) AS host_id,
        (SELECT ours FROM build_map WHERE theirs = build_id) AS build_id,
        kind, at, iif(kind IN ('duplicate', 'joined', 'parted', 'split'), 'before a merge', detail)
        AS detail
    FROM source.events WHERE NOT derived;

CREATE TEMP VIEW IF NOT EXISTS their_partings AS
    SELECT bug_id AS their_bug, other_id AS their_other,
        (SELECT ours FROM bug_map WHERE theirs = p.bug_id) AS bug_id,
        (SELECT ours FROM bug_map WHERE theirs = p.other_id) AS other_id, turns
    FROM source.partings p;

CREATE TEMP VIEW IF NOT EXISTS their_outcomes AS
    SELECT id AS theirs, case_id AS their_case, coalesce(home_id, id) AS home_id,
        (SELECT ours FROM host_map WHERE theirs = o.host_id) AS host_id,
        (SELECT ours FROM case_map WHERE theirs = o.case_id) AS case_id,
        (SELECT ours FROM build_map WHERE theirs = o.build_id) AS build_id,
        (SELECT ours FROM bug_map WHERE theirs = o.bug_id) AS bug_id,
        at, outcome, phase, verdict, detail, runs, failures, duration_ms, previous
    FROM source.outcomes o;

-- Below its host's mark, an outcome that is not here has been counted and deleted. But not if
-- another has its id: then they come from two copies of one state directory.
CREATE TEMP VIEW IF NOT EXISTS missing_outcomes AS
    SELECT * FROM their_outcomes s
    WHERE NOT EXISTS (
            SELECT 1 FROM main.outcomes m
            WHERE m.host_id = s.host_id AND coalesce(m.home_id, m.id) = s.home_id
                AND m.at = s.at AND m.case_id = s.case_id AND m.build_id = s.build_id)
        AND (s.home_id > (SELECT mark FROM main.marks WHERE host_id = s.host_id)
            OR EXISTS (SELECT 1 FROM main.outcomes m
                       WHERE m.host_id = s.host_id AND coalesce(m.home_id, m.id) = s.home_id)
            OR (s.host_id = 1 AND s.home_id IN (SELECT id FROM main.outcomes)));

CREATE TEMP VIEW IF NOT EXISTS their_tallies AS
    SELECT (SELECT ours FROM build_map WHERE theirs = build_id) AS build_id, day, outcome, verdict,
        (SELECT ours FROM host_map WHERE theirs = host_id) AS host_id, count
    FROM source.host_tallies;
