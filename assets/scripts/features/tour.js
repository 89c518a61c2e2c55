// The tour: its steps on the arrow keys, the chart that a step talks about brought forward, and
// results veiled until the class has guessed.
import { all, on, one } from "core/dom"
import * as look from "core/preferences"
import { latestView } from "core/memory"
import { announce, current, events, set, setLook, wanted, withPresets } from "core/state"

const KEYS = { ArrowLeft: "back", PageUp: "back", ArrowRight: "next", PageDown: "next" }
const root = document.documentElement
let revealed = null // the step whose result the class has been shown
let pointedAt = null // the step whose chart was last brought onto the screen

// Only an embed can hide the tour, and asking whether it did costs a layout.
const hasTour = () => Boolean(look.chosen.hide || look.chosen.only ? one(".tour")?.offsetHeight : one(".tour"))
const isVeiled = () => Boolean(look.chosen.guess && hasTour() && ![revealed, "drag"].includes(current.state.step))
const stepNumber = () => Number(wanted().step) || 0 // as last asked for, which a quick second press counts from
const subject = () => one(`[data-set="step=${current.state.step}"]`)?.dataset.pointsAt

function goTo(step) {
  if (step > all("[data-points-at]").length) return root.matches(".frameless") || one(".onward").click()
  if (step >= 1) set({ step: `${step}` })
}

const MOVES = {
  back: () => goTo(stepNumber() - 1),
  return: () => goTo(stepNumber()),
  close() {
    set({ step: "none" })
    one("[data-tour=next]").focus()
  },
  next() {
    if (!isVeiled()) return goTo(stepNumber() + 1)
    setRevealed(true)
    point()
    announce("shown")
  },
}

export const isRevealed = () => revealed !== null

export function setRevealed(is) {
  revealed = is ? current.state.step : null
  veil()
}

function veil() {
  if (revealed !== current.state.step) revealed = null
  root.classList.toggle("veiled", isVeiled())
}

// Where the charts lie one below the other, the tour stays at the top, and its chart comes under it.
export function point() {
  const panel = subject() && one(`[data-part=${subject()}]`).closest(".panel")
  if (!panel?.offsetHeight) return
  panel.style.scrollMarginTop = `${one(".top").offsetHeight}px`
  panel.scrollIntoView({ block: panel.offsetHeight + one(".top").offsetHeight > innerHeight ? "start" : "nearest", behavior: "instant" })
}

on("click", "[data-tour]", (button) => MOVES[button.dataset.tour]())
on("change", ".tour [name=guess]", (box) => {
  revealed = null
  setLook({ guess: box.checked ? "1" : "0" })
})

addEventListener("keydown", (event) => {
  const clicker = event.key.startsWith("Page") // a presenter's remote, only in projector view
  const elsewhere = clicker ? "textarea, dialog" : "input:not([type=checkbox]), select, textarea, dialog"
  const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey
  if (!(event.key in KEYS) || !hasTour() || modified || event.target.closest(elsewhere)) return
  if (clicker ? !root.matches(".projector") : event.defaultPrevented) return
  event.preventDefault()
  if (current.state.step === "drag" && KEYS[event.key] === "next") goTo(Infinity)
  else MOVES[KEYS[event.key]]()
})

// As soon as the text is on the screen, so that the charts are drawn at the size that they will keep.
function showStep() {
  root.classList.toggle("introduced", Boolean(latestView("start"))) // and so needs no invitation
  veil()
  if (!hasTour()) return
  const { page, state } = current
  const isFree = (name) => state.step === "drag" || (name === "exam" && subject() === "taus")
  const hasStrayed = Object.entries(withPresets(page, state, false)).some(([name, text]) => state[name] !== text && !isFree(name))
  const { dataset } = one(".screen")
  dataset.guide = subject() ? "tour" : state.step
  dataset.subject = hasStrayed ? "strayed" : (subject() ?? "")
  one(".tour [name=guess]").checked = Boolean(look.chosen.guess)
}

events.addEventListener("answered", veil)
events.addEventListener("written", showStep)
events.addEventListener("leaving", () => (pointedAt = null))
events.addEventListener("shown", () => {
  showStep()
  if (hasTour() && pointedAt !== current.state.step) point()
  pointedAt = current.state.step
})
