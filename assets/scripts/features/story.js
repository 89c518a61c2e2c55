// What the reader does in "Start here": the buttons, and the arrow that aims a nudge.
import { ARROWS, fieldsOf, isBusy, isOffline, on, one } from "core/dom"
import { current, events, set, wanted } from "core/state"
import { drawn, finish } from "features/story_picture"

const STEP = 0.1 // m/s for each press of an arrow key
let dragging = false
let moved = false

const arrow = () => one('#picture [data-key="aim"]:not(.leaving)')
const numbers = (text) => text.split(",").map(Number)
const nudge = () => numbers(wanted().nudge)
const origin = () => [...arrow().style.translate.split(" "), "0"].map(parseFloat)

on("click", ".story [data-move]", ({ dataset: { move, turn } }, { detail }) => {
  if (turn && (detail === 2 || isBusy())) return // a second tap must not skip anything
  if (turn === "1" && one(".story.rolling")) return finish() // or the reply would never be seen
  moved = true
  if (!turn) return set(fieldsOf(move))
  set({ beat: `${Number(current.state.beat) + Number(turn)}`, done: "0", ...fieldsOf(move) }, { newEntry: true })
})

on("pointerdown", ".story-stage", (stage, event) => {
  if (!arrow() || event.button) return
  dragging = true
  stage.setPointerCapture(event.pointerId)
  aimAt(event)
})
on("pointermove", ".story-stage", (_, event) => dragging && aimAt(event))
on("pointercancel", ".story-stage", () => (dragging = false))
on("pointerup", ".story-stage", () => {
  if (dragging) set({ done: "1" })
  dragging = false
})

on("click", "#aim", (_, { detail }) => detail || set({ done: "1" })) // by keyboard; a pointer has played it already
on("keydown", "#aim", (_, event) => {
  if (!(event.key in ARROWS)) return
  event.preventDefault()
  const [[x, y], [right, up]] = [nudge(), ARROWS[event.key]]
  aim([x + STEP * right, y + STEP * up], ([across, along]) => (across - x) * right + (along - y) * up > 0)
})

function aimAt({ clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(one("#picture").getScreenCTM().inverse())
  const [[left, top], { scale }] = [origin(), arrow().dataset]
  aim([(x - left) / scale, (top - y) / scale])
}

function aim(wish, suits = (_) => true) {
  set({ nudge: `${isOffline ? nearestPrepared(wish, suits) : withinPicture(wish)}`, done: "0" })
  drawArrow()
}

function withinPicture([x, y]) {
  const [[left, top], { longest, scale }, { width, height }] = [origin(), arrow().dataset, one("#picture").viewBox.baseVal]
  const within = (part, low, high) => Math.max(low / scale, -longest, Math.min(part, high / scale, longest))
  return [within(x, -left, width - left), within(y, top - height, top)].map((part) => Number(part.toFixed(2)))
}

function nearestPrepared([x, y], suits) {
  const distance = ([across, up]) => Math.hypot(across - x, up - y)
  const prepared = arrow().dataset.prepared.split(" ").map(numbers)
  return prepared.filter(suits).sort((a, b) => distance(a) - distance(b))[0] ?? nudge()
}

function drawArrow() {
  const handle = one("#aim")
  handle.hidden = !arrow()
  if (handle.hidden) return
  const [[left, top], { scale }, { width, height }] = [origin(), arrow().dataset, one("#picture").viewBox.baseVal]
  const [x, y] = [nudge()[0] * scale, -nudge()[1] * scale]
  arrow().setAttribute("x2", x)
  arrow().setAttribute("y2", y)
  Object.assign(handle.style, { left: `${(100 * (left + x)) / width}%`, top: `${(100 * (top + y)) / height}%` })
}

drawn.addEventListener("scene", drawArrow)
events.addEventListener("shown", () => {
  if (current.page !== "start") return
  // The button that was pressed may be gone: keep the keyboard where the next move is.
  if (moved && document.activeElement === document.body) (one("#onward") ?? one(".story-moves")).focus({ preventScroll: true })
  moved = false
})
