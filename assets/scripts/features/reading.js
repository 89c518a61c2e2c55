// Reading a chapter: a term shows its meaning.
import { all, element, on, one } from "core/dom"
import { events } from "core/state"

const GAP = 8 // pixels, to the term and to the window's edge
const tip = element("div", { id: "meaning", role: "status" })
document.body.append(tip)
let shown = null // the term whose meaning is up
let pinned = false // by a tap or a key, so that it stays when the pointer leaves
let leaving

function show(term) {
  clearTimeout(leaving)
  if (shown) shown.ariaExpanded = false
  shown = term
  pinned &&= Boolean(term)
  tip.textContent = term ? JSON.parse(one("#meanings").textContent)[term.dataset.term] : ""
  if (!term) return
  term.ariaExpanded = true
  place()
}

function place() {
  const [line] = shown?.getClientRects() ?? []
  if (!line) return show(null)
  const { clientWidth, clientHeight } = document.documentElement
  const left = Math.min(line.left + (line.width - tip.offsetWidth) / 2, clientWidth - tip.offsetWidth - GAP)
  const fitsBelow = line.bottom + tip.offsetHeight + 2 * GAP < clientHeight
  tip.style.left = `${Math.max(GAP, left)}px`
  tip.style.top = `${fitsBelow ? line.bottom + GAP : Math.max(GAP, line.top - tip.offsetHeight - GAP)}px`
}

function toggle(term) {
  pinned = !(pinned && term === shown)
  show(pinned ? term : null)
}

addEventListener("click", ({ target }) => {
  const term = target.closest?.("[data-term]")
  if (term) toggle(term)
  else if (target !== tip) show(null)
})
addEventListener("pointerover", ({ target, pointerType }) => {
  if (pinned || pointerType !== "mouse") return
  const term = target === tip ? shown : target.closest?.("[data-term]")
  clearTimeout(leaving)
  if (term) show(term)
  else if (shown) leaving = setTimeout(show, 150, null) // time to cross the gap to the meaning
})
on("keydown", "[data-term]", (term, event) => {
  if (event.key !== "Enter" && event.key !== " ") return
  event.preventDefault()
  toggle(term)
})
on("focusout", "[data-term]", (term) => term === shown && show(null))
addEventListener("keydown", ({ key }) => key === "Escape" && show(null))
addEventListener("scroll", place, true)
addEventListener("resize", place)

// The keyboard stops once at each term, and not at all at one that the text explains in bold.
function offerFirstUses() {
  const met = new Set()
  for (const term of all("main [data-term]")) {
    if (!met.has(term.dataset.term) && !term.closest("strong")) Object.assign(term, { role: "button", tabIndex: 0 })
    met.add(term.dataset.term)
  }
}
events.addEventListener("shown", offerFirstUses)
events.addEventListener("shown", place)

// A button that changes a figure somewhere else on the page names that figure's id.
on("click", "[data-show]", ({ dataset }) => {
  events.addEventListener("shown", () => document.getElementById(dataset.show)?.scrollIntoView(), { once: true })
})

on("click", "[data-print-sheet]", () => {
  const { classList } = document.documentElement
  classList.add("sheet-only")
  addEventListener("afterprint", () => classList.remove("sheet-only"), { once: true })
  print()
})
