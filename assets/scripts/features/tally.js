// The tally's buttons. A tap joins the state at once, connected or not. Python deals the trials
// and gives the verdict.
import { all, element, fieldsOf, note, notice, on, one } from "core/dom"
import { act, current, events, wanted } from "core/state"
import { change, forget, reconcile, showParted, unsavedEntries } from "features/tally_copies"
import { showList } from "features/tally_list"
import { UNDO, outcomeOf, policyOf, slotOf, trialsOf } from "features/tally_record"
import { isDurable } from "features/tally_storage"
import { contentOf } from "features/uploads"

const LARGEST_FILE = 2e6 // bytes
const DOUBLE_TAP = 500 // milliseconds for which the buttons rest
const MANY_UNSAVED = 10 // entries
let next = null // the trial on the pad, such as "b_2": the second policy on the second task
let pinnedAt = null // the taps when `next` was shown with no connection. That trial may be under way, so it stays until the next tap
let isPeeking = false
let restTimer

const trials = () => trialsOf(wanted().taps)
const raceShown = () => JSON.parse(one("[data-race]")?.dataset.race ?? "null")
const isResting = (button) => button.getAttribute("aria-disabled") === "true"

function enter(entry, feedback) {
  isPeeking = false
  if (!change({ taps: wanted().taps + entry })) return
  const buttons = all("[data-score], [data-undo]")
  for (const button of buttons) button.setAttribute("aria-disabled", "true")
  clearTimeout(restTimer)
  restTimer = setTimeout(() => buttons.forEach((button) => button.removeAttribute("aria-disabled")), DOUBLE_TAP)
  one(".pad .feedback").replaceChildren(element("span", { onanimationend: ({ target }) => target.remove() }, feedback))
}

function score(value) {
  if (wanted().taps.length > raceShown().room) return notice("This tally is full. Save it as a CSV, and go on in that file with “courtyard compare”.")
  if (value === "typed") {
    const box = one("#other-score")
    if (!box.reportValidity()) return
    value = box.valueAsNumber.toLocaleString("en", { useGrouping: false, maximumFractionDigits: 10 })
    box.value = ""
  }
  const [letter, task] = [next[0], next.slice(1)]
  const tap = ({ success: letter.toUpperCase(), failure: letter }[value] ?? letter + value) + task
  enter(tap, `✓ Trial ${trials().length + 1}: ${outcomeOf(tap, wanted())}`)
}

on("click", "[data-score]", (button) => isResting(button) || score(button.dataset.score))
on("keydown", "#other-score", (_, { key }) => key === "Enter" && one("[data-score=typed]").click())
on("click", "[data-undo]", (button) => isResting(button) || enter(UNDO, `Trial ${trials().length} is undone`))
on("click", "[data-no-limit]", () => change({ limit: "" }))
on("click", "[data-peek]", () => {
  isPeeking = !isPeeking
  refresh()
})
on("pointerdown", ".tally .start", () => one(":focus")?.blur()) // iOS would leave what is typed unsent
on("change", "#field-load", (input) => {
  const [file] = input.files
  input.value = ""
  if (file?.size > LARGEST_FILE) note(`“${file.name}” is too large to be a tally.`)
  else if (file) act("load", contentOf(file))
})

// The first trial that was dealt and has not been scored.
function firstOpen(dealt) {
  const scored = {}
  for (const slot of trials().map(slotOf)) scored[slot] = (scored[slot] ?? 0) + 1
  return dealt.split(" ").find((slot) => !(scored[slot]-- > 0))
}

function showPad(race, { blind, taps }) {
  const isPinned = pinnedAt === taps
  if (!isPinned || race.isOver) next = firstOpen(race.dealt)
  pinnedAt = next && (isPinned || current.isLost) ? taps : null
  const isBlind = blind === "1"
  const isHidden = isBlind && !isPeeking
  const round = 1 + trials().filter((tap) => slotOf(tap) === next).length
  one(".pad").hidden = !next && race.isOver
  one(".pad .round").textContent = next ? `Trial ${trials().length + 1}, in round ${round}. Now run:` : "Waiting for the next round to be dealt"
  one(".pad .start-number").textContent = next ? (race.starts[round - 1] ?? "") : ""
  const [policy, task] = next ? [isHidden ? "hidden" : `${policyOf(next)}`, next.slice(2) || "1"] : []
  for (const name of all(".pad .stacked > *")) name.classList.toggle("up", name.matches(`[data-policy="${policy}"], [data-task="${task}"]`))
  Object.assign(one("[data-peek]"), { hidden: !isBlind, textContent: isPeeking ? "Hide it again, to score" : "Show the operator which" })
  for (const button of all("[data-score]")) button.disabled = !next || (isBlind && isPeeking)
}

function showUndo(race, fields) {
  const last = trials().at(-1)
  const whose = last && fields.blind !== "1" ? ` for ${race.policies[policyOf(last)]}` : ""
  const textContent = last ? `Undo trial ${trials().length}: ${outcomeOf(last, fields)}${whose}` : "Undo"
  Object.assign(one("[data-undo]"), { textContent, disabled: !last })
}

function showSaving(race) {
  const isDue = unsavedEntries() >= (race.isOver ? 1 : MANY_UNSAVED)
  one(".tally .unkept").hidden = isDurable(race.deal)
  one(".tally .unsaved").hidden = !isDue || !isDurable(race.deal)
  one(".tally [data-act=save]").classList.toggle("primary", isDue || !isDurable(race.deal))
}

function showView(tally, isRunning) {
  if (tally.classList.contains("running") === isRunning) return
  tally.classList.toggle("running", isRunning)
  pinnedAt = null
  isPeeking = false
  scrollTo(0, 0)
  if (!one(":focus", tally)?.offsetParent) one("main").focus({ preventScroll: true })
}

function refresh() {
  const tally = one(".tally")
  if (!tally) return
  const [fields, race] = [wanted(), raceShown()]
  showView(tally, race !== null)
  if (!race) {
    const isUsualScale = all(".tally .tabs button").some(({ dataset }) => fieldsOf(dataset.set).scale === fields.scale)
    if (!isUsualScale || fields.tasks || fields.starts || fields.limit || fields.alpha !== "5" || fields.taps) one(".tally .more").open = true
    forget()
    return showList()
  }
  if (race.deal !== fields.deal) return // another tally is on its way
  const copy = reconcile(race)
  if (copy === "caught up") return // which has refreshed the page itself
  one(".tally .parted").hidden = copy !== "parted"
  if (copy === "parted") return showParted()
  showPad(race, fields)
  showUndo(race, fields)
  showSaving(race)
  one(".tally .pending").hidden = !current.isLost || race.isOver
}

events.addEventListener("leaving", forget)
for (const name of ["changed", "opened", "connection"]) events.addEventListener(name, refresh)
addEventListener("storage", refresh)
addEventListener("pageshow", ({ persisted }) => persisted && refresh()) // it heard nothing while it was cached
