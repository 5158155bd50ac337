#include <stdlib.h>

#include "arena.h"

/* The arena gives each match a new one, filled with zeros. */
struct state {
    arena_words set_sizes;
    double *values;    /* What each action of each information set has paid lately. */
    double *taken[64]; /* The values of this hand's first actions. */
    size_t taken_count;
};

static const char *start(arena_player *me) {
    struct state *state = me->state;
    state->set_sizes = arena_tree_read_rules(me->entrant->rules).set_sizes;
    uint64_t actions = arena_tree_slot(state->set_sizes, state->set_sizes.count, 0);
    state->values = calloc(actions, sizeof *state->values);
    return state->values == NULL ? "out of memory" : NULL;
}

static arena_action act(arena_player *me, arena_words words, arena_legal legal) {
    struct state *state = me->state;
    arena_tree_view view = arena_tree_read_view(words);
    double *values = state->values + arena_tree_slot(state->set_sizes, view.set, 0);
    arena_action best = 0;
    for (arena_action action = 1; action < arena_word(state->set_sizes, view.set); action++)
        if (values[action] >= values[best]) best = action;
    if (arena_random_unit(&me->rng) < arena_argument_named(me->entrant, "curiosity")->real)
        best = arena_random_action(&me->rng, legal);
    if (state->taken_count < ARENA_COUNT(state->taken))
        state->taken[state->taken_count++] = &values[best];
    return best;
}

static void observe(arena_player *me, arena_words words) {
    struct state *state = me->state;
    double payoff = arena_tree_read_view(words).payoff;
    while (state->taken_count > 0) {
        double *value = state->taken[--state->taken_count];
        *value += 0.1 * (payoff - *value);
    }
}

static void finish(arena_player *me) {
    struct state *state = me->state;
    free(state->values);
}

static const arena_param params[] = {{
    .name = "curiosity",
    .about = "Chance of trying a random action.",
    .type = ARENA_REAL,
    .default_value = "0.1",
    .min = 0,
    .max = 1,
}};

static const arena_bot bots[] = {{
    .name = "{{name}}",
    .about = "Learns during a match which actions pay.",
    .games = "{{game}}",
    .params = params,
    .param_count = ARENA_COUNT(params),
    .state_size = sizeof(struct state),
    .start = start,
    .act = act,
    .observe = observe,
    .finish = finish,
}};

ARENA_EXPORT("0.1.0", bots)
