// Which rows of a review are in view, and in what order. The address holds the choices.

const MOST_LISTED_TERMS = 200;
const FILTERS = ["show", "kind", "term", "file", "status", "search"];
const faultsOf = (row) => row.flags?.reduce((sum, flag) => sum + flag.fault, 0) ?? 0;
const isMissed = (term) => term[2] === "missed";

// Each has its name, and a test of a row and of those of its terms that are asked for.
const SHOWN = {
  fault: ["With a fault", (row) => faultsOf(row) > 0],
  flag: ["With any flag", (row) => row.flags],
  clean: ["With no flag", (row) => !row.flags],
  missed: ["With a missed term", (_, terms) => terms?.some(isMissed)],
  forced: ["With a forced term", (_, terms) => terms?.some((term) => term[2] === "forced")],
  unapplied: ["With a term that was not applied", (row) => row.unapplied],
  memory: ["From the memory", (row) => row.memory],
  near: ["With a near match", (row) => row.near],
  adapted: ["Adapted from a near match", isAdapted],
};
const STATUSES = { open: "Not reviewed", edited: "Edited", approved: "Approved" };
// Each has its name, and a number for a row. The least comes first.
const ORDERS = {
  "": ["Faults first", (row) => -1000 * faultsOf(row) - (row.flags?.length ?? 0)],
  document: ["As in the document", () => 0],
  confidence: ["Least confident first", (row) => row.confidence ?? 2],
  match: ["Best near match first", (row) => -bestScoreOf(row)],
};

function tally(rows) {
  const [shown, kinds, terms] = [{}, {}, new Map()];
  const noted = rows.filter((row) => row.flags || row.terms || row.unapplied || row.memory || row.near);
  for (const [name, [, test]] of Object.entries(SHOWN)) {
    shown[name] = noted.filter((row) => test(row, row.terms)).length;
  }
  shown.clean = rows.length - shown.flag;
  for (const row of noted) {
    if (row.flags) {
      for (const kind of new Set(row.flags.map((flag) => flag.kind))) kinds[kind] = (kinds[kind] ?? 0) + 1;
    }
    row.terms?.forEach((term) => {
      if (!terms.has(term[0])) terms.set(term[0], { source: term[0], targets: term[1], occurs: 0, missed: 0 });
      terms.get(term[0]).occurs += 1;
      terms.get(term[0]).missed += isMissed(term);
    });
  }
  const ranked = [...terms.values()].sort((one, other) => other.missed - one.missed || other.occurs - one.occurs);
  return { shown, kinds, terms: ranked, hasConfidence: rows.some((row) => "confidence" in row) };
}

// `current` gives a row's text and status, with the reviewer's work.
function rowsInView({ rows, files }, { show, kind, term, file, status, search, sort }, current) {
  const pattern = search?.trim() && new RegExp(patternOf(search), "iu");
  const isFound = (row) => pattern.test(row.source) || pattern.test(current(row).text)
    || pattern.test(row.id) || row.flags?.some((flag) => pattern.test(wordsOf(flag)));
  const kept = rows.filter((row) => {
    const terms = term ? row.terms?.filter(([source]) => source === term) : row.terms;
    return (!term || terms?.length)
      && (!SHOWN[show] || SHOWN[show][1](row, terms))
      && (!kind || row.flags?.some((flag) => flag.kind === kind))
      && (!file || files[row.file] === file)
      && (!status || current(row).status === status)
      && (!pattern || isFound(row));
  });
  // Few rows differ in rank, so sorting their groups is quicker than sorting them.
  const groups = Map.groupBy(kept, (ORDERS[sort] ?? ORDERS[""])[1]);
  return [...groups.keys()].sort((one, other) => one - other).flatMap((rank) => groups.get(rank));
}

function Filters({ review, counts, address, go }) {
  const select = (name, label, options) => options.length > 1 && html`<${Select} label=${label}
    value=${address[name]} options=${options} onChoose=${(value) => go({ [name]: value })} />`;
  const withCount = (name, count) => `${name} (${figure(count)})`;
  const shown = Object.entries(SHOWN).filter(([name]) => counts.shown[name] || name === address.show);
  const terms = counts.terms.filter((term, at) => at < MOST_LISTED_TERMS || term.source === address.term);
  const isOffered = { confidence: counts.hasConfidence, match: counts.shown.near };
  return html`<search class="bar">
    <label>Search
      <input type="search" id="search" dir="auto" value=${address.search ?? ""}
        onInput=${(event) => go({ search: event.target.value })} />
    </label>
    ${select("show", "Show", [["", "All segments"],
      ...shown.map(([name, [title]]) => [name, withCount(title, counts.shown[name])])])}
    ${select("kind", "Kind of flag", [["", "Any"],
      ...Object.entries(counts.kinds).map(([kind, count]) => [kind, withCount(review.titles[kind], count)])])}
    ${select("term", "Term", [["", "Any"], ...terms.map(({ source }) => [source, source])])}
    ${review.files.length > 1 && select("file", "File", [["", "Any"], ...review.files.map((name) => [name, name])])}
    ${select("status", "Status", [["", "Any"], ...Object.entries(STATUSES)])}
    ${select("sort", "Order", Object.entries(ORDERS)
      .filter(([name]) => isOffered[name] ?? true).map(([name, [title]]) => [name, title]))}
  </search>`;
}

const NO_FILTERS = Object.fromEntries(FILTERS.map((name) => [name, ""]));

function TermCounts({ review, terms, go }) {
  const [start, setStart] = useState(0);
  const [isOpen, setOpen] = useState(false);
  const link = (count, term, show) => (count ? html`<button class="link"
    aria-label="${term}: ${figure(count)} ${show || "in all"}"
    onClick=${() => go({ ...NO_FILTERS, term, show })}>${figure(count)}</button>` : 0);
  const missed = terms.filter((term) => term.missed).length;
  return terms.length > 0 && html`<details class="screen" onToggle=${({ target }) => setOpen(target.open)}>
    <summary>${counted(terms.length, "term")}, ${figure(missed)} with a miss</summary>
    <table class="counts">
      <thead><tr><th>Term</th><th>Targets</th><th>Occurs</th><th>Missed</th></tr></thead>
      <tbody>${isOpen && terms.slice(start, start + PAGE_ROWS).map((term) => html`<tr>
        <td ...${review.source}>${term.source}</td>
        <td ...${review.target}>${term.targets.join(" | ")}</td>
        <td>${link(term.occurs, term.source, "")}</td>
        <td>${link(term.missed, term.source, "missed")}</td>
      </tr>`)}</tbody>
    </table>
    <${Pager} name="terms" start=${start} total=${terms.length} onTurn=${setStart} />
  </details>`;
}
