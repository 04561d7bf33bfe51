// The table of a review, in which rows are edited and approved.
//
// `work` holds, by each row's key, the `text`, `status` and `date` that the reviewer gave it.
// A row that a server has corrected has its own `status`, and the `draft` that it replaced.

const currentIn = (work) => (row) =>
  work.entries.get(row.key) ?? { text: row.target, status: row.status ?? "open" };

const beforeOf = (row, text) => (text === row.target ? row.draft ?? text : row.target);

// Why a text could not be written into its document.
function flawOf(row, text) {
  if (!text.replace(new RegExp(TAG, "g"), "").trim()) return "The translation is empty.";
  const [ours, theirs] = [tagsOf(row.source), tagsOf(text)];
  const lost = ours.filter((tag) => !theirs.includes(tag));
  const stray = theirs.filter((tag) => !ours.includes(tag));
  if (lost.length) return `The translation needs ${lost.join(" ")}.`;
  return stray.length ? `The source has no ${stray.join(" ")}.` : "";
}

function Review({ review, work, address, go, onSettle, onUndo, children }) {
  const current = currentIn(work);
  const counts = useMemo(() => tally(review.rows), [review, review.revision]);
  const choices = JSON.stringify([...FILTERS, "sort"].map((name) => address[name]));
  // A row stays in its place while it is worked on, even if it no longer passes the filters.
  const view = useMemo(() => rowsInView(review, address, current), [review.rows, choices]);
  const [cursor, setCursor] = useState({});
  const { at = 0, isEditing, isFocused } = cursor.view === view ? cursor : {};
  const move = (to, more) =>
    setCursor({ view, at: Math.max(0, Math.min(to, view.length - 1)), isFocused: true, ...more });
  const [problem, setProblem] = useState("");
  const isPrinting = usePrinting();
  const start = isPrinting ? 0 : at - (at % PAGE_ROWS);
  const shown = isPrinting ? view : view.slice(start, start + PAGE_ROWS);

  const write = (row, text, status) => {
    const isAsItWas = status === "edited" && text === row.target && !row.status;
    // A server is told which text the reviewer saw, in case another has corrected it since.
    const seen = onSettle && (work.entries.get(row.key)?.seen ?? row.target);
    work.set(row.key, isAsItWas ? null : { text, status, seen, date: new Date().toISOString() });
  };
  const approve = (row, index) => {
    const { text } = current(row);
    if (flawOf(row, text)) return move(index, { isEditing: true });
    write(row, text, "approved");
    move(index + 1);
    onSettle?.();
  };
  const undo = (row, index) => {
    const { text } = current(row);
    if (text !== beforeOf(row, text) && !confirm("Discard this text, and go back to the one before?")) return;
    if (work.entries.has(row.key)) work.set(row.key, null);
    else onUndo(row);
    move(index);
  };
  useListener("keydown", (event) => {
    const { key, target } = event;
    const isControl = target.matches("input, select, textarea") || (key === "Enter" && target.matches("button, a, summary"));
    const isScrolling = key.startsWith("Arrow") && !target.closest(".segments tr");
    if (isControl || isScrolling || event.ctrlKey || event.metaKey || event.altKey || !view[at]) return;
    const [next, previous] = [() => move(at + Boolean(isFocused)), () => move(at - 1)];
    const edit = () => move(at, { isEditing: true });
    const action = {
      j: next, ArrowDown: next, k: previous, ArrowUp: previous, e: edit, Enter: edit,
      a: () => (isFocused ? approve(view[at], at) : move(at)),
      "/": () => document.getElementById("search").focus(),
    }[key];
    if (action) event.preventDefault();
    action?.();
  });
  const exportView = async () => {
    setProblem("");
    try {
      saveFile("review.xlsx", await spreadsheetOf(review, view, current));
    } catch (error) {
      setProblem(`The spreadsheet could not be made: ${error.message}`);
    }
  };

  const reviewed = review.rows.reduce((sum, row) => sum + Boolean(row.status || work.entries.has(row.key)), 0);
  const filters = FILTERS.filter((name) => address[name]).map((name) => `${name}: ${address[name]}`);
  return html`
    <p>${counted(review.rows.length, "segment")}: ${figure(counts.shown.fault)} with a fault,
      ${" "}${figure(counts.shown.flag - counts.shown.fault)} with only warnings,
      ${" "}${figure(reviewed)} edited or approved.</p>
    <div class="bar">
      ${children}
      <button onClick=${exportView}>Export the rows in view (XLSX)</button>
    </div>
    <${Problem} text=${problem} />
    <${Problem} text=${work.isFailing && "This browser cannot keep your work over a reload. Save it before you leave."} />
    <details class="screen">
      <summary>Marks and keys</summary>
      <${Legend} />
      <p class="note">Confidence is how sure the model was of its own words, from 0 to 1.
        Codes such as <code>${"<g1>"}</code> stand for formatting, and must stay in the translation.
        A near match is a person's translation of a similar source, in which <del>its own words</del> are
        struck out and <ins>this row's</ins> are underlined.</p>
      <p class="note"><kbd>j</kbd> and <kbd>k</kbd> or the arrows go to the next and the previous row,${" "}
        <kbd>Enter</kbd> edits it, <kbd>a</kbd> approves it, and <kbd>/</kbd> searches.
        While you edit, <kbd>Enter</kbd> approves and <kbd>Esc</kbd> stops. Both keep what you typed.</p>
    </details>
    ${isPrinting && html`<${Legend} />`}
    <${TermCounts} review=${review} terms=${counts.terms} go=${go} />
    <${Filters} review=${review} counts=${counts} address=${address} go=${go} />
    <p id="count" role="status" class="note">
      ${counted(view.length, "segment")} in view${filters.length > 0 && html` (${filters.join(", ")})
        ${" "}<button class="link" onClick=${() => go(NO_FILTERS)}>Clear the filters</button>`}
    </p>
    <table class="segments">
      <thead><tr>
        <th>Unit</th><th>Source (${review.source.lang})</th><th>Translation (${review.target.lang})</th><th>Notes</th>
      </tr></thead>
      <tbody>${shown.map((row, offset) => {
        const index = start + offset;
        const isActive = index === at;
        return html`<${Segment} key=${row.key} review=${review} row=${row} state=${current(row)}
          isActive=${isActive} isEditing=${isActive && isEditing && !isPrinting}
          focusing=${isActive && isFocused && cursor} onSettle=${onSettle}
          onChoose=${(more) => move(index, more)} onWrite=${(text) => write(row, text, "edited")}
          onApprove=${() => approve(row, index)} onUndo=${() => undo(row, index)} />`;
      })}</tbody>
    </table>
    <${Pager} name="segments" start=${start} total=${view.length} onTurn=${move} />`;
}

function Segment({ review, row, state, isActive, isEditing, focusing, ...actions }) {
  const { onChoose, onApprove, onUndo } = actions;
  const element = useRef();
  useLayoutEffect(() => {
    if (focusing) (element.current.querySelector("textarea") ?? element.current).focus();
  }, [focusing]);
  // The flags and the marks are those of the text that was checked.
  const isChanged = state.text !== row.target;
  const before = beforeOf(row, state.text);
  const flaw = (isEditing || state.status !== "open") && (flawOf(row, state.text) || state.problem);
  const onClick = ({ target }) => {
    if (target.closest("button, textarea") || !getSelection().isCollapsed) return;
    onChoose({ isEditing: Boolean(target.closest(".target")) });
  };
  return html`<tr ref=${element} tabindex=${isActive ? 0 : -1} class=${state.status} onClick=${onClick}>
    <td class="note">${review.files.length > 1 && html`<p>${review.files[row.file]}</p>`}${row.id}</td>
    <td class="text source" ...${review.source}><${Marked} row=${row} side="source" /></td>
    <td class="text target" ...${review.target}>${
      isEditing ? html`<${Editor} row=${row} text=${state.text} ...${actions} />`
      : isChanged ? withCodes(state.text, row.codes)
      : html`<${Marked} row=${row} side="target" />`
    }</td>
    <td class="notes">
      ${flaw && html`<p class="flag" role="alert"><b class="fault">Cannot be used.</b> ${flaw}</p>`}
      ${state.text !== before && html`<p class="note">Before: <bdi ...${review.target}>${withCodes(before, row.codes)}</bdi></p>`}
      ${isChanged && row.flags && html`<p class="note">These flags are from before your edit.</p>`}
      <${Flags} row=${row} review=${review} />
      ${"confidence" in row && html`<p class="note">Confidence ${row.confidence.toFixed(2)}</p>`}
      <p class="actions">
        ${state.status !== "open" && html`<b class="status">${STATUSES[state.status]}</b>`}
        ${!isEditing && html`<button key="edit" onClick=${() => onChoose({ isEditing: true })}>Edit</button>`}
        ${(state.status !== "approved" || flaw) && html`<button key="approve" onClick=${onApprove}>Approve</button>`}
        ${state.status !== "open" && html`<button key="undo" onClick=${onUndo}>Undo</button>`}
      </p>
    </td>
  </tr>`;
}

function Editor({ row, text, onWrite, onChoose, onApprove, onSettle }) {
  const box = useRef();
  const onKeyDown = (event) => {
    if (event.isComposing || event.shiftKey || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Enter") onApprove();
    else onChoose();
  };
  const insert = (tag) => {
    box.current.setRangeText(tag, box.current.selectionStart, box.current.selectionEnd, "end");
    box.current.focus();
    onWrite(box.current.value);
  };
  useEffect(() => () => onSettle?.(), []);
  return html`
    <textarea ref=${box} aria-label="Translation of ${row.id}" data-key=${row.key} value=${text}
      onInput=${(event) => onWrite(event.target.value)} onKeyDown=${onKeyDown} onBlur=${onSettle} />
    <p class="actions" dir="ltr">${[...new Set(tagsOf(row.source))].map((tag) => html`
      <button aria-label="Insert ${tag}" onClick=${() => insert(tag)}>
        ${tag}${row.codes?.[tag] && ` is ${row.codes[tag]}`}
      </button>`)}</p>`;
}
