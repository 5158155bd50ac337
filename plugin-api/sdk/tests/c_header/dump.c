/* Reads rules and views from standard input, and prints all that arena.h finds in them, a line for
 * each value. It is both C and C++.
 *
 * The input is any number of: what to read, a seat, a count, and so many words. */

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "arena.h"

static void number(const char *name, uint64_t value) { printf("%s %" PRIu64 "\n", name, value); }
static void real(const char *name, double value) { printf("%s %.9f\n", name, value); }
static void text(const char *name, const char *value) { printf("%s %s\n", name, value); }

#define NUMBER(record, field) number(#field, (record).field)
#define REAL(record, field) real(#field, (record).field)
#define EACH(index, count) for (uint64_t index = 0; index < (count); index++)

static void matrix_rules(arena_words words) {
    arena_matrix_rules rules = arena_matrix_read_rules(words);
    NUMBER(rules, rounds), NUMBER(rules, has_random_length), REAL(rules, noise);
    EACH(seat, 2) {
        const arena_matrix_side *side = &rules.sides[seat];
        EACH(mine, side->move_count) {
            text("move", arena_name(side->names, mine));
            EACH(theirs, side->their_move_count) {
                real("payoff", arena_matrix_payoff(side, mine, theirs));
            }
        }
    }
}

static void matrix_view(arena_words words) {
    arena_matrix_view view = arena_matrix_read_view(words);
    NUMBER(view, rounds_played), NUMBER(view, mine), NUMBER(view, theirs);
    REAL(view, my_total), REAL(view, their_total);
}

static void blinds(arena_holdem_blinds level) {
    NUMBER(level, small), NUMBER(level, big), NUMBER(level, ante);
}

static void cards(const char *name, arena_cards held) {
    EACH(i, held.count) {
        printf("%s %c%c\n", name, "23456789TJQKA"[held.at[i] / 4], "cdhs"[held.at[i] % 4]);
    }
}

static void holdem_rules(arena_words words) {
    arena_holdem_rules rules = arena_holdem_read_rules(words);
    NUMBER(rules, seats), NUMBER(rules, is_cash), NUMBER(rules, stack), NUMBER(rules, hands);
    NUMBER(rules, level_hands), NUMBER(rules, big_blind_ante), NUMBER(rules, rebuys);
    NUMBER(rules, add_on);
    EACH(hand, 10) blinds(arena_holdem_blinds_of(&rules, hand));
}

static void holdem_view(arena_words words) {
    arena_holdem_view view = arena_holdem_read_view(words);
    NUMBER(view, hand), NUMBER(view, street), NUMBER(view, button), blinds(view.blinds);
    cards("hole", view.hole), cards("board", view.board);
    NUMBER(view, pot), NUMBER(view, step), NUMBER(view, call), NUMBER(view, min_raise);
    NUMBER(view, max_raise), NUMBER(view, is_over);
    number("all_in", arena_holdem_raise_to(view.max_raise));
    EACH(seat, view.players.count / view.player_size) {
        arena_holdem_player player = arena_holdem_player_at(&view, seat);
        NUMBER(player, status), NUMBER(player, stack), NUMBER(player, bet), NUMBER(player, wager);
        cards("shown", player.shown), NUMBER(player, won), NUMBER(player, buy_ins);
        EACH(street, 4) EACH(deed, 5) number("count", arena_holdem_count(&player, street, deed));
    }
    EACH(i, view.events.count) {
        arena_holdem_event event = arena_holdem_event_at(&view, i);
        NUMBER(event, seat), NUMBER(event, street), NUMBER(event, deed), NUMBER(event, chips);
    }
}

static void tree_rules(arena_words words) {
    arena_tree_rules rules = arena_tree_read_rules(words);
    NUMBER(rules, hands), text("title", rules.title);
    EACH(seat, rules.seats) text("player", arena_name(rules.players, seat));
    EACH(id, rules.nodes.count) {
        arena_tree_node node = arena_tree_node_at(&rules, id);
        EACH(i, node.child_count) number("child", arena_tree_child(&rules, id, i));
        if (node.kind == ARENA_TREE_LEAF) {
            EACH(seat, rules.seats) real("payoff", arena_tree_payoff(&rules, node.index, seat));
        } else if (node.kind == ARENA_TREE_DECISION) {
            number("set", node.index), number("seat", arena_word(rules.set_seats, node.index));
            text("name", arena_name(rules.set_names, node.index));
            EACH(i, node.child_count) text("action", arena_tree_action_name(&rules, node.index, i));
        } else if (node.kind == ARENA_TREE_CHANCE) {
            EACH(i, node.child_count) {
                uint64_t slot = arena_tree_slot(rules.draw_sizes, node.index, i);
                text("result", arena_name(rules.result_names, slot));
                real("chance", arena_tree_probability(&rules, node.index, i));
            }
        }
    }
}

static void tree_view(arena_words words, arena_words rules_words, uint64_t seat) {
    arena_tree_rules rules = arena_tree_read_rules(rules_words);
    arena_tree_view view = arena_tree_read_view(words);
    NUMBER(view, hands_played), NUMBER(view, is_over), NUMBER(view, node);
    REAL(view, my_total), REAL(view, payoff);
    if (!view.is_over) NUMBER(view, set);
    EACH(id, view.is_over ? rules.nodes.count : 0) {
        arena_tree_node node = arena_tree_node_at(&rules, id);
        if (node.kind != ARENA_TREE_LEAF) continue;
        if (arena_tree_first_alike(&rules, node.index, seat) == view.node) number("alike", id);
    }
}

static void onca_position(arena_onca_position position) {
    NUMBER(position, dogs), NUMBER(position, jaguar), NUMBER(position, turn);
}

static void onca_rules(arena_words words) {
    arena_onca_rules rules = arena_onca_read_rules(words);
    onca_position(rules.start);
    NUMBER(rules, opening), NUMBER(rules, ply_limit), NUMBER(rules, drawing_occurrence);
}

static void onca_view(arena_words words) {
    arena_onca_view view = arena_onca_read_view(words);
    onca_position(view.position);
    NUMBER(view, ply), NUMBER(view, occurrence), NUMBER(view, ending), NUMBER(view, last_move);
    EACH(i, view.history.count) onca_position(arena_onca_read_position(view.history.at[i]));
}

static void onca_moves(arena_words moves) {
    EACH(i, moves.count) {
        arena_action move = moves.at[i];
        EACH(at, arena_onca_path_length(move)) number("point", arena_onca_path_point(move, at));
        number("captures", arena_onca_captures(move));
    }
}

static void tactics_rules(arena_words words) {
    arena_tactics_rules rules = arena_tactics_read_rules(words);
    NUMBER(rules, is_raid), NUMBER(rules, action_points), NUMBER(rules, rounds);
    NUMBER(rules, storm_from), NUMBER(rules, storm_closes), NUMBER(rules, storm_damage);
    NUMBER(rules, raid_points), NUMBER(rules, raid_radius);
    NUMBER(rules, width), NUMBER(rules, height);
    EACH(i, rules.terrain.count) number("terrain", rules.terrain.at[i]);
    EACH(character, rules.hit_points.count) {
        text("character", arena_name(rules.character_names, character));
        number("hp", rules.hit_points.at[character]);
        for (uint64_t i = 0;; i++) {
            arena_tactics_ability it = arena_tactics_ability_of(&rules, character, i);
            if (it.name == NULL) break;
            text("ability", it.name), NUMBER(it, cost), NUMBER(it, min_range);
            NUMBER(it, max_range), NUMBER(it, effect), NUMBER(it, amount), NUMBER(it, area);
            NUMBER(it, push), NUMBER(it, pull), NUMBER(it, slow), NUMBER(it, needs_sight);
        }
    }
}

static void tactics_position(arena_tactics_position position) {
    NUMBER(position, turn), NUMBER(position, first_mover);
    NUMBER(position, round), NUMBER(position, points);
    EACH(seat, 2) {
        arena_tactics_fighter fighter = position.fighters[seat];
        NUMBER(fighter, character), NUMBER(fighter.cell, x), NUMBER(fighter.cell, y);
        NUMBER(fighter, hp), NUMBER(fighter, ap);
    }
    number("apart", arena_cell_distance(position.fighters[0].cell, position.fighters[1].cell));
}

static void tactics_view(arena_words words) {
    arena_tactics_view view = arena_tactics_read_view(words);
    tactics_position(view.position), tactics_position(view.opening);
    EACH(i, view.orders.count) {
        arena_tactics_order order = arena_tactics_read_order(view.orders.at[i]);
        NUMBER(order, ability), NUMBER(order.target, x), NUMBER(order.target, y);
        number("action", arena_tactics_action(order));
    }
}

/* Draws from the seed in the first four words, with the rest as bounds. */
static void draws(arena_words words) {
    static const arena_range ranges[] = {{0, 0}, {1, 1}, {22, 1002}};
    arena_rng rng = {{words.at[0], words.at[1], words.at[2], words.at[3]}};
    for (size_t i = 4; i < words.count; i++) {
        arena_legal legal = {ranges, 1 + i % 3};
        number("bits", arena_random_bits(&rng));
        number("below", arena_random_below(&rng, words.at[i]));
        real("unit", arena_random_unit(&rng));
        number("action", arena_random_action(&rng, legal));
        number("is_legal", arena_is_legal(legal, words.at[i]));
    }
}

int main(void) {
    char what[32];
    uint64_t seat, *rules_at = NULL;
    arena_words rules = {NULL, 0};
    size_t count;
    while (scanf("%31s %" SCNu64 " %zu", what, &seat, &count) == 3) {
        uint64_t *at = (uint64_t *)malloc(count * sizeof *at);
        arena_words words = {at, count};
        EACH(i, count) if (scanf("%" SCNu64, &at[i]) != 1) return 1;
        if (strcmp(what, "matrix-rules") == 0) matrix_rules(words);
        if (strcmp(what, "matrix-view") == 0) matrix_view(words);
        if (strcmp(what, "holdem-rules") == 0) holdem_rules(words);
        if (strcmp(what, "holdem-view") == 0) holdem_view(words);
        if (strcmp(what, "tree-rules") == 0) tree_rules(words);
        if (strcmp(what, "tree-view") == 0) tree_view(words, rules, seat);
        if (strcmp(what, "onca-rules") == 0) onca_rules(words);
        if (strcmp(what, "onca-view") == 0) onca_view(words);
        if (strcmp(what, "onca-moves") == 0) onca_moves(words);
        if (strcmp(what, "tactics-rules") == 0) tactics_rules(words);
        if (strcmp(what, "tactics-view") == 0) tactics_view(words);
        if (strcmp(what, "draws") == 0) draws(words);
        if (strstr(what, "-rules") != NULL) {
            free(rules_at);
            rules = words, rules_at = at;
        } else {
            free(at);
        }
    }
    free(rules_at);
    return 0;
}
