// Put each label on the nearest free spot around its point, with a leader line if that is far.
const GAPS = [0, 9, 20, 34, 52, 74, 100, 130]
const TURNS = [0, 8, 12, 4, 14, 2, 10, 6, 15, 1, 9, 7, 13, 3, 11, 5].map((n) => (n * Math.PI) / 8)
const MOST_OBSTACLES = 300 // a cloud of more dots is written over, or no label would find a place
const ruler = document.createElement("canvas").getContext("2d")

const overlap = (a, b) =>
  Math.abs(a.x - b.x) < a.halfWidth + b.halfWidth &&
  Math.abs(a.y - b.y) < a.halfHeight + b.halfHeight

// How far from its centre a box's edge is, in the direction (dx, dy).
const edge = (box, dx, dy) => Math.min(box.halfWidth / Math.abs(dx), box.halfHeight / Math.abs(dy))

function* spotsAround(dot, size, radius) {
  for (const gap of GAPS) {
    for (const turn of TURNS) {
      const [dx, dy] = [Math.cos(turn), Math.sin(turn)]
      const grown = { halfWidth: size.halfWidth + radius, halfHeight: size.halfHeight + radius }
      const distance = edge(grown, dx, dy) + gap + 0.01
      const reach = distance - edge(size, dx, dy)
      const tip = { x: dot.x + dx * reach, y: dot.y + dy * reach }
      yield { ...size, x: dot.x + dx * distance, y: dot.y + dy * distance, tip, gap }
    }
  }
}

function leaderOf(dot, tip) {
  const steps = Math.ceil(Math.hypot(tip.x - dot.x, tip.y - dot.y) / 6)
  return Array.from({ length: Math.max(steps - 1, 0) }, (_, step) => ({
    x: dot.x + ((tip.x - dot.x) * (step + 1)) / steps,
    y: dot.y + ((tip.y - dot.y) * (step + 1)) / steps,
    halfWidth: 0.5,
    halfHeight: 0.5,
  }))
}

function place({ plot, points, placed, glyph, onTop }) {
  const { x_range, y_range } = plot
  const [width, height] = ["inner_width", "inner_height"].map((name) => {
    const size = plot.property(name)
    return size.is_unset ? 0 : size.get_value()
  })
  const [xScale, yScale] = [width / (x_range.end - x_range.start), height / (y_range.end - y_range.start)]
  const fontSize = glyph.text_font_size.value
  const radius = parseFloat(fontSize) - 1 // of the largest mark, which grows with the type
  ruler.font = `${fontSize} ${glyph.text_font.value}`

  const dots = Array.from(points.data.label, (text, row) => ({
    text,
    x: (points.data.x[row] - x_range.start) * xScale,
    y: (points.data.y[row] - y_range.start) * yScale,
    halfWidth: radius - 2,
    halfHeight: radius - 2,
  })).filter((dot) => Number.isFinite(dot.x + dot.y))
  const named = dots.filter((dot) => dot.text)
  const crowd = (dot) => named.filter((other) => Math.hypot(other.x - dot.x, other.y - dot.y) < 50).length
  const taken = onTop ? [] : [...(dots.length <= MOST_OBSTACLES ? dots : named)]
  const labels = []
  const columns = { x: [], y: [], text: [], x0: [], y0: [], x1: [], y1: [] }

  for (const dot of onTop ? named : named.toSorted((a, b) => crowd(b) - crowd(a))) {
    const size = { halfWidth: ruler.measureText(dot.text).width / 2 + 2, halfHeight: parseFloat(fontSize) * 0.6 }
    const inside = Math.min(Math.max(dot.x, size.halfWidth), width - size.halfWidth - 1)
    const spots = onTop ? [{ ...size, x: inside, y: dot.y, tip: dot }] : spotsAround(dot, size, radius)
    const free = [...spots].filter(
      (spot) =>
        Math.abs(spot.x - width / 2) + spot.halfWidth <= width / 2 &&
        Math.abs(spot.y - height / 2) + spot.halfHeight <= height / 2 &&
        !taken.some((box) => overlap(box, spot)),
    )
    const crosses = ({ tip }) => leaderOf(dot, tip).some((bit) => labels.some((box) => overlap(box, bit)))
    const spot = free.find((candidate) => !crosses(candidate)) ?? free[0]
    if (!spot) continue // no room: the tooltip and the table still name it
    labels.push(spot)
    taken.push(spot, ...leaderOf(dot, spot.tip))
    columns.text.push(dot.text)
    for (const [suffix, point] of Object.entries({ "": spot, 0: dot, 1: spot.tip })) {
      columns[`x${suffix}`].push(x_range.start + point.x / xScale)
      columns[`y${suffix}`].push(y_range.start + point.y / yScale)
    }
  }
  placed.data = columns
}

// Points and both ranges often change together: place once, after them all.
const waiting = new WeakSet()
export default (models) => {
  if (waiting.has(models.placed)) return
  waiting.add(models.placed)
  queueMicrotask(() => {
    waiting.delete(models.placed)
    place(models)
  })
}
