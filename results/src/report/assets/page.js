
// What the page's scripts share, its menu and its long tables. Text only ever enters as text.

const every = (selector, within = document) => [...within.querySelectorAll(selector)];
const dataOf = (holder) => JSON.parse(holder.querySelector("script").textContent);
const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();
const withMinus = (figure) => figure.replace(/^-(?=[0.]*$)/, "").replace("-", "−");

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** A canvas does not follow the style sheet, so it must be painted again. */
function onNewColours(paint) {
  matchMedia("screen and (prefers-color-scheme: dark)").addEventListener("change", paint);
}

/** Shows the first rows of a long table, with ways to see or search the rest. */
function fold(table) {
  const first = Number(table.dataset.first ?? 20);
  const rows = [...table.tBodies[0].rows];
  if (rows.length <= 2 * first) return;
  const button = element("button");
  const search = element("input", { type: "search", placeholder: "Find by name", ariaLabel: "Find by name" });
  let isOpen = false;
  const show = () => {
    const wanted = search.value.trim().toLowerCase();
    rows.forEach((row, index) => {
      const name = row.querySelector(".name").textContent.toLowerCase();
      row.hidden = wanted ? !name.includes(wanted) : !isOpen && index >= first;
    });
    button.hidden = wanted !== "";
    button.textContent = isOpen ? `Show the first ${first}` : `Show all ${rows.length} ${table.dataset.long}`;
  };
  button.onclick = () => {
    isOpen = !isOpen;
    show();
    if (!isOpen) button.scrollIntoView({ block: "nearest" });
  };
  search.oninput = show;
  const block = table.closest(".wide") ?? table;
  block.before(element("div", { className: "controls" }, search));
  block.after(element("div", { className: "controls more" }, button));
  show();
}

/** Lets a label such as `hunter:nodes=300` wrap between its parts. */
function allowBreaks(label) {
  const text = label.firstChild;
  if (text?.nodeType !== Node.TEXT_NODE) return;
  text.replaceWith(...text.data.split(/(?<=[:,])/).flatMap((part) => [part, element("wbr")]));
}

every(".standings .name, .listing .name, .shares .name, .label, .command span").forEach(allowBreaks);
every("table[data-long]").forEach(fold);
for (const block of every(".wide")) {
  const hint = () => block.classList.toggle("overflows", block.scrollWidth > block.clientWidth + 2);
  new ResizeObserver(() => requestAnimationFrame(hint)).observe(block);
}
document.querySelector("header").append(
  element("nav", {}, ...every("section").map((section) =>
    element("a", { href: `#${section.id}` }, section.querySelector("h2").textContent))),
);
