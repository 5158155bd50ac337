
// Steps through a match. See `extras.rs` for its frames.

/** The width and height, in characters, that hold any of `texts`. */
function extent(texts) {
  const blocks = texts.map((text) => text.split("\n"));
  const most = (numbers) => numbers.reduce((a, b) => Math.max(a, b), 0);
  return { columns: most(blocks.flat().map((line) => line.length)), lines: most(blocks.map((block) => block.length)) };
}

function mountViewer(section) {
  const STEP_MS = 600;
  /** A view of more columns than this, or of fewer lines, is taken for prose and may wrap. */
  const DRAWING = { columns: 84, lines: 5 };
  /** On a phone, longer lines of commentary give up their padding so as to fit. */
  const PHONE_COLUMNS = 50;
  const replays = dataOf(section);
  const [picker, slider, counter, stage, board, heading, view, log, past, news] =
    ["select", "input", "output", ".stage", ".board", "h3", ".view", ".log", ".past", "mark"].map((selector) => section.querySelector(selector));
  const [back, play, forward] = every("button", section);
  let replay, timer;

  function show(wanted) {
    const { frames, names } = replay;
    const last = frames.length - 1;
    const step = Math.max(0, Math.min(last, wanted));
    const { said, turn } = frames[step];
    slider.value = step;
    counter.value = `${step + 1} / ${frames.length}`;
    back.ariaDisabled = step === 0;
    forward.ariaDisabled = step === last;
    board.textContent = frames.findLast((frame, index) => index <= step && frame.board)?.board ?? "";
    heading.textContent = turn ? `${names[turn[0]]} is to act, and sees` : `Result, as payoff per ${replay.unit}`;
    view.textContent = turn ? turn[1] : replay.result;
    past.textContent = frames.slice(0, step).map((frame) => frame.said).join("");
    const rest = step === last && replay.is_cut ? `… The rest is left out. To see it: arena replay FILE ${replay.id}` : "";
    news.textContent = said + rest;
    log.firstChild.scrollTop = log.firstChild.scrollHeight;
    if (step === last) pause();
  }

  function load() {
    replay = replays[picker.selectedIndex];
    const texts = (part) => replay.frames.map(part).filter(Boolean);
    const [boards, views] = [extent(texts((frame) => frame.board)), extent(texts((frame) => frame.turn?.[1]))];
    const isProse = boards.lines > 0 || views.columns > DRAWING.columns || views.lines < DRAWING.lines;
    board.hidden = boards.lines === 0;
    view.classList.toggle("prose", isProse);
    stage.style.setProperty("--columns", Math.max(32, boards.columns, isProse ? 0 : views.columns));
    board.style.setProperty("--lines", boards.lines);
    view.style.setProperty("--lines", Math.max(views.lines + (isProse ? 1 : 0), replay.names.length));
    const widest = extent(texts((frame) => frame.said)).columns;
    log.style.setProperty("--columns", Math.min(boards.lines > 0 ? 40 : 80, Math.max(32, widest)));
    log.classList.toggle("long", widest > PHONE_COLUMNS);
    slider.max = replay.frames.length - 1;
    go(0);
  }

  function pause() {
    timer = clearInterval(timer);
    play.textContent = "Play";
  }

  function go(step) {
    pause();
    show(step);
  }

  const now = () => slider.valueAsNumber;
  picker.onchange = load;
  slider.oninput = () => go(now());
  back.onclick = () => go(now() - 1);
  forward.onclick = () => go(now() + 1);
  play.onclick = () => {
    if (timer) return pause();
    timer = setInterval(() => show(now() + 1), STEP_MS);
    play.textContent = "Pause";
    show((now() + 1) % replay.frames.length);
  };
  section.onkeydown = (event) => {
    const step = { ArrowLeft: now() - 1, ArrowRight: now() + 1, Home: 0, End: Infinity }[event.key];
    if (step === undefined || event.target === picker || event.altKey || event.metaKey) return;
    event.preventDefault();
    go(step);
  };
  load();
}

every("[data-viewer]").forEach(mountViewer);
