//! Hold'em as the host and a person meet it: its facts, its picture and the words for its actions.

use arena_core::referee::Stop;
use arena_core::{
    Abilities, Action, Bounds, Counters, Family, Game, Info, Legal, LocalResponse, Malformed,
    Measure, Rules, Seat, Seed, Sit, State, Variant, ViewNotation, Weighing, Word, text,
};

use super::aivat;
use super::play::Match;
use super::{Cards, Chips, HandValue, Holdem, Mode, Play, Status, View};

pub(super) struct HoldemGame {
    pub(super) rules: Holdem,
    /// The raises that a learner may make, as shares of the pot, from the least.
    pub(super) bet_sizes: Vec<f64>,
    words: Vec<Word>,
    info: Info,
}

impl HoldemGame {
    pub(super) fn new(rules: Holdem, bet_sizes: Vec<f64>) -> Self {
        let at_stake = rules.stack as f64 * f64::from(rules.most_buy_ins());
        let bounds = Bounds { worst: -at_stake, best: at_stake * (rules.seats - 1) as f64 };
        let (unit, measure) = match rules.mode {
            Mode::Tournament => ("tournament", Measure::Places),
            Mode::Cash => ("hand", Measure::Payoff),
        };
        let info = Info {
            family: Holdem::NAME,
            tags: Vec::new(),
            bounds: vec![bounds; rules.seats],
            sides: Vec::new(),
            zero_sum: true,
            unit,
            measure,
            buy_in: Some(rules.stack as f64),
            // Thousandths of a big blind.
            display_unit: (rules.mode == Mode::Cash && rules.levels.len() == 1)
                .then(|| ("mbb", 1000.0 / rules.levels[0].big as f64)),
            cycles: 25,
        };
        Self { words: rules.encode(), rules, bet_sizes, info }
    }
}

impl Rules for HoldemGame {
    fn info(&self) -> &Info {
        &self.info
    }

    fn game(&self) -> &dyn Game {
        self
    }

    fn rules(&self) -> &[Word] {
        &self.words
    }

    fn start(&self, deal: Seed) -> Box<dyn State + '_> {
        Box::new(Match::new(&self.rules, deal))
    }
}

impl Abilities for HoldemGame {
    fn weighing_luck(&self, weighing: Weighing) -> Option<Variant<'_>> {
        // The shipped bots that play at a larger table report no choice that has chance in it.
        let asks = weighing == Weighing::DealAndChoices && self.rules.seats == 2;
        let start = Box::new(move |deal| match asks {
            true => Box::new(aivat::Weighed::new(&self.rules, deal)) as Box<dyn State>,
            false => Box::new(Match::weighing_luck(&self.rules, deal)),
        });
        (self.rules.mode == Mode::Cash).then_some(Variant { game: self, start })
    }

    fn hands_setting(&self) -> Option<&'static str> {
        (self.rules.mode == Mode::Cash).then_some("hands")
    }

    fn local_responses(
        &self,
        seed: Seed,
        hands: u32,
        sit: &mut Sit<'_>,
    ) -> Result<Vec<LocalResponse>, Stop> {
        match (self.rules.seats, self.rules.mode) {
            (2, Mode::Cash) => super::local_response::play(&self.rules, seed, hands, sit),
            _ => Ok(Vec::new()),
        }
    }

    fn record_format(&self) -> Option<&'static str> {
        Some("phhs")
    }

    /// A field that begins with `_` is the format's way to add one.
    fn record_among_others(&self, part: &str, number: u64, id: &str) -> String {
        let (_, fields) = part.split_once('\n').unwrap_or_default();
        format!("[{number}]\n{fields}_match = \"{id}\"\n")
    }

    fn count(
        &self,
        seat: Seat,
        _: Option<&[Word]>,
        view: &[Word],
        counters: &mut Counters,
    ) -> Result<(), Malformed> {
        self.rules
            .view(&mut Default::default(), seat, view, Legal::NONE)
            .map(|view| super::counters::count(&view, counters))
    }

    fn answer(
        &self,
        ask: &str,
        question: &serde_json::Map<String, serde_json::Value>,
        rng: &mut arena_core::Rng,
    ) -> Option<Result<serde_json::Value, String>> {
        super::questions::answer(ask, question, rng)
    }
}

impl ViewNotation for HoldemGame {
    type Family = Holdem;

    fn family(&self) -> &Holdem {
        &self.rules
    }

    fn picture(&self, seat: Seat, view: &View<'_>, names: &[String]) -> Result<String, Malformed> {
        const WIDEST_NAME: usize = 30;
        let (hole, board) = (view.hole(), view.board());
        // The evaluator takes only real cards, each once.
        format!("{hole}{board}").parse::<Cards>().map_err(|_| Malformed::VIEW)?;
        let width =
            names.iter().map(|name| name.chars().count()).max().unwrap_or(0).min(WIDEST_NAME);
        let rule = format!("+{}", "-".repeat(width + 36));
        let shown = if board.is_empty() { "none yet".to_owned() } else { format!("{board:#}") };
        let mut lines = vec![rule.clone(), format!("| Board: {shown}    Pot: {}", view.pot())];
        lines.push(format!("|   {:width$} {:>8} {:>8}", "", "stack", "bet"));
        let mut players: Vec<_> =
            view.players().filter(|player| player.status() != Status::Out).collect();
        players.sort_by_key(|player| view.position(player.seat()));
        for player in players {
            let marker = if player.seat() == seat { '>' } else { ' ' };
            let button = if player.seat() == view.button() { "  button" } else { "" };
            let status = match player.status() {
                Status::Folded => "  folded",
                Status::AllIn => "  all-in",
                Status::Active | Status::Out => "",
            };
            let (name, stack, bet) = (&names[player.seat().index()], player.stack(), player.bet());
            lines.push(format!(
                "| {marker} {name:width$.width$} {stack:>8} {bet:>8}{button}{status}"
            ));
        }
        lines.push(format!("| You hold {hole:#}: {}", HandValue::of(&hole, &board).category()));
        lines.push(rule);
        Ok(lines.join("\n"))
    }

    fn rules_in_words(&self, _: Seat) -> String {
        super::explain::rules(&self.rules)
    }

    fn rules_json(&self, _: Seat) -> serde_json::Value {
        let Holdem {
            mode, stack, hands, levels, level_hands, big_blind_ante, rebuys, add_on, ..
        } = &self.rules;
        serde_json::json!({
            "mode": if *mode == Mode::Cash { "cash" } else { "tournament" },
            "stack": stack, "hands": hands, "levels": levels, "level_hands": level_hands,
            "big_blind_ante": big_blind_ante, "rebuys": rebuys, "add_on": add_on,
        })
    }

    fn view_json(
        &self,
        _: Seat,
        view: &View<'_>,
        unwanted: &[String],
    ) -> serde_json::Result<String> {
        // One allocation holds a view of six seats.
        let mut json = Vec::with_capacity(4096);
        serde_json::to_writer(&mut json, &super::json::of(view, unwanted))?;
        Ok(String::from_utf8(json).expect("JSON is UTF-8"))
    }

    fn name(&self, view: &View<'_>, action: Action) -> Option<String> {
        Some(match Play::decode(action)? {
            Play::Call if view.call() == 0 => "check".to_owned(),
            play => play.to_string(),
        })
    }

    fn choices(&self, view: &View<'_>, _: Legal<'_>) -> Vec<String> {
        let mut offer = match view.call() {
            0 => vec!["check".to_owned()],
            chips => vec!["fold".to_owned(), format!("call {chips}")],
        };
        if let Some((least, most)) = view.raise_range().map(std::ops::RangeInclusive::into_inner) {
            offer.extend((least < most).then(|| format!("raise N (to {least}-{most})")));
            offer.push("all-in".to_owned());
        }
        offer
    }

    fn parse(&self, view: &View<'_>, _: Legal<'_>, typed: &str) -> Result<Action, String> {
        parse(view, typed).map(Action::from)
    }

    /// Of the raises, only the smallest and the largest.
    fn listed(&self, legal: Legal<'_>) -> Vec<Action> {
        let mut ends: Vec<_> =
            legal.as_words().as_flattened().iter().copied().map(Action).collect();
        ends.dedup();
        ends
    }

    fn parse_repairable(&self, answer: &str) -> Option<Action> {
        match text::normalise(answer).split_whitespace().collect::<Vec<_>>()[..] {
            ["fold"] => Some(Play::Fold.into()),
            ["bet" | "raise", total] => Some(Play::RaiseTo(total.parse().ok()?).into()),
            _ => None,
        }
    }
}

/// Reads a verb or its beginning, then any amount. Nothing that would cost chips is guessed.
fn parse(view: &View<'_>, typed: &str) -> Result<Play, String> {
    let typed = text::normalise(typed);
    let (words, digits) =
        typed.split_at(typed.find(|c: char| c.is_ascii_digit()).unwrap_or(typed.len()));
    let amount = (!digits.is_empty()).then(|| digits.parse::<Chips>()).transpose();
    let amount = amount
        .map_err(|_| format!("`{}` is not a whole number of chips", text::excerpt(digits)))?;
    let verbs = ["fold", "check", "call", "bet", "raise", "all-in"];
    let verb = match words.trim().trim_end_matches(" to") {
        "c" => "call",
        "allin" | "all in" => "all-in",
        verb => verbs[text::complete(verb, &verbs)?],
    };
    let call = view.call();
    match (verb, amount, view.raise_range()) {
        ("fold", None, _) if call == 0 => Err("there is nothing to call, so check".to_owned()),
        ("fold", None, _) => Ok(Play::Fold),
        ("check", None, _) if call > 0 => Err(format!("it costs {call} to call")),
        ("check" | "call", None, _) => Ok(Play::Call),
        ("call", Some(chips), _) if chips == call => Ok(Play::Call),
        ("all-in", None, None) if call == view.me().stack() => Ok(Play::Call),
        ("all-in", None, Some(range)) => Ok(Play::RaiseTo(*range.end())),
        ("bet" | "raise", Some(total), Some(range)) if range.contains(&total) => {
            Ok(Play::RaiseTo(total))
        }
        ("bet" | "raise", _, Some(range)) => {
            let (least, most) = range.into_inner();
            Err(format!("give a total from {least} to {most}, as in `{verb} {least}`"))
        }
        ("bet" | "raise" | "all-in", _, None) => Err("raising is not allowed here".to_owned()),
        _ => Err(format!("`{verb}` takes no amount")),
    }
}
