// Findings for a text that keeps changing. Only paragraphs that are new go to the server.

import { post } from "./common.js";

// A heading stays with the paragraph after it, which shows that it is one.
const PARAGRAPH_END = /(?<=[.!?…]["»”)]*[ \t]*\n)/;
let known = new Map();
let knownFor;

export async function findingsIn(text, options) {
  const key = JSON.stringify(options);
  const earlier = key === knownFor ? known : new Map();
  const paragraphs = text.split(PARAGRAPH_END);
  const texts = [...new Set(paragraphs)].filter((each) => !earlier.has(each));
  const results = texts.length ? await (await post("check", { texts, ...options })).json() : [];
  const fresh = new Map(texts.map((each, i) => [each, inUtf16(each, results[i])]));
  known = new Map(paragraphs.map((each) => [each, fresh.get(each) ?? earlier.get(each)]));
  knownFor = key;

  const found = { findings: [], skipped: 0 };
  let offset = 0;
  for (const paragraph of paragraphs) {
    const { findings, skipped } = known.get(paragraph);
    found.findings.push(...findings.map((each) => moved(each, offset)));
    found.skipped += skipped;
    offset += paragraph.length;
  }
  return found;
}

// The server counts code points.
function inUtf16(text, result) {
  const offsets = [0];
  for (const character of text) offsets.push(offsets.at(-1) + character.length);
  const findings = result.findings.map((each) => ({ ...each, start: offsets[each.start], end: offsets[each.end] }));
  return { ...result, findings };
}

const moved = (finding, by) => ({ ...finding, start: finding.start + by, end: finding.end + by });

// Until the server answers, the findings outside a change move with their words.
export function afterChange(findings, before, after) {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (tail < shorter - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return findings.flatMap((each) => {
    if (each.end < head) return [each];
    return each.start > before.length - tail ? [moved(each, after.length - before.length)] : [];
  });
}
