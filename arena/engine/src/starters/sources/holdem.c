#include "arena.h"

/* The other players who are still in the hand. */
static size_t opponents(const arena_player *me, const arena_holdem_view *view) {
    uint64_t seats = arena_holdem_read_rules(me->entrant->rules).seats;
    size_t count = 0;
    for (uint64_t seat = 0; seat < seats; seat++)
        if (seat != me->seat && arena_holdem_player_at(view, seat).status >= ARENA_HOLDEM_ACTIVE)
            count++;
    return count;
}

static arena_action act(arena_player *me, arena_words words, arena_legal legal) {
    (void)legal;
    arena_holdem_view view = arena_holdem_read_view(words);
    double share = arena_holdem_equity(me, view.hole, view.board, opponents(me, &view), 100).share;
    if (share > arena_argument_named(me->entrant, "nerve")->real && view.min_raise > 0) {
        uint64_t total = view.min_raise + view.pot;
        return arena_holdem_raise_to(total < view.max_raise ? total : view.max_raise);
    }
    bool pays = share * (double)(view.pot + view.call) >= (double)view.call;
    return pays ? ARENA_HOLDEM_CALL : ARENA_HOLDEM_FOLD;
}

static const arena_param params[] = {{
    .name = "nerve",
    .about = "The expected share of the pot above which it raises.",
    .type = ARENA_REAL,
    .default_value = "0.7",
    .min = 0,
    .max = 1,
}};

static const arena_bot bots[] = {{
    .name = "{{name}}",
    .about = "Raises its good hands, and calls when the pot odds allow.",
    .games = "{{game}}",
    .params = params,
    .param_count = ARENA_COUNT(params),
    .act = act,
}};

ARENA_EXPORT("0.1.0", bots)
