//! A real hand in the terms of the abstract game: stacks in big blinds, and bets as shares of the pot.

use arena_sdk::holdem::{Deed, Street, View};

/// One action of the hand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Step {
    pub(crate) is_own: bool,
    /// 0 has the button.
    pub(crate) player: u8,
    pub(crate) street: Street,
    /// `None` for a check or call.
    pub(crate) raise: Option<Raise>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Raise {
    /// As much of it as can be called, as a share of the pot once the earlier bet is.
    pub(crate) size: f64,
    /// Whether calling it leaves a player with no chips.
    pub(crate) is_all_in: bool,
}

pub(crate) struct History {
    /// What stands for a big blind: two thirds of all the forced bets, antes included.
    pub(crate) unit: f64,
    /// The smaller stack as the hand began, in that unit.
    pub(crate) depth: f64,
    /// What each has staked once the big blind is called, in that unit.
    opening: f64,
    pub(crate) steps: Vec<Step>,
}

impl History {
    pub(crate) fn of(view: &View) -> Self {
        let index = |seat| usize::from(seat != view.button());
        let (mut stacks, mut forced) = ([0.0; 2], [0.0; 2]);
        for player in view.players() {
            stacks[index(player.seat())] = (player.stack() + player.wager()) as f64;
            forced[index(player.seat())] = player.wager() as f64;
        }
        view.events().for_each(|event| forced[index(event.seat)] -= event.chips as f64);
        let blinds = [view.blinds().small as f64, view.blinds().big as f64];
        let antes = [0, 1].map(|player| (forced[player] - blinds[player]).max(0.0));
        let unit = (blinds[0] + blinds[1] + antes[0] + antes[1]) / 1.5;
        // From here on the antes are dead money, apart from the wagers.
        let (dead, most) = (antes[0] + antes[1], (stacks[0] - antes[0]).min(stacks[1] - antes[1]));
        let mut wagers = blinds;
        let steps = view.events().map(|event| {
            let (player, level) = (index(event.seat), wagers[0].max(wagers[1]));
            wagers[player] += event.chips as f64;
            let raise = matches!(event.deed, Deed::Bet | Deed::Raise).then(|| Raise {
                size: (wagers[player].min(most) - level).max(0.0) / (dead + 2.0 * level),
                is_all_in: wagers[player] >= most,
            });
            let is_own = event.seat == view.me().seat();
            Step { is_own, player: player as u8, street: event.street, raise }
        });
        let [depth, opening] = [most, blinds[1]].map(|it| (it + dead / 2.0) / unit);
        Self { unit, depth, opening, steps: steps.collect() }
    }

    /// The greater wager after so many `steps`, in its unit.
    pub(crate) fn level(&self, steps: usize) -> f64 {
        self.steps[..steps].iter().filter_map(|step| step.raise).fold(
            self.opening,
            |level, raise| {
                if raise.is_all_in { self.depth } else { level * (1.0 + 2.0 * raise.size) }
            },
        )
    }
}
