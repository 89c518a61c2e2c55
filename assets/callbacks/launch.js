// One launch as the yard draws it: at rest, or while it is played, which a change of `play` starts.
// Python has sent the imagined endings for any K, so their number can follow the slider at once.
const SECONDS = [0.6, 1.6, 1.4, 2.4] // of each act: the coast, the imagining, the pick and the roll
const AT_REST = SECONDS.map(() => 1)
const LATEST = Symbol.for("the latest request to draw")

const counting = (words, count) => words.replace("{}", count.toLocaleString("en")).replace("(s)", count === 1 ? "" : "s")

// The first part of a path, by time.
function upTo({ t, x, y }, share) {
  const time = share * t.at(-1)
  const next = t.findIndex((moment) => moment > time)
  if (next < 1) return { x, y }
  const cut = (values) => [...values.slice(0, next), values[next - 1] + ((time - t[next - 1]) / (t[next] - t[next - 1])) * (values[next] - values[next - 1])]
  return { x: cut(x), y: cut(y) }
}

// How far each act has come, from 0 to 1.
function progressAt(seconds) {
  return SECONDS.map((lasts) => {
    const share = Math.min(Math.max(seconds / lasts, 0), 1)
    seconds -= lasts
    return share
  })
}

function draw({ cloud, budget, coast, path, drawn, note, caption, with_pick, at_rest, words }, progress) {
  const [thrown, imagined, picked, rolled] = progress
  const k = Math.min(budget.data.k[0], cloud.length)
  const rows = Array.from({ length: Math.ceil(imagined * k) }, (_, row) => row)
  const outside = rows.filter((row) => cloud.data.outside[row])
  const inside = rows.filter((row) => !cloud.data.outside[row])
  const places = (some) => ({ x: some.map((row) => cloud.data.x[row]), y: some.map((row) => cloud.data.y[row]) })
  drawn.inside.data = places(inside)
  drawn.outside.data = places(outside)
  drawn.coast.data = upTo(coast.data, thrown)
  drawn.path.data = rolled ? upTo(path.data, rolled) : { x: [], y: [] }
  const { x, y } = (rolled ? drawn.path : drawn.coast).data
  drawn.ball.data = { x: x.slice(-1), y: y.slice(-1) }

  const act = words.acts[progress.findIndex((share) => share < 1)]
  for (const marks of with_pick) marks.visible = picked > 0
  for (const marks of at_rest) marks.visible = !act
  caption.data = { text: [counting(act ?? "", k)] }
  const strays = outside.length ? counting(words.outside, outside.length) : ""
  if (!act) note.data = { ...note.data, label: [counting(words.cloud, k) + strays] }
}

export default (models, changed) => {
  const { cloud, budget, coast, path, play, note } = models
  if ([cloud, budget, coast, path].some((source) => !source.length)) return
  const latest = (note[LATEST] = {})
  const isPlayed = changed === play
  const began = performance.now()
  const step = () => {
    if (note[LATEST] !== latest) return
    const progress = isPlayed ? progressAt((performance.now() - began) / 1000) : AT_REST
    draw(models, progress)
    if (progress.at(-1) < 1) requestAnimationFrame(step)
  }
  step()
}
