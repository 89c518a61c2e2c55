// Drags the component's goal, or puts it where the yard is tapped. The disc follows the pointer at
// once, and Python hears of it a few times a second through the plot's tags.
const PAUSE = 120 // milliseconds between reports
const LEAST_GRIP = 0.4 // metres, so that a tiny goal can still be caught
const drags = new WeakMap() // plot -> { dx, dy, reported }

export default ({ plot, goal, width, height }, { event_name: kind, x, y }) => {
  const [centreX, centreY, radius] = ["x", "y", "radius"].map((column) => goal.data[column][0])
  if (kind === "panstart" && Math.hypot(x - centreX, y - centreY) <= Math.max(radius, LEAST_GRIP) + 0.1) {
    drags.set(plot, { dx: centreX - x, dy: centreY - y, reported: 0 })
  }
  const drag = kind === "tap" ? { dx: 0, dy: 0, reported: 0 } : drags.get(plot)
  if (!drag || !["pan", "panend", "tap"].includes(kind)) return
  const inside = (value, most) => Number(Math.min(Math.max(value, 0), most).toFixed(2))
  const place = [inside(x + drag.dx, width), inside(y + drag.dy, height)]
  goal.setv({ data: { ...goal.data, x: [place[0]], y: [place[1]] } }, { sync: false })
  if (kind !== "pan") drags.delete(plot)
  else if (Date.now() < drag.reported + PAUSE) return
  drag.reported = Date.now()
  plot.tags = [{ goal: `${[...place, radius]}` }, drag.reported]
}
