// Small comforts on every page.

document.addEventListener("click", (event) => {
  const control = event.target.closest("[data-confirm], [data-opens], [data-back]");
  if (!control) return;
  const { confirm: question, opens, back } = control.dataset;
  if (question && !confirm(question)) event.preventDefault();
  if (opens) document.getElementById(opens).showModal();
  // Going back finds the list where it was left, which its plain address would not.
  const from = cameFrom();
  if (back !== undefined && from && from.pathname + from.search === control.pathname + control.search) {
    event.preventDefault();
    history.back();
  }
});

// A picture that cannot be had leaves no broken frame.
const OPTIONAL_PICTURE = ".picture, .prose img[alt='']";
document.addEventListener("error", ({ target }) => target.matches?.(OPTIONAL_PICTURE) && target.remove(), true);
for (const picture of all(OPTIONAL_PICTURE)) if (picture.complete && picture.currentSrc && !picture.naturalWidth) picture.remove();

const shownVersion = document.querySelector(".versions [aria-current]");
if (shownVersion) shownVersion.parentElement.scrollLeft = shownVersion.offsetLeft - innerWidth / 3;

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

const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
// UTC is the default anyway, and is what a browser says when it hides its zone.
const offersZone = "wantsZone" in document.body.dataset && zone !== "UTC";
if (offersZone) post("/settings/first-zone", [["time_zone", zone]]).catch(() => null);

const zoneButton = document.getElementById("device-zone");
if (zoneButton) {
  const zones = zoneButton.form.elements.time_zone;
  const isKnown = [...zones.options].some((option) => option.value === zone);
  if (offersZone && isKnown) zones.value = zone;
  zoneButton.textContent = `Use this device’s: ${zone}`;
  zoneButton.hidden = zones.value === zone || !isKnown;
  zoneButton.addEventListener("click", () => (zones.value = zone));
}
