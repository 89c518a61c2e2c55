// The tab's one websocket, and the one rule for noticing that it is dead: it has been silent for
// too long. A phone that has slept, or changed network, can hold a dead socket that looks open.
import { unpacked, urlOf } from "core/dom"

// Seconds of silence. They are counted in ticks, so that a busy or sleeping tab does not take the socket for dead.
const [PING_AFTER, DEAD_AFTER] = [3, 8]
const SLOWEST_UPLOAD = 20_000 // characters a second
const LOST = "The connection to the server is lost. Reconnecting …"
const REFUSED = `The server refuses a live connection from ${location.host}. Let any proxy pass websockets, and start it with --origins ${location.host} (under panel serve, --allow-websocket-origin). Trying again …`
export const SIGNED_OUT = "Your login has expired. Sign in again, and this page will carry on."
const FORBIDDEN = "This server does not let your account in."
const SANDBOXED = "This frame’s sandbox keeps it from reaching its server. Its iframe needs sandbox=\"allow-scripts allow-same-origin allow-downloads\"."
const full = (limit) => `The server is full: it takes ${limit} tabs at once. This one will get in when another closes.`

// What the server's gate says of this browser: `trouble` if it would be kept out, or `whyNoClasses`.
// It is null if the server does not answer. A proxy's own login would redirect.
export async function admission() {
  try {
    const response = await fetch(urlOf("admission"), { redirect: "manual", signal: AbortSignal.timeout(3000) })
    if (response.status === 401 || response.type === "opaqueredirect") return { trouble: SIGNED_OUT }
    return response.status === 403 ? { trouble: FORBIDDEN } : await response.json()
  } catch {
    return null
  }
}

// Events: "open", "lost" (again after each failed attempt), and "message" with its `data`.
export class Socket extends EventTarget {
  process = "" // the name of the server's process, while the socket is open
  trouble = "" // otherwise, a sentence that says why not
  #path
  #websocket = null
  #silence = 0
  #grace = 0 // further seconds of silence, in which a large message may be on a slow link
  #wait = 200
  #timer = 0

  // `path()` gives the route, which may change from one attempt to the next.
  constructor(path) {
    super()
    this.#path = path
    setInterval(() => this.#tick(), 1000)
    addEventListener("offline", () => this.#lose(LOST))
    addEventListener("online", () => this.#wake())
    document.addEventListener("visibilitychange", () => document.hidden || this.#wake())
  }

  get isOpen() {
    return this.process !== ""
  }

  send(message) {
    if (!this.isOpen) return
    const text = JSON.stringify(message)
    this.#websocket.send(text)
    this.#grace = Math.max(this.#grace, Math.floor(text.length / SLOWEST_UPLOAD))
  }

  // Give the socket up and open another, which a proxy may send to another process.
  renew() {
    this.#lose(LOST)
  }

  /** @param {boolean} isServerUp whether it has just admitted this browser over plain HTTP */
  connect(isServerUp = false) {
    this.#hangUp()
    const websocket = (this.#websocket = new WebSocket(urlOf(this.#path()).replace(/^http/, "ws")))
    let inOrder = Promise.resolve() // unpacking takes a while, and what follows must not overtake
    const then = (step) => (inOrder = inOrder.then(step).catch(reportError))
    websocket.onmessage = ({ data }) =>
      then(async () => {
        const message = typeof data === "string" ? JSON.parse(data) : await unpacked(data)
        if (websocket === this.#websocket) this.#hear(message)
      })
    websocket.onclose = () =>
      then(() => {
        if (websocket !== this.#websocket) return
        if (this.isOpen) this.#lose(LOST)
        else this.#lose(isServerUp ? REFUSED : LOST, () => this.#connectIfUp())
      })
    this.#silence = PING_AFTER
  }

  #hear(message) {
    this.#silence = 0
    if (message.full) return this.#lose(full(message.full))
    if (message.frame) this.#grace = 0
    if (!message.process) return this.dispatchEvent(new MessageEvent("message", { data: message }))
    ;[this.process, this.trouble, this.#wait] = [message.process, "", 200]
    this.dispatchEvent(new Event("open"))
  }

  #tick() {
    if (!this.#websocket) return
    this.#silence += 1
    if (this.#silence === PING_AFTER) this.send({})
    if (this.#silence < DEAD_AFTER + (this.isOpen ? this.#grace : 0)) return
    if (this.isOpen) this.#grace += PING_AFTER // in case the link was only slow
    this.#wait = 200 // the silence was wait enough, so retry soon
    this.#lose(LOST)
  }

  #wake() {
    if (!this.isOpen) return this.connect()
    this.#silence = PING_AFTER
    this.send({})
  }

  #lose(why, retry = () => this.connect()) {
    this.#hangUp()
    this.trouble = origin === "null" ? SANDBOXED : why
    if (origin !== "null") this.#later(retry)
    this.dispatchEvent(new Event("lost"))
  }

  #later(retry) {
    this.#wait = Math.min(1.5 * this.#wait, 2000)
    this.#timer = setTimeout(retry, this.#wait * (0.5 + Math.random())) // so that a class does not come back all at once
  }

  // Browsers hold back a websocket that keeps failing, Firefox for up to a minute. So ask over HTTP.
  async #connectIfUp() {
    const timer = this.#timer
    const answer = await admission()
    if (timer !== this.#timer) return
    if (answer && !answer.trouble) this.connect(true)
    else this.#lose(answer?.trouble ?? LOST, () => this.#connectIfUp())
  }

  #hangUp() {
    clearTimeout(this.#timer)
    this.#websocket?.close()
    ;[this.#websocket, this.process, this.#timer] = [null, "", 0]
  }
}
