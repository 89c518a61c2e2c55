// Puts an answer on the screen: a page's body, text in its slots, and changes to its charts.
import * as charts from "charts/charts"
import { all, one } from "core/dom"

// BokehJS is large. Until it has come, answers change the text and leave the charts empty.
let hasBokeh = "Bokeh" in window
export const awaitsBokeh = () => !hasBokeh && Boolean(one("[data-chart]"))

// `whenFree` is given the work that draws them, to do between two answers.
export function onceBokehHasCome(whenFree) {
  const loaded = () => {
    hasBokeh = true
    whenFree(() => charts.update({}, shown))
  }
  if (!hasBokeh) for (const type of ["load", "error"]) one("#bokeh").addEventListener(type, loaded)
}

let shown = {} // every target's latest content
let shownBody = null

export const isClear = () => shownBody === null

export function clear() {
  shown = {}
  shownBody = null
  one("#early")?.remove()
  charts.forget(one("main"))
  one("main").replaceChildren()
}

// Returns whether the page is new. One that is sent again keeps its open folds and its typing.
// `onWritten` is called once the text is in place, and the charts not yet.
export async function show({ body = shownBody, frame }, onWritten) {
  const focused = document.activeElement
  const isNew = body !== shownBody
  const early = one("#early") // the first response held this body, and its reader may have begun
  early?.remove()
  if (isNew && !early) {
    clear()
    one("main").innerHTML = body
  }
  shownBody = body
  Object.assign(shown, frame)
  for (const [name, content] of Object.entries(frame)) {
    if (typeof content === "string") fill(name, content)
  }
  onWritten()
  if (!awaitsBokeh()) {
    await charts.update(frame, shown)
    for (const name of Object.keys(frame).filter(hasNoTarget)) reportError(new Error(`This page has nothing called “${name}”`))
  }
  if (!focused.isConnected) twinOf(focused)?.focus({ preventScroll: true })
  return isNew
}

function hasNoTarget(name) {
  const place = ["slot", "chart"].map((kind) => `[data-${kind}="${CSS.escape(name)}"]`)
  return Boolean(shown[name]) && !charts.modelsNamed(name).length && !one(`${place}`) // the page may have gone meanwhile
}

export const redraw = async () => hasBokeh && charts.update(shown, shown)

function fill(name, html, within = document) {
  for (const slot of all(`[data-slot="${CSS.escape(name)}"]`, within)) {
    charts.forget(slot)
    slot.innerHTML = html
    for (const { dataset } of all("[data-slot]", slot)) {
      if (dataset.slot in shown) fill(dataset.slot, shown[dataset.slot], slot)
    }
  }
}

// The control that has taken the place of one that was replaced while it had the focus.
function twinOf(control) {
  const { id, dataset } = control
  const same = (other) => ["set", "act", "argument"].every((key) => other.dataset[key] === dataset[key])
  return id ? document.getElementById(id) : all("[data-set], [data-act]").find(same)
}
