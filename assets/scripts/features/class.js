// Starts, resumes or joins a live class. All the rest, in assets/class, is fetched only by those who are in one.
import { element, isOffline, notice, on, one, urlOf } from "core/dom"
import * as look from "core/preferences"
import { link } from "core/state"
import { storedObject, storedUnder } from "core/storage"
import { admission } from "transport/socket"

const OFFLINE = "A class needs the Courtyard server, and this is an offline copy. Run courtyard serve --room."
const NO_STORAGE = "A class is kept in the lecturer’s browser, and this one’s storage is blocked or full."
const LECTURER_KEY = "courtyard lecturer "
const PROJECTING = { projector: "1", guess: "1" }
const thisTab = storedObject("courtyard tab", "sessionStorage") // the class that it `leads`

const codeInLink = () => look.chosen.class?.replace(/[ -]/g, "").toUpperCase()
let role = "" // "lecturer" or "student", for as long as the page is loaded

export function socketPath() {
  const code = codeInLink()
  role ||= code && (storedUnder(LECTURER_KEY).includes(code) ? "lecturer" : "student")
  return code ? `class/${role === "lecturer" ? "lead" : "join"}?code=${code}` : "ws"
}

export async function enterClass(socket) {
  const code = codeInLink()
  if (!code) return
  if (!socket) return notice(OFFLINE)
  if (role === "student") one("main").style.visibility = "hidden" // the page that they come in by may give an answer away
  const module = await import(urlOf(`class/${role}.js`)).catch(() => null)
  if (module) module.start(socket, code, LECTURER_KEY + code, thisTab)
  else notice("The class could not be loaded. Reload the page.")
}

function lead(code, href) {
  thisTab.write({ leads: code })
  location.replace(href) // so that Back does not leave the class
}

async function begin() {
  const response = await fetch(urlOf("class/new"), { method: "POST" }).catch(() => null)
  if (!response?.ok) return (await admission())?.trouble ?? "The server does not answer. Try again."
  const { code, secret } = await response.json()
  try {
    localStorage.setItem(LECTURER_KEY + code, JSON.stringify({ secret }))
  } catch {
    return NO_STORAGE
  }
  lead(code, link({ class: code, ...PROJECTING }))
  return ""
}

// By a link that names no page, which leaves the room where it was.
const resume = (code) => lead(code, `?${new URLSearchParams({ ...look.chosen, class: code, ...PROJECTING })}`)

function refuse(why = "") {
  one("#class-problem").textContent = why
  one("#class fieldset").hidden = Boolean(why)
}

on("click", "[data-class]", async () => {
  const buttons = storedUnder(LECTURER_KEY).map((code) => element("button", { onclick: () => resume(code) }, `Resume ${code}`))
  one("#class-resume").replaceChildren(...buttons)
  refuse(isOffline ? OFFLINE : "")
  one("#class").showModal()
  if (!isOffline) refuse((await admission())?.whyNoClasses)
})
on("click", "#class-start", async () => (one("#class-problem").textContent = await begin()))
on("click", "#class-join", () => location.assign(urlOf("join")))
