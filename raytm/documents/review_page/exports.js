// The files that a review is saved as.

function spreadsheetOf(review, rows, current) {
  // With this type and format, 007 and =SUM(A1) stay as they are, even after an edit.
  const cell = (value) => ({ value, type: String, format: "@", wrap: true, alignVertical: "top" });
  const header = ["file", "unit", review.source.lang, review.target.lang, "verdict", "flags", "review", "near match"];
  const cells = rows.map((row) => {
    const { text, status } = current(row);
    const flags = (text === row.target && row.flags) || [];
    const verdict = flags.length ? (faultsOf(row) ? "fault" : "warning") : "";
    const notes = flags.map((flag) => `${review.titles[flag.kind]}: ${wordsOf(flag)}`).join("\n");
    const near = (row.near ?? []).map(([score, use, source, target]) => `${score}%, ${use}: ${source} → ${target}`);
    return [review.files[row.file], row.id, row.source, text, verdict, notes, STATUSES[status], near.join("\n")].map(cell);
  });
  const columns = [24, 24, 60, 60, 12, 50, 14, 60].map((width) => ({ width }));
  const sheet = [header.map((value) => ({ value, fontWeight: "bold" })), ...cells];
  return writeXlsxFile(sheet, { sheet: "review", columns, stickyRowsCount: 1 }).toBlob();
}

// XML has no way to write most control characters.
const fitsXml = (text) => !/[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/.test(text);
const inXml = (text) => text.replace(/[&<>"\r]/g, (sign) => `&#${sign.charCodeAt()};`);

// Each tag becomes a code that raytm/formats/tmx.py reads as a tag at the same place.
function segmentOf(text, codes) {
  return text.split(TAG).map((part, at) => {
    if (at % 2 === 0) return inXml(part);
    const [number] = part.match(/\d+/);
    if (part.startsWith("<g")) return `<bpt i="${number}" x="${number}"/>`;
    if (part.startsWith("</g")) return `<ept i="${number}"/>`;
    if (/^<[bh]r/.test(part)) return `<ph x="${number}" type="lb"/>`;
    return `<ph x="${number}">${inXml(codes?.[part] ?? "<x/>")}</ph>`;
  }).join("");
}

function memoryOf(review, rows, current) {
  const units = rows.map((row) => {
    const { text, date } = current(row);
    const variant = ({ lang }, words) =>
      `<tuv xml:lang="${inXml(lang.replaceAll("_", "-"))}"><seg>${segmentOf(words, row.codes)}</seg></tuv>`;
    return `<tu changedate="${date.replace(/[-:]|\.\d+/g, "")}"><prop type="x-id">${inXml(row.id)}</prop>`
      + `${variant(review.source, row.source)}${variant(review.target, text)}</tu>\n`;
  });
  const start = `<?xml version="1.0" encoding="UTF-8"?>
<tmx version="1.4">
<header creationtool="raytm" creationtoolversion="review page" segtype="paragraph" o-tmf="raytm"
  adminlang="en" srclang="*all*" datatype="unknown"/>
<body>
`;
  return new Blob([start, ...units, "</body>\n</tmx>\n"], { type: "application/x-tmx+xml" });
}
