// The one owner of what a visitor has done. Scripts read `current`, hear `events`, and change the
// state only through the functions here; the screen, the address and the storage all follow.
import * as address from "core/address"
import { bytesOf, config, fieldsOf, note, one, pick, reveal, save } from "core/dom"
import { awaitsBokeh, clear, isClear, onceBokehHasCome, redraw, show } from "core/frames"
import * as look from "core/preferences"
import * as memory from "core/memory"
import { Requests } from "transport/requests"

export { withPresets } from "core/address"

// "asked"       the visitor has asked for another view
// "answered"    `current.state` is new, and the screen not yet
// "written"     the text on the screen is new, and the charts not yet
// "opened"      a page has just been put on the screen
// "changed"     `wanted()` is new, or the screen is: a change was asked for, or was answered
// "shown"       the last answer awaited is on the screen
// "downloaded"  a file that an action made has been handed to the browser
// "leaving"     the page is about to go
// "connection"  `current.isLost` has changed
export const events = new EventTarget()
export const announce = (name) => events.dispatchEvent(new Event(name))

let view = memory.newView(config.home, {})
let requests
let arrive = () => {} // scrolls the page that is being opened to where its reader should be

export const current = {
  connection: null,
  get page() {
    return view.page
  },
  // Each field's text, as last confirmed.
  get state() {
    return view.state
  },
  // Whether the link that led here named a place or a setting. The reader's own changes do not count.
  get seeksResult() {
    return Boolean(view.seeksResult)
  },
  get isLost() {
    return requests.isLost
  },
  get hasUpload() {
    return memory.uploads.has(view.page)
  },
}

// The state with the changes that still await their answer.
export const wanted = () => requests.wanted(view)

export function start(connection) {
  current.connection = connection
  requests = new Requests(connection, listener)
  history.scrollRestoration = "manual"
  addEventListener("popstate", travel)
  addEventListener("pagehide", () => {
    view.scroll = scrollY
    remember()
  })
  look.onChange(showLook)
  onceBokehHasCome((job) => requests.add({ view, job }))
  const { page = config.home, ...fields } = fieldsOf(location.search)
  const notes = look.read(fields)
  // Chromium drops an entry's state if a reload overtakes a rewrite of the address.
  const isReload = performance.getEntriesByType("navigation")[0]?.toJSON().type === "reload"
  const known = memory.viewById(history.state?.view) ?? (isReload ? memory.latestView(page) : undefined)
  if (known) look.update(memory.storedLook)
  enter(known ?? linkedView(page, fields, notes), "replaceState", location.hash, (answer) => answer.notes.unshift(...notes))
}

// With `newEntry`, Back returns to the page as it is now.
export function set(changes, { newEntry = false } = {}) {
  announce("asked")
  if (newEntry) {
    rewriteAddress()
    memory.touch((view = { ...memory.newView(view.page, wanted()), seeksResult: view.seeksResult }))
    address.write("pushState", entry(), link())
  }
  change(address.withPresets(view.page, changes))
}

// Go to a view that is given in full, and that is not the visitor's own choice.
export function follow(page, fields, isNewEntry = false) {
  if (page === view.page) return change({ ...fields })
  leave()
  rewriteAddress()
  enter({ ...memory.newView(page, { ...fields }), seeksResult: seeksResult(page, fields, "") }, isNewEntry ? "pushState" : "replaceState", "")
}

function change(fields) {
  requests.add({ view, set: fields })
  remember()
  announce("changed")
}

/** @param {"takes" | "drops"} [upload] what the action does with a file, which is then its argument */
export function act(name, argument = /** @type {any} */ (""), upload = undefined) {
  announce("asked")
  if (!requests.isLost) requests.add({ view, act: [name, argument], upload })
}

export const qrCode = (text) => new Promise((resolve) => requests.add({ view, qr: text, onAnswer: ({ qr }) => resolve(qr) }))

// Follow a link such as "?page=ladder&k=16#chart". One that names no field finds the page as it was
// left. The settings that both pages have come along, unless `carried` names which.
export async function open(href, carried = sharedWith(href)) {
  announce("asked")
  const { page, fields, hash } = partsOf(href)
  const lacking = await current.connection.lacks(page, fields)
  if (lacking.length) return note(...lacking)
  const isBare = Object.keys(fields).length === 0
  const named = { ...(!isBare && guessesOn(page)), ...address.withPresets(page, fields) }
  if (page === view.page) {
    if (!isBare) set({ ...config.pages[page].defaults, ...pick(wanted(), (name) => carried.includes(name)), ...named })
    if (isBare || hash) scrollToPlace(hash, 0)
    return
  }
  const brought = pick(memory.shareable(view.page, wanted()), (name) => carried.includes(name) && !(name in named))
  const before = isBare ? memory.latestView(page) : undefined
  const isResumed = before && Object.entries(brought).every(([name, text]) => before.state[name] === text)
  const next = isResumed ? before : memory.newView(page, { ...before?.state, ...brought, ...named })
  next.seeksResult ||= seeksResult(page, isResumed ? {} : { ...brought, ...named }, hash)
  leave()
  rewriteAddress()
  enter(next, "pushState", hash, (answer) => explainUncarried(brought, answer))
}

export function setLook(changes) {
  showLook(look.update(changes))
  remember()
}

// The shortest link to this view, with any further fields. One that is undefined is left out.
export function link(more = {}) {
  return address.linkTo(view.page, memory.shareable(view.page, wanted()), { ...look.chosen, ...more })
}

export function linkedFields() {
  return pick(memory.shareable(view.page, wanted()), (name) => name in config.pages[view.page].defaults)
}

// What the visitor has done here that the address leaves out, such as a game's moves.
export function unlinkedWork() {
  const { unlinked, fromUpload } = config.pages[view.page]
  return pick(memory.shareable(view.page, wanted()), (name, text) => name in unlinked && !fromUpload.includes(name) && text !== unlinked[name])
}

// The reader's picks, which no link to the page takes back.
export function guessesOn(page) {
  const state = page === view.page ? wanted() : (memory.latestView(page)?.state ?? {})
  return pick(state, (name, text) => config.pages[page].guesses.includes(name) && text !== "")
}

export function partsOf(href) {
  const [query, place] = href.split("#")
  const { page = config.home, ...fields } = fieldsOf(query)
  return { page, fields, hash: place ? `#${place}` : "" }
}

// A setting that the reader left alone does not override the other page's own choice.
function sharedWith(href) {
  const { page } = partsOf(href)
  if (page === view.page) return []
  const [here, there, state] = [config.pages[view.page].defaults, config.pages[page].defaults, wanted()]
  return config.shared.filter((name) => name in here && name in there && (state[name] !== here[name] || here[name] === there[name]))
}

// The reader did not type these, so a refusal is no mistake of theirs.
function explainUncarried(brought, answer) {
  const dropped = Object.keys(brought).filter((name) => answer.state && answer.state[name] !== brought[name])
  if (!dropped.length || answer.stale) return
  answer.notes = dropped.map((name) => `This page cannot show ${name} = ${brought[name]}, so it shows ${answer.state[name]}.`)
}

function linkedView(page, fields, notes) {
  if (Object.hasOwn(config.pages, page)) {
    return { ...memory.newView(page, address.withPresets(page, fields)), seeksResult: seeksResult(page, fields, location.hash) }
  }
  notes.push(`There is no page “${page.slice(0, 40)}”. The pages are ${Object.keys(config.pages).join(", ")}.`)
  return linkedView(config.home, fields, notes)
}

// The fields, other than guesses, that are not at their defaults.
export function settingsIn(page, fields) {
  const { defaults, guesses } = config.pages[page]
  return Object.keys(fields).filter((name) => name in defaults && !guesses.includes(name) && fields[name] !== defaults[name])
}

const seeksResult = (page, fields, hash) => Boolean(hash || settingsIn(page, fields).length)

// Back or Forward. The look is the visitor's and not the entry's, so it stays.
function travel() {
  const known = memory.viewById(history.state?.view)
  const isWithinPage = known ? known === view : !history.state
  if (isWithinPage) return rewriteAddress()
  announce("asked")
  const { page, fields } = partsOf(location.search)
  if (known?.page !== view.page) leave()
  enter(known ?? linkedView(page, fields, []), "replaceState", location.hash)
}

function leave() {
  one(":focus")?.blur() // which hands in a value that was being typed
  announce("leaving")
  view.scroll = scrollY
  requests.abandon()
  clear()
}

/** @param {"pushState" | "replaceState"} method */
function enter(next, method, hash, onAnswer = undefined) {
  memory.touch((view = next))
  const isNewEntry = method === "pushState"
  const scroll = isNewEntry ? undefined : view.scroll
  const staysPut = one("#early") && !hash && !scroll // they may be well into the first response's text
  arrive = () => {
    if (isNewEntry) one("main").focus({ preventScroll: true })
    if (!staysPut) scrollToPlace(scroll ? "" : hash, scroll ?? 0)
  }
  address.write(method, entry(), link() + hash)
  requests.add({ view, open: true, onAnswer })
}

function scrollToPlace(hash, top) {
  const target = hash && document.getElementById(hash.slice(1))
  if (target) reveal(target).scrollIntoView()
  else scrollTo({ top, behavior: "instant" })
}

const entry = () => ({ owner: memory.owner, view: view.id })
const rewriteAddress = () => address.write("replaceState", entry(), link() + location.hash)

function remember() {
  memory.store((any) => requests.wanted(any), look.personal())
  address.soon(rewriteAddress)
}

function showLook(needsRedrawing) {
  if (needsRedrawing) requests.add({ view, job: redraw })
  else if (!isClear()) announce("shown")
}

const listener = {
  busy: (is) => (one("main").ariaBusy = `${is || awaitsBokeh()}`),
  dropped: () => requests.add({ view }), // which fails, and so begins the recovery

  lost(why) {
    one("#connection").textContent = why
    announce("connection")
  },

  async answer(answered, answer) {
    if (answer.download) {
      save(answer.download.name, new Blob([bytesOf(answer.download.content)]))
      announce("downloaded")
    }
    if (answered !== view) return
    note(...answer.notes)
    if (isClear() && answer.body === undefined) return
    announce("answered")
    const isNewPage = await show(answer, () => announce("written"))
    if (!isNewPage || answered !== view) return
    arrive()
    arrive = () => {}
    announce("opened")
  },

  done(wasLast) {
    remember()
    if (isClear()) return
    announce("changed")
    if (wasLast) announce("shown")
  },
}
