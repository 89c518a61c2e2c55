// Put each label on the nearest free spot around its point, with a leader line if that is far.
const GAPS = [0, 8, 16, 26, 38, 52, 70, 95] // pixels from a point to its label
const TURNS = [0, 8, 12, 4, 14, 2, 10, 6, 15, 1, 9, 7, 13, 3, 11, 5].map((n) => (n * Math.PI) / 8)
const DIRECTIONS = TURNS.map((turn) => ({ dx: Math.cos(turn), dy: Math.sin(turn) }))
const AROUND_A_RIM = Array.from({ length: 25 }, (_, n) => ({ dx: Math.cos((n * Math.PI) / 12), dy: Math.sin((n * Math.PI) / 12) }))
const MISLEADING_COST = 20 // in pixels of leader line: of a label that lies nearer to another dot than to its own
const CROSSING_COST = 120 // of a leader that crosses another label or dot
const WORD_SPACE = 10 // pixels between two labels in a row, or they would read as one
const MOST_OBSTACLES = 300 // a cloud of more dots is written over, or no label would find a place
const MOST_PLACINGS = 300 // placings of a label, after which the best arrangement so far will do
const ruler = document.createElement("canvas").getContext("2d")
// As a chart is first drawn, Bokeh loads and runs this module once for each input. They all ask for
// the same placing, and can share nothing but the models.
const INPUTS = Symbol.for("what the labels were placed for")

const overlap = (a, b, margin = 0) =>
  Math.abs(a.x - b.x) < a.halfWidth + b.halfWidth + margin &&
  Math.abs(a.y - b.y) < a.halfHeight + b.halfHeight + margin

// How far from its centre a box's edge is, in the direction (dx, dy).
const edge = (box, dx, dy) => Math.min(box.halfWidth / Math.abs(dx), box.halfHeight / Math.abs(dy))

const gapTo = (box, { x, y }) =>
  Math.hypot(Math.max(Math.abs(x - box.x) - box.halfWidth, 0), Math.max(Math.abs(y - box.y) - box.halfHeight, 0))

function sizeOf(text, typeSize) {
  const lines = text.split("\n")
  return { text, halfWidth: Math.max(...lines.map((line) => ruler.measureText(line).width)) / 2 + 2, halfHeight: 0.6 * typeSize * lines.length }
}

function* spotsAround(dot, size) {
  const { halfWidth, halfHeight } = size
  const grown = { halfWidth: halfWidth + dot.room, halfHeight: halfHeight + dot.room }
  for (const gap of GAPS) {
    for (const { dx, dy } of DIRECTIONS) {
      const distance = edge(grown, dx, dy) + gap + 0.01
      const length = distance - edge(size, dx, dy)
      const tip = { x: dot.x + dx * length, y: dot.y + dy * length }
      yield { ...size, x: dot.x + dx * distance, y: dot.y + dy * distance, tip, gap }
    }
  }
}

// Where marks fill a chart, the foot of it may still be free.
function* spotsAlongTheFoot(dot, size, width) {
  for (let x = size.halfWidth; x < width; x += 8) {
    const spot = { ...size, x, y: size.halfHeight + 0.5 }
    yield { ...spot, tip: { x, y: 2 * size.halfHeight }, gap: gapTo(spot, dot) }
  }
}

// A line between two points, as small boxes along it.
function lineOf(dot, tip) {
  const steps = Math.ceil(Math.hypot(tip.x - dot.x, tip.y - dot.y) / 6)
  return Array.from({ length: Math.max(steps - 1, 0) }, (_, step) => ({
    x: dot.x + ((tip.x - dot.x) * (step + 1)) / steps,
    y: dot.y + ((tip.y - dot.y) * (step + 1)) / steps,
    halfWidth: 0.5,
    halfHeight: 0.5,
  }))
}

// Each dot in turn takes its nearest free spot, if it can one whose leader crosses no label and
// no other dot, which would seem to own it.
function arrange(dots) {
  const [boxes, leaders] = [[], []]
  return dots.map((dot) => {
    const isFree = (spot) => !boxes.some((box) => overlap({ ...box, halfWidth: box.halfWidth + WORD_SPACE }, spot)) && !leaders.some((bit) => overlap(bit, spot))
    const apart = dots.filter((other) => !overlap(other, { ...dot, halfWidth: 0, halfHeight: 0 }))
    const inTheWay = [...boxes, ...apart]
    const crosses = ({ tip }) => lineOf(dot, tip).some((bit) => inTheWay.some((box) => overlap(box, bit, -2)))
    const clear = dot.spots.find((spot) => isFree(spot) && !crosses(spot))
    const spot = clear ?? dot.spots.find(isFree)
    if (!spot) return { dot, spot, cost: 1e9 / (1 + dot.order) }
    boxes.push(spot)
    leaders.push(...lineOf(dot, spot.tip))
    return { dot, spot, cost: (spot.cost / (1 + dot.group) + (clear ? 0 : CROSSING_COST)) ** 2 }
  })
}

// Whoever chooses late can be left far from their dot, so the worst off goes first in the next round.
function closest(dots) {
  const total = (labels) => labels.reduce((sum, { cost }) => sum + cost, 0)
  let [labels, best] = [arrange(dots), null]
  for (let round = 0; ; round++) {
    if (!best || total(labels) < total(best)) best = labels
    if (!total(best) || round * dots.length >= MOST_PLACINGS) return best
    const worst = labels.reduce((one, other) => (other.cost > one.cost ? other : one))
    labels = arrange([worst, ...labels.filter((label) => label !== worst)].map(({ dot }) => dot))
  }
}

// The boxes that a renderer's marks take up: dots, a line, segments, or the rim of a circle.
// `at` turns the chart's own (x, y) into pixels.
function boxesOf({ glyph, data_source: { data } }, at) {
  const points = (x, y) => Array.from(data[glyph[x].field], (value, row) => at(value, data[glyph[y].field][row]))
  const square = (centre, half) => ({ ...centre, halfWidth: half, halfHeight: half })
  const between = (starts, ends) => ends.flatMap((end, row) => [square(end, 1), ...lineOf(starts[row], end)])
  if (glyph.type === "Scatter") return points("x", "y").map((centre) => square(centre, glyph.size.value / 2))
  if (glyph.type === "Segment") return between(points("x0", "y0"), points("x1", "y1"))
  const rim = () => AROUND_A_RIM.map(({ dx, dy }) => at(data.x[0] + dx * data.radius[0], data.y[0] + dy * data.radius[0]))
  const path = glyph.type === "Circle" ? rim() : points("x", "y")
  return between(path, path.slice(1))
}

function place({ plot, groups, on_top, avoid, placed, font, font_size }) {
  const { x_range, y_range } = plot
  const [width, height] = ["inner_width", "inner_height"].map((name) => {
    const size = plot.property(name)
    return size.is_unset ? 0 : size.get_value()
  })
  const sources = [...groups, ...avoid.map((marks) => marks.data_source)]
  const inputs = [...sources.map(({ data }) => data), width, height, x_range.start, x_range.end, y_range.start, y_range.end]
  if (!width || placed[INPUTS]?.every((value, index) => value === inputs[index])) return
  placed[INPUTS] = inputs
  const [xScale, yScale] = [width / (x_range.end - x_range.start), height / (y_range.end - y_range.start)]
  const at = (x, y) => ({ x: (x - x_range.start) * xScale, y: (y - y_range.start) * yScale })
  const radius = parseFloat(font_size) - 2 // of the largest mark, which grows with the type
  ruler.font = `${font_size} ${font}`

  const dots = groups
    .flatMap(({ data }, group) =>
      Array.from(data.label, (text, row) => {
        const rim = (data.radius?.[row] ?? 0) * xScale
        const half = on_top[group] || rim ? 0 : radius - 1
        return { text, row, group, rim, room: rim ? rim + 1 : radius + 1, ...at(data.x[row], data.y[row]), halfWidth: half, halfHeight: half }
      }),
    )
    .filter((dot) => Number.isFinite(dot.x + dot.y))
  const named = dots.filter((dot) => dot.text).map((dot, order) => Object.assign(dot, { order, spots: [] }))
  const crowd = (dot) => named.filter((other) => Math.hypot(other.x - dot.x, other.y - dot.y) < 50).length
  const owners = (dots.length <= MOST_OBSTACLES ? dots : named).filter((dot) => dot.halfWidth)
  const marks = avoid.flatMap((renderer) => boxesOf(renderer, at))
  const inChart = (spot) =>
    Math.abs(spot.x - width / 2) + spot.halfWidth <= width / 2 && Math.abs(spot.y - height / 2) + spot.halfHeight <= height / 2
  for (const dot of named) {
    // A label may break where it has a newline, if that brings it nearer.
    const [size, ...stacked] = [...new Set([dot.text.replace("\n", " "), dot.text])].map((text) => sizeOf(text, parseFloat(font_size)))
    // A label with no leader must not lie as near to another dot as to its own.
    const margin = (spot, box) => (spot.gap || box === dot ? 0 : 5)
    const isClear = (spot) => inChart(spot) && !owners.some((box) => overlap(box, spot, margin(spot, box))) && !marks.some((box) => overlap(box, spot))
    const x = Math.min(Math.max(dot.x, size.halfWidth), width - size.halfWidth - 1)
    const far = avoid.length ? spotsAlongTheFoot(dot, size, width) : []
    const near = [size, ...stacked].flatMap((form) => [...spotsAround(dot, form)])
    dot.spots = (on_top[dot.group] ? [{ ...size, x, y: dot.y, tip: dot, gap: 0 }] : [...near, ...far]).filter(isClear)
    for (const spot of dot.spots) {
      const own = gapTo(spot, dot) - dot.rim
      spot.cost = spot.gap + (owners.some((other) => gapTo(spot, other) < own - 2) ? MISLEADING_COST : 0)
    }
    dot.spots.sort((a, b) => a.cost - b.cost)
  }

  const labels = on_top.every(Boolean) ? arrange(named) : closest(named.toSorted((a, b) => crowd(b) - crowd(a)))
  // With no room, the tooltip and the table still name it.
  const shown = labels.filter(({ spot }) => spot).sort((a, b) => a.dot.order - b.dot.order)
  const columns = { text: shown.map(({ spot }) => spot.text), row: shown.map(({ dot }) => dot.row), group: shown.map(({ dot }) => dot.group) }
  columns.half_width = shown.map(({ spot }) => spot.halfWidth)
  columns.half_height = shown.map(({ spot }) => spot.halfHeight)
  const ends = { "": ({ spot }) => spot, 0: ({ dot, spot }) => rimTowards(dot, spot.tip), 1: ({ spot }) => spot.tip }
  for (const [suffix, end] of Object.entries(ends)) {
    columns[`x${suffix}`] = shown.map((label) => x_range.start + end(label).x / xScale)
    columns[`y${suffix}`] = shown.map((label) => y_range.start + end(label).y / yScale)
  }
  placed.data = columns
}

// A leader starts at a point, or at the rim of a disc.
function rimTowards({ x, y, rim }, tip) {
  const share = rim && rim / Math.hypot(tip.x - x, tip.y - y)
  return { x: x + share * (tip.x - x), y: y + share * (tip.y - y) }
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
