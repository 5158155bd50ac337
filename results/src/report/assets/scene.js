
// Draws a scene as SVG. It knows no game; `docs/reference/scenes.md` gives the shapes.

/** @typedef {[number, number]} At */
/** @typedef {{shape: string} & Record<string, any>} Shape */
/** @typedef {{shapes: Shape[], scores?: number[], round?: string, moment?: string, places?: (number | null)[]}} Scene */
/** Left, top, right and bottom. @typedef {[number, number, number, number]} Bounds */
/** A named place, which a person can click. @typedef {{name: string, at: At, size: At}} Spot */

/** A cell is so many units of the SVG, since browsers draw very small type badly. */
const CELL = 50;
const LABEL_SIZE = 0.36;
/** A label that is cut is told apart from at most so many others. */
const MOST_RIVALS = 32;
/** The size, the width and the line height of a drawing's characters. */
const TYPE = { size: 0.25, width: 0.151, line: 0.32 };
/** @type {At} */
const CARD = [0.8, 1.1];
/** @type {Record<string, string>} */
const SUITS = { s: "♠", h: "♥", d: "♦", c: "♣" };

/**
 * Numbers among the `attributes` are lengths in cells.
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
function svg(tag, attributes = {}, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    made.setAttribute(name, typeof value === "number" ? (CELL * value).toFixed(1) : value);
  }
  made.append(...children);
  return made;
}

/** The class of a seat's colour, or of a named one. @param {number | string} paint */
const paintOf = (paint) => (typeof paint === "number" ? `seat-${paint % 10}` : `paint-${paint}`);

/** @type {(at: At, size: At, classes: string, radius?: number) => SVGElement} */
const rectangle = ([x, y], [width, height], classes, radius = 0) =>
  svg("rect", { x: x - width / 2, y: y - height / 2, width: Math.abs(width), height: Math.abs(height), rx: Math.abs(radius), class: classes });

/** @type {(at: At, text: string, size: number, classes?: string) => SVGElement} */
const writing = ([x, y], text, size, classes = "") =>
  svg("text", { x, y, dy: "0.35em", "font-size": Math.abs(size), class: classes }, text);

/** @param {number} amount */
const briefly = (amount) => withMinus(amount.toLocaleString("en", { maximumFractionDigits: 2 }));

/** @type {(at: At, size: number, paint: number | string, text: string) => SVGElement} */
function piece([x, y], size, paint, text) {
  const disc = svg("circle", { cx: x, cy: y, r: Math.abs(0.4 * size), class: "filled" });
  const letters = writing([x, y], text, size * Math.min(0.44, 1.1 / [...text].length), "on");
  return svg("g", { class: `piece ${paintOf(paint)}` }, disc, letters);
}

/** @param {Shape} grid @returns {{at: At, symbol: string, name: string, row: number, column: number}[]} */
function cellsOf({ at, rows, column_names, row_names, separator }) {
  return rows.flatMap((/** @type {string} */ line, /** @type {number} */ row) =>
    [...line].map((symbol, column) => {
      const name = [column_names[column], row_names[row]].filter(Boolean).join(separator);
      return { at: [at[0] + column, at[1] + row], symbol, name, row, column };
    }));
}

/** @param {Shape} grid @param {Shape} [before] */
function drawGrid(grid, before) {
  const { at, pieces, squares, paint, column_names, row_names, rows } = grid;
  const earlier = before?.rows.map((/** @type {string} */ line) => [...line]);
  const [floor, above] = [svg("g"), svg("g")];
  for (const { at, symbol, row, column } of cellsOf(grid)) {
    if (symbol === " ") continue;
    floor.append(rectangle(at, [1, 1], `square filled ${paintOf(squares[symbol] ?? paint)}`));
    if (symbol !== "." && !(symbol in squares)) above.append(piece(at, 1, pieces[symbol] ?? "grey", symbol));
    if (earlier && earlier[row]?.[column] !== symbol) above.append(rectangle(at, [0.94, 0.94], "highlight", 0.1));
  }
  /** @type {(names: string[], place: (index: number) => At) => SVGElement[]} */
  const ruler = (names, place) => names.map((name, index) => writing(place(index), name, 0.3, "faint"));
  above.append(
    ...ruler(column_names, (column) => [at[0] + column, at[1] + rows.length - 0.24]),
    ...ruler(row_names, (row) => [at[0] - 0.8, at[1] + row]),
  );
  return [floor, above];
}

/** @param {Shape} drawing @param {Shape} [before] */
function drawText({ at, text }, before) {
  const [lines, earlier] = [text.split("\n"), before?.text.split("\n")];
  return lines.map((/** @type {string} */ line, /** @type {number} */ row) => {
    const old = earlier?.length === lines.length ? [...earlier[row]] : null;
    const parts = [...line].map((symbol, column) =>
      old && old[column] !== symbol ? svg("tspan", { class: "changed" }, symbol) : symbol);
    const drawn = writing([at[0], at[1] + (row + 0.5) * TYPE.line], "", TYPE.size, "type");
    for (const part of parts) drawn.append(part);
    drawn.normalize();
    return drawn;
  });
}

/** @param {Shape} card */
function drawCard({ at, face, faded }) {
  const [x, y] = at;
  const card = svg("g", { class: faded ? "card faded" : "card" }, rectangle(at, CARD, "paper", 0.1));
  const [, rank, suit] = /^(10|[2-9TJQKA])([shdc])$/.exec(face) ?? [];
  if (face === undefined) {
    card.append(rectangle(at, [CARD[0] - 0.14, CARD[1] - 0.14], "back", 0.06));
  } else if (suit) {
    const ink = "hd".includes(suit) ? "red" : "black";
    card.append(writing([x, y - 0.24], rank.replace("T", "10"), 0.48, ink), writing([x, y + 0.24], SUITS[suit], 0.52, ink));
  } else {
    card.append(writing(at, face, Math.min(0.56, 1.1 / [...face].length), "black"));
  }
  return [card];
}

/** @param {Shape} chips */
function drawChips({ at: [x, y], amount }) {
  if (amount === 0) return [];
  const text = briefly(amount);
  const width = 0.62 + 0.2 * text.length;
  const height = Math.min(4, Math.max(1, Math.ceil(Math.log10(Math.abs(amount) + 1))));
  const chip = (/** @type {number} */ level) =>
    svg("ellipse", { cx: x - width / 2 + 0.27, cy: y + 0.07 - 0.075 * level, rx: 0.19, ry: 0.1, class: "chip" });
  const pile = [...Array(height).keys()].map(chip);
  return [rectangle([x, y], [width, 0.48], "tray", 0.24), ...pile, writing([x + 0.2, y], text, 0.32, "amount")];
}

/** @param {Shape} arrow */
function drawArrow({ path }) {
  if (path.length < 2) return [];
  const [[fromX, fromY], [toX, toY]] = path.slice(-2);
  const angle = Math.atan2(toY - fromY, toX - fromX);
  /** The head stops short of a piece at its end. @type {(back: number, aside: number) => At} */
  const near = (back, aside) => [
    toX - back * Math.cos(angle) - aside * Math.sin(angle),
    toY - back * Math.sin(angle) + aside * Math.cos(angle),
  ];
  const points = (/** @type {At[]} */ places) => places.flat().map((length) => (CELL * length).toFixed(1)).join(" ");
  return [
    svg("polyline", { points: points([...path.slice(0, -1), near(0.55, 0)]), class: "shaft" }),
    svg("polygon", { points: points([near(0.28, 0), near(0.62, 0.2), near(0.62, -0.2)]), class: "head" }),
  ];
}

/**
 * Cuts `text` to `room` characters by leaving out whole words. Those that tell it from the `others` go last, so
 * that `mcts:playouts=30` and `mcts:playouts=300` become `mcts…=30` and `mcts…=300`.
 * @param {string} text
 * @param {string[]} others
 * @param {number} room
 */
function withoutWords(text, others, room) {
  if ([...text].length <= room) return text;
  // A word has the mark before it. A long one is several, and the first can be cut at any letter.
  const wordsOf = (/** @type {string} */ whole) => {
    const [first] = /^\p{L}{0,99}/u.exec(whole) ?? [""];
    return [...first, ...(whole.slice(first.length).match(/[^\p{L}\p{N}]?(\p{L}{1,8}|[\p{N}.]{1,8})|./gsu) ?? [])];
  };
  const words = wordsOf(text);
  const last = words.length - 1;
  const differences = others.filter((other) => other !== text).map(wordsOf).map((other) => words.findIndex((word, at) => word !== other[at]));
  const telling = differences.map((at) => (at < 0 ? last : at)).sort((a, b) => b - a);
  const beginning = [...words.slice(0, room).keys()];
  /** @param {number[]} kept */
  const joined = (kept) =>
    kept.toSorted((a, b) => a - b).map((at) => (at === 0 || kept.includes(at - 1) ? "" : "…") + words[at]).join("") + (kept.includes(last) ? "" : "…");
  /** @type {number[]} */
  const kept = [];
  for (const at of new Set([...telling, ...beginning.slice(0, 4), last, ...beginning])) {
    if ([...joined([...kept, at])].length <= room) kept.push(at);
  }
  return joined(kept);
}

/** The characters that fit a label at its full size. @param {Shape} label */
const roomOf = ({ width, size }) => (width ?? Infinity) / (0.56 * LABEL_SIZE * size);

/** A label shrinks by up to a quarter before it is cut. @param {Shape} label */
const mostOf = (label) => Math.max(4, Math.min(200, Math.floor(roomOf(label) / 0.75 + 0.01)));

/** @param {Shape} label @param {Shape | undefined} _ @param {string[]} long the texts of the scene's labels that are cut */
function drawLabel(label, _, long) {
  const shown = withoutWords(label.text, long, mostOf(label));
  // The mark of a cut is much wider than a letter.
  const fit = Math.max(0.75, Math.min(1, roomOf(label) / [...shown.replaceAll("…", "...")].length));
  return [writing(label.at, shown, LABEL_SIZE * label.size * fit)];
}

/** @type {(at: At, size: At) => Bounds} */
const around = ([x, y], [width, height]) => [x - width / 2, y - height / 2, x + width / 2, y + height / 2];

/** @param {Bounds[]} all @returns {Bounds} */
const union = (all) =>
  all.reduce((a, b) => [Math.min(a[0], b[0]), Math.min(a[1], b[1]), Math.max(a[2], b[2]), Math.max(a[3], b[3])], [Infinity, Infinity, -Infinity, -Infinity]);

/** @param {string[]} lines */
const widest = (lines) => lines.reduce((most, line) => Math.max(most, [...line].length), 0);

/**
 * For each shape: how it is drawn, given the same shape a move earlier and the texts that are cut; what it covers; and its spots.
 * @type {Record<string, {draw: (shape: Shape, before: Shape | undefined, long: string[]) => SVGElement[], bounds: (shape: Shape) => Bounds, spots?: (shape: Shape) => Spot[]}>}
 */
const SHAPES = {
  grid: {
    draw: drawGrid,
    bounds: ({ at: [x, y], rows, column_names, row_names }) =>
      [x - (row_names.length ? 1.05 : 0.5), y - 0.5, x + widest(rows) - 0.5, y + rows.length - (column_names.length ? 0.05 : 0.5)],
    spots: (grid) => cellsOf(grid).map(({ name, at }) => ({ name, at, size: [1, 1] })),
  },
  graph: {
    draw: ({ points, lines }) => [
      ...lines.map((/** @type {string[]} */ [from, to]) =>
        svg("line", { x1: points[from][0], y1: points[from][1], x2: points[to][0], y2: points[to][1], class: "edge" })),
      ...Object.values(points).map(([cx, cy]) => svg("circle", { cx, cy, r: 0.09, class: "point" })),
    ],
    bounds: ({ points }) => union(Object.values(points).map((at) => around(at, [1.2, 1.2]))),
    spots: ({ points }) => Object.entries(points).map(([name, at]) => ({ name, at, size: [1, 1] })),
  },
  box: {
    draw: ({ at, size, paint, radius }) => [rectangle(at, size, `square filled ${paintOf(paint)}`, radius)],
    bounds: ({ at, size }) => around(at, size),
    spots: ({ name, at, size }) => [{ name, at, size }],
  },
  piece: {
    draw: ({ at, size, paint, text }) => [piece(at, size, paint, text ?? "")],
    bounds: ({ at, size }) => around(at, [size, size]),
    spots: ({ name, at, size }) => [{ name, at, size: [size, size] }],
  },
  card: { draw: drawCard, bounds: ({ at }) => around(at, CARD) },
  chips: { draw: drawChips, bounds: ({ at }) => around(at, [1.6, 0.6]) },
  bar: {
    draw: ({ at: [x, y], width, share, paint }) => {
      const full = width * Math.min(1, Math.max(0, share));
      return [
        rectangle([x, y], [width, 0.28], "square filled paint-plain", 0.14),
        rectangle([x - (width - full) / 2, y], [full, 0.28], `filled ${paintOf(paint)}`, 0.14),
      ];
    },
    bounds: ({ at, width }) => around(at, [width, 0.3]),
  },
  label: {
    draw: drawLabel,
    bounds: ({ at, text, width, size }) => around(at, [width ?? 0.6 * LABEL_SIZE * size * text.length, 0.5 * size]),
  },
  highlight: { draw: ({ at, size }) => [rectangle(at, size, "highlight", 0.14)], bounds: ({ at, size }) => around(at, size) },
  arrow: { draw: drawArrow, bounds: ({ path }) => union(path.map((/** @type {At} */ at) => around(at, [0.4, 0.4]))) },
  text: {
    draw: drawText,
    bounds: ({ at: [x, y], text }) => [x, y, x + TYPE.width * widest(text.split("\n")), y + TYPE.line * text.split("\n").length],
  },
};

/** @param {Shape[]} shapes */
const boundsOf = (shapes) => union(shapes.map((shape) => SHAPES[shape.shape].bounds(shape)));

/** @param {Scene} scene */
const spotsOf = (scene) => scene.shapes.flatMap((shape) => SHAPES[shape.shape].spots?.(shape) ?? []).filter((spot) => spot.name);

/**
 * Unless the scene marks its own last move, what differs from the scene `before` is marked.
 * @param {Scene} scene
 * @param {Scene | undefined} before
 * @param {Bounds} bounds what to show, which should be the same for a whole match
 */
function drawScene(scene, before, bounds) {
  const MARGIN = 0.15;
  const [left, top, right, bottom] = bounds[0] <= bounds[2] ? bounds : [0, 0, 1, 1];
  const box = [left - MARGIN, top - MARGIN, right - left + 2 * MARGIN, bottom - top + 2 * MARGIN];
  const picture = svg("svg", { viewBox: box.map((length) => (CELL * length).toFixed(1)).join(" "), role: "img", "aria-label": "The position" });
  picture.style.maxWidth = `${Math.round(64 * box[2])}px`;
  const isMarked = scene.shapes.some(({ shape }) => shape === "highlight" || shape === "arrow");
  const cut = scene.shapes.filter((shape) => shape.shape === "label" && shape.text.length > mostOf(shape));
  const long = [...new Set(cut.map(({ text }) => text))].slice(0, MOST_RIVALS);
  scene.shapes.forEach((shape, index) => {
    const earlier = before?.shapes[index];
    const drawn = SHAPES[shape.shape].draw(shape, !isMarked && earlier?.shape === shape.shape ? earlier : undefined, long);
    for (const part of drawn) picture.append(part);
  });
  return picture;
}
