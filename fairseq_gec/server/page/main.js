import * as marking from "./class.js";
import { $, locale, translate } from "./common.js";
import * as writing from "./write.js";

const current = () => (location.hash === "#class" ? marking : writing);

function show() {
  $("write-view").hidden = current() !== writing;
  $("class-view").hidden = current() !== marking;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = (link.hash === "#class") === (current() === marking) ? "page" : null;
  }
  current().show();
}

$("locale").onchange = () => {
  translate($("locale").value);
  show();
};
addEventListener("hashchange", show);
addEventListener("keydown", (event) => current().onKey(event));

const hasFiles = (event) => event.dataTransfer.types.includes("Files");
addEventListener("dragover", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  document.body.classList.add("dropping");
});
addEventListener("dragleave", () => document.body.classList.remove("dropping"));
addEventListener("drop", async (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  document.body.classList.remove("dropping");
  for (const file of [...event.dataTransfer.files]) await current().open(file);
});

translate(locale);
show();
