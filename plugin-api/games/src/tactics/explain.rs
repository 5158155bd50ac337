//! The rules of a fight in words.

use super::{Character, Mode, Tactics, notation};

pub(super) fn rules(rules: &Tactics) -> String {
    let Tactics { action_points, rounds, storm_from, storm_closes, storm_damage, .. } = rules;
    let (Tactics { raid_points, raid_radius, .. }, centre) = (rules, rules.board.centre());
    let objective = match rules.mode {
        Mode::Duel => format!(
            "From round {storm_from}, a storm (~) covers the cells further than {storm_closes} minus the \
             round from the centre at {centre}. Ending a turn in it costs {storm_damage} HP. After round \
             {rounds} the fight is drawn."
        ),
        Mode::Raid => format!(
            "A is the raider, who scores for each turn that it ends within {raid_radius} of the centre at \
             {centre}, and wins with {raid_points}. B is the guard, who wins after round {rounds}."
        ),
    };
    let character = |it: &Character| {
        let abilities = Vec::from_iter(it.abilities.iter().filter_map(notation::ability));
        format!("\n{}, {} HP. {}.", it.name, it.hp, abilities.join("; "))
    };
    format!(
        "Two fighters, A and B, take turns on a grid. One at 0 HP loses. A win pays 1, a draw 0 and a loss -1.\n\
         {objective}\n\
         A turn has {action_points} points, which you spend one action at a time; pass ends it. An action is \
         written as its name and any target X,Y, where X is the column. Distance is |dx| + |dy|. Walls (#) block \
         movement and sight, and holes (o) only movement.\n\
         An attack hits if the enemy is within its area of the target. Push and pull move the enemy so many cells, \
         and slow takes so many points from its next turn.\n\
         The characters and their actions:{}",
        String::from_iter(rules.characters.iter().map(character))
    )
}
