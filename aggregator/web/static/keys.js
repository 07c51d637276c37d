// The keyboard. A key that has no entry here presses the control that names it in `data-key`.

const PLACES = { u: "/", b: "/briefing", f: "/briefing", a: "/all", s: "/starred", h: "/history" };

function storyAtHand() {
  if (!rows.length) return document.querySelector(".story-page");
  select(rowAtHand());
  return currentRow();
}

const controlFor = (key) => document.querySelector(`[data-key~="${CSS.escape(key)}"]`);

function pressControl(key) {
  const control = controlFor(key);
  control?.click();
  return Boolean(control);
}

const follow = (link) => Boolean(link) && leave(() => link.click());

// After `j` has led from one story's page to the next, `k` leads back to it.
function previousPage() {
  const path = cameFrom()?.pathname ?? "";
  const isAnotherStory = /\/stories\/\d+$/.test(path) && path !== location.pathname && !document.querySelector(".flash");
  return isAnotherStory ? leave(() => history.back()) : follow(controlFor("k"));
}

function toggleAtHand(mark) {
  const story = storyAtHand();
  return Boolean(story) && toggle(story, mark);
}

// Each returns false if the key means nothing here.
const KEYS = {
  j: () => (rows.length ? move(1) : follow(controlFor("j"))),
  k: () => (rows.length ? move(-1) : previousPage()),
  o: () => rows.length > 0 && openOrClose(rowAtHand()),
  m: () => toggleAtHand("read"),
  s: () => toggleAtHand("starred"),
  x: () => rows.length > 0 && foldOrUnfold(rowAtHand()),
  t: () => follow((rows.length > 0 && foldedRowOf(rowAtHand()).querySelector(".to-topic")) || controlFor("t")),
  X: () => rows.length > 0 && markTopic(storyAtHand()),
  U: () => rows.length > 0 && markAbove(storyAtHand()),
  z: undo,
  v: () => {
    const story = storyAtHand();
    (story?.querySelector("[data-key=v]") ?? story?.querySelector(".original"))?.click();
  },
  Enter: () => document.activeElement.matches(".story") && follow(storyAtHand().querySelector(".headline a")),
  Escape: () => Boolean(currentRow()?.matches(".open")) && openOrClose(currentRow()),
  "/": () => {
    const box = document.getElementById("quick-search");
    if (box.offsetParent) box.focus();
    else location.assign(`${root}/search`);
  },
};

function press(key) {
  if (isLeaving() && "jkoms".includes(key)) return carry(key);
  return key in KEYS ? KEYS[key]() : pressControl(key);
}

takeCarriedKeys().forEach(press);
addEventListener("pageshow", (event) => event.persisted && takeCarriedKeys().forEach(press));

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
  if (press(event.key) !== false) event.preventDefault();
});
