// A graph wider than the screen opens on its word.

const graph = document.querySelector(".graph");
const word = graph.querySelector(".centre").getBoundingClientRect();
const frame = graph.getBoundingClientRect();
graph.scrollLeft += word.x + word.width / 2 - (frame.x + frame.width / 2);
