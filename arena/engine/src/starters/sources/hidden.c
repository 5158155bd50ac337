#include <math.h>

#include "arena.h"

/* Judges an action by what this seat can see, which is JSON of the game's own design. */
static double worth(const char *json, const char *action) {
    /* What you know of the game goes here. For now, it likes an action that the view mentions. */
    return strstr(json, action) != NULL;
}

static arena_action act(arena_player *me, arena_words words, arena_legal legal) {
    arena_generic_view view = arena_generic_read_view(words);
    arena_action best = legal.ranges[0].first;
    double best_worth = -INFINITY;
    uint64_t equals = 0;
    /* The names follow one another, each with its zero byte. */
    const char *name = arena_name(view.names, 0);
    for (size_t i = 0; i < view.actions.count; i++, name += strlen(name) + 1) {
        double its_worth = worth(view.json, name);
        if (its_worth > best_worth) best_worth = its_worth, equals = 0;
        /* Chance decides between equals. */
        if (its_worth == best_worth && arena_random_below(&me->rng, ++equals) == 0)
            best = view.actions.at[i];
    }
    return best;
}

static const arena_bot bots[] = {{
    .name = "{{name}}",
    .about = "Takes the action that looks best in its view.",
    .games = "{{game}}",
    .act = act,
}};

ARENA_EXPORT("0.1.0", bots)
