
// Steps through recorded matches. The address holds the match, the move and the seat that is watched.

/** @typedef {{id: string, names: string[], results: Result[], unit: string, film: string}} Replay */

const STEP_MS = 700;
/** Browsers limit how often an address may change. */
const ADDRESS_MS = 350;

/** Each seat's lead over the match, with a tick at each key moment. @param {Frame[]} frames @param {Moment[]} moments */
function timelineOf(frames, moments) {
  const last = Math.max(1, frames.length - 1);
  const stride = Math.ceil(frames.length / 300);
  const samples = frames.flatMap((frame, index) => (index % stride === 0 || index === last ? [{ index, leads: leadsAt(frame) }] : []));
  const reach = Math.max(1e-9, ...samples.map(({ leads }) => Math.max(0, ...leads.map(Math.abs))));
  const lines = leadsAt(frames[frames.length - 1]).map((_, seat) => {
    const points = samples.map(({ index, leads }) => `${(100 * index) / last},${50 - (45 * (leads[seat] ?? 0)) / reach}`);
    return svg("polyline", { points: points.join(" "), class: paintOf(seat) });
  });
  const ticks = moments.map(({ index }) => svg("path", { d: `M${(100 * index) / last} 0v100` }));
  return [...ticks, ...lines];
}

/** @param {HTMLElement} section */
function mountViewer(section) {
  /** @type {Replay[]} */
  const replays = dataOf(section);
  const [picker, momentPicker, seatPicker, speed, earlier, back, play, forward, later, share] =
    ["match", "moment", "seat", "speed", "earlier", "back", "play", "forward", "later", "share"].map((name) => one(`[name=${name}]`, section));
  const [slider, counter, timeline] = ["input", "output", ".timeline svg"].map((selector) => one(selector, section));
  /** @type {{replay: Replay, film: Film, seat: number | null, frames: Frame[], bounds: Bounds, moments: Moment[]}} */
  let shown;
  let [index, timer, pendingAddress, addressDue, loads] = [0, 0, 0, 0, 0];

  function address() {
    const parts = new URLSearchParams(picker ? { match: shown.replay.id } : {});
    parts.set("move", String(index));
    if (shown.seat !== null) parts.set("seat", String(shown.seat));
    return `#${parts}`;
  }

  /** Changes the address at once, or as soon as it may. */
  function keepAddress() {
    clearTimeout(pendingAddress);
    const wait = addressDue - performance.now();
    if (wait > 0) return void (pendingAddress = setTimeout(keepAddress, wait));
    addressDue = performance.now() + ADDRESS_MS;
    history.replaceState(null, "", address());
  }

  /** @param {number} wanted */
  function show(wanted) {
    const { replay, film, frames, bounds, moments } = shown;
    const last = frames.length - 1;
    index = Math.max(0, Math.min(last, Math.trunc(wanted) || 0));
    const isOver = index === last && !film.is_cut;
    showFrame(section, { names: replay.names, frames, index, bounds, results: isOver ? replay.results : undefined });
    if (index === last && film.is_cut) one(".latest", section).append(` The rest is too long to show. To see it: arena replay FILE ${replay.id}`);
    slider.value = index;
    counter.value = `${index} / ${last}`;
    momentPicker.selectedIndex = moments.findIndex((moment) => moment.index === index) + 1;
    back.ariaDisabled = earlier.ariaDisabled = index === 0;
    forward.ariaDisabled = later.ariaDisabled = index === last;
    share.textContent = "Copy link";
    if (index === last) pause();
  }

  /** @param {Replay} replay @param {number | null} wantedSeat @param {number} move */
  async function load(replay, wantedSeat, move) {
    const turn = ++loads;
    pause();
    const film = shown?.replay === replay ? shown.film : await unpack(replay.film);
    if (turn !== loads) return;
    const seat = film.has_seats && wantedSeat !== null && wantedSeat in replay.names ? wantedSeat : null;
    const frames = framesOf(film, seat);
    const moments = momentsOf(frames, replay.names, film.forfeits);
    shown = { replay, film, seat, frames, moments, bounds: boundsOf(film.parts.filter((part) => part.shape)) };

    if (picker) picker.selectedIndex = replays.indexOf(replay);
    seatPicker.replaceChildren(new Option("Spectator's view"), ...replay.names.map((name) => new Option(`As ${name} sees it`)));
    seatPicker.selectedIndex = (seat ?? -1) + 1;
    seatPicker.hidden = !film.has_seats;
    const options = moments.map(({ index, what }) => new Option(`${frames[index].scene.round ?? `Move ${index}`}: ${what}`));
    momentPicker.replaceChildren(new Option("Key moments…"), ...options);
    momentPicker.hidden = moments.length === 0;
    const rounds = new Set(frames.map(({ scene }) => scene.round));
    const noun = (frames[frames.length - 1].scene.round ?? "").replace(/[\d\s]+$/, "").toLowerCase();
    earlier.hidden = later.hidden = rounds.size < 2 || rounds.size === frames.length;
    earlier.title = earlier.ariaLabel = `Previous ${noun}`;
    later.title = later.ariaLabel = `Next ${noun}`;
    timeline.setAttribute("viewBox", "0 0 100 100");
    timeline.setAttribute("preserveAspectRatio", "none");
    timeline.replaceChildren(...timelineOf(frames, moments));
    slider.max = frames.length - 1;
    section.dataset.shows = replay.id;
    show(move);
  }

  function pause() {
    clearTimeout(timer);
    timer = 0;
    play.textContent = "Play";
  }

  /** @param {number} move */
  function go(move) {
    pause();
    show(move);
    keepAddress();
  }

  /** @param {number} move */
  function run(move) {
    timer = setTimeout(() => run(index + 1), STEP_MS / speed.value);
    play.textContent = "Pause";
    show(move);
    keepAddress();
  }

  /** The first frame of the next round, or of this or the previous one. @param {1 | -1} way */
  function roundStart(way) {
    const round = (/** @type {number} */ at) => shown.frames[at]?.scene.round;
    let at = index + way;
    while (at > 0 && at < shown.frames.length && round(at) && round(at) === round(at - 1)) at += way;
    return at;
  }

  /** An address that names no move, such as that of a section, leaves the viewer as it is. */
  function follow() {
    const parts = new URLSearchParams(location.hash.slice(1));
    const isNamed = parts.has("move") || parts.has("match");
    if (shown && !isNamed) return;
    clearTimeout(pendingAddress);
    const replay = replays.find(({ id }) => id === parts.get("match")) ?? replays[0];
    load(replay, parts.has("seat") ? Number(parts.get("seat")) : null, Number(parts.get("move"))).then(() => {
      if (isNamed && picker) section.scrollIntoView();
    });
  }

  const toggle = () => (timer ? pause() : run((index + 1) % shown.frames.length));
  if (picker) picker.onchange = () => load(replays[picker.selectedIndex], null, 0).then(keepAddress);
  seatPicker.onchange = () => load(shown.replay, seatPicker.selectedIndex > 0 ? seatPicker.selectedIndex - 1 : null, index).then(keepAddress);
  momentPicker.onchange = () => go(shown.moments[momentPicker.selectedIndex - 1]?.index ?? index);
  slider.oninput = () => go(slider.valueAsNumber);
  back.onclick = () => go(index - 1);
  forward.onclick = () => go(index + 1);
  earlier.onclick = () => go(roundStart(-1));
  later.onclick = () => go(roundStart(1));
  play.onclick = toggle;
  // A button that kept the focus after a click would take the space bar.
  section.tabIndex = -1;
  for (const button of [back, forward, earlier, later]) button.onpointerup = () => section.focus({ preventScroll: true });
  share.onclick = async () => {
    history.replaceState(null, "", address());
    // Only a page on HTTPS or on this machine has a clipboard.
    try {
      await navigator.clipboard.writeText(location.href);
      share.textContent = "Copied";
    } catch {
      prompt("The link to this move", location.href);
    }
  };

  /** The keys work wherever the focus is, while the viewer is on the screen and no other control wants them. */
  addEventListener("keydown", (event) => {
    const target = /** @type {Element} */ (event.target);
    const { top, bottom } = section.getBoundingClientRect();
    const isOwn = section.contains(target);
    const isElsewhere = bottom < 80 || top > innerHeight - 80 || target.matches?.("input, select, .wide, .bracket");
    if (!shown || event.altKey || event.metaKey || event.ctrlKey || (!isOwn && isElsewhere)) return;
    /** @type {Record<string, () => void>} */
    const keys = {
      ArrowLeft: () => go(event.shiftKey ? roundStart(-1) : index - 1),
      ArrowRight: () => go(event.shiftKey ? roundStart(1) : index + 1),
      ...(isOwn || !picker ? { Home: () => go(0), End: () => go(Infinity) } : {}),
      ...(target.matches?.("button, select, summary") ? {} : { " ": toggle }),
    };
    if (!(event.key in keys)) return;
    event.preventDefault();
    keys[event.key]();
  });
  addEventListener("hashchange", follow);
  follow();
}

mounts.push(["[data-viewer]", mountViewer]);
