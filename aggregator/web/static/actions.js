// Talking to the server. The scripts are served as one module, and this file comes first.

const root = document.body.dataset.root;
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

// The markings that `z` takes back, the latest last.
const undoPaths = [];

function toast(text, undoPath) {
  const line = Object.assign(document.createElement("div"), { className: "toast", textContent: text });
  if (undoPath) {
    undoPaths.push(undoPath);
    line.append(Object.assign(document.createElement("button"), { className: "small", textContent: "Undo", onclick: undo }));
  }
  float(line);
}

function float(line) {
  document.getElementById("notices").replaceChildren(line);
  setTimeout(() => line.remove(), 8000);
}

async function ask(path, options = {}) {
  const headers = { Accept: "application/json" };
  const reply = await fetch(root + path, { headers, ...options }).catch(() => {
    throw new Error("The server cannot be reached.");
  });
  if (reply.redirected) throw new Error("You have been signed out. Reload the page to sign in.");
  if (!reply.ok) {
    const failure = await reply.json().catch(() => ({}));
    throw new Error(failure.detail ?? `The server answered with error ${reply.status}.`);
  }
  return reply;
}

function post(path, fields = []) {
  const named = new Set(fields.map(([name]) => name));
  const usual = [...new FormData(document.getElementById("act"))].filter(([name]) => !named.has(name));
  const body = new URLSearchParams([...usual, ...fields]);
  return ask(path, { method: "POST", body, keepalive: true });
}

// Each mark is shown by a button, and is set and cleared by two actions.
const MARKS = {
  read: { button: ".read", set: "read", clear: "unread" },
  starred: { button: ".star", set: "star", clear: "unstar" },
};

const has = (story, mark) => story.querySelector(MARKS[mark].button).ariaPressed === "true";

function show(story, mark, value) {
  story.querySelector(MARKS[mark].button).ariaPressed = String(value);
  if (mark === "read") story.classList.toggle("unread", !value);
}

// The entries whose states the page shows: its rows, and the headlines listed within them.
const shownEntries = () => all("[data-story], [data-line]").map(({ dataset }) => ["story", dataset.line ?? dataset.entry]);

function showStates({ stories, counts }) {
  for (const count of all("[data-count]")) count.textContent = counts[count.dataset.count] ?? "";
  const unread = document.querySelector("h1 [data-count]")?.textContent;
  if (unread !== undefined) document.title = document.title.replace(/^(\(\d+\) )?/, unread && `(${unread}) `);
  for (const story of all("[data-story]")) {
    const state = stories[story.dataset.entry] ?? {};
    for (const [mark, value] of Object.entries(state)) show(story, mark, value);
  }
  for (const line of all("[data-line]")) {
    if (line.dataset.line in stories) line.classList.toggle("was-read", stories[line.dataset.line].read);
  }
  countLater();
}

// Changes go one at a time, so that two quick presses of a key arrive in order.
let lastChange = Promise.resolve();
let changesWaiting = 0;

// What the reader asks for is confirmed, and can be undone. What follows from reading is `quiet`.
function change(stories, mark, value, path, { fields, quiet } = {}) {
  const before = stories.map((story) => has(story, mark));
  for (const story of stories) show(story, mark, value);
  changesWaiting += 1;
  lastChange = lastChange.then(async () => {
    try {
      const states = await (await post(path, fields)).json();
      if (changesWaiting === 1) showStates(states);
      if (states.undo && !quiet) toast(states.notice, states.undo);
    } catch (error) {
      stories.forEach((story, place) => show(story, mark, before[place]));
      toast(`Not saved. ${error.message}`);
    } finally {
      changesWaiting -= 1;
    }
  });
}

function undo() {
  lastChange = lastChange.then(async () => {
    const path = undoPaths.pop();
    if (!path) return document.querySelector("[data-key=z]")?.click();
    try {
      const states = await (await post(path, shownEntries())).json();
      showStates(states);
      toast(states.notice);
    } catch (error) {
      undoPaths.push(path);
      toast(`Not undone. ${error.message}`);
    }
  });
}

function toggle(story, mark) {
  const value = !has(story, mark);
  const action = MARKS[mark][value ? "set" : "clear"];
  // A star goes on the version that is being read.
  const { entry } = (story.querySelector(".inline") ?? story).dataset;
  change([story], mark, value, `/stories/${entry}/mark/${action}`);
}

function markRead(stories) {
  const unread = stories.filter((story) => !has(story, "read"));
  const fields = unread.map((story) => ["story", story.dataset.entry]);
  if (unread.length) change(unread, "read", true, "/stories/read", { fields, quiet: true });
}

document.addEventListener("click", (event) => {
  const story = event.target.closest("[data-story]");
  const mark = Object.keys(MARKS).find((name) => event.target.closest(MARKS[name].button));
  if (story && mark) {
    event.preventDefault();
    toggle(story, mark);
  }
});
