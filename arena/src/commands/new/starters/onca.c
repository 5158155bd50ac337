#include "arena.h"

static uint64_t worth(arena_onca_position position, arena_action move) {
    if (position.turn == ARENA_JAGUAR)
        return arena_onca_captures(move) != 0 ? arena_onca_path_length(move) : 0;
    /* Points count from the dogs' end, so this brings up the rear. */
    uint64_t from = arena_onca_path_point(move, 0), to = arena_onca_path_point(move, 1);
    return to > from ? 31 - from : 0;
}

static arena_action act(arena_player *me, arena_words words, arena_legal legal) {
    arena_onca_position position = arena_onca_read_view(words).position;
    arena_action best = arena_random_action(&me->rng, legal);
    for (size_t i = 0; i < legal.count; i++) {
        arena_action move = legal.ranges[i].first;
        if (worth(position, move) > worth(position, best)) best = move;
    }
    return best;
}

static const arena_bot bots[] = {{
    .name = "{{name}}",
    .about = "Takes what it can as the jaguar, and closes ranks as the dogs.",
    .games = "{{game}}",
    .act = act,
}};

ARENA_EXPORT("0.1.0", bots)
