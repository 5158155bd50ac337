
// What watching and playing share: the seats' plates, the scene, the latest move and the commentary.

/** One moment, as one viewer sees it. @typedef {{said: string, scene: Scene}} Frame */
/** A seat that has not finished has no place. @typedef {{place: number | null, payoff: string, has_forfeited: boolean}} Result */

/** The commentary of so many frames is shown. */
const MOST_LOGGED = 60;
const LONGEST_NAME = 80;
const ORDINALS = new Intl.PluralRules("en", { type: "ordinal" });

/** The seat with the highest score, unless it shares that. @param {number[]} scores */
function leaderOf(scores) {
  const best = Math.max(...scores);
  return scores.indexOf(best) === scores.lastIndexOf(best) ? scores.indexOf(best) : -1;
}

/** @param {number} place */
const nth = (place) => place + ({ one: "st", two: "nd", few: "rd" }[String(ORDINALS.select(place))] ?? "th");

/** The word on a seat's plate. @param {number} seat @param {Scene} scene @param {Result[] | undefined} results */
function markOf(seat, scene, results) {
  if (!results) return scene.places?.[seat] ? "out" : seat === leaderOf(scene.scores ?? []) ? "ahead" : "";
  const { place, has_forfeited } = results[seat];
  if (has_forfeited) return "forfeits";
  if (place === 1) return results.filter((other) => other.place === 1).length === 1 ? "wins" : "draws";
  return place && results.length > 2 ? nth(place) : "";
}

/**
 * A name has the whole width of its plate, and wraps.
 * @param {string[]} names
 * @param {Scene} scene
 * @param {Result[] | undefined} results
 */
function platesOf(names, scene, results) {
  return names.map((name, seat) => {
    const [mark, score] = [markOf(seat, scene, results), scene.scores?.[seat]];
    const figure = score === undefined ? (results?.[seat].payoff ?? "") : briefly(score);
    const label = element("span", { title: name }, withoutWords(name, names, LONGEST_NAME));
    allowBreaks(label);
    return element("li", { className: mark }, label, element("i", { className: paintOf(seat) }), element("em", {}, mark), element("b", {}, figure));
  });
}

/**
 * Shows one of `frames` in a section that holds a stage, and returns its picture.
 * @param {Element} section
 * @param {{names: string[], frames: Frame[], index: number, bounds: Bounds, results?: Result[]}} what
 */
function showFrame(section, { names, frames, index, bounds, results }) {
  const { scene, said } = frames[index];
  const picture = drawScene(scene, frames[index - 1]?.scene, bounds);
  one(".plates", section).replaceChildren(...platesOf(names, scene, results));
  one(".scene", section).replaceChildren(picture);
  const news = said.split("\n").map((line) => line.trim()).filter((line) => line && line !== scene.round);
  one(".latest", section).replaceChildren(element("small", {}, scene.round ?? ""), news.slice(-2).join(" · "));
  const past = frames.slice(Math.max(0, index - MOST_LOGGED), index).map((frame) => frame.said).join("");
  const log = one(".log", section);
  log.replaceChildren(past, element("mark", {}, said));
  log.scrollTop = log.scrollHeight;
  return picture;
}
