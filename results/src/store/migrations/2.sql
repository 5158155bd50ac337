-- The game's identity, outside games, luck, gauntlets of several bots, and views that SQLite 3.8 can read.

ALTER TABLE league ADD COLUMN rules_version INTEGER NOT NULL DEFAULT 1;
ALTER TABLE league ADD COLUMN facts TEXT; -- JSON
ALTER TABLE league ADD COLUMN outside_game TEXT; -- JSON
ALTER TABLE traces ADD COLUMN tape BLOB;
ALTER TABLE league ADD COLUMN big_blind REAL;
ALTER TABLE league ADD COLUMN weighs_luck INTEGER NOT NULL DEFAULT 0;
ALTER TABLE seats ADD COLUMN luck REAL;

CREATE TABLE candidates (label TEXT PRIMARY KEY);
INSERT INTO candidates SELECT gauntlet FROM league WHERE gauntlet IS NOT NULL;
UPDATE league SET gauntlet = NULL;

DROP VIEW IF EXISTS entrants;
CREATE VIEW entrants AS
SELECT label AS bot, status, name, version, CASE WHEN command IS NULL THEN path END AS library,
       command, params, identity, exploitability,
       CASE WHEN label IN candidates THEN 'candidate'
            WHEN EXISTS (SELECT * FROM candidates) THEN 'opponent' END AS role
FROM bots LEFT JOIN probes ON probes.bot = bots.id WHERE status != 'withdrawn';

DROP VIEW IF EXISTS results;
CREATE VIEW results AS
SELECT cycle, number, seat, label AS bot, payoff, place, buy_ins, repairs, fault_kind AS fault,
       CASE WHEN label IN candidates THEN 'candidate'
            WHEN EXISTS (SELECT * FROM candidates) THEN 'opponent' END AS role,
       luck
FROM seats JOIN bots ON bots.id = seats.bot WHERE counted;

DROP VIEW IF EXISTS gauntlet;
CREATE VIEW gauntlet AS
SELECT own.bot AS candidate, other.bot AS opponent, avg(own.payoff) AS payoff,
       count(own.payoff) AS matches
FROM results AS own JOIN results AS other USING (cycle, number)
WHERE own.role = 'candidate' AND other.role = 'opponent' GROUP BY own.bot, other.bot;

-- Rates of faults, the order of play, and leagues in rounds.

ALTER TABLE league ADD COLUMN faults_per_million INTEGER; -- if set, max_faults is not used
ALTER TABLE league ADD COLUMN final_faults TEXT; -- JSON: {label: faults, ...}
ALTER TABLE league ADD COLUMN interleaved INTEGER NOT NULL DEFAULT 0;
ALTER TABLE league ADD COLUMN pairing TEXT;
ALTER TABLE league ADD COLUMN rounds INTEGER;
ALTER TABLE league ADD COLUMN seeding TEXT; -- JSON

CREATE TABLE drawn_ties (
    id             INTEGER PRIMARY KEY,
    round          INTEGER NOT NULL,
    bot            INTEGER NOT NULL,
    opponent       INTEGER,
    score          REAL,
    opponent_score REAL,
    cycles         INTEGER NOT NULL,
    is_over        INTEGER NOT NULL,
    winner         INTEGER,
    by_seed        INTEGER NOT NULL
);

CREATE VIEW ties AS
SELECT round, own.label AS bot, other.label AS opponent, score, opponent_score, cycles,
       winners.label AS winner, by_seed
FROM drawn_ties JOIN bots AS own ON own.id = bot LEFT JOIN bots AS other ON other.id = opponent
     LEFT JOIN bots AS winners ON winners.id = winner
WHERE is_over;

-- Contests and clocks.

ALTER TABLE league ADD COLUMN clock TEXT; -- JSON: the bank and the increment
ALTER TABLE league ADD COLUMN keep_output INTEGER NOT NULL DEFAULT 0;
ALTER TABLE league ADD COLUMN entries TEXT; -- JSON: [folder, ...]
ALTER TABLE league ADD COLUMN rejected TEXT; -- JSON
ALTER TABLE bots ADD COLUMN contents TEXT; -- set for an entry, which `path` then names

CREATE TABLE thinking (
    bot             INTEGER PRIMARY KEY,
    moves           INTEGER NOT NULL,
    total_seconds   REAL NOT NULL,
    longest_seconds REAL NOT NULL,
    is_clocked      INTEGER NOT NULL
);

CREATE VIEW output AS
SELECT cycle, number, seat, label AS bot, output
FROM traces JOIN seats USING (cycle, number, seat) JOIN bots ON bots.id = seats.bot
WHERE output IS NOT NULL;

-- Readers that keep totals. The token is drawn anew whenever a stored match is changed or removed.

CREATE TABLE revision (token INTEGER NOT NULL);
INSERT INTO revision VALUES (random());
