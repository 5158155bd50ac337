
// What watching and playing share: the seats' plates, the scene, the latest move and the commentary.

/** One moment, as one viewer sees it. @typedef {{said: string, scene: Scene}} Frame */
/** @typedef {{place: number, payoff: string, has_forfeited: boolean}} Result */

/** The commentary of so many frames is shown. */
const MOST_LOGGED = 60;

/** The seat with the highest score, unless it shares that. @param {number[]} scores */
function leaderOf(scores) {
  const best = Math.max(...scores);
  return scores.indexOf(best) === scores.lastIndexOf(best) ? scores.indexOf(best) : -1;
}

/**
 * @param {string[]} names
 * @param {number[]} scores
 * @param {Result[] | undefined} results
 */
function platesOf(names, scores, results) {
  const winners = results?.filter(({ place }) => place === 1).length;
  return names.map((name, seat) => {
    const result = results?.[seat];
    let mark = seat === leaderOf(scores) ? "ahead" : "";
    if (result) mark = result.has_forfeited ? "forfeits" : result.place > 1 ? "" : winners === 1 ? "wins" : "draws";
    const figure = seat in scores ? briefly(scores[seat]) : (result?.payoff ?? "");
    return element("li", { className: mark },
      element("i", { className: paintOf(seat) }), element("span", { title: name }, element("span", {}, [...name].slice(0, -2).join("")), [...name].slice(-2).join("")), element("em", {}, mark), element("b", {}, figure));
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
  one(".plates", section).replaceChildren(...platesOf(names, scene.scores ?? [], results));
  one(".scene", section).replaceChildren(picture);
  const news = said.split("\n").map((line) => line.trim()).filter((line) => line && line !== scene.round);
  one(".latest", section).replaceChildren(element("small", {}, scene.round ?? ""), news.slice(-2).join(" · "));
  const past = frames.slice(Math.max(0, index - MOST_LOGGED), index).map((frame) => frame.said).join("");
  const log = one(".log", section);
  log.replaceChildren(past, element("mark", {}, said));
  log.scrollTop = log.scrollHeight;
  return picture;
}
