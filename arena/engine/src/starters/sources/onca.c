/* Guesses this bot's payoff in an unfinished game. A better guess makes a better bot. */
static double evaluate(arena_player *me, arena_position position) {
    uint64_t dogs = arena_onca_read_view(arena_view_of(me, position, me->seat)).position.dogs;
    /* The dogs want to stay alive, and then to advance. Points count from their end. */
    double for_dogs = -1.4;
    for (int point = 0; point < 31; point++)
        if (dogs >> point & 1) for_dogs += 0.1 + 0.001 * (point / 5);
    return me->seat == ARENA_DOGS ? for_dogs : -for_dogs;
}
