#include "arena.h"

/* Whether a hole card has the rank of the other, or of a card on the board. */
static bool has_pair(arena_cards hole, arena_cards board) {
    int first = hole.at[0] / 4, second = hole.at[1] / 4;
    for (int i = 0; i < board.count; i++)
        if (board.at[i] / 4 == first || board.at[i] / 4 == second) return true;
    return first == second;
}

static arena_action act(arena_player *me, arena_words words, arena_legal legal) {
    (void)legal;
    arena_holdem_view view = arena_holdem_read_view(words);
    if (has_pair(view.hole, view.board))
        return view.min_raise > 0 ? arena_holdem_raise_to(view.min_raise) : ARENA_HOLDEM_CALL;
    double price = arena_argument_named(me->entrant, "price")->real;
    return (double)view.call <= price * (double)view.pot ? ARENA_HOLDEM_CALL : ARENA_HOLDEM_FOLD;
}

static const arena_param params[] = {{
    .name = "price",
    .about = "The largest share of the pot that it calls without a pair.",
    .type = ARENA_REAL,
    .default_value = "0.25",
    .min = 0,
    .max = 1,
}};

static const arena_bot bots[] = {{
    .name = "{{name}}",
    .about = "Raises with a pair, and calls small bets.",
    .games = "{{game}}",
    .params = params,
    .param_count = ARENA_COUNT(params),
    .act = act,
}};

ARENA_EXPORT("0.1.0", bots)
