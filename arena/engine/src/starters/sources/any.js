"use strict";

const arena = require("./arena_bot.js");

/** Plays knowing only what is legal. */
class MyBot extends arena.Bot {
  static games = ["{{game}}"];

  /**
   * @param {any} view What this seat can see.
   * @param {string[]} legal The first action is the most passive.
   */
  act(view, legal) {
    return this.rng.random() < 0.5 ? this.rng.choice(legal) : legal[0];
  }
}

arena.run(MyBot);
