// The tour: its steps on the arrow keys, and results veiled until the class has guessed.
import { all, on, one } from "dom"
import * as look from "look"
import { current, events, set, setLook, withPresets } from "state"

const KEYS = { ArrowLeft: "back", PageUp: "back", ArrowRight: "next", PageDown: "next" }
let revealed = null // the step whose result the class has been shown
let wanted = null // the step last asked for, which a quick second press counts from

const isVeiled = () => Boolean(look.chosen.guess && one(".tour") && revealed !== current.state.step)

function goTo(step) {
  if (step < 1 || step > all(".tour [data-set]").length) return
  wanted = step
  set({ step: `${step}` })
}

const MOVES = {
  back: () => goTo(wanted - 1),
  next: () => (isVeiled() ? MOVES.reveal() : goTo(wanted + 1)),
  return: () => goTo(wanted),
  reveal() {
    revealed = current.state.step
    veil()
  },
}

function veil() {
  if (revealed !== current.state.step) revealed = null
  document.documentElement.classList.toggle("veiled", isVeiled())
}

on("click", "[data-tour]", (button) => MOVES[button.dataset.tour]())
on("change", "[name=guess]", (box) => {
  revealed = null
  setLook({ guess: box.checked ? "1" : "0" })
})

addEventListener("keydown", (event) => {
  const elsewhere = event.target.closest("input:not([type=checkbox]), select, textarea, dialog")
  const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey
  const clicker = event.key.startsWith("Page") // a presenter's remote, only in projector view
  if (!(event.key in KEYS) || !one(".tour") || elsewhere || modified || event.defaultPrevented) return
  if (clicker && !look.chosen.projector) return
  event.preventDefault()
  MOVES[KEYS[event.key]]()
})

events.addEventListener("answered", veil)
events.addEventListener("shown", () => {
  veil()
  if (!one(".tour")) return
  const { page, state } = current
  const { exam, ...view } = withPresets(page, state, false) // a step's words hold for any exam
  wanted = Number(state.step)
  one(".tour").classList.toggle("strayed", Object.entries(view).some(([name, text]) => state[name] !== text))
  one("[name=guess]").checked = Boolean(look.chosen.guess)
})
