// The connection of an exported file: it answers as a server would, from tables that Python worked out.
import { bytesOf, config, element, goalNumbers, one, unpacked } from "core/dom"

const NEEDS_SERVER = "This page needs the Courtyard server."

// The offered text that means the same as `text`, if there is one.
function match({ offered, goals }, name, text) {
  const numbers = text.split(",").map((part) => (part.trim() ? Number(part) : NaN))
  const goal = name === "goal" && goals[`${goalNumbers(text)}`]
  return [text, `${numbers}`, goal].find((spelling) => offered[name].includes(spelling))
}

export class Connection {
  #packed = JSON.parse(one("#tables").textContent)
  #tables = {}
  #state = {}
  #shown = {}

  constructor() {
    document.documentElement.classList.add("offline")
  }

  offers(page, name, text) {
    const offered = this.#tables[page]?.offered[name] ?? []
    return text === undefined ? offered.length > 1 : offered.includes(text)
  }

  // A sentence if the file does not hold this page, or for each of these fields that it lacks.
  async lacks(page, fields) {
    if (!(page in this.#packed)) return [NEEDS_SERVER]
    if (!Object.keys(fields).length) return []
    const tables = await this.#tablesOf(page)
    const missing = Object.entries(fields).filter(([name, text]) => name in tables.state && match(tables, name, text) === undefined)
    return missing.map(([name, text]) => `This offline copy does not hold ${name} = ${text}. That needs the Courtyard server.`)
  }

  stop() {} // nothing here takes long

  async ask({ page, open, set = {}, qr }) {
    if (qr) return { notes: [], frame: {} }
    if (!(page in this.#packed)) {
      const parts = [element("h1", {}, config.pages[page].title), element("p", {}, NEEDS_SERVER)]
      return { body: parts.map((part) => part.outerHTML).join(""), state: {}, notes: [], frame: {} }
    }
    const tables = await this.#tablesOf(page)
    if (open) [this.#state, this.#shown] = [tables.state, {}]
    const state = (this.#state = { ...this.#state })
    const notes = []
    for (const [name, text] of Object.entries(set).filter(([name]) => Object.hasOwn(state, name))) {
      const found = match(tables, name, text)
      if (found !== undefined) state[name] = found
      else notes.push(`This offline copy does not hold ${name} = ${text.slice(0, 40)}. Using ${state[name]} instead.`)
    }
    return { body: open ? tables.body : undefined, state, notes, frame: this.#changes(tables) }
  }

  async #tablesOf(page) {
    return (this.#tables[page] ??= await unpacked(bytesOf(this.#packed[page])))
  }

  #changes({ roots, nodes, offered, targets, contents }) {
    const frame = {}
    for (const [root, fieldFor, targetFor] of roots) {
      const branchOf = (field) => 1 + offered[field].indexOf(this.#state[fieldFor[field] ?? field])
      let node = nodes[root]
      while (typeof node[0] === "string") node = nodes[node[branchOf(node[0])]]
      for (const [number, content] of node) {
        const target = targetFor[targets[number]] ?? targets[number]
        if (this.#shown[target] !== content) frame[target] = contents[content]
        this.#shown[target] = content
      }
    }
    return frame
  }
}
