// Searching text as people type it: all the words, in any order, whatever their case, accents and punctuation.
// Words in double quotes must stand together.
const search = (() => {
  const PUNCTUATION = /[^\p{L}\p{M}\p{N}\s]+/gu;
  const folded = (text) => text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f]/g, "").replaceAll("ß", "ss");
  // Punctuation may part a word or not, as in "Janet's" and "70,000", so both spellings count.
  const spellings = (text) => [" ", ""].map((gap) => folded(text).replace(PUNCTUATION, gap).replace(/\s+/g, " ").trim());
  // A number is matched whole, so that 7 does not find 17.
  const pattern = (word) => `${/^\d/.test(word) ? "(?<!\\d)" : ""}${word}${/\d$/.test(word) ? "(?!\\d)" : ""}`;

  return {
    prepared: (text) => spellings(text).join(" | "),
    words: (query) =>
      (query.match(/"[^"]*"|\S+/g) ?? [])
        .map(spellings)
        .filter(([spelling]) => spelling)
        .map((both) => new RegExp(both.map(pattern).join("|"))),
  };
})();
