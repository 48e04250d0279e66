const form = document.querySelector("form");
const result = document.querySelector("#result");

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  try {
    const response = await fetch("view", {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(Object.fromEntries(new FormData(form))),
    });
    // The server escapes the text; an error message is shown as text.
    if (response.ok) result.innerHTML = await response.text();
    else result.textContent = (await response.json()).detail;
  } catch {
    result.textContent = "The server cannot be reached.";
  }
});
