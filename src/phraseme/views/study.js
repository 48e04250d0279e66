// What a reader does with the results: point at an expression, hide kinds, and take the list away.
const [result, kinds, tip, download] = ["#result", "#kinds", "#tip", "#download"].map(
  (id) => document.querySelector(id),
);
const hiddenKinds = new Set();

const entries = () => [...result.querySelectorAll("li")];
const partsOf = (element) =>
  element.closest(".sentence").querySelectorAll(`[data-mwe="${element.dataset.mwe}"]`);

function applyKinds() {
  for (const entry of entries()) {
    const off = hiddenKinds.has(entry.dataset.kind);
    if (off === entry.classList.contains("off")) continue;
    for (const part of partsOf(entry)) part.classList.toggle("off", off);
  }
  download.hidden = !result.querySelector("li:not(.off)");
}

function kindSwitch([kind, uses]) {
  const box = document.createElement("input");
  Object.assign(box, { type: "checkbox", checked: !hiddenKinds.has(kind) });
  box.addEventListener("change", () => {
    hiddenKinds[box.checked ? "delete" : "add"](kind);
    applyKinds();
  });
  const label = document.createElement("label");
  label.title = uses[0].querySelector("abbr").title;
  label.append(box, ` ${kind} (${uses.length})`);
  return label;
}

// The server has escaped the text.
function show(html, lang) {
  Object.assign(result, { innerHTML: html, lang });
  tip.hidden = true;
  const groups = [...Map.groupBy(entries(), (entry) => entry.dataset.kind)];
  kinds.replaceChildren(...groups.sort((a, b) => b[1].length - a[1].length).map(kindSwitch));
  applyKinds();
}

function point({ target, clientX }) {
  const found = [];
  // Where expressions overlap, their marks nest.
  for (let mark = target; (mark = mark.closest("#result mark")); mark = mark.parentElement) {
    found.push(...[...partsOf(mark)].filter((part) => part.matches("li:not(.off)")));
  }
  tip.hidden = !found.length;
  if (tip.hidden) return;
  tip.replaceChildren(...found.map((entry) => entry.cloneNode(true)));
  Object.assign(tip, { lang: result.lang, dir: target.closest(".sentence").dir });
  const room = document.documentElement.clientWidth - tip.offsetWidth - 8;
  const { top, bottom } = target.getBoundingClientRect();
  tip.style.left = `${scrollX + Math.max(8, Math.min(clientX - 20, room))}px`;
  tip.style.top = `${scrollY + (top > tip.offsetHeight + 6 ? top - tip.offsetHeight - 6 : bottom + 6)}px`;
}

// A spreadsheet runs a cell that starts like a formula, even a quoted one.
function cell(text) {
  const line = text.replace(/[\s\p{Cc}]+/gu, " ").trim();
  return `"${line.replace(/^'*[=+\-@]/, "'$&").replaceAll('"', '""')}"`;
}

// One row for each expression that is shown. Anki reads the lines that start with # as settings.
function csv() {
  const shown = result.querySelectorAll("li:not(.off)");
  const groups = Map.groupBy(shown, (entry) => entry.querySelector("bdi").textContent.toLowerCase());
  const rows = [...groups.values()].map(([entry]) => [
    entry.querySelector("bdi").textContent,
    entry.querySelector("q")?.textContent ?? "",
    entry.closest(".sentence").querySelector("p").textContent,
    entry.dataset.kind.replace(/[\s,]+/g, "-"),
  ].map(cell).join(","));
  // The titles are a mere comment: given "#columns:", Anki fills only fields of the same names.
  const settings = ["#separator:Comma", "#html:false", "#tags column:4", "#expression,meaning,example,kind"];
  // Without a byte-order mark, Excel reads a CSV file in the locale's encoding.
  return `\ufeff${[...settings, ...rows].join("\n")}\n`;
}

download.addEventListener("click", () => {
  const href = URL.createObjectURL(new Blob([csv()], { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href, download: "expressions.csv" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
});
document.addEventListener("pointerover", point);
document.addEventListener("keydown", ({ key }) => { if (key === "Escape") tip.hidden = true; });
