// Saving a report to a read-later service, and handing it to the browser's share sheet.

document.documentElement.classList.toggle("can-share", Boolean(navigator.share));

const savesUnderWay = new Set();

async function saveReport(story, to = "") {
  const { entry } = (story.querySelector(".inline") ?? story).dataset;
  const path = `/stories/${entry}/save${to && `?to=${to}`}`;
  if (savesUnderWay.has(path)) return;
  savesUnderWay.add(path);
  toast("Saving…");
  try {
    toast((await (await post(path)).json()).notice);
  } catch (error) {
    toast(`Not saved. ${error.message}`);
  }
  savesUnderWay.delete(path);
}

function shareReport(story) {
  const ofRow = { url: story.querySelector(".original")?.href, title: story.querySelector(".headline")?.textContent };
  const { url, title } = story.querySelector(".share")?.dataset ?? ofRow;
  if (!url) return toast("This item has no link to share.");
  if (!navigator.share) return toast("This browser has no share sheet here.");
  navigator.share({ url, title }).catch((error) => {
    // The reader closed the sheet, or it is open already.
    if (!["AbortError", "InvalidStateError"].includes(error.name)) toast(`Not shared. ${error.message}`);
  });
}

for (const [key, send] of [["b", saveReport], ["S", shareReport]]) {
  KEYS[key] = () => {
    const story = storyAtHand();
    return Boolean(story) && send(story);
  };
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-save], .share");
  if (!button) return;
  event.preventDefault();
  const story = button.closest("[data-story]");
  if (button.dataset.save) saveReport(story, button.dataset.save);
  else shareReport(story);
});
