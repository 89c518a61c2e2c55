// Keeps `shown` a copy of `source`, but moves its rows to their new places over a moment.
// After a move of K they jump, so as not to trail the slider.
const MILLISECONDS = 450
const LATEST = Symbol.for("the data and ranges that were last glided to")
const calm = matchMedia("(prefers-reduced-motion: reduce)")

// The value that lies on the screen where `value` did, now that its axis has another range.
const rescaled = (value, was, now) => now.start + ((value - was.start) / (was.end - was.start)) * (now.end - now.start)

export default ({ plot, source, shown, across, up, budget }) => {
  const { data } = source
  const before = shown[LATEST]
  if (before?.data === data) return
  const ranges = [plot.x_range, plot.y_range].map(({ start, end }) => ({ start, end }))
  const latest = (shown[LATEST] = { data, ranges, k: budget.data.k[0] })
  if (calm.matches || !before || before.k !== latest.k || shown.length !== source.length) return void (shown.data = data)

  const starts = [across, up].flatMap((columns, axis) =>
    columns.map((name) => [name, shown.data[name].map((value) => rescaled(value, before.ranges[axis], ranges[axis]))]),
  )
  const began = performance.now()
  const step = () => {
    if (shown[LATEST] !== latest) return
    const left = (1 - Math.min((performance.now() - began) / MILLISECONDS, 1)) ** 3
    const moved = starts.map(([name, from]) => [name, data[name].map((to, row) => to + left * (from[row] - to || 0))])
    shown.data = left ? { ...data, ...Object.fromEntries(moved) } : data
    if (left) requestAnimationFrame(step)
  }
  step()
}
