/* An entry that does not compile. */

#include "arena.h"

static const arena_bot bots[] = {{.name = "unfinished", .games = "ipd", .act = choose}};
ARENA_EXPORT("1", bots)
