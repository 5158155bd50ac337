//! A run of training: its plan, its progress and its checkpoints.

use std::io::{self, Read, Write};

use arena_games::Rng;
use arena_games::holdem::Card;

use super::bets::{AbstractGame, Depth};
use super::buckets::Dealer;
use super::strategy::Strategy;
use crate::solving::mccfr::{Root, Settings, Tables, Trainer};

/// For the flop, the turn and the river, if memory allows.
const BUCKETS: [u8; 3] = [200, 128, 40];

const DEALS_IN_BATCH: u64 = 2048;

/// The share of the opponent's turns in which it acts at random.
const TREMBLE: f32 = 0.02;

/// The depths other than the main one are played on one of every so many deals.
const OTHER_DEPTHS_PERIOD: u64 = 4;

/// For the program, the updates of a batch and the packing of the strategy.
const OTHER_BYTES: usize = 64 << 20;

/// All that decides a strategy, but for the number of deals.
pub struct Plan {
    game: AbstractGame,
    main_depth: f32,
    seed: u64,
}

impl Plan {
    /// The stacks, in big blinds, that are trained unless others are asked for.
    pub const USUAL_DEPTHS: [f32; 9] = [2.5, 4.0, 7.0, 11.0, 17.0, 28.0, 50.0, 100.0, 200.0];

    /// For `main_depth` and `other_depths`, with as many buckets as fit in `memory` bytes.
    ///
    /// # Errors
    /// If there is no such plan.
    pub fn new(
        main_depth: f32,
        other_depths: &[f32],
        seed: u64,
        memory: u64,
    ) -> Result<Self, String> {
        let mut depths = [&[main_depth], other_depths].concat();
        depths.sort_by(f32::total_cmp);
        depths.dedup();
        let mut needed = 0;
        for eighths in (1..=8).rev() {
            let [flop, turn, river] = BUCKETS.map(|count| count / 8 * eighths);
            let depths = depths.iter().copied().map(Depth::usual).collect();
            let game = AbstractGame::new(depths, [Card::CLASSES as u8, flop, turn, river]).ok_or(
                "a stack must be 1.5 big blinds or more, and all together may not have more than \
                 4 million states of the betting",
            )?;
            let plan = Self { game, main_depth, seed };
            needed = plan.bytes();
            if needed <= memory {
                return Ok(plan);
            }
        }
        Err(format!("these depths need at least {} MiB of memory", needed.div_ceil(1 << 20)))
    }

    /// The most memory that training takes.
    pub fn bytes(&self) -> u64 {
        // A node has its action and its place in a vector that may have doubled, and a slot its part.
        let (nodes, slots) = (self.game.tree.nodes.len(), self.game.tree.slots());
        (nodes * 64 + slots * (Tables::SLOT_BYTES + 1) + Dealer::BYTES + OTHER_BYTES) as u64
    }

    /// The buckets for the flop, the turn and the river.
    pub fn buckets(&self) -> [u8; 3] {
        let [_, later @ ..] = self.game.tree.buckets;
        later
    }

    /// The stacks, in big blinds.
    pub fn depths(&self) -> Vec<f32> {
        self.game.roots().map(|(_, stack)| stack).collect()
    }

    /// The pairs of a turn and a bucket.
    pub fn information_sets(&self) -> usize {
        self.game.tree.mixtures().count()
    }

    /// What a checkpoint of this plan begins with. Its tables follow, in little-endian order.
    fn heading(&self) -> String {
        let (seed, main, depths) = (self.seed, self.main_depth, self.depths());
        let (heading, buckets, slots) = (Training::HEADING, self.buckets(), self.game.tree.slots());
        format!(
            "{heading}1\nseed {seed}, depth {main} of {depths:?}, buckets {buckets:?}, {slots} slots\n"
        )
    }
}

/// A plan, and what has been learnt under it.
pub struct Training {
    plan: Plan,
    tables: Tables,
}

impl Training {
    /// How a checkpoint begins.
    pub const HEADING: &str = "arena hold'em checkpoint ";

    /// The boards that [`Training::prepare`] goes through.
    pub const BOARDS: u64 = Dealer::STEPS;

    /// From the start.
    pub fn new(plan: Plan) -> Self {
        Self { tables: Tables::new(&plan.game.tree), plan }
    }

    /// Goes on from a checkpoint.
    ///
    /// # Errors
    /// If that is damaged, or of another plan.
    pub fn resume(plan: Plan, mut checkpoint: impl Read) -> io::Result<Self> {
        let mut heading = plan.heading().into_bytes();
        checkpoint.read_exact(&mut heading).map_err(cut_short)?;
        if heading != plan.heading().as_bytes() {
            return Err(io::Error::other(
                "it was made with another seed, other depths or another memory cap",
            ));
        }
        fn bytes<const N: usize>(from: &mut impl Read) -> io::Result<[u8; N]> {
            let mut bytes = [0; N];
            from.read_exact(&mut bytes).map(|()| bytes).map_err(cut_short)
        }
        let mut tables = Tables::new(&plan.game.tree);
        tables.batches = u32::from_le_bytes(bytes(&mut checkpoint)?).into();
        for (regret, sum) in tables.regrets.iter_mut().zip(&mut tables.sums) {
            *regret = f32::from_le_bytes(bytes(&mut checkpoint)?);
            *sum = f64::from_le_bytes(bytes(&mut checkpoint)?);
        }
        Ok(Self { plan, tables })
    }

    /// Writes what [`Training::resume`] reads.
    pub fn write_checkpoint(&self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(self.plan.heading().as_bytes())?;
        out.write_all(&(self.tables.batches as u32).to_le_bytes())?;
        self.tables.regrets.iter().zip(&self.tables.sums).try_for_each(|(regret, sum)| {
            out.write_all(&regret.to_le_bytes())?;
            out.write_all(&sum.to_le_bytes())
        })
    }

    /// The deals played so far.
    pub fn deals(&self) -> u64 {
        self.tables.batches * DEALS_IN_BATCH
    }

    /// Whether it has played more batches than so many `deals` take.
    pub fn is_past(&self, deals: u64) -> bool {
        self.tables.batches > deals.div_ceil(DEALS_IN_BATCH)
    }

    /// Puts all hands in buckets, and calls `advance` after each board.
    pub fn prepare(&self, advance: &(dyn Fn() + Sync)) -> Prepared {
        Prepared(Dealer::new(self.plan.buckets(), &mut Rng::new(self.plan.seed), advance))
    }

    /// Plays batches of deals for as long as `goes_on`, which is told the deals so far.
    pub fn train(&mut self, Prepared(dealer): &Prepared, mut goes_on: impl FnMut(u64) -> bool) {
        let Plan { game, main_depth, seed } = &self.plan;
        let roots = Vec::from_iter(game.roots().map(|(node, stack)| Root {
            node,
            period: if stack == *main_depth { 1 } else { OTHER_DEPTHS_PERIOD },
        }));
        let settings = Settings { seed: *seed, tremble: TREMBLE, deals_in_batch: DEALS_IN_BATCH };
        let mut trainer = Trainer::new(&game.tree, &roots, settings);
        while goes_on(self.tables.batches * DEALS_IN_BATCH) {
            trainer.train_batch(&mut self.tables, |rng| dealer.deal(rng));
        }
    }

    /// What it has come to.
    pub fn strategy(self, Prepared(dealer): Prepared) -> Strategy {
        Strategy::new(self.plan.game, dealer.buckets, &self.tables)
    }
}

fn cut_short(error: io::Error) -> io::Error {
    if error.kind() == io::ErrorKind::UnexpectedEof {
        io::Error::other("it is cut short")
    } else {
        error
    }
}

/// The buckets of a [`Training`].
pub struct Prepared(Dealer);
