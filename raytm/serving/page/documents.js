// The owner's documents. Each opens as its review, whose corrections go to the server.

const DOCUMENT_STATUSES = { queued: "Waiting…", translating: "Translating…", done: "Translated", error: "Failed" };
const linkTo = (pair, fields) => `#${new URLSearchParams({ pair: pair.id, ...fields })}`;

function Documents({ space, pair }) {
  const [{ error, isBusy }, run] = useAction();
  const upload = (file) => run(async () => {
    const form = await formOf(file, space);
    form.set("pair", pair.id);
    const { id } = await request("POST", "api/documents", form, 600);
    space.refresh();
    location.hash = linkTo(pair, { document: id });
  });
  const remove = ({ id, name }) => run(async () => {
    if (!confirm(`Delete ${name}? Its corrections stay in your memory.`)) return;
    await request("DELETE", `api/documents/${id}`);
    space.refresh();
  });
  const exportMemory = () => run(async () =>
    saveFile(`memory.${pair.id.replace(":", "-")}.tmx`, await request("GET", "api/memory", { pair: pair.id })));
  const documents = space.documents.filter((each) => each.pair === pair.id);
  return html`<h2>Documents</h2>
    <div class="bar">
      <${FileField} label="Translate a document" onFile=${upload} />
      <button disabled=${!pair.corrections} onClick=${exportMemory}>
        Export your ${counted(pair.corrections, "correction")} (TMX)
      </button>
      <span role="status" class="note">${isBusy && "Working…"}</span>
    </div>
    <${Problem} text=${error?.message} />
    ${documents.length > 0 && html`<table id="documents">
      <thead><tr><th>Document</th><th>Sent</th><th>State</th></tr></thead>
      <tbody>${documents.map((each) => html`<tr key=${each.id}>
        <td><a href=${linkTo(pair, { document: each.id })}>${each.name}</a></td>
        <td>${new Date(each.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })}</td>
        <td><p class="actions">${DOCUMENT_STATUSES[each.status]}
          <button aria-label="Delete ${each.name}" onClick=${() => remove(each)}>Delete</button></p></td>
      </tr>`)}</tbody>
    </table>`}`;
}

function DocumentView({ space, pair, address, go }) {
  const path = `api/documents/${address.document}`;
  const upload = space.documents.find(({ id }) => id === address.document);
  const work = useStored(`raytm work ${space.owner} ${address.document} `);
  const [turn, setTurn] = useState(0);
  const reload = () => setTurn((last) => last + 1);
  // A document that was sent just now is not listed yet, and this tells it from one that is gone.
  const { value: review, error, isBusy } = useAnswer(
    () => request("GET", path, {}, 600).catch((failure) => (failure.status === 503 ? null : Promise.reject(failure))),
    [upload?.status, turn],
  );
  useEffect(() => void (error && !space.isOffline && reload()), [space.isOffline]);
  // A short document may be translated again between two of the page's regular questions.
  useEffect(() => void (review === null && !isBusy && upload?.status === "done" && reload()), [space.documents]);
  const [encoding, setEncoding] = useState("");
  const [action, run] = useAction();
  const again = () => run(async () => {
    await request("POST", `${path}/again`, { encoding: encoding || null });
    space.refresh();
    reload();
  });
  const settle = useCorrections({ space, pair, path, review, work, reload });
  const download = () => run(async () => {
    await settle();
    const unsent = review.rows.filter((row) => work.entries.has(row.key)).map((row) => row.id);
    if (unsent.length) throw new Error(`The server does not have your text for ${unsent.join(", ")}. Mend it or undo it first.`);
    const name = upload.name.replace(/(?=\.[^.]*$)/, `.${pair.target.lang}`);
    saveFile(name, await request("GET", `${path}/result`, {}, 600));
  });
  const undo = (row) => run(async () => {
    await settle();
    putRow(review, row, await request("DELETE", `${path}/corrections`, { unit: row.id }));
    space.journal.note(`correction ${address.document} ${row.id}`);
    space.refresh();
  });

  const heading = html`<h2>${upload?.name ?? "Document"}</h2>`;
  if (review && upload) {
    const unsent = work.entries.size;
    return html`${heading}
      ${upload.warnings.map((warning) => html`<p class="notice">${warning}</p>`)}
      <${Review} review=${review} work=${work} address=${address} go=${go} onSettle=${settle} onUndo=${undo}>
        <button class="main" onClick=${download}>Download the translation</button>
        <button onClick=${again} title="With your terms as they are now. Your corrections stay.">Translate again</button>
        <span id="saving" role="status" class="note">
          ${unsent ? `${counted(unsent, "correction")} only in this browser so far` : "All corrections are on the server"}
        </span>
        <${Problem} text=${action.error?.message} />
      <//>`;
  }
  if (error?.status === 404) {
    const why = space.temporary_state ? "It was deleted, or the server has restarted." : "It was deleted, or not opened for 30 days.";
    return html`${heading}<${Problem} text="${error.message} ${why} Send it again." />
      ${[...work.entries.values()].map(({ text }) => html`<p>You had typed: <bdi>${text}</bdi></p>`)}`;
  }
  return html`${heading}
    <p role="status">${!upload?.error && (space.isOffline ? "Waiting for the server…" : "Translating…")}</p>
    <${Problem} text=${upload?.error ?? (!space.isOffline && (action.error ?? error)?.message)}><div class="bar">
      ${upload?.error?.includes("encoding") && html`
        <${Select} label="Encoding" value=${encoding} options=${ENCODINGS} onChoose=${setEncoding} />`}
      <button onClick=${upload?.error ? again : reload}>Try again</button>
    </div><//>`;
}

// In place, so that the row stays where its reviewer is.
function putRow(review, row, fresh) {
  for (const name of Object.keys(row)) if (name !== "file") delete row[name];
  Object.assign(row, fresh);
  review.revision = (review.revision ?? 0) + 1;
}

// Sends the browser's work to the server, a row at a time. What does not arrive stays in the browser.
function useCorrections({ space, pair, path, review, work, reload }) {
  const queue = useRef(Promise.resolve());
  const rows = useMemo(() => new Map(review?.rows.map((row) => [row.key, row])), [review]);
  const send = async (row, sent) => {
    const isLatest = () => work.entries.get(row.key) === sent;
    try {
      const body = { unit: row.id, text: sent.text, status: sent.status, replaces: sent.seen };
      const { row: checked, correction } = await request("POST", `${path}/corrections`, body);
      putRow(review, row, { ...checked, near: row.near, draft: row.draft ?? row.target });
      space.journal.note(`correction ${correction.document} ${row.id}`, "api/memory", { pair: pair.id, correction });
      const newer = !isLatest() && work.entries.get(row.key);
      work.set(row.key, newer && { ...newer, seen: row.target });
    } catch (error) {
      if (![400, 409, 413].includes(error.status)) throw error;
      const advice = error.status === 409 ? " Theirs is shown as before. Approve yours to replace it, or undo it." : "";
      if (isLatest()) work.set(row.key, { ...sent, seen: advice ? undefined : sent.seen, problem: error.message + advice });
      if (advice) reload();
    }
  };
  const sendAll = async () => {
    for (const [key, each] of work.entries) {
      const isBeingTyped = document.activeElement?.dataset.key === key;
      if (rows.has(key) && !each.problem && !isBeingTyped) await send(rows.get(key), each);
    }
  };
  // After a failure, the next answer to the page's regular question starts it again.
  const settle = () => (queue.current = queue.current.then(sendAll).catch(() => {}));
  useEffect(() => void (space.isOffline || settle()), [space.documents, review]);
  return settle;
}
