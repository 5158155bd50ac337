
// The forms of a contest's pages. Each sends what a program would, and shows the answer beside it.

/** @param {HTMLTimeElement} time */
function localiseTime(time) {
  /** @type {Intl.DateTimeFormatOptions} */
  const full = { weekday: "long", year: "numeric", month: "long", day: "numeric", hour: "numeric", minute: "2-digit", timeZoneName: "short" };
  const when = new Date(time.dateTime);
  time.textContent = time.dataset.style === "full" ? when.toLocaleString(undefined, full) : moment(when.getTime());
}

/** A token comes after the `#`, which no server is sent, and leaves the address at once. @param {HTMLInputElement} field */
function fillFromLink(field) {
  const fill = () => {
    field.value = location.hash.slice(1) || field.value;
    history.replaceState(null, "", location.pathname);
  };
  addEventListener("hashchange", fill);
  fill();
}

/** @param {HTMLTextAreaElement} editor */
function helpWithIndents(editor) {
  const INDENT = "    ";
  editor.addEventListener("keydown", (event) => {
    const line = editor.value.slice(0, editor.selectionStart).split("\n").at(-1) ?? "";
    const next = `\n${/^ */.exec(line)?.[0]}${line.endsWith(":") ? INDENT : ""}`;
    const text = { Tab: INDENT, Enter: next }[event.key];
    if (!text || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    // No other way to insert text can be undone.
    document.execCommand("insertText", false, text);
  });
  addEventListener("beforeunload", (event) => editor.value !== editor.defaultValue && event.preventDefault());
}

/** The address and the body of a form's request. @param {HTMLFormElement} form @param {HTMLElement | null} button @returns {[string, BodyInit]} */
function requestOf(form, button) {
  const [address, fields] = [form.getAttribute("action") ?? "", new FormData(form, button)];
  const editor = one("[data-editor]", form);
  const file = editor ? new File([editor.value], "bot.py") : fields.get("file");
  if (file instanceof File) {
    if (file.size > Number(form.dataset.most)) throw new Error("The file is larger than the contest allows.");
    return [`${address}?${new URLSearchParams({ name: file.name })}`, file];
  }
  for (const { name, value } of every("[type=datetime-local]", form)) fields.set(name, new Date(value).toISOString());
  return [address, new URLSearchParams([...fields].map(([name, value]) => [name, String(value)]))];
}

/** A refusal is thrown. @param {string} address @param {RequestInit} [request] */
async function answerTo(address, request) {
  const { answer, refusal } = await askServer(address, request);
  if (refusal) throw new Error(refusal);
  return answer;
}

/** Adds to those that are shown. @param {{invitations?: {team: string, link: string}[], join_code?: string}} answer */
function showInvitations({ invitations = [], join_code: code }) {
  const lines = [...invitations.map(({ team, link }) => `${team}\t${link}\n`), ...(code ? [`Join code: ${code}\n`] : [])];
  if (!lines.length) return;
  const section = one("#invitations");
  one("pre", section).append(...lines);
  section.hidden = false;
  section.scrollIntoView({ block: "nearest" });
}

/** Tells how a submission gets on, until its test is over. @param {number} id @param {HTMLOutputElement} output */
async function followTest(id, output) {
  const PAUSE_MS = 400;
  for (;;) {
    const { state, place, feedback } = await answerTo(`api/submissions/${id}`);
    output.value = feedback || (place ? `It is number ${place} in the queue.` : "It is being tested.");
    output.classList.toggle("refused", state === "rejected");
    if (state === "active" || state === "rejected") return output.scrollIntoView({ block: "nearest" });
    await new Promise((resume) => setTimeout(resume, PAUSE_MS));
  }
}

/** @param {HTMLFormElement} form */
function sendBySelf(form) {
  const output = one("output", form);
  form.onsubmit = async (event) => {
    event.preventDefault();
    const question = event.submitter?.dataset.ask;
    if (form.ariaBusy || (question && !confirm(question))) return;
    [form.ariaBusy, output.value, output.className] = ["true", "Sending…", ""];
    try {
      const [address, body] = requestOf(form, event.submitter);
      const answer = await answerTo(address, { method: "POST", body });
      every("[data-editor]", form).forEach((editor) => (editor.defaultValue = editor.value));
      every("[type=file]", form).forEach((field) => (field.value = ""));
      output.value = form.dataset.done ?? "";
      showInvitations(answer);
      if (form.dataset.then) location.assign(form.dataset.then);
      if ("follow" in form.dataset) await followTest(answer.id, output);
    } catch (error) {
      [output.value, output.className] = [error instanceof Error ? error.message : "", "refused"];
    }
    form.ariaBusy = null;
  };
}

mounts.push(["time[datetime]", localiseTime], ["[data-from-link]", fillFromLink], ["[data-editor]", helpWithIndents], ["form[action]", sendBySelf]);
