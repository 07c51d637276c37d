// Small comforts on every page.

document.addEventListener("click", (event) => {
  const control = event.target.closest("[data-confirm], [data-opens], [data-back]");
  if (!control) return;
  const { confirm: question, opens, back } = control.dataset;
  if (question && !confirm(question)) event.preventDefault();
  if (opens) document.getElementById(opens).showModal();
  // Going back finds the list where it was left, which its plain address would not.
  if (back !== undefined && document.referrer.startsWith(location.origin) && history.length > 1) {
    const cameFrom = new URL(document.referrer).pathname;
    if (!cameFrom.startsWith(`${root}/stories/`)) {
      event.preventDefault();
      history.back();
    }
  }
});

// A picture that cannot be had leaves no broken frame.
const OPTIONAL_PICTURE = ".picture, .prose img[alt='']";
document.addEventListener("error", ({ target }) => target.matches?.(OPTIONAL_PICTURE) && target.remove(), true);
for (const picture of all(OPTIONAL_PICTURE)) if (picture.complete && picture.currentSrc && !picture.naturalWidth) picture.remove();

const shownVersion = document.querySelector(".versions [aria-current]");
if (shownVersion) shownVersion.parentElement.scrollLeft = shownVersion.offsetLeft - innerWidth / 3;

function remembered(storage, key, value) {
  try {
    return value === undefined ? window[storage].getItem(key) : window[storage].setItem(key, value);
  } catch {
    return null; // the browser is set to keep nothing
  }
}

for (const folder of all("[data-folder]")) {
  const key = `${root} folder ${folder.dataset.folder}`;
  const state = remembered("localStorage", key);
  if (state) folder.open = state === "open";
  if (folder.querySelector("[aria-current]")) folder.open = true;
  folder.firstElementChild.addEventListener("click", () => remembered("localStorage", key, folder.open ? "closed" : "open"));
}

const sidebar = document.getElementById("sidebar");
sidebar.scrollTop = remembered("sessionStorage", `${root} sidebar`) ?? 0;
addEventListener("pagehide", () => remembered("sessionStorage", `${root} sidebar`, sidebar.scrollTop));

const zoneButton = document.getElementById("device-zone");
if (zoneButton) {
  const zones = zoneButton.form.elements.time_zone;
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  zoneButton.textContent = `Use this device’s: ${zone}`;
  zoneButton.hidden = zones.value === zone || ![...zones.options].some((option) => option.value === zone);
  zoneButton.addEventListener("click", () => (zones.value = zone));
}
