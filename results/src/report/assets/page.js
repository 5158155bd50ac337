
// What the pages' scripts share, their menu and their long tables. Text only ever enters as text.

/** @type {(selector: string, within?: ParentNode) => any[]} */
const every = (selector, within = document) => [...within.querySelectorAll(selector)];
/** @type {(selector: string, within?: ParentNode) => any} */
const one = (selector, within = document) => within.querySelector(selector);
/** @param {Element} holder */
const dataOf = (holder) => JSON.parse(one("script", holder).textContent);
/** @param {string} name */
const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();
/** @param {string} figure */
const withMinus = (figure) => figure.replace(/^-(?=[0.]*$)/, "").replace("-", "−");

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {object} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * The server's answer, or its `refusal` with the status, which is 0 if it gave no answer of its own.
 * @param {string} address
 * @param {RequestInit} [request]
 * @returns {Promise<{answer?: any, refusal?: string, status: number}>}
 */
async function askServer(address, request) {
  try {
    // After Back, a browser would answer from its cache, with what is long past.
    const response = await fetch(address, { cache: "no-store", ...request });
    const [answer, { ok, status }] = [await response.json(), response];
    if (ok) return { answer, status };
    if (typeof answer.error === "string") return { refusal: answer.error, status };
  } catch {
    // The connection failed, or a proxy answered with a page.
  }
  return { refusal: "The server does not answer.", status: 0 };
}

/** What brings the elements of each selector to life. @type {[string, (element: any) => void][]} */
const mounts = [];

/** Runs the mounts for `root` and all that is in it. @param {Document | Element} root */
function mount(root) {
  for (const [selector, run] of mounts) {
    if (root instanceof Element && root.matches(selector)) run(root);
    every(selector, root).forEach(run);
  }
}

/** What the reader has chosen, by section, which outlasts a section that is replaced. */
const choices = new Map();

/** @param {Element} part @returns {Record<string, any>} */
function choicesAt(part) {
  const section = part.closest("section")?.id;
  if (!choices.has(section)) choices.set(section, {});
  return choices.get(section);
}

/** A canvas does not follow the style sheet, so it must be painted again. */
const darkMode = matchMedia("screen and (prefers-color-scheme: dark)");
darkMode.addEventListener("change", () => {
  every("figure").forEach((figure) => figure.dispatchEvent(new Event("recolour")));
});

/** Unicode does not take these letters apart. @type {Record<string, string>} */
const WHOLE_LETTERS = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ð: "d", ı: "i", ς: "σ" };

/** `text` in small letters without accents. `match_list.rs` does the same. @param {string} text */
const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/./gu, (it) => WHOLE_LETTERS[it] ?? it);

/** @type {WeakMap<Element, string[]>} */
const plainNames = new WeakMap();

/** @param {Element} row @returns {string[]} */
function namesIn(row) {
  if (!plainNames.has(row)) plainNames.set(row, every(".name", row).map((name) => plain(name.textContent)));
  return plainNames.get(row) ?? [];
}

/**
 * Puts a search box before `list`.
 * @param {HTMLElement} list
 * @param {(typed: string) => void} find is called at once, and whenever the text changes
 * @returns {() => void} what searches again
 */
function addSearch(list, find, first = "") {
  const chosen = choicesAt(list);
  const search = element("input", { type: "search", placeholder: "Find by name", ariaLabel: "Find by name", autocomplete: "off" });
  search.value = chosen.search ?? first;
  const run = () => find((chosen.search = search.value).trim());
  search.oninput = run;
  (list.closest(".wide") ?? list).before(element("div", { className: "controls" }, search));
  run();
  return run;
}

/** Tells whether a row's names have every word that was typed. @param {string} typed */
function having(typed) {
  const words = plain(typed).split(/\s+/);
  return (/** @type {Element} */ row) => words.every((word) => namesIn(row).some((name) => name.includes(word)));
}

/** Shows the first rows of a long table or list, with ways to see or search the rest. @param {HTMLElement} list */
function fold(list) {
  const first = Number(list.dataset.first ?? 20);
  const rows = every("tbody tr, li", list);
  const isLong = rows.length > 2 * first;
  if (!isLong && list instanceof HTMLTableElement) return;
  const [button, chosen] = [element("button"), choicesAt(list)];
  const search = addSearch(list, (typed) => {
    const isWanted = having(typed);
    rows.forEach((row, index) => (row.hidden = typed ? !isWanted(row) : isLong && !chosen.isOpen && index >= first));
    button.hidden = typed !== "" || !isLong;
    button.textContent = chosen.isOpen ? `Show the first ${first}` : `Show all ${rows.length} ${list.dataset.long}`;
  });
  button.onclick = () => {
    chosen.isOpen = !chosen.isOpen;
    search();
    if (!chosen.isOpen) button.scrollIntoView({ block: "nearest" });
  };
  (list.closest(".wide") ?? list).after(element("div", { className: "controls more" }, button));
}

/** @param {HTMLElement} table */
function makeSearchable(table) {
  const rows = every("tbody tr", table);
  addSearch(table, (typed) => {
    const isWanted = having(typed);
    rows.forEach((row) => (row.hidden = !isWanted(row)));
  });
}

/** Finds a bot's ties in all the rounds. A whole name finds that bot alone. @param {HTMLElement} rounds */
function findTies(rounds) {
  const ties = every("li", rounds);
  addSearch(rounds, (typed) => {
    const name = plain(typed);
    const isNamed = (/** @type {Element} */ tie) => namesIn(tie).includes(name);
    const isWanted = ties.some(isNamed) ? isNamed : having(typed);
    ties.forEach((tie) => (tie.hidden = !isWanted(tie)));
    if (typed || rounds.classList.contains("searched")) every("details", rounds).forEach((round) => (round.open = typed !== ""));
    rounds.classList.toggle("searched", typed !== "");
  });
}

/** Has the server search all the matches, and puts its answer into `list`. @param {HTMLElement} list */
function findMatches(list) {
  const PAUSE_MS = 200;
  let [wanted, timer] = [list.dataset.found, 0];
  const ask = async (/** @type {string} */ typed) => {
    const address = typed ? `index.html?${new URLSearchParams({ q: typed })}` : "index.html";
    if (!list.isConnected) return;
    history.replaceState(history.state, "", address);
    const text = await fetch(address).then((answer) => answer.text()).catch(() => "");
    const found = one("[data-found]", new DOMParser().parseFromString(text, "text/html"));
    if (typed === wanted) list.replaceChildren(...(found?.childNodes ?? [element("p", {}, "The server does not answer.")]));
  };
  const find = (/** @type {string} */ typed) => {
    if (typed === wanted) return;
    clearTimeout(timer);
    [wanted, timer] = [typed, setTimeout(ask, PAUSE_MS, typed)];
  };
  addSearch(list, find, wanted);
}

/** Lets a label such as `hunter:nodes=300` wrap between its parts. @param {Element} label */
function allowBreaks(label) {
  const text = label.firstChild;
  if (!(text instanceof Text)) return;
  text.replaceWith(...text.data.split(/(?<=[:,])/).flatMap((part) => [part, element("wbr")]));
}

/** @param {HTMLElement} block */
function hintAtOverflow(block) {
  const hint = () => block.classList.toggle("overflows", block.scrollWidth > block.clientWidth + 2);
  new ResizeObserver(() => requestAnimationFrame(hint)).observe(block);
}

/** @param {HTMLElement} menu */
function listSections(menu) {
  const headings = every("section > h2");
  menu.replaceChildren(...headings.map((it) => element("a", { href: `#${it.parentNode.id}` }, it.textContent)));
}

/** A link to a closed part of the page opens it. */
function openTarget() {
  const target = document.getElementById(location.hash.slice(1));
  if (target instanceof HTMLDetailsElement) target.open = true;
}

addEventListener("hashchange", openTarget);
openTarget();
mounts.push(
  [".standings .name, .standings .name a, .listing .name, .shares .name, .label, .command span", allowBreaks],
  ["[data-long]", fold],
  ["[data-ties]", findTies],
  ["[data-found]", findMatches],
  ["[data-search]", makeSearchable],
  [".wide", hintAtOverflow],
  ["nav[data-sections]", listSections],
);
