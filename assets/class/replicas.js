// Finds out which server processes a class's requests reach.
import { urlOf } from "core/dom"

const TRIES = 16 // two processes that take requests at random pass for one once in 30,000 times

// One request will do if it reaches the process that is `expected`.
export async function reached(code, expected) {
  if (expected && [expected, undefined].includes(await processOf(code))) return [expected]
  const answers = await Promise.all(Array.from({ length: TRIES }, () => processOf(code)))
  return [...new Set(answers.filter(Boolean))]
}

// Without cookies, as a newcomer would ask: a proxy may use them to keep a browser on one process.
export async function processOf(code) {
  try {
    const response = await fetch(urlOf(`class?code=${code}`), { credentials: "omit", cache: "no-store", signal: AbortSignal.timeout(3000) })
    return (await response.text()).match(/^ok (\w+)/)[1]
  } catch {
    return undefined
  }
}
