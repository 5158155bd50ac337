-- The game's identity, outside games, gauntlets of several bots, and views that SQLite 3.8 can read.

ALTER TABLE league ADD COLUMN rules_version INTEGER NOT NULL DEFAULT 1;
ALTER TABLE league ADD COLUMN facts TEXT; -- JSON
ALTER TABLE league ADD COLUMN outside_game TEXT; -- JSON
ALTER TABLE traces ADD COLUMN tape BLOB;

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
            WHEN EXISTS (SELECT * FROM candidates) THEN 'opponent' END AS role
FROM seats JOIN bots ON bots.id = seats.bot WHERE counted;

DROP VIEW IF EXISTS gauntlet;
CREATE VIEW gauntlet AS
SELECT own.bot AS candidate, other.bot AS opponent, avg(own.payoff) AS payoff,
       count(own.payoff) AS matches
FROM results AS own JOIN results AS other USING (cycle, number)
WHERE own.role = 'candidate' AND other.role = 'opponent' GROUP BY own.bot, other.bot;
