#include "arena.h"

static arena_action act(arena_player *me, arena_words words, arena_legal legal) {
    (void)legal;
    arena_matrix_view view = arena_matrix_read_view(words);
    double forgiveness = arena_argument_named(me->entrant, "forgiveness")->real;
    bool was_wronged = view.rounds_played > 0 && view.theirs == ARENA_DEFECT;
    if (was_wronged && arena_random_unit(&me->rng) >= forgiveness) return ARENA_DEFECT;
    return ARENA_COOPERATE;
}

static const arena_param params[] = {{
    .name = "forgiveness",
    .about = "Chance of overlooking a defection.",
    .type = ARENA_REAL,
    .default_value = "0.1",
    .min = 0,
    .max = 1,
}};

static const arena_bot bots[] = {{
    .name = "{{name}}",
    .about = "Copies its opponent, but sometimes forgives.",
    .games = "{{game}}",
    .params = params,
    .param_count = ARENA_COUNT(params),
    .act = act,
}};

ARENA_EXPORT("0.1.0", bots)
