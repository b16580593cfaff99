// What both views share: words in the reader's language, elements, requests and files.

const strings = await (await fetch("strings.json")).json();
const preferred = [localStorage.locale, ...navigator.languages.map((tag) => tag.slice(0, 2)), "en"];
export let locale = preferred.find((code) => code in strings);

export const $ = (id) => document.getElementById(id);

export function t(key, ...values) {
  const text = strings[locale][key] ?? strings.en[key] ?? key;
  return text.replace(/\{(\d)\}/g, (_, number) => values[number]);
}

export function translate(code) {
  localStorage.locale = document.documentElement.lang = $("locale").value = locale = code;
  for (const [name, property] of [["text", "textContent"], ["label", "ariaLabel"], ["placeholder", "placeholder"]]) {
    for (const each of document.querySelectorAll(`[data-${name}]`)) each[property] = t(each.dataset[name]);
  }
}

// Strings become text nodes, so nothing that a user wrote is ever read as HTML.
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

let noticeTimer;
export function notify(message) {
  $("notice").textContent = message;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => ($("notice").textContent = ""), 6000);
}
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  notify(event.reason.message);
});

export async function post(path, body, query = {}) {
  const isFile = body instanceof Blob;
  const headers = { "Content-Type": isFile ? "application/octet-stream" : "application/json" };
  if (sessionStorage.key) headers.Authorization = `Bearer ${sessionStorage.key}`;
  const given = new URLSearchParams(Object.entries(query).filter(([, value]) => value));
  const options = { method: "POST", headers, body: isFile ? body : JSON.stringify(body) };
  const response = await fetch(`v1/${path}?${given}`, options).catch(() => {
    throw new Error(t("offline"));
  });
  if (response.status === 401 && (sessionStorage.key = prompt(t("key")) ?? "")) return post(path, body, query);
  if (!response.ok) throw new Error((await response.text()).replace(/^Error: /, ""));
  return response;
}

export function save(blob, name) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

export function onFile(button, input, handle) {
  $(button).onclick = () => $(input).click();
  $(input).onchange = () => {
    const [file] = $(input).files;
    if (file) handle(file).finally(() => ($(input).value = ""));
  };
}
