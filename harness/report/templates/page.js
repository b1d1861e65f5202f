const form = document.getElementById("filter");
const [search, show] = form.elements;
const items = [...document.querySelectorAll("[data-find]")].map((node) => ({
  node,
  text: node.textContent.toLowerCase(),
}));

function filter() {
  const terms = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const active = terms.length > 0 || show.value !== "";
  let shown = 0;
  for (const { node, text } of items) {
    node.hidden = !(node.dataset.find.includes(show.value) && terms.every((t) => text.includes(t)));
    if (node.hidden) continue;
    shown += 1;
    const folded = node.parentElement.closest("details");
    if (active && folded) folded.open = true;
  }
  form.querySelector("output").value = active ? `${shown} of ${items.length} shown` : "";
}

function openLinked() {
  const target = document.getElementById(location.hash.slice(1));
  if (target instanceof HTMLDetailsElement) target.open = true;
}

form.hidden = false;
form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
addEventListener("hashchange", openLinked);
addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== search) {
    event.preventDefault();
    search.focus();
  }
});
openLinked();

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
