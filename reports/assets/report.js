// Starts a report: its charts, its printing and its blocks.
"use strict";

const page = JSON.parse(document.getElementById("page-data").textContent);

// A page that has been taken from its folder has no index above it.
for (const link of document.querySelectorAll(".home")) {
  const plain = (path) => unescape(path).toLowerCase();
  link.hidden = !plain(location.pathname).endsWith(`/${plain(link.dataset.own)}`);
}

// Charts

const PLOT_OPTIONS = { displayModeBar: false, showSendToCloud: false, showTips: false };
// The width of a chart on paper, in pixels. The page is not laid out for paper until after `beforeprint`.
const PRINTED_WIDTH = 620;
const plots = [...document.querySelectorAll(".plot")];

async function drawCharts() {
  const family = getComputedStyle(document.body).fontFamily;
  // Those that a picker hides come last. They are drawn all the same, for printing.
  for (const plot of [...plots].sort((a, b) => !a.clientWidth - !b.clientWidth)) {
    const { data, layout } = page.charts[plot.dataset.chart];
    layout.font.family = family;
    await Plotly.newPlot(plot, data, { ...layout, width: plot.clientWidth || PRINTED_WIDTH }, PLOT_OPTIONS);
    // Lets the first screen be read while the rest is drawn.
    await new Promise((resolve) => setTimeout(resolve));
  }
  fitCharts();
  document.body.dataset.drawn = "yes";
}

function fitCharts(printedWidth) {
  for (const plot of plots) {
    const width = printedWidth ?? plot.clientWidth;
    if (plot.layout && width && width !== plot.layout.width) Plotly.relayout(plot, { width });
  }
}

function startPicker(picker) {
  const charts = picker.closest("section").querySelectorAll("[data-group]");
  picker.onchange = () => {
    for (const chart of charts) chart.classList.toggle("unpicked", chart.dataset.group !== picker.value);
    fitCharts();
    fitTables();
  };
  picker.onchange();
  whenShown(picker.onchange);
}

let isPrinting = false;
addEventListener("resize", () => {
  if (isPrinting) return;
  fitCharts();
  fitTables();
});
addEventListener("beforeprint", () => {
  isPrinting = true;
  fitCharts(PRINTED_WIDTH);
});
addEventListener("afterprint", () => {
  isPrinting = false;
  document.body.classList.remove("sheet-only");
  fitCharts();
});

for (const button of document.querySelectorAll(".print-sheet")) {
  button.onclick = () => {
    document.body.classList.add("sheet-only");
    print();
  };
}

startBlocks(document, page);
document.querySelectorAll(".picker select").forEach(startPicker);
drawCharts();
