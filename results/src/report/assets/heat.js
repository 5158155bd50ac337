
// The crosstable. A large one is painted, a pixel for each pairing. See `crosstable.rs`.

function paintHeat(canvas, { scores, low, high }) {
  const channels = (name) => colour(name).match(/\w\w/g).map((hex) => parseInt(hex, 16));
  const [cold, middle, hot] = ["--heat-low", "--heat-mid", "--heat-high"].map(channels);
  const image = new ImageData(scores.length, scores.length);
  scores.flat().forEach((score, cell) => {
    if (score === null) return;
    const heat = (2 * score - low - high) / (high - low || 1);
    const [end, depth] = [heat < 0 ? cold : hot, Math.min(1, Math.abs(heat))];
    image.data.set([...middle.map((from, channel) => from + depth * (end[channel] - from)), 255], 4 * cell);
  });
  canvas.width = canvas.height = scores.length;
  canvas.getContext("2d").putImageData(image, 0, 0);
}

function mountHeat(figure) {
  const table = dataOf(figure);
  const bots = table.names.length;
  const canvas = figure.querySelector("canvas");
  const [pickers, marks] = [every("select", figure), every(".cells i, .cells b", figure)];
  const place = (node, position) => node.style.setProperty("--at", `${(100 * position) / bots}%`);

  figure.style.setProperty("--cell", `${100 / bots}%`);
  const step = [10, 25, 50].find((step) => bots / step <= 9);
  for (const ruler of every(".columns, .rows", figure)) {
    for (let row = 0; row <= bots - step / 4; row += step) {
      const label = ruler.appendChild(element("span", {}, String(row || 1)));
      place(label, (row || 1) - 0.5);
    }
  }

  const [link, chosen] = [one("a", figure), choicesAt(figure)];
  const show = (...pairing) => {
    chosen.pairing = pairing.map((bot) => table.names[bot]);
    link.hidden = table.slugs.length === 0;
    link.href = `bots/${table.slugs[pairing[0]]}.html#v-${table.slugs[pairing[1]]}`;
    pairing.forEach((bot, side) => {
      pickers[side].selectedIndex = bot;
      place(marks[side], bot);
    });
    const score = table.scores[pairing[0]][pairing[1]];
    figure.querySelector("output").value = score === null ? "no result" : withMinus(score.toFixed(table.decimals));
  };
  for (const picker of pickers) {
    picker.append(...table.names.map((name) => new Option(name)));
    picker.onchange = () => show(...pickers.map((each) => each.selectedIndex));
  }
  canvas.onpointermove = canvas.onpointerdown = ({ offsetX, offsetY }) => {
    const bot = (offset) => Math.max(0, Math.min(bots - 1, Math.floor((bots * offset) / canvas.clientWidth)));
    show(bot(offsetY), bot(offsetX));
  };
  // Back leads to the same pair, also where the page is loaded afresh.
  link.onclick = () => history.replaceState({ ...history.state, pairing: chosen.pairing }, "");
  chosen.pairing ??= history.state?.pairing;
  canvas.onclick = ({ pointerType }) => pointerType === "mouse" && !link.hidden && link.click();
  show(...[0, 1].map((side) => Math.max(0, chosen.pairing ? table.names.indexOf(chosen.pairing[side]) : side)));
  paintHeat(canvas, table);
  figure.addEventListener("recolour", () => paintHeat(canvas, table));
}

/** Names both bots of the cell under the pointer, since headings may be cut short. */
function nameCells(table) {
  table.tBodies[0].onpointerover = (event) => {
    const target = event.target.closest("td");
    if (!target) return;
    const [bot, opponent] = [target.parentNode.cells[0], table.rows[0].cells[target.cellIndex]];
    const name = (heading) => every("b, i", heading).map((part) => part.textContent).join("");
    target.title = `${name(bot)} against ${name(opponent)}`;
  };
}

mounts.push(["[data-heat]", mountHeat], ["[data-crosstable]", nameCells]);
