#include "arena.h"

/* The arena gives each match a new one, filled with zeros. */
struct state {
    double memory;
    arena_matrix_side side;
    double earnings[255]; /* What each of its moves would have earned lately. */
};

static const char *start(arena_player *me) {
    struct state *state = me->state;
    state->memory = arena_argument_named(me->entrant, "memory")->real;
    state->side = arena_matrix_read_rules(me->entrant->rules).sides[me->seat];
    return state->side.move_count > ARENA_COUNT(state->earnings) ? "too many moves" : NULL;
}

static arena_action act(arena_player *me, arena_words view, arena_legal legal) {
    (void)view, (void)legal;
    const struct state *state = me->state;
    arena_action best = 0;
    for (arena_action move = 1; move < state->side.move_count; move++)
        if (state->earnings[move] >= state->earnings[best]) best = move;
    return best;
}

static void observe(arena_player *me, arena_words words) {
    struct state *state = me->state;
    arena_matrix_view view = arena_matrix_read_view(words);
    for (arena_action move = 0; move < state->side.move_count; move++) {
        double payoff = arena_matrix_payoff(&state->side, move, view.theirs);
        state->earnings[move] = state->memory * state->earnings[move] + payoff;
    }
}

static const arena_param params[] = {{
    .name = "memory",
    .about = "How much of the past still counts after each round.",
    .type = ARENA_REAL,
    .default_value = "0.9",
    .min = 0,
    .max = 1,
}};

static const arena_bot bots[] = {{
    .name = "{{name}}",
    .about = "Plays the move that would have done best lately.",
    .games = "{{game}}",
    .params = params,
    .param_count = ARENA_COUNT(params),
    .state_size = sizeof(struct state),
    .start = start,
    .act = act,
    .observe = observe,
}};

ARENA_EXPORT("0.1.0", bots)
