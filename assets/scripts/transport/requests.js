// Requests to the server: one at a time, in order, and again after a lost connection.
// The server keeps nothing that the browser could not tell it again.
import { notice, on } from "core/dom"
import { setUploads, uploads } from "core/memory"

/**
 * @typedef {object} Request
 * @property {import("core/memory").View} view
 * @property {boolean} [open] send the view's whole state, and ask for all of the page
 * @property {import("core/memory").Fields} [set]
 * @property {[string, any]} [act] an action's name, and its text or the promise of a file
 * @property {"takes" | "drops"} [upload] what the action does with a file
 * @property {string} [qr]
 * @property {() => Promise<unknown>} [job] work on the screen that must not overlap an answer's
 * @property {(answer: object) => void} [onAnswer]
 * @property {boolean} [restores] it only tells a new visit what the old one knew
 * @property {boolean} [retried]
 * @property {boolean} [abandoned]
 */

const ABANDON_AFTER = 1000 // milliseconds; quicker work is not worth stopping
const CHUNK = 2 ** 18 // characters of a file's base64: a longer message would hold the server up

// A file replaces the one that its action took before, and keeps its place in the order.
function withUpload({ page, state }, act) {
  const files = uploads.get(page) ?? []
  const replaced = files.findIndex((file) => file.act[0] === act[0])
  return replaced < 0 ? [...files, { act, state }] : files.with(replaced, { act, state })
}

export class Requests {
  /** @type {Request[]} the first is under way */
  #queue = []
  #isWorking = false
  #served = null // the view that the server has open
  #sentAt = Infinity
  #isStopped = false
  #connection
  #listener
  isLost = false

  // `listener` is told what happens, through the methods that state.js gives it.
  constructor(connection, listener) {
    this.#connection = connection
    this.#listener = listener
    connection.onLost = () => listener.dropped()
    on("click", "[data-stop]", () => (this.#isStopped = true))
  }

  // The view's state as it will be once every change has been answered.
  wanted(view) {
    return Object.assign({}, view.state, ...this.#queue.filter((request) => request.view === view).map(({ set }) => set))
  }

  /** @param {Request} request */
  add(request) {
    const last = this.#queue.length > 1 ? this.#queue.at(-1) : null
    // A slider can outrun the server: only its latest position is worth asking about.
    if (last?.set && request.set && last.view === request.view) Object.assign(last.set, request.set)
    else this.#queue.push(request)
    if (!this.#isWorking) this.#work()
  }

  // Stop waiting for a slow picture of a view that the visitor has left. Its changes are kept.
  abandon() {
    const [request] = this.#queue
    if (!request || request.act || performance.now() - this.#sentAt < ABANDON_AFTER) return
    request.abandoned = true
    this.#connection.stop()
  }

  async #work() {
    this.#listener.busy((this.#isWorking = true))
    while (this.#queue.length) {
      const [request] = this.#queue
      try {
        if (request.job) await request.job()
        else if (!(await this.#exchange(request))) continue
      } catch (error) {
        reportError(error) // a bug in one answer must not hold up the next
      }
      this.#queue.shift()
      if (!request.restores) this.#listener.done(this.#queue.length === 0)
    }
    this.#listener.busy((this.#isWorking = false))
  }

  // Returns whether the request is finished with.
  async #exchange(request) {
    const { view, qr } = request
    const open = request.open || this.#served !== view
    const act = request.act && [request.act[0], await request.act[1]]
    const set = open ? { ...view.state, ...request.set } : request.set
    this.#sentAt = performance.now()
    const answer = await this.#ask({ page: view.page, ...(open && { open }), set, act, qr }).catch(() => null)
    this.#sentAt = Infinity
    if (!answer) return this.#recover(request)

    const unopened = open && (answer.stale || !answer.state)
    this.#served = unopened || request.abandoned ? null : view
    if (request.restores) {
      if (answer.refused) this.#giveUpUploads(view.page, act[1].name)
      return true
    }
    if (request.upload && !answer.refused) {
      setUploads(view.page, request.upload === "takes" ? withUpload(view, act) : null)
    }
    if (unopened || request.abandoned) view.state = { ...view.state, ...request.set }
    else view.state = answer.state ?? view.state
    request.set = undefined
    request.onAnswer?.(answer)
    if (!request.abandoned) await this.#listener.answer(view, answer)
    return true
  }

  // A large file goes ahead of its action in chunks, once the server has said that it has room.
  async #ask(message) {
    const [name, file] = message.act ?? []
    if (!(file?.content?.length > CHUNK)) return this.#connection.ask(message)
    const { page } = message
    const { content } = file
    this.#isStopped = false
    let answer = await this.#connection.ask({ page, announce: Math.floor(0.75 * content.replace(/=?=$/, "").length) })
    for (let sent = 0; !answer.refused; sent += CHUNK) {
      if (this.#isStopped) return { ...(await this.#connection.ask({ ...message, act: undefined })), notes: ["Stopped."], refused: true }
      const chunk = content.slice(sent, sent + CHUNK)
      if (sent + CHUNK >= content.length) return this.#connection.ask({ ...message, act: [name, { ...file, content: chunk }] })
      answer = await this.#connection.ask({ page, chunk })
    }
    return answer
  }

  // The new visit knows nothing. It is sent the uploads, and then whatever had no answer. An action
  // starts from the state before it, so it counts once even if the old visit had carried it out.
  async #recover(failed) {
    this.isLost = true
    await this.#connection.reconnect((why) => this.#listener.lost(why))
    this.isLost = false
    this.#listener.lost("")
    this.#served = null
    if (failed.act && failed.retried) {
      Object.assign(failed, { act: undefined, upload: undefined }) // it may be what breaks the connection
      notice("Your last action was lost with the connection, twice. Nothing else has changed.")
    }
    failed.retried = true
    const restoring = [...uploads].flatMap(([page, files]) =>
      files.map(({ act, state }) => ({ view: { id: "", page, state }, act, restores: true })),
    )
    this.#queue = [...restoring, ...this.#queue.filter(({ restores }) => !restores)]
    return false
  }

  #giveUpUploads(page, name) {
    setUploads(page, null)
    notice(`“${name}” was lost with the connection, and the server cannot take it now. Please choose it again.`)
  }
}
