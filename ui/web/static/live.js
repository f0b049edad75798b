// @ts-check
// Every page works without this script. With it, a draft is saved as it is typed and pages follow what happens.
// The server renders everything: the script only copies the elements marked data-live from a fresh page.
"use strict";

const pauseBeforeSaving = 400;
const watchEvery = 10000;

/** What the server last gave for each live element, by id. @type {Map<string, string>} */
const given = new Map();
document.querySelectorAll("[data-live]").forEach((element) => given.set(element.id, element.innerHTML));

/** @param {string} address @param {RequestInit} [request] @returns {Promise<Document>} */
async function load(address, request) {
  const response = await fetch(address, { ...request, headers: { "Lwe-Refresh": "1" } });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!response.ok) {
    throw new RangeError(page.querySelector("[role=alert], main p")?.textContent ?? "");
  }
  return page;
}

/** @param {Document} page */
function follow(page) {
  for (const element of document.querySelectorAll("[data-live]")) {
    const fresh = page.getElementById(element.id);
    const inUse = element.matches(":has(:focus-visible, details[open])");
    if (fresh && fresh.innerHTML !== given.get(element.id) && !inUse) {
      given.set(element.id, fresh.innerHTML);
      element.replaceChildren(...fresh.childNodes);
    }
  }
  for (const control of document.querySelectorAll(".field > [id][name]")) {
    control.setAttribute("aria-invalid", String(Boolean(document.getElementById(control.id + "/problem")?.textContent)));
  }
}

function watch() {
  async function look() {
    if (document.hidden) return;
    try {
      const page = await load(location.href);
      if (page.body.hasAttribute("data-watch")) follow(page);
      else location.reload();
    } catch (error) {
      const line = document.getElementById("connection");
      if (error instanceof RangeError) location.reload();
      else if (line) {
        line.textContent = "The computer that runs LWE cannot be reached, so this page may be out of date.";
        given.delete(line.id);
      }
    }
  }
  setInterval(look, watchEvery);
  document.addEventListener("visibilitychange", look);
}

/** @param {HTMLFormElement} form @param {HTMLElement} status */
function keepDraft(form, status) {
  let unsaved = false;
  let timer = 0;
  /** The save that is on its way: no later one may overtake it. @type {Promise<void> | null} */
  let saving = null;

  async function send() {
    const body = new FormData();
    for (const [name, value] of new FormData(form)) {
      if (typeof value === "string") body.append(name, value); // files go when a button is pressed
    }
    body.append("do", form.dataset.draft ?? "");
    unsaved = false;
    try {
      const page = await load(form.action, { method: "POST", body });
      if (!unsaved) follow(page);
      status.className = "";
      status.textContent = "Draft saved";
    } catch (error) {
      unsaved = true;
      status.className = "problem";
      status.textContent = "Draft not saved. " +
        (error instanceof RangeError ? error.message : "The computer that runs LWE cannot be reached.");
    }
  }

  async function save() {
    clearTimeout(timer);
    while (saving) await saving;
    if (unsaved) await (saving = send().finally(() => (saving = null)));
  }

  form.addEventListener("input", () => {
    unsaved = true;
    status.textContent = "";
    clearTimeout(timer);
    timer = window.setTimeout(save, pauseBeforeSaving);
  });
  form.addEventListener("submit", (event) => {
    clearTimeout(timer);
    unsaved = false;
    if (saving) {
      event.preventDefault();
      saving.then(() => form.requestSubmit(event.submitter));
    }
  });
  document.addEventListener("click", (event) => {
    const link = event.target instanceof Element ? event.target.closest("a[href^='/']:not(.file)") : null;
    if (link instanceof HTMLAnchorElement && (unsaved || saving)) {
      event.preventDefault();
      save().then(() => location.assign(link.href));
    }
  });
  document.addEventListener("visibilitychange", save);
  window.addEventListener("beforeunload", (event) => {
    if (unsaved) event.preventDefault();
  });
}

const draft = document.getElementById("draft");
const saved = document.getElementById("saving");
if (draft instanceof HTMLFormElement && saved) keepDraft(draft, saved);
if (document.body.hasAttribute("data-watch")) watch();

const newRow = document.querySelector("[data-fresh] :is(input:not([type=hidden]), select, textarea)");
if (newRow instanceof HTMLElement) newRow.focus();
