// The pages work without this. Watches and the briefing start in the reader's time zone.
"use strict";

{
  const readersZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const here = new URL(location);
  const shown = document.querySelector("[data-briefing-zone]")?.dataset.briefingZone;
  if (shown && shown !== readersZone && !here.searchParams.get("timezone")) {
    here.searchParams.set("timezone", readersZone);
    location.replace(here);
  }
  for (const field of document.querySelectorAll("[list=zones]")) field.value ||= readersZone;

  // A preview or a mistake is the answer to a form. This makes a reload fetch the page, and not send the form again.
  history.replaceState(null, "", here);
}
