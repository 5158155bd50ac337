#include "arena_game.h"

enum { MOST_CELLS = 99 };

/* One position. The arena copies its bytes for bots that look ahead. */
struct position {
    char row[MOST_CELLS + 1];
    size_t mover;
};

static const char *configure(arena_context *game, arena_facts *facts) {
    (void)game;
    facts->seats = 2;
    facts->least_payoff = -1;
    facts->most_payoff = 1;
    facts->zero_sum = true;
    facts->perfect_information = true;
    return NULL;
}

/* `state` comes filled with zeros. */
static void start(arena_context *game, void *state) {
    struct position *position = state;
    memset(position->row, '.', (size_t)arena_setting(game, "cells")->integer);
}

/* A bit for each seat that acts now, or 0 once the game is over. */
static uint32_t to_act(arena_context *game, const void *state) {
    (void)game;
    const struct position *position = state;
    return strstr(position->row, "xxx") ? 0 : 1u << position->mover;
}

/* An action is the number of a cell, from 1. */
static void legal(arena_context *game, const void *state, size_t seat) {
    (void)seat;
    const struct position *position = state;
    for (size_t i = 0; position->row[i]; i++)
        if (position->row[i] == '.') arena_offer(game, i + 1);
}

static void play(arena_context *game, void *state, const arena_action *actions) {
    (void)game;
    struct position *position = state;
    position->row[actions[position->mover] - 1] = 'x';
    position->mover = 1 - position->mover;
}

/* All that the seat may know, as JSON. */
static void view(arena_context *game, const void *state, size_t seat) {
    (void)seat;
    const struct position *position = state;
    arena_print(game, "{\"row\":\"%s\"}", position->row);
}

static double result(arena_context *game, const void *state, size_t seat) {
    (void)game;
    const struct position *position = state;
    return seat == position->mover ? -1 : 1;
}

static void draw(arena_context *game, const void *state, size_t seat) {
    (void)seat;
    const struct position *position = state;
    for (size_t i = 0; position->row[i]; i++) arena_print(game, "%3c", position->row[i]);
    arena_print(game, "\n");
    for (size_t i = 0; position->row[i]; i++) arena_print(game, "%3zu", i + 1);
}

/* For the browser, where a click on a cell plays the action of its name. */
static void scene(arena_context *game, const void *state, size_t seat) {
    (void)seat;
    const struct position *position = state;
    arena_print(game, "{\"shapes\": [{\"shape\": \"grid\", \"rows\": [\"%s\"], ", position->row);
    arena_print(game, "\"column_names\": [\"1\"");
    for (size_t i = 1; position->row[i]; i++) arena_print(game, ", \"%zu\"", i + 1);
    arena_print(game, "]}]}");
}

static const arena_param settings[] = {{
    .name = "cells",
    .about = "The length of the row.",
    .type = ARENA_INTEGER,
    .default_value = "12",
    .min = 3,
    .max = MOST_CELLS,
}};

static const arena_game rules = {
    .name = "{{name}}",
    .about = "Take turns to cross out a cell. Whoever makes three crosses in a row wins.",
    .settings = settings,
    .setting_count = ARENA_COUNT(settings),
    .state_size = sizeof(struct position),
    .configure = configure,
    .start = start,
    .to_act = to_act,
    .legal = legal,
    .play = play,
    .view = view,
    .result = result,
    .draw = draw,
    .scene = scene,
};

ARENA_EXPORT_GAME(rules)
