
// A person's game against a bot. `docs/reference/server.md` gives the requests.

/** @typedef {{number: number, actions: string[], labels: Record<string, string>, ranges: [string, string][], is_cut: boolean, part: {name: string, number: number, count: number} | null, seconds_left: number}} Turn */
/** @typedef {{names: string[], seat: number, frames: Frame[], next: number, turn: Turn | null, results: Result[] | null, error: string | null}} GameState */

/** With more actions than this, they are chosen on the board or typed. */
const MOST_BUTTONS = 24;
const PACE_MS = 450;
/** So many of the latest frames are shown one by one. */
const MOST_PACED = 12;
/** The wait before a failed request is tried again, and between requests while the person thinks. */
const ASK_AGAIN_MS = 2000;
/** The server answers within 20 s, even if it has no news. */
const PATIENCE_MS = 30_000;
const THINKING = "The bot is thinking…";

/**
 * The spots that each action names, in order. A number is never part of a longer one.
 * @param {string[]} actions
 * @param {Spot[]} spots
 * @param {boolean} isPart whether they are for a part of a move, where a unit `a` is not named by `stay`
 * @returns {Map<string, string[]>}
 */
function pathsOf(actions, spots, isPart) {
  const names = [...new Set(spots.map(({ name }) => name))].sort((a, b) => b.length - a.length);
  const pattern = (/** @type {string} */ name) =>
    (/^\d/.test(name) ? "(?<!\\d)" : "") + name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&") + (/\d$/.test(name) ? "(?!\\d)" : "");
  const alone = (/** @type {string} */ name) =>
    isPart && /^\p{L}+$/u.test(name) ? `(?<!\\p{L})${name}(?!\\p{L})` : pattern(name);
  const anySpot = new RegExp(names.map(alone).join("|") || "(?!)", "gu");
  return new Map(actions.map((action) => [action, [...(action.match(anySpot) ?? [])]]));
}

/** A field for the number in actions from `first` to `last`. @param {string[]} range @param {(action: string) => void} act */
function rangeControls([first, last], act) {
  const [[, verb, min], [, , max]] = [first, last].map((name) => /^(.*?)(\d*)$/.exec(name) ?? []);
  const slider = element("input", { type: "range", min, max, value: min, ariaLabel: `${verb}amount` });
  const amount = element("input", { type: "number", min, max, value: min, ariaLabel: `${verb}amount` });
  slider.oninput = () => (amount.value = slider.value);
  amount.oninput = () => (slider.value = amount.value);
  const button = element("button", { onclick: () => act(verb + amount.value) }, verb.trim());
  amount.onkeydown = ({ key }) => void (key === "Enter" && button.click());
  return element("div", { className: "amount" }, slider, amount, button);
}

/**
 * Offers a turn's actions as buttons, and on the picture. Each click there narrows them down.
 * @param {Element} section
 * @param {SVGElement} picture
 * @param {Spot[]} spots
 * @param {Turn} turn
 * @param {(action: string) => void} act
 */
function offer(section, picture, spots, turn, act) {
  const paths = pathsOf(turn.actions, spots, turn.part !== null);
  const pathOf = (/** @type {string} */ action) => paths.get(action) ?? [];
  const labels = new Map(Object.entries(turn.labels));
  const layer = picture.appendChild(svg("g"));
  // Where every move starts from the same spot, that needs no click.
  const first = pathOf(turn.actions[0])[0];
  const given = turn.actions.every((action) => pathOf(action).length > 1 && pathOf(action)[0] === first) ? [first] : [];

  /** @param {string[]} clicked */
  function narrow(clicked) {
    const left = turn.actions.filter((action) => clicked.every((name, at) => pathOf(action)[at] === name));
    const hasClicked = clicked.length > given.length;
    if (hasClicked && left.length === 1 && pathOf(left[0]).length === clicked.length) return act(left[0]);
    const [next, starts] = [left.map((action) => pathOf(action)[clicked.length]), turn.actions.map((action) => pathOf(action)[given.length])]
      .map((names) => new Set(names));
    layer.replaceChildren();
    for (const { name, at, size } of spots) {
      const state = next.has(name) ? "open" : clicked.includes(name) || name === turn.part?.name ? "chosen" : "idle";
      const spot = layer.appendChild(rectangle(at, [0.92 * size[0], 0.92 * size[1]], `spot ${state}`, 0.2));
      spot.dataset.name = name;
      spot.onclick = () => narrow(state === "open" ? [...clicked, name] : state === "idle" && starts.has(name) ? [...given, name] : given);
    }

    const isCrowded = left.length > MOST_BUTTONS;
    const listed = isCrowded ? left.filter((action) => pathOf(action).length === clicked.length).slice(0, MOST_BUTTONS) : left;
    const controls = one(".actions", section);
    controls.replaceChildren(
      ...listed.map((action) => element("button", { onclick: () => act(action) }, labels.get(action) ?? action)),
      ...turn.ranges.map((range) => rangeControls(range, act)),
    );
    if (isCrowded || turn.is_cut) {
      const known = element("datalist", { id: "actions" }, ...left.map((action) => new Option(action)));
      const typed = element("input", { type: "search", placeholder: `Or type: ${left[left.length - 1]}`, ariaLabel: "Your action" });
      typed.setAttribute("list", known.id);
      typed.onkeydown = ({ key }) => void (key === "Enter" && act(typed.value));
      controls.append(typed, known);
    }
    next.delete(/** @type {any} */ (undefined));
    const what = turn.part ? `Your move for ${turn.part.name} (${turn.part.number} of ${turn.part.count})` : "Your move";
    one(".prompt", section).textContent = next.size > 0 ? `${what}: click the board or an action.` : `${what}.`;
  }
  narrow(given);
}

/** A request about games. @param {string} method @param {string} path @param {object} [body] */
function askAboutPlay(method, path, body) {
  const content = body && { headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  return askServer(`api/play${path}`, { method, signal: AbortSignal.timeout(PATIENCE_MS), ...content });
}

/**
 * The server has the game, and this page only shows it. So the game is given up only when the server says that it is
 * over, or the person leaves it.
 * @param {HTMLElement} section
 */
function mountPlay(section) {
  const [bot, seat, start, leave] = ["bot", "seat", "start", "leave"].map((name) => one(`[name=${name}]`, section));
  const [setup, notice, theatre, words, actions, clock] =
    [".setup", ".notice", ".theatre", ".prompt", ".actions", ".clock"].map((selector) => one(selector, section));
  /**
   * The game that is shown. `offered` and `answered` are the numbers of the latest such turns.
   * @typedef {{id: string, frames: Frame[], next: number, bounds: Bounds, offered: number, answered: number}} Sitting
   * @type {Sitting | null}
   */
  let sitting = null;
  /** When the move that is offered must be made. @type {number | null} */
  let deadline = null;
  let wake = () => {};
  /** Waits until it is time to ask again, or for `wake`. */
  const rest = () => new Promise((resume) => setTimeout((wake = () => resume(undefined)), ASK_AGAIN_MS));

  /** @param {string | null} [text] */
  function tell(text) {
    notice.hidden = !text;
    notice.textContent = text ?? "";
  }

  function showClock() {
    const seconds = Math.max(0, Math.round(((deadline ?? 0) - Date.now()) / 1000));
    clock.textContent = deadline === null ? "" : `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")} left for this move`;
    clock.classList.toggle("short", seconds < 60);
  }

  /** Takes back the offer of a move. @param {string} text what is said instead */
  function withdraw(text) {
    every(".spot", section).forEach((spot) => spot.remove());
    actions.replaceChildren();
    words.textContent = text;
    theatre.inert = false;
    deadline = null;
    showClock();
  }

  /** Shows a game, to which a reload will come back, or ends that. @param {string | null} id */
  function enter(id) {
    sitting = id === null ? null : { id, frames: [], next: 0, bounds: union([]), offered: 0, answered: 0 };
    if (id === null) sessionStorage.removeItem(location.pathname);
    else sessionStorage.setItem(location.pathname, id);
    setup.hidden = id !== null;
    leave.hidden = id === null;
    tell();
    withdraw(id === null ? "" : "The bot is getting ready…");
    if (!sitting) return;
    every(".plates, .scene, .latest, .log", section).forEach((part) => part.replaceChildren());
    theatre.hidden = false;
    follow(sitting);
  }

  /** @param {Sitting} own @param {GameState} state @param {Result[]} [results] */
  const show = ({ frames, bounds }, { names }, results) => showFrame(section, { names, frames, index: frames.length - 1, bounds, results });

  /** Shows a game's news as it comes, until the game is over or another is shown. @param {Sitting} own */
  async function follow(own) {
    let hasFailed = false;
    while (sitting === own) {
      const { answer, refusal, status } = await askAboutPlay("GET", `/${own.id}?from=${own.next}`);
      if (sitting !== own) return;
      if (status === 404) return finish(own, "The server no longer has this game.");
      if (refusal || hasFailed) tell(refusal && `${refusal} Your game is kept, and this page goes on trying.`);
      hasFailed = Boolean(refusal);
      const isIdle = hasFailed || (await takeIn(own, answer));
      if (isIdle) await rest();
    }
  }

  /** Returns whether the game waits for the person. @param {Sitting} own @param {GameState} state */
  async function takeIn(own, state) {
    const { frames, turn, results, error } = state;
    const due = turn && Date.now() + 1000 * turn.seconds_left;
    // A move may have been taken although its answer was lost, or have been made in another tab.
    if (own.offered > own.answered && turn?.number !== own.offered) markAnswered(own, own.offered);
    for (const [index, frame] of frames.entries()) {
      own.frames.push(frame);
      own.bounds = union([own.bounds, boundsOf(frame.scene.shapes)]);
      const toCome = frames.length - 1 - index;
      if (toCome > (own.next === 0 ? 0 : MOST_PACED)) continue;
      show(own, state);
      if (toCome === 0) break;
      const endsRound = frames[index + 1].scene.round !== frame.scene.round;
      await new Promise((resume) => setTimeout(resume, endsRound ? 3 * PACE_MS : PACE_MS));
      if (sitting !== own) return false;
    }
    if (own.next === 0 && state.next > 0) words.textContent = THINKING;
    own.next = state.next;
    if (results || error) {
      finish(own, error);
      if (results) showResults(own, state, results);
    }
    if (!turn || turn.number <= own.answered) return false;
    if (turn.number > own.offered) {
      own.offered = turn.number;
      offer(section, show(own, state), spotsOf(own.frames[own.frames.length - 1].scene), turn, (action) => send(own, turn, action));
      deadline = due;
      showClock();
    }
    return true;
  }

  /** @param {Sitting} own @param {Turn} turn @param {string} action */
  async function send(own, turn, action) {
    theatre.inert = true;
    const { refusal } = await askAboutPlay("POST", `/${own.id}`, { turn: turn.number, action });
    if (sitting !== own || turn.number <= own.answered) return;
    theatre.inert = false;
    if (refusal) tell(refusal);
    else markAnswered(own, turn.number);
    wake();
  }

  /** @param {Sitting} own @param {number} turn */
  function markAnswered(own, turn) {
    own.answered = turn;
    tell();
    withdraw(THINKING);
  }

  /** @param {Sitting} own @param {string | null} reason why there are no results */
  function finish(own, reason) {
    enter(null);
    tell(reason);
    theatre.hidden = own.frames.every(({ scene }) => scene.shapes.length === 0) && reason !== null;
    words.textContent = "The game is over.";
    start.textContent = "Play again";
    if (reason) notice.scrollIntoView({ block: "nearest" });
  }

  /** @param {Sitting} own @param {GameState} state @param {Result[]} results */
  function showResults(own, state, results) {
    if (own.frames.length > 0) show(own, state, results);
    const { place } = results[state.seat];
    const isShared = results.filter((result) => result.place === place).length > 1;
    if (place && results.length > 2) words.textContent = `You finish ${isShared ? "joint " : ""}${nth(place)} of ${results.length}.`;
  }

  start.onclick = async () => {
    start.disabled = true;
    const { answer, refusal } = await askAboutPlay("POST", "", { bot: bot.value, seat: seat.selectedIndex });
    start.disabled = false;
    if (refusal) tell(refusal);
    else enter(answer.game);
  };
  leave.onclick = () => {
    askAboutPlay("DELETE", `/${sitting?.id}`);
    enter(null);
    theatre.hidden = true;
  };
  setInterval(showClock, 1000);
  document.addEventListener("visibilitychange", () => wake());
  // A page that the browser has kept for Back knows nothing of what has happened since.
  addEventListener("pageshow", ({ persisted }) => {
    const id = sessionStorage.getItem(location.pathname) ?? sitting?.id;
    if (persisted && id) enter(id);
  });
  enter(sessionStorage.getItem(location.pathname));
}

mounts.push(["[data-play]", mountPlay]);
