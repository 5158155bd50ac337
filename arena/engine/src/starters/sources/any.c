#include "arena.h"

static arena_action act(arena_player *me, arena_words view, arena_legal legal) {
    (void)view;
    if (arena_random_unit(&me->rng) < arena_argument_named(me->entrant, "daring")->real)
        return arena_random_action(&me->rng, legal);
    return legal.ranges[0].first;
}

static const arena_param params[] = {{
    .name = "daring",
    .about = "Chance of a random action in place of the most passive one.",
    .type = ARENA_REAL,
    .default_value = "0.5",
    .min = 0,
    .max = 1,
}};

static const arena_bot bots[] = {{
    .name = "{{name}}",
    .about = "Plays any game, knowing only what is legal.",
    .games = "{{game}}",
    .params = params,
    .param_count = ARENA_COUNT(params),
    .act = act,
}};

ARENA_EXPORT("0.1.0", bots)
