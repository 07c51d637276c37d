// The keyboard. A key that has no entry here presses the control that names it in `data-key`.

const PLACES = { u: "/", f: "/front", a: "/all", s: "/starred", h: "/history" };

const currentStory = () => currentRow() ?? document.querySelector(".story-page");

function pressControl(key) {
  const control = document.querySelector(`[data-key~="${CSS.escape(key)}"]`);
  control?.click();
  return Boolean(control);
}

// After `j` has led from one story's page to the next, `k` leads back to it.
function previousPage() {
  const cameFrom = document.referrer.split("?")[0];
  const isAnotherStory = /\/stories\/\d+$/.test(cameFrom) && cameFrom !== location.origin + location.pathname;
  return isAnotherStory && cameFrom.startsWith(location.origin) && history.length > 1 ? history.back() : pressControl("k");
}

// Each returns false if the key means nothing here.
const KEYS = {
  j: () => (rows.length ? move(1) : pressControl("j")),
  k: () => (rows.length ? move(-1) : previousPage()),
  o: () => rows.length > 0 && openOrClose(currentRow() ?? rows[0]),
  m: () => Boolean(currentStory()) && toggle(currentStory(), "read"),
  s: () => Boolean(currentStory()) && toggle(currentStory(), "starred"),
  v: () => (currentRow()?.querySelector("[data-key=v]") ?? currentStory()?.querySelector(".original, [data-key=v]"))?.click(),
  Enter: (event) => event.target.matches(".story") && event.target.querySelector(".headline a").click(),
  Escape: () => Boolean(currentRow()?.matches(".open")) && openOrClose(currentRow()),
  "/": () => {
    const box = document.getElementById("quick-search");
    if (box.offsetParent) box.focus();
    else location.assign(`${root}/search`);
  },
};

let leaderPressedAt = -Infinity;

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  if (event.target.closest("input, textarea, select")) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  const followsLeader = event.timeStamp - leaderPressedAt < 2000;
  leaderPressedAt = event.key === "g" ? event.timeStamp : -Infinity;
  if (followsLeader) {
    if (event.key in PLACES) lastChange.then(() => location.assign(root + PLACES[event.key]));
    return;
  }
  const handled = event.key in KEYS ? KEYS[event.key](event) : pressControl(event.key);
  if (handled !== false) event.preventDefault();
});
