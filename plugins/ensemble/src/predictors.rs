//! Every predictor, of the opponent's next move and of mine.

use arena_algorithms::prediction::{Density, Entropy, Hypotheses, Shape};
use arena_sdk::matrix::Round;

use crate::counts::{Counts, Design, Origin};
use crate::matcher::Matcher;
use crate::panel::Forecasts;
use crate::stakes::{Stakes, Whose};
use crate::{p, pl};

pub(crate) struct Predictors {
    counts: Counts,
    matchers: [Matcher; 3],
    edks: [Density; 2],
    elph: [Hypotheses; 2],
    odds: Vec<f64>,
    moves: [usize; 2],
    pub(crate) forecasts: [Forecasts; 2],
}

impl Predictors {
    pub(crate) fn new(stakes: &Stakes) -> Self {
        let whose = [Whose::Theirs, Whose::Mine];
        let moves = whose.map(|whose| stakes.move_count(whose));
        let designs: Vec<Design> = pl("T", "0,0,0,1,1,2 0,0,0,1,0.9,2 1,0,0,1,1,2 0,1,0,1,1,2 1,1,0,1,1,2 2,0,0,1,1,2 0,2,0,1,1,2 2,2,0,1,1,2 0,3,0,1,1,2 1,1,0,1,0.5,0 1,0,1,1,1,0 0,1,2,1,1,0 1,1,1,1,1,0 1,1,1,1,0.8,0 2,2,1,1,1,0 1,0,1,2,1,0 5,0,0,1,1,0").iter().map(|v| Design {
            depths: [v[0] as usize, v[1] as usize], origin: [Origin::Fixed, Origin::TheirLast, Origin::MyLast][v[2] as usize], period: v[3] as usize, decay: v[4], hard: v[5] }).collect();
        let counts = Counts::new(&designs, moves);
        let width = counts.len() + 5;
        Self {
            counts,
            matchers: Default::default(),
            edks: moves.map(|count| {
                Density::new(
                    Shape::new(p("KS", 3.0) as usize, count).unwrap(),
                    moves[0],
                    p("KG", 5.0).into(),
                )
            }),
            elph: moves
                .map(|count| Hypotheses::new(p("ES", 3.0) as usize, count, p("ET", 1.0).into())),
            odds: vec![0.0; moves[0]],
            moves,
            forecasts: whose.map(|whose| Forecasts::new(stakes, whose, width)),
        }
    }

    pub(crate) fn len(&self) -> usize {
        2 * (self.counts.len() + 5)
    }

    pub(crate) fn advance(&mut self, history: &[Round]) {
        let pair = |round: Round| [round.theirs.index(), round.mine.index()];
        let last = pair(history[history.len() - 1]);
        self.forecasts.iter_mut().for_each(Forecasts::clear);
        self.counts.advance(history, &mut self.forecasts);
        let mut column = self.counts.len();
        for (matcher, symbol) in
            self.matchers.iter_mut().zip([last[0], last[1], last[1] * self.moves[0] + last[0]])
        {
            matcher.record(symbol as u8);
            if let Some(lag) = matcher.lag() {
                for (forecasts, predicted) in
                    self.forecasts.iter_mut().zip(pair(history[history.len() - lag]))
                {
                    forecasts.set(column, predicted, 0.7);
                }
            }
            column += 1;
        }
        let mut mean = [0.0; 16];
        for side in 0..2 {
            self.elph[side].record(last[side]);
            if let Some(predicted) = self.elph[side].predict(Entropy::Reliable) {
                self.forecasts[side].set(column, predicted, 0.7);
            }
            self.edks[side].record(last[side], last[0]);
            self.edks[side].predict(self.edks[side].context(), &mut self.odds);
            for (predicted, chance) in self.odds.iter().enumerate() {
                mean[predicted] += *chance as f32 / 2.0;
                self.forecasts[0].set(column + 1, predicted, mean[predicted]);
            }
        }
    }
}
