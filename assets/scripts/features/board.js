// What the board does without waiting for the server: it plays a launch, and its marks follow K.
import { modelsNamed } from "charts/charts"
import { on } from "core/dom"
import { events, wanted } from "core/state"

on("click", "[data-play]", () => {
  for (const source of modelsNamed("play")) source.data = { presses: [Date.now()] }
})

events.addEventListener("changed", () => {
  const k = Number(wanted().k)
  if (!Number.isInteger(k) || k < 1) return // the server will say what is wrong with it
  for (const source of modelsNamed("budget.k")) if (source.data.k[0] !== k) source.data = { k: [k] }
})
