// Paper is narrower than the screen, and a chart cannot be drawn again before it is printed. A copy
// of its canvas, which scales like any picture, stands in for it.
import { canvasOf } from "charts/bokeh_internals"
import { chartIn } from "charts/charts"
import { all, element } from "core/dom"

addEventListener("beforeprint", () => {
  for (const plot of all("[data-chart]")) {
    const view = chartIn(plot)?.view
    const drawn = view && canvasOf(view)
    if (!drawn?.width || !drawn.height) continue
    const copy = element("canvas", { className: "printed", width: drawn.width, height: drawn.height })
    copy.getContext("2d").drawImage(drawn, 0, 0)
    plot.after(copy)
  }
})
addEventListener("afterprint", () => all("canvas.printed").forEach((copy) => copy.remove()))
