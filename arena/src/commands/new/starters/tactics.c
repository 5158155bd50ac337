#include "arena.h"

/* Any hit is worth more than a pass, and a step is worth the ground that it gains. */
static int64_t worth(const arena_tactics_rules *rules, const arena_tactics_position *position,
                     arena_tactics_order order) {
    arena_tactics_fighter actor = position->fighters[position->turn];
    arena_tactics_fighter enemy = position->fighters[1 - position->turn];
    arena_tactics_ability ability = arena_tactics_ability_of(rules, actor.character, order.ability);
    arena_cell centre = {rules->width / 2, rules->height / 2};
    if (ability.effect == ARENA_EFFECT_MOVE)
        return (int64_t)arena_cell_distance(actor.cell, centre) -
               (int64_t)arena_cell_distance(order.target, centre);
    bool hits = ability.effect == ARENA_EFFECT_ATTACK &&
                arena_cell_distance(order.target, enemy.cell) <= ability.area;
    return hits ? 100 + (int64_t)ability.amount : 0;
}

static arena_action act(arena_player *me, arena_words words, arena_legal legal) {
    arena_tactics_rules rules = arena_tactics_read_rules(me->entrant->rules);
    arena_tactics_position position = arena_tactics_read_view(words).position;
    arena_action best = legal.ranges[0].first;
    int64_t best_worth = 0;
    for (size_t i = 0; i < legal.count; i++) {
        for (arena_action each = legal.ranges[i].first; each <= legal.ranges[i].last; each++) {
            int64_t its_worth = worth(&rules, &position, arena_tactics_read_order(each));
            if (its_worth > best_worth) best = each, best_worth = its_worth;
        }
    }
    return best;
}

static const arena_bot bots[] = {{
    .name = "{{name}}",
    .about = "Hits as hard as it can, or else makes for the centre.",
    .games = "{{game}}",
    .act = act,
}};

ARENA_EXPORT("0.1.0", bots)
