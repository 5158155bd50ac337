"use strict";

const arena = require("./arena_bot.js");

/** Plays knowing only what is legal. */
class MyBot extends arena.Bot {
  static games = ["{{game}}"];

  /**
   * @param {any} view What this seat can see.
   * @param {arena.Legal} legal
   */
  act(view, legal) {
    if (Array.isArray(legal)) return this.choose(view, legal);
    // A move in parts needs an action for each.
    const parts = Object.keys(legal);
    return Object.fromEntries(parts.map((part) => [part, this.choose(view, legal[part])]));
  }

  /**
   * @param {any} view
   * @param {string[]} legal The first action is the most passive.
   */
  choose(view, legal) {
    return this.rng.random() < 0.5 ? this.rng.choice(legal) : legal[0];
  }
}

arena.run(MyBot);
