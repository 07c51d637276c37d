// A graph wider than the screen opens on its word or page.

function centre(graph) {
  const word = graph.querySelector(".centre").getBoundingClientRect();
  const frame = graph.getBoundingClientRect();
  graph.scrollLeft += word.x + word.width / 2 - (frame.x + frame.width / 2);
}

for (const graph of document.querySelectorAll(".graph")) {
  centre(graph);
  graph.closest("details")?.addEventListener("toggle", () => centre(graph));
}
