// Tallies in local storage, one key to each, so that two tabs never overwrite one another's.
import { config } from "core/dom"
import { storedUnder } from "core/storage"

/**
 * @typedef {object} Tally
 * @property {import("core/memory").Fields} fields
 * @property {string} title
 * @property {string} summary
 * @property {number} savedAt
 * @property {string} [copied] its record when it was last in a file or a link
 * @property {boolean} [isSetAside] it parted from another, which was chosen
 * @property {number} [deletedAt]
 */

const PREFIX = "courtyard tally "
const UNDO_WINDOW = 24 * 3600_000 // milliseconds for which a deleted tally can be brought back
/** @type {Map<string, Tally>} what storage refused, which then lasts for the page */
const unsaved = new Map()

export const isDurable = (deal) => !unsaved.has(deal)

/** @returns {Tally | undefined} with the defaults of any fields that are newer than it is */
export function load(deal) {
  try {
    const tally = unsaved.get(deal) ?? JSON.parse(localStorage.getItem(PREFIX + deal))
    return tally?.fields && { ...tally, fields: { ...config.pages.tally.defaults, ...tally.fields } }
  } catch {
    return undefined
  }
}

/** @param {Tally} tally */
export function store(tally) {
  const { deal } = tally.fields
  try {
    localStorage.setItem(PREFIX + deal, JSON.stringify(tally))
    unsaved.delete(deal)
  } catch {
    unsaved.set(deal, tally) // blocked or full
  }
}

// The latest first. Those whose deletion can no longer be undone are removed.
export function list() {
  const tallies = [...new Set([...storedUnder(PREFIX), ...unsaved.keys()])].map(load).filter(Boolean)
  const isExpired = ({ deletedAt = Infinity }) => deletedAt < Date.now() - UNDO_WINDOW
  for (const { fields } of tallies.filter(isExpired)) unsaved.delete(fields.deal) || localStorage.removeItem(PREFIX + fields.deal)
  return tallies.filter((tally) => !isExpired(tally)).sort((a, b) => b.savedAt - a.savedAt)
}
