// The teacher's view. The class and each decision are kept in the browser alone.

import { $, element, locale, notify, onFile, post, save, t } from "./common.js";

const PUPIL_COLUMN = /^(pupil|student|learner|name|учень|учениця|ученик|студент|ім.я|имя|прізвище|фамилия|піб|фио)$/i;
const CONTEXT = 200; // characters on either side
// Unlike localStorage, it holds a class of any size.
const database = await new Promise((resolve, reject) => {
  const opening = indexedDB.open("fairseq-gec");
  opening.onupgradeneeded = () => opening.result.createObjectStore("class");
  opening.onsuccess = () => resolve(opening.result);
  opening.onerror = () => reject(opening.error);
});
const stored = (action) =>
  new Promise((resolve, reject) => {
    const transaction = database.transaction("class", "readwrite");
    const request = action(transaction.objectStore("class"));
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });

let work = await stored((store) => store.get("work"));
// Decisions are written at once, so that even an instant reload keeps the last.
let decisions = JSON.parse(localStorage.decisions ?? "{}");
let position;

function answers() {
  const exercises = (work?.records ?? []).filter((each) => each.answers);
  return exercises.flatMap((exercise, i) => exercise.answers.map((answer, j) => ({ exercise, answer, id: `${i} ${j}` })));
}
const labelOf = ({ answer, id }) => decisions[id] ?? (["error", "alternative"].includes(answer.label) ? answer.label : null);
const isOpen = (entry) => entry.answer.needs_review && !labelOf(entry);
const verdictOf = (entry) => (entry.answer.verdict === "correct" ? "correct" : (labelOf(entry) ?? entry.answer.verdict));
const queue = () => answers().filter(({ answer }) => ($("all").checked ? answer.verdict !== "correct" : answer.needs_review));

function pupilOf(exercise) {
  return String(exercise[Object.keys(exercise).find((key) => PUPIL_COLUMN.test(key))] || t("everyone"));
}

function answerView(entry) {
  const { exercise, answer } = entry;
  const characters = [...exercise.text];
  const part = (start, end) => characters.slice(Math.max(start, 0), end).join("");
  const given = element("mark", { className: verdictOf(entry) }, part(answer.start, answer.end) || "___");
  const verdict = labelOf(entry) ? t("decided", t(labelOf(entry))) : t("guess", t(answer.verdict), Math.round(100 * answer.p_error));
  return [
    element("small", {}, pupilOf(exercise)),
    element("p", { className: "sentence" }, part(answer.start - CONTEXT, answer.start), given, part(answer.end, answer.end + CONTEXT)),
    answer.expected && element("p", {}, t("expected", [answer.expected].flat().join(", "))),
    element("p", {}, answer.reason),
    element("small", {}, verdict),
  ].filter(Boolean);
}

function table(title, columns, rows) {
  const row = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, String(cell))));
  return element("table", {}, element("caption", {}, t(title)), row("th", columns.map((each) => t(each))), ...rows.map((each) => row("td", each)));
}

function commonest(entries) {
  const errors = entries.filter((each) => verdictOf(each) === "error");
  const groups = Map.groupBy(errors, ({ answer }) => t(answer.cause?.category || "word"));
  return [...groups].map(([category, own]) => [category, own.length]).sort((a, b) => b[1] - a[1]);
}

function summary() {
  const pupils = [...Map.groupBy(answers(), ({ exercise }) => pupilOf(exercise))].map(([pupil, own]) => [
    pupil,
    `${own.filter((each) => verdictOf(each) !== "error").length} / ${own.length}`,
    commonest(own).slice(0, 2).map(([category, count]) => `${category} (${count})`).join(", "),
  ]);
  return [table("byCategory", ["category", "errors"], commonest(answers())), table("byPupil", ["pupil", "score", "commonest"], pupils)];
}

export function show() {
  $("class-help").hidden = Boolean(work);
  $("review").hidden = $("download").hidden = $("forget").hidden = !work;
  $("summary").replaceChildren(...(work ? summary() : []));
  if (!work) return;
  const [entries, left] = [queue(), answers().filter(isOpen).length];
  position ??= left ? entries.findIndex(isOpen) : entries.length;
  position = Math.max(Math.min(position, entries.length), 0);
  const entry = entries[position];
  $("progress").textContent = `${work.name}: ${left ? t("left", left) : t("done")}`;
  $("answer").replaceChildren(...(entry ? answerView(entry) : []));
  $("right").disabled = $("wrong").disabled = $("next").disabled = !entry;
  $("back").disabled = !position;
  const faults = work.records.filter((each) => !each.answers);
  $("faults").replaceChildren(...faults.map((each) => element("li", {}, t("fault", each.line, each.fault))));
}

function move(step, label) {
  const entry = queue()[position];
  if (label && entry) localStorage.decisions = JSON.stringify((decisions = { ...decisions, [entry.id]: label }));
  position += step;
  show();
}

async function replaceWork(next) {
  if (Object.keys(decisions).length && !confirm(t("discard"))) return;
  await stored((store) => (next ? store.put(next, "work") : store.clear()));
  localStorage.removeItem("decisions");
  [work, decisions, position] = [next, {}, undefined];
  show();
}

export async function open(file) {
  notify(t("working", file.name));
  const records = await (await post("class", file, { name: file.name, explain: locale })).json();
  notify("");
  await replaceWork({ name: file.name, records });
}

const ACTIONS = {
  right: () => move(1, "alternative"),
  wrong: () => move(1, "error"),
  back: () => move(-1),
  next: () => move(1),
};
const KEYS = { Digit1: "right", Numpad1: "right", Digit2: "wrong", Numpad2: "wrong", ArrowLeft: "back", ArrowRight: "next" };

export function onKey(event) {
  const isPlain = !(event.ctrlKey || event.metaKey || event.altKey || event.target.matches("select"));
  if (work && isPlain && event.code in KEYS) ACTIONS[KEYS[event.code]]();
}

for (const [id, action] of Object.entries(ACTIONS)) $(id).onclick = action;
$("all").onchange = () => {
  position = 0;
  show();
};
$("forget").onclick = () => replaceWork(undefined);
$("download").onclick = async () => {
  const marked = (entry) => ({ ...entry.answer, label: labelOf(entry), verdict: verdictOf(entry), needs_review: isOpen(entry) });
  const exercises = Map.groupBy(answers(), (entry) => entry.exercise);
  const records = [...exercises].map(([exercise, own]) => ({ ...exercise, answers: own.map(marked) }));
  save(await (await post("marks", records)).blob(), work.name.replace(/(\.[^.]*)?$/, ".marks.csv"));
};
onFile("open-class", "class-file", open);
