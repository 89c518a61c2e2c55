// Gives a chart in Panel the dark colours, if the text around it is light. That holds in any
// template or notebook, none of which tells a chart its theme in the same way.
const IS_DARK = Symbol.for("whether the chart has the dark colours")

export default ({ plot, dark }, _, __, { index }) => {
  const view = index.find_one(plot)
  if (!view || plot[IS_DARK]) return
  const [, green] = getComputedStyle(view.el).color.match(/[\d.]+/g).map(Number)
  if (green < 128) return
  plot[IS_DARK] = true
  const darkened = (value) => {
    if (Array.isArray(value)) return value.map(darkened)
    if (typeof value === "string") return dark[value] ?? value
    return value?.value ? { ...value, value: darkened(value.value) } : value
  }
  for (const model of plot.references()) {
    const colours = Object.entries(model.attributes).filter(([name]) => /color$|^palette$/.test(name))
    model.setv(Object.fromEntries(colours.map(([name, value]) => [name, darkened(value)])), { sync: false })
  }
}
