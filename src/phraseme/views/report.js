const controls = [...document.querySelectorAll(".controls select")];
const search = document.querySelector("#search");
const bars = document.querySelectorAll(".bar");

// As a browser's own find does, overlook case, spacing and the shape of an apostrophe.
const plain = (text) => text.normalize("NFKC").toLowerCase().replace(/\s+/g, " ").replace(/’/g, "'");

const mistakes = [...document.querySelectorAll(".sentence")].map((element) => ({
  element,
  facets: JSON.parse(element.dataset.facets),
  texts: [...element.querySelectorAll("p, bdi")].map((part) => plain(part.textContent)),
}));

const controlOf = (bar) => controls.find((control) => control.name === bar.dataset.filter);

function filter() {
  const wanted = plain(search.value).trim();
  for (const { element, facets, texts } of mistakes) {
    element.hidden = controls.some(({ name, value }) => value && !facets[name].includes(value))
      || !texts.some((text) => text.includes(wanted));
  }
  for (const bar of bars) bar.setAttribute("aria-pressed", controlOf(bar).value === bar.value);
  const shown = mistakes.filter(({ element }) => !element.hidden).length;
  document.querySelector("#shown").textContent = `${shown} of ${mistakes.length}`;
}

for (const bar of bars) {
  bar.addEventListener("click", () => {
    const control = controlOf(bar);
    control.value = control.value === bar.value ? "" : bar.value;
    filter();
    if (control.value) document.querySelector("#mistakes").scrollIntoView();
  });
}
document.querySelector(".controls").addEventListener("input", filter);
// After Back, the browser restores the controls once this script has run, and sends no event.
addEventListener("pageshow", () => setTimeout(filter));
filter();
