// Keeping a page true while it stays open. New stories are offered, and never move the list by themselves.

const arrivals = document.getElementById("arrivals");
const isWaitingForFirst = Boolean(document.querySelector("[data-waiting]"));

async function catchUp() {
  const query = new URLSearchParams(arrivals?.dataset.scope);
  if (arrivals) query.set("shown", document.getElementById("act").elements.shown.value);
  for (const story of all("[data-story]")) query.append("story", story.dataset.entry);
  const changeBefore = lastChange;
  await changeBefore;
  // Nobody asked for this, so a failure is not worth a message.
  const states = await ask(`/stories/states?${query}`).then((reply) => reply.json()).catch(() => null);
  if (!states || lastChange !== changeBefore) return; // a mark made meanwhile is newer than this
  showStates(states);
  if (isWaitingForFirst && states.counts.all) return location.reload();
  if (!arrivals) return;
  arrivals.hidden = !states.arrived;
  arrivals.textContent = `Show ${states.arrived} new ${states.arrived === 1 ? "story" : "stories"}`;
}

function keepLooking(seconds) {
  setTimeout(async () => {
    if (!document.hidden) await catchUp();
    keepLooking(isWaitingForFirst ? seconds : Math.min(seconds * 1.5, 120));
  }, seconds * 1000);
}

// Back and Forward bring a page up as it was first drawn, and a tab may have been left for hours.
if (performance.getEntriesByType("navigation")[0]?.type === "back_forward") catchUp();
addEventListener("pageshow", (event) => event.persisted && catchUp());
document.addEventListener("visibilitychange", () => document.hidden || catchUp());
// A notice often follows a refresh or new feeds, whose stories are moments away.
if (arrivals || isWaitingForFirst) keepLooking(isWaitingForFirst || document.querySelector(".flash") ? 2 : 120);
