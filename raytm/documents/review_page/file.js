// The review as a file of its own. The browser keeps the work, until it is saved as a memory.

function ReviewFile({ review }) {
  const [address, go] = useAddress();
  const work = useStored(`raytm review ${review.source.lang}:${review.target.lang} `);
  const [outcome, setOutcome] = useState({});
  const save = () => {
    const current = currentIn(work);
    const worked = review.rows.filter((row) => work.entries.has(row.key));
    const { usable = [], flawed = [] } = Object.groupBy(worked, (row) => {
      const { text } = current(row);
      return !flawOf(row, text) && fitsXml(row.id + row.source + text) ? "usable" : "flawed";
    });
    if (usable.length) saveFile("reviewed.tmx", memoryOf(review, usable, current));
    setOutcome({
      saved: usable.length
        ? `Saved ${counted(usable.length, "segment")}. Give reviewed.tmx to raytm as --memory.`
        : "Edit or approve a segment first.",
      problem: flawed.length > 0 && "These are left out, since they are empty, or have broken codes or "
        + `control characters: ${flawed.map((row) => row.id).join(", ")}. The page still has them.`,
    });
  };
  return html`<main>
    <h1>${document.title}</h1>
    <${Review} review=${review} work=${work} address=${address} go=${go}>
      <button class="main" onClick=${save}>Save my work (TMX)</button>
      ${outcome.saved && html`<span role="status" class="note">${outcome.saved}</span>`}
      <${Problem} text=${outcome.problem} />
    <//>
  </main>`;
}

render(
  html`<${ReviewFile} review=${JSON.parse(document.getElementById("data").firstChild.data)} />`,
  document.getElementById("page"),
);
