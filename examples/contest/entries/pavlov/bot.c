#include "arena.h"

/* Cooperates if both chose alike in the last round. */
static arena_action act(arena_player *me, arena_words words, arena_legal legal) {
    arena_matrix_view view = arena_matrix_read_view(words);
    return view.rounds_played == 0 || view.mine == view.theirs ? ARENA_COOPERATE : ARENA_DEFECT;
}

static const arena_bot bots[] = {{.name = "pavlov", .games = "ipd", .act = act}};
ARENA_EXPORT("1", bots)
