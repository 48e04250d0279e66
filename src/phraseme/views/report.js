const controls = [...document.querySelectorAll(".controls select")];
const search = document.querySelector("#search");
const errors = [...document.querySelectorAll(".sentence")];

function filter() {
  const wanted = search.value.toLowerCase();
  for (const error of errors) {
    error.hidden = controls.some((c) => c.value && error.dataset[c.name] !== c.value)
      || !error.textContent.toLowerCase().includes(wanted);
  }
  const shown = errors.filter((error) => !error.hidden).length;
  document.querySelector("#shown").textContent = `${shown} of ${errors.length}`;
}

document.querySelector(".controls").addEventListener("input", filter);
filter();
