// The fields of a link that belong to no page: theme, type size, guessing, embedding and the class.
import { one } from "core/dom"

const SWITCH = { pattern: /^[01]$/, allowed: "0 or 1" }
const NAMES = { pattern: /^[\w.-]+(,[\w.-]+)*$/, allowed: "names with commas between them" }
const THEME = { pattern: /^(light|dark)$/, allowed: "light or dark" }
const CODE = { pattern: /^ *[a-z\d]{4}[ -]?[a-z\d]{4} *$/i, allowed: "a code of eight letters and digits" }
const RULES = { theme: THEME, projector: SWITCH, guess: SWITCH, class: CODE, frame: SWITCH, hide: NAMES, only: NAMES }
const DEFAULTS = { projector: "0", guess: "0", frame: "1" }
const root = document.documentElement
const prefersDark = matchMedia("(prefers-color-scheme: dark)")
const fitsLargeType = matchMedia("(min-width: 44rem) and (min-height: 28rem)") // a class opens the projector's link on phones
let chartLook = ""

/** @type {Record<string, string>} */
export const chosen = {}
export const isDark = () => root.dataset.theme === "dark"
export const isProjector = () => root.classList.contains("projector")
export const textScale = () => (isProjector() ? parseFloat(getComputedStyle(root).fontSize) / 16 : 1)

// The part of the look that is the visitor's own, and not a link's.
export const personal = () => ({ theme: chosen.theme ?? "", projector: chosen.projector ?? "" })

// When the window or the system changes the look, `handle` is told what `update` returned.
export function onChange(handle) {
  for (const query of [prefersDark, fitsLargeType]) query.addEventListener("change", () => handle(update({})))
  addEventListener("resize", () => isProjector() && handle(update({}))) // the board's type follows the window
}

// Take these fields out of a link's. Returns a note for each that is not valid.
export function read(fields) {
  const notes = []
  const changes = {}
  for (const [name, { pattern, allowed }] of Object.entries(RULES)) {
    const valid = name in fields && pattern.test(fields[name])
    if (name in fields && !valid) notes.push(`“${name}” must be ${allowed}, so it was left out.`)
    changes[name] = valid ? fields[name] : undefined
    delete fields[name]
  }
  update(changes)
  return notes
}

// Returns whether the charts need drawing again.
export function update(changes) {
  const before = chartLook
  for (const [name, text] of Object.entries(changes)) {
    if (!text || text === DEFAULTS[name]) delete chosen[name]
    else chosen[name] = text
  }
  root.dataset.theme = chosen.theme ?? (prefersDark.matches ? "dark" : "light")
  root.classList.toggle("projector", chosen.projector === "1" && fitsLargeType.matches)
  root.classList.toggle("frameless", chosen.frame === "0")
  root.classList.toggle("excerpt", "only" in chosen)
  one("[data-toggle=theme]").ariaPressed = isDark()
  Object.assign(one("[data-toggle=projector]"), { ariaPressed: isProjector(), hidden: !fitsLargeType.matches })
  one("#embedding").textContent = embeddingStyles()
  chartLook = `${isDark()} ${textScale().toFixed(1)}`
  return chartLook !== before
}

function embeddingStyles() {
  const parts = (names) => `:is(${names.split(",").map((name) => `[data-part="${name}"]`)})`
  const rules = []
  if (chosen.hide) rules.push(`main ${parts(chosen.hide)} { display: none !important }`)
  if (chosen.only) {
    const kept = parts(chosen.only)
    rules.push(`main:has(${kept}) :not(${kept}, ${kept} *, :has(${kept})) { display: none !important }`)
    rules.push(`main .panel:not(:has(figure${kept})) { flex: 1 1 100% !important; order: 1; height: auto !important }`)
  }
  return rules.join("\n")
}
