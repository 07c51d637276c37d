// Keeping a page true while it stays open. New stories are offered, and never move the list by themselves.

const arrivals = document.getElementById("arrivals");
const fetching = document.getElementById("fetching");
const grouping = document.getElementById("grouping");
const isWaitingForFirst = Boolean(document.querySelector("[data-waiting]"));

async function catchUp() {
  const query = new URLSearchParams(arrivals?.dataset.scope);
  if (arrivals) query.set("shown", document.getElementById("act").elements.shown.value);
  for (const field of shownEntries()) query.append(...field);
  const changeBefore = lastChange;
  await changeBefore;
  // Nobody asked for this, so a failure is not worth a message.
  const states = await ask(`/stories/states?${query}`).then((reply) => reply.json()).catch(() => null);
  if (!states || lastChange !== changeBefore) return; // a mark made meanwhile is newer than this
  showStates(states);
  if (isWaitingForFirst && states.counts.all) return location.reload();
  if (fetching) showFetching(states.unfetched);
  if (grouping) showGrouping(states);
  if (arrivals) showArrivals(states);
}

function showArrivals({ arrived }) {
  // A list that was drawn empty also lacks whatever has turned unread since.
  const unread = Number(document.querySelector("h1 [data-count]").textContent);
  const count = rows.length ? arrived : Math.max(arrived, unread);
  arrivals.hidden = !count;
  arrivals.textContent = `Show ${count} new ${count === 1 ? "story" : "stories"}`;
  document.querySelector(".empty")?.toggleAttribute("hidden", count > 0);
}

const isWorking = () => Boolean((fetching ?? grouping)?.querySelector("b"));
const hasBegun = () => currentRow() || scrollY || document.querySelector(".flash, input:focus, :popover-open, dialog[open]");

function showFetching(left) {
  if (!isWorking()) return;
  const bar = fetching.querySelector("progress");
  bar.value = bar.max - left;
  if (left) return (fetching.querySelector("b").textContent = bar.value);
  const [words, link] = fetching.children;
  words.textContent = "Your feeds have been fetched.";
  link.textContent = "Show the stories";
  if (!hasBegun()) location.reload();
}

// Once it has finished, the list is drawn again, unless the reader has begun on it.
function showGrouping({ ungrouped, awaited }) {
  if (!isWorking()) return;
  grouping.querySelector("[data-awaited]").textContent = awaited;
  if (ungrouped) return (grouping.querySelector("b").textContent = ungrouped.toLocaleString("en"));
  const [words, link] = grouping.children;
  words.textContent = "Grouping has finished.";
  link.textContent = "Show the stories";
  if (hasBegun()) return;
  remembered("sessionStorage", `${root} grouped`, "yes");
  location.reload();
}

if (remembered("sessionStorage", `${root} grouped`)) {
  remembered("sessionStorage", `${root} grouped`, "");
  if (!grouping) toast("Grouping has finished.");
}

function keepLooking(seconds) {
  setTimeout(async () => {
    if (!document.hidden) await catchUp();
    keepLooking(isWaitingForFirst ? seconds : Math.min(seconds * 1.5, isWorking() ? 5 : 120));
  }, seconds * 1000);
}

// Back and Forward bring a page up as it was first drawn, and a tab may have been left for hours.
if (performance.getEntriesByType("navigation")[0]?.type === "back_forward") catchUp();
addEventListener("pageshow", async (event) => {
  if (!event.persisted) return;
  catchUp();
  // Over plain HTTP, signing out cannot make the browser drop the pages that it keeps in memory.
  const reply = await fetch(`${root}/stories/states`).catch(() => null);
  if (!reply?.ok) return;
  if (reply.redirected || String((await reply.json()).reader) !== document.body.dataset.reader) location.reload();
});
document.addEventListener("visibilitychange", () => document.hidden || catchUp());
// A notice often follows a refresh or new feeds, whose stories are moments away.
const isBusy = isWaitingForFirst || isWorking();
if (arrivals || isBusy) keepLooking(isBusy || document.querySelector(".flash") ? 2 : 120);
