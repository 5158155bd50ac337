
// A person's game against a bot. `docs/reference/server.md` gives the requests.

/** @typedef {{number: number, actions: string[], ranges: [string, string][], is_cut: boolean}} Turn */

/** With more actions than this, they are chosen on the board or typed. */
const MOST_BUTTONS = 24;
const PACE_MS = 450;

/**
 * The spots that each action names, in order. A number is never part of a longer one.
 * @param {string[]} actions
 * @param {Spot[]} spots
 * @returns {Map<string, string[]>}
 */
function pathsOf(actions, spots) {
  const names = [...new Set(spots.map(({ name }) => name))].sort((a, b) => b.length - a.length);
  const pattern = (/** @type {string} */ name) =>
    (/^\d/.test(name) ? "(?<!\\d)" : "") + name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&") + (/\d$/.test(name) ? "(?!\\d)" : "");
  const anySpot = new RegExp(names.map(pattern).join("|") || "(?!)", "g");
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
  const paths = pathsOf(turn.actions, spots);
  const pathOf = (/** @type {string} */ action) => paths.get(action) ?? [];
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
      const state = next.has(name) ? "open" : clicked.includes(name) ? "chosen" : "idle";
      const spot = layer.appendChild(rectangle(at, [0.92 * size[0], 0.92 * size[1]], `spot ${state}`, 0.2));
      spot.dataset.name = name;
      spot.onclick = () => narrow(state === "open" ? [...clicked, name] : state === "idle" && starts.has(name) ? [...given, name] : given);
    }

    const isCrowded = left.length > MOST_BUTTONS;
    const listed = isCrowded ? left.filter((action) => pathOf(action).length === clicked.length).slice(0, MOST_BUTTONS) : left;
    const controls = one(".actions", section);
    controls.replaceChildren(
      ...listed.map((action) => element("button", { onclick: () => act(action) }, action)),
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
    one(".prompt", section).textContent = next.size > 0 ? "Your move: click the board or an action." : "Your move.";
  }
  narrow(given);
}

/** @param {HTMLElement} section */
function mountPlay(section) {
  const [bot, seat, start, leave] = ["bot", "seat", "start", "leave"].map((name) => one(`[name=${name}]`, section));
  const [setup, notice, theatre, words, actions] = [".setup", ".notice", ".theatre", ".prompt", ".actions"].map((selector) => one(selector, section));
  /** The game that is shown, which a reload goes back to. */
  let game = sessionStorage.getItem(location.pathname);

  /** @param {string} method @param {string} path @param {object} [body] */
  async function request(method, path, body) {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch(`api/play${path}`, { method, ...(body && { headers, body: JSON.stringify(body) }) });
    const answer = await response.json();
    if (!response.ok) throw new Error(answer.error);
    return answer;
  }

  /** @param {unknown} [error] */
  function tell(error) {
    notice.hidden = !error;
    notice.textContent = error instanceof TypeError ? "The server does not answer." : error instanceof Error ? error.message : "";
  }

  /** @param {string | null} id */
  function enter(id) {
    game = id;
    if (id) sessionStorage.setItem(location.pathname, id);
    else sessionStorage.removeItem(location.pathname);
    setup.hidden = id !== null;
    leave.hidden = id === null;
    actions.replaceChildren();
    words.textContent = "";
  }

  /** Shows the game's frames as they come, and asks for each move, until it is over or left. @param {string} id */
  async function follow(id) {
    /** @type {Frame[]} */
    const frames = [];
    let [next, bounds] = [0, union([])];
    while (game === id) {
      const state = await request("GET", `/${id}?from=${next}`);
      const show = (/** @type {Result[] | undefined} */ results) =>
        showFrame(section, { names: state.names, frames, index: frames.length - 1, bounds, results });
      for (const [index, frame] of state.frames.entries()) {
        if (game !== id) return;
        frames.push(frame);
        bounds = union([bounds, boundsOf(frame.scene.shapes)]);
        theatre.hidden = false;
        // Only the latest few are shown one by one.
        const toCome = state.frames.length - 1 - index;
        if (toCome > (next === 0 ? 0 : 12)) continue;
        show(undefined);
        const endsRound = toCome > 0 && state.frames[index + 1].scene.round !== frame.scene.round;
        if (toCome > 0) await new Promise((resume) => setTimeout(resume, endsRound ? 3 * PACE_MS : PACE_MS));
      }
      next = state.next;
      if (game !== id) return;
      if (state.error) throw new Error(state.error);
      if (state.results) {
        if (frames.length > 0) show(state.results);
        enter(null);
        words.textContent = "The game is over.";
        start.textContent = "Play again";
      } else if (state.turn) {
        await move(id, state.turn, show(undefined), spotsOf(frames[frames.length - 1].scene));
      }
    }
  }

  /** Ends once the server has taken a move. @param {string} id @param {Turn} turn @param {SVGElement} picture @param {Spot[]} spots */
  function move(id, turn, picture, spots) {
    return new Promise((done) => {
      offer(section, picture, spots, turn, async (action) => {
        theatre.inert = true;
        try {
          await request("POST", `/${id}`, { turn: turn.number, action });
          every(".spot", picture).forEach((spot) => spot.remove());
          actions.replaceChildren();
          words.textContent = "The bot is thinking…";
          tell();
          done(undefined);
        } catch (error) {
          tell(error);
        }
        theatre.inert = false;
      });
    });
  }

  /** @param {Promise<string>} opening */
  async function play(opening) {
    let id = null;
    start.disabled = true;
    tell();
    try {
      enter((id = await opening));
      start.disabled = false;
      words.textContent = "The bot is getting ready…";
      await follow(id);
    } catch (error) {
      start.disabled = false;
      if (game !== id) return;
      enter(null);
      tell(error);
    }
  }

  start.onclick = () => play(request("POST", "", { bot: bot.value, seat: seat.selectedIndex }).then((answer) => answer.game));
  leave.onclick = () => {
    request("DELETE", `/${game}`).catch(() => {});
    enter(null);
    tell();
    theatre.hidden = true;
  };
  // This tells the server that the page is still open.
  setInterval(() => game && request("GET", `/${game}`).catch(() => {}), 10_000);
  if (game) play(Promise.resolve(game));
}

mounts.push(["[data-play]", mountPlay]);
