// What a chart is of, for where it stands alone: in an embed, enlarged, or saved.
import { all, element, goalNumbers, one } from "core/dom"
import { current, events } from "core/state"

const HEADINGS = { zoo: "Zoo", goal: "Goal", k: "K", exam: "Exam", launch: "Launch", model: "Model", a: "Model A", b: "Model B" }
const headingOf = (name) => HEADINGS[name] ?? one(`main [data-part=${name}] :is(label, legend)`).firstChild.textContent.trim()

// As its control shows it, since a link's word may be another.
function shownValue(name) {
  const text = current.state[name]
  const choice = one(`main [data-set="${name}=${CSS.escape(text)}"], main select[name=${name}] :checked`)
  if (choice) return (one("span", choice) ?? choice).textContent
  if (name !== "goal") return text
  const [x, y, radius] = goalNumbers(text)
  return `(${x}, ${y}) m, radius ${radius} m`
}

// [heading, value] for each field that the figure depends on.
export function settingOf(figure) {
  const names = figure.dataset.of.split(" ").filter((name) => name && !(name === "launch" && current.state.launches === "all"))
  return names.map((name) => [headingOf(name), shownValue(name)])
}

events.addEventListener("shown", () => {
  for (const figure of all('figure[data-of]:not([data-of=""])')) {
    const line = one(".setting", figure) ?? figure.appendChild(element("p", { className: "setting if-apart" }))
    line.textContent = settingOf(figure).map((pair) => pair.join(": ")).join(" · ")
  }
})
