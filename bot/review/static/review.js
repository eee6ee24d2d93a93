// Keys, and decisions in the background. Every page works without this.
//
// A decision applies only to what has been on the screen, unchanged, long enough to be read. So what a reviewer can
// act on is never replaced: a reply fills the stage only while that is locked, and whatever appears starts the clock.
const READING_MS = 600;
const WARNING_MS = 5000;
const TEXT_FIELD = "input:not([type=checkbox], [type=radio]), select";
const one = (selector, root = document) => root.querySelector(selector);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const parse = async (reply) => new DOMParser().parseFromString(await reply.text(), "text/html");
const isRecent = (time) => performance.now() - time < READING_MS;
const stage = one("#stage");

let shownAt = performance.now();
let typedAt = -Infinity;
let warnedAt = -Infinity;
let sending = Promise.resolve();
let unanswered = 0;
let rowAt = -1;
let undo = one("#last form");

const element = (tag, properties, ...children) => {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
};

// Requests go out one after the other. `request` makes its own when its turn has come.
// `sent` is the decision in it, if any: { what, card, again }, where `again` is the address at which to make it anew.
function send(request, sent = {}) {
  one("#hint").replaceChildren();
  if (performance.now() - warnedAt > WARNING_MS) one("#warnings").replaceChildren();
  unanswered += 1;
  one("#last").ariaBusy = true;
  sending = sending.then(request).then((reply) => receive(reply, sent)).catch(() => lost(sent));
}

const post = (url, fields) => fetch(url, { method: "POST", body: new URLSearchParams(fields) });

async function receive(reply, sent) {
  const page = await parse(reply);
  const fill = (part) => one(part).replaceChildren(...one(part, page).childNodes);
  if (!reply.ok) return fail(sent, ...one("#failure", page).childNodes);
  if (one("#warnings > *", page)) shownAt = warnedAt = performance.now(); // a warning moves what is below it
  one("#warnings").append(...one("#warnings", page).children);
  undo = one("#last form", page);
  for (const row of all("[data-row]", one("#decided", page).content)) one(`#${row.id}`)?.replaceWith(row);
  if ((unanswered -= 1) > 0) return;
  for (const part of ["#last", "#count"]) fill(part);
  one("#last").ariaBusy = false;
  one("#twin").replaceWith(one("#twin", page));
  history.replaceState(null, "", reply.url);
  document.title = page.title;
  const ahead = [...all("#stage > .card", page), ...one("#following", page).content.children];
  if (stage.inert) show(one("#stage", page).children);
  const current = Number(one(".card")?.dataset.id);
  one("#following").content.replaceChildren(...ahead.filter((card) => card.dataset.id > current).slice(0, 1));
}

function lost(sent) {
  const cause = sent.what ? "Your decision may not have been recorded: the server" : "The server";
  fail(sent, `${cause} did not answer. `, element("a", { href: sent.again ?? "" }, sent.again ? "Reload that card" : "Reload"));
}

// The review stops. The warning names what failed, and the first card that failed comes back under it.
function fail({ what, card }, ...explanation) {
  const name = what ? [element("b", {}, element("bdi", {}, what), ": ")] : [];
  one("#warnings").append(element("div", { className: "note warning" }, ...name, ...explanation));
  one("#last").replaceChildren();
  if (card && unanswered < Infinity) stage.replaceChildren(card);
  stage.inert = true;
  unanswered = Infinity;
}

// The keyboard stays on its row or, if that is gone, on the one that has taken its place.
function show(nodes) {
  stage.replaceChildren(...nodes);
  stage.inert = false;
  shownAt = performance.now();
  restoreTicks();
  if (one("h1", stage)) scrollTo(0, 0);
  const rows = all("[data-row] a[data-row-key]");
  (one("h1", stage) ?? rows[Math.min(rowAt, rows.length - 1)])?.focus({ preventScroll: true });
}

function nextCard() {
  const following = one("#following").content.children;
  if (following.length) show(following);
  else stage.inert = true;
}

// Decided rows keep their place, so that nothing moves under the pointer.
function closeRows(fields) {
  const rows = fields.getAll("seen").map((seen) => one(`[data-row][data-seen="${seen}"]`));
  if (rows.length === 1) one("a", rows[0].nextElementSibling ?? rows[0]).focus();
  for (const row of rows) {
    row.classList.add("sent");
    for (const control of all("input, button", row)) Object.assign(control, { checked: false, disabled: true });
  }
  one("#all").checked = false;
  shownAt = performance.now();
  keepTicks();
}

// The last decision is known only when its reply is in. Until then the stage is locked.
function takeBack() {
  if (unanswered === Infinity) return;
  stage.inert = true;
  one("#last").replaceChildren("Taking back…");
  send(() => (undo ? post(undo.action, new FormData(undo)) : fetch(location.href)));
}

function onCard(form, fields) {
  const draft = new URLSearchParams({ note: fields.get("reason"), then: fields.get("then") });
  if (fields.has("rose")) draft.set("draft", fields.get("seen"));
  for (const point of fields.getAll("direction")) draft.append("direction", point);
  return { what: one(".card .claim").textContent, card: one(".card"), again: `${form.dataset.card}?${draft}` };
}

function onRows(fields) {
  const [first, ...more] = fields.getAll("seen");
  const claim = one(`[name=seen][value="${first}"]`)?.closest("[data-row]").querySelector(".claim").textContent;
  return { what: claim ? claim + (more.length ? ` and ${more.length} more` : "") : "These rows" };
}

addEventListener("focusin", ({ target }) => (rowAt = all("[data-row]").indexOf(target.closest("[data-row]"))));

addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (!form.matches("[data-decides], #last form")) return;
  event.preventDefault();
  if (form.matches("#last form")) return takeBack();
  if (isRecent(shownAt)) return one("#hint").replaceChildren("Nothing was recorded: the card had only just appeared.");
  const fields = new FormData(form, submitter);
  const { decides } = form.dataset;
  const sent = decides === "card" ? onCard(form, fields) : onRows(fields);
  send(() => post(submitter.getAttribute("formaction") ?? form.action, fields), sent);
  one("#last").replaceChildren("Saving…");
  if (decides === "rows") closeRows(fields);
  else if (mayBeRefused()) stage.inert = true; // the reply then brings this card back, or else the next
  else nextCard();
});

addEventListener("click", (event) => {
  const { target } = event;
  if (event.detail > 1 && target.closest("button, .button")) {
    event.preventDefault(); // the second half of a double click, however slow
  } else if (target.closest(".skip")) {
    const { href } = target.closest(".skip");
    event.preventDefault();
    send(() => fetch(href));
    nextCard();
  } else if (target.closest(".unjudged button")) {
    followRose();
  } else if (target.closest("#correct")) {
    for (const point of all(".rose input")) point.checked = false;
    one(".rose input:enabled").focus();
    one(".rose").scrollIntoView({ block: "nearest" });
    followRose();
  }
});

const isCorrected = () => all(".rose input").some((point) => point.checked !== point.hasAttribute("data-proposed"));

// For opposite directions, or for those that the statement has already.
const mayBeRefused = () => isCorrected() && (all(".rose :checked").length > 1 || one(".note.replaces"));

// The heading, the map, the evidence and the button follow the rose, so that what is approved is what is read.
async function followRose() {
  const card = one(".card");
  const chosen = all(".rose :checked").map((point) => point.value);
  const heading = (one("[name=rose]").value = chosen.join());
  for (const words of all(".claim .direction")) words.textContent = new Intl.ListFormat("en-GB").format(chosen) || "…";
  one("[data-verb]").textContent = one("[data-verb]").dataset[isCorrected() ? "corrected" : "verb"];
  for (const wedge of all(".wedge")) wedge.classList.toggle("on", chosen.includes(wedge.dataset.point));
  one(".surrounds").replaceChildren();
  keepOwnArticle(card);
  one(".confidence")?.toggleAttribute("hidden", isCorrected());
  one(".unjudged")?.remove();
  checkRose();
  card.classList.add("judging");
  const query = new URLSearchParams([["draft", card.dataset.seen], ...chosen.map((point) => ["direction", point])]);
  const reply = await fetch(`${one(".rose").dataset.judge}?${query}`).catch(() => null);
  const page = reply?.ok ? await parse(reply).catch(() => null) : null;
  if (!card.isConnected || one("[name=rose]").value !== heading) return;
  const judged = page ? all("[data-judged]", page) : [];
  if (!judged.length) {
    const why = page
      ? ["This card has changed since it was shown. ", element("a", { href: one("#decide").dataset.card }, "Open it again")]
      : ["The evidence on these directions could not be loaded. ", element("button", { className: "plain" }, "Try again")];
    one(".unjudged")?.remove();
    return one("section", card).prepend(element("p", { className: "note warning unjudged", role: "alert" }, ...why));
  }
  all("[data-judged]", card).forEach((part, n) => part.replaceWith(judged[n]));
  card.classList.remove("judging");
  checkRose();
}

// A change on one side overrules the other side's own article only if the reviewer then ticks it.
function keepOwnArticle(root) {
  for (const box of all("[data-has-own]", root)) box.checked = false;
}

function followChoice(choice) {
  keepOwnArticle(choice.closest("[data-row]"));
  one(`#${choice.closest(".choices").dataset.says}`)?.replaceChildren(choice.dataset.short);
  one(".direction", choice.closest("[data-row]"))?.replaceChildren(choice.ariaLabel.toLowerCase());
}

// The map of a place shows which neighbour the keyboard or the pointer is on.
for (const kind of ["focusin", "pointerover"]) {
  addEventListener(kind, ({ target }) => {
    const place = target.closest?.("[data-place]")?.dataset.place;
    for (const shape of all("svg [data-place]")) shape.classList.toggle("current", shape.dataset.place === place);
  });
}

function checkRose() {
  const chosen = one(".rose :checked");
  const problem = one(".rose [data-unknown]:checked") ? "No item is known for this point." : chosen ? "" : "Choose a direction.";
  one(".rose input:enabled")?.setCustomValidity(problem);
  one("[name=surrounds]")?.toggleAttribute("required", true);
}

// Each page of a list keeps its own ticks, since only rows that are in view are approved.
const ticksKey = () => `selected ${location.pathname}`;
const ticks = () => all("[form=group]:enabled");
const keptTicks = () => JSON.parse(sessionStorage.getItem(ticksKey()) ?? "{}");
const isShown = (seen) => one(`[data-row]#p${parseInt(seen)}`);

function keepTicks() {
  const elsewhere = Object.entries(keptTicks()).filter(([seen]) => !isShown(seen));
  const here = ticks().flatMap((box) => (box.checked ? [[box.value, location.href]] : []));
  sessionStorage.setItem(ticksKey(), JSON.stringify(Object.fromEntries([...elsewhere, ...here])));
}

function restoreTicks() {
  const page = (address) => address.split("#")[0];
  const kept = Object.entries(keptTicks()).filter(([seen, at]) => isShown(seen) || page(at) !== page(location.href));
  sessionStorage.setItem(ticksKey(), JSON.stringify(Object.fromEntries(kept)));
  for (const box of ticks()) box.checked = kept.some(([seen]) => seen === box.value);
  const elsewhere = kept.filter(([seen]) => !isShown(seen));
  one("#elsewhere")?.toggleAttribute("hidden", !elsewhere.length);
  one("#elsewhere")?.replaceChildren(
    `Selected on another page, and not yet approved: ${elsewhere.length}. `,
    element("a", { href: elsewhere[0]?.[1] ?? "" }, "Go back to approve them"),
  );
  checkRose();
}

addEventListener("change", ({ target }) => {
  if (target.closest(".rose")) followRose();
  if (target.matches(".choices [type=radio]")) followChoice(target);
  if (target.id === "all") for (const box of ticks()) box.checked = target.checked;
  if (target.matches("#all, [form=group]")) keepTicks();
  if (target.id === "keys-on") localStorage.setItem("keys", target.checked ? "on" : "off");
});

addEventListener("input", async ({ target }) => {
  if (!target.dataset.suggest) return;
  const typed = target.value;
  const { regions } = await (await fetch(`${target.dataset.suggest}?${new URLSearchParams({ q: typed })}`)).json();
  if (target.value === typed) target.list.replaceChildren(...regions.map((name) => new Option(name)));
});

function step(elements, from, by) {
  const next = elements.indexOf(from) + by;
  return elements.at(from ? next % elements.length : 0);
}

// False where the key does nothing here.
function press(key, target) {
  const row = target.closest("[data-row]");
  if (key === "u" && (unanswered || undo)) takeBack();
  else if (key === "j" || key === "k") step(all("[data-row]"), row, key === "j" ? 1 : -1)?.querySelector("a").focus();
  else if (target.closest(".rose") && /^Arrow(Left|Right)$/.test(key)) {
    step(all(".rose input:enabled"), target, key === "ArrowRight" ? 1 : -1).focus();
  } else {
    const name = CSS.escape(key);
    const control = (row && one(`[data-row-key=${name}]`, row)) ?? one(`[data-key=${name}]`);
    if (control?.closest("[inert]")) return !control.matches(TEXT_FIELD);
    if (control?.matches(TEXT_FIELD)) control.focus();
    else control?.click();
    return Boolean(control);
  }
  return true;
}

addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || !one("#keys-on").checked) return;
  if (event.repeat && !target.matches(TEXT_FIELD) && !/^(j|k|Tab|Arrow.*|Page.*)$/.test(key)) return event.preventDefault();
  if (key === "Enter" && target.matches(".rose input, #note")) {
    event.preventDefault();
    if (target.id !== "note") one("#approve").click();
    else if (isCorrected() || !one("#reject")) one("#approve").focus();
    else one("#reject").click();
  } else if (target.matches(TEXT_FIELD)) {
    if (key === "Escape") target.blur();
  } else if (!isRecent(typedAt) && press(key, target)) event.preventDefault();
  else if (/^\p{L}$/u.test(key) || isRecent(typedAt)) typedAt = performance.now(); // words typed outside a field are no keys
});

addEventListener("beforeunload", (event) => {
  if (unanswered > 0 && unanswered < Infinity) event.preventDefault();
});

addEventListener("visibilitychange", () => (shownAt = performance.now()));

addEventListener("pageshow", () => {
  one(".filters")?.reset(); // after Back, the form says what the rows were found by
  restoreTicks();
});

if (/^#p\d+$/.test(location.hash)) one(`${location.hash} a`)?.focus();
one("#keys-on").checked = localStorage.getItem("keys") !== "off";
