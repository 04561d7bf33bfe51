// A typed text beside its translation.

const TYPING_MILLISECONDS = 300;

function TextView({ space, pair, onTerm }) {
  const [text, setText] = useTyped(`text ${space.owner}`, "");
  const [attempt, setAttempt] = useState(0);
  const causes = [text, pair.id, pair.revision, pair.version, pair.entries, space.isOffline, attempt];
  const { value, error, isBusy } = useAnswer(
    async () => text.trim() && request("POST", "api/text", { pair: pair.id, text }),
    causes,
    TYPING_MILLISECONDS,
  );
  const [copied, setCopied] = useState();
  const copy = () => {
    // Unlike navigator.clipboard, this works over plain HTTP too.
    document.addEventListener("copy", (event) => {
      event.clipboardData.setData("text/plain", value.text);
      event.preventDefault();
      setCopied(value);
    }, { once: true });
    document.execCommand("copy");
  };
  const flagged = value ? value.parts.filter((part) => part.flags).length : 0;
  const verdict = flagged ? `${counted(flagged, "paragraph")} to check` : "no flags";
  const waiting = space.isOffline ? "waiting for the server" : "translating…";
  const isLong = error?.status === 413;
  return html`<div class="sides">
    <section>
      <h2><label for="text">Text</label></h2>
      <textarea id="text" ...${pair.source} spellcheck=${false} value=${text}
        placeholder="Type or paste a text, or drop a document."
        onInput=${({ target }) => setText(() => target.value)} />
      <${Problem} text=${isLong ? "This text is too long for the box. Save it as a .txt file, and choose that below." : error?.message}>
        ${!isLong && html`<p><button onClick=${() => setAttempt(attempt + 1)}>Try again</button></p>`}
      <//>
    </section>
    <section>
      <h2>Translation <span id="status" class="note" role="status">${isBusy && text ? waiting : value && verdict}</span></h2>
      <div id="translation" tabindex="0" role="region" aria-label="Translation" aria-busy=${Boolean(isBusy)}>
        ${value && linesOf(value.parts).map((line) => html`
          <div class="line" ...${pair.target}>${line.map((part) =>
            (part.key ? html`<${Marked} row=${part} side="target" onTerm=${onTerm} />` : part))}<br /></div>
          ${line.filter((part) => part.flags || part.unapplied || part.memory || part.near).map((row) => html`<div class="notes">
            <${Flags} row=${row} review=${{ ...pair, titles: space.titles }} />
            <p class="actions">${row.terms?.filter(isMissed).map(([source, targets]) => html`
              <button onClick=${() => onTerm(source, targets)}>Change the term <bdi>${source}</bdi></button>`)}</p>
          </div>`)}`)}
      </div>
      <p class="bar">
        <button disabled=${!value || isBusy} onClick=${copy}>Copy</button>
        <span role="status" class="note">${value && copied === value && "Copied."}</span>
      </p>
    </section>
  </div>
  <${Legend} />`;
}

// The parts are rows, and the strings between them.
function linesOf(parts) {
  const lines = [[]];
  for (const part of parts) {
    const [first, ...rest] = part.key ? [part] : part.split("\n");
    lines.at(-1).push(first);
    for (const each of rest) lines.push([each]);
  }
  return lines;
}
