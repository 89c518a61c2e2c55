// Every chart as a table, as CSV and as a picture.
import { canvasOf } from "charts/bokeh_internals"
import { chartIn } from "charts/charts"
import { all, element, on, one, save } from "core/dom"
import { settingOf } from "charts/setting"
import { csvOf, plainColumns } from "charts/spreadsheet"

const MOST_ROWS_SHOWN = 2000

const chartsOf = (figure) => all("[data-chart]", figure).flatMap((plot) => chartIn(plot) ?? [])

// [caption, rows] for the sources that Python tagged; the first row is the headings.
function tablesOf(figure) {
  const tagged = chartsOf(figure).flatMap(({ doc }) =>
    [...doc.all_models].filter((model) => model.tags[0]?.columns && model.length).sort((a, b) => a.tags[0].order - b.tags[0].order),
  )
  return [...new Set(tagged.map(({ tags }) => tags[0].caption))].map((caption) => {
    const sources = tagged.filter(({ tags }) => tags[0].caption === caption)
    const columns = sources.flatMap(({ tags, data }) => tags[0].columns.flatMap(([name, heading]) => plainColumns(heading, [...data[name]])))
    const rows = Math.max(...columns.map((column) => column.length))
    return [caption, Array.from({ length: rows }, (_, row) => columns.map((column) => column[row] ?? ""))]
  })
}

function tableElement([caption, [headings, ...rows]]) {
  const line = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, `${cell}`)))
  const more = rows.length > MOST_ROWS_SHOWN ? ` The first ${MOST_ROWS_SHOWN} rows; the CSV has all.` : ""
  const body = rows.slice(0, MOST_ROWS_SHOWN).map((row) => line("td", row))
  return element("table", {}, element("caption", {}, caption + more), line("th", headings), ...body)
}

// What the chart is of follows its own columns, in every row, so that the file is still one plain table.
function withSetting([headings, ...rows], setting) {
  const added = setting.filter(([heading]) => !headings.includes(heading))
  return [[...headings, ...added.map(([heading]) => heading)], ...rows.map((row) => [...row, ...added.map(([, value]) => value)])]
}

// The figure as it stands on the page: its canvases, with the words around them drawn where they are.
function picture(figure) {
  figure.classList.add("saving") // until this returns, which is before Bokeh hears of any new size
  const [margin, ratio, box] = [12, devicePixelRatio, figure.getBoundingClientRect()]
  const canvas = element("canvas", { width: (box.width + 2 * margin) * ratio, height: (figure.scrollHeight + 2 * margin) * ratio })
  const pen = canvas.getContext("2d")
  pen.fillStyle = getComputedStyle(figure).getPropertyValue("--card")
  pen.fillRect(0, 0, canvas.width, canvas.height)
  pen.scale(ratio, ratio)
  pen.translate(margin - box.left, margin - box.top)
  for (const { view } of chartsOf(figure)) {
    const { left, top, width, height } = view.el.getBoundingClientRect()
    pen.save()
    pen.clip(new Path2D(`M${left + 1} ${top + 1}h${width}v${height}h${-width}z`)) // Bokeh leaves stray marks on its first pixels
    pen.drawImage(canvasOf(view), left, top, width, height)
    pen.restore()
  }
  for (const caption of all('h2:not(.unseen, .standings *), .about, .key, .side, .setting, [data-slot$=".key"] > :not(.key)', figure)) copyWords(caption, pen)
  figure.classList.remove("saving")
  return new Promise((resolve) => canvas.toBlob(resolve))
}

// Word by word, so that lines break where they do on the page.
function copyWords(caption, pen) {
  const [texts, range] = [document.createTreeWalker(caption, NodeFilter.SHOW_TEXT), new Range()]
  for (let text; (text = texts.nextNode()); ) {
    const style = getComputedStyle(text.parentElement)
    const fillStyle = text.parentElement.matches(".badge") ? style.backgroundColor : style.color
    Object.assign(pen, { font: `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`, fillStyle, textBaseline: "middle" })
    for (const { 0: word, index } of text.textContent.matchAll(/\S+/g)) {
      range.setStart(text, index)
      range.setEnd(text, index + word.length)
      const { left, top, width, height } = range.getBoundingClientRect()
      if (width) pen.fillText(word, left, top + height / 2)
    }
  }
}

const TOOLS = {
  table(figure) {
    one("#table-title").textContent = one("h2", figure).textContent
    one("#table .scroll").replaceChildren(...tablesOf(figure).map(tableElement))
    one("#table").showModal()
  },
  csv(figure) {
    const blocks = tablesOf(figure).map(([caption, rows]) => csvOf([...(caption ? [[caption]] : []), ...withSetting(rows, settingOf(figure))]))
    save(`${figure.dataset.part}.csv`, new Blob(["\ufeff", blocks.join("\r\n")], { type: "text/csv" }))
  },
  png: async (figure) => save(`${figure.dataset.part}.png`, await picture(figure)),
}

on("click", "[data-chart-tool]", (button) => {
  const figure = button.closest("figure")
  one("summary", figure).focus()
  button.closest("details").open = false
  TOOLS[button.dataset.chartTool](figure)
})
