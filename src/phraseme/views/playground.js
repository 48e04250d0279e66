// The form and its requests. Only the latest request may change the page.
const form = document.querySelector("form");
const { text, lang } = form.elements;
const statusLine = document.querySelector("#status");
const documentNote = document.querySelector("#document-note");
let latest = null;

function say(message, busy = false) {
  statusLine.textContent = message;
  result.setAttribute("aria-busy", busy);
}

// Drops the results on show, and any answer still to come.
function startOver(message, busy) {
  latest?.abort();
  latest = new AbortController();
  show("", "");
  say(message, busy);
}

// The answer's text; or null, if it came too late or the page now says what went wrong.
async function ask(message, url, type, body) {
  startOver(message, true);
  const { signal } = latest;
  try {
    const response = await fetch(url, { method: "POST", headers: { "Content-Type": type }, body, signal });
    const answer = await response.text();
    if (signal.aborted) return null;
    if (response.ok) return answer;
    say(response.status < 500 ? JSON.parse(answer).detail : "The server failed on this text.");
  } catch {
    if (!signal.aborted) say("The server cannot be reached.");
  }
  return null;
}

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

async function findExpressions() {
  if (!text.value.trim()) return startOver("Paste or type some text first.");
  const body = new Blob([JSON.stringify({ text: text.value, lang: lang.value })]);
  if (body.size > form.dataset.limit) {
    const share = Math.floor((100 * form.dataset.limit) / body.size);
    return startOver(`This text is too long. About ${share}% of it fits, so take it a part at a time.`);
  }
  const html = await ask("Finding expressions…", "view", "application/json", body);
  if (html === null) return;
  show(html, lang.value);
  const count = entries().length;
  say(count
    ? `${counted(count, "expression")} found. Point at one to look it up.`
    : `No expressions found. Is the text in ${lang.selectedOptions[0].text}?`);
}

// Its text goes into the box, where the reader can cut it down or correct it.
async function openDocument(file) {
  const { documentLimit } = form.dataset;
  if (file.size > documentLimit) return startOver(`${file.name} is larger than ${documentLimit / 1e6} MB.`);
  const url = `text?${new URLSearchParams({ name: file.name, lang: lang.value })}`;
  const answer = await ask(`Reading ${file.name}…`, url, "application/octet-stream", file);
  if (answer === null) return;
  const content = JSON.parse(answer);
  if (!content.text) return say(`${file.name} has no text.`);
  text.value = content.text;
  documentNote.textContent = content.warnings.join(" ");
  remember();
  findExpressions();
}

// For this tab alone, and only so that a reload loses nothing.
function remember() {
  try {
    sessionStorage.setItem("form", JSON.stringify([text.value, lang.value]));
  } catch {
    // Storage is full or turned off, and the page works without it.
  }
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  findExpressions();
});
form.addEventListener("input", remember);
text.addEventListener("input", () => documentNote.replaceChildren());
lang.addEventListener("change", () => { if (latest) findExpressions(); });

const picker = document.querySelector("#file");
document.querySelector("#open").addEventListener("click", () => picker.click());
picker.addEventListener("change", () => {
  openDocument(picker.files[0]);
  picker.value = "";
});
// Dragged text is left to the box.
document.addEventListener("dragover", (event) => {
  if (event.dataTransfer.types.includes("Files")) event.preventDefault();
});
document.addEventListener("drop", (event) => {
  const { files } = event.dataTransfer;
  if (!files.length) return;
  event.preventDefault();
  if (files.length > 1) say("Drop one document at a time.");
  else openDocument(files[0]);
});

const [savedText, savedLang] = JSON.parse(sessionStorage.getItem("form")) ?? [""];
text.value = savedText;
if ([...lang.options].some(({ value }) => value === savedLang)) lang.value = savedLang;
