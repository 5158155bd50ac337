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
