/* Bots that misbehave, and one that uses the C library. It builds on every system. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "arena.h"

static arena_action crash(arena_player *me, arena_words view, arena_legal legal) {
    *(volatile int *)(size_t)legal.ranges[0].first = 1;
    return 0;
}

static arena_action spin(arena_player *me, arena_words view, arena_legal legal) {
    for (volatile int forever = 1; forever;) {}
    return 0;
}

static arena_action hoard(arena_player *me, arena_words view, arena_legal legal) {
    static char *volatile kept;
    kept = malloc(200 << 20);
    memset(kept, 1, 200 << 20);
    return spin(me, view, legal);
}

static arena_action chatter(arena_player *me, arena_words view, arena_legal legal) {
    printf("thinking\n");
    fflush(stdout);
    volatile char deep[4 << 20];
    deep[0] = deep[sizeof deep - 1] = (char)getchar();
    return (arena_action)(rand() >> 4 & 1);
}

static const arena_bot bots[] = {
    {.name = "crash", .about = "Writes to address 0.", .games = "ipd", .act = crash},
    {.name = "spin", .about = "Never moves.", .games = "ipd", .act = spin},
    {.name = "hoard", .about = "Takes 200 MiB.", .games = "ipd", .act = hoard},
    {.name = "chatter", .about = "Prints, reads, takes a deep stack and draws.", .games = "ipd", .act = chatter},
};

ARENA_EXPORT("1", bots)
