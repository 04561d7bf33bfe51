// A row's near matches. Each is its score, its use, its source and its translation.

const USES = {
  substituted: "adapted by rule",
  mended: "adapted by the model",
  example: "shown to the model",
};
const bestScoreOf = (row) => (row.near ? Math.max(...row.near.map(([score]) => score)) : 0);
const isAdapted = (row) => row.near?.some(([, use]) => use === "substituted" || use === "mended");
const piecesOf = (text, granularity) =>
  Array.from(new Intl.Segmenter(undefined, { granularity }).segment(text), (each) => each.segment);

// Stretches of words, each with its element: `del` if only the old text has it, `ins` if only the new.
function differences(oldText, newText) {
  // A word keeps the space after it, so that no space counts as something in common.
  const wordsIn = (text) => piecesOf(text.trim(), "word").reduce((words, piece) => {
    words.push(piece.trim() ? piece : words.pop() + piece);
    return words;
  }, []);
  const [olds, news] = [wordsIn(oldText), wordsIn(newText)];
  const [oldKeys, newKeys] = [olds, news].map((words) => words.map((word) => word.trim()));
  const shared = Array.from({ length: olds.length + 1 }, () => new Uint16Array(news.length + 1));
  for (let i = olds.length - 1; i >= 0; i--) {
    for (let j = news.length - 1; j >= 0; j--) {
      shared[i][j] = oldKeys[i] === newKeys[j] ? shared[i + 1][j + 1] + 1 : Math.max(shared[i + 1][j], shared[i][j + 1]);
    }
  }
  const stretches = [];
  for (let i = 0, j = 0; i < olds.length || j < news.length;) {
    const isGone = j === news.length || (i < olds.length && shared[i + 1][j] >= shared[i][j + 1]);
    const kind = oldKeys[i] === newKeys[j] ? "span" : isGone ? "del" : "ins";
    if (stretches.at(-1)?.kind !== kind) stretches.push({ kind, words: "" });
    stretches.at(-1).words += kind === "del" ? olds[i] : news[j];
    i += kind !== "ins";
    j += kind !== "del";
  }
  return { stretches, likeness: shared[0][0] / Math.max(olds.length, news.length, 1) };
}

// A match is for one sentence of the row's source, or for all of it, and has no inline codes.
function changesFrom(matchSource, row) {
  const plain = row.source.replace(/<\/?[a-z][^<>]*>|\{x\d+\}/gi, (tag) =>
    (matchSource.includes(tag) ? tag : row.codes?.[tag] ?? (/^<[bh]r/.test(tag) ? " " : "")));
  const compared = [...new Set([plain, ...piecesOf(plain, "sentence")])].map((each) => differences(matchSource, each));
  return compared.reduce((best, each) => (each.likeness > best.likeness ? each : best)).stretches;
}

function NearMatch({ match: [score, use, source, target], row, review }) {
  const stretches = useMemo(() => changesFrom(source, row), [source, row.source]);
  return html`<div class="near">
    <p class="note"><b>${score}% match</b>${USES[use] && `, ${USES[use]}`}</p>
    <p ...${review.source}>${stretches.map(({ kind, words }) =>
      [html`<${kind}>${words.trimEnd()}<//>`, words.slice(words.trimEnd().length)])}</p>
    <p ...${review.target}>${target}</p>
  </div>`;
}
