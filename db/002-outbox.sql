-- What the trackers have been told, and have yet to be. Nothing here holds a URL or a secret of
-- the configuration.

-- The trackers as the daemon last had them, so that a bugctl that writes an event queues it too.
CREATE TABLE trackers (
    name           TEXT PRIMARY KEY,
    configured     INTEGER NOT NULL, -- if not, its messages wait for it to come back
    place          TEXT NOT NULL, -- a hash of where it points
    drivers        TEXT NOT NULL, -- a JSON array; empty for all
    daily_cap      INTEGER NOT NULL,
    skips_approval INTEGER NOT NULL,
    paused_until   INTEGER NOT NULL DEFAULT 0 -- at the service's own request
);

CREATE TABLE outbox (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    uid        TEXT NOT NULL DEFAULT (lower(hex(randomblob(16)))),
    event_id   INTEGER NOT NULL REFERENCES events,
    bug_id     INTEGER NOT NULL REFERENCES bugs,
    tracker    TEXT NOT NULL REFERENCES trackers,
    state      TEXT NOT NULL DEFAULT 'pending'
        CHECK (state IN ('pending', 'sent', 'refused', 'dropped')),
    attempts   INTEGER NOT NULL DEFAULT 0,
    due_at     INTEGER NOT NULL DEFAULT 0,
    settled_at INTEGER,
    detail     TEXT, -- why it is not sent
    place      TEXT, -- the tracker's when it was sent; an issue's number holds only there
    issue      INTEGER,
    url        TEXT,
    UNIQUE (bug_id, tracker, event_id)
);
CREATE INDEX outbox_pending ON outbox (id) WHERE state = 'pending';
CREATE INDEX outbox_sent ON outbox (tracker, settled_at) WHERE state = 'sent';

-- Each bug with the trackers whose filters let it through.
CREATE VIEW audience (bug_id, tracker) AS
    SELECT b.id, t.name FROM bugs b, trackers t
    WHERE t.configured
        AND (t.drivers = '[]' OR b.driver IN (SELECT value FROM json_each(t.drivers)));

-- `hold` says why a pending message may not go. It is worked out and never stored, so approving or
-- reopening a bug releases its messages with no further step.
CREATE VIEW messages AS
    SELECT o.*, e.kind, e.at, e.build_id, t.paused_until, CASE
        WHEN o.state <> 'pending' THEN NULL
        WHEN NOT t.configured THEN 'the tracker is no longer configured'
        WHEN b.status = 'ignored' THEN 'the bug is ignored'
        WHEN b.status = 'duplicate' THEN 'the bug is a duplicate'
        WHEN NOT EXISTS (SELECT 1 FROM audience a WHERE a.bug_id = b.id AND a.tracker = t.name)
            THEN 'the tracker no longer takes this driver'
        WHEN b.needs_approval AND NOT t.skips_approval
            THEN 'the case needs approval: bugctl approve ' || b.id
        WHEN EXISTS (SELECT 1 FROM outbox p WHERE p.bug_id = b.id AND p.tracker = t.name
                         AND p.event_id < o.event_id AND p.state = 'pending')
            THEN 'an earlier message about the bug goes first'
        WHEN e.kind <> 'fixed' AND t.daily_cap <= (
                SELECT count(*) FROM outbox s JOIN events k ON k.id = s.event_id
                WHERE s.tracker = t.name AND s.state = 'sent' AND k.kind <> 'fixed'
                    AND s.settled_at > CAST(strftime('%s', 'now', '-1 day') AS INTEGER))
            THEN 'the daily cap of ' || t.daily_cap || ' is reached'
        END AS hold
    FROM outbox o
    JOIN events e ON e.id = o.event_id
    JOIN bugs b ON b.id = o.bug_id
    JOIN trackers t ON t.name = o.tracker;
