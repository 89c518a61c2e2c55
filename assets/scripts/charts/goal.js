// The goal's three typed numbers, and the handle that drags it across a chart of the yard.
import { chartIn, modelsNamed } from "charts/charts"
import { isBeingTyped } from "core/controls"
import { ARROWS, all, config, goalNumbers, isOffline, on, one } from "core/dom"
import { current, events, set } from "core/state"

const LEAST_DRAG = 4 // pixels, below which a press is a tap on what lies under the handle
let goal = null // [x, y, radius]
let isMoving = false // whether that is ahead of the state
let grip = null // where the pointer holds the goal, from its centre, and where it went down

const chartUnder = (handle) => chartIn(one("[data-chart]", handle.parentElement))
const shareOf = ({ start, end }, value) => (value - start) / (end - start)

// The disc does not wait for the server, nor go back to where a late answer has it.
function drawGoal() {
  const [x, y, radius] = goal
  for (const disc of modelsNamed("goal")) {
    if (disc.data.x[0] !== x || disc.data.y[0] !== y) disc.data = { ...disc.data, x: [x], y: [y] }
  }
  for (const handle of all(".goal-handle")) {
    const plot = chartUnder(handle)?.view?.model
    if (!plot) continue
    handle.style.left = `${100 * shareOf(plot.x_range, x)}%`
    handle.style.top = `${100 - 100 * shareOf(plot.y_range, y)}%`
    handle.style.width = `${(200 * radius) / (plot.x_range.end - plot.x_range.start)}%`
  }
}

export function move(x, y) {
  const inside = (value, most) => Number(Math.min(Math.max(value, 0), most).toFixed(2))
  goal = [inside(x, config.yard.width), inside(y, config.yard.height), goal[2]]
  isMoving = true
  set({ goal: isOffline ? nearestOffered() : `${goal}` })
}

// An offline copy holds only the goals that have a button.
function nearestOffered() {
  const distance = ({ dataset }) => Math.hypot(...[0, 1].map((axis) => goalNumbers(dataset.goal)[axis] - goal[axis]))
  return all("[data-goal]").sort((a, b) => distance(a) - distance(b))[0].dataset.goal
}

function pointed(handle, { clientX, clientY }) {
  const { x_range: across, y_range: up } = chartUnder(handle).view.model
  const box = handle.parentElement.getBoundingClientRect()
  return [
    across.start + ((clientX - box.left) / box.width) * (across.end - across.start),
    up.start + ((box.bottom - clientY) / box.height) * (up.end - up.start),
  ]
}

on("pointerdown", ".goal-handle", (handle, event) => {
  handle.setPointerCapture(event.pointerId)
  grip = { offset: pointed(handle, event).map((value, axis) => value - goal[axis]), start: event, hasMoved: false }
})
on("pointermove", ".goal-handle", (handle, event) => {
  if (!grip) return
  grip.hasMoved ||= Math.hypot(event.clientX - grip.start.clientX, event.clientY - grip.start.clientY) >= LEAST_DRAG
  if (grip.hasMoved) move(...pointed(handle, event).map((value, axis) => value - grip.offset[axis]))
})
on("lostpointercapture", ".goal-handle", (handle) => {
  const [x, y] = pointed(handle, grip.start)
  if (!grip.hasMoved) chartUnder(handle).named.get("tap")?.execute({ x, y })
  grip = null
  if (isOffline) showGoal()
})

on("keydown", ".goal-handle", (handle, event) => {
  if (!(event.key in ARROWS)) return
  event.preventDefault()
  move(...ARROWS[event.key].map((sign, axis) => goal[axis] + 0.1 * sign))
})

on("change", "[data-goal-number]", () => set({ goal: `${all("[data-goal-number]").map((input) => input.value)}` }))

function showGoal() {
  if (!current.state.goal) return
  isMoving = Boolean(grip)
  if (!isMoving) goal = goalNumbers(current.state.goal)
  all("[data-goal-number]").forEach((input, axis) => isBeingTyped(input) || (input.value = goal[axis]))
  drawGoal()
}

events.addEventListener("shown", showGoal)
events.addEventListener("changed", () => isMoving && drawGoal())
