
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

/**
 * Puts a search box before `list`.
 * @param {HTMLElement} list
 * @param {(isWanted: ((row: Element) => boolean) | null) => void} show gets `null` for no search
 * @returns {() => void} what searches again
 */
function addSearch(list, show) {
  const chosen = choicesAt(list);
  const search = element("input", { type: "search", placeholder: "Find by name", ariaLabel: "Find by name" });
  search.value = chosen.search ?? "";
  const run = () => {
    const wanted = (chosen.search = search.value).trim().toLowerCase();
    show(wanted ? (row) => one(".name", row).textContent.toLowerCase().includes(wanted) : null);
  };
  search.oninput = run;
  (list.closest(".wide") ?? list).before(element("div", { className: "controls" }, search));
  run();
  return run;
}

/** Shows the first rows of a long table, with ways to see or search the rest. @param {HTMLTableElement} table */
function fold(table) {
  const first = Number(table.dataset.first ?? 20);
  const rows = [...table.tBodies[0].rows];
  if (rows.length <= 2 * first) return;
  const [button, chosen] = [element("button"), choicesAt(table)];
  const search = addSearch(table, (isWanted) => {
    rows.forEach((row, index) => (row.hidden = isWanted ? !isWanted(row) : !chosen.isOpen && index >= first));
    button.hidden = isWanted !== null;
    button.textContent = chosen.isOpen ? `Show the first ${first}` : `Show all ${rows.length} ${table.dataset.long}`;
  });
  button.onclick = () => {
    chosen.isOpen = !chosen.isOpen;
    search();
    if (!chosen.isOpen) button.scrollIntoView({ block: "nearest" });
  };
  (table.closest(".wide") ?? table).after(element("div", { className: "controls more" }, button));
}

/** @param {HTMLElement} list */
function makeSearchable(list) {
  const rows = every("tbody tr, li", list);
  if (rows.length > 0) addSearch(list, (isWanted) => rows.forEach((row) => (row.hidden = !(isWanted?.(row) ?? true))));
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
  ["table[data-long]", fold],
  ["[data-search]", makeSearchable],
  [".wide", hintAtOverflow],
  ["nav[data-sections]", listSections],
);
