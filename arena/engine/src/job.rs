//! One match to play, and the one function that seats its players and has it refereed.

use arena_core::referee::{self, Abort, Player, Stop, Verdict};
use arena_core::{Game, GameTape, Journal, Rules, Seat, Seed, Weighing, tape};
use arena_scoring::Score;
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::games::taping;
use crate::schedule::BySeat;
use crate::seeds::{self, LeagueLuck};

/// One match to play.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Job {
    pub(crate) deal: Seed,
    /// For each seat, a position in the list of bots and that bot's seed.
    pub(crate) seats: BySeat<(usize, Seed)>,
    /// Whether the verdict is to have each seat's track.
    pub(crate) is_recorded: bool,
    /// Whether the result is to have an outside game's tape.
    pub(crate) is_taped: bool,
    /// Whether what the bots print is wanted although none has a fault.
    pub(crate) keeps_output: bool,
    /// How the verdict is to have each seat's luck, if at all.
    pub(crate) weighing: Option<Weighing>,
    /// The id of an extension, which each player is asked at the end.
    pub(crate) question: Option<String>,
    #[serde(skip)]
    pub(crate) setup: SetupChance,
}

/// Whence comes the chance that a bot draws as it loads.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum SetupChance {
    /// The bot's own seed in this match.
    #[default]
    OfMatch,
    /// A league's luck, and a cycle.
    OfCycle(LeagueLuck, u32),
    Given(Seed),
}

/// A bot's place in a match.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Seating {
    /// A position in the list of bots.
    pub(crate) bot: usize,
    pub(crate) seat: Seat,
    pub(crate) seed: Seed,
}

/// A player that can be asked more than its moves.
pub(crate) trait Questioned: Player {
    /// Its answer to an extension, which is empty if it does not know that one.
    fn answer(&mut self, _question: &str) -> Result<Vec<u8>, Stop> {
        Ok(Vec::new())
    }
}

impl Questioned for Box<dyn Player + '_> {}

impl Questioned for Box<dyn Questioned + '_> {
    fn answer(&mut self, question: &str) -> Result<Vec<u8>, Stop> {
        (**self).answer(question)
    }
}

/// How the matches must weigh luck for `score`.
pub(crate) fn weighing_for(score: Score) -> Option<Weighing> {
    match score {
        Score::Adjusted => Some(Weighing::Deal),
        Score::Aivat => Some(Weighing::DealAndChoices),
        Score::Payoff | Score::Neau | Score::Elo => None,
    }
}

/// Fails if `game` cannot be ranked by `score`.
pub(crate) fn require_score(game: &dyn Game, score: Score) -> Result<(), Error> {
    let games = match weighing_for(score).filter(|&it| game.weighing_luck(it).is_none()) {
        Some(Weighing::Deal) => "cash games, such as holdem:mode=cash",
        Some(Weighing::DealAndChoices) => {
            "cash games and trees, such as holdem:mode=cash and leduc"
        }
        None => return Ok(()),
    };
    Err(Error::input(format!("--score {} is for {games}", score.name())))
}

/// What came of a [`Job`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct JobResult {
    pub(crate) verdict: Verdict,
    /// To the job's question, by seat.
    pub(crate) answers: Vec<Vec<u8>>,
    pub(crate) tape: Option<Box<GameTape>>,
}

impl Job {
    /// A match that is not recorded, between `bots` with their `seeds`.
    pub(crate) fn new(
        deal: Seed,
        bots: impl IntoIterator<Item = usize>,
        seeds: impl IntoIterator<Item = Seed>,
    ) -> Self {
        let seats = bots.into_iter().zip(seeds).collect();
        Self {
            deal,
            seats,
            is_recorded: false,
            is_taped: false,
            keeps_output: false,
            weighing: None,
            question: None,
            setup: SetupChance::OfMatch,
        }
    }

    /// The same, as it is in `cycle` of a league with `luck`, where those bots have these `labels`.
    pub(crate) fn in_league(
        (luck, cycle): (LeagueLuck, u32),
        bots: impl IntoIterator<Item = usize>,
        labels: &[impl AsRef<str>],
    ) -> Self {
        let (deal, own) =
            luck.for_match(cycle, &BySeat::from_iter(labels.iter().map(AsRef::as_ref)));
        Self { setup: SetupChance::OfCycle(luck, cycle), ..Self::new(deal, bots, own) }
    }

    /// The same where there is no roster, so that a bot's position is its first seat.
    pub(crate) fn between(luck_and_cycle: (LeagueLuck, u32), labels: &[String]) -> Self {
        let bots = labels.iter().filter_map(|own| labels.iter().position(|label| label == own));
        Self::in_league(luck_and_cycle, bots, labels)
    }

    /// One for seating a single bot in any seat of `game`, to try or to measure it.
    pub(crate) fn outside_play(seed: Seed, game: &dyn Game) -> Self {
        Self {
            setup: SetupChance::OfCycle(LeagueLuck::by_label(0), 0),
            ..Self::new(seed, 0..game.info().seats(), std::iter::repeat(seed))
        }
    }

    /// For the chance that the bot in `seat` draws as it loads. One cycle is one sample, so its
    /// matches may share that, but not two seats of one match.
    pub(crate) fn setup_seed(&self, seat: Seat, label: &str) -> Seed {
        let (bot, own) = self.seats[seat.index()];
        let copy = self.seats[..seat.index()].iter().filter(|other| other.0 == bot).count();
        match self.setup {
            SetupChance::OfCycle(luck, cycle) => luck.for_setup(cycle, seat, copy, label),
            SetupChance::OfMatch => seeds::for_purpose(own.0[0], "set-up", ""),
            SetupChance::Given(seed) => seed,
        }
    }

    pub(crate) fn bot_in(&self, seat: Seat) -> usize {
        self.seats[seat.index()].0
    }

    /// Has `sit` make each seat's player, and referees the match.
    pub(crate) fn play<P: Questioned>(
        &self,
        game: &dyn Game,
        journal: &mut Journal<'_>,
        mut sit: impl FnMut(Seating) -> Result<P, Stop>,
    ) -> Result<JobResult, Abort> {
        let seats = Seat::all(self.seats.len()).zip(&self.seats);
        let players = seats.map(|(seat, &(bot, seed))| sit(Seating { bot, seat, seed }));
        let ask = |player: &mut P| match &self.question {
            Some(question) => player.answer(question),
            None => Ok(Vec::new()),
        };
        let play = if self.is_recorded { tape::record } else { referee::play_and_ask };
        taping::begin(game, self.is_taped);
        let weighing = self.weighing.and_then(|weighing| game.weighing_luck(weighing));
        let played = play(
            weighing.as_ref().map_or::<&dyn Rules, _>(game, |it| it),
            self.deal,
            players,
            journal,
            ask,
        );
        let tape = taping::end(game);
        let (verdict, mut answers) = played.map_err(|abort| self.locate(abort))?;
        answers.retain(|_| self.question.is_some());
        Ok(JobResult { verdict, answers, tape })
    }

    /// Notes in a game's failure that it came in this match.
    #[cold]
    fn locate(&self, abort: Abort) -> Abort {
        let mut error = Error::from(abort);
        if let Error::Game(error) = &mut error {
            error.first_seed = Some(self.seats[0].1);
        }
        error.into()
    }
}
