// The server's page: signing in, and choosing the language pair and the view.

const VIEWS = { translate: "Translate", terms: "Terms", api: "API" };

function App() {
  const [key, setKey] = useState(sessionStorage.getItem("key") ?? "");
  const [{ space, error }, refresh] = useWorkspace(key);
  const signIn = (given) => {
    sessionStorage.setItem("key", given);
    setKey(given);
    refresh();
  };
  if (space) {
    return html`<${Workspace} key=${space.owner} given=${{ ...space, refresh, isOffline: Boolean(error) }}
      onSignOut=${() => signIn("")} />`;
  }
  const needsKey = error?.message.startsWith("Authorization");
  return html`<header class="bar"><h1>raytm</h1></header>
    <main>${needsKey
      ? html`<${SignIn} isWrong=${Boolean(key)} onKey=${signIn} />`
      : html`<${Problem} text=${error?.message} />`}</main>`;
}

function SignIn({ isWrong, onKey }) {
  const field = useRef();
  useEffect(() => field.current.focus(), []);
  const onSubmit = (event) => {
    event.preventDefault();
    // A header can hold only ASCII, as a key does.
    onKey(field.current.value.trim().replace(/[^ -~]/g, "?"));
  };
  return html`<p>This server needs a key. Whoever runs it can give you one.</p>
    <form class="bar" onSubmit=${onSubmit}>
      <label>Key <input type="password" autocomplete="off" required ref=${field} /></label>
      <button class="main">Sign in</button>
      <${Problem} text=${isWrong && "The server does not know that key."} />
    </form>`;
}

function Workspace({ given, onSignOut }) {
  const [address, go] = useAddress();
  const space = { ...given, journal: useJournal(given) };
  const upload = space.documents.find(({ id }) => id === address.document);
  const pair = space.pairs.find(({ id }) => id === (upload?.pair ?? address.pair)) ?? space.pairs[0];
  const view = address.view ?? (location.pathname.endsWith("/docs") ? "api" : "translate");
  const terms = useTerms(space, pair);
  const [{ error }, run] = useAction();
  useEffect(() => void adoptOldTerms(space), []);
  const choosePair = (id) => go({ pair: id, document: "", start: "" });
  const shared = { space, pair, terms, address, go };
  return html`<header class="bar">
      <h1>raytm</h1>
      <select aria-label="Language pair" value=${pair.id} onChange=${({ target }) => choosePair(target.value)}>
        ${space.pairs.map(({ id, name }) => html`<option value=${id}>${name}</option>`)}
      </select>
      <nav aria-label="Views">${Object.entries(VIEWS).map(([name, title]) =>
        html`<a href=${linkTo(pair, { view: name })} aria-current=${name === view ? "page" : null}>${title}</a>`)}</nav>
      <span class="note">Model version: ${pair.version}</span>
      ${space.has_keys && html`<button onClick=${onSignOut}>Sign out${space.name && ` (${space.name})`}</button>`}
    </header>
    <main>
      ${space.isOffline && html`<p class="notice offline" role="alert">
        The server does not answer. The page keeps what you type, and tries again every few seconds.</p>`}
      ${space.journal.lost > 0 && html`<div class="notice" role="alert">
        <p>The server has restarted, and lost its terms and corrections.
          This browser has the ${figure(space.journal.lost)} that you typed.</p>
        <p class="bar">
          <button class="main" onClick=${() => run(() => space.journal.restore().then(space.refresh))}>Restore them</button>
          <button onClick=${space.journal.discard}>Discard them</button>
        </p>
        <${Problem} text=${error?.message} />
      </div>`}
      ${address.document ? html`<${DocumentView} key=${address.document} ...${shared} />`
      : view === "api" ? html`<${RoutesView} />`
      : view === "terms" ? html`<${TermsView} key=${pair.id} ...${shared} />`
      : html`<${TextView} key=${pair.id} ...${shared} onTerm=${(source, [target = ""]) => terms.fill({ source, target })} />
        <h2>Add a term <span class="note">Choose a marked term to change it.</span></h2>
        <${TermForm} key="form ${pair.id}" ...${shared} />
        <${Documents} ...${shared} />`}
      ${space.temporary_state && html`<p class="notice note screen">This server runs without <code>--state</code>,
        so it keeps terms, corrections and documents only until it stops.</p>`}
    </main>`;
}

// An earlier page kept the id of each pair's glossary in the browser. Another owner's is left there.
async function adoptOldTerms({ pairs, refresh }) {
  for (const { id } of pairs) {
    const glossary = localStorage.getItem(`glossary ${id}`);
    if (!glossary) continue;
    await request("POST", "api/terms/adopt", { pair: id, glossary })
      .then(() => localStorage.removeItem(`glossary ${id}`), () => {});
    refresh();
  }
}

render(html`<${App} />`, document.getElementById("page"));
