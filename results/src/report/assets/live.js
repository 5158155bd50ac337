
// Keeps a served page up to date: it is fetched again, and the parts that have changed are replaced.

const POLL_MS = 2000;
/** An answer that takes longer is late, and one that takes as long as `GIVE_UP_MS` is asked for again. */
const LATE_MS = 5000;
const GIVE_UP_MS = 60_000;
/** A league that is being played is said to be quiet after this long with nothing stored. */
const QUIET_MS = 60_000;
/** A part is not replaced between two keys that follow each other so quickly. */
const TYPING_MS = 1000;
const PARTS = "header, main > section";

/** Each part as the server sent it, before any script changed it. */
const sources = new Map(every(PARTS).map((part) => [part.id, part.outerHTML]));

/** Each bot's row in the standings, by its link. @param {Element} part @returns {Map<string, HTMLElement>} */
const rowsIn = (part) => new Map(every(".standings tbody .name a", part).map((link) => [link.href, link.closest("tr")]));

/** The element of `fresh` that stands for `node` of `old`. @param {Element} node @param {Element} old @param {Element} fresh */
function twinOf(node, old, fresh) {
  /** @param {Element} it */
  const marks = (it) => ["id", "name", "href", "aria-label"].map((name) => it.getAttribute(name)).join();
  /** @param {Element} part */
  const alike = (part) => every(node.localName, part).filter((it) => marks(it) === marks(node));
  return alike(fresh)[alike(old).indexOf(node)];
}

/** Carries over what the reader has picked, and where their focus and caret are. @param {Element} old @param {Element} fresh */
function handOver(old, fresh) {
  const focused = every("a, button, input, select, summary, [tabindex]", old).find((it) => it === document.activeElement);
  for (const picker of every("select[name]", old)) {
    const twin = twinOf(picker, old, fresh);
    if (!twin || twin.value === picker.value || !every("option", twin).some(({ value }) => value === picker.value)) continue;
    twin.value = picker.value;
    twin.dispatchEvent(new Event("change"));
  }
  const twin = focused && twinOf(focused, old, fresh);
  twin?.focus({ preventScroll: true });
  if (twin?.type === "search") twin.setSelectionRange(focused.selectionStart, focused.selectionEnd, focused.selectionDirection);
}

/** Puts `fresh` in the place of `old`, as the reader had left that. @param {HTMLElement} old @param {HTMLElement} fresh */
function replacePart(old, fresh) {
  const SCROLLERS = ".wide, .bracket";
  const scrolled = every(SCROLLERS, old).map((block) => [block.scrollLeft, block.scrollTop]);
  const before = new Map([...rowsIn(old)].map(([bot, row]) => [bot, { top: row.offsetTop, rank: parseInt(row.innerText) }]));
  every("details", fresh).forEach((details) => (details.open = twinOf(details, fresh, old)?.open ?? details.open));
  // A phone keeps its keyboard open only if the focus goes straight from one field to the other.
  old.after(fresh);
  mount(fresh);
  handOver(old, fresh);
  every("figure", old).forEach((figure) => figure.dispatchEvent(new Event("unmount")));
  old.remove();
  every(SCROLLERS, fresh).forEach((block, index) => block.scrollTo(...(scrolled[index] ?? [0, 0])));
  const mayMove = matchMedia("(prefers-reduced-motion: no-preference)").matches;
  for (const [bot, row] of rowsIn(fresh)) {
    const { top = row.offsetTop, rank = NaN } = before.get(bot) ?? {};
    const gain = rank - parseInt(row.innerText);
    if (gain) row.classList.add(gain > 0 ? "rose" : "fell");
    if (gain && mayMove && top && !row.hidden) row.animate({ translate: [`0 ${top - row.offsetTop}px`, "0 0"] }, { duration: 600, easing: "ease" });
  }
}

/** When the reader last typed. */
let typedAt = -Infinity;
addEventListener("input", ({ target }) => target instanceof HTMLInputElement && (typedAt = performance.now()));

/** Whether to replace `part` would close a list, lose a key, or take away what is being read. @param {Element} part */
function isInUse(part) {
  const isChoosing = CSS.supports("selector(:open)") && one("select:open", part);
  return isChoosing || one("[data-holds][open]", part) || (part.contains(document.activeElement) && performance.now() - typedAt < TYPING_MS);
}

/** Returns whether every part is now up to date. @param {Document} page */
function update(page) {
  const parts = every(PARTS, page);
  let isWhole = true;
  every(PARTS).filter(({ id }) => !page.getElementById(id)).forEach((gone) => gone.remove());
  parts.forEach((fresh, index) => {
    const [old, source] = [document.getElementById(fresh.id), fresh.outerHTML];
    if (old && source === sources.get(fresh.id)) return;
    if (old && isInUse(old)) return void (isWhole = false);
    sources.set(fresh.id, source);
    if (old) return replacePart(old, fresh);
    if (index > 1) document.getElementById(parts[index - 1].id)?.after(fresh);
    else one("main").prepend(fresh);
    mount(fresh);
  });
  document.title = page.title;
  every("nav[data-sections]").forEach(listSections);
  return isWhole;
}

/** With the date, unless it is today. @param {number} time */
function moment(time) {
  const isToday = new Date(time).toDateString() === new Date().toDateString();
  return new Date(time).toLocaleString(undefined, { dateStyle: isToday ? undefined : "medium", timeStyle: "short" });
}

/** What the server says of the league, and whether all is well. @param {Headers} headers @returns {[string, boolean]} */
function stateIn(headers) {
  const [state, changed] = [headers.get("Arena-State"), 1000 * Number(headers.get("Arena-Changed"))];
  if (state === "finished") return ["finished", true];
  if (state === "stopped") return [`league stopped since ${moment(changed)}`, false];
  const isQuiet = state === "playing" && Date.parse(headers.get("Date") ?? "") - changed > QUIET_MS;
  return isQuiet ? [`no result since ${moment(changed)}`, false] : ["live", true];
}

/** @param {HTMLElement} body */
async function keepUpToDate(body) {
  const status = one(".menu", body).appendChild(element("span", { className: "status", role: "status" }));
  /** @param {string} text */
  const tell = (text, isWell = false) => {
    if (status.textContent !== text) status.textContent = text;
    status.classList.toggle("lost", !isWell);
  };
  let [shown, answeredAt] = ["", Date.now()];

  async function poll() {
    const address = location.pathname + location.search;
    const silence = `no answer from the server since ${moment(answeredAt)}`;
    const late = setTimeout(() => tell(silence), LATE_MS);
    const response = await fetch(address, { cache: "no-cache", signal: AbortSignal.timeout(GIVE_UP_MS) }).catch(() => null);
    const text = await response?.text().catch(() => null);
    clearTimeout(late);
    if (response?.status === 404) return tell(`this page is gone since ${moment(answeredAt)}`);
    if (response?.status === 503) return tell(`league unreadable since ${moment(answeredAt)}`);
    if (!response?.ok || !text) return tell(silence);
    answeredAt = Date.now();
    if (address !== location.pathname + location.search) return;
    if (text !== shown && !update(new DOMParser().parseFromString(text, "text/html"))) return tell("waiting for you", true);
    shown = text;
    tell(...stateIn(response.headers));
  }

  for (;;) {
    if (!document.hidden) await poll();
    await new Promise((resume) => setTimeout(resume, POLL_MS));
  }
}

mounts.push(["body[data-live]", keepUpToDate]);
