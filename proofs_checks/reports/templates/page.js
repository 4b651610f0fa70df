const search = document.getElementById("search");
const show = document.getElementById("show");
const cards = [...document.querySelectorAll("#statements article")];
const texts = new Map(cards.map(card => [card, card.textContent.toLowerCase()]));

// One filter serves every section: whatever belongs to a statement carries its id.
function filter() {
  const words = search.value.toLowerCase().split(/\s+/);
  const matches = card =>
    words.every(word => texts.get(card).includes(word)) &&
    (!show.value || card.dataset.tags.split(" ").includes(show.value));
  const kept = new Set(cards.filter(matches).map(card => card.dataset.id));
  for (const part of document.querySelectorAll("[data-id]")) {
    if (part.closest("svg")) part.classList.toggle("dimmed", !kept.has(part.dataset.id));
    else part.hidden = !kept.has(part.dataset.id);
  }
  document.getElementById("count").textContent = `${kept.size} of ${cards.length}`;
}
search.addEventListener("input", filter);
show.addEventListener("input", filter);
filter();

// A link to a statement that the filter hides lifts the filter.
document.addEventListener("click", event => {
  const link = event.target.closest("a[href^='#']");
  if (link && document.getElementById(decodeURIComponent(link.getAttribute("href").slice(1)))?.hidden) {
    search.value = show.value = "";
    filter();
  }
});

document.addEventListener("mouseover", event => {
  const id = event.target.closest(".graph a")?.dataset.id;
  for (const edge of document.querySelectorAll(".graph path")) {
    edge.classList.toggle("lit", id === edge.dataset.from || id === edge.dataset.to);
  }
});
