const $ = (id) => document.getElementById(id);
const TYPING_MILLISECONDS = 300;
let pairs = [];
let terms = new Map();
let chosenFile = null;
let plainText = "";
// The newest translation. The answers to older ones are dropped.
let turn = 0;
let typing;

// Strings become text nodes, so nobody's text is ever read as HTML.
function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

async function request(method, path, body) {
  const headers = { Authorization: `Bearer ${sessionStorage.getItem("key") ?? ""}` };
  const sent = body instanceof FormData ? body : JSON.stringify(body);
  const answer = await fetch(path, { method, headers, body: sent }).catch(() => {
    throw new Error("The server did not answer.");
  });
  if (answer.ok) return answer;
  const { message } = await answer.json().catch(() => ({ message: answer.statusText }));
  throw Object.assign(new Error(message), { status: answer.status });
}

const ask = async (...given) => (await request(...given)).json();
const pair = () => pairs[$("pair").value];

// An event handler that shows what went wrong.
const reporting = (action) => async (event) => {
  if (event?.type === "submit") event.preventDefault();
  $("problem").textContent = "";
  try {
    await action(event);
  } catch (error) {
    $("problem").textContent = error.message;
    if (error.status === 403) $("unlock").hidden = false;
  }
};

// Translating

async function translate() {
  const mine = ++turn;
  const isStale = () => mine !== turn;
  $("translation").ariaBusy = "true";
  $("status").textContent = "translating…";
  $("download").hidden = $("copy").hidden = true;
  let lines = [];
  try {
    lines = await (chosenFile ? translateFile(isStale) : translateText());
  } finally {
    if (!isStale()) show(lines);
  }
}

async function translateText() {
  if (!$("text").value.trim()) return [];
  const { from, to } = pair();
  const lines = $("text").value.split("\n");
  const answer = await ask("POST", "api/translate", { lines, from, to, glossaries: glossaries() });
  describe(answer.version);
  return answer.lines;
}

async function translateFile(isStale) {
  const form = new FormData();
  const { name } = chosenFile;
  form.set("source_lang", pair().from);
  form.set("target_lang", pair().to);
  form.set("glossary_ids", glossaries());
  form.set("file", chosenFile);
  const { document_id, document_key } = await ask("POST", "v2/document", form);
  const path = `v2/document/${document_id}`;
  let state;
  // The server holds each of these requests until the document is done, or for a few seconds.
  do state = await ask("POST", path, { document_key, show_segments: true });
  while (["queued", "translating"].includes(state.status));
  if (state.status === "error") throw new Error(state.error_message);
  const content = await (await request("POST", `${path}/result`, { document_key })).blob();
  request("DELETE", path, { document_key }).catch(() => {});
  if (isStale()) return [];
  URL.revokeObjectURL($("download").href);
  const download = name.replace(/(?=\.[^.]*$)/, `.${pair().to}`);
  const href = URL.createObjectURL(content);
  Object.assign($("download"), { href, download, textContent: `Save ${download}`, hidden: false });
  $("problem").textContent = state.warnings.join("; ");
  return state.segments;
}

function show(lines) {
  const shown = document.createDocumentFragment();
  for (const line of lines) shown.append(...showLine(line));
  $("translation").replaceChildren(shown);
  $("translation").ariaBusy = "false";
  plainText = lines.map((line) => line.text).join("\n");
  // Browsers lend the clipboard only to HTTPS and to localhost.
  $("copy").hidden = Boolean(chosenFile) || !plainText || !navigator.clipboard;
  const flagged = lines.filter((line) => line.error || line.flags.length).length;
  const verdict = flagged ? `${flagged} ${flagged > 1 ? "lines" : "line"} to check` : "no flags";
  $("status").textContent = lines.length ? verdict : "";
}

function showLine({ text, terms, flags, error, unapplied = [] }) {
  const places = [];
  const notes = flags.map(({ kind, message, is_fault }) =>
    element("li", { className: is_fault ? "fault" : "doubt" }, `${kind}: ${message}`));
  if (error) notes.push(element("li", { className: "fault" }, error));
  for (const { source, reason } of unapplied) {
    notes.push(element("li", {}, `${source} was not applied: ${reason}`));
  }
  for (const term of terms) {
    const { translation_start: start, translation_end: end } = term;
    if (start != null) places.push({ start, end, term });
    else notes.push(element("li", {}, mark(term.source, term), ` → ${term.targets.join(", ")}`));
  }
  const paragraph = element("p", { dir: "auto", lang: pair().to });
  // The offsets count code points, and a string's own indices do not.
  const characters = [...text];
  const slice = (start, end) => characters.slice(start, end).join("");
  let done = 0;
  for (const { start, end, term } of places.sort((one, other) => one.start - other.start)) {
    paragraph.append(slice(done, start), mark(slice(start, end), term));
    done = end;
  }
  paragraph.append(slice(done));
  return notes.length ? [paragraph, element("ul", {}, ...notes)] : [paragraph];
}

function mark(words, { source, targets, status }) {
  const title = `${source} → ${targets.join(", ")}: ${status}`;
  const onclick = () => {
    $("source").value = source;
    $("target").value = targets[0] ?? "";
    $("target").focus();
    $("target").select();
  };
  const onkeydown = (event) => {
    if (!["Enter", " "].includes(event.key)) return;
    event.preventDefault();
    onclick();
  };
  const properties = { className: status, role: "button", tabIndex: 0, title, onclick, onkeydown };
  return element("mark", properties, words);
}

// The user's terms are a glossary on the server, one for each pair. The browser keeps its id.

const slot = () => `glossary ${pair().from}:${pair().to}`;
const glossaries = () => [localStorage.getItem(slot())].filter(Boolean);

async function loadTerms() {
  terms = new Map();
  try {
    for (const id of glossaries()) {
      const query = new URLSearchParams({ source_lang: pair().from, target_lang: pair().to });
      const [{ entries }] = (await ask("GET", `v3/glossaries/${id}/entries?${query}`)).dictionaries;
      terms = new Map(entries.split("\n").map((entry) => entry.split("\t")));
    }
  } catch (error) {
    if (error.status !== 404) throw error;
    localStorage.removeItem(slot());
    $("problem").textContent = "The server no longer has your terms. --state would keep them.";
  }
  showTerms();
}

async function setTerm(source, target) {
  // The glossary may have been changed in another tab.
  await loadTerms();
  const kept = [...terms].filter(([known]) => known.toLowerCase() !== source.toLowerCase());
  const rows = target ? [...kept, [source, target]] : kept;
  const entries = rows.map((row) => row.join("\t")).join("\n");
  const dictionary = { source_lang: pair().from, target_lang: pair().to, entries };
  const [id] = glossaries();
  if (id && entries) {
    await ask("PUT", `v3/glossaries/${id}/dictionaries`, dictionary);
  } else if (entries) {
    const made = await ask("POST", "v2/glossaries", { name: "From the page", ...dictionary });
    localStorage.setItem(slot(), made.glossary_id);
  } else if (id) {
    await request("DELETE", `v3/glossaries/${id}`);
    localStorage.removeItem(slot());
  }
  await loadTerms();
}

function showTerms() {
  $("terms").replaceChildren(...[...terms].map(([source, target]) => {
    const onclick = reporting(async () => {
      await setTerm(source, null);
      $("source").focus();
      await translate();
    });
    const remove = element("button", { ariaLabel: `Remove ${source}`, onclick }, "×");
    return element("li", {}, `${source} → ${target}`, remove);
  }));
  const [id] = glossaries();
  $("stored").textContent = id
    ? `Other clients can use these terms as the glossary ${id}.`
    : "They add to the server's glossary, and work at once.";
}

// The API's description, from OpenAPI

async function showRoutes() {
  const { paths, components } = await ask("GET", "openapi.json");
  const resolve = (schema) => components.schemas[schema?.$ref?.split("/").pop()] ?? schema ?? {};
  const typeOf = (schema) =>
    schema.enum?.map((value) => JSON.stringify(value)).join(" | ")
    ?? schema.anyOf?.filter(({ type }) => type !== "null").map(typeOf).join(" | ")
    ?? (schema.items ? `list of ${typeOf(resolve(schema.items))}` : null)
    ?? (schema.properties ? `{${Object.keys(schema.properties).join(", ")}}` : schema.type);
  const prose = (text = "") =>
    text.split("`").map((part, at) => (at % 2 ? element("code", {}, part) : part));
  const field = (name, schema, required) => element("li", {}, element("code", {}, name),
    ` (${typeOf(schema)}${required ? ", required" : ""}) `, ...prose(schema.description));
  let protocol;
  $("routes").replaceChildren();
  for (const [path, operations] of Object.entries(paths)) {
    for (const [method, { tags, description, parameters, requestBody }] of Object.entries(operations)) {
      if (tags[0] !== protocol) $("routes").append(element("h2", {}, protocol = tags[0]));
      const body = resolve(requestBody?.content["application/json"].schema);
      const fields = [
        ...(parameters ?? []).map(({ name, schema, required }) => field(name, schema, required)),
        ...Object.entries(body.properties ?? {}).map(([name, schema]) =>
          field(name, schema, body.required?.includes(name))),
      ];
      const title = element("code", {}, `${method.toUpperCase()} ${path}`);
      const summary = element("summary", {}, title, " ", ...prose(description));
      $("routes").append(element("details", {}, summary, element("ul", {}, ...fields)));
    }
  }
}

// Starting

function describe(version) {
  const entries = pair().entries.toLocaleString("en");
  $("about").textContent = `model version: ${version}; glossary entries: ${entries}`;
}

async function choosePair() {
  describe(pair().version);
  $("text").lang = pair().from;
  await loadTerms();
  await translate();
}

async function start() {
  pairs = await ask("GET", "api/pairs");
  $("pair").replaceChildren(...pairs.map(({ name }, value) => element("option", { value }, name)));
  $("unlock").hidden = true;
  $("pair").hidden = document.querySelector("main").hidden = false;
  $("api").open = location.pathname.endsWith("/docs");
  if ($("api").open) $("api").scrollIntoView();
  else $("text").focus();
  await choosePair();
}

async function chooseFile(file) {
  clearTimeout(typing);
  chosenFile = file;
  $("text").value = "";
  await translate();
}

$("unlock").onsubmit = reporting(async () => {
  if (/[^ -~]/.test($("key").value)) throw new Error("The key is missing or wrong.");
  sessionStorage.setItem("key", $("key").value.trim());
  await start();
});
$("pair").onchange = reporting(choosePair);
$("text").oninput = () => {
  chosenFile = null;
  $("file").value = "";
  clearTimeout(typing);
  typing = setTimeout(reporting(translate), TYPING_MILLISECONDS);
};
$("term").onsubmit = reporting(async () => {
  const [source, target] = ["source", "target"].map((id) => $(id).value.replace(/\s+/g, " ").trim());
  if (!source || !target) throw new Error("A term needs a source and a target.");
  await setTerm(source, target);
  $("term").reset();
  $("source").focus();
  await translate();
});
$("file").onchange = reporting(() => chooseFile($("file").files[0]));
document.addEventListener("dragover", (event) => {
  if (event.dataTransfer.types.includes("Files")) event.preventDefault();
});
document.addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  $("file").files = event.dataTransfer.files;
  $("file").onchange();
});
$("copy").onclick = reporting(() => navigator.clipboard.writeText(plainText));
$("api").ontoggle = () => $("api").open && reporting(showRoutes)();
reporting(start)();
