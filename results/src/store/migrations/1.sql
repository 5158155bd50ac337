-- The tables are the arena's own. Other programs should read the views.

CREATE TABLE league (
    id              INTEGER PRIMARY KEY CHECK (id = 1),
    game            TEXT NOT NULL,
    title           TEXT NOT NULL,
    unit            TEXT NOT NULL,
    sides           TEXT NOT NULL, -- JSON: [name, ...]
    buy_in          REAL,
    zero_sum        INTEGER NOT NULL,
    seed            INTEGER NOT NULL,
    self_play       INTEGER NOT NULL,
    move_time_ns    INTEGER NOT NULL,
    match_time_ns   INTEGER NOT NULL,
    startup_time_ns INTEGER NOT NULL,
    memory          INTEGER NOT NULL,
    sandbox         INTEGER NOT NULL,
    max_faults      INTEGER NOT NULL,
    score           TEXT NOT NULL,
    gauntlet        TEXT,
    shard           TEXT,
    record          INTEGER NOT NULL,
    cycles          INTEGER NOT NULL,
    cycle_size      INTEGER NOT NULL
);

CREATE TABLE game_settings (
    name  TEXT PRIMARY KEY,
    value BLOB NOT NULL
);

CREATE TABLE bots (
    id       INTEGER PRIMARY KEY,
    label    TEXT NOT NULL,
    identity TEXT NOT NULL,
    path     TEXT, -- the library or bot file, or the folder in which the command runs
    command  TEXT,
    name     TEXT NOT NULL,
    version  TEXT NOT NULL,
    games    TEXT NOT NULL, -- JSON: [name, ...]
    params   TEXT NOT NULL, -- JSON: [[key, value], ...]
    status   TEXT NOT NULL CHECK (status IN ('active', 'disqualified', 'withdrawn')),
    UNIQUE (label, identity)
);

CREATE TABLE probes (
    bot            INTEGER PRIMARY KEY,
    exploitability REAL NOT NULL
);

-- One row per seat of each match. The match's own figures are repeated in its rows: one table,
-- kept in the order in which it is read, is what lets storing keep up with trivial bots.
CREATE TABLE seats (
    cycle        INTEGER NOT NULL,
    number       INTEGER NOT NULL,
    seat         INTEGER NOT NULL,
    counted      INTEGER NOT NULL,
    length       INTEGER NOT NULL,
    decisions    INTEGER NOT NULL,
    digest       INTEGER NOT NULL,
    bot          INTEGER NOT NULL,
    payoff       REAL,
    place        INTEGER NOT NULL,
    buy_ins      INTEGER NOT NULL,
    repairs      INTEGER NOT NULL,
    fault_kind   TEXT,
    fault_detail TEXT,
    PRIMARY KEY (cycle, number, seat)
) WITHOUT ROWID;

CREATE TABLE traces (
    cycle  INTEGER NOT NULL,
    number INTEGER NOT NULL,
    seat   INTEGER NOT NULL,
    track  BLOB,
    output TEXT,
    PRIMARY KEY (cycle, number, seat)
);

CREATE VIEW settings AS
SELECT name, CAST(value AS TEXT) AS value FROM game_settings
UNION ALL SELECT 'game', game FROM league
UNION ALL SELECT 'seed', seed FROM league
UNION ALL SELECT 'cycles', cycles FROM league;

CREATE VIEW entrants AS
SELECT label AS bot, status, name, version, iif(command IS NULL, path, NULL) AS library, command,
       params, identity, exploitability
FROM bots LEFT JOIN probes ON probes.bot = bots.id WHERE status != 'withdrawn';

CREATE VIEW matches AS
SELECT cycle, number, length, decisions, printf('%016x', digest) AS digest
FROM seats WHERE counted AND seat = 0;

CREATE VIEW results AS
SELECT cycle, number, seat, label AS bot, payoff, place, buy_ins, repairs, fault_kind AS fault
FROM seats JOIN bots ON bots.id = seats.bot WHERE counted;

CREATE VIEW faults AS
SELECT cycle, number, seat, label AS bot, fault_kind AS kind, fault_detail AS detail, output
FROM seats JOIN bots ON bots.id = seats.bot LEFT JOIN traces USING (cycle, number, seat)
WHERE fault_kind IS NOT NULL AND (status = 'disqualified' OR counted);
