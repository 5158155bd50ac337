#include <math.h>

#include "arena.h"

/* Guesses this bot's payoff in an unfinished game. A better guess makes a better bot. */
static double evaluate(arena_player *me, arena_position position) {
    /* What you know of the game goes here. In an outside game, the position is in
     * arena_generic_read_view(arena_view_of(me, position, me->seat)).json */
    (void)position;
    if (strcmp(me->entrant->family, "generic") != 0) return 0;
    arena_generic_rules rules = arena_generic_read_rules(me->entrant->rules);
    return (rules.least_payoff + rules.most_payoff) / 2;
}

/* The search: alpha-beta, one level deeper each time, until its steps run out. It takes every other
 * seat to play against this one, and rolls any dice once for each action that it tries. */

struct search {
    arena_player *me;
    int64_t steps;  /* Those left. Counting them, and not time, lets a match be repeated. */
    bool cut_short; /* Whether a deeper search would see more. */
};

/* What `action` leads to for this bot, looking `depth` more actions ahead. It means nothing if the
 * steps are below 0 afterwards. */
static double value_after(struct search *search, arena_position from, arena_action action,
                          int depth, double alpha, double beta) {
    arena_player *me = search->me;
    search->steps -= 4; /* A copy counts as three. */
    if (search->steps < 0) return 0;
    arena_position position = arena_copy(me, from);
    arena_play(me, position, action);
    arena_outlook next = arena_look(me, position);
    search->steps -= (int64_t)next.actions.count / 10; /* A long list takes time to make. */
    double value;
    if (next.over) {
        value = arena_result(me, position, me->seat);
    } else if (depth == 0) {
        search->cut_short = true;
        value = evaluate(me, position);
    } else {
        for (size_t i = 0; i < next.actions.count && alpha < beta && search->steps >= 0; i++) {
            value = value_after(search, position, next.actions.at[i], depth - 1, alpha, beta);
            if (next.seat == me->seat) alpha = fmax(alpha, value);
            else beta = fmin(beta, value);
        }
        value = next.seat == me->seat ? alpha : beta;
    }
    arena_release(me, position);
    return value;
}

static arena_action act(arena_player *me, arena_words view, arena_legal legal) {
    (void)view;
    arena_words actions = arena_look(me, ARENA_PRESENT).actions;
    if (actions.count < 2) return legal.ranges[0].first;
    struct search search = {me, arena_argument_named(me->entrant, "steps")->integer, true};
    if (strcmp(me->entrant->family, "generic") == 0) {
        int64_t safe = (int64_t)arena_generic_read_rules(me->entrant->rules).step_budget;
        if (safe < search.steps) search.steps = safe;
    }
    /* So that chance decides between equals. */
    size_t best = (size_t)arena_random_below(&me->rng, actions.count);
    for (int depth = 0; search.cut_short; depth++) {
        search.cut_short = false;
        double alpha = -INFINITY;
        /* The best so far goes first, so that half a level is still of use. */
        for (size_t i = 0, first = best; i < actions.count; i++) {
            size_t each = (first + i) % actions.count;
            double value =
                value_after(&search, ARENA_PRESENT, actions.at[each], depth, alpha, INFINITY);
            if (search.steps < 0) return actions.at[best];
            if (value > alpha) alpha = value, best = each;
        }
    }
    return actions.at[best];
}

static const arena_param params[] = {{
    .name = "steps",
    .about = "The most steps that it looks ahead for one move.",
    .type = ARENA_INTEGER,
    .flags = ARENA_NO_GENE,
    .default_value = "20000",
    .min = 1,
    .max = 1e9,
}};

static const arena_bot bots[] = {{
    .name = "{{name}}",
    .about = "Looks ahead with alpha-beta.",
    .games = "{{game}}",
    .params = params,
    .param_count = ARENA_COUNT(params),
    .act = act,
}};

ARENA_EXPORT("0.1.0", bots)
