// Talking to the server, and keeping what was typed until it has arrived there.

const POLL_SECONDS = 3;
const NO_ANSWER = "The server did not answer.";

// `given` is a form, or else the parameters. An error has the `status` of its answer, if one came.
async function request(method, path, given = {}, seconds = 120) {
  const headers = { Authorization: `Bearer ${sessionStorage.getItem("key") ?? ""}` };
  const body = given instanceof FormData ? given : JSON.stringify(given);
  const [url, options] = method === "POST" ? [path, { body }] : [`${path}?${new URLSearchParams(given)}`];
  const signal = AbortSignal.timeout(1000 * seconds);
  let answer, content;
  try {
    answer = await fetch(url, { method, headers, signal, ...options });
    content = await answer.blob();
  } catch {
    throw new Error(signal.aborted ? `The server did not answer within ${seconds} seconds.` : NO_ANSWER);
  }
  const value = content.size && content.type.includes("json") ? JSON.parse(await content.text()) : content;
  if (answer.ok) return value;
  const message = value.message ?? `${NO_ANSWER} Something before it said ${answer.status}.`;
  throw Object.assign(new Error(message), { status: answer.status });
}

// A form with a copy of a file, which cannot change on the disk while it is sent.
async function formOf(file, { max_bytes }) {
  if (file.size > max_bytes) throw new Error(`${file.name} is larger than ${max_bytes >> 20} MiB.`);
  const content = await file.arrayBuffer().catch(() => {
    throw new Error(`${file.name} cannot be read. Choose it again.`);
  });
  const form = new FormData();
  form.set("file", new Blob([content]), file.name);
  return form;
}

// The newest answer to a question, which is asked again whenever one of its `causes` changes.
function useAnswer(ask, causes, milliseconds = 0) {
  const [answer, setAnswer] = useState({ isBusy: true });
  useLayoutEffect(() => {
    let isStale = false;
    setAnswer(({ value }) => ({ value, isBusy: true }));
    const timer = setTimeout(async () => {
      const fresh = await ask().then((value) => ({ value }), (error) => ({ error }));
      if (!isStale) setAnswer(fresh);
    }, milliseconds);
    return () => {
      isStale = true;
      clearTimeout(timer);
    };
  }, causes);
  return answer;
}

// Runs what a person asked for, and keeps its error to be shown beside the control.
function useAction() {
  const [state, setState] = useState({});
  const run = async (action) => {
    setState({ isBusy: true });
    setState(await action().then((value) => ({ value }), (error) => ({ error })));
  };
  return [state, run];
}

// What the owner has on the server. Asking again shows their colleagues' edits, and a restart.
function useWorkspace(key) {
  const [state, setState] = useState({});
  const [turn, setTurn] = useState(0);
  const refresh = () => setTurn((last) => last + 1);
  useEffect(() => {
    let isStale = false;
    let timer;
    request("GET", "api/workspace", {}, 10).then((space) => ({ space }), (error) => ({ error })).then(({ space, error }) => {
      if (isStale) return;
      const isRefused = error?.status === 403;
      setState((last) => ({ key, error, space: space ?? (isRefused || last.key !== key ? null : last.space) }));
      const isWorking = space?.documents.some(({ status }) => ["queued", "translating"].includes(status));
      if (!isRefused) timer = setTimeout(refresh, isWorking ? 500 : 1000 * POLL_SECONDS);
    });
    return () => {
      isStale = true;
      clearTimeout(timer);
    };
  }, [key, turn]);
  return [state.key === key ? state : {}, refresh];
}

// What is being typed. It outlasts a reload of this tab, and a change of the view.
const typed = new Map();
function useTyped(name, blank) {
  const redraw = useRedraw();
  const read = () => typed.get(name) ?? JSON.parse(sessionStorage.getItem(name)) ?? blank;
  const change = (edit) => {
    typed.set(name, edit(read()));
    redraw();
    try {
      sessionStorage.setItem(name, JSON.stringify(typed.get(name)));
    } catch {
      // A text of megabytes has no room there, and is only in the tab.
    }
  };
  return [read(), change];
}

// A server without --state forgets everything when it stops. So the browser keeps the requests that
// would make each typed term and correction again, and offers to send them.
function useJournal({ owner, temporary_state: state }) {
  const stored = useStored(`raytm journal ${owner} `);
  const lost = [...stored.entries].filter(([, each]) => each.state !== state);
  const note = (name, path, body) => stored.set(name, state && body && { state, path, body });
  return {
    lost: lost.length,
    note,
    forget: (start) => [...stored.entries.keys()].filter((name) => name.startsWith(start)).forEach((name) => note(name)),
    discard: () => lost.forEach(([name]) => note(name)),
    restore: async () => {
      for (const [name, { path, body }] of lost) {
        await request("POST", path, body);
        note(name, path, body);
      }
    },
  };
}
