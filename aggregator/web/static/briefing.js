// The briefing. Opening a row reads one story, and its tick covers the headlines that it shows.

function markRow(row, value, button) {
  const fields = [["stories", button.value]];
  change([row], "read", value, `/briefing/mark/${value ? "read" : "unread"}`, { fields });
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
    const control = event.target.closest(".story > .headline a, .read, .read-topic, .like");
    if (!control || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    event.stopPropagation();
    const row = control.closest(".story");
    highlight(row);
    if (control.matches(".like")) giveOpinion(control);
    else if (control.matches(".read")) markRow(row, !has(row, "read"), control);
    else if (control.matches(".read-topic")) markRow(row, true, control);
    else openOrClose(row);
  });

  const pressInRow = (selector) => () => {
    const control = rows.length ? storyAtHand().querySelector(selector) : null;
    if (control?.matches("a, [name=back]")) follow(control);
    else control?.click();
  };
  for (const key of "+-FMtwx12345") KEYS[key] = pressInRow(`[data-row-key="${key}"]`);
  KEYS.m = pressInRow(".read");
  KEYS.X = () => {
    const row = rows.length > 0 && storyAtHand();
    if (row) markRow(row, true, row.querySelector(".read-topic") ?? row.querySelector(".read"));
  };

  const ending = briefing.querySelector(".ending");
  if (ending) KEYS.j = () => (currentRow() === rows.at(-1) ? ending.scrollIntoView({ block: "center" }) : move(1));
}

all(".briefing").forEach(takeOverRows);
