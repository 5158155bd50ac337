//! OOPoker's variant of Sklansky and Malmuth's starting-hand groups.

use std::sync::LazyLock;

use arena_sdk::holdem::{Card, Cards};

/// Groups 1 to 8. Every other hand is in group 9.
const GROUPS: [&str; 8] = [
    "AA KK QQ JJ AKs",
    "TT AQs KQs AKo",
    "99 AJs KJs QJs JTs AQo",
    "88 QTs J9s T9s 98s AJo KQo",
    "77 66 ATs A9s A8s A7s A6s A5s A4s A3s A2s Q9s T8s 97s 87s 76s KJo QJo JTo",
    "55 J8s 86s 75s 65s 54s ATo KTo QTo",
    "44 33 22 KTs K9s K8s K7s K6s K5s K4s K3s K2s Q8s T7s 64s 53s 43s J9o T9o 98o",
    "J7s 96s 85s 74s 42s 32s A9o K9o Q9o J8o T8o 87o 76o 65o 54o",
];

/// From 1, the best, to 9.
pub(crate) fn group(hole: &[Card]) -> u8 {
    static BY_CLASS: LazyLock<[u8; Card::CLASSES]> = LazyLock::new(|| {
        let mut by_class = [9; _];
        for (group, hands) in (1..).zip(GROUPS) {
            for hand in hands.split(' ') {
                let suit = if hand.ends_with('s') { 'c' } else { 'd' };
                let example: Cards = format!("{}c{}{suit}", &hand[..1], &hand[1..2])
                    .parse()
                    .expect("the groups are valid");
                by_class[example[0].class_with(example[1])] = group;
            }
        }
        by_class
    });
    BY_CLASS[hole[0].class_with(hole[1])]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_group_has_784_of_the_1326_hands() {
        let hands = Card::all().flat_map(|a| Card::all().take(a.index()).map(move |b| [a, b]));
        assert_eq!(hands.filter(|hole| group(hole) == 9).count(), 784);
    }
}
