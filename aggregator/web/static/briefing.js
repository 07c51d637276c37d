// The briefing, where a row stands for all the new stories of its topic.

function markWholeRow(row, value, quiet) {
  const fields = [["stories", row.querySelector(".read").value]];
  change([row], "read", value, `/briefing/mark/${value ? "read" : "unread"}`, { fields, quiet });
}

function giveOpinion(button) {
  lastChange = lastChange.then(async () => {
    try {
      const path = new URL(button.formAction).pathname.slice(root.length);
      const { notice, undo: undoPath } = await (await post(path, [["stories", button.value]])).json();
      toast(notice, undoPath);
    } catch (error) {
      toast(`Not saved. ${error.message}`);
    }
  });
}

function takeOverRows(briefing) {
  briefing.addEventListener("click", (event) => {
    const control = event.target.closest(".story > .headline a, .read, .like");
    if (!control || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    event.stopPropagation();
    const row = control.closest(".story");
    highlight(row);
    if (control.matches(".like")) giveOpinion(control);
    else if (control.matches(".read")) markWholeRow(row, !has(row, "read"));
    else openOrClose(row);
  });
  // The story that was opened is marked apart from the rest, which is how the profile tells it from them.
  briefing.addEventListener("opened", ({ target: row }) => {
    const fold = row.querySelector(".rest-of-topic");
    if (fold && row.matches(".open")) fold.open = true;
    if (row.querySelector(".read").value.includes(" ")) markWholeRow(row, true, true);
  });

  const pressInRow = (selector) => () => {
    const control = rows.length ? storyAtHand().querySelector(selector) : null;
    if (control?.matches("a, [name=back]")) follow(control);
    else control?.click();
  };
  for (const key of "+-FMtw") KEYS[key] = pressInRow(`[data-row-key="${key}"]`);
  KEYS.m = pressInRow(".read");

  const ending = briefing.querySelector(".ending");
  if (ending) KEYS.j = () => (currentRow() === rows.at(-1) ? ending.scrollIntoView({ block: "center" }) : move(1));
}

all(".briefing").forEach(takeOverRows);
