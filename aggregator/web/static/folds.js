// Folded topics, marking many rows at once, and the counts that are fetched after the page.

const unfoldedOf = (row) => (row.nextElementSibling?.matches(".unfolded") ? row.nextElementSibling : null);
const foldedRowOf = (row) => row.closest(".unfolded")?.previousElementSibling ?? row;
const findRows = () => rows.splice(0, Infinity, ...all(".story"));

// The topic's rows come from the page that the link leads to, and are made to lead back to this one.
async function fetchRows(row, holder, link) {
  link.ariaBusy = "true";
  try {
    await lastChange;
    const reply = await ask(link.getAttribute("href").slice(root.length), { headers: {} });
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    for (const story of all(".story", page).filter(({ id }) => !document.getElementById(id))) {
      story.querySelector(".above")?.remove();
      for (const anchor of all(".headline a, .others a", story)) {
        const query = new URLSearchParams(row.querySelector(".headline a").search);
        const address = new URL(anchor.getAttribute("href"), location);
        query.set("entry", address.searchParams.get("entry") ?? story.dataset.entry);
        anchor.href = `${address.pathname}?${query}`;
      }
      holder.append(story);
    }
    const more = page.querySelector("a[rel=next]");
    if (more) {
      holder.append(Object.assign(more, { rel: "", className: "button small more-of-topic", textContent: "More of this topic" }));
    }
    findRows();
    return true;
  } catch (error) {
    toast(error.message);
    return false;
  } finally {
    link.ariaBusy = null;
  }
}

async function foldOrUnfold(given) {
  const row = foldedRowOf(given);
  const link = row.querySelector(".unfold");
  if (!link || link.ariaBusy) return;
  select(row);
  if (unfoldedOf(row)) {
    unfoldedOf(row).remove();
    findRows();
    row.scrollIntoView({ block: "nearest" });
  } else {
    const holder = Object.assign(document.createElement("div"), { className: "unfolded" });
    row.after(holder);
    if (!(await fetchRows(row, holder, link))) holder.remove();
  }
  link.ariaExpanded = String(Boolean(unfoldedOf(row)));
}

async function unfoldMore(link) {
  const holder = link.parentElement;
  if (!link.ariaBusy && (await fetchRows(holder.previousElementSibling, holder, link))) link.remove();
}

// The server decides what such a button covers, and its answer corrects what is shown here.
function markMany(button, covered) {
  const fields = rows.slice(0, 500).map((row) => ["story", row.dataset.entry]);
  if (button.form.id === "list") fields.push(...new FormData(button.form));
  change(covered, "read", true, button.getAttribute("formaction").slice(root.length), { fields });
}

function markTopic(given) {
  const row = foldedRowOf(given);
  const button = row.querySelector(".clear-topic");
  if (!button) return markRead([row]);
  markMany(button, [row, ...all(".story", unfoldedOf(row) ?? row)]);
  if (unfoldedOf(row)) foldOrUnfold(row); // so that the next row is the next topic's
}

function markAbove(given) {
  const row = foldedRowOf(given);
  const button = row.querySelector(".above");
  if (button) markMany(button, rows.slice(0, rows.indexOf(row)));
}

document.addEventListener("click", (event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  const control = event.target.closest(".unfold, .more-of-topic, .clear-topic, .above");
  if (!control) return;
  event.preventDefault();
  const row = control.closest(".story");
  if (control.matches(".unfold")) foldOrUnfold(row);
  else if (control.matches(".clear-topic")) markTopic(row);
  else if (control.matches(".above")) markAbove(row);
  else unfoldMore(control);
});

let countTimer;

function countLater(milliseconds = 400) {
  if (!document.querySelector("[data-later-count]")) return;
  clearTimeout(countTimer);
  countTimer = setTimeout(async () => {
    const query = new URLSearchParams(document.getElementById("list")?.dataset.scope);
    for (const { dataset } of all("[data-later-count^=topic-]")) query.append("folded", dataset.laterCount.slice(6));
    // Nobody asked for this, so a failure is not worth a message.
    const counts = await ask(`/counts?${query}`).then((reply) => reply.json()).catch(() => null);
    for (const place of counts ? all("[data-later-count]") : []) {
      const count = counts[place.dataset.laterCount] ?? 0;
      const words = place.parentElement.querySelector(".in-topic");
      place.textContent = words ? count : count || "";
      if (words) words.textContent = ` ${count === 1 ? "story" : "stories"} in this topic`;
    }
  }, milliseconds);
}

if (document.querySelector(".sidebar [data-later-count]")) countLater(0);
