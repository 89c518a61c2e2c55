// Draws Bokeh figures into their places, and feeds their named models.
import { discard, documentFrom, loadCallbacks, tooltipsOf } from "charts/bokeh_internals"
import { all, config } from "core/dom"
import { isDark, textScale } from "core/preferences"

// Bokeh's own tooltips are white in either theme, with headings in a faint blue.
const TOOLTIP = `
  :host { --tooltip-color: var(--card); --tooltip-text: var(--ink); --tooltip-border: var(--line); font-size: 0.8125rem; opacity: 1 }
  .bk-tooltip-row-label { padding-right: 0.3em; color: var(--muted) }`

const drawn = new Map() // element -> { doc, view, named }

export const chartIn = (element) => drawn.get(element)
export const modelsNamed = (name) => [...drawn.values()].flatMap(({ named }) => named.get(name) ?? [])

export function forget(within) {
  for (const [element, { doc, view }] of drawn) {
    if (!within.contains(element)) continue
    drawn.delete(element)
    view?.remove()
    discard(doc)
  }
}

// Apply what has `changed`. A chart that is drawn anew takes all that is `shown`.
export async function update(changed, shown) {
  const drawing = all("[data-chart]").map((element) => {
    const name = element.dataset.chart
    if (shown[name]?.draw && (name in changed || !drawn.has(element))) return draw(element, shown[name].draw, shown)
    return drawn.has(element) && feed(drawn.get(element).named, changed)
  })
  await Promise.all(drawing)
}

async function draw(element, figure, shown) {
  forget(element)
  const doc = documentFrom(inLook(figure))
  const named = new Map([...doc.all_models].filter(({ name }) => name).map((model) => [model.name, model]))
  const chart = { doc, named, view: null }
  drawn.set(element, chart)
  await loadCallbacks(doc)
  feed(named, shown)
  element.dispatchEvent(new Event("drawing", { bubbles: true })) // the last chance to change its first painting
  const views = await Bokeh.embed.add_document_standalone(doc, element)
  chart.view = views.get(doc.roots()[0])
  if (drawn.get(element) !== chart) return chart.view.remove() // its page went while it was drawn
  for (const tooltip of tooltipsOf(chart.view)) tooltip.stylesheets = [TOOLTIP]
}

function feed(named, frame) {
  for (const [name, content] of Object.entries(frame)) {
    if (!content.set || !named.has(name)) continue
    const values = inLook(content.set)
    for (const [column, cells] of Object.entries(values.data ?? {})) values.data[column] = cells.map((cell) => cell ?? NaN)
    named.get(name).setv(values)
  }
}

// A copy in the present theme's colours and type size. `key` is the property that holds `value`.
function inLook(value, key = "") {
  if (typeof value === "string") {
    if (/font_size/.test(key)) return `${parseFloat(value) * textScale()}px`
    return (isDark() && /colou?r|palette/.test(key) && config.dark[value]) || value
  }
  if (typeof value === "number" && /^(size|line_width|[xy]_offset|min_border_\w+)$/.test(key)) return value * textScale()
  if (value === null || typeof value !== "object") return value
  if (!Array.isArray(value)) {
    const inner = (name) => (name === "value" ? key : name)
    return Object.fromEntries(Object.entries(value).map(([name, part]) => [name, inLook(part, inner(name))]))
  }
  if (key === "entries") return value.map(([name, part]) => [name, inLook(part, name)])
  return value.map((part) => inLook(part, key))
}
