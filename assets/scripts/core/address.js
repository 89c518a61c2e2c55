// Links: how a view is serialised in one, and how the address bar is kept up to date.
import { config, pick } from "core/dom"

// A page in a srcdoc or blob frame has no address of its own to write in, or to hand out.
export const hasAddress = ["http:", "https:", "file:"].includes(location.protocol)

// What the fields' presets imply, under the fields themselves if they are to be kept.
export function withPresets(page, fields, keep = true) {
  const { presets } = config.pages[page]
  const implied = Object.entries(presets).map(([name, byValue]) => byValue[fields[name]])
  return Object.assign({}, ...implied, keep ? fields : {})
}

// The shortest link to a page in this state, with any further fields.
export function linkTo(page, state, more) {
  const { defaults } = config.pages[page]
  const implied = withPresets(page, state, false)
  const needed = pick(state, (name, text) => name in defaults && text !== (implied[name] ?? defaults[name]))
  const fields = { ...(page === config.home ? {} : { page }), ...needed, ...more }
  const query = `${new URLSearchParams(pick(fields, (_, text) => text !== undefined))}`.replaceAll("%2C", ",")
  return `${location.href.split(/[?#]/)[0]}${query && "?"}${query}`
}

// WebKit refuses more than 100 history calls in 30 s. This pace makes 80 at most, and leaves the
// rest for changes of page.
const [PERIOD, QUICK_CALLS, QUICK, SLOW] = [30_000, 40, 50, 750]
let calls = []
let timer = null

/** @param {"pushState" | "replaceState"} method */
export function write(method, entry, href) {
  const isWritten = history.state?.view === entry.view && (!hasAddress || href === location.href)
  if (method === "replaceState" && isWritten) return
  calls = [...calls.filter((time) => time > performance.now() - PERIOD), performance.now()]
  try {
    history[method](entry, "", hasAddress ? href : undefined)
  } catch {
    // The browser refuses. The page works without its address, and the next call catches up.
  }
}

export function soon(rewrite) {
  timer ??= setTimeout(
    () => {
      timer = null
      rewrite()
    },
    calls.length < QUICK_CALLS ? QUICK : SLOW,
  )
}
