// An object in the browser's storage, which outlives a reload. What the storage refuses, because it
// is blocked or full, lasts as long as the page.
/** @param {"localStorage" | "sessionStorage"} storage for all of a browser's tabs, or for this one */
export function storedObject(key, storage = "localStorage") {
  let latest = {}
  let isStored = true
  const read = () => {
    try {
      if (isStored) latest = JSON.parse(window[storage].getItem(key)) ?? latest
    } catch {
      // Blocked.
    }
    return latest
  }
  const write = (changes) => {
    latest = { ...read(), ...changes }
    try {
      window[storage].setItem(key, JSON.stringify(latest))
      isStored = true
    } catch {
      isStored = false
    }
  }
  return { read, write, isStored: () => isStored }
}

// What follows `prefix` in each key of the local storage that begins with it.
export function storedUnder(prefix) {
  try {
    return Object.keys(localStorage).flatMap((key) => (key.startsWith(prefix) ? key.slice(prefix.length) : []))
  } catch {
    return [] // blocked
  }
}
