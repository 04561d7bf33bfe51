const table = document.getElementById("table");
const terms = [...table.tBodies];
const cell = (term, column) => term.rows[0].cells[column].textContent;
const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const words = terms.map((term) => fold(`${cell(term, 0)}\n${cell(term, 1)}`));

function search(query) {
  terms.forEach((term, index) => { term.hidden = !words[index].includes(fold(query.trim())); });
  const shown = terms.filter((term) => !term.hidden).length;
  document.getElementById("shown").value = `${shown} of ${terms.length}`;
}

function sort(header) {
  const sign = header.ariaSort === "ascending" ? -1 : 1;
  for (const other of header.parentNode.cells) other.ariaSort = null;
  header.ariaSort = sign > 0 ? "ascending" : "descending";
  const byText = header.classList.contains("text");
  const keyed = terms.map((term) => {
    const text = cell(term, header.cellIndex);
    return [byText ? text : parseFloat(text.replaceAll(",", "")), term];
  });
  // A term that was not tested has no rate, and goes last either way.
  keyed.sort(([a], [b]) => byText ? sign * a.localeCompare(b) : isNaN(a) - isNaN(b) || sign * (a - b) || 0);
  table.append(...keyed.map(([, term]) => term));
}

document.getElementById("search").addEventListener("input", (event) => search(event.target.value));
for (const header of table.tHead.rows[0].cells) header.addEventListener("click", () => sort(header));
search("");
