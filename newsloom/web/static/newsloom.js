// The pages work without this. It adds local times and days, outlets as one types, "new" marks, a notice of
// arrivals, and / for search.
"use strict";

const API = new URL("../api/v1", document.currentScript.src); // the site may be under a prefix
const POLL_MILLISECONDS = 5000;
const REMEMBERED_STORIES = 500;
const twoDigits = (number) => String(number).padStart(2, "0");

for (const element of document.querySelectorAll("time[data-local]")) {
  const moment = new Date(element.dateTime);
  const date = [moment.getFullYear(), moment.getMonth() + 1, moment.getDate()].map(twoDigits).join("-");
  const clock = [moment.getHours(), moment.getMinutes()].map(twoDigits).join(":");
  element.title = element.textContent;
  element.textContent = element.dataset.local === "time" ? `${date} ${clock}` : date;
}

document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.matches("input, select") && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    document.querySelector("input[type=search]").select();
  }
});

// A day in a filter is the reader's day.
const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
const zoneField = document.querySelector(".filters [name=timezone]");
if (zoneField && !zoneField.value) {
  zoneField.value = zone;
  const here = new URL(location);
  const hasDay = /[:：]"?\d{4}-?\d\d/.test(here.searchParams.get("q")); // as in since:2025-03-01
  if (hasDay || ["since", "until", "at"].some((name) => here.searchParams.get(name))) {
    here.searchParams.set("timezone", zone);
    location.replace(here);
  }
}

for (const link of document.querySelectorAll(".exports a")) {
  const address = new URL(link.href);
  if (!address.searchParams.get("timezone")) address.searchParams.set("timezone", zone);
  link.href = address.pathname + address.search;
}

// Publishers move and remove their pictures.
for (const picture of document.querySelectorAll(".picture")) {
  if (picture.complete && !picture.naturalWidth) picture.remove();
  picture.addEventListener("error", () => picture.remove());
}

// A form is sent once. After Back it shows the page's own values, and not those that led away from it.
document.addEventListener("submit", (event) => {
  if (event.target.dataset.sent) event.preventDefault();
  if (event.target.method === "post") event.target.dataset.sent = "yes";
});
window.addEventListener("pageshow", (event) => {
  for (const form of event.persisted ? document.forms : []) {
    delete form.dataset.sent;
    if (form.method === "get") form.reset();
  }
});

const sourceField = document.querySelector("[list=outlets]");
async function offerOutlets() {
  const typed = sourceField.value;
  const response = await fetch(`${API}/sources?${new URLSearchParams({ q: typed })}`).catch(() => null);
  const names = response?.ok ? (await response.json()).items : [];
  if (sourceField.value === typed) sourceField.list.replaceChildren(...names.map((name) => new Option(name)));
}
for (const name of ["focus", "input"]) sourceField?.addEventListener(name, offerOutlets);

// What this browser last saw of each story that it opened.
function markWhatIsNew() {
  const seen = new Map(JSON.parse(localStorage.getItem("seen") ?? "[]"));
  for (const item of document.querySelectorAll("[data-story]")) {
    const added = item.dataset.articles - seen.get(item.dataset.story)?.articles;
    if (added > 0) {
      const badge = item.querySelector(".badge");
      badge.textContent = `+${added} ${badge.textContent}`;
      badge.hidden = false;
    }
  }
  const open = document.querySelector("[data-open-story]");
  if (!open) return;
  const events = [...open.querySelectorAll("[data-ingested]")];
  const before = seen.get(open.dataset.openStory);
  for (const event of events) {
    event.querySelector(".badge").hidden = !(Number(event.dataset.ingested) > before?.ingested);
  }
  const ingested = Math.max(before?.ingested ?? 0, ...events.map((event) => event.dataset.ingested));
  seen.delete(open.dataset.openStory);
  seen.set(open.dataset.openStory, { articles: open.dataset.articles, ingested });
  localStorage.setItem("seen", JSON.stringify([...seen].slice(-REMEMBERED_STORIES)));
}

// The way back from an article leads to the story as the reader had arranged it.
function keepTheWayBack() {
  if (document.querySelector("[data-open-story]")) {
    const events = [...document.querySelectorAll(".timeline > li")].map((event) => event.id);
    sessionStorage.setItem("story", JSON.stringify({ address: location.pathname + location.search, events }));
  }
  const back = document.querySelector(".follows a[href*='/events/']");
  const story = JSON.parse(sessionStorage.getItem("story"));
  const event = `event-${back?.pathname.split("/").pop()}`;
  if (story?.events.includes(event)) back.href = `${story.address}#${event}`;
}

async function watchForArrivals(notice) {
  const address = `${API}/changes?limit=1&after=${notice.dataset.lastChange}`;
  for (;;) {
    await new Promise((resume) => setTimeout(resume, POLL_MILLISECONDS));
    if (document.hidden) continue;
    const answer = await fetch(address).then((response) => response.json()).catch(() => null);
    if (answer?.items?.length) break;
  }
  notice.querySelector("a").hidden = false;
}

const notice = document.querySelector("[data-last-change]");
if (notice) watchForArrivals(notice);
// These are last, since a browser may forbid storage.
markWhatIsNew();
keepTheWayBack();
