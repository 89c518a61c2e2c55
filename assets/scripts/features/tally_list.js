// The list of the tallies that this browser keeps.
import { element, on, one } from "core/dom"
import { set } from "core/state"
import { list, load, store } from "features/tally_storage"

let listed = ""

export function showList() {
  const [tallies, place] = [list(), one(".kept ul")]
  if (place.hasChildNodes() && listed === JSON.stringify(tallies)) return // a button may be under a finger
  listed = JSON.stringify(tallies)
  one(".kept").hidden = !tallies.length
  place.replaceChildren(...tallies.map(row))
}

function row({ fields, title, summary, savedAt, deletedAt = undefined, isSetAside = false }) {
  const when = new Date(savedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" })
  const about = element("p", {}, element("b", {}, title, isSetAside ? " (set aside)" : ""), element("small", {}, deletedAt ? "Deleted" : `${summary} ${when}`))
  const button = (className, text) => element("button", { className, value: fields.deal, ariaLabel: `${text}: ${title}` }, text)
  const buttons = deletedAt ? [button("restore", "Undo")] : [button("resume primary", "Open"), button("delete", "Delete")]
  return element("li", { className: deletedAt ? "deleted" : "" }, about, ...buttons)
}

function markDeleted(deal, deletedAt) {
  store({ ...load(deal), deletedAt })
  showList()
  one(`.kept button[value="${deal}"]`).focus()
}

on("click", ".kept .resume", ({ value }) => set(load(value).fields))
on("click", ".kept .delete", ({ value }) => markDeleted(value, Date.now()))
on("click", ".kept .restore", ({ value }) => markDeleted(value, undefined))
