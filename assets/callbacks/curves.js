// A model's curves on an axis of doublings, and their marks at the present K. All are lookups in
// what Python has sent, so the marks can follow the slider at once.
export default ({ curves, exact, budget, drawn, rule, imagined, real, ceiling, words }) => {
  const [k] = budget.data.k
  if (!k || curves.length !== exact.length) return
  if (drawn.data.real !== curves.data.real || drawn.data.exact !== exact.data.real) {
    drawn.data = { x: curves.data.k.map(Math.log2), real: curves.data.real, imagined: curves.data.imagined, exact: exact.data.real }
  }
  rule.data = { x: [Math.log2(k), Math.log2(k)], y: [-10, 110] }
  const row = Math.min(k, curves.length) - 1 // the curves beyond 128 may be on their way
  const mark = (name, shares) => ({ x: [Math.log2(row + 1)], y: [shares[row]], label: [`${name}\n${shares[row]}\u00a0%`] })
  imagined.data = mark(words.imagined, curves.data.imagined)
  real.data = mark(words.real, curves.data.real)
  ceiling.data = mark(words.ceiling, exact.data.real)
}
