-- What lets the dashboard answer without reading every outcome.

CREATE INDEX cases_origin ON cases (origin, name);
CREATE INDEX events_at ON events (at);

-- The rows of `latest` that are anything but a plain pass.
CREATE TABLE exceptions (
    build_id   INTEGER NOT NULL,
    case_id    INTEGER NOT NULL,
    outcome_id INTEGER NOT NULL UNIQUE REFERENCES outcomes ON DELETE CASCADE,
    outcome    TEXT NOT NULL,
    verdict    TEXT NOT NULL,
    PRIMARY KEY (build_id, case_id)
) WITHOUT ROWID;

INSERT INTO exceptions
    SELECT o.build_id, o.case_id, o.id, o.outcome, o.verdict
    FROM latest l JOIN outcomes o ON o.id = l.outcome_id
    WHERE o.outcome <> 'pass' OR o.verdict <> 'ok';

CREATE TRIGGER exception_stored AFTER INSERT ON outcomes
BEGIN
    DELETE FROM exceptions WHERE build_id = new.build_id AND case_id = new.case_id;
    INSERT INTO exceptions SELECT new.build_id, new.case_id, new.id, new.outcome, new.verdict
        WHERE new.outcome <> 'pass' OR new.verdict <> 'ok';
END;
