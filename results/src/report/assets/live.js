
// Keeps a served page up to date: it is fetched again, and the parts that have changed are replaced.

const POLL_MS = 2000;
const PARTS = "header, main > section";

/** Each part as the server sent it, before any script changed it. */
const sources = new Map(every(PARTS).map((part) => [part.id, part.outerHTML]));

/** Each bot's row in the standings, by its link. @param {Element} part @returns {Map<string, HTMLElement>} */
const rowsIn = (part) => new Map(every(".standings tbody .name a", part).map((link) => [link.href, link.closest("tr")]));

/** Puts `fresh` in the place of `old`, as the reader had left that. @param {HTMLElement} old @param {HTMLElement} fresh */
function replacePart(old, fresh) {
  const SCROLLERS = ".wide, .bracket";
  const scrolled = every(SCROLLERS, old).map((block) => [block.scrollLeft, block.scrollTop]);
  const opened = new Set(every("details[open]", old).map((details) => details.id));
  const before = new Map([...rowsIn(old)].map(([bot, row]) => [bot, { top: row.offsetTop, rank: parseInt(row.innerText) }]));
  every("details", fresh).forEach((details) => (details.open = opened.has(details.id)));
  every("figure", old).forEach((figure) => figure.dispatchEvent(new Event("unmount")));
  old.replaceWith(fresh);
  mount(fresh);
  every(SCROLLERS, fresh).forEach((block, index) => block.scrollTo(...(scrolled[index] ?? [0, 0])));
  const mayMove = matchMedia("(prefers-reduced-motion: no-preference)").matches;
  for (const [bot, row] of rowsIn(fresh)) {
    const { top = row.offsetTop, rank = NaN } = before.get(bot) ?? {};
    const gain = rank - parseInt(row.innerText);
    if (gain) row.classList.add(gain > 0 ? "rose" : "fell");
    if (gain && mayMove && top && !row.hidden) row.animate({ translate: [`0 ${top - row.offsetTop}px`, "0 0"] }, { duration: 600, easing: "ease" });
  }
}

/** Returns whether every part is now up to date. One in which the reader is typing or choosing waits. @param {Document} page */
function update(page) {
  const parts = every(PARTS, page);
  let isWhole = true;
  every(PARTS).filter(({ id }) => !page.getElementById(id)).forEach((gone) => gone.remove());
  parts.forEach((fresh, index) => {
    const [old, source] = [document.getElementById(fresh.id), fresh.outerHTML];
    if (old && source === sources.get(fresh.id)) return;
    if (old?.querySelector("input:focus, select:focus")) return void (isWhole = false);
    sources.set(fresh.id, source);
    if (old) return replacePart(old, fresh);
    if (index > 1) document.getElementById(parts[index - 1].id)?.after(fresh);
    else one("main").prepend(fresh);
    mount(fresh);
  });
  every("nav[data-sections]").forEach(listSections);
  return isWhole;
}

/** @param {HTMLElement} body */
async function keepUpToDate(body) {
  const status = one(".menu", body).appendChild(element("span", { className: "status" }, "live"));
  let shown = null;
  for (;;) {
    await new Promise((resume) => setTimeout(resume, POLL_MS));
    if (document.hidden) continue;
    const response = await fetch(location.pathname, { cache: "no-cache" }).catch(() => null);
    const text = response?.ok ? await response.text().catch(() => null) : null;
    status.textContent = text === null ? "not up to date" : "live";
    status.classList.toggle("lost", text === null);
    if (text !== null && text !== shown && update(new DOMParser().parseFromString(text, "text/html"))) shown = text;
  }
}

mounts.push(["body[data-live]", keepUpToDate]);
