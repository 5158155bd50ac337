//! The rules of a hold'em match in words.

use super::{Blinds, Holdem, Mode};

/// Each hand's commentary has its own blinds, so the later levels need not be listed.
const MOST_LEVELS: usize = 12;

const HAND: &str = "\
    In each hand you get two private cards. There is a round of betting before the flop, and one after each of \
    the flop (three shared cards), the turn and the river (one each). If more than one player is left, the best \
    five of a player's seven cards win: straight flush, four of a kind, full house, flush, straight, three of a \
    kind, two pair, pair, high card. Equal hands split the pot. T is a ten.\n\
    You may fold, check, call, or raise by any amount from the least raise up to all your chips. Write a bet or a \
    raise with your total for this round of betting, as `raise 60`.";

pub(super) fn rules(rules: &Holdem) -> String {
    let Holdem { seats, stack, hands, levels, level_hands, rebuys, .. } = rules;
    let mut sentences = vec![match rules.mode {
        Mode::Cash => format!(
            "No-limit Texas hold'em for {seats} players, as a cash game. The number of hands is {hands}, and \
             each starts with {stack} chips for everybody. Your aim is to win as many chips as you can."
        ),
        Mode::Tournament => format!(
            "No-limit Texas hold'em for {seats} players, as a tournament. Everybody starts with {stack} chips, \
             and is out once they are gone. Your aim is to be the last one left, or to have the most chips \
             after hand {hands}."
        ),
    }];
    let level = |&Blinds { small, big, ante }: &Blinds| match ante {
        0 => format!("{small}/{big}"),
        _ if rules.big_blind_ante => format!("{small}/{big} with a big blind ante of {ante}"),
        _ => format!("{small}/{big} with an ante of {ante}"),
    };
    let listed = Vec::from_iter(levels.iter().take(MOST_LEVELS).map(level)).join(", then ");
    sentences.push(match levels.len() {
        1 => format!("The blinds are {listed}."),
        _ => format!("The blinds change every {level_hands} hands, and begin with {listed}."),
    });
    sentences.extend((*rebuys > 0).then(|| {
        format!(
            "A player with no chips buys {stack} more, and the limit on such rebuys is {rebuys}."
        )
    }));
    sentences.extend(rules.add_on.map(|hand| {
        format!("Before hand {hand}, each player below the average stack buys {stack} more.")
    }));
    format!("{}\n{HAND}", sentences.join(" "))
}
