"use strict";

const arena = require("./arena_bot.js");

/**
 * Guesses this bot's payoff in an unfinished game. A better guess makes a better bot.
 * @param {arena.Position} position
 * @param {arena.Setup} setup
 */
function evaluate(position, setup) {
  // What you know of the game goes here: `position.view(setup.seat)` shows the position.
  const [least, most] = setup.rules.payoffs ?? [0, 0];
  return (least + most) / 2;
}

// The search: alpha-beta, one level deeper each time, until its steps run out. It takes every other
// seat to play against this one, and rolls any dice once for each action that it tries.

// For one move. Counting steps, and not time, lets a match be repeated.
const STEPS = 2000;
const SAMPLES = 20;

class MyBot extends arena.Bot {
  static games = ["crosses"];

  steps = 0;
  /** Whether a deeper search would see more. */
  cutShort = false;

  /**
   * The moves to try. One in parts has too many combinations, so those are sampled.
   * @param {arena.Legal} legal
   * @returns {arena.Move[]}
   */
  moves(legal) {
    if (Array.isArray(legal)) return legal;
    const sample = () => Object.keys(legal).map((part) => [part, this.rng.choice(legal[part])]);
    return Array.from({ length: SAMPLES }, () => Object.fromEntries(sample()));
  }

  /**
   * @param {any} view
   * @param {arena.Legal} offered
   */
  act(view, offered) {
    const legal = this.moves(offered);
    this.rng.shuffle(legal); // So that chance decides between equals.
    const position = this.position();
    let best = legal[0];
    // A slow game, or a short move time, allows fewer.
    this.steps = Math.min(STEPS, this.setup.rules.step_budget ?? STEPS);
    this.cutShort = legal.length > 1;
    for (let depth = 0; this.cutShort; depth++) {
      this.cutShort = false;
      let alpha = -Infinity;
      // The best so far goes first, so that half a level is still of use.
      for (const action of new Set([best, ...legal])) {
        const chosen = { [this.setup.seat]: action };
        const value = this.valueAfter(position, chosen, depth, alpha, Infinity);
        if (this.steps < 0) return best;
        if (value > alpha) [alpha, best] = [value, action];
      }
    }
    return best;
  }

  /**
   * What the `chosen` actions lead to for this bot, looking `depth` more actions ahead. It means
   * nothing if the steps are below 0 afterwards.
   * @param {arena.Position} from
   * @param {Record<number, arena.Move>} chosen
   * @param {number} depth
   * @param {number} alpha
   * @param {number} beta
   * @returns {number}
   */
  valueAfter(from, chosen, depth, alpha, beta) {
    this.steps -= 4; // A copy counts as three.
    if (this.steps < 0) return 0;
    const me = this.setup.seat;
    const position = from.copy();
    try {
      // Seats that act at once choose in turn here, and the step is played after the last.
      if (position.toAct().every((seat) => seat in chosen)) {
        position.play(chosen);
        chosen = {};
      }
      const waiting = position.toAct().filter((seat) => !(seat in chosen));
      if (waiting.length === 0) return position.result()[me];
      const seat = waiting.includes(me) ? me : waiting[0];
      const legal = position.legal(seat);
      this.steps -= Math.floor(Object.keys(legal).length / 10); // A long list takes time to arrive.
      if (depth === 0) {
        this.cutShort = true;
        return evaluate(position, this.setup);
      }
      for (const action of this.moves(legal)) {
        const more = { ...chosen, [seat]: action };
        const value = this.valueAfter(position, more, depth - 1, alpha, beta);
        if (seat === me) alpha = Math.max(alpha, value);
        else beta = Math.min(beta, value);
        if (alpha >= beta || this.steps < 0) break;
      }
      return seat === me ? alpha : beta;
    } finally {
      position.release();
    }
  }
}

arena.run(MyBot);
