/* Guesses this bot's payoff in an unfinished game. A better guess makes a better bot. */
static double evaluate(arena_player *me, arena_position position) {
    arena_tactics_rules rules = arena_tactics_read_rules(me->entrant->rules);
    arena_tactics_view view = arena_tactics_read_view(arena_view_of(me, position, me->seat));
    arena_tactics_fighter own = view.position.fighters[me->seat];
    arena_tactics_fighter enemy = view.position.fighters[1 - me->seat];
    /* It wants a lead in hit points, and then to be near the centre. */
    double lead = ((double)own.hp - (double)enemy.hp) / (double)(own.hp + enemy.hp);
    arena_cell centre = {rules.width / 2, rules.height / 2};
    return 0.8 * lead - (double)arena_cell_distance(own.cell, centre) / 500;
}
