// The owner's terms and the server's. Each edit names one row, so it undoes nobody else's.

const TERM_STATUSES = {
  admitted: "Allowed",
  preferred: "Preferred",
  forbidden: "Forbidden",
  "do-not-translate": "Do not translate",
  "not-a-term": "Not a term",
};
const ENCODINGS = [
  ["", "UTF-8"], ["cp1252", "Western European"], ["cp1250", "Central European"], ["cp1251", "Cyrillic"],
  ["cp1253", "Greek"], ["cp1254", "Turkish"], ["cp1255", "Hebrew"], ["cp1256", "Arabic"],
  ["cp932", "Japanese"], ["cp949", "Korean"], ["gb18030", "Simplified Chinese"],
  ["cp950", "Traditional Chinese"], ["utf-16-le", "UTF-16"],
];
const BLANK_TERM = { source: "", target: "", status: "admitted" };

// The form's state, and the ways to change a row. With `old`, the form holds an edit of that row.
function useTerms({ owner, refresh, journal }, pair) {
  const [form, setForm] = useTyped(`term ${owner} ${pair.id}`, { term: BLANK_TERM });
  const nameOf = (row) => `term ${pair.id} ${row.source.trim()}\t${row.target.trim()}\t${row.status}`;
  const change = async (old, row, rivals) => {
    await request("POST", "api/terms", { pair: pair.id, old, new: row, rivals });
    if (old) journal.note(nameOf(old));
    if (rivals === "replace") journal.forget(`term ${pair.id} ${row.source.trim()}\t`);
    if (row) journal.note(nameOf(row), "api/terms", { pair: pair.id, new: row, rivals: "keep" });
    refresh();
  };
  const fill = (term, old) => {
    setForm(() => ({ term: { ...BLANK_TERM, ...term }, old }));
    document.getElementById("target").focus();
    // By then Preact has given the field its new text.
    queueMicrotask(() => document.getElementById("target").select());
  };
  return { form, setForm, change, fill };
}

function RivalChoice({ error, onChoose }) {
  return html`<${Problem} text=${error?.message}>${error?.status === 409 && html`<p class="bar">
    <button type="button" onClick=${() => onChoose("replace")}>Replace</button>
    <button type="button" onClick=${() => onChoose("keep")}>Keep both</button>
  </p>`}<//>`;
}

function TermForm({ pair, terms: { form, setForm, change } }) {
  const [{ value, error }, run] = useAction();
  const { term, old } = form;
  const set = (fields) => setForm((last) => ({ ...last, term: { ...last.term, ...fields } }));
  const clear = () => setForm(() => ({ term: BLANK_TERM }));
  const send = (rivals) => run(async () => {
    await change(old, term, rivals).catch((failure) => {
      if (failure.status === 410) setForm((last) => ({ term: last.term }));
      throw failure;
    });
    // The next term may have been begun meanwhile.
    setForm((last) => (last.term === term ? { term: BLANK_TERM } : { ...last, old: last.old === old ? null : last.old }));
    return term;
  });
  const field = (side, label) => html`<label>${label}
    <input id=${side} ...${pair[side]} autocomplete="off" value=${term[side]}
      onInput=${({ target }) => set({ [side]: target.value })} />
  </label>`;
  const onSubmit = (event) => {
    event.preventDefault();
    document.getElementById("source").focus();
    send("ask");
  };
  return html`<form class="bar" onSubmit=${onSubmit}>
    ${field("source", "Source term")}
    ${field("target", "Target term")}
    <${Select} label="Use" value=${term.status} options=${Object.entries(TERM_STATUSES)}
      onChoose=${(status) => set({ status })} />
    <button class="main">${old ? "Save the change" : "Add the term"}</button>
    ${old && html`<button type="button" onClick=${clear}>Cancel</button>`}
    <span role="status" class="note">${value && html`Saved <bdi>${value.source}</bdi>.`}</span>
    <${RivalChoice} error=${error} onChoose=${send} />
  </form>`;
}

function TermsView({ space, pair, terms, address, go }) {
  const { search = "", whose = "all", sort = "source", descending = false, start = 0 } = address;
  const asked = { pair: pair.id, search, whose, sort, descending, start };
  const causes = [...Object.values(asked), pair.revision, pair.entries, space.isOffline];
  const { value, error } = useAnswer(() => request("GET", "api/terms", asked), causes, 100);
  const [removal, remove] = useAction();
  const [whole, onWhole] = useAction();
  const choose = (fields) => go({ start: "", ...fields });
  const heading = (name, title) => html`<th aria-sort=${sort === name ? (descending ? "descending" : "ascending") : null}>
    <button class="plain" onClick=${() => choose({ sort: name, descending: sort === name && !descending })}>${title}</button>
  </th>`;
  const exportAll = async () =>
    saveFile(`terms.${pair.id.replace(":", "-")}.xlsx`, await request("GET", "api/terms/export", { pair: pair.id }));
  const removeAll = async () => {
    if (!confirm(`Remove all your ${counted(pair.terms, "term")} from ${pair.name}? This cannot be undone.`)) return;
    await request("DELETE", "api/terms", { pair: pair.id });
    space.journal.forget(`term ${pair.id} `);
    space.refresh();
  };
  return html`
    <h2>Terms</h2>
    <p class="note">You have ${counted(pair.terms, "term")}, and the server has ${figure(pair.entries)}.
      Yours work at once, and win over the server’s.
      ${pair.glossary && html` Other clients can use them as the glossary <code>${pair.glossary}</code>.`}</p>
    <${TermForm} pair=${pair} terms=${terms} />
    <${TermImport} space=${space} pair=${pair}>
      <button disabled=${!pair.terms || whole.isBusy} onClick=${() => onWhole(exportAll)}>Export yours (XLSX)</button>
      <button disabled=${!pair.terms || whole.isBusy} onClick=${() => onWhole(removeAll)}>Remove all yours</button>
      <${Problem} text=${whole.error?.message} />
    <//>
    <search class="bar">
      <label>Search
        <input type="search" dir="auto" value=${search} onInput=${({ target }) => choose({ search: target.value })} />
      </label>
      <${Select} label="Whose" value=${whose} onChoose=${(each) => choose({ whose: each })}
        options=${[["all", "All"], ["own", "Yours"], ["server", "The server’s"]]} />
      <span id="count" role="status" class="note">${value && counted(value.total, "row")}</span>
      ${removal.value && html`<span role="status" class="note">Removed <bdi>${removal.value.source}</bdi>.${" "}
        <button class="link" onClick=${() => remove(() => terms.change(null, removal.value, "keep"))}>Undo</button></span>`}
    </search>
    <${Problem} text=${(removal.error ?? error)?.message} />
    <table id="terms">
      <thead><tr>${heading("source", "Source")}${heading("target", "Target")}${heading("status", "Use")}<th>Whose</th></tr></thead>
      <tbody>${value?.rows.map((row) => html`<tr key=${JSON.stringify(row)}>
        <td ...${pair.source}>${row.source}</td>
        <td ...${pair.target}>${row.target}</td>
        <td>${TERM_STATUSES[row.status]} <span class="note">${detailsOf(row)}</span></td>
        <td><p class="actions">${row.is_own ? html`Yours
          <button aria-label="Edit ${row.source}" onClick=${() => terms.fill(row, row)}>Edit</button>
          <button aria-label="Remove ${row.source}" onClick=${() => remove(() => terms.change(row).then(() => row))}>Remove</button>`
        : html`Server
          <button aria-label="Override ${row.source}" onClick=${() => terms.fill({ source: row.source, target: row.target })}>Override</button>`}
        </p></td>
      </tr>`)}</tbody>
    </table>
    <${Pager} name="terms" start=${Number(start)} total=${Math.max(value?.total ?? 0, start ? Number(start) + 1 : 0)}
      onTurn=${(place) => go({ start: place })} />`;
}

const detailsOf = (row) => [
  row.domain, row.part_of_speech, row.gender, row.forms, row.match && `${row.match} match`,
  row.case_sensitive && "case-sensitive", row.advisory && "advisory",
].filter(Boolean).join(", ");

function TermImport({ space, pair, children }) {
  const [{ value, error, isBusy }, run] = useAction();
  const [options, setOptions] = useState({ encoding: "", columns: "" });
  const form = useRef();
  const send = async (fields) => {
    for (const field of Object.entries({ pair: pair.id, rivals: "ask", ...fields })) form.current.set(...field);
    const outcome = await request("POST", "api/terms/import", form.current, 600);
    space.refresh();
    return outcome;
  };
  const onFile = (file) => run(async () => {
    setOptions({ encoding: "", columns: "" });
    form.current = await formOf(file, space);
    return send();
  });
  return html`<div class="bar">
      <${FileField} label="Import a termbase, such as CSV or TBX" onFile=${onFile} />
      ${children}
    </div>
    <p role="status">${isBusy ? "Importing…" : value && `Imported ${counted(value.rows, "row")}.`}</p>
    <${RivalChoice} error=${error} onChoose=${(rivals) => run(() => send({ ...options, rivals }))} />
    ${error?.status === 400 && html`<div class="bar">
      <${Select} label="Encoding" value=${options.encoding} options=${ENCODINGS}
        onChoose=${(encoding) => setOptions({ ...options, encoding })} />
      <label>Columns <input placeholder="such as 2,4" value=${options.columns}
        onInput=${({ target }) => setOptions({ ...options, columns: target.value })} /></label>
      <button onClick=${() => run(() => send(options))}>Import again</button>
    </div>`}
    ${value?.warnings.map((warning) => html`<p class="notice">${warning}</p>`)}
    ${value?.problem_count > 0 && html`<details class="notice" open=${value.problem_count <= 10}>
      <summary>${counted(value.problem_count, "problem")} in the file${
        value.problem_count > value.problems.length && `, of which these are the first ${figure(value.problems.length)}`}</summary>
      <ul>${value.problems.map(({ place, source, message }) =>
        html`<li>${place}${source && html`, <b><bdi>${source}</bdi></b>`}: ${message}</li>`)}</ul>
    </details>`}`;
}

// It takes a file that is dropped anywhere on the page, too.
function FileField({ label, onFile }) {
  useListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
  useListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    onFile(event.dataTransfer.files[0]);
  });
  const onChange = ({ target }) => {
    if (target.files.length) onFile(target.files[0]);
    // So that the same file can be chosen again after an edit.
    target.value = "";
  };
  return html`<label>${label}<input type="file" onChange=${onChange} /></label>`;
}
