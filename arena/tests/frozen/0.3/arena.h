/* arena.h: write a bot for the arena in C99 or later, C++11 or later, or whatever speaks C's ABI.
 * SPDX-License-Identifier: MIT OR Apache-2.0
 *
 * Describe each bot in an `arena_bot`, name them in ARENA_EXPORT, and build a shared library:
 *
 *     cc -O2 -shared -fPIC -fvisibility=hidden -o libmine.so mine.c
 *
 * Or build the same source as a WebAssembly module, with any compiler that has a C library for WASI:
 *
 *     zig cc -target wasm32-wasi -mexec-model=reactor -O2 -o mine.wasm mine.c
 *
 * There is nothing to link with. A library or module built with this header loads in every later arena.
 *
 * Part 1 is the binary interface. Parts 2 and 3 are inline helpers and the readers of each game's
 * words; their structs never cross the boundary. Part 4 presents part 1 as a module. */

#ifndef ARENA_H
#define ARENA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#ifdef __wasm__
#include <stdio.h>
#include <stdlib.h>
#endif

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "arena.h reads names in place, which needs a little-endian processor"
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ==== 1. The binary interface ==================================================================
 *
 * Every call comes from one thread. Each match has a clean process, but under `--trust` several
 * entrants and players share one, so keep state in them and not in globals. No C++ exception or
 * longjmp may leave a call. Text is UTF-8 and ends with a zero byte. Leave unused fields zero. */

/* The arena refuses a library with a version that it does not know. Within a version, structs whose
 * size is passed may gain fields at their end; the others never change. */
#define ARENA_ABI_VERSION 1

/* An action in its game's encoding. */
typedef uint64_t arena_action;

/* Rules, a view, or a list within one. */
typedef struct arena_words {
    const uint64_t *at;
    size_t count;
} arena_words;

/* Actions from `first` to `last`, both included: one kind of action, such as every raise. */
typedef struct arena_range {
    arena_action first, last;
} arena_range;

/* The legal actions: at least one range. The first action is the most passive. */
typedef struct arena_legal {
    const arena_range *ranges;
    size_t count;
} arena_legal;

typedef struct arena_bytes {
    const void *at;
    size_t count;
} arena_bytes;

/* The state of xoshiro256++. */
typedef struct arena_rng {
    uint64_t state[4];
} arena_rng;

/* The types of parameter. A secret is text that the arena neither stores nor shows. */
enum { ARENA_INTEGER = 1, ARENA_REAL, ARENA_FLAG, ARENA_CHOICE, ARENA_TEXT, ARENA_FILE, ARENA_SECRET };

/* The flags of a parameter. */
enum {
    ARENA_OPTIONAL = 1, /* It may be left out although it has no default. */
    ARENA_NO_GENE = 2   /* `arena evolve` leaves it alone, as befits a budget. */
};

/* A parameter, which users write as `bot:name=value`. The arena checks what they write. */
typedef struct arena_param {
    const char *name;          /* Not `name` or `copies`, which are the arena's own. */
    const char *about;         /* One line of help. */
    uint32_t type;             /* ARENA_INTEGER, ... */
    uint32_t flags;            /* ARENA_OPTIONAL | ARENA_NO_GENE */
    const char *default_value; /* As a user would write it. A file cannot have one. */
    double min, max;           /* A number's range; any number if both are 0. */
    const char *options;       /* A choice's words, separated by spaces. */
} arena_param;

/* The value of a parameter. */
typedef struct arena_argument {
    const char *name;
    const char *text; /* A file's contents, or else the value as text. A zero byte follows. */
    size_t length;    /* Without that byte. */
    int64_t integer;  /* An integer, 1 or 0 for a flag, or a choice's position from 0. */
    double real;      /* A real or an integer. */
} arena_argument;

/* What a bot is allowed. Times are in seconds. */
typedef struct arena_limits {
    double move_time, match_time;
    double bank, increment; /* Under --clock; otherwise 0. */
    uint64_t memory;        /* In bytes. */
} arena_limits;

/* One bot with its parameters in one game. The arena owns it and all that it points to, apart from
 * `shared`. It stays at one address from `enter` until `leave` returns. */
typedef struct arena_entrant {
    size_t size;        /* Of this struct, in the arena that made it. */
    const char *bot;    /* The bot's name. */
    const char *family; /* "matrix", "holdem", "tree", "onca", "tactics" or "generic". */
    arena_words rules;
    const arena_argument *arguments; /* Each parameter that was given or has a default. */
    size_t argument_count;
    void *shared; /* Yours to set in `enter`; at first NULL. */
    arena_limits limits;
} arena_entrant;

/* The number of a position that the arena keeps while a bot looks ahead. */
typedef uint32_t arena_position;

/* The position of the real match. It can be read and copied, but not changed. */
#define ARENA_PRESENT 0

/* What happens next in a position. */
typedef struct arena_outlook {
    bool over;       /* If so, there is no seat and no action. */
    bool had_chance; /* Whether the step that led here had chance in it. */
    size_t seat;     /* Who acts. Seats that choose at once take turns, the bot's own first. */
    arena_words actions; /* They last until the position is changed or released. */
} arena_outlook;

/* What the arena does for a bot. The helpers of parts 2 and 3 call these, and describe them. Chance in
 * a copy follows from `seed` alone. The last two return false if the cards are not different ones. */
typedef struct arena_host {
    size_t size; /* Of this struct, in the arena that made it. */
    arena_position (*copy)(void *context, arena_position from);
    void (*restore)(void *context, arena_position into, arena_position from);
    void (*release)(void *context, arena_position position);
    arena_outlook (*outlook)(void *context, arena_position position);
    double (*payoff)(void *context, arena_position position, size_t seat);
    void (*play)(void *context, arena_position position, arena_action action, uint64_t seed);
    uint32_t (*play_out)(void *context, arena_position position, uint32_t most, uint64_t seed);
    arena_words (*view)(void *context, arena_position position, size_t seat);
    bool (*hand_value)(const uint8_t *cards, size_t count, uint32_t *value);
    bool (*equity)(const uint8_t *cards, size_t count, size_t opponents, uint32_t samples,
                   uint64_t seed, double chances[3]);
} arena_host;

/* One seat in one match. The arena owns it. It stays at one address from `start` until `finish`
 * returns, and its entrant outlives it. */
typedef struct arena_player {
    size_t size; /* Of this struct, in the arena that made it. */
    const arena_entrant *entrant;
    size_t seat;   /* From 0. */
    arena_rng rng; /* Take all randomness from here, so that matches can be repeated. */
    /* `state_size` zero bytes, aligned for any standard type, which the arena frees. If that size
     * is 0 this is NULL, and yours to set and free. */
    void *state;
    /* Set this to a reason in any call to give up the match, which counts as a fault. Only `finish`
     * is called afterwards. The text must outlast the call: a literal, or in `state`. */
    const char *failure;
    const arena_host *host;
    void *context; /* For the host's calls; NULL where there are no positions to look ahead in. */
    /* The seconds that this `act` may take, as it began: what is in the bank, or else the move time. A
     * bot whose play depends on the time must have the flag ARENA_CLOCKED. */
    double time_left;
} arena_player;

/* The flags of a bot. */
enum {
    /* It thinks by the clock, and so is unrepeatable too. */
    ARENA_CLOCKED = 1,
    /* It may not play the same match the same way twice. The arena then runs it only to play, and never
     * to compare or to measure it. */
    ARENA_UNREPEATABLE = 2
};

/* A bot. Only `name`, `games` and `act` are required. */
typedef struct arena_bot {
    const char *name;  /* What users type: letters, digits, `-`, `_`, `.` and `+`. */
    const char *about; /* One line for `arena list`. */
    const char *games; /* Separated by spaces, such as "ipd rps", "onca/dogs" or "any". */
    const arena_param *params;
    size_t param_count;
    size_t state_size; /* See `arena_player.state`. */

    /* Readies an entrant, once in each process that plays its matches. Keep in `entrant->shared`
     * only what follows from the rules and arguments, never what a match has shown. Returns NULL,
     * or tells the user why the bot refuses them, in text that outlasts the call. After a refusal
     * nothing more is called. Counts against the start-up time. */
    const char *(*enter)(arena_entrant *entrant);

    /* Begins a match. Returns NULL or a refusal, as `enter` does; after a refusal `finish` is not
     * called. Counts against the start-up time. */
    const char *(*start)(arena_player *me);

    /* Returns one of the `legal` actions. `view` and `legal` last for this call only. */
    arena_action (*act)(arena_player *me, arena_words view, arena_legal legal);

    /* Sees how each round, hand or game ended, the last one included. `view` lasts for this call
     * only. */
    void (*observe)(arena_player *me, arena_words view);

    /* Ends a match. Free here what the player has allocated. */
    void (*finish)(arena_player *me);

    /* Free `entrant->shared` here. Its players have finished. A process may end without this. */
    void (*leave)(arena_entrant *entrant);

    /* Answers an optional request between `start` and `finish`. Returns false if it does not know
     * `id`. Otherwise `output` must last until the next call on this player.
     *
     * "assessments/1" has no input, and comes after the last `observe` if `arena evolve` uses the
     * mill. Its output is three doubles for each action of the match, by either seat: 1 if the
     * action was the bot's own or else 0, what speaks for it, and what speaks against it.
     *
     * "probabilities/1" comes from `arena exploit`, about views that may be imagined. Its input is
     * 64-bit words: the length of a view, the view, and the ranges of legal actions. Its output has,
     * for each action that `act` might choose, its word and then its probability as a double.
     *
     * "briefing/1" comes with no input as a match begins. A bot that outputs the one byte 1 then gets
     * it before each `act`, with four texts that each end in a zero byte: the rules, the match so
     * far, the position and the legal actions. */
    bool (*extension)(arena_player *me, const char *id, arena_bytes input, arena_bytes *output);

    uint64_t flags; /* ARENA_CLOCKED, ARENA_UNREPEATABLE */
} arena_bot;

/* A library's bots. */
typedef struct arena_library {
    uint32_t abi_version; /* ARENA_ABI_VERSION */
    uint32_t size;        /* sizeof(arena_library) */
    uint32_t bot_size;    /* sizeof(arena_bot) */
    uint32_t param_size;  /* sizeof(arena_param) */
    const char *version;  /* Your own, to be shown to users. */
    const arena_bot *bots;
    size_t bot_count;
} arena_library;

/* The one symbol that a library exports. It is called before anything else, in each process. What
 * it returns, and all that this points to, must stay unchanged for the life of the process. */
#if defined(_WIN32)
__declspec(dllexport)
#elif defined(__GNUC__)
__attribute__((visibility("default")))
#endif
const arena_library *arena_c_library(void);

/* The length of an array. */
#define ARENA_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Defines `arena_c_library` from a version and an array of bots. Write no semicolon after it. */
#define ARENA_EXPORT(version, bots)                                                           \
    const arena_library *arena_c_library(void) {                                              \
        static const arena_library arena_exported = {                                         \
            ARENA_ABI_VERSION, sizeof(arena_library), sizeof(arena_bot), sizeof(arena_param), \
            version,           bots,                  ARENA_COUNT(bots)};                     \
        return &arena_exported;                                                               \
    }

/* ==== 2. Helpers ============================================================================== */

/* The argument called `name`, or NULL if an optional one was left out. It searches, so a bot that
 * is short of time asks once, in `start`. */
static inline const arena_argument *arena_argument_named(const arena_entrant *entrant,
                                                         const char *name) {
    for (size_t i = 0; i < entrant->argument_count; i++)
        if (strcmp(entrant->arguments[i].name, name) == 0) return &entrant->arguments[i];
    return NULL;
}

/* 64 random bits. This and the next three draw the same numbers as the Rust SDK. */
static inline uint64_t arena_random_bits(arena_rng *rng) {
    uint64_t *s = rng->state;
    uint64_t sum = s[0] + s[3], bits = (sum << 23 | sum >> 41) + s[0], shifted = s[1] << 17;
    s[2] ^= s[0];
    s[3] ^= s[1];
    s[1] ^= s[2];
    s[0] ^= s[3];
    s[2] ^= shifted;
    s[3] = s[3] << 45 | s[3] >> 19;
    return bits;
}

/* A number below `bound`, or 0 if that is 0: the high half of `bound` times 64 random bits. */
static inline uint64_t arena_random_below(arena_rng *rng, uint64_t bound) {
    uint64_t bits = arena_random_bits(rng), low = UINT32_MAX;
    uint64_t cross = (bits >> 32) * (bound & low) + ((bits & low) * (bound & low) >> 32);
    uint64_t carry = (bits & low) * (bound >> 32) + (cross & low);
    return (bits >> 32) * (bound >> 32) + (cross >> 32) + (carry >> 32);
}

/* A number from 0 up to, but not including, 1. */
static inline double arena_random_unit(arena_rng *rng) {
    return (double)(arena_random_bits(rng) >> 11) / 9007199254740992.0;
}

/* Draws a range, then an action in it, both uniformly. */
static inline arena_action arena_random_action(arena_rng *rng, arena_legal legal) {
    arena_range range = legal.ranges[legal.count > 1 ? arena_random_below(rng, legal.count) : 0];
    return range.first + arena_random_below(rng, range.last - range.first + 1);
}

/* Whether `action` is among the `legal` ones. */
static inline bool arena_is_legal(arena_legal legal, arena_action action) {
    for (size_t i = 0; i < legal.count; i++)
        if (legal.ranges[i].first <= action && action <= legal.ranges[i].last) return true;
    return false;
}

/* Looking ahead, in `act`, in any game of perfect information. A bot may hold 65,535 copies, which
 * last until `act` returns. The time that these calls take counts as the move's. One that makes no
 * sense, such as an illegal action, is a fault, and every position looks over after it. */

/* Whether the arena has positions for this player. If not, the bot gives up the match. */
static inline bool arena_has_positions(arena_player *me) {
    if (me->context) return true;
    me->failure = "looking ahead needs a game of perfect information, and arena 0.2 or later";
    return false;
}

/* A new copy of `from`, which may be ARENA_PRESENT. */
static inline arena_position arena_copy(arena_player *me, arena_position from) {
    return arena_has_positions(me) ? me->host->copy(me->context, from) : ARENA_PRESENT;
}

/* Makes the copy `into` equal to `from`. */
static inline void arena_restore(arena_player *me, arena_position into, arena_position from) {
    if (arena_has_positions(me)) me->host->restore(me->context, into, from);
}

/* Frees a copy. */
static inline void arena_release(arena_player *me, arena_position position) {
    if (arena_has_positions(me)) me->host->release(me->context, position);
}

/* Who acts in `position`, and with which actions. */
static inline arena_outlook arena_look(arena_player *me, arena_position position) {
    arena_outlook over = {true, false, 0, {NULL, 0}};
    return arena_has_positions(me) ? me->host->outlook(me->context, position) : over;
}

/* What `seat` is paid, once the game is over in `position`. */
static inline double arena_result(arena_player *me, arena_position position, size_t seat) {
    return arena_has_positions(me) ? me->host->payoff(me->context, position, seat) : 0;
}

/* Plays an action in a copy. Its chance comes from the bot's generator, never from the real dice. */
static inline void arena_play(arena_player *me, arena_position position, arena_action action) {
    if (arena_has_positions(me))
        me->host->play(me->context, position, action, arena_random_bits(&me->rng));
}

/* Plays random actions in a copy, up to the end or for `most` steps, and returns the steps taken. */
static inline uint32_t arena_play_out(arena_player *me, arena_position position, uint32_t most) {
    if (!arena_has_positions(me)) return 0;
    return me->host->play_out(me->context, position, most, arena_random_bits(&me->rng));
}

/* What `seat` sees in `position`, for the game's readers. It lasts until the next such call. */
static inline arena_words arena_view_of(arena_player *me, arena_position position, size_t seat) {
    arena_words none = {NULL, 0};
    return arena_has_positions(me) ? me->host->view(me->context, position, seat) : none;
}

/* The fuel that is left for this call in a module, and UINT64_MAX in a library. It is the same on
 * every machine, so a bot that searches until it runs low can still be repeated. */
#ifdef __wasm__
__attribute__((import_module("arena_v1"), import_name("fuel_left"))) uint64_t arena_fuel_left(void);
#else
static inline uint64_t arena_fuel_left(void) {
    return UINT64_MAX;
}
#endif

/* The word at `index`, or 0 past the end. Every reader below goes through this or `arena_slice`, so
 * none reads outside its words. */
static inline uint64_t arena_word(arena_words words, uint64_t index) {
    return index < words.count ? words.at[index] : 0;
}

/* The word at `index`, as a real number. */
static inline double arena_real(arena_words words, uint64_t index) {
    uint64_t bits = arena_word(words, index);
    double real;
    memcpy(&real, &bits, sizeof real);
    return real;
}

/* `count` words from `start`, or none if there are not so many. */
static inline arena_words arena_slice(arena_words words, uint64_t start, uint64_t count) {
    arena_words slice = {words.at, 0};
    if (count > 0 && start <= words.count && count <= words.count - start) {
        slice.at += start;
        slice.count = (size_t)count;
    }
    return slice;
}

/* The list that the field at `index` points to. Never assume where a list lies: later versions add
 * fields before it. */
static inline arena_words arena_list(arena_words words, uint64_t index) {
    uint64_t field = arena_word(words, index);
    return arena_slice(words, field >> 32, field & UINT32_MAX);
}

/* The name at `index` in a list of names, or NULL past the last. It lasts as long as the words, and
 * is found by passing over the names before it. */
static inline const char *arena_name(arena_words names, uint64_t index) {
    const char *name = (const char *)names.at;
    size_t left = names.count * sizeof(uint64_t);
    while (left > 0 && name[left - 1] != 0) left--;
    while (left > 0) {
        if (index-- == 0) return name;
        size_t size = strlen(name) + 1;
        left -= size;
        name += size;
    }
    return NULL;
}

/* How many names a list of names holds. */
static inline uint64_t arena_name_count(arena_words names) {
    uint64_t count = 0;
    for (size_t i = 0; i < names.count * sizeof(uint64_t); i++)
        count += ((const char *)names.at)[i] == 0;
    return count;
}

/* ==== 3. The games =============================================================================
 *
 * For each family, `arena_FAMILY_read_rules` takes `entrant->rules`, and `arena_FAMILY_read_view`
 * takes a view. Lists in the results point into those words, and last only as long. */

/* ---- "matrix": ipd, rps, and other repeated two-player games. An action is a move's index. ---- */

enum { ARENA_COOPERATE, ARENA_DEFECT };
enum { ARENA_ROCK, ARENA_PAPER, ARENA_SCISSORS };

typedef struct arena_matrix_side {
    uint64_t move_count, their_move_count;
    arena_words names;   /* Of its moves, for `arena_name`. */
    arena_words payoffs; /* For `arena_matrix_payoff`. */
} arena_matrix_side;

typedef struct arena_matrix_rules {
    uint64_t rounds;        /* The length of a match, or its mean if that is random. */
    bool has_random_length; /* Every round is the last with probability 1 / rounds. */
    double noise;           /* The chance that a move comes out as a different one. */
    arena_matrix_side sides[2]; /* By seat. */
} arena_matrix_rules;

/* Only the latest round: keep what you need of the earlier ones in `observe`. */
typedef struct arena_matrix_view {
    uint64_t rounds_played;
    arena_action mine, theirs;    /* As they came out, noise included; 0 before the first round. */
    double my_total, their_total; /* The payoffs so far, summed. */
} arena_matrix_view;

static inline arena_matrix_rules arena_matrix_read_rules(arena_words w) {
    arena_words names[2] = {arena_list(w, 4), arena_list(w, 5)};
    uint64_t rows = arena_name_count(names[0]), columns = arena_name_count(names[1]);
    arena_matrix_rules rules = {
        arena_word(w, 1), arena_word(w, 2) != 0, arena_real(w, 3),
        {{rows, columns, names[0], arena_list(w, 6)}, {columns, rows, names[1], arena_list(w, 7)}}};
    return rules;
}

static inline arena_matrix_view arena_matrix_read_view(arena_words w) {
    arena_matrix_view view = {arena_word(w, 0), arena_word(w, 1), arena_word(w, 2),
                              arena_real(w, 3), arena_real(w, 4)};
    return view;
}

/* What `side` is paid for a round in which it plays `mine`. */
static inline double arena_matrix_payoff(const arena_matrix_side *side, arena_action mine,
                                         arena_action theirs) {
    return arena_real(side->payoffs, mine * side->their_move_count + theirs);
}

/* ---- "holdem": no-limit Texas hold'em. A play that is not allowed is repaired, and counted. --- */

/* Actions. Calling nothing is a check. */
enum { ARENA_HOLDEM_FOLD, ARENA_HOLDEM_CALL };
/* Streets. */
enum { ARENA_PREFLOP, ARENA_FLOP, ARENA_TURN, ARENA_RIVER };
/* What an action turned out to be. */
enum { ARENA_DEED_FOLD, ARENA_DEED_CHECK, ARENA_DEED_CALL, ARENA_DEED_BET, ARENA_DEED_RAISE };
/* Where a player stands. One that is out has left the tournament. */
enum { ARENA_HOLDEM_OUT, ARENA_HOLDEM_FOLDED, ARENA_HOLDEM_ACTIVE, ARENA_HOLDEM_ALL_IN };

/* A card is 4 * rank + suit. Ranks go from 0 for a two to 12 for an ace, and suits from 0 to 3:
 * clubs, diamonds, hearts, spades. */
typedef struct arena_cards {
    uint8_t at[7];
    uint8_t count;
} arena_cards;

typedef struct arena_holdem_blinds {
    uint64_t small, big, ante;
} arena_holdem_blinds;

typedef struct arena_holdem_rules {
    uint64_t seats;
    bool is_cash;         /* Every hand starts from the same stacks. */
    uint64_t stack;       /* At the start, and for each rebuy or add-on. */
    uint64_t hands;       /* Of a cash match, or the most that a tournament lasts. */
    uint64_t level_hands; /* The hands that each level lasts. */
    bool big_blind_ante;  /* Only the big blind antes. */
    uint64_t rebuys;
    uint64_t add_on;    /* The hand before which short stacks buy another, or 0. */
    arena_words levels; /* For `arena_holdem_blinds_of`. */
} arena_holdem_rules;

typedef struct arena_holdem_view {
    uint64_t hand; /* From 1. */
    uint64_t street;
    uint64_t button; /* A seat. Seats are numbered clockwise. */
    arena_holdem_blinds blinds;
    arena_cards hole, board;
    uint64_t pot;  /* Everything put in during this hand, this street's bets included. */
    uint64_t step; /* The smallest full raise, over and above a call. */
    uint64_t call; /* What calling would add. */
    uint64_t min_raise, max_raise; /* For `arena_holdem_raise_to`; 0 if raising is not allowed. */
    bool is_over;                  /* The hand has been paid out, as it has in `observe`. */
    uint64_t player_size;
    arena_words players; /* For `arena_holdem_player_at`. */
    arena_words events;  /* One word for each action of this hand, for `arena_holdem_event_at`. */
} arena_holdem_view;

typedef struct arena_holdem_player {
    uint64_t status;
    uint64_t stack;     /* Once the hand is over, this includes what it won. */
    uint64_t bet;       /* On this street, blinds included. */
    uint64_t wager;     /* In this hand, antes included. */
    arena_cards shown;  /* None unless it has shown them down. */
    uint64_t won;       /* From the middle, its own chips included. */
    uint64_t buy_ins;   /* 1, and its rebuys and add-on. */
    arena_words counts; /* For `arena_holdem_count`. */
} arena_holdem_player;

typedef struct arena_holdem_event {
    uint64_t seat, street, deed;
    uint64_t chips; /* That it added. */
} arena_holdem_event;

static inline arena_cards arena_read_cards(uint64_t word) {
    arena_cards cards;
    memcpy(&cards, &word, sizeof cards);
    return cards;
}

static inline arena_holdem_rules arena_holdem_read_rules(arena_words w) {
    arena_holdem_rules rules = {arena_word(w, 1), arena_word(w, 2) != 0, arena_word(w, 3),
                                arena_word(w, 4), arena_word(w, 5),      arena_word(w, 6) != 0,
                                arena_word(w, 7), arena_word(w, 8),      arena_list(w, 9)};
    return rules;
}

static inline arena_holdem_view arena_holdem_read_view(arena_words w) {
    arena_holdem_view view = {
        arena_word(w, 0), arena_word(w, 1), arena_word(w, 2),
        {arena_word(w, 3), arena_word(w, 4), arena_word(w, 5)},
        arena_read_cards(arena_word(w, 6)), arena_read_cards(arena_word(w, 7)),
        arena_word(w, 8), arena_word(w, 9), arena_word(w, 10), arena_word(w, 11), arena_word(w, 12),
        arena_word(w, 13) != 0, arena_word(w, 14), arena_list(w, 15), arena_list(w, 16)};
    return view;
}

/* The forced bets of a hand, counted from 1. The last level stays for good. */
static inline arena_holdem_blinds arena_holdem_blinds_of(const arena_holdem_rules *rules,
                                                         uint64_t hand) {
    uint64_t level = hand > 0 && rules->level_hands > 0 ? (hand - 1) / rules->level_hands : 0;
    uint64_t last = rules->levels.count / 3 - 1;
    arena_words w = arena_slice(rules->levels, 3 * (level < last ? level : last), 3);
    arena_holdem_blinds blinds = {arena_word(w, 0), arena_word(w, 1), arena_word(w, 2)};
    return blinds;
}

/* What the whole table knows of the player in `seat`. */
static inline arena_holdem_player arena_holdem_player_at(const arena_holdem_view *view,
                                                         uint64_t seat) {
    arena_words w = arena_slice(view->players, seat * view->player_size, view->player_size);
    arena_holdem_player player = {
        arena_word(w, 0), arena_word(w, 1), arena_word(w, 2), arena_word(w, 3),
        arena_read_cards(arena_word(w, 4)),
        arena_word(w, 5), arena_word(w, 6), arena_slice(w, 7, 20)};
    return player;
}

/* How often `player` has done `deed` on `street` in this match. */
static inline uint64_t arena_holdem_count(const arena_holdem_player *player, uint64_t street,
                                          uint64_t deed) {
    return arena_word(player->counts, 5 * street + deed);
}

/* An action of this hand, the oldest at 0. Forced bets are none. */
static inline arena_holdem_event arena_holdem_event_at(const arena_holdem_view *view,
                                                       uint64_t index) {
    uint64_t word = arena_word(view->events, index);
    arena_holdem_event event = {word >> 8 & 0xFF, word >> 4 & 0xF, word & 0xF, word >> 16};
    return event;
}

/* The action that bets or raises to `total` for the street. */
static inline arena_action arena_holdem_raise_to(uint64_t total) {
    uint64_t largest = (uint64_t)1 << 53;
    return 2 + (total < largest ? total : largest);
}

/* The kinds of hand, from the worst. */
enum {
    ARENA_HIGH_CARD, ARENA_PAIR, ARENA_TWO_PAIR, ARENA_THREE_OF_A_KIND, ARENA_STRAIGHT, ARENA_FLUSH,
    ARENA_FULL_HOUSE, ARENA_FOUR_OF_A_KIND, ARENA_STRAIGHT_FLUSH
};

/* The chances of a hand at a showdown. */
typedef struct arena_equity {
    double win, tie; /* Of beating every opponent, and of sharing the best hand. */
    double share;    /* The expected share of the pot. */
} arena_equity;

/* Joins two lists for the arena to judge, or gives up the match if it cannot. */
static inline size_t arena_join_cards(arena_player *me, arena_cards hole, arena_cards board,
                                      uint8_t cards[14]) {
    me->failure = "judging a hand needs up to seven different cards, and arena 0.2 or later";
    if (hole.count > 7 || board.count > 7) return 0;
    memcpy(cards, hole.at, hole.count);
    memcpy(cards + hole.count, board.at, board.count);
    return (size_t)hole.count + board.count;
}

/* The worth of the best five cards: greater wins, and equals split. */
static inline uint32_t arena_hand_value(arena_player *me, arena_cards hole, arena_cards board) {
    const char *before = me->failure;
    uint8_t cards[14];
    uint32_t value = 0;
    size_t count = arena_join_cards(me, hole, board, cards);
    if (count > 0 && me->host->hand_value(cards, count, &value)) me->failure = before;
    return value;
}

/* The kind of hand that has this value, such as ARENA_FLUSH. */
static inline uint32_t arena_hand_category(uint32_t value) {
    return value >> 16;
}

/* Estimates the chances of two `hole` cards from `samples` random completions of `board`, each with
 * a random hand for each of up to 9 `opponents`. */
static inline arena_equity arena_holdem_equity(arena_player *me, arena_cards hole, arena_cards board,
                                               size_t opponents, uint32_t samples) {
    const char *before = me->failure;
    uint8_t cards[14];
    double chances[3] = {0, 0, 0};
    size_t count = arena_join_cards(me, hole, board, cards);
    if (count > 0 && hole.count == 2 &&
        me->host->equity(cards, count, opponents, samples, arena_random_bits(&me->rng), chances))
        me->failure = before;
    arena_equity equity = {chances[0], chances[1], chances[2]};
    return equity;
}

/* ---- "tree": Kuhn, Leduc and Gambit files. An action is its index in its information set. -----
 *
 * Nodes are numbered in pre-order from the root, 0. A draw is a move of chance. */

enum { ARENA_TREE_LEAF, ARENA_TREE_DECISION, ARENA_TREE_CHANCE };

typedef struct arena_tree_rules {
    uint64_t hands, seats;
    const char *title;
    arena_words players;                         /* Names, by seat. */
    arena_words nodes;                           /* For `arena_tree_node_at`. */
    arena_words set_seats, set_sizes, set_names; /* By set: who chooses, among how many, a name. */
    arena_words action_names;                    /* For `arena_tree_action_name`. */
    arena_words draw_sizes;                      /* By draw: how many results it has. */
    arena_words result_names, probabilities;     /* Those of each draw in turn. */
    arena_words payoffs, endings;                /* For `arena_tree_payoff` and `_first_alike`. */
} arena_tree_rules;

typedef struct arena_tree_view {
    uint64_t hands_played;
    bool is_over;  /* The hand has ended, as it has in `observe`. */
    uint64_t set;  /* Where this seat must choose, unless the hand is over. */
    uint64_t node; /* The first at which the hand may be, for all that this seat knows. */
    double my_total;
    double payoff; /* What the hand paid this seat, or 0 until it is over. */
} arena_tree_view;

typedef struct arena_tree_node {
    uint64_t kind;
    uint64_t index; /* Of the leaf, set or draw. */
    uint64_t child_count;
} arena_tree_node;

static inline arena_tree_rules arena_tree_read_rules(arena_words w) {
    arena_tree_rules rules = {
        arena_word(w, 1),  arena_name_count(arena_list(w, 3)), arena_name(arena_list(w, 2), 0),
        arena_list(w, 3),  arena_list(w, 4),  arena_list(w, 5), arena_list(w, 6),
        arena_list(w, 7),  arena_list(w, 8),  arena_list(w, 9), arena_list(w, 10),
        arena_list(w, 11), arena_list(w, 12), arena_list(w, 13)};
    return rules;
}

static inline arena_tree_view arena_tree_read_view(arena_words w) {
    arena_tree_view view = {arena_word(w, 0), arena_word(w, 1) == UINT64_MAX, arena_word(w, 1),
                            arena_word(w, 2), arena_real(w, 3),               arena_real(w, 4)};
    return view;
}

/* What happens at `node`. */
static inline arena_tree_node arena_tree_node_at(const arena_tree_rules *rules, uint64_t node) {
    uint64_t word = arena_word(rules->nodes, node);
    arena_tree_node at = {word & 0xFF, word >> 8, 0};
    if (at.kind == ARENA_TREE_DECISION) at.child_count = arena_word(rules->set_sizes, at.index);
    if (at.kind == ARENA_TREE_CHANCE) at.child_count = arena_word(rules->draw_sizes, at.index);
    return at;
}

/* Where an action or result leads from `node`. It passes over the subtrees before it, so a bot that
 * searches a large tree builds its own table in `enter`. */
static inline uint64_t arena_tree_child(const arena_tree_rules *rules, uint64_t node,
                                        uint64_t choice) {
    for (node++; choice > 0 && node < rules->nodes.count; node++)
        choice = choice - 1 + arena_tree_node_at(rules, node).child_count;
    return node;
}

/* The position of `choice` of the set or draw `index`, in a list that holds those of each in turn.
 * `sizes` is `set_sizes` or `draw_sizes`. */
static inline uint64_t arena_tree_slot(arena_words sizes, uint64_t index, uint64_t choice) {
    for (size_t i = 0; i < index && i < sizes.count; i++) choice += sizes.at[i];
    return choice;
}

/* The name of one of the actions of `set`. */
static inline const char *arena_tree_action_name(const arena_tree_rules *rules, uint64_t set,
                                                 arena_action action) {
    return arena_name(rules->action_names, arena_tree_slot(rules->set_sizes, set, action));
}

/* The chance of one of the results of `draw`. */
static inline double arena_tree_probability(const arena_tree_rules *rules, uint64_t draw,
                                            uint64_t result) {
    return arena_real(rules->probabilities, arena_tree_slot(rules->draw_sizes, draw, result));
}

/* What the leaf with the index `leaf` pays `seat`. */
static inline double arena_tree_payoff(const arena_tree_rules *rules, uint64_t leaf,
                                       uint64_t seat) {
    return arena_real(rules->payoffs, leaf * rules->seats + seat);
}

/* The node that the view of `seat` names when a hand ends at the leaf with the index `leaf`. */
static inline uint64_t arena_tree_first_alike(const arena_tree_rules *rules, uint64_t leaf,
                                              uint64_t seat) {
    return arena_word(rules->endings, leaf * rules->seats + seat);
}

/* ---- "onca": Jogo da Onca. Each legal range is one move. --------------------------------------
 *
 * Points count from 0 in reading order: a1 to e1, on to e5, then b6, c6, d6, a7, c7 and e7. */

/* Seats. */
enum { ARENA_JAGUAR, ARENA_DOGS };
/* Endings. The last two are draws. */
enum {
    ARENA_ONCA_IN_PLAY,
    ARENA_ONCA_CAPTURES,
    ARENA_ONCA_TRAPPED,
    ARENA_ONCA_REPETITION,
    ARENA_ONCA_PLY_LIMIT
};

typedef struct arena_onca_position {
    uint64_t dogs;   /* A bit for each point that holds one. */
    uint64_t jaguar; /* Its point. */
    uint64_t turn;   /* The seat to move. */
} arena_onca_position;

typedef struct arena_onca_rules {
    arena_onca_position start;   /* Before the random opening. */
    uint64_t opening;            /* The most plies of that. */
    uint64_t ply_limit;          /* After so many further plies the match is drawn. */
    uint64_t drawing_occurrence; /* The occurrence of a position that draws, or 0 if none does. */
} arena_onca_rules;

typedef struct arena_onca_view {
    arena_onca_position position;
    uint64_t ply;           /* Played since the opening. */
    arena_action last_move; /* 0 before the first. */
    uint64_t occurrence;    /* Of this position, this time included. */
    uint64_t ending;
    arena_words history; /* The positions since the latest capture, this one last. */
} arena_onca_view;

/* Reads a word of the history. Equal positions have equal words. */
static inline arena_onca_position arena_onca_read_position(uint64_t word) {
    arena_onca_position position = {word & UINT32_MAX, word >> 32 & 0xFF, word >> 40 & 1};
    return position;
}

static inline arena_onca_rules arena_onca_read_rules(arena_words w) {
    arena_onca_rules rules = {arena_onca_read_position(arena_word(w, 1)), arena_word(w, 2),
                              arena_word(w, 3), arena_word(w, 4)};
    return rules;
}

static inline arena_onca_view arena_onca_read_view(arena_words w) {
    arena_onca_view view = {arena_onca_read_position(arena_word(w, 0)), arena_word(w, 1),
                            arena_word(w, 2), arena_word(w, 3), arena_word(w, 4), arena_list(w, 5)};
    return view;
}

/* The points on a move's path: its start, then each on which the piece lands. */
static inline uint64_t arena_onca_path_length(arena_action move) {
    uint64_t length = 0;
    for (; move != 0; move >>= 8) length++;
    return length;
}

/* The point at `place` on a move's path, which must be below the path's length. */
static inline uint64_t arena_onca_path_point(arena_action move, uint64_t place) {
    return (move >> 8 * (place & 7) & 0xFF) - 1;
}

/* The dogs that a move jumps over, with a bit for each point. */
static inline uint64_t arena_onca_captures(arena_action move) {
    /* The den's points, at their places in a grid that is five wide. */
    static const uint64_t den[6] = {26, 27, 28, 30, 32, 34};
    uint64_t captures = 0;
    for (; move > 0xFF; move >>= 8) {
        uint64_t from = arena_onca_path_point(move, 0), to = arena_onca_path_point(move, 1);
        uint64_t a = from < 25 ? from : den[(from - 25) % 6], b = to < 25 ? to : den[(to - 25) % 6];
        uint64_t middle = (a + b) / 2;
        /* A jump keeps the parity of the file and rank. So does a step along rank 7. */
        if (a % 5 % 2 != b % 5 % 2 || a / 5 % 2 != b / 5 % 2 || middle == 31 || middle == 33) break;
        captures |= (uint64_t)1 << (middle < 25 ? middle : middle < 30 ? middle - 1 : 29);
    }
    return captures;
}

/* ---- "tactics": a fight on a grid. ------------------------------------------------------------ */

/* Terrain. A wall blocks movement and sight, and a hole only movement. */
enum { ARENA_FLOOR, ARENA_WALL, ARENA_HOLE };
/* Effects. Every character's ability 0 is a pass, and its ability 1 a step. */
enum { ARENA_EFFECT_PASS, ARENA_EFFECT_MOVE, ARENA_EFFECT_HEAL, ARENA_EFFECT_ATTACK };

/* `x` grows to the right and `y` downwards, from 0. */
typedef struct arena_cell {
    uint64_t x, y;
} arena_cell;

typedef struct arena_tactics_rules {
    bool is_raid;           /* Seat 0 must hold the centre. Otherwise a storm closes on both. */
    uint64_t action_points; /* Of a full turn. */
    uint64_t rounds;
    uint64_t storm_from, storm_closes, storm_damage;
    uint64_t raid_points, raid_radius;
    uint64_t width, height;                  /* The centre is at half of each, rounded down. */
    arena_words terrain;                     /* Row by row. */
    arena_words character_names, hit_points; /* By character. */
    arena_words ability_names;               /* These three are for `arena_tactics_ability_of`. */
    uint64_t ability_size;
    arena_words abilities;
} arena_tactics_rules;

typedef struct arena_tactics_ability {
    const char *name; /* NULL if there is no such ability. */
    uint64_t cost, min_range, max_range, effect;
    uint64_t amount;     /* The HP healed or taken. */
    uint64_t area;       /* How far from its target an attack reaches. */
    uint64_t push, pull; /* Cells by which it moves the enemy. */
    uint64_t slow;       /* Points that the enemy's next turn lacks. */
    bool needs_sight;
} arena_tactics_ability;

typedef struct arena_tactics_fighter {
    uint64_t character;
    arena_cell cell;
    uint64_t hp;
    uint64_t ap; /* What is left of this turn's action points, or what its next will have. */
} arena_tactics_fighter;

typedef struct arena_tactics_position {
    uint64_t turn, first_mover;        /* Seats: who is acting, and who opens each round. */
    uint64_t round;                    /* From 1. */
    uint64_t points;                   /* The raider's. */
    arena_tactics_fighter fighters[2]; /* By seat. */
} arena_tactics_position;

typedef struct arena_tactics_view {
    arena_tactics_position position, opening;
    arena_words orders; /* The actions of both seats that led from the opening to the position. */
} arena_tactics_view;

typedef struct arena_tactics_order {
    uint64_t ability;  /* A position among the actor's abilities. */
    arena_cell target; /* A pass aims at the actor's own cell. */
} arena_tactics_order;

static inline arena_cell arena_read_cell(uint64_t word) {
    arena_cell cell = {word & 0xFF, word >> 8 & 0xFF};
    return cell;
}

/* |dx| + |dy|, in which ranges and areas are measured. */
static inline uint64_t arena_cell_distance(arena_cell a, arena_cell b) {
    return (a.x > b.x ? a.x - b.x : b.x - a.x) + (a.y > b.y ? a.y - b.y : b.y - a.y);
}

static inline arena_tactics_rules arena_tactics_read_rules(arena_words w) {
    uint64_t width = arena_word(w, 9);
    arena_tactics_rules rules = {
        arena_word(w, 1) != 0, arena_word(w, 2), arena_word(w, 3), arena_word(w, 4),
        arena_word(w, 5), arena_word(w, 6), arena_word(w, 7), arena_word(w, 8),
        width, width > 0 ? arena_list(w, 10).count / width : 0,
        arena_list(w, 10), arena_list(w, 11), arena_list(w, 12), arena_list(w, 13),
        arena_word(w, 14), arena_list(w, 15)};
    return rules;
}

static inline arena_tactics_position arena_tactics_read_position(arena_words w) {
    arena_tactics_position position = {
        arena_word(w, 0), arena_word(w, 1), arena_word(w, 2), arena_word(w, 3),
        {{arena_word(w, 4), arena_read_cell(arena_word(w, 5)), arena_word(w, 6), arena_word(w, 7)},
         {arena_word(w, 8), arena_read_cell(arena_word(w, 9)), arena_word(w, 10),
          arena_word(w, 11)}}};
    return position;
}

static inline arena_tactics_view arena_tactics_read_view(arena_words w) {
    arena_tactics_view view = {arena_tactics_read_position(arena_slice(w, 0, 12)),
                               arena_tactics_read_position(arena_slice(w, 12, 12)),
                               arena_list(w, 24)};
    return view;
}

/* The ability at `index` among those of `character`. It searches the rules. */
static inline arena_tactics_ability arena_tactics_ability_of(const arena_tactics_rules *rules,
                                                             uint64_t character, uint64_t index) {
    uint64_t size = rules->ability_size, place = 0;
    arena_words w = arena_slice(rules->abilities, 0, size);
    while (w.count > 0 && (arena_word(w, 0) != character || index-- > 0))
        w = arena_slice(rules->abilities, ++place * size, size);
    arena_tactics_ability ability = {
        arena_name(rules->ability_names, place), arena_word(w, 1), arena_word(w, 2),
        arena_word(w, 3), arena_word(w, 4), arena_word(w, 5), arena_word(w, 6), arena_word(w, 7),
        arena_word(w, 8), arena_word(w, 9), arena_word(w, 10) != 0};
    return ability;
}

static inline arena_tactics_order arena_tactics_read_order(arena_action action) {
    arena_tactics_order order = {action >> 16, arena_read_cell(action)};
    return order;
}

/* The action that gives `order`. */
static inline arena_action arena_tactics_action(arena_tactics_order order) {
    return order.ability << 16 | order.target.y << 8 | order.target.x;
}

/* ---- "generic": every outside game. Each legal range is one action. --------------------------- */

typedef struct arena_generic_rules {
    const char *name; /* What the game calls itself. */
    const char *json; /* Its facts and settings. */
    uint64_t seats;
    double least_payoff, most_payoff;
    bool perfect_information;
    uint64_t step_budget; /* The steps ahead that safely fit in a move; a copy counts as three. */
} arena_generic_rules;

typedef struct arena_generic_view {
    const char *json;    /* What the game says that this seat sees. */
    arena_words actions; /* The legal ones. */
    arena_words names;   /* Theirs, in the same order, for `arena_name`. */
    arena_words result;  /* In `observe`, each seat's payoff, for `arena_real`. */
    /* A move in parts is asked for one part after another, each with its own legal actions. */
    const char *part;   /* The name of the part that is to be chosen now, or NULL for a whole move. */
    arena_words chosen; /* What this seat has chosen for the parts before it. */
    size_t part_count;  /* Of this move. A whole move has none. */
} arena_generic_view;

static inline arena_generic_rules arena_generic_read_rules(arena_words w) {
    arena_generic_rules rules = {
        arena_name(arena_list(w, 7), 0), arena_name(arena_list(w, 7), 1), arena_word(w, 1),
        arena_real(w, 2), arena_real(w, 3), arena_word(w, 4) != 0, arena_word(w, 6),
    };
    return rules;
}

static inline arena_generic_view arena_generic_read_view(arena_words w) {
    arena_generic_view view = {
        arena_name(arena_list(w, 0), 0), arena_list(w, 1), arena_list(w, 2), arena_list(w, 3),
        arena_name(arena_list(w, 6), 0), arena_list(w, 7), arena_list(w, 8).count / 3,
    };
    return view;
}

/* ==== 4. Modules ===============================================================================
 *
 * Nothing here is for a bot to call. It joins part 1 to docs/reference/module-interface.md. The exports
 * are weak, so that the linker takes them from one file, however many include this. */

#ifdef __wasm__

#define ARENA_IN(name) __attribute__((import_module("arena_v1"), import_name(#name))) arena_v1_##name
#define ARENA_OUT(name) __attribute__((weak, export_name("arena_v1_" #name))) arena_v1_##name

void ARENA_IN(answer)(const void *at, size_t length);
void ARENA_IN(refuse)(const char *at, size_t length);
void ARENA_IN(fail)(const char *at, size_t length);
void ARENA_IN(drew_chance)(int has_drawn);
int ARENA_IN(has_positions)(void);
arena_position ARENA_IN(copy)(arena_position from);
void ARENA_IN(restore)(arena_position into, arena_position from);
void ARENA_IN(release)(arena_position position);
uint64_t ARENA_IN(outlook)(arena_position position, uint64_t *at, size_t room);
double ARENA_IN(payoff)(arena_position position, size_t seat);
void ARENA_IN(play)(arena_position position, arena_action action, uint64_t seed);
uint32_t ARENA_IN(play_out)(arena_position position, uint32_t most, uint64_t seed);
size_t ARENA_IN(view)(arena_position position, size_t seat, uint64_t *at, size_t room);
uint32_t ARENA_IN(hand_value)(uint64_t cards);
int ARENA_IN(equity)(uint64_t cards, size_t opponents, uint32_t samples, uint64_t seed, double *at);

/* A strict standard hides these. */
int getentropy(void *at, size_t length);
void srandom(unsigned seed);
long random(void);
void srand48(long seed);
long lrand48(void);

typedef struct arena_room {
    uint64_t *at;
    size_t words;
} arena_room;

/* An instance has one entrant and one player. */
static struct {
    const arena_bot *bot;
    arena_entrant entrant;
    arena_player player;
    bool has_acted;
    uint64_t set_up_seed;
    arena_room input, view;
    arena_room *actions; /* By position. */
    size_t positions;
} arena_own;

static void arena_give_up(const char *reason) {
    if (reason) arena_v1_fail(reason, strlen(reason));
}

static void *arena_allocated(void *at) {
    if (!at) arena_give_up("it has no more memory");
    return at;
}

/* Returns whether it had to grow. */
static bool arena_make_room(arena_room *room, size_t words) {
    if (words <= room->words) return false;
    free(room->at);
    room->at = (uint64_t *)arena_allocated(malloc(words * sizeof(uint64_t)));
    room->words = words;
    return true;
}

/* ---- The host's table -------------------------------------------------------------------------- */

#define ARENA_CONTEXT __attribute__((unused)) void *context

static arena_position arena_host_copy(ARENA_CONTEXT, arena_position from) {
    return arena_v1_copy(from);
}

static void arena_host_restore(ARENA_CONTEXT, arena_position into, arena_position from) {
    arena_v1_restore(into, from);
}

static void arena_host_release(ARENA_CONTEXT, arena_position position) {
    arena_v1_release(position);
}

static arena_outlook arena_host_outlook(ARENA_CONTEXT, arena_position position) {
    /* The arena refuses a number that it has not given out. */
    size_t place = position & 0xFFFF;
    if (place >= arena_own.positions) {
        size_t old = arena_own.positions, size = sizeof(arena_room), count = 2 * place + 16;
        arena_own.actions = (arena_room *)arena_allocated(realloc(arena_own.actions, count * size));
        memset(arena_own.actions + old, 0, (count - old) * size);
        arena_own.positions = count;
    }
    arena_room *room = &arena_own.actions[place];
    uint64_t packed;
    do packed = arena_v1_outlook(position, room->at, room->words);
    while (arena_make_room(room, (size_t)(packed >> 32)));
    arena_outlook found = {
        (packed & 0x100) != 0, (packed & 0x200) != 0, (uint8_t)packed, {room->at, (size_t)(packed >> 32)}};
    return found;
}

static double arena_host_payoff(ARENA_CONTEXT, arena_position position, size_t seat) {
    return arena_v1_payoff(position, seat);
}

static void arena_host_play(ARENA_CONTEXT, arena_position position, uint64_t action, uint64_t seed) {
    arena_v1_play(position, action, seed);
}

static uint32_t arena_host_play_out(ARENA_CONTEXT, uint32_t position, uint32_t most, uint64_t seed) {
    return arena_v1_play_out(position, most, seed);
}

static arena_words arena_host_view(ARENA_CONTEXT, arena_position position, size_t seat) {
    arena_room *room = &arena_own.view;
    size_t count;
    do count = arena_v1_view(position, seat, room->at, room->words);
    while (arena_make_room(room, count));
    arena_words view = {room->at, count};
    return view;
}

/* No cards, if there are too many. */
static uint64_t arena_pack_cards(const uint8_t *cards, size_t count) {
    uint64_t word = 0;
    if (count > 7) return 0;
    memcpy(&word, cards, count);
    return word | (uint64_t)count << 56;
}

static bool arena_host_hand_value(const uint8_t *cards, size_t count, uint32_t *value) {
    uint32_t found = arena_v1_hand_value(arena_pack_cards(cards, count));
    if (found != UINT32_MAX) *value = found;
    return found != UINT32_MAX;
}

static bool arena_host_equity(const uint8_t *cards, size_t count, size_t opponents, uint32_t samples,
                              uint64_t seed, double chances[3]) {
    return arena_v1_equity(arena_pack_cards(cards, count), opponents, samples, seed, chances);
}

static const arena_host arena_imported_host = {
    sizeof(arena_host), arena_host_copy,       arena_host_restore, arena_host_release,
    arena_host_outlook, arena_host_payoff,     arena_host_play,    arena_host_play_out,
    arena_host_view,    arena_host_hand_value, arena_host_equity};

/* ---- The manifest ------------------------------------------------------------------------------ */

static void arena_say(const char *json) {
    arena_v1_answer(json, strlen(json));
}

/* Says `key` and then a string, or a list of the words in `text`. A NULL text leaves out both. */
static void arena_say_text(const char *key, const char *text, bool is_list) {
    if (!text) return;
    const char *gaps = is_list ? " ," : "";
    arena_say(key);
    arena_say(is_list ? "[\"" : "\"");
    for (text += strspn(text, gaps); *text; text++) {
        unsigned char byte = (unsigned char)*text;
        char escape[] = {'\\', 'u', '0', '0', (char)('0' + byte / 16), "0123456789abcdef"[byte % 16], 0};
        if (strchr(gaps, byte)) {
            text += strspn(text, gaps) - 1;
            if (text[1]) arena_say("\",\"");
        } else if (byte < ' ' || byte == '"' || byte == '\\') {
            arena_say(escape);
        } else {
            arena_v1_answer(text, 1);
        }
    }
    arena_say(is_list ? "\"]" : "\"");
}

static long long arena_whole(double real) {
    return real <= (double)INT64_MIN ? INT64_MIN : real >= (double)INT64_MAX ? INT64_MAX : (long long)real;
}

static void arena_say_param(const arena_param *param) {
    static const char *const types[] = {"integer", "real", "flag", "choice", "text", "file", "secret"};
    bool is_any = param->min == 0 && param->max == 0;
    double min = is_any || param->min < -__DBL_MAX__ ? -__DBL_MAX__ : param->min;
    double max = is_any || param->max > __DBL_MAX__ ? __DBL_MAX__ : param->max;
    char range[80];
    if (!(min <= max)) arena_give_up("a parameter needs a `min` that is at most its `max`");
    if (param->type == ARENA_INTEGER)
        snprintf(range, sizeof range, "{\"min\":%lld,\"max\":%lld", arena_whole(__builtin_ceil(min)),
                 arena_whole(__builtin_floor(max)));
    else
        snprintf(range, sizeof range, "{\"min\":%.17g,\"max\":%.17g", min, max);
    arena_say(range);
    arena_say_text(",\"name\":", param->name, false);
    arena_say_text(",\"about\":", param->about, false);
    arena_say_text(",\"type\":", param->type - 1 < ARENA_COUNT(types) ? types[param->type - 1] : NULL, false);
    arena_say_text(",\"default\":", param->default_value, false);
    arena_say_text(",\"options\":", param->options, true);
    if (param->flags & ARENA_OPTIONAL) arena_say(",\"optional\":true");
    arena_say(param->flags & ARENA_NO_GENE ? ",\"evolve\":[0,0]}" : "}");
}

void ARENA_OUT(manifest)(void) {
    const arena_library *library = arena_c_library();
    arena_say("{\"bots\":[");
    for (const arena_bot *bot = library->bots; bot < library->bots + library->bot_count; bot++) {
        if (!bot->act) arena_give_up("one of its bots has no `act`");
        if (!bot->params != !bot->param_count) arena_give_up("a bot needs both `params` and `param_count`");
        arena_say(bot == library->bots ? "{\"params\":[" : ",{\"params\":[");
        for (size_t i = 0; i < bot->param_count; i++) {
            if (i > 0) arena_say(",");
            arena_say_param(&bot->params[i]);
        }
        arena_say("]");
        arena_say_text(",\"name\":", bot->name, false);
        arena_say_text(",\"about\":", bot->about, false);
        arena_say_text(",\"games\":", bot->games, true);
        arena_say_text(",\"version\":", library->version, false);
        arena_say("}");
    }
    arena_say("]}");
}

/* ---- Playing ----------------------------------------------------------------------------------- */

static void arena_seed_libc(uint64_t seed) {
    srand((unsigned)seed);
    srandom((unsigned)seed);
    srand48((long)(seed >> 32));
}

/* It runs before the bot's own constructors. Seeding is not yet drawing, and a trap must lose no
 * output. */
__attribute__((weak, constructor(101))) void arena_v1_prepare_libc(void) {
    setvbuf(stdout, NULL, _IONBF, 0);
    getentropy(&arena_own.set_up_seed, sizeof arena_own.set_up_seed);
    arena_seed_libc(arena_own.set_up_seed);
    arena_v1_drew_chance(0);
}

uint64_t *ARENA_OUT(buffer)(size_t words) {
    arena_make_room(&arena_own.input, words);
    return arena_own.input.at;
}

void ARENA_OUT(enter)(size_t words) {
    arena_words entry = {arena_own.input.at, words}, names = arena_list(entry, 0);
    arena_words list = arena_list(entry, 3), values = arena_list(entry, 4);
    size_t size = (size_t)arena_word(entry, 2), count = list.count / size;
    /* The entrant points into the buffer, and so keeps it. */
    memset(&arena_own.input, 0, sizeof arena_own.input);
    arena_argument *arguments = (arena_argument *)arena_allocated(calloc(count + 1, sizeof *arguments));
    for (size_t i = 0; i < count; i++) {
        arena_words w = arena_slice(list, i * size, size);
        arena_argument argument = {arena_name(names, 2 + i), (const char *)(values.at + w.at[0]),
                                   (size_t)w.at[1], (int64_t)w.at[2], arena_real(w, 3)};
        arguments[i] = argument;
    }
    arena_entrant entrant = {
        sizeof entrant, arena_name(names, 0), arena_name(names, 1), arena_list(entry, 1), arguments, count, NULL,
        {(double)entry.at[5] / 1e9, (double)entry.at[6] / 1e9, (double)entry.at[7] / 1e9,
         (double)entry.at[8] / 1e9, entry.at[9]}};
    arena_own.entrant = entrant;
    arena_own.bot = arena_c_library()->bots;
    while (strcmp(arena_own.bot->name, entrant.bot) != 0) arena_own.bot++;
    const char *refusal = arena_own.bot->enter ? arena_own.bot->enter(&arena_own.entrant) : NULL;
    if (refusal) arena_v1_refuse(refusal, strlen(refusal));

    long next[] = {rand(), random(), lrand48()};
    arena_seed_libc(arena_own.set_up_seed);
    if (next[0] != rand() || next[1] != random() || next[2] != lrand48()) arena_v1_drew_chance(1);
}

uint32_t ARENA_OUT(start)(size_t seat, uint64_t a, uint64_t b, uint64_t c, uint64_t d) {
    const arena_bot *bot = arena_own.bot;
    arena_limits limits = arena_own.entrant.limits;
    double all = limits.bank > 0 ? limits.bank : limits.match_time;
    void *state = bot->state_size ? arena_allocated(calloc(1, bot->state_size)) : NULL;
    arena_player player = {sizeof player, &arena_own.entrant,   seat, {{a, b, c, d}}, state,
                           NULL,          &arena_imported_host, NULL, __builtin_fmin(limits.move_time, all)};
    arena_own.player = player;
    arena_seed_libc(b);
    const char *refusal = bot->start ? bot->start(&arena_own.player) : NULL;
    if (refusal) arena_v1_refuse(refusal, strlen(refusal));
    else arena_give_up(arena_own.player.failure);
    return 0;
}

arena_action ARENA_OUT(act)(size_t words, size_t ranges, uint64_t nanoseconds) {
    arena_player *me = &arena_own.player;
    arena_words view = {arena_own.input.at, words};
    arena_legal legal = {(const arena_range *)(view.at + words), ranges};
    if (!arena_own.has_acted && arena_v1_has_positions()) me->context = me;
    arena_own.has_acted = true;
    me->time_left = (double)nanoseconds / 1e9;
    arena_action action = arena_own.bot->act(me, view, legal);
    arena_give_up(me->failure);
    return action;
}

uint32_t ARENA_OUT(observe)(size_t words) {
    arena_words view = {arena_own.input.at, words};
    if (!arena_own.bot->observe) return 0;
    arena_own.bot->observe(&arena_own.player, view);
    arena_give_up(arena_own.player.failure);
    return 1;
}

uint32_t ARENA_OUT(extension)(size_t length, __attribute__((unused)) size_t id_length) {
    const arena_bot *bot = arena_own.bot;
    const char *bytes = (const char *)arena_own.input.at;
    arena_bytes input = {bytes, length}, output = {NULL, 0};
    bool is_known = bot->extension && bot->extension(&arena_own.player, bytes + length, input, &output);
    arena_give_up(arena_own.player.failure);
    if (is_known && output.at) arena_v1_answer(output.at, output.count);
    return is_known;
}

void ARENA_OUT(finish)(void) {
    if (arena_own.bot->finish) arena_own.bot->finish(&arena_own.player);
    arena_give_up(arena_own.player.failure);
}

#endif

#ifdef __cplusplus
}
#endif

#endif
