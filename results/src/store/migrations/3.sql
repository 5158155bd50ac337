-- Entries that are not confined, matches that were played on trust, and the files that bots read.

ALTER TABLE league ADD COLUMN no_sandbox INTEGER NOT NULL DEFAULT 0;
ALTER TABLE traces ADD COLUMN trusted INTEGER NOT NULL DEFAULT 0;

-- WebAssembly modules.
ALTER TABLE league ADD COLUMN fuel INTEGER;
ALTER TABLE league ADD COLUMN wasm INTEGER NOT NULL DEFAULT 0;
ALTER TABLE thinking ADD COLUMN fuelled_moves INTEGER NOT NULL DEFAULT 0;
ALTER TABLE thinking ADD COLUMN total_fuel REAL NOT NULL DEFAULT 0;
ALTER TABLE thinking ADD COLUMN most_fuel INTEGER NOT NULL DEFAULT 0;

-- Courses.
ALTER TABLE league ADD COLUMN common_luck INTEGER NOT NULL DEFAULT 0;
ALTER TABLE league ADD COLUMN provided TEXT;                    -- JSON: [path, ...]
ALTER TABLE bots ADD COLUMN student INTEGER NOT NULL DEFAULT 0; -- Pages hide its label.

-- Ladders.
ALTER TABLE league ADD COLUMN ladder TEXT; -- JSON: "open" or "closed"
CREATE TABLE challenge_cycles (cycle INTEGER PRIMARY KEY);
CREATE TABLE past_scores (
    time   INTEGER PRIMARY KEY, -- in seconds since 1970
    scores TEXT NOT NULL        -- JSON: {label: score, ...}
);

-- The folder that the database was in when the row's paths were stored.
ALTER TABLE league ADD COLUMN home TEXT;
ALTER TABLE bots ADD COLUMN home TEXT;

-- Bots of one program have the same list, which can be long.
CREATE TABLE file_lists (
    id     INTEGER PRIMARY KEY,
    hashes TEXT NOT NULL UNIQUE -- JSON: {path: hash, ...}
);

CREATE TABLE bot_files (
    bot  INTEGER PRIMARY KEY,
    list INTEGER NOT NULL
);

-- When each build was first entered, in UTC. That is not known of those that are there already.
CREATE TABLE arrivals (
    bot  INTEGER PRIMARY KEY,
    time TEXT
);
INSERT INTO arrivals (bot) SELECT id FROM bots;

CREATE TRIGGER arrive AFTER INSERT ON bots WHEN NEW.id NOT IN (SELECT bot FROM arrivals)
BEGIN INSERT INTO arrivals VALUES (NEW.id, CURRENT_TIMESTAMP); END;

-- What bots tell about their moves, and what those cost.
ALTER TABLE league ADD COLUMN is_duel INTEGER NOT NULL DEFAULT 0;
ALTER TABLE league ADD COLUMN budget TEXT; -- JSON: as --budget takes it
ALTER TABLE league ADD COLUMN planned_cycles INTEGER; -- if the budget has cut `cycles` short
ALTER TABLE league ADD COLUMN prices TEXT; -- JSON: [as --price takes it, ...]

CREATE TABLE move_notes (
    cycle   INTEGER NOT NULL,
    number  INTEGER NOT NULL,
    seat    INTEGER NOT NULL,
    step    INTEGER NOT NULL, -- among the seat's own actions
    note    TEXT NOT NULL,
    amounts TEXT NOT NULL,    -- JSON: {name: amount, ...}
    PRIMARY KEY (cycle, number, seat, step)
);

-- The paid moves of matches that have not ended. A match gets its number only when it is stored.
CREATE TABLE kept_moves (
    cycle     INTEGER NOT NULL,
    lineup    TEXT NOT NULL, -- JSON: [bot, ...]
    seat      INTEGER NOT NULL,
    situation INTEGER NOT NULL,
    answer    BLOB NOT NULL,
    note      TEXT NOT NULL,
    amounts   TEXT NOT NULL,
    PRIMARY KEY (cycle, lineup, seat, situation)
);

-- They never fall, since what was paid for a match that is deleted is still paid.
CREATE TABLE amounts (
    bot   INTEGER NOT NULL,
    name  TEXT NOT NULL,
    total REAL NOT NULL,
    PRIMARY KEY (bot, name)
);

CREATE VIEW notes AS
SELECT cycle, number, seat, label AS bot, step, note, move_notes.amounts
FROM move_notes JOIN seats USING (cycle, number, seat) JOIN bots ON bots.id = seats.bot WHERE counted;

CREATE VIEW costs AS
SELECT label AS bot, amounts.name, sum(total) AS total
FROM amounts JOIN bots ON bots.id = amounts.bot GROUP BY label, amounts.name;

-- A game's own unit of display, and two ways of weighing luck.
ALTER TABLE league ADD COLUMN display_unit TEXT; -- JSON: {"name", "per_payoff"}
ALTER TABLE league ADD COLUMN luck_for TEXT;     -- the score that seats.luck is for
UPDATE league SET
    display_unit = CASE WHEN big_blind NOTNULL THEN json_object('name', 'mbb', 'per_payoff', 1000.0 / big_blind) END,
    luck_for = CASE WHEN weighs_luck THEN 'adjusted' END;
ALTER TABLE league DROP COLUMN big_blind;
ALTER TABLE league DROP COLUMN weighs_luck;
