// Write a bot for the arena in JavaScript, for Node 18 or later.
// SPDX-License-Identifier: MIT OR Apache-2.0
//
//     const arena = require("./arena_bot.js");
//
//     class Copycat extends arena.Bot {
//       static games = ["ipd"];
//
//       act(view, legal) {
//         return view.last ? view.last.theirs : legal[0];
//       }
//     }
//
//     arena.run(Copycat);
//
// Save that as copycat/bot.js, with this file beside it. Then: arena league ipd ./copycat tft
//
// Only `act` may be async. Whatever the bot prints goes to stderr, and is kept if the match has a
// fault. To repeat a match from its transcript: ARENA_TRANSCRIPT=match.jsonl node inspect bot.js

"use strict";

const { Console } = require("node:console");
const fs = require("node:fs");
const path = require("node:path");

const PROTOCOL = 1;

const HAS_PARTS = "; in a move with parts, `legal` is an object with an array of actions for each";

/**
 * What a bot is told as a match begins.
 * @typedef {object} Setup
 * @property {string} game
 * @property {string} family The games of one family have the same kind of rules and views.
 * @property {string[]} tags Further names of the game, such as `2x2` or `perfect-information`.
 * @property {number} seat Counted from 0.
 * @property {number} seats
 * @property {string} role Its side or character, or empty if the game has none.
 * @property {number} seed
 * @property {any} rules
 * @property {Limits | null} limits Null if the arena states none.
 * @property {Record<string, any>} params The value of each parameter. A file's is a Buffer.
 */

/**
 * A parameter. One with no default is required. A secret is text that the arena neither stores nor
 * shows, such as the key to a service.
 * @typedef {object} Param
 * @property {"integer" | "real" | "flag" | "choice" | "text" | "secret" | "file"} type
 * @property {string} [about]
 * @property {number | boolean | string} [default]
 * @property {number} [min]
 * @property {number} [max]
 * @property {string[]} [options]
 */

/** @typedef {{move_time_ms: number, match_time_ms: number, memory: number}} Limits */
/** @typedef {{left_ms: number, increment_ms: number}} Clock */

/**
 * The names of the legal actions, as an array. If the game gives a move in parts, such as an order
 * for each unit, it is an object of such arrays: `{scout: ["stay", "north"], tank: ["stay"]}`.
 * @typedef {any} Legal
 */

/**
 * The name of an action, or for a move in parts an object of names: `{scout: "north", tank: "stay"}`.
 * @typedef {string | Record<string, string>} Move
 */

/** A transcript has no answer to a question. */
class NoAnswer extends Error {}

/** Throw it in the constructor to decline a game's settings. */
class Refusal extends Error {}

/** Says why a text is no legal move. If it leaves `act`, the bot forfeits. */
class Illegal extends Error {}

/** A `RemoteBot` throws it in `act` if its service fails. That is no fault, and it is asked again. */
class Unavailable extends Error {
  /**
   * @param {string} reason
   * @param {{retryAfter?: number, lasting?: boolean}} [options] The seconds to wait at least. If the
   *   trouble is `lasting`, as with a wrong key, the arena stops.
   */
  constructor(reason, { retryAfter, lasting = false } = {}) {
    super(reason);
    this.retryAfter = retryAfter;
    this.lasting = lasting;
  }
}

/** A seeded generator: SplitMix64. */
class Rng {
  #state;

  /** @param {number} seed */
  constructor(seed) {
    this.#state = BigInt(seed);
  }

  /** Returns a number from 0 up to, but not including, 1. */
  random() {
    let bits = (this.#state = BigInt.asUintN(64, this.#state + 0x9e3779b97f4a7c15n));
    bits = BigInt.asUintN(64, (bits ^ (bits >> 30n)) * 0xbf58476d1ce4e5b9n);
    bits = BigInt.asUintN(64, (bits ^ (bits >> 27n)) * 0x94d049bb133111ebn);
    return Number((bits ^ (bits >> 31n)) >> 11n) / 2 ** 53;
  }

  /**
   * Returns a whole number from 0 up to, but not including, `bound`.
   * @param {number} bound
   */
  below(bound) {
    return Math.floor(this.random() * bound);
  }

  /**
   * @template T
   * @param {readonly T[]} items
   */
  choice(items) {
    if (items.length === undefined) throw new Error(`choice() takes an array${HAS_PARTS}`);
    return items[this.below(items.length)];
  }

  /**
   * Shuffles in place.
   * @param {unknown[]} items
   */
  shuffle(items) {
    for (let last = items.length - 1; last > 0; last--) {
      const other = this.below(last + 1);
      [items[last], items[other]] = [items[other], items[last]];
    }
  }
}

/** The player of one match. Each match gets a new one. */
class Bot {
  /**
   * The games, families or tags that it plays, each perhaps with a side, as in `onca/jaguar`.
   * Empty means all, as does `any`.
   * @type {string[]}
   */
  static games = [];

  /**
   * Its parameters, by name. Their values are in `setup.params`.
   * @type {Record<string, Param>}
   */
  static params = {};

  /** Set it if the bot thinks by the clock, so that its matches cannot be repeated. */
  static clocked = false;

  /**
   * Clear it if the same seed does not make the bot play the same way. The arena then never runs it
   * except to play.
   */
  static repeatable = true;

  /** Set it to use `briefing`. */
  static briefed = false;

  /** @param {Setup} setup */
  constructor(setup) {
    this.setup = setup;
    /** The bot's own chance, which the match's seed repeats. */
    this.rng = new Rng(setup.seed);
  }

  /**
   * Returns the name of an action, or an object with one for each part of the move.
   * @param {any} _view What the bot's seat can see.
   * @param {Legal} _legal The first is the most passive.
   * @returns {Move | Promise<Move>}
   */
  act(_view, _legal) {
    throw new Error("a bot needs a method act(view, legal)");
  }

  /**
   * Sees how a round, hand or game ended.
   * @param {any} _view
   */
  observe(_view) {}

  /**
   * Learns its payoff, once the match has been played to its end.
   * @param {number} _payoff
   */
  matchOver(_payoff) {}

  /**
   * Returns the match in words, during `act`.
   * @returns {{rules: string, history: string, position: string, actions: string}}
   */
  briefing() {
    const { briefing } = deciding("briefing").message;
    if (!briefing) throw new Error("briefing() needs `static briefed = true` in the class");
    return briefing;
  }

  /**
   * Returns the legal move that `text` spells out, during `act`, or else throws `Illegal`.
   * @param {string} text A move in parts is written as JSON.
   * @returns {Move}
   */
  readMove(text) {
    const { move, reason } = deciding("readMove").ask({ ask: "read", text: sendable(text) });
    if (move === undefined) throw new Illegal(reason);
    return move;
  }

  /**
   * Adds a paragraph to the note that is stored with this move. No opponent sees it.
   * @param {string} text
   */
  addNote(text) {
    const { told } = deciding("addNote");
    told.note = sendable(told.note ? `${told.note}\n\n${text}` : text);
  }

  /**
   * Counts what this move has taken.
   * @param {Record<string, number>} amounts Such as `{calls: 1, tokens: 250}`.
   */
  addAmounts(amounts) {
    const total = (deciding("addAmounts").told.amounts ??= {});
    for (const [name, amount] of Object.entries(amounts)) {
      if (!(amount >= 0 && amount <= 1e15)) {
        throw new Error(`an amount is from 0 to 1e15, unlike ${name}=${amount}`);
      }
      total[name] = (total[name] ?? 0) + Number(amount);
    }
  }

  /** Returns the bot's time as this call of `act` began, or null if the match has no clock. */
  clock() {
    return deciding("clock").clock;
  }

  /**
   * Returns a copy of the present position, to look ahead in. It lasts until `act` returns.
   * Only a game of perfect information has one.
   */
  position() {
    const now = deciding("position");
    if (!now.setup.tags.includes("perfect-information")) {
      throw new Error(`position() needs a game of perfect information, unlike ${now.setup.game}`);
    }
    now.present ??= now.ask({ ask: "status", position: 0 });
    return new Position(now, { status: now.present, users: 1 });
  }

  /**
   * Judges the best hand among up to seven cards, during `act`. The greater `value` wins.
   * @param {string[]} cards Such as `["Ts", "5h"]`.
   * @returns {{value: number, category: string}}
   */
  handValue(cards) {
    const now = atPoker("handValue", cards);
    if (cards.length > 7) throw new Error(`a hand has up to 7 cards, not ${cards.length}`);
    return now.ask({ ask: "hand_value", cards });
  }

  /**
   * Estimates how two hole cards fare at a showdown with random hands, during `act`.
   * @param {string[]} hole
   * @param {string[]} board
   * @returns {{win: number, tie: number, share: number}} `share` is of the pot.
   */
  equity(hole, board, opponents = 1, samples = 1000) {
    const now = atPoker("equity", [...hole, ...board]);
    if (hole.length !== 2 || board.length > 5) {
      throw new Error("equity() takes 2 hole cards, and a board of up to 5");
    }
    if (!isWithin(opponents, 1, 9) || !isWithin(samples, 1, 1_000_000)) {
      throw new Error("equity() takes 1 to 9 opponents, and 1 to 1,000,000 samples");
    }
    return now.ask({ ask: "equity", hole, board, opponents, samples });
  }
}

/**
 * A bot that asks a service for its moves, which are slow and may cost money. The arena plays many
 * of its matches at once, keeps each move as it comes, and holds it to a budget. A move counts as one
 * call, unless `addAmounts` gives the `calls`.
 */
class RemoteBot extends Bot {
  /** Bots with the same one share its limit on calls at once. By default each class has its own. */
  service = "";

  /**
   * Is called in place of `act` for a move that is already made, as after an interrupt.
   * @param {any} _view
   * @param {Legal} _legal
   * @param {Move} _move
   * @param {string} _note
   */
  recall(_view, _legal, _move, _note) {}

  /**
   * Tells `addAmounts` what `act` would likely take, and must not ask the service.
   * @param {any} _view
   * @param {Legal} _legal
   * @returns {Record<string, number> | void} The most that the move could take.
   */
  estimate(_view, _legal) {}
}

/**
 * Within the length of an answer, and without half a surrogate pair, which is no JSON.
 * @param {unknown} given
 */
function sendable(given) {
  const text = String(given);
  const short = text.length < 40_000 ? text : text.slice(0, 20_000) + text.slice(-20_000);
  return Buffer.from(short).toString();
}

/**
 * One of the arena's positions, which never changes. It is forgotten with its last user.
 * @typedef {object} Held
 * @property {{position: number, to_act?: number[], legal: Legal[], result?: number[]}} status
 * @property {number} users
 */

/** A position to play on. Its chance is drawn afresh, and says nothing of the real dice. */
class Position {
  #decision;
  /** @type {Held | null} */
  #held;

  /**
   * @param {Decision} owner
   * @param {Held} held
   */
  constructor(owner, held) {
    this.#decision = owner;
    this.#held = held;
  }

  /** Returns one seat, several for simultaneous moves, or none once the game is over. */
  toAct() {
    return [...(this.#live().status.to_act ?? [])];
  }

  /**
   * Names the seat's actions, as `act` gets them. It has none unless it is to act.
   * @param {number} [seat] It may be left out if only one is to act.
   * @returns {Legal}
   */
  legal(seat) {
    const { to_act: seats, legal } = this.#live().status;
    const own = (seats && legal[seats.indexOf(seat ?? this.#mover())]) ?? [];
    return Array.isArray(own) ? [...own] : structuredClone(own);
  }

  /**
   * Moves on.
   * @param {Move | Record<number, Move | null>} actions The move of the one seat to act, or an
   *   object or array of moves by seat.
   */
  play(actions) {
    const { position, to_act: seats, legal } = this.#live().status;
    if (!seats) throw new Error("the game is over in this position");
    // Parts may have numbers for names, but only a move by seat has objects in it.
    const isParts =
      seats.length === 1 &&
      !Array.isArray(legal[0]) &&
      Object.values(actions).every((it) => typeof it === "string");
    /** @type {any} */
    const chosen = isParts || typeof actions === "string" ? { [this.#mover()]: actions } : actions;
    const bySeat = new Array(this.#decision.setup.seats).fill(null);
    seats.forEach((seat, index) => {
      bySeat[seat] = chosen[seat];
      if (!isLegal(bySeat[seat], legal[index])) {
        const [wanted, given] = [legal[index], chosen[seat]].map((it) => JSON.stringify(it));
        const how = Array.isArray(legal[index]) ? "one" : "an action for each part";
        throw new Error(`seat ${seat} must play ${how} of ${wanted}, not ${given}`);
      }
    });
    for (const [seat, action] of Object.entries(chosen)) {
      if (action && !seats.includes(Number(seat))) throw new Error(`seat ${seat} is not to act`);
    }
    this.#advance({ ask: "play", position, actions: bySeat });
  }

  /** Plays random actions to the end, far faster than `play` can, and returns the result. */
  playOut() {
    const { position, result } = this.#live().status;
    if (!result) this.#advance({ ask: "play_out", position });
    return this.result();
  }

  /** Returns each seat's payoff, once the game is over. */
  result() {
    const { result } = this.#live().status;
    if (!result) throw new Error("the game is not over in this position");
    return [...result];
  }

  /**
   * Returns what `act` would see.
   * @param {number} [seat] It may be left out if only one is to act.
   */
  view(seat = this.#mover()) {
    const { position } = this.#live().status;
    if (!isWithin(seat, 0, this.#decision.setup.seats - 1)) {
      throw new Error(`there is no seat ${seat}`);
    }
    return this.#decision.ask({ ask: "view", position, seat }).view;
  }

  /** Returns an independent position. It costs next to nothing. */
  copy() {
    const held = this.#live();
    held.users++;
    return new Position(this.#decision, held);
  }

  /** Frees it before `act` returns. A bot may hold 65,535 positions at once. */
  release() {
    if (this.#held && --this.#held.users === 0 && this.#held.status.position !== 0) {
      this.#decision.unused.push(this.#held.status.position);
    }
    this.#held = null;
  }

  #live() {
    if (this.#decision !== decision) {
      throw new Error("a position lasts only until act() returns; call position() again");
    }
    if (!this.#held) throw new Error("this position has been released");
    return this.#held;
  }

  #mover() {
    const seats = this.toAct();
    if (seats.length !== 1) {
      throw new Error(`say which seat is meant, since those to act are [${seats}]`);
    }
    return seats[0];
  }

  /** @param {object} question */
  #advance(question) {
    // If no copy shares the old position, this question forgets it, and the arena plays in place.
    this.release();
    this.#held = { status: this.#decision.ask(question), users: 1 };
  }
}

/**
 * @param {any} move
 * @param {Legal} legal
 */
function isLegal(move, legal) {
  if (Array.isArray(legal)) return legal.includes(move);
  const parts = Object.keys(legal);
  const hasAll = Object.keys(move ?? {}).length === parts.length;
  return hasAll && parts.every((part) => legal[part].includes(move[part]));
}

/** One call of `act`, during which the arena answers questions. */
class Decision {
  /** @type {any} */
  present = null;
  /** @type {number[]} */
  unused = [];
  /** @type {{note?: string, amounts?: Record<string, number>}} */
  told = {};

  /**
   * @param {Setup} setup
   * @param {any} message
   */
  constructor(setup, message) {
    this.setup = setup;
    this.message = message;
    /** @type {Clock | null} */
    this.clock = message.clock ?? null;
  }

  /** @param {object} question */
  ask(question) {
    const forget = this.unused.splice(0);
    if (!transcript) send(forget.length > 0 ? { ...question, forget } : question);
    const answer = receive() ?? process.exit(1);
    if (answer.type) putBack = answer;
    const isAsked = (/** @type {[string, unknown]} */ [field, value]) =>
      JSON.stringify(answer.asked[field]) === JSON.stringify(value);
    if (!answer.type && (!answer.asked || Object.entries(question).every(isAsked))) return answer;
    throw new NoAnswer(
      "the transcript has no answer to this question: the match ended here, or the bot asked " +
        "something else in it",
    );
  }
}

/** @type {Decision | null} */
let decision = null;

/** @param {string} method */
function deciding(method) {
  if (!decision) throw new Error(`${method}() works only during act()`);
  return decision;
}

/**
 * @param {string} method
 * @param {string[]} cards
 */
function atPoker(method, cards) {
  const now = deciding(method);
  if (now.setup.family !== "holdem") throw new Error(`${method}() works only in holdem`);
  if (new Set(cards.filter((card) => /^[2-9TJQKA][cdhs]$/.test(card))).size !== cards.length) {
    throw new Error(`cards must be distinct, and listed as in ["Ts", "5h"], not [${cards}]`);
  }
  return now;
}

/**
 * @param {number} number
 * @param {number} least
 * @param {number} most
 */
function isWithin(number, least, most) {
  return Number.isInteger(number) && least <= number && number <= most;
}

/**
 * Plays matches until the arena has no more.
 * @param {typeof Bot} kind The bot's class.
 */
async function run(kind) {
  /** @type {Bot | null} */
  let player = null;
  const setupFacts = isUnderArena ? { setup_chance: hasDrawn } : {};
  for (let message; (message = receive()) !== null; ) {
    // A transcript's answer to a question that was not asked this time.
    if (!message.type) continue;
    let answer = {};
    try {
      if (message.type === "start") {
        player = null;
        player = start(kind, message);
        const omit = player.observe === Bot.prototype.observe ? ["observe"] : [];
        const [clocked, repeatable] = [kind.clocked, kind.repeatable].map(Boolean);
        const briefed = kind.briefed === true || undefined;
        const service = player instanceof RemoteBot ? player.service || kind.name : undefined;
        answer = { clocked, repeatable, omit, briefed, service, ...setupFacts };
      } else if (message.type === "act" && player) {
        decision = new Decision(player.setup, message);
        let action = player.act(message.view, message.legal);
        if (action instanceof Promise) action = await action;
        if (Array.isArray(message.legal) ? typeof action !== "string" : !action) {
          const hint = Array.isArray(message.legal) ? "" : HAS_PARTS;
          throw new Error(`act() must return the name of an action, not ${action}${hint}`);
        }
        answer = { action };
      } else if (message.type === "recall" && player instanceof RemoteBot) {
        decision = new Decision(player.setup, message);
        player.recall(message.view, message.legal, message.action, message.note);
      } else if (message.type === "estimate" && player instanceof RemoteBot) {
        decision = new Decision(player.setup, message);
        answer = { most: player.estimate(message.view, message.legal) };
      } else if (message.type === "observe") {
        player?.observe(message.view);
      } else if (message.type === "end") {
        // A bot may use that name for something else.
        const hasMethod = typeof player?.matchOver === "function" && player.matchOver.length === 1;
        if (hasMethod && typeof message.payoff === "number") player?.matchOver(message.payoff);
        player = null;
      } else if (message.type === "describe" && process.env.ARENA_GAME_PROTOCOL) {
        answer = { refuse: "this is a bot, not a game; the game comes first" };
      } else if (message.type === "describe") {
        answer = { params: declared(kind).map(([name, it]) => ({ ...it, name })) };
      }
    } catch (error) {
      answer = failure(error, message.type);
    }
    if (decision) Object.assign(answer, decision.told);
    decision = null;
    send(message.type === "start" || message.type === "end" ? withFiles(answer) : answer);
  }
}

/**
 * The answer to a message of this `type` for which the bot has thrown `error`.
 * @param {unknown} error
 * @param {string} type
 */
function failure(error, type) {
  if (error instanceof Illegal) return { illegal: sendable(error.message) };
  if (error instanceof Unavailable) {
    const { message, retryAfter, lasting } = error;
    return { unavailable: sendable(message), retry_after: Number(retryAfter), lasting };
  }
  if (transcript && !(error instanceof NoAnswer)) throw error;
  const refuses = error instanceof Refusal && type === "start";
  return refuses ? { refuse: error.message } : { error: report(error) };
}

/**
 * @param {typeof Bot} kind
 * @param {any} message
 */
function start(kind, message) {
  const { protocol, game, family, seat, seats, role, seed, rules } = message;
  if (protocol !== PROTOCOL) throw new Refusal(`it speaks protocol ${PROTOCOL}, not ${protocol}`);
  const [tags, limits, games] = [message.tags ?? [], message.limits ?? null, [kind.games].flat()];
  const names = ["any", game, family, ...tags].flatMap((name) => [name, `${name}/${role}`]);
  if (games.length > 0 && !names.some((name) => games.includes(name))) {
    throw new Refusal(`it plays only ${games.join(", ")}`);
  }
  /** @type {Setup["params"]} */
  const params = {};
  for (const [name, param] of declared(kind)) {
    const value = message.params?.[name] ?? param.default;
    if (value === undefined) throw new Refusal(`it needs a value for \`${name}\``);
    params[name] = param.type === "file" ? Buffer.from(value, "base64") : value;
  }
  seedMathRandom(seed + 1);
  return new kind({ game, family, tags, seat, seats, role, seed, rules, limits, params });
}

/**
 * The parameters of a class, which may keep data of its own under the same name.
 * @param {typeof Bot} kind
 */
function declared(kind) {
  return Object.entries(kind.params ?? {}).filter(([, it]) => it?.type);
}

/**
 * Prints the stack, and sums it up with the innermost line that is the bot's own.
 * @param {unknown} error
 */
function report(error) {
  console.error(error);
  const stack = error instanceof Error ? (error.stack ?? "") : "";
  const isOwn = (/** @type {string} */ line) =>
    /^\s+at .*:\d+:\d+\)?$/.test(line) && !line.includes(__filename) && !line.includes("node:");
  const place = stack.split("\n").find(isOwn)?.replace(/:\d+\)?$/, "");
  return place ? `${String(error)} (at ${path.basename(place)})` : String(error);
}

// Chance

let globalRng = new Rng(0);
let hasDrawn = false;

/** @param {number} seed */
function seedMathRandom(seed) {
  globalRng = new Rng(seed);
  Math.random = drawGlobally;
}

/** It is always the same function, since a bot may keep `Math.random` in a variable. */
function drawGlobally() {
  hasDrawn = true;
  return globalRng.random();
}

// The files that the bot uses, so that the arena can tell when one has changed

/** @typedef {"code" | "read" | "written"} Use */

/** Of the mebibyte that an answer may have. The rest waits for the next report. */
const LONGEST_REPORT = 500_000;

/** @type {[Use, string][]} */
const unreported = [];
const noted = new Set();

/**
 * @param {Use} use
 * @param {unknown} file
 */
function note(use, file) {
  if (typeof file !== "string") return;
  // JSON cannot hold half of a surrogate pair, which this mends as `fs` does.
  const absolute = Buffer.from(path.resolve(file)).toString();
  if (!noted.has(use + absolute)) unreported.push([use, absolute]);
  noted.add(use + absolute);
}

function watchFiles() {
  /** @param {unknown} flags */
  const writes = (flags) =>
    typeof flags === "number" ? flags & 3 : typeof flags === "string" && /[wa+]/.test(flags);
  /** @type {Record<string, (...given: unknown[]) => void>} */
  const watchers = {
    readFileSync: (file) => note("read", file),
    openSync: (file, flags) => note(writes(flags) ? "written" : "read", file),
    writeFileSync: (file) => note("written", file),
    appendFileSync: (file) => note("written", file),
    renameSync: (_from, to) => note("written", to),
  };
  for (const [sync, watch] of Object.entries(watchers)) {
    const plain = sync.replace("Sync", "");
    /** @type {[object, string][]} */
    const forms = [[fs, sync], [fs, plain], [fs.promises, plain]];
    for (const [owner, name] of forms) {
      const call = Reflect.get(owner, name);
      const watched = (/** @type {unknown[]} */ ...given) => (watch(...given), call(...given));
      Reflect.set(owner, name, watched);
    }
  }
}

/**
 * Adds the files that have been used since it was last called.
 * @param {object} answer
 */
function withFiles(answer) {
  if (isUnderArena) for (const file of Object.keys(require.cache)) note("code", file);
  /** @type {Partial<Record<Use, string[]>>} */
  const files = {};
  for (let room = LONGEST_REPORT, next; room > 0 && (next = unreported.pop()); ) {
    const [use, file] = next;
    if (use !== "read" || !noted.has(`code${file}`)) (files[use] ??= []).push(file);
    room -= Buffer.byteLength(JSON.stringify(file)) + 1;
  }
  return Object.keys(files).length > 0 ? { ...answer, files } : answer;
}

// The streams

const chunk = Buffer.alloc(65536);
let unread = Buffer.alloc(0);

/** A message that was read in place of an answer. @type {any} */
let putBack = null;

/** Returns the next message, or null if the arena has gone. */
function receive() {
  if (putBack) {
    const message = putBack;
    putBack = null;
    return message;
  }
  let end;
  while ((end = unread.indexOf("\n")) < 0) {
    const count = patiently(() => fs.readSync(input, chunk, 0, chunk.length, null));
    if (count === 0) return null;
    unread = Buffer.concat([unread, chunk.subarray(0, count)]);
  }
  const line = unread.toString("utf8", 0, end);
  unread = unread.subarray(end + 1);
  return JSON.parse(line);
}

/** @param {object} message */
function send(message) {
  const line = Buffer.from(`${JSON.stringify(message)}\n`);
  for (let sent = 0; sent < line.length; ) sent += patiently(() => fs.writeSync(1, line, sent));
}

/**
 * Waits for a stream that Node has made non-blocking, as it does once `process.stdin` is touched.
 * @param {() => number} transfer
 */
function patiently(transfer) {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      const { code } = /** @type {{code?: string}} */ (error);
      if (code === "EOF") return 0;
      if (code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

const isUnderArena = "ARENA_SEED" in process.env;
if (isUnderArena) {
  seedMathRandom(Number(process.env.ARENA_SEED));
  watchFiles();
}

// A transcript in a file leaves stdin to a debugger.
const transcript = isUnderArena ? undefined : process.env.ARENA_TRANSCRIPT;
const input = transcript ? fs.openSync(transcript, "r") : 0;
if (transcript) seedMathRandom((putBack = receive())?.setup_seed ?? 0);

// Stdout is kept for the protocol from the moment that this file is loaded.
Object.defineProperty(process, "stdout", { get: () => process.stderr });
Object.assign(globalThis, { console: new Console(process.stderr) });

module.exports = { Bot, Illegal, Position, Refusal, RemoteBot, Rng, Unavailable, run };
