// What this tab remembers: every view that its history leads to, the look, and any uploads.
// All but the uploads, and the fields that describe them, outlives a reload.
import { config, pick } from "core/dom"
import { storedObject } from "core/storage"

/** @typedef {Record<string, string>} Fields */
/** @typedef {{ id: string, page: string, state: Fields, scroll?: number, seeksResult?: boolean }} View */

const newId = () => Math.random().toString(36).slice(2)

// Frames share their storage with the other frames of the tab, so each goes by a name of its own.
export const owner = window.top === window ? "" : (history.state?.owner ?? newId())
const storage = storedObject(`courtyard ${location.pathname} ${owner}`, "sessionStorage")
const stored = storage.read()

/** @type {View[]} the one that was last seen comes last */
const views = (stored.views ?? []).filter(({ page }) => page in config.pages)
/** @type {Map<string, { act: [string, any], state: Fields }[]>} by page: each action that took a file, and the state it met */
export const uploads = new Map()
export const storedLook = stored.look ?? {}

export const viewById = (id) => views.find((view) => view.id === id)
export const latestView = (...pages) => views.findLast((view) => pages.includes(view.page))

/** @returns {View} */
export const newView = (page, state) => ({ id: newId(), page, state })

const workIn = (page, state) => pick(state, (name) => name in config.pages[page].unlinked)

// Make this the view that its page comes back to. It takes over the visitor's work on that page,
// unless it comes from a link that holds work of its own.
export function touch(view) {
  const work = workIn(view.page, latestView(view.page)?.state ?? {})
  view.state = views.includes(view) ? { ...view.state, ...work } : { ...work, ...view.state }
  if (views.includes(view)) views.splice(views.indexOf(view), 1)
  views.push(view)
}

// The fields that mean the same without the page's upload.
function apartFromUpload(page, state) {
  const { defaults, fromUpload } = config.pages[page]
  return pick(state, (name) => name in defaults && !fromUpload.includes(name))
}

export const shareable = (page, state) => (uploads.has(page) ? apartFromUpload(page, state) : state)

// Replace what a page holds. What its views said about the old files no longer applies.
export function setUploads(page, files) {
  if (files) uploads.set(page, files)
  else uploads.delete(page)
  for (const view of views) if (view.page === page) view.state = apartFromUpload(page, view.state)
}

// A page that has this field can say, after a reload, that its upload has gone.
const uploadMark = (page) => uploads.has(page) && "had_upload" in config.pages[page].unlinked && { had_upload: "1" }

/** @param {(view: View) => Fields} stateOf */
export function store(stateOf, look) {
  const kept = views.map((view) => ({ ...view, state: { ...shareable(view.page, stateOf(view)), ...uploadMark(view.page) } }))
  storage.write({ views: kept, look }) // if that is refused, a reload still has the address to go by
}
