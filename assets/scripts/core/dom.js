// Small helpers for the document.
/** @type {(selector: string, within?: ParentNode) => any} */
export const one = (selector, within = document) => within.querySelector(selector)
/** @type {(selector: string, within?: ParentNode) => any[]} */
export const all = (selector, within = document) => [...within.querySelectorAll(selector)]
export const config = JSON.parse(one("#config").textContent)
export const isOffline = !one("#bokeh") // an offline copy holds BokehJS, and a served page fetches it

export const isBusy = () => one("main").ariaBusy === "true" // a request awaits its answer
export const calm = matchMedia("(prefers-reduced-motion: reduce)")
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] }

// One of the server's routes, which lie under the page's own address.
export const urlOf = (path) => `${location.origin}${location.pathname.replace(/\/$/, "")}/${path}`

// Listen on behalf of every element that matches, now or later.
/** @type {(type: string, selector: string, handle: (element: any, event: any) => unknown) => void} */
export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target instanceof Element && event.target.closest(selector)
    if (element) handle(element, event)
  })
}

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties)
  made.append(...children)
  return made
}

// Opens any fold and lifts any veil around the target.
export function reveal(target) {
  target.dispatchEvent(new Event("reveal", { bubbles: true }))
  return target
}

export function save(name, blob) {
  const href = URL.createObjectURL(blob)
  element("a", { href, download: name }).click()
  setTimeout(() => URL.revokeObjectURL(href), 60_000)
}

export function bytesOf(base64) {
  const letters = atob(base64)
  return new Uint8Array(letters.length).map((_, place) => letters.charCodeAt(place))
}

// The value in gzipped JSON.
export const unpacked = (bytes) => new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).json()

export const fieldsOf = (query) => Object.fromEntries(new URLSearchParams(query))

/** @type {<T>(record: Record<string, T>, keep: (name: string, value: T) => boolean) => Record<string, T>} */
export const pick = (record, keep) => Object.fromEntries(Object.entries(record).filter(([name, value]) => keep(name, value)))

// [x, y, radius] of a goal as Python serialises it: a preset's name, "X,Y" or "X,Y,R".
export function goalNumbers(text) {
  const [x, y, radius = config.yard.radius] = config.goals[text] ?? text.split(",").map(Number)
  return [x, y, radius]
}

const notices = new Set()

// A note is about the last thing that was done, and the next note or answer replaces it.
export function note(...texts) {
  const lines = [...notices, ...texts].map((text) => element("p", {}, text))
  const button = element("button", { onclick: dismiss }, "Dismiss")
  one("#notes").replaceChildren(...(lines.length ? [element("div", {}, ...lines), button] : []))
}

// A notice is news that the reader did not ask for, so it stays until it is dismissed.
export function notice(text) {
  notices.add(text)
  note()
}

export function dismiss() {
  notices.clear()
  note()
}
