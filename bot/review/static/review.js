// Keys, and the next card at once. Every page works without this.
const one = (selector, root = document) => root.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const TEXT_FIELD = "input:not([type=checkbox]), select";

// Decisions go out one after the other, in the background, while the card that was sent ahead is already shown.
let sending = Promise.resolve();
let unanswered = 0;

function advance(url, options) {
  const following = one("#following").content;
  if (following.childElementCount) show(following.children);
  else one("#stage").inert = true;
  one("#warnings").replaceChildren();
  if (options) one("#last").replaceChildren();
  unanswered += 1;
  sending = sending.then(() => fetch(url, options).then(receive).catch(fail));
}

async function receive(reply) {
  const page = new DOMParser().parseFromString(await reply.text(), "text/html");
  if (!reply.ok) throw new Error(one(".empty p", page)?.textContent ?? `The server answered ${reply.status}.`);
  one("#warnings").append(...one("#warnings", page).children);
  if ((unanswered -= 1) > 0) return;
  history.replaceState(null, "", reply.url);
  for (const part of ["#last", "#count"]) one(part).replaceChildren(...one(part, page).childNodes);
  one("#following").replaceWith(one("#following", page));
  const stage = one("#stage");
  if (stage.inert) show(one("#stage", page).children);
  else if (one(".card")?.dataset.seen !== one(".card", page)?.dataset.seen) {
    // Not the card that was sent ahead. A key that is on its way was meant for that one.
    show(one("#stage", page).children);
    stage.classList.add("sudden");
    setTimeout(() => stage.classList.remove("sudden"), 600);
  }
}

function fail(error) {
  const cause = error instanceof TypeError ? "The server did not answer." : error.message;
  const warning = Object.assign(document.createElement("p"), { className: "note warning" });
  const reload = Object.assign(document.createElement("a"), { href: location.href, textContent: "Reload" });
  warning.append(`Your last decision may not have been recorded. ${cause} `, reload);
  one("#warnings").append(warning);
  one("#stage").inert = true;
  unanswered = Infinity;
}

function show(nodes) {
  const stage = one("#stage");
  stage.replaceChildren(...nodes);
  stage.inert = false;
  one("h1", stage).focus({ preventScroll: true });
  scrollTo(0, 0);
}

addEventListener("submit", (event) => {
  if (!one("#stage") || !event.target.matches("[data-advances]")) return;
  event.preventDefault();
  if (one("#stage.sudden")) return;
  if (event.target.id === "approve" && one(".rose")) {
    showDirections();
    if (!event.target.reportValidity()) return;
  }
  advance(event.target.action, { method: "POST", body: new URLSearchParams(new FormData(event.target)) });
});

addEventListener("click", (event) => {
  const skip = event.target.closest("a[data-advances]");
  if (event.detail > 1 && event.target.closest(".actions button")) {
    event.preventDefault(); // the second half of a double click would land on the next card
  } else if (skip) {
    event.preventDefault();
    advance(skip.href);
  } else if (event.target.closest("#correct")) {
    for (const point of all(".rose input")) point.checked = false;
    one(".rose input:enabled").focus();
    one(".rose").scrollIntoView({ block: "nearest" });
    showDirections();
  }
});

// The heading, the map and the button follow the rose, so that what is approved is what is read.
function showDirections() {
  const points = all(".rose input");
  const chosen = points.filter((point) => point.checked).map((point) => point.value);
  const corrected = points.some((point) => point.checked !== point.defaultChecked);
  one(".claim .direction").textContent = new Intl.ListFormat("en-GB").format(chosen) || "…";
  one("[data-verb]").textContent = corrected ? "Approve correction" : "Approve";
  for (const point of points) {
    const unwritable = point.checked && point.matches("[data-unknown]");
    point.setCustomValidity(unwritable ? "No item is known for this point." : chosen.length ? "" : "Choose a direction.");
  }
  for (const wedge of all(".wedge")) wedge.classList.toggle("on", chosen.includes(wedge.dataset.point));
}

addEventListener("change", ({ target }) => {
  if (target.closest(".rose")) showDirections();
  if (target.id === "all") for (const box of all("[form=group]:enabled")) box.checked = target.checked;
  if (target.id === "keys-on") localStorage.setItem("keys", target.checked ? "on" : "off");
});

function step(elements, from, by) {
  const next = elements.indexOf(from) + by;
  return elements.at(from ? next % elements.length : 0);
}

function press(key) {
  const row = document.activeElement.closest("[data-row]");
  const name = CSS.escape(key);
  const control = (row && one(`[data-row-key=${name}]`, row)) ?? one(`[data-key=${name}]`);
  if (!control || control.closest("[inert]")) return false;
  if (control.matches(TEXT_FIELD)) control.focus();
  else control.click();
  return true;
}

addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || !one("#keys-on").checked) return;
  if (target.matches(TEXT_FIELD)) {
    if (key === "Escape") target.blur();
    return;
  }
  if (target.closest(".rose") && (key === "ArrowLeft" || key === "ArrowRight")) {
    step(all(".rose input:enabled"), target, key === "ArrowRight" ? 1 : -1).focus();
  } else if (key === "j" || key === "k") {
    const row = step(all("[data-row]"), target.closest("[data-row]"), key === "j" ? 1 : -1);
    row?.querySelector("a").focus();
  } else if (event.repeat) return; // a key held down must not decide what nobody has read
  else if (key === "u") sending.then(() => press(key));
  else if (!press(key)) return;
  event.preventDefault();
});

addEventListener("beforeunload", (event) => {
  if (unanswered > 0 && unanswered < Infinity) event.preventDefault();
});

if (/^#p\d+$/.test(location.hash)) one(`${location.hash} a`)?.focus();
one("#keys-on").checked = localStorage.getItem("keys") !== "off";
