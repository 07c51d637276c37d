// Moving through a list, and reading its stories in place.

function close(row) {
  row.classList.remove("open");
  row.querySelector(".inline")?.remove();
}

let latestOpening = 0;

async function open(row, entry = row.dataset.entry, text = "") {
  const opening = ++latestOpening;
  for (const other of all(".story.open")) if (other !== row) close(other);
  const wasClosed = !row.querySelector(".inline");
  row.classList.add("open");
  try {
    const query = new URLSearchParams(row.querySelector(".headline a").search);
    if (text) query.set("text", text);
    const html = await (await ask(`/stories/${entry}/article?${query}`)).text();
    if (opening !== latestOpening || !row.matches(".open")) return;
    row.querySelector(".inline")?.remove();
    row.insertAdjacentHTML("beforeend", html);
    row.querySelector(`[data-title-of="${row.dataset.entry}"]`)?.remove();
    row.querySelector(".versions [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
    row.focus({ preventScroll: true });
    row.scrollIntoView({ block: "start" });
    // Even if it is read already, so that its "2 more sources" count as seen.
    if (wasClosed) change([row], "read", true, `/stories/${row.dataset.entry}/mark/read`, { quiet: true });
  } catch (error) {
    if (wasClosed) close(row);
    toast(error.message);
  }
}

function openOrClose(row) {
  select(row);
  if (!row.matches(".open")) return open(row);
  close(row);
  row.scrollIntoView({ block: "nearest" });
}

// While one story is open, moving opens the next. Past either end of a page, it goes on to the next one.
function move(step) {
  const from = rowAtHand();
  const wasSelected = from === currentRow();
  const to = wasSelected ? rows[rows.indexOf(from) + step] : from;
  const more = step > 0 && wasSelected && from.nextElementSibling?.matches(".more-of-topic");
  if (more) return unfoldMore(from.nextElementSibling);
  const isReading = wasSelected && from.matches(".open");
  if (!to) {
    const next = document.querySelector("a[rel=next]");
    if (step > 0 && next) leave(() => next.click(), ...(isReading ? "jo" : "j"));
    if (step < 0 && new URLSearchParams(location.search).has("after") && cameFrom()?.pathname === location.pathname) leave(() => history.back());
    return;
  }
  select(to);
  if (isReading) open(to);
  to.scrollIntoView({ block: "nearest" });
}

async function showVersion(row, control) {
  const { version, text = "" } = control.dataset;
  control.ariaBusy = "true";
  try {
    if (text === "full") await post(`/stories/${version}/full-text`);
    if (row.matches(".open")) await open(row, version, text);
  } catch (error) {
    toast(error.message);
  }
  control.ariaBusy = null;
}

function setMuting(row, action) {
  change([row], "read", true, `/stories/${row.dataset.entry}/mark/${action}`);
  openOrClose(row);
}

document.addEventListener("click", (event) => {
  const row = event.target.closest(".story");
  if (!row || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const version = event.target.closest("[data-version]");
  const muting = event.target.closest("[data-muting]");
  if (version) {
    event.preventDefault();
    showVersion(row, version);
  } else if (muting) {
    setMuting(row, muting.dataset.muting);
  } else if (event.target.closest(".original")) {
    markRead([row]);
  } else if (!event.target.closest("a, button, details, .inline") && getSelection().isCollapsed) {
    openOrClose(row);
  }
});

if (document.querySelector("[data-mark-on-scroll]")) {
  // Each row is marked once, so one that the reader turns unread again stays so.
  const marked = new Set();
  let timer;
  addEventListener("scroll", () => {
    timer ??= setTimeout(() => {
      timer = null;
      const passed = rows.filter((row) => !marked.has(row) && row.getBoundingClientRect().bottom < 0);
      for (const row of passed) marked.add(row);
      markRead(passed);
    }, 300);
  });
}
