
// Line charts, drawn by uPlot. See `chart.rs` for their data.

const COLOURS = 7;
/** Up to this many lines all get a style of their own: past the colours, they are dashed. */
const MOST_STYLED = 10;

/** A style number for each of the notable `lines`. A leader's is its row, in every chart. */
function styleLines(lines) {
  const notable = lines.length <= MOST_STYLED ? lines : lines.slice(0, COLOURS - 1);
  // Blue and orange are the two that differ most.
  if (lines.length === 2) return new Map(lines.map((line, index) => [line, index]));
  const styles = new Map();
  const isFree = (style) => ![...styles.values()].includes(style);
  for (const line of notable) {
    if (line.row < Math.max(notable.length, COLOURS - 1) && isFree(line.row)) styles.set(line, line.row);
  }
  for (const line of notable.filter((line) => !styles.has(line))) {
    styles.set(line, [...Array(MOST_STYLED).keys()].find(isFree));
  }
  return styles;
}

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

function axesFor(chart) {
  const grid = { stroke: () => colour("--rule"), width: 1 };
  const common = { stroke: () => colour("--soft"), font: "12px system-ui, sans-serif", ticks: { show: false } };
  const plain = (value) => withMinus(value.toLocaleString("en", { maximumFractionDigits: 9 }));
  const ifPowerOfTen = (tick) => (/^1e/.test(tick.toExponential()) ? tick : null);
  const wholeSteps = [...Array(10).keys()].flatMap((power) => [1, 2, 5].map((digit) => digit * 10 ** power));
  return [
    {
      ...common, grid: { show: false }, size: 26,
      ...(chart.is_logarithmic ? { filter: (_, ticks) => ticks.map(ifPowerOfTen) } : { space: 60, incrs: wholeSteps }),
      values: (_, ticks) => ticks.map((tick) => (tick === null ? "" : plain(tick))),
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
  let plot;

  function draw(picked) {
    const styles = styleLines(chart.lines);
    const crowd = chart.lines.filter((line) => !styles.has(line));
    if (picked) styles.set(picked, COLOURS - 1);
    const ink = (line) => (styles.has(line) ? `--line-${styles.get(line) % COLOURS}` : "--crowd");
    const isDashed = (line) => styles.get(line) >= COLOURS;
    const write = figuresFor(chart);

    const moment = element("div", { className: "moment" });
    const entries = chart.lines.filter((line) => styles.has(line)).map((line) => {
      const [swatch, value] = [element("i"), element("b")];
      Object.assign(swatch.style, { color: `var(${ink(line)})`, borderTopStyle: isDashed(line) ? "dotted" : "solid" });
      return { line, value, node: element("div", { className: "entry" }, swatch, element("span", {}, line.name), value) };
    });
    const readOut = (index) => {
      const digits = chart.is_logarithmic ? { maximumSignificantDigits: 3 } : {};
      moment.textContent = `${chart.x_label} ${chart.x[index].toLocaleString("en", digits)}`;
      for (const { line, value } of entries) value.textContent = write(line.y[index]);
    };
    legend.replaceChildren(moment, ...entries.map((entry) => entry.node));
    if (crowd.length > 0) {
      const options = [`${crowd.length} more in grey…`, ...crowd.map((line) => line.name)].map((name) => new Option(name));
      const picker = element("select", { ariaLabel: "Pick out another bot" }, ...options);
      picker.selectedIndex = crowd.indexOf(picked) + 1;
      picker.onchange = () => {
        draw(crowd[picker.selectedIndex - 1]);
        legend.querySelector("select").focus();
      };
      legend.append(picker);
    }

    // Later lines cover earlier ones, so the most notable go last.
    const layer = (line) => styles.has(line) + (line === picked);
    const stacked = chart.lines.toReversed().sort((a, b) => layer(a) - layer(b));
    const series = stacked.map((line) => ({
      stroke: () => colour(ink(line)),
      width: styles.has(line) ? 2 : 1,
      pxAlign: 0,
      dash: isDashed(line) ? [4 * devicePixelRatio, 3 * devicePixelRatio] : [],
      points: { show: styles.has(line) && chart.x.length <= 12, size: 5, fill: () => colour(ink(line)) },
    }));
    plot?.destroy();
    plot = new uPlot({
      ...size(),
      padding: [10, 24, 0, 0],
      series: [{}, ...series],
      axes: axesFor(chart),
      scales: {
        x: { time: false, distr: chart.is_logarithmic ? 3 : 1, range: (_, first, last) => [first, last] },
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
  new ResizeObserver(() => requestAnimationFrame(() => plot.setSize(size()))).observe(figure);
  onNewColours(() => plot.redraw(false, true));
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

every("[data-chart]").forEach((figure) => mountChart(figure, dataOf(figure)));
every("[data-courses]").forEach(mountCourses);
