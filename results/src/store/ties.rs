//! Reading and writing the ties of a league that is played in rounds.

use rusqlite::Row;

use super::{Error, Store};
use crate::{BotId, TieRecord};

impl Store {
    /// The ties and byes that have been drawn, in order. Call it only if the league has a pairing.
    pub fn ties(&self) -> Result<Vec<TieRecord>, Error> {
        self.run(|db| {
            let read = |row: &Row<'_>| {
                let bot = |column| row.get::<_, Option<u32>>(column).map(|id| id.map(BotId));
                Ok(TieRecord {
                    round: row.get("round")?,
                    bot: BotId(row.get("bot")?),
                    opponent: bot("opponent")?,
                    scores: [row.get("score")?, row.get("opponent_score")?],
                    cycles: row.get("cycles")?,
                    is_over: row.get("is_over")?,
                    winner: bot("winner")?,
                    by_seed: row.get("by_seed")?,
                })
            };
            db.prepare("SELECT * FROM drawn_ties ORDER BY id")?.query_and_then([], read)?.collect()
        })
    }

    /// Replaces them all. Call it within [`Store::transaction`].
    pub fn set_ties(&self, ties: &[TieRecord]) -> Result<(), Error> {
        self.run(|db| {
            db.execute("DELETE FROM drawn_ties", [])?;
            let mut insert = db.prepare_cached(
                "INSERT INTO drawn_ties
                 (round, bot, opponent, score, opponent_score, cycles, is_over, winner, by_seed)
                 VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            )?;
            for tie in ties {
                let TieRecord { round, scores: [own, other], cycles, is_over, by_seed, .. } = tie;
                let [opponent, winner] = [tie.opponent, tie.winner].map(|bot| bot.map(|id| id.0));
                let bot = tie.bot.0;
                insert.execute((
                    round, bot, opponent, own, other, cycles, is_over, winner, by_seed,
                ))?;
            }
            Ok(())
        })
    }
}
