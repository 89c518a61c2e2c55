// Puts an answer on the screen: a page's body, text in its slots, and changes to its charts.
import * as charts from "charts"
import { all, one } from "dom"

let shown = {} // every target's latest content

export function clear() {
  shown = {}
  charts.forget(one("main"))
  one("main").replaceChildren()
}

export async function show({ body, frame }) {
  const focused = document.activeElement
  if (body !== undefined) {
    clear()
    one("main").innerHTML = body
  }
  Object.assign(shown, frame)
  for (const [name, content] of Object.entries(frame)) {
    if (typeof content === "string") fill(name, content)
  }
  await charts.update(frame, shown)
  if (!focused.isConnected) twinOf(focused)?.focus({ preventScroll: true })
}

export const redraw = () => charts.update(shown, shown)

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
function twinOf({ id, dataset }) {
  const same = (other) => ["set", "act", "argument"].every((key) => other.dataset[key] === dataset[key])
  return id ? document.getElementById(id) : all("[data-set], [data-act]").find(same)
}
