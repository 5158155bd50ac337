/* arena_game.h: write a game for the arena in C99 or later, or C++11 or later.
 * SPDX-License-Identifier: MIT OR Apache-2.0
 *
 * Describe the game in an `arena_game`, name that in ARENA_EXPORT_GAME, and build a shared library:
 *
 *     cc -O2 -shared -fPIC -fvisibility=hidden -o libnim.so nim.c
 *
 * It needs arena.h beside it. A library built with this header loads in every later arena.
 *
 * Every call comes from one thread. Keep all that changes in the state, and nothing in globals: the
 * arena keeps many states at once. No C++ exception or longjmp may leave a call. Text is UTF-8.
 * Leave unused fields zero. Each struct here may gain fields at its end. */

#ifndef ARENA_GAME_H
#define ARENA_GAME_H

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "arena.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What a game declares. The arena owns it, and it starts as zero. */
typedef struct arena_facts {
    size_t size;       /* Of this struct, in the arena that made it. */
    size_t seats;      /* From 2 to 16. */
    size_t most_seats; /* If there may be more than `seats`. */
    double least_payoff, most_payoff;
    bool zero_sum;            /* The payoffs always add up to the same total. */
    bool perfect_information; /* Nothing is hidden, so bots may copy the state and play on. */
    bool elo;                 /* Rank by Elo rating, and not by payoff. */
    const char *sides;        /* A name for each seat, separated by spaces. It must outlast the call. */
    uint32_t cycles;          /* The usual length of a league. */
    uint32_t most_steps;      /* Every match ends within so many steps; by default 100,000. */
    double step_time;         /* The seconds that a step takes at most; by default it is measured. */
} arena_facts;

/* One game with its settings. The arena owns it, and it stays at one address from `configure` until
 * `leave` returns. */
typedef struct arena_context {
    size_t size;                     /* Of this struct, in the arena that made it. */
    const arena_argument *arguments; /* Each setting that was given or has a default. */
    size_t argument_count;
    size_t seats; /* In a match. It is 0 in `configure`. */
    void *shared; /* Yours to set in `configure`; at first NULL. */
    /* The only source of chance, in `start` and `play`. The arena seeds it for each step. Keep no
     * generator in the state, or a copy would show a bot the real dice. */
    arena_rng rng;
    /* Set this to a reason in any call to stop the league. The text must outlast the call. */
    const char *failure;
    /* For `arena_offer` and `arena_print`. */
    void (*offer)(struct arena_context *game, const arena_action *actions, size_t count);
    void (*write)(struct arena_context *game, const char *text, size_t length);
    /* For `arena_part`. */
    void (*begin_part)(struct arena_context *game, const char *name, size_t length);
    size_t action_count; /* In `play`, the length of `actions`. */
} arena_context;

/* `seat` in `draw` and `scene`, for those who only watch and may see everything. */
#define ARENA_SPECTATOR SIZE_MAX

/* A game. From `name` and `configure` to `result`, every field is required. */
typedef struct arena_game {
    const char *name;  /* Letters, digits, `-`, `_`, `.` and `+`. */
    const char *about; /* One line for `arena list`. Further lines tell players the rules. */
    const arena_param *settings;
    size_t setting_count;
    size_t state_size; /* The arena allocates each state, aligned for any standard type. */

    /* Fills in the facts. Returns NULL, or tells the user why the settings are refused, in text that
     * outlasts the call. After a refusal nothing more is called. */
    const char *(*configure)(arena_context *game, arena_facts *facts);

    /* Sets up a match in `state`, which is all zero bytes. */
    void (*start)(arena_context *game, void *state);

    /* The seats that act now, as `1u << seat` for each, or 0 once the game is over. */
    uint32_t (*to_act)(arena_context *game, const void *state);

    /* Gives `arena_offer` each legal action of a seat that is to act, the most passive first. For
     * a move in parts, call `arena_part` before the actions of each part. */
    void (*legal)(arena_context *game, const void *state, size_t seat);

    /* Takes a step. `actions[seat]` is a legal action for each seat that was to act. But if any
     * seat's move has parts, `actions` has one for each part, in the order of the seats and then of
     * `legal`. A whole move counts as one part there. */
    void (*play)(arena_context *game, void *state, const arena_action *actions);

    /* Gives `arena_print` what `seat` may know, as JSON. */
    void (*view)(arena_context *game, const void *state, size_t seat);

    /* What `seat` is paid, once the game is over. */
    double (*result)(arena_context *game, const void *state, size_t seat);

    /* Gives `arena_print` the name of a legal action. By default that is its number. */
    void (*name_action)(arena_context *game, const void *state, size_t seat, arena_action action);

    /* Gives `arena_print` a drawing of what `seat` may know. */
    void (*draw)(arena_context *game, const void *state, size_t seat);

    /* For a state that owns memory: fills `into`, which is all zero bytes, with an independent copy.
     * By default its bytes are copied. */
    void (*copy)(arena_context *game, void *into, const void *from);

    /* Frees what a state owns. A game that has this must have `copy`. */
    void (*release)(arena_context *game, void *state);

    /* Only for speed: takes up to `most` steps of uniformly random actions, which it picks by `seed`,
     * and returns their number. It stops early at the end, or if a seat has no action. */
    uint32_t (*play_out)(arena_context *game, void *state, uint32_t most, uint64_t seed);

    /* Frees `game->shared`. A process may end without this. */
    void (*leave)(arena_context *game);

    /* Gives `arena_print` the JSON of a scene, which the browser shows in place of the drawing. */
    void (*scene)(arena_context *game, const void *state, size_t seat);

    /* For learners, with `tensor`: gives `arena_print` the shape of an observation and the names of all
     * actions, as in {"shape": [2, 3, 3], "actions": ["a1", "a2"]}. `game->seats` is set. */
    void (*layout)(arena_context *game);

    /* Writes what `seat` may know into `values`, which are `count` zeros. Its last index changes fastest. */
    void (*tensor)(arena_context *game, const void *state, size_t seat, float *values, size_t count);

    /* The place of a legal action among the layout's. By default that is its number. */
    size_t (*index)(arena_context *game, const void *state, size_t seat, arena_action action);
} arena_game;

/* What a library's entry point returns. It and all that it points to must never change. */
typedef struct arena_game_library {
    uint32_t size;       /* sizeof(arena_game_library) */
    uint32_t game_size;  /* sizeof(arena_game) */
    uint32_t param_size; /* sizeof(arena_param) */
    const arena_game *game;
} arena_game_library;

/* The entry point. The arena takes the one symbol whose name begins with `arena_game_v1_`. */
#if defined(_WIN32)
__declspec(dllexport)
#elif defined(__GNUC__)
__attribute__((visibility("default")))
#endif
const arena_game_library *arena_game_v1_c(void);

/* Defines the entry point from an `arena_game`. Write no semicolon after it. */
#define ARENA_EXPORT_GAME(game)                                                          \
    const arena_game_library *arena_game_v1_c(void) {                                    \
        static const arena_game_library arena_exported = {                               \
            sizeof(arena_game_library), sizeof(arena_game), sizeof(arena_param), &game}; \
        return &arena_exported;                                                          \
    }

/* The setting called `name`, or NULL if an optional one was left out. */
static inline const arena_argument *arena_setting(const arena_context *game, const char *name) {
    for (size_t i = 0; i < game->argument_count; i++)
        if (strcmp(game->arguments[i].name, name) == 0) return &game->arguments[i];
    return NULL;
}

/* Adds a legal action, in `legal`. */
static inline void arena_offer(arena_context *game, arena_action action) {
    game->offer(game, &action, 1);
}

/* Begins a part of the move, in `legal`. Each part of one move needs a different name. */
static inline void arena_part(arena_context *game, const char *name) {
    if (game->size < sizeof(arena_context)) game->failure = "a move in parts needs a newer arena";
    else game->begin_part(game, name, strlen(name));
}

/* Adds text as `printf` would, in `view`, `name_action`, `draw`, `scene` and `layout`. */
#ifdef __GNUC__
__attribute__((format(printf, 2, 3)))
#endif
static inline void arena_print(arena_context *game, const char *format, ...) {
    va_list values;
    va_start(values, format);
    int length = vsnprintf(NULL, 0, format, values);
    va_end(values);
    char *text = length < 0 ? NULL : (char *)malloc((size_t)length + 1);
    if (text == NULL) {
        game->failure = "arena_print could not make its text";
        return;
    }
    va_start(values, format);
    vsnprintf(text, (size_t)length + 1, format, values);
    va_end(values);
    game->write(game, text, (size_t)length);
    free(text);
}

#ifdef __cplusplus
}
#endif

#endif
