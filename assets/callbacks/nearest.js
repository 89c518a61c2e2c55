// The row of `data` that a click means: the point under it, the point whose label it is on, or the
// nearest within a fingertip. Both axes are linear.
const [ON_THE_POINT, FINGERTIP] = [7, 22] // pixels

export function nearest({ plot, data, x, labels }, click) {
  const across = (value) => (Math.abs(value - click.x) * plot.inner_width) / Math.abs(plot.x_range.end - plot.x_range.start)
  const up = (value) => (Math.abs(value - click.y) * plot.inner_height) / Math.abs(plot.y_range.end - plot.y_range.start)
  const distances = Array.from(data.data[x], (value, row) => Math.hypot(across(value), up(data.data.y[row])))
  const point = distances.reduce((best, distance, next) => (distance < (distances[best] ?? FINGERTIP) ? next : best), -1)
  const boxes = labels?.data
  const labelled = boxes?.row.find((_, n) => across(boxes.x[n]) <= boxes.half_width[n] && up(boxes.y[n]) <= boxes.half_height[n])
  const row = distances[point] <= ON_THE_POINT ? point : (labelled ?? point)
  return row < 0 ? null : Object.fromEntries(Object.entries(data.data).map(([name, cells]) => [name, cells[row]]))
}
