// Which way a text runs. A browser's own guess goes by the first letter, which in "API חדש של המערכת" is wrong.

const RIGHT_TO_LEFT = /^[\p{Script=Hebrew}\p{Script=Arabic}\p{Script=Syriac}\p{Script=Thaana}\p{Script=Nko}\p{Script=Adlam}]/u;
const SAMPLE = 600; // characters

export function directionOf(text) {
  const words = text.slice(0, SAMPLE).replace(/https?:\S+/g, "").match(/\p{L}[\p{L}\p{M}]*/gu) ?? [];
  if (!words.length) return null; // it follows the text around it
  const share = words.filter((word) => RIGHT_TO_LEFT.test(word)).length / words.length;
  // Technical writing in these scripts is full of Latin words, so the first word counts for much.
  const needed = RIGHT_TO_LEFT.test(words[0]) ? 0.25 : 0.5;
  return share >= needed ? "rtl" : "ltr";
}
