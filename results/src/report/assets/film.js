
// Reads a film, which `arena/web/src/film.rs` packs and describes, and finds its key moments.

/** @typedef {[said: [number, string][], change: number[], own?: Record<number, number[]>]} PackedFrame */
/** @typedef {{parts: any[], frames: PackedFrame[], forfeits: [index: number, seat: number][], has_seats: boolean, is_cut: boolean}} Film */
/** @typedef {{index: number, what: string}} Moment */

/** Who hears a line that is not for one seat. */
const EVERYBODY = -1;
const MOST_MOMENTS = 40;
const MOST_SWINGS = 5;

/** @param {string} packed @returns {Promise<Film>} */
function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (symbol) => symbol.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

/** The frames as `seat` sees them, or spectators. @param {Film} film @param {number | null} seat @returns {Frame[]} */
function framesOf({ parts, frames }, seat) {
  /** @type {any[]} */
  const slots = [];
  return frames.map(([lines, change, own]) => {
    const [length, ...pairs] = own?.[seat ?? -1] ?? change;
    slots.length = length;
    for (let at = 0; at < pairs.length; at += 2) slots[pairs[at]] = parts[pairs[at + 1]];
    const heard = lines.filter(([audience]) => seat === null || audience === EVERYBODY || audience === seat);
    return { said: heard.map(([, line]) => `${line}\n`).join(""), scene: { ...slots[0], shapes: slots.slice(1) } };
  });
}

/** Each seat's score less the mean of all. @param {Frame} frame */
function leadsAt({ scene: { scores = [] } }) {
  const mean = scores.reduce((sum, score) => sum + score, 0) / scores.length;
  return scores.map((score) => score - mean);
}

/**
 * The forfeits, what the game marks, the swings that stand out, and the last change of the lead.
 * @param {Frame[]} frames
 * @param {string[]} names
 * @param {Film["forfeits"]} forfeits
 * @returns {Moment[]}
 */
function momentsOf(frames, names, forfeits) {
  const forfeited = forfeits.map(([index]) => {
    const who = forfeits.filter(([at]) => at === index).map(([, seat]) => names[seat]);
    return { index, what: `${who.join(" and ")} ${who.length > 1 ? "forfeit" : "forfeits"}` };
  });
  /** @type {(Moment & {size: number})[]} */
  const swings = [];
  /** @type {Moment[]} */
  let lead = [];
  for (let index = 1; index < frames.length; index++) {
    const [old, now] = [index - 1, index].map((at) => frames[at].scene.scores ?? []);
    if (old.length !== names.length || now.length !== names.length) continue;
    const before = leadsAt(frames[index - 1]);
    const gains = leadsAt(frames[index]).map((lead, seat) => lead - before[seat]);
    const size = Math.max(...gains);
    const seat = gains.indexOf(size);
    const gain = now[seat] - old[seat];
    if (size > 1e-9) swings.push({ index, size, what: gain > 0 ? `${names[seat]} gains ${briefly(gain)}` : `A swing to ${names[seat]}` });
    const leader = leaderOf(now);
    const mayKeepIt = leader >= 0 && forfeits.every(([, offender]) => offender !== leader);
    if (leader !== leaderOf(old)) lead = !mayKeepIt ? [] : [{ index, what: `${names[leader]} takes the lead for good` }];
  }
  swings.sort((a, b) => b.size - a.size);
  const usual = swings[Math.floor(swings.length / 2)]?.size;
  const large = swings.slice(0, MOST_SWINGS).filter(({ size }) => size >= 1.5 * usual);
  const marked = frames.flatMap(({ scene }, index) => (scene.moment ? [{ index, what: scene.moment }] : []));
  const all = [...forfeited, ...marked.slice(-MOST_MOMENTS), ...lead, ...large].sort((a, b) => a.index - b.index);
  return all.filter(({ index }, at) => index !== all[at - 1]?.index);
}
