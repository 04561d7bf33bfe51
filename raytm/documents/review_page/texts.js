// A row's two texts, with their codes, terms and flags marked, and the notes that explain them.

// What stands for a document's inline code, as in raytm/formats/inline.py.
const TAG = /(<\/?g\d+>|<[xr]\d+\/>|\{x\d+\}|<[bh]r id="\d+"\/>)/;
// Markup is written from left to right in any language.
const MARKUP = /(<\/?[a-z][^<>]*>|\{+\w+\}+|%(?:\d+\$|\(\w+\))?[a-z@](?![a-z])|%\d)/i;
const tagsOf = (text) => text.split(TAG).filter((_, at) => at % 2);

// For each letter or sign, all that a reader takes for the same: e, é and è, or ' and ’.
const ALIKE = new Map();
for (const group of ["'’‘ʼ", '"“”„«»']) for (const sign of group) ALIKE.set(sign, [...group]);
for (let code = 0xc0; code < 0x2000; code++) {
  const letter = String.fromCodePoint(code);
  const [, base] = letter.normalize("NFD").toLowerCase().match(/^(\p{L})\p{M}+$/u) ?? [];
  if (!base) continue;
  const group = ALIKE.get(base) ?? [base];
  group.push(letter);
  ALIKE.set(base, group).set(letter, group);
}

// A pattern that finds these words whatever their capitals, accents, apostrophes and spaces.
// It spares a search the folding of every text.
function patternOf(words) {
  const one = (sign) => `\\u{${sign.codePointAt().toString(16)}}`;
  const any = (sign) => `[${(ALIKE.get(sign.toLowerCase()) ?? [sign]).map(one).join("")}]\\p{M}*`;
  const spelt = words.normalize().trim().split(/\s+/).map((word) => [...word].map(any).join(""));
  return spelt.join(`(?:\\s|${TAG.source})+`);
}

// Where a text has a quotation: as a whole word or number, if it is that anywhere.
function placesOf(quotation, text) {
  const pattern = patternOf(quotation);
  const whole = `(?<![\\p{L}\\p{N}]|\\d[.,])${pattern}(?![\\p{L}\\p{N}]|[.,]\\d)`;
  const find = (source) => [...text.matchAll(new RegExp(source, "giu"))];
  const found = TAG.test(quotation) || !find(whole).length ? find(pattern) : find(whole);
  return found.map((match) => [match.index, match.index + match[0].length]);
}

function marksOf(row, side) {
  const text = row[side];
  // A row's offsets count code points, and a string's own indices do not.
  const index = (offset) => [...text].slice(0, offset).join("").length;
  const terms = (row.terms ?? []).map(([source, targets, status, ...offsets]) => {
    const place = offsets.slice(side === "source" ? 0 : 2).slice(0, 2).map(index);
    return { place, class: status, title: `${source} → ${targets.join(", ")}`, term: [source, targets] };
  });
  const quoted = (row.flags ?? []).flatMap(({ fault, parts }) => parts
    .filter((part) => Array.isArray(part) && [side, "both"].includes(part[1]) && part[0].trim())
    .flatMap(([words]) => placesOf(words, text))
    .map((place) => ({ place, class: fault ? "fault" : "warning" })));
  // The 1 of <g1> is no number.
  const codes = [...text.matchAll(new RegExp(MARKUP, "gi"))].map((m) => [m.index, m.index + m[0].length]);
  const isInCode = (offset) => codes.some(([start, end]) => start < offset && offset < end);
  const marks = [];
  for (const mark of [...terms, ...quoted]) {
    const [start, end] = mark.place;
    const isTaken = marks.some(({ place }) => place[0] < end && start < place[1]);
    if (start < end && !isTaken && !mark.place.some(isInCode)) marks.push(mark);
  }
  return marks.sort((one, other) => one.place[0] - other.place[0]);
}

function withCodes(text, codes) {
  return text.split(MARKUP).map((part, at) =>
    at % 2 ? html`<code dir="ltr" title=${codes?.[part] && part}>${codes?.[part] ?? part}</code>` : part);
}

// With `onTerm`, a term is a button.
function Marked({ row, side, onTerm }) {
  const text = row[side];
  const marks = useMemo(() => marksOf(row, side), [row, text, row.flags]);
  let done = 0;
  const parts = marks.flatMap(({ place: [start, end], term, ...attributes }) => {
    const before = withCodes(text.slice(done, start), row.codes);
    done = end;
    const mark = html`<mark ...${attributes}>${withCodes(text.slice(start, end), row.codes)}</mark>`;
    if (!term || !onTerm) return [before, mark];
    return [before, html`<button class="plain" onClick=${() => onTerm(...term)}>${mark}</button>`];
  });
  return [parts, withCodes(text.slice(done), row.codes)];
}

const severityOf = (flag) => (flag.fault ? "Fault" : "Warning");
const wordsOf = (flag) => flag.parts.map((part) => (Array.isArray(part) ? part[0] : part)).join("");

function Flags({ row, review }) {
  const quote = (part) => (Array.isArray(part)
    ? html`<bdi ...${part[1] === "target" ? review.target : review.source}>${withCodes(part[0], row.codes)}</bdi>`
    : part);
  return [
    row.flags?.map((flag) => html`<p class="flag">
      <b class=${flag.fault ? "fault" : "warning"}>${severityOf(flag)} · ${review.titles[flag.kind]}:</b>
      ${" "}${flag.parts.map(quote)}
    </p>`),
    row.unapplied?.map(([source, reason]) =>
      html`<p class="note">${quote([source, "source"])} was not applied: ${reason}</p>`),
    row.memory && html`<p class="note">From the memory</p>`,
    row.near?.map((match) => html`<${NearMatch} match=${match} row=${row} review=${review} />`),
  ];
}

function Legend() {
  return html`<p class="note">
    A term is <mark class="exact">exact</mark> as the glossary has it,${" "}
    <mark class="inflected">inflected</mark> in another form,${" "}
    <mark class="forced">forced</mark> in by a repair and worth reading, or${" "}
    <mark class="missed">missed</mark>. A <mark class="fault">fault</mark> is very likely an error,
    and a <mark class="warning">warning</mark> may be one.
  </p>`;
}
