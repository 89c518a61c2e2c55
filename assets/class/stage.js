// The two things that a class adds to the page: a bar along its foot, and a stage that covers it.
import { all, element, one } from "core/dom"

const sheet = element("link", { rel: "stylesheet", href: new URL("class.css", import.meta.url) })
await new Promise((resolve) => document.head.append(Object.assign(sheet, { onload: resolve, onerror: resolve })))

export const stage = element("section", { id: "stage", hidden: true, tabIndex: 0, ariaLabel: "The class" })
export const bar = element("aside", { id: "class-bar", ariaLabel: "Class controls" })
const root = document.documentElement
let shown = ""

export function mount(role, barHtml) {
  root.dataset.role = role
  bar.innerHTML = barHtml
  document.body.append(stage, bar)
  for (const [name, strip] of [["--bar", bar], ["--messages", one(".messages")]]) {
    new ResizeObserver(() => root.style.setProperty(name, `${strip.offsetHeight}px`)).observe(strip)
  }
}

export function unmount() {
  present("")
  delete root.dataset.role
  stage.remove()
  bar.remove()
}

// An empty `html` takes the stage down. The focus stays on a control that the new slide has too.
export function present(html) {
  if (html === shown) return
  const textOf = (selector) => one(selector, stage)?.textContent
  const [move, heading, eyebrow] = [one(":focus", stage)?.dataset.do, textOf("h1"), textOf(".eyebrow")]
  stage.innerHTML = shown = html
  stage.hidden = !html
  root.classList.toggle("staged", Boolean(html))
  for (const covered of all("body > :is(.skip, header, main, footer)")) covered.inert = Boolean(html)
  if (heading !== textOf("h1")) stage.scrollTop = 0
  stage.classList.toggle("same-slide", eyebrow === textOf(".eyebrow")) // a late vote does not replay its animation
  const twin = move && all("[data-do]:enabled", stage).find(({ dataset }) => dataset.do === move)
  ;(twin || (html ? stage : one("main"))).focus({ preventScroll: true })
}

// Only if it has changed, or a screen reader would read it out again.
export function write(target, value) {
  if (target.textContent !== `${value}`) target.textContent = value
}

// Keys are not for the page behind the stage.
addEventListener("keydown", (event) => shown && event.stopPropagation(), { capture: true })
