// Keeping the reader's place: the selected row, across pages and back again.

const rows = all(".story");
const currentRow = () => document.querySelector(".story.current");

function remembered(storage, key, value) {
  try {
    return value === undefined ? window[storage].getItem(key) : window[storage].setItem(key, value);
  } catch {
    return null; // the browser is set to keep nothing
  }
}

function highlight(row) {
  currentRow()?.classList.remove("current");
  row.classList.add("current");
  history.scrollRestoration = "manual"; // the browser's would not allow for rows that have gone
}

function select(row) {
  highlight(row);
  row.focus({ preventScroll: true });
}

for (const type of ["focusin", "click"]) {
  document.addEventListener(type, ({ target }) => target.closest?.(".story") && highlight(target.closest(".story")));
}

// A phone's bar covers the top of the screen.
const topOfSight = () => document.querySelector(".top-bar").offsetHeight;

function isInSight(row) {
  const { top, bottom } = row.getBoundingClientRect();
  return bottom > topOfSight() && top < innerHeight;
}

// The row that a key means: the selected one, unless it has been scrolled away.
function rowAtHand() {
  if (currentRow() && isInSight(currentRow())) return currentRow();
  const visible = rows.filter(isInSight);
  return visible.find((row) => row.getBoundingClientRect().top >= topOfSight()) ?? visible[0] ?? currentRow() ?? rows[0];
}

// The page of ours that this one was reached from, if going back would lead there.
function cameFrom() {
  return document.referrer.startsWith(`${location.origin}/`) && history.length > 1 ? new URL(document.referrer) : null;
}

const placeKey = `${root} place ${location.pathname}${location.search}`;

addEventListener("pagehide", () => {
  if (!rows.length) return;
  const row = currentRow();
  const place = { order: rows.map((each) => each.id), id: row?.id, top: row?.getBoundingClientRect().top };
  remembered("sessionStorage", placeKey, JSON.stringify(place));
});

// A story that has been read may have left the list. The next may have moved up from another page.
function successor(order, at) {
  const stillListed = (ids) => ids.map((id) => document.getElementById(id)).filter(Boolean);
  const previous = stillListed(order.slice(0, at)).at(-1);
  return stillListed(order.slice(at))[0] ?? rows[rows.indexOf(previous) + 1] ?? previous;
}

function findPlaceAgain() {
  const named = location.hash.startsWith("#story-") ? location.hash.slice(1) : null;
  const isReturn = ["back_forward", "reload"].includes(performance.getEntriesByType("navigation")[0]?.type);
  if (!rows.length || !(named || isReturn)) return;
  const { order = [], id, top } = JSON.parse(remembered("sessionStorage", placeKey)) ?? {};
  const wanted = isReturn ? (id ?? named) : named;
  const at = order.indexOf(order.includes(wanted) ? wanted : id);
  const row = document.getElementById(wanted) ?? (at >= 0 && successor(order, at));
  if (!row) return;
  select(row);
  if (top !== undefined) scrollBy(0, row.getBoundingClientRect().top - top);
  if (!isReturn) row.scrollIntoView({ block: "nearest" });
}

findPlaceAgain();

// A page that opens at a row has its notice out of sight. Undoing must lead back to that row too.
const flash = document.querySelector(".flash");
if (flash && currentRow()) {
  const value = `${document.querySelector("#act > [name=back]").value}#${currentRow().id}`;
  for (const button of all("button", flash)) Object.assign(button, { name: "back", value });
  if (!isInSight(flash)) float(Object.assign(flash.cloneNode(true), { className: "toast" }));
}

// Keys that are pressed while the next page is on its way are meant for that page, and are played there.
const CARRY_MILLISECONDS = 10000;
let carried = null;

function carry(key) {
  carried.keys.push(key);
  remembered("sessionStorage", `${root} keys`, JSON.stringify(carried));
}

const isLeaving = () => carried !== null && Date.now() - carried.at < CARRY_MILLISECONDS;

function leave(go, ...keys) {
  carried = { at: Date.now(), keys: [] };
  keys.forEach(carry);
  lastChange.then(go);
}

function takeCarriedKeys() {
  const { at = 0, keys } = JSON.parse(remembered("sessionStorage", `${root} keys`)) ?? {};
  remembered("sessionStorage", `${root} keys`, "null");
  carried = null;
  return Date.now() - at < CARRY_MILLISECONDS ? keys : [];
}

// Only opening a story marks it read. Reloading its page, or coming back to it, does not.
if (document.querySelector(".story-page")) {
  const address = new URL(location);
  address.searchParams.set("mark", "false");
  history.replaceState(null, "", address);
}
