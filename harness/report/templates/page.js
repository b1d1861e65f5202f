const form = document.getElementById("filter");
const [search, show] = form.elements;
const METHODS = /^(get|head|post|put|patch|delete|options)$/;

// A field's name is found whole, and by each of its words: `orderId` by `id`, but not `paid`.
function wordsOf(text) {
  const split = (source) => source.toLowerCase().split(/[^\p{L}\p{N}]+/u).filter(Boolean);
  return [...split(text), ...split(text.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2"))];
}

const items = [...document.querySelectorAll("[data-find]")].map((node) => {
  const routes = (node.dataset.routes ?? "").toLowerCase().split("\n").filter(Boolean);
  const text = node.dataset.words ?? node.textContent;
  return { node, routes: routes.map((route) => route.split(" ")), words: wordsOf(`${text} ${routes.join(" ")}`) };
});

// `/orders/7` finds `/orders/*`, and `/orders` also finds what lies beneath it.
function isOnPath(route, path) {
  const [ours, typed] = [route.split("/"), path.split("?")[0].split("/")];
  const fits = (segment, at) =>
    ours[at] === segment ||
    (at === typed.length - 1 && ours[at]?.startsWith(segment)) ||
    (ours[at]?.startsWith("*") && /\d/.test(segment) && segment.replace(/^[^.]*/, "*") === ours[at]);
  return typed.every(fits);
}

function isFound({ routes, words }, terms) {
  const path = terms.find((term) => term.startsWith("/"));
  const method = path && terms.find((term) => METHODS.test(term));
  const onRoute = !path || routes.some(([m, p]) => (!method || m === method) && isOnPath(p ?? "", path));
  const others = terms.filter((term) => term !== path && term !== method).flatMap(wordsOf);
  return onRoute && others.every((term) => words.some((word) => word.startsWith(term)));
}

function filter() {
  const terms = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const active = terms.length > 0 || show.value !== "";
  let shown = 0;
  for (const item of items) {
    const { node } = item;
    node.hidden = !(node.dataset.find.includes(show.value) && isFound(item, terms));
    if (node.hidden) continue;
    shown += 1;
    const folded = node.parentElement.closest("details");
    if (active && folded) folded.open = true;
  }
  form.querySelector("output").value = active ? `${shown} of ${items.length} shown` : "";
}

// A search may have hidden it.
function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  if (!target?.classList.contains("cause")) return;
  target.hidden = false;
  target.open = true;
  target.scrollIntoView();
}

form.hidden = false;
form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
addEventListener("hashchange", () => reveal(location.hash));
// The address does not change when the same link is followed again.
addEventListener("click", (event) => reveal(event.target.closest("a")?.hash ?? ""));
addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== search) {
    event.preventDefault();
    search.focus();
  }
});
reveal(location.hash);

for (const button of document.querySelectorAll(".command button")) {
  button.hidden = false;
  button.addEventListener("click", async () => {
    const text = button.previousElementSibling;
    getSelection().selectAllChildren(text);
    try {
      await navigator.clipboard.writeText(text.textContent);
      button.textContent = "Copied";
    } catch {
      button.textContent = "Selected";
    }
  });
}
