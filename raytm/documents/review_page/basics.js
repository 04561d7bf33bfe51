// What every view needs. Preact makes each string a text node, so nobody's text is read as HTML.
const { render } = preact;
const { useEffect, useLayoutEffect, useMemo, useRef, useState } = preactHooks;
const html = htm.bind(preact.h);

const PAGE_ROWS = 50;
const figure = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;

function useRedraw() {
  const [, set] = useState();
  return () => set({});
}

function useListener(type, listener) {
  useLayoutEffect(() => {
    addEventListener(type, listener);
    return () => removeEventListener(type, listener);
  });
}

// The fields after the address's #, so that a reload or a link gives the same view.
function useAddress() {
  const redraw = useRedraw();
  useListener("hashchange", redraw);
  const read = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const change = (fields) => {
    const filled = Object.entries({ ...read(), ...fields }).filter(([, value]) => value);
    history.replaceState(null, "", `#${new URLSearchParams(filled)}`);
    redraw();
  };
  return [read(), change];
}

// A map that the browser keeps. Each entry is stored by itself, so tabs do not undo each other.
function useStored(prefix) {
  const redraw = useRedraw();
  const stored = useMemo(() => {
    const entries = new Map();
    const take = (name, text) => {
      if (!name?.startsWith(prefix)) return;
      if (text) entries.set(name.slice(prefix.length), JSON.parse(text));
      else entries.delete(name.slice(prefix.length));
    };
    const keeping = (action) => {
      try {
        action();
      } catch {
        self.isFailing = true;
      }
    };
    const set = (key, value) => {
      const [name, text] = [prefix + key, value && JSON.stringify(value)];
      take(name, text);
      keeping(() => (text ? localStorage.setItem(name, text) : localStorage.removeItem(name)));
      redraw();
    };
    const self = { entries, take, set, isFailing: false };
    keeping(() => Object.entries(localStorage).forEach((entry) => take(...entry)));
    return self;
  }, [prefix]);
  useListener("storage", ({ key, newValue }) => {
    stored.take(key, newValue);
    redraw();
  });
  return stored;
}

// Whether the page is being printed. The browser does not wait for Preact's next turn.
function usePrinting() {
  const [isPrinting, setPrinting] = useState(false);
  useListener("beforeprint", () => {
    preact.options.debounceRendering = (draw) => draw();
    setPrinting(true);
    preact.options.debounceRendering = undefined;
  });
  useListener("afterprint", () => setPrinting(false));
  return isPrinting;
}

function saveFile(name, blob) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function Select({ label, value = "", options, onChoose }) {
  return html`<label>${label}
    <select value=${value} onChange=${(event) => onChoose(event.target.value)}>
      ${options.map(([each, name]) => html`<option value=${each}>${name}</option>`)}
    </select>
  </label>`;
}

function Pager({ name, start, total, onTurn }) {
  if (total <= PAGE_ROWS) return null;
  const end = Math.min(start + PAGE_ROWS, total);
  return html`<nav class="bar" aria-label="Pages of ${name}">
    <button disabled=${!start} onClick=${() => onTurn(start - PAGE_ROWS)}>Previous</button>
    <span>${figure(start + 1)} to ${figure(end)} of ${figure(total)}</span>
    <button disabled=${end === total} onClick=${() => onTurn(end)}>Next</button>
  </nav>`;
}

// It stands beside its cause, and comes into view.
function Problem({ text, children }) {
  const box = useRef();
  useEffect(() => void box.current?.scrollIntoView({ block: "nearest" }), [text]);
  return text && html`<div class="problem" role="alert" ref=${box}><p>${text}</p>${children}</div>`;
}
