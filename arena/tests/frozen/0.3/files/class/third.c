/* Crashes at its third move, after it has printed a number that depends on its seed and its views. */
#include <stdio.h>
#include <stdlib.h>

#include "arena.h"

static arena_action act(arena_player *me, arena_words view, arena_legal legal) {
    static unsigned moves, luck;
    for (size_t i = 0; i < view.count; i++)
        luck = luck * 31 + (unsigned)(view.at[i] % 1000003);
    luck += (unsigned)(arena_random_unit(&me->rng) * 1e6) + (unsigned)rand();
    if (++moves == 3) {
        fprintf(stderr, "luck=%u;\n", luck);
        abort();
    }
    return legal.ranges[0].first;
}

static const arena_bot bots[] = {{.name = "third", .about = "Crashes.", .games = "connect-four", .act = act}};

ARENA_EXPORT("1", bots)
