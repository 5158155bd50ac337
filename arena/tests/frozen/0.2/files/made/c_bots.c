/* Bots as they were written for the header of 0.1. Each stirs what it reads into its choice, so that
 * a value that is read wrongly changes the match. */

#include "arena.h"

static void stir(arena_player *me, uint64_t value) {
    me->rng.state[0] ^= value;
    arena_random_bits(&me->rng);
}

static void stir_list(arena_player *me, arena_words list) {
    for (size_t i = 0; i < list.count; i++) stir(me, list.at[i]);
}

static arena_action any(arena_player *me, arena_words view, arena_legal legal) {
    (void)view;
    return arena_random_action(&me->rng, legal);
}

static arena_action matrix(arena_player *me, arena_words words, arena_legal legal) {
    arena_matrix_rules rules = arena_matrix_read_rules(me->entrant->rules);
    arena_matrix_view view = arena_matrix_read_view(words);
    stir_list(me, rules.sides[me->seat].names), stir_list(me, rules.sides[me->seat].payoffs);
    stir(me, rules.rounds), stir(me, view.theirs), stir(me, (uint64_t)(int64_t)view.their_total);
    return any(me, words, legal);
}

static arena_action holdem(arena_player *me, arena_words words, arena_legal legal) {
    arena_holdem_rules rules = arena_holdem_read_rules(me->entrant->rules);
    arena_holdem_view view = arena_holdem_read_view(words);
    for (uint64_t seat = 0; seat < rules.seats; seat++) {
        arena_holdem_player player = arena_holdem_player_at(&view, seat);
        stir(me, player.stack), stir_list(me, player.counts);
    }
    stir_list(me, rules.levels), stir_list(me, view.events), stir(me, view.hole.at[1]);
    bool raises = arena_is_legal(legal, arena_holdem_raise_to(view.min_raise)) &&
                  arena_random_below(&me->rng, 4) == 0;
    return raises ? arena_holdem_raise_to(view.min_raise) : ARENA_HOLDEM_CALL;
}

static arena_action tree(arena_player *me, arena_words words, arena_legal legal) {
    arena_tree_rules rules = arena_tree_read_rules(me->entrant->rules);
    arena_tree_view view = arena_tree_read_view(words);
    stir_list(me, rules.payoffs), stir(me, arena_tree_child(&rules, view.node, 1));
    stir(me, strlen(arena_tree_action_name(&rules, view.set, 0))), stir(me, view.hands_played);
    return any(me, words, legal);
}

static arena_action onca(arena_player *me, arena_words words, arena_legal legal) {
    arena_onca_view view = arena_onca_read_view(words);
    stir(me, arena_onca_read_rules(me->entrant->rules).ply_limit);
    stir(me, view.position.dogs), stir(me, view.last_move), stir_list(me, view.history);
    return any(me, words, legal);
}

static arena_action tactics(arena_player *me, arena_words words, arena_legal legal) {
    arena_tactics_rules rules = arena_tactics_read_rules(me->entrant->rules);
    arena_tactics_view view = arena_tactics_read_view(words);
    arena_tactics_fighter mine = view.position.fighters[me->seat];
    arena_tactics_ability ability = arena_tactics_ability_of(&rules, mine.character, 2);
    stir(me, ability.cost), stir(me, ability.amount), stir(me, mine.hp), stir(me, mine.cell.y);
    stir_list(me, rules.terrain), stir_list(me, view.orders);
    return any(me, words, legal);
}

/* Plays `first`, then copies. */
static const char *start(arena_player *me) {
    *(arena_action *)me->state = (arena_action)arena_argument_named(me->entrant, "first")->integer;
    return NULL;
}

static arena_action copy(arena_player *me, arena_words view, arena_legal legal) {
    (void)view, (void)legal;
    return *(arena_action *)me->state;
}

static void observe(arena_player *me, arena_words view) {
    *(arena_action *)me->state = arena_matrix_read_view(view).theirs;
}

static const arena_param params[] = {
    {.name = "spare", .type = ARENA_FILE, .flags = ARENA_OPTIONAL},
    {.name = "first", .type = ARENA_INTEGER, .default_value = "0", .max = 1},
};

static const arena_bot bots[] = {
    {.name = "c-any", .games = "any", .act = any},
    {.name = "c-matrix", .games = "matrix", .act = matrix},
    {.name = "c-holdem", .games = "holdem", .act = holdem},
    {.name = "c-tree", .games = "tree", .act = tree},
    {.name = "c-onca", .games = "onca", .act = onca},
    {.name = "c-tactics", .games = "tactics", .act = tactics},
    {.name = "c-copycat", .games = "ipd", .params = params, .param_count = ARENA_COUNT(params),
     .state_size = sizeof(arena_action), .start = start, .act = copy, .observe = observe},
};

ARENA_EXPORT("0.1.0", bots)
