// A guess that is made on a chart. The place counts as the nearest choice, and the truth is drawn over it.
import { chartIn } from "charts/charts"
import { all, config, on, one } from "core/dom"
import { current, events } from "core/state"
import { storedObject } from "core/storage"
import { isOpen } from "features/veils"

const marks = storedObject("courtyard guesses", "sessionStorage") // by question: its pick, and where exactly
let pressed = null // the guess that a pointer is on

// What templates/reading.html says of it, and its chart if that has been drawn.
const sketchOf = (guess) => ({ ...JSON.parse(guess.dataset.sketch), chart: chartIn(one("[data-chart]", guess)) })
const columns = (points) => ({ x: points.map(([x]) => x), y: points.map(([, y]) => y) })

function drawMark({ chart, known }, at, text) {
  const { x_range } = chart.doc.roots()[0]
  const isAtTheRight = at && at[0] - x_range.start > 0.9 * (x_range.end - x_range.start)
  const points = at ? [at] : []
  chart.named.get("guess.known").data = columns(at ? known : [])
  chart.named.get("guess.line").data = columns(at && known.length ? [known.at(-1), at] : [])
  chart.named.get("guess.mark").data = { ...columns(points), text: points.map(() => text), align: points.map(() => (isAtTheRight ? "right" : "center")) }
}

function draw(guess) {
  const sketch = sketchOf(guess)
  if (!sketch.chart || guess === pressed) return
  const { part, question } = guess.dataset
  for (const each of sketch.chart.doc.roots()[0].renderers) if (each.tags.includes("answer")) each.visible = !isOpen(part)
  if (isOpen(part)) return drawMark(sketch, sketch.handle, sketch.along === "y" ? "drag me ↕" : "← drag me →")
  const [pick, kept] = [current.state[part], marks.read()[question]]
  const isSameChart = sketch.holds.every((name) => current.state[name] === config.pages[current.page].defaults[name])
  drawMark(sketch, isSameChart && (kept?.pick === pick ? kept.at : sketch.places[pick]), "your guess")
}

function pointed({ chart: { view }, along, handle }, { clientX, clientY }) {
  const { left, top } = view.el.getBoundingClientRect()
  const { bbox, x_scale, y_scale } = view.frame
  const within = (value, low, high) => Math.min(Math.max(value, low + 10), high - 10)
  const [x, y] = [x_scale.invert(within(clientX - left, bbox.left, bbox.right)), y_scale.invert(within(clientY - top, bbox.top, bbox.bottom))]
  return [along.includes("x") ? x : handle[0], along.includes("y") ? y : handle[1]]
}

function follow(stage, event) {
  if (!pressed) return
  const sketch = sketchOf(pressed)
  drawMark(sketch, pointed(sketch, event), "your guess")
}

const STAGE = "[data-sketch] .stage"
on("pointerdown", STAGE, (stage, event) => {
  const guess = stage.closest(".guess")
  if (!isOpen(guess.dataset.part) || !sketchOf(guess).chart?.view || event.button) return
  pressed = guess
  event.preventDefault() // or a drag would select text
  stage.setPointerCapture(event.pointerId)
  follow(stage, event)
})
on("pointermove", STAGE, follow)
on("pointerup", STAGE, (_, event) => {
  if (!pressed) return
  const sketch = sketchOf(pressed)
  const at = pointed(sketch, event)
  const distance = ([, [x, y]]) => Math.hypot(x - at[0], y - at[1])
  const [[pick]] = Object.entries(sketch.places).sort((a, b) => distance(a) - distance(b))
  marks.write({ [pressed.dataset.question]: { pick, at } })
  one(`[data-choice="${pressed.dataset.question} ${pick}"]`).click()
  pressed = null
})
on("pointercancel", STAGE, (stage) => {
  pressed = null // the finger went on to scroll
  draw(stage.closest(".guess"))
})
on("click", "[data-sketch] [data-choice]", (button, { isTrusted }) => isTrusted && marks.write({ [button.closest(".guess").dataset.question]: null }))

on("drawing", "[data-sketch]", draw)
events.addEventListener("shown", () => all("[data-sketch]").forEach(draw))
