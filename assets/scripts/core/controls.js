// Controls and buttons: from the user to the state, and from the state back to them.
import { all, config, fieldsOf, on } from "core/dom"
import * as look from "core/preferences"
import { displaySlider } from "core/sliders"
import { act, current, events, set, setLook, wanted } from "core/state"

const isField = ({ name }) => name in current.state

function textOf(control) {
  if (control.type !== "checkbox") return control.value
  return control.checked ? "1" : "0"
}

function display(control, text) {
  if (control.type === "range") {
    displaySlider(control, text)
  } else if (control.type === "checkbox") {
    control.checked = text === "1"
  } else if (!isBeingTyped(control)) {
    control.value = text
  }
}

let typedIn = null
export const isBeingTyped = (control) => control === typedIn && control === document.activeElement
on("input", "input, textarea", (control) => (typedIn = control))
on("change", "input, textarea", () => (typedIn = null))

on("change", "main [name]:not([type=range])", (control) => isField(control) && set({ [control.name]: textOf(control) }))
on("click", "[data-set]", ({ dataset }) => set(fieldsOf(dataset.set), { newEntry: "newEntry" in dataset }))
on("click", "button[data-act]", ({ dataset }) => act(dataset.act, dataset.argument, "dropsUpload" in dataset ? "drops" : undefined))
on("change", "select[data-act]", (select) => act(select.dataset.act, select.value))
on("click", "[data-reset]", () => set({ ...config.pages[current.page].defaults, ...config.pages[current.page].unlinked }))
on("click", "[data-toggle=theme]", () => setLook({ theme: look.isDark() ? "light" : "dark" }))
on("click", "[data-toggle=projector]", () => setLook({ projector: look.chosen.projector ? "0" : "1" }))
on("click", "[data-close]", (button) => button.closest("dialog").close()) // a sandbox may forbid forms

// A presenter's remote sends PageUp and PageDown. They are meant for the page, whichever slider
// was touched last.
function passPageKey(event) {
  if (!look.isProjector() || !["PageUp", "PageDown"].includes(event.key) || event.target.type !== "range") return
  event.preventDefault()
  event.stopPropagation()
  const isUnused = document.body.dispatchEvent(new KeyboardEvent("keydown", { key: event.key, bubbles: true, cancelable: true }))
  if (isUnused) scrollBy(0, (event.key === "PageUp" ? -0.9 : 0.9) * innerHeight)
}
addEventListener("keydown", passPageKey, { capture: true })

// Controls show what was asked for without waiting, so a number follows its slider on any link.
function displayAll() {
  const { page, connection } = current
  const state = wanted()
  for (const control of all("main [name]").filter(isField)) {
    display(control, state[control.name])
    if (!connection.offers(page, control.name)) Object.assign(control, { disabled: true, title: "This needs the server." })
  }
  for (const button of all("[data-set]")) {
    const fields = Object.entries(fieldsOf(button.dataset.set))
    button.ariaPressed = fields.every(([name, text]) => state[name] === text)
    if (!fields.every(([name]) => connection.offers(page, name))) button.disabled = true
  }
}
events.addEventListener("changed", displayAll)

// A change of a field can wait for the server. An action would be taken blind, so it is off.
let switchedOff = []
events.addEventListener("connection", () => {
  for (const control of switchedOff) control.disabled = false
  switchedOff = current.isLost ? all("main :is([data-act], [data-upload]):enabled") : []
  for (const control of switchedOff) control.disabled = true
})
