// The tab's copy of a tally, and the one that the browser keeps for all its tabs. The kept one is
// replaced only by a newer one, or when the reader chooses between two that have parted.
import { element, notice, on, one } from "core/dom"
import { current, events, set, wanted } from "core/state"
import { agreement, compare, counted, entriesOf, outcomeOf, policyOf, trialsOf } from "features/tally_record"
import { load, store } from "features/tally_storage"

const MOST_LISTED = 8 // trials of each parted copy
let race = null // what the server last said of the open tally
let lastSaved = "" // what this tab last stored. Without it, two tabs with different verdicts would overwrite each other for ever

export const forget = () => (race = null)

function described(fields) {
  const count = `${counted(trialsOf(fields.taps))}.`
  const isKnown = race.isOver && current.state.taps === fields.taps
  return { fields, title: race.policies.join(", "), summary: isKnown ? `${count} ${race.headline}` : count }
}

function save(fields, more = {}) {
  lastSaved = JSON.stringify(described(fields))
  store({ ...load(fields.deal), ...described(fields), savedAt: Date.now(), deletedAt: undefined, ...more })
}

/** @returns {"current" | "caught up" | "parted"} */
export function reconcile(latest = race) {
  const isJustOpened = race?.deal !== latest.deal
  race = latest
  const fields = wanted()
  const kept = load(fields.deal)
  const relation = kept ? compare(fields, kept.fields) : "newer"
  if (relation === "parted") return "parted"
  if (relation === "newer") {
    save(fields, { copied: fields.taps }) // it came from a link or a file
    return "current"
  }
  const { taps, limit } = kept.fields
  if (taps !== fields.taps || limit !== fields.limit) {
    if (isJustOpened) notice("That was an earlier copy of this tally. Here it is as it stands now.")
    set({ taps, limit })
    return "caught up"
  }
  if (isJustOpened || lastSaved !== JSON.stringify(described(fields))) save(fields)
  return "current"
}

// The only way for a tab to change its tally. Returns whether it did.
export function change(changes) {
  if (reconcile() !== "current") {
    notice("This tally went on in another tab, so that tap was not counted. See what is next, and tap again.")
    return false
  }
  save({ ...wanted(), ...changes })
  set(changes)
  navigator.storage?.persist?.() // or the browser may clear it to make room
  return true
}

// The entries that no file or link is known to hold.
export function unsavedEntries() {
  const { fields, copied = "" } = load(wanted().deal)
  return entriesOf(fields.taps).length - agreement(entriesOf(fields.taps), entriesOf(copied))
}

events.addEventListener("downloaded", () => race && store({ ...load(race.deal), copied: current.state.taps }))

export function showParted() {
  const copies = { kept: load(race.deal).fields, opened: wanted() }
  const agreed = agreement(trialsOf(copies.kept.taps), trialsOf(copies.opened.taps))
  one(".parted .agreed").textContent = counted({ length: agreed })
  for (const [which, fields] of Object.entries(copies)) {
    const trials = trialsOf(fields.taps)
    const whose = (tap) => (fields.blind === "1" ? "" : ` for ${fields.policies.split("\n")[policyOf(tap)] || race.policies[policyOf(tap)]}`)
    const lines = trials.slice(agreed, agreed + MOST_LISTED).map((tap) => outcomeOf(tap, fields) + whose(tap))
    if (trials.length > agreed + MOST_LISTED) lines.push("and so on")
    one(`.parted .${which}-copy b`).textContent = counted(trials)
    const list = Object.assign(one(`.parted .${which}-copy ol`), { start: agreed + 1 })
    list.replaceChildren(...lines.map((line) => element("li", {}, line)))
  }
}

// The copy that is not chosen becomes a tally of its own. It keeps its seed, and so its starts.
on("click", "[data-choose]", ({ dataset }) => {
  const [kept, opened] = [load(race.deal), { ...described(wanted()), savedAt: Date.now(), copied: wanted().taps }]
  const [chosen, other] = dataset.choose === "kept" ? [kept, opened] : [opened, kept]
  const deal = `${race.deal.split("-")[0]}-${Math.floor(1e9 * Math.random())}`
  store({ ...other, fields: { ...other.fields, deal }, isSetAside: true })
  store(chosen)
  set(chosen.fields)
  one("main").focus()
})
