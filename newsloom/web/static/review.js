// The review page's keys. They act on the doubt that has the focus, and the page works without them.
"use strict";

const doubts = [...document.querySelectorAll("section[id^=doubt-]")];
const focusedDoubt = () => doubts.findIndex((each) => each.contains(document.activeElement));
const focusDoubt = (position, options) => doubts[Math.min(Math.max(position, 0), doubts.length - 1)]?.focus(options);

document.addEventListener("keydown", (event) => {
  if (event.target.matches("input, select") || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toLowerCase();
  if (key === "j" || key === "k") return focusDoubt(focusedDoubt() + (key === "j" ? 1 : -1));
  // A key that is held down must not answer doubts that nobody has read.
  if (event.repeat || !/^[a-z]$/.test(key)) return;
  const within = key === "m" || key === "u" ? document : doubts[focusedDoubt()];
  within?.querySelector(key === "u" ? ".made button" : `[aria-keyshortcuts=${key}]`)?.click();
});

document.getElementById("keys")?.removeAttribute("hidden");
focusDoubt(Number(location.hash.match(/^#doubt-(\d+)$/)?.[1] ?? 1) - 1, { preventScroll: !location.hash, focusVisible: true });
