// The writer's view.

import { $, element, locale, notify, onFile, post, save, t } from "./common.js";
import { afterChange, findingsIn } from "./findings.js";

const PAUSE = 350; // ms after the last key
const MOST_CARDS = 200;
const MOST_UNDOS = 200;
const box = $("text");
const dictionary = new Set(JSON.parse(localStorage.dictionary ?? "[]"));
const dismissed = new Set();
const history = { past: [], future: [], typedAt: 0 };
let text = (box.value = sessionStorage.text ?? "");
let [findings, skipped, active, timer, asked, isChecked] = [[], 0, null, 0, 0, false];

const identity = (finding) => `${finding.rule} ${text.slice(Math.max(finding.start - 12, 0), finding.end)}`;
const shown = () => findings.filter((each) => !dismissed.has(identity(each)));
// A mere guess, such as at an unknown word, is left for the writer to accept by itself.
const isSafe = (finding) => finding.is_sure || (finding.confidence > 0.9 && finding.replacements.length > 0);

async function check() {
  const [turn, sent] = [++asked, text];
  const options = { language: $("language").value || null, explain: locale, dictionary: [...dictionary] };
  const found = await findingsIn(sent, options);
  if (turn !== asked || sent !== text) return;
  ({ findings, skipped } = found);
  isChecked = true;
  // The writer may be in the popup, which must not be rebuilt under them.
  const same = findings.findIndex((each) => active && each.start === active.start && each.rule === active.rule);
  if (same < 0) activate(null);
  else findings[same] = active;
  render();
}

function change(value, { isTyped = false, isRecorded = true } = {}) {
  if (isRecorded && !(isTyped && Date.now() - history.typedAt < 1000)) {
    history.past = [...history.past.slice(-MOST_UNDOS), text];
  }
  if (isRecorded) history.future = [];
  history.typedAt = isTyped ? Date.now() : 0;
  findings = afterChange(findings, text, value);
  text = value;
  if (!isTyped) box.value = value;
  isChecked = false;
  activate(null);
  render();
  clearTimeout(timer);
  timer = setTimeout(check, isTyped ? PAUSE : 0);
  sessionStorage.text = text;
}

function travel(from, to) {
  if (!from.length) return;
  const [old, value] = [text, from.pop()];
  to.push(old);
  change(value, { isRecorded: false });
  let caret = 0;
  while (caret < value.length && value[caret] === old[caret]) caret++;
  box.selectionStart = box.selectionEnd = caret + Math.max(value.length - old.length, 0);
}

function accept(finding, replacement) {
  const next = finding.start + replacement.length;
  settle(next, () => change(text.slice(0, finding.start) + replacement + text.slice(finding.end)));
}

// The focus stays where the writer works: in the list, or else in the text.
function settle(caret, action) {
  const place = [...$("findings").children].findIndex((card) => card.contains(document.activeElement));
  action();
  box.selectionStart = box.selectionEnd = caret;
  if (place >= 0) $("findings").children[place]?.querySelector("button").focus();
  else if (matchMedia("(hover: hover)").matches) box.focus({ preventScroll: true });
}

function dismiss(finding) {
  settle(finding.end, () => {
    dismissed.add(identity(finding));
    activate(null);
    render();
  });
}

function editDictionary(action) {
  action();
  localStorage.dictionary = JSON.stringify([...dictionary]);
  return check();
}

function card(finding) {
  const button = (className, label, onclick) => element("button", { className, onclick }, label);
  const isWord = ["MISSPELLING", "UNKNOWN_WORD", "USAGE"].includes(finding.rule) && /^[\p{L}\p{M}'’ʼ-]+$/u.test(finding.text);
  return [
    element("small", {}, `${t(finding.group)} · ${finding.text}`),
    element("p", {}, finding.message),
    element(
      "div",
      { className: "row" },
      ...finding.replacements.map((each) => button("fix", each, () => accept(finding, each))),
      button("quiet", t("dismiss"), () => dismiss(finding)),
      isWord && button("quiet", t("addWord"), () => editDictionary(() => dictionary.add(finding.text))),
    ),
  ];
}

function render() {
  const [visible, parts] = [shown(), document.createDocumentFragment()];
  let position = 0;
  for (const finding of visible) {
    const className = `${finding.group} ${finding.is_sure ? "" : "unsure"} ${finding === active ? "active" : ""}`;
    finding.mark = element("mark", { className }, text.slice(finding.start, finding.end));
    parts.append(text.slice(position, finding.start), finding.mark);
    position = finding.end;
  }
  $("marks").replaceChildren(parts, `${text.slice(position)}\n`);

  const focused = [...$("findings").children].findIndex((each) => each.contains(document.activeElement));
  const item = (each) => element("li", { className: `card ${each.group}`, onclick: (event) => reveal(event, each) }, ...card(each));
  $("findings").replaceChildren(...visible.slice(0, MOST_CARDS).map(item));
  $("findings").children[focused]?.querySelector("button").focus();

  const clean = skipped ? t("skipped", skipped) : t("clean");
  $("count").textContent = visible.length ? t("count", visible.length) : isChecked && text.trim() ? clean : "";
  $("accept-all").hidden = !visible.some(isSafe);
  $("example").hidden = Boolean(text);
  $("undo").disabled = !history.past.length;
  $("dictionary").hidden = !dictionary.size;
  const remover = (word) =>
    element("button", { title: t("removeWord"), onclick: () => editDictionary(() => dictionary.delete(word)) }, `${word} ×`);
  $("words").replaceChildren(...[...dictionary].map(remover));
}

function reveal(event, finding) {
  if (event.target.closest("button")) return;
  activate(finding);
  finding.mark.scrollIntoView({ block: "center" });
}

function activate(finding) {
  active?.mark?.classList.remove("active");
  active = finding;
  const popup = $("popup");
  popup.hidden = !finding;
  if (!finding) return;
  finding.mark.classList.add("active");
  popup.className = `card ${finding.group}`;
  popup.replaceChildren(...card(finding));
  const [word, editor] = [[...finding.mark.getClientRects()].at(-1), $("marks").getBoundingClientRect()];
  popup.style.top = `${word.bottom - editor.top + 8}px`;
  popup.style.left = `${Math.max(Math.min(word.left - editor.left, editor.width - popup.offsetWidth), 0)}px`;
}

function step(isBack) {
  const [visible, from] = [shown(), active?.start ?? box.selectionStart - (isBack ? 0 : 1)];
  const near = isBack ? visible.findLast((each) => each.start < from) : visible.find((each) => each.start > from);
  activate(near ?? visible.at(isBack ? -1 : 0) ?? null);
  if (active) $("popup").querySelector("button").focus();
}

export function onKey(event) {
  const isCommand = event.ctrlKey || event.metaKey;
  if (event.key === "F8") step(event.shiftKey);
  else if (event.altKey && ["ArrowDown", "ArrowUp"].includes(event.key)) step(event.key === "ArrowUp");
  else if (isCommand && event.code === "KeyZ" && !event.shiftKey) travel(history.past, history.future);
  else if (isCommand && ["KeyY", "KeyZ"].includes(event.code)) travel(history.future, history.past);
  else if (event.key === "Escape" && active) settle(active.end, () => activate(null));
  else return;
  event.preventDefault();
}

export async function open(file) {
  notify(t("working", file.name));
  const query = { name: file.name, language: $("language").value, explain: locale, dictionary: [...dictionary].join(" ") };
  const response = await post("file", file, query);
  save(await response.blob(), file.name.replace(/(\.[^.]*)?$/, ".corrected$1"));
  notify(t("changes", file.name, response.headers.get("Changes")));
}

export function show() {
  activate(null);
  render();
  return check();
}

box.oninput = () => change(box.value, { isTyped: true });
box.onclick = () => {
  const [start, end] = [box.selectionStart, box.selectionEnd];
  activate(shown().find((each) => start === end && each.start <= start && start <= each.end) ?? null);
};
$("accept-all").onclick = () => {
  const fixed = shown().filter(isSafe);
  const parts = fixed.map((each, i) => text.slice(fixed[i - 1]?.end ?? 0, each.start) + each.replacements[0]);
  change(parts.join("") + text.slice(fixed.at(-1).end));
  $("undo").focus();
};
$("undo").onclick = () => travel(history.past, history.future);
$("example").onclick = () => change(t("sample"));
$("copy").onclick = () => {
  // The clipboard's own API needs HTTPS, which a school's server may lack.
  box.select();
  if (document.execCommand("copy")) notify(t("copied"));
};
$("language").onchange = check;
onFile("open", "file", open);

const { languages } = await (await fetch("health")).json();
for (const code of languages) {
  const name = new Intl.DisplayNames([code], { type: "language" }).of(code);
  $("language").append(element("option", { value: code }, name));
}
