// A tally's record, which only grows: an undo is an entry too. So of two copies, the older is the
// beginning of the newer, or else they have parted. app/pages/tools/tally_fields.py has its spelling.
export const UNDO = "u"
const RULES = ["policies", "tasks", "scale", "alpha", "lower", "starts"]

export const entriesOf = (taps) => taps.match(/[a-z][^a-z]*/gi) ?? []
export const slotOf = (tap) => tap.toLowerCase().replace(/(.)[^_]*/, "$1")
export const policyOf = (tap) => tap.toLowerCase().charCodeAt(0) - "a".charCodeAt(0)

// The trials that stand.
export function trialsOf(taps) {
  const trials = []
  for (const entry of entriesOf(taps)) {
    if (entry === UNDO) trials.pop()
    else trials.push(entry)
  }
  return trials
}

export const counted = ({ length }) => `${length} trial${length === 1 ? "" : "s"}`

export function outcomeOf(tap, { scale, lower }) {
  if (scale) return `score ${tap.slice(1).split("_")[0]}`
  const isOne = tap !== tap.toLowerCase()
  if (lower === "1") return `score ${Number(isOne)}`
  return isOne ? "success" : "failure"
}

// How many items two lists begin with in common.
export function agreement(one, other) {
  const first = one.findIndex((item, place) => item !== other[place])
  return first < 0 ? one.length : first
}

/** @returns {"newer" | "contained" | "parted"} "contained" if the kept copy has all that this one has */
export function compare(copy, kept) {
  if (RULES.some((name) => copy[name] !== kept[name])) return "parted"
  const [own, theirs] = [entriesOf(copy.taps), entriesOf(kept.taps)]
  const agreed = agreement(own, theirs)
  if (agreed === own.length) return "contained"
  if (agreed === theirs.length) return "newer"
  return `${trialsOf(copy.taps)}` === `${trialsOf(kept.taps)}` ? "contained" : "parted"
}
