"""The programs that read each kind of catalogue.

Each function takes a source, its translation and a language. It raises `Refused` if the program
cannot use the translation, and `Absent` if the program is not installed.
Node finds intl-messageformat and i18next through NODE_PATH, which `make test-slow` sets.
"""

import json
import os
import plistlib
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from babel import Locale


class Absent(Exception):
    pass


class Refused(Exception):
    pass


def run(program: str, *words: object) -> str:
    """Returns all that it prints."""
    if not (found := shutil.which(program, path=f"{os.environ['PATH']}:/usr/lib/qt6/bin")):
        raise Absent(f"{program} is not installed")
    done = subprocess.run([found, *map(str, words)], capture_output=True, text=True)
    if missing := re.search(
        r"Cannot find module '(.+)'|cannot load such file -- (\S+)", done.stderr
    ):
        raise Absent(f"{missing[1] or missing[2]} is not installed")
    expect(not done.returncode, done.stderr + done.stdout)
    return done.stdout + done.stderr


def expect(condition: object, problem: object) -> None:
    if not condition:
        raise Refused(str(problem).strip()[:500])


def categories(language: str) -> set[str]:
    return {*Locale.parse(language, sep="-").plural_form.tags, "other"}


ICU = r"""
const {IntlMessageFormat} = require("intl-messageformat"), assert = require("assert");
const [ours, theirs] = process.argv.slice(1, 3).map(p => JSON.parse(require("fs").readFileSync(p)));
const language = process.argv[3], rules = new Intl.PluralRules(language);
// Flutter reads no quotes and no tags.
const isFlutter = process.argv[1].endsWith(".arb");
function names(text, key, isChecked) {
  const found = new Set();
  const walk = nodes => nodes.forEach(node => {
    if (node.type !== 0 && node.type !== 7) found.add(node.value);
    if (isChecked && node.pluralType === "cardinal") for (const n of [0, 1, 2, 5, 21, 22])
      assert(node.options["=" + n] || node.options[rules.select(n)], `${key} has no form for ${n}`);
    Object.values(node.options || {}).forEach(option => walk(option.value));
    walk(node.children || []);
  });
  text = isFlutter ? text.replaceAll("'", "''") : text;
  walk(new IntlMessageFormat(text, language, {}, {ignoreTag: isFlutter}).getAst());
  return [...found].sort();
}
for (const key in ours) if (key[0] !== "@")
  assert.deepEqual(names(theirs[key], key, true), names(ours[key], key, false), key);
"""
I18NEXT = r"""
const i18next = require("i18next"), assert = require("assert");
const [ours, theirs] = process.argv.slice(1, 3).map(p => JSON.parse(require("fs").readFileSync(p)));
const lng = process.argv[3], fields = text => (text.match(/\{\{\w+/g) || []).sort();
i18next.init({lng, fallbackLng: false, resources: {[lng]: {translation: theirs}}});
(function walk(values, path) {
  for (const [name, value] of Object.entries(values)) {
    const key = path + name;
    if (typeof value !== "string") walk(value, key + ".");
    else assert.deepEqual(fields(i18next.getResource(lng, "translation", key)), fields(value), key);
    if (key.endsWith("_other")) for (const count of [0, 1, 2, 5, 21, 1e6])
      assert(i18next.exists(key.slice(0, -6), {count}), `${key} has no form for ${count}`);
  }
})(ours, "");
"""
RAILS = r"""
require "i18n"
require "date"
source, output, language, *forms = ARGV
I18n.load_path = [source, output]
I18n.locale = language
def walk(values, path, forms)
  values.each do |name, value|
    key = path + [name]
    theirs = I18n.t(key.join("."), raise: true)
    raise "#{key} is a #{theirs.class}" unless theirs.class == value.class
    if value.is_a?(Hash)
      raise "#{key} lacks forms" if value.key?(:other) && (forms - theirs.keys.map(&:to_s)).any?
      walk(value, key, forms)
    elsif value.is_a?(String)
      names = value.scan(/%[{<](\w+)/).flatten.to_h { |each| [each.to_sym, 7] }
      I18n.interpolate(theirs, names.merge(count: 7))
    end
  end
end
walk(I18n.t(".", locale: :en), [], forms)
I18n.l(Date.new(2024, 3, 1), format: :long) if I18n.exists?("date.formats.long")
"""
JAVA = r"""
import java.io.*;
import java.text.MessageFormat;
import java.util.*;

class Check {
    static ResourceBundle load(String path) throws IOException {
        return new PropertyResourceBundle(new FileInputStream(path));
    }

    static String shown(String message, int count) {
        Object[] values = new Object[10];
        for (int at = 0; at < 10; at++) values[at] = at == 0 && count < 3 ? count : 700 + at;
        String text = MessageFormat.format(message, values);
        if (text.matches("(?s).*\\{\\d.*") && !message.contains("'{'")) throw new Error(text);
        return Arrays.stream(values).map(v -> (int) v > 9 && text.contains("" + v)).toList() + "";
    }

    public static void main(String[] paths) throws IOException {
        ResourceBundle ours = load(paths[0]), theirs = load(paths[1]);
        for (String key : ours.keySet()) {
            String source = ours.getString(key), text = theirs.getString(key);
            for (int count = 0; count < 4 && source.contains("{0"); count++)
                if (!shown(source, count).equals(shown(text, count))) throw new Error(text);
        }
    }
}
"""


def icu(source: Path, output: Path, language: str) -> None:
    run("node", "-e", ICU, source, output, language)


def i18next(source: Path, output: Path, language: str) -> None:
    run("node", "-e", I18NEXT, source, output, language)


def rails(source: Path, output: Path, language: str) -> None:
    run("ruby", "-e", RAILS, source, output, language, *categories(language))


def java(source: Path, output: Path, language: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        (program := Path(folder, "Check.java")).write_text(JAVA)
        if not shutil.which("javac"):
            raise Absent("the JDK is not installed")
        run("java", program, source, output)


def lrelease(source: Path, output: Path, language: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        said = run("lrelease", output, "-qm", Path(folder, "a.qm"))
    expect("Generated" in said and not re.search("Ignored|Removed|[Ww]arning", said), said)


def msgfmt(source: Path, output: Path, language: str) -> None:
    run("msgfmt", "--check", "--use-fuzzy", "-o", os.devnull, output)


def aapt2(source: Path, output: Path, language: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        (own := Path(folder, "res", f"values-{language}")).mkdir(parents=True)
        # The source may have several fields without numbers, which only --legacy allows.
        run("aapt2", "compile", "--legacy", "-o", folder, shutil.copy(output, own / "strings.xml"))
    for plural in ElementTree.parse(output).iter("plurals"):
        expect({item.get("quantity") for item in plural} == categories(language), plural.attrib)


def openstep(source: Path, output: Path, language: str) -> None:
    try:
        from openstep_plist import loads
    except ImportError:
        raise Absent("openstep-plist is not installed") from None
    ours, theirs = (loads(f"{{{path.read_text('utf-8-sig')}\n}}") for path in (source, output))
    expect(ours.keys() == theirs.keys(), ours.keys() ^ theirs.keys())
    for key, text in ours.items():
        expect(text.count("%@") == theirs[key].count("%@"), theirs[key])


def plist(source: Path, output: Path, language: str) -> None:
    ours, theirs = (plistlib.loads(path.read_bytes()) for path in (source, output))
    for key in ours:
        for name in re.findall(r"#@(\w+)@", ours[key]["NSStringLocalizedFormatKey"]):
            expect(f"#@{name}@" in theirs[key]["NSStringLocalizedFormatKey"], key)
            expect(categories(language) <= theirs[key][name].keys(), key)


def string_catalog(source: Path, output: Path, language: str) -> None:
    """Only Xcode reads one, so this stands in: all else is as it was, and each key is there."""
    ours, theirs = (json.loads(path.read_bytes())["strings"] for path in (source, output))
    for key, entry in ours.items():
        old, new = entry.get("localizations", {}), theirs[key]["localizations"]
        expect(language in new and new | old == new, key)
        if language not in old and "variations" in new[language]:
            expect(categories(language) <= new[language]["variations"]["plural"].keys(), key)


def resx(source: Path, output: Path, language: str) -> None:
    """Python's fields and braces are those of .NET, and stand in for it."""
    ours, theirs = (
        {data.get("name"): data.findtext("value") for data in ElementTree.parse(path).iter("data")}
        for path in (source, output)
    )
    expect(ours.keys() == theirs.keys(), ours.keys() ^ theirs.keys())
    for key in (key for key, text in ours.items() if "{0}" in text):
        shown = (
            set(re.findall("〈.", each[key].format(*map("〈{}".format, range(10)))))
            for each in (ours, theirs)
        )
        expect(next(shown) == next(shown), theirs[key])


BY_SUFFIX = {
    ".arb": icu,
    ".json": i18next,
    ".yml": rails,
    ".properties": java,
    ".ts": lrelease,
    ".po": msgfmt,
    ".xml": aapt2,
    ".strings": openstep,
    ".stringsdict": plist,
    ".xcstrings": string_catalog,
    ".resx": resx,
}
