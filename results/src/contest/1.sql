-- Times are in milliseconds since 1970. Of each secret only the SHA-256 hash is stored.

CREATE TABLE contest (
    id         INTEGER PRIMARY KEY CHECK (id = 1),
    mark       TEXT NOT NULL DEFAULT (lower(hex(randomblob(4)))), -- tells its cookie from another contest's
    organiser  BLOB,
    join_code  BLOB,
    deadline   INTEGER,
    is_paused  INTEGER NOT NULL DEFAULT 0,
    final_seed INTEGER, -- set once the versions are frozen
    address    TEXT NOT NULL DEFAULT 'http://127.0.0.1:8642/' -- where it was last served
);
INSERT INTO contest (id) VALUES (1);

CREATE TABLE teams (
    id         INTEGER PRIMARY KEY,
    name       TEXT NOT NULL,
    key        TEXT NOT NULL UNIQUE, -- the name as names are compared
    token      BLOB UNIQUE,
    is_removed INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE submissions (
    id       INTEGER PRIMARY KEY,
    team     INTEGER NOT NULL,
    version  INTEGER NOT NULL, -- from 1 for each team
    file     TEXT NOT NULL,    -- from the contest's folder
    bytes    INTEGER NOT NULL, -- the disk that it has cost, its build included
    received INTEGER NOT NULL,
    restores INTEGER,          -- the version that it goes back to
    state    TEXT NOT NULL DEFAULT 'queued' CHECK (state IN ('queued', 'testing', 'active', 'rejected')),
    feedback TEXT NOT NULL DEFAULT ''
);
CREATE INDEX by_team ON submissions (team, state, id, received);
CREATE INDEX by_state ON submissions (state, id);

CREATE TABLE challenges (
    id       INTEGER PRIMARY KEY,
    team     INTEGER NOT NULL,
    opponent TEXT NOT NULL, -- a label
    state    TEXT NOT NULL DEFAULT 'queued' CHECK (state IN ('queued', 'playing', 'played', 'failed')),
    tries    INTEGER NOT NULL DEFAULT 0,
    cycle    INTEGER        -- in the ladder
);
CREATE INDEX challenges_by_team ON challenges (team, id);
CREATE INDEX challenges_by_state ON challenges (state, id);

-- The submissions that play: each team's last good one that came in time.
CREATE VIEW playing AS
SELECT submissions.*, name FROM teams JOIN submissions ON submissions.id = (
    SELECT id FROM submissions WHERE team = teams.id AND state = 'active'
    AND received <= (SELECT ifnull(deadline, 9e18) FROM contest) ORDER BY id DESC LIMIT 1)
WHERE NOT is_removed;

CREATE VIEW pending AS
SELECT submissions.*, name FROM submissions JOIN teams ON teams.id = team
WHERE state IN ('queued', 'testing') AND NOT is_removed;
