
// Line charts, drawn by uPlot. See `chart.rs` for their data.

const COLOURS = 7;
const DASHES = [[], [6, 3], [2, 3], [9, 3, 2, 3]];
/** Up to this many lines all get their styles. Of more, only the most notable do, and the rest are grey. */
const MOST_STYLED = 10;

/** A bot's colour and dashes follow from its row in the standings, so they are the same in every chart. */
const styleOf = (line) => ({ ink: `--line-${line.row % COLOURS}`, dashes: DASHES[Math.floor(line.row / COLOURS) % DASHES.length] });

/** Writes the values of `chart` with about four digits. */
function figuresFor(chart) {
  const values = chart.lines.flatMap((line) => line.y);
  const largest = values.reduce((most, value) => Math.max(most, Math.abs(value)), 0) || 1;
  const areWhole = values.every((value) => Number.isInteger(value ?? 0));
  const magnitude = largest < 0.01 || largest >= 1 ? Math.floor(Math.log10(largest)) : 0;
  const decimals = areWhole ? 0 : Math.min(9, Math.max(0, 3 - magnitude));
  const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals, useGrouping: largest >= 1e4 };
  return (value) => {
    if (value === null) return "–";
    return chart.is_share ? `${(100 * value).toFixed(1)}%` : withMinus(value.toLocaleString("en", digits));
  };
}

/** In the reader's time zone, and as finely as the span of `chart` needs. */
function timeIn(chart, seconds) {
  const hours = (chart.x.at(-1) - chart.x[0]) / 3600;
  const day = hours > 144 ? { month: "short", day: "numeric" } : hours > 12 ? { weekday: "short" } : {};
  return new Date(1000 * seconds).toLocaleString(undefined, { ...day, hour: "numeric", minute: "2-digit", second: hours < 0.2 ? "2-digit" : undefined });
}

function axesFor(chart) {
  const grid = { stroke: () => colour("--rule"), width: 1 };
  const common = { stroke: () => colour("--soft"), font: "12px system-ui, sans-serif", ticks: { show: false } };
  const plain = (value) => withMinus(value.toLocaleString("en", { maximumFractionDigits: 9 }));
  const ifPowerOfTen = (tick) => (/^1e/.test(tick.toExponential()) ? tick : null);
  const wholeSteps = [...Array(10).keys()].flatMap((power) => [1, 2, 5].map((digit) => digit * 10 ** power));
  return [
    {
      ...common, grid: { show: false }, size: 26,
      ...(chart.is_logarithmic ? { filter: (_, ticks) => ticks.map(ifPowerOfTen) } : chart.is_time ? { space: 100 } : { space: 60, incrs: wholeSteps }),
      values: (_, ticks) => ticks.map((tick) => (tick === null ? "" : chart.is_time ? timeIn(chart, tick) : plain(tick))),
    },
    {
      ...common, grid, space: 36,
      values: (_, ticks) => ticks.map((tick) => (chart.is_share ? `${plain(100 * tick)}%` : plain(tick))),
      size: (_, labels) => 12 + 7.5 * Math.max(2, ...(labels ?? []).map((label) => label.length)),
    },
  ];
}

/** Fills `figure` with a chart and its legend. Returns a function that shows another in its place. */
function mountChart(figure, chart) {
  const [caption, area, legend] = [element("figcaption"), element("div", { className: "plot" }), element("div", { className: "legend" })];
  figure.append(caption, area, legend);
  const size = () => ({ width: area.clientWidth, height: Math.min(340, Math.max(220, area.clientWidth * 0.55)) });
  const chosen = choicesAt(figure);
  let plot;

  function pick(line, control) {
    chosen.line = line?.name;
    draw();
    legend.querySelector(control).focus();
  }

  function draw() {
    const picked = chart.lines.find((line) => line.name === chosen.line);
    const notable = chart.lines.slice(0, chart.lines.length <= MOST_STYLED ? MOST_STYLED : COLOURS);
    const styled = new Set(picked ? [...notable, picked] : notable);
    const ink = (line) => ((picked ? line === picked : styled.has(line)) ? styleOf(line).ink : "--crowd");
    const dashes = (line) => (styled.has(line) ? styleOf(line).dashes : []);
    const write = figuresFor(chart);

    const moment = element("div", { className: "moment" });
    const entries = [...styled].map((line, index) => {
      const [swatch, value] = [svg("svg", {}, svg("path", { d: "M0 2h22", "stroke-dasharray": dashes(line).join(" ") })), element("b")];
      swatch.style.color = `var(${styleOf(line).ink})`;
      const node = element("button", { className: "entry", ariaPressed: line === picked }, swatch, element("span", {}, line.name), value);
      node.onclick = () => pick(line === picked ? undefined : line, `.entry:nth-of-type(${Math.min(index + 1, notable.length)})`);
      return { line, value, node };
    });
    const readOut = (index) => {
      const digits = chart.is_logarithmic ? { maximumSignificantDigits: 3 } : {};
      moment.textContent = chart.is_time ? timeIn(chart, chart.x[index]) : `${chart.x_label} ${chart.x[index].toLocaleString("en", digits)}`;
      for (const { line, value } of entries) value.textContent = write(line.y[index]);
    };
    legend.replaceChildren(moment, ...entries.map((entry) => entry.node));
    if (chart.lines.length > notable.length) {
      const names = [`Pick out one of ${chart.lines.length}…`, ...chart.lines.map((line) => line.name)];
      const picker = element("select", { ariaLabel: "Pick out a bot", autocomplete: "off" }, ...names.map((name) => new Option(name)));
      picker.selectedIndex = chart.lines.indexOf(picked) + 1;
      picker.onchange = () => pick(chart.lines[picker.selectedIndex - 1], "select");
      legend.append(picker);
    }

    // Later lines cover earlier ones, so the most notable go last.
    const layer = (line) => styled.has(line) + (line === picked);
    const stacked = chart.lines.toReversed().sort((a, b) => layer(a) - layer(b));
    const series = stacked.map((line) => ({
      stroke: () => colour(ink(line)),
      width: 1 + layer(line),
      pxAlign: 0,
      dash: dashes(line).map((length) => length * devicePixelRatio),
      points: { show: styled.has(line) && chart.x.length <= 12, size: 5, fill: () => colour(ink(line)) },
    }));
    plot?.destroy();
    plot = new uPlot({
      ...size(),
      padding: [10, 24, 0, 0],
      series: [{}, ...series],
      axes: axesFor(chart),
      scales: {
        x: { time: chart.is_time, distr: chart.is_logarithmic ? 3 : 1, range: (_, first, last) => [first, last] },
        y: chart.is_share ? { range: (_, __, most) => [0, Math.min(1, 1.1 * most || 1)] } : {},
      },
      legend: { show: false },
      cursor: { y: false, points: { show: false }, drag: { x: false } },
      hooks: { setCursor: [({ cursor }) => readOut(cursor.idx ?? chart.x.length - 1)] },
    }, [chart.x, ...stacked.map((line) => line.y)], area);
    caption.textContent = `${chart.y_label}, by ${chart.x_label.toLowerCase()}${chart.is_logarithmic ? " on a logarithmic scale" : ""}`;
    Object.assign(area, { role: "img", ariaLabel: caption.textContent });
    readOut(chart.x.length - 1);
  }

  draw();
  new ResizeObserver(() => requestAnimationFrame(() => figure.isConnected && plot.setSize(size()))).observe(figure);
  figure.addEventListener("recolour", () => plot.redraw(false, true));
  figure.addEventListener("unmount", () => plot.destroy());
  return (other) => {
    chart = other;
    draw();
  };
}

function mountCourses(section) {
  const courses = dataOf(section);
  const [match, measure] = every(".controls select", section);
  const chosen = () => {
    const course = courses[match.selectedIndex];
    if (measure.value === "total") return course;
    const means = (line) => ({ ...line, y: line.y.map((total, index) => total / course.x[index]) });
    return { ...course, y_label: "Mean payoff so far", lines: course.lines.map(means) };
  };
  const show = mountChart(section.querySelector("figure"), chosen());
  match.onchange = measure.onchange = () => show(chosen());
}

mounts.push(["[data-chart]", (figure) => mountChart(figure, dataOf(figure))], ["[data-courses]", mountCourses]);
